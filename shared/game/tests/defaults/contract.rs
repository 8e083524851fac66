//! The contract passes sound games, and names each kind of flaw.

use std::panic::catch_unwind;

use levelmill_game::{Game, family};
use levelmill_registry::Registry;
use levelmill_spec::{Fingerprints, check_definitions};
use levelmill_testkit::assert_contract;

use crate::{
    games::{Lights, Pegs, Tolls, flaw::*},
    registry,
};

#[test]
fn games_of_only_the_required_methods_keep_it() {
    assert_contract::<Lights>();
    assert_contract::<Pegs>();
}

#[test]
fn a_game_with_costs_and_its_own_solver_keeps_it() {
    assert_contract::<Tolls>();
}

#[track_caller]
fn assert_breaks<G: Game>(words: &str) {
    let panic = catch_unwind(assert_contract::<G>).expect_err("the flaw went unnoticed");
    let message = panic.downcast_ref::<String>().unwrap();
    assert!(message.contains(words), "{message}");
}

#[test]
fn each_flaw_is_named() {
    assert_breaks::<Tolls<HIGH_BOUND>>("`lower_bound` is");
    assert_breaks::<Tolls<GREEDY_SOLVER>>("`solve` gives");
    assert_breaks::<Tolls<FALSE_SYMMETRY>>("its symmetry");
    assert_breaks::<Tolls<OPEN_SYMMETRIES>>("the features differ");
    assert_breaks::<Tolls<FALSE_NORMAL>>("`normalise` changes");
    assert_breaks::<Tolls<BROKEN_STARTER>>("the chapter has no `depth`");
}

#[test]
fn a_starter_that_fails_has_no_fingerprint() {
    let error = |registry| Fingerprints::of(registry).unwrap_err().to_string();
    assert!(error(registry::<Tolls<BROKEN_STARTER>>()).contains("starter spec of `tolls`"));
    assert!(error(registry::<Tolls<PANIC>>()).contains("panicked"));
}

#[test]
fn builds_share_only_the_families_that_they_search_alike() {
    let of = |families: Vec<_>| Fingerprints::of(Registry::new(families.leak())).unwrap();
    let own = of(vec![family::<Tolls>(), family::<Lights>(), family::<Pegs>()]);
    let other = of(vec![family::<Lights>(), family::<Tolls<GREEDY_SOLVER>>()]);
    assert_eq!(own.shared_with(&other.listed(), &other.built_in), ["lights"]);
}

#[test]
fn two_games_cannot_have_one_name() {
    let twice = Registry::new(vec![family::<Tolls>(), family::<Tolls<PANIC>>()].leak());
    assert!(check_definitions(twice).unwrap_err().to_string().contains("another family"));
}

#[test]
fn a_game_whose_random_puzzles_cannot_be_used_is_refused_at_the_start() {
    let error = |registry| check_definitions(registry).unwrap_err().to_string();
    assert!(error(registry::<Tolls<NO_PICTURE>>()).contains("its picture is 9×0"));
    assert!(error(registry::<Tolls<PANIC>>()).contains("panic"));
}
