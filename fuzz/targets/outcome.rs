#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (sample, outcome) = levelmill_fuzz::pick(bytes);
    sample.takes(outcome);
});
