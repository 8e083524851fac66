//! The solvers, against known answers and against each other.

use std::collections::HashSet;

use levelmill_family::{Rules, SolveOptions, reference_depth, replay};
use levelmill_kit::{budget::Budget, verdict::Verdict};
use levelmill_testkit::property;
use serde_json::json;

use super::{CAP, drawn, mapped, pinned, random_box};
use crate::{Panels, core::START, metrics::measure, puzzle::Puzzle, solver};

#[test]
fn the_core_and_the_rules_agree_and_every_move_can_be_undone() {
    let (mut solved, mut unsolvable, mut wide) = (0, 0, 0);
    property(700, |rng| {
        let puzzle = random_box(rng);
        let (map, verdict) = mapped(&puzzle);
        if verdict == Verdict::Unknown {
            return;
        }
        let all: HashSet<_> = (0..map.states()).map(|state| map.arrangement(state)).collect();
        assert_eq!(all.len(), map.states());
        for state in 0..map.states() {
            let at = map.arrangement(state);
            let by_core: Vec<_> = map.slides(state).map(|it| map.arrangement(it.to)).collect();
            assert_eq!(by_core, Panels::neighbours(&puzzle, &at), "{}", puzzle.encode());
            assert!(map.slides(state).all(|it| map.slides(it.to).any(|back| back.to == state)));
            if verdict != Verdict::Unsolvable {
                let nearest = map.slides(state).map(|it| map.distance(it.to) + 1).min();
                let expected = if Panels::is_solved(&puzzle, &at) { Some(0) } else { nearest };
                assert_eq!(Some(map.distance(state)), expected);
            }
        }
        let depth = verdict.map(|_| map.distance(START));
        assert_eq!(reference_depth::<Panels>(&puzzle, CAP), depth);
        if let Verdict::Solved(depth) = depth {
            assert_eq!(replay::<Panels>(&puzzle, &map.path()), Ok(depth));
        }
        solved += usize::from(matches!(depth, Verdict::Solved(2..)));
        unsolvable += usize::from(depth == Verdict::Unsolvable);
        wide += usize::from(puzzle.panels.len() > 16 && map.states() > 10);
    });
    assert!(solved > 20 && unsolvable > 20 && wide > 10, "{solved} {unsolvable} {wide}");
}

fn facts(puzzle: &Puzzle) -> (Verdict<usize>, serde_json::Value) {
    let search = solver::solve(puzzle, &SolveOptions { map: true, ..SolveOptions::within(50_000) });
    (search.verdict.map(|path| path.len()), search.facts.into_iter().collect())
}

#[test]
fn a_lone_lid_takes_one_move() {
    let expected = (Verdict::Solved(1), json!({"states": 2, "deepest": 1}));
    assert_eq!(facts(&drawn("... AA. ...")), expected);
}

#[test]
fn a_packed_board_has_one_arrangement_and_stays_shut() {
    let packed = drawn("BBCCDDEE FFGGHHII JJKKLLMM AANNOOPP QQRRSSTT UUVVWWXX YYZZaabb ccddeeff");
    assert_eq!(packed.panels.len(), 32);
    assert_eq!(facts(&packed), (Verdict::Unsolvable, json!({"states": 1, "deepest": null})));
}

#[test]
fn a_short_path_is_found_on_a_map_too_big_to_hold() {
    let loose = drawn("BB...... CC...... DD...... AA.....I EE.....I FF...... GG...... HH......");
    assert_eq!(facts(&loose), (Verdict::Unknown, json!({})));
    let path = solver::solve(&loose, &SolveOptions::within(50_000)).verdict.solved().unwrap();
    assert_eq!(replay::<Panels>(&loose, &path), Ok(2));
    assert_eq!(solver::solve(&loose, &SolveOptions::within(10)).verdict, Verdict::Unknown);
}

#[test]
fn metrics_count_what_can_be_seen() {
    // The lid backs off so that B may move, and B then goes up or down.
    let puzzle = pinned(drawn("..... ...B. .AAB. ..... ....."), 1, 0, 0);
    let (path, metrics) = measure(&puzzle, &mapped(&puzzle).0, &mut Budget::unlimited());
    assert_eq!(replay::<Panels>(&puzzle, &path), Ok(3));
    let named = ["density", "shortest_solutions", "panels_moved", "backward_moves", "cascades"];
    assert_eq!(named.map(|name| metrics[name]), [16, 2, 2, 1, 0]);
    assert!((3..10).contains(&metrics["difficulty"]));
}
