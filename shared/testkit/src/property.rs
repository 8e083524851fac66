//! Property tests that shrink a failure, by editing the random draws that led to it.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe, catch_unwind},
    sync::Once,
};

use levelmill_kit::rng::{Rng, replay};

/// The most runs that shrinking may take.
const ATTEMPTS: u32 = 2_000;

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// Runs `test` on `cases` streams of random numbers. If it panics, it is run on ever fewer and
/// smaller draws for as long as it still does, and the last of those runs is the one that fails.
pub fn property(cases: u64, mut test: impl FnMut(&mut Rng)) {
    for seed in 0..cases {
        let mut fails = |tape: Vec<u64>| {
            let (passed, used) = replay(tape, seed, |rng| quietly(|| test(rng)));
            (!passed).then_some(used)
        };
        if let Some(first) = fails(Vec::new()) {
            let (drawn, least) = (first.len(), shrink(first, fails));
            eprintln!("Case {seed} fails. Its {drawn} draws were shrunk to {}.", least.len());
            replay(least, seed, &mut test);
            panic!("case {seed} failed and then passed, so it depends on more than its draws");
        }
    }
}

/// Whether `test` passes. Shrinking would otherwise print hundreds of panics.
fn quietly(test: impl FnOnce()) -> bool {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_QUIET.get() {
                print(info);
            }
        }));
    });
    let was_quiet = IS_QUIET.replace(true);
    let passed = catch_unwind(AssertUnwindSafe(test)).is_ok();
    IS_QUIET.set(was_quiet);
    passed
}

/// `fails` returns the draws that a failing run took.
fn shrink(mut least: Vec<u64>, mut fails: impl FnMut(Vec<u64>) -> Option<Vec<u64>>) -> Vec<u64> {
    let mut attempts = 0;
    let mut improves = |least: &mut Vec<u64>, tape: Vec<u64>| {
        attempts += 1;
        let used = (attempts <= ATTEMPTS).then(|| fails(tape)).flatten();
        used.filter(|used| (used.len(), used) < (least.len(), &*least))
            .map(|used| *least = used)
            .is_some()
    };
    loop {
        let before = least.clone();
        for at in 0.. {
            let Some(&word) = least.get(at) else { break };
            // The draw's high bits decide a small range, so eight halvings are enough.
            let (mut low, mut high) = (0u64, word);
            for step in 0..9 {
                let (mut tape, value) =
                    (least.clone(), if step == 0 { 0 } else { low.midpoint(high) });
                let Some(slot) = tape.get_mut(at).filter(|slot| value < **slot) else { break };
                *slot = value;
                *(if improves(&mut least, tape) { &mut high } else { &mut low }) = value;
            }
        }
        for length in [16, 4, 2, 1] {
            let mut at = 0;
            while at + length <= least.len() {
                let tape = [&least[..at], &least[at + length..]].concat();
                at += if improves(&mut least, tape) { 0 } else { length };
            }
        }
        if least == before {
            return least;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_shrunk_to_the_least_that_fails() {
        let failure = catch_unwind(|| {
            property(50, |rng| {
                let mut list = Vec::new();
                while !rng.chance(1, 20) {
                    list.push(rng.below(100));
                }
                assert!(list.iter().all(|&number| number < 90), "{list:?}");
            })
        });
        assert_eq!(failure.unwrap_err().downcast_ref::<String>().unwrap(), "[90]");
    }

    #[test]
    fn every_case_has_draws_of_its_own() {
        let mut seen = std::collections::BTreeSet::new();
        property(30, |rng| _ = seen.insert(rng.word()));
        assert_eq!(seen.len(), 30);
    }
}
