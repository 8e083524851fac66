#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    levelmill_fuzz::game(bytes);
});
