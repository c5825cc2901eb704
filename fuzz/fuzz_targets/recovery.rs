#![no_main]

/// Enough of it makes the line long enough to be recovered.
const FILLER: &str = "checking for frob... yes ";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let flattened = bytes.iter().map(|&byte| if byte.is_ascii_whitespace() { b' ' } else { byte });
    buildfold_fuzz::read(&FILLER.repeat(40).bytes().chain(flattened).collect::<Vec<_>>());
});
