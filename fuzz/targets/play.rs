#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (sample, action) = levelmill_fuzz::pick(bytes);
    sample.plays(action);
});
