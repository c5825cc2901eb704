#![no_main]

use buildfold_core::{RuleSet, UserFormat};

// A user's format, a NUL, and a log to read with it.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let (toml, log) = text.split_once('\0').unwrap_or((text, text));
    let Ok(format) = UserFormat::parse("fuzz.toml", toml) else { return };
    // Links and exported pages carry it in this form.
    let carried = format.to_toml(true, str::to_owned);
    assert_eq!(UserFormat::parse("fuzz.toml", &carried).unwrap().to_toml(true, str::to_owned), carried);
    if let Ok(rules) = RuleSet::with_formats(&[format]) {
        buildfold_fuzz::read_with(log.as_bytes(), &rules);
    }
});
