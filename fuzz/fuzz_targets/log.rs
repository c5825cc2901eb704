#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| buildfold_fuzz::read(bytes));
