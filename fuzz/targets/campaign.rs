#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = levelmill_fuzz::campaign(bytes));
