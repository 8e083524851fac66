//! The solvers, against known answers and against each other.

use std::collections::BTreeSet;

use levelmill_family::{reference_depth, replay};
use levelmill_kit::verdict::Verdict;
use levelmill_testkit::property;

use super::*;
use crate::{
    assemblies::{Container, Limit},
    core::{End, Solver},
    metrics, moves, solver,
    voxels::Voxels,
};

#[test]
fn known_puzzles_have_their_levels() {
    for (picture, level) in [(THREE_PIECES, 14), (FOUR_PIECES, 17), (FIVE_PIECES, 18)] {
        let puzzle = puzzle(picture);
        let witness = witness(&puzzle);
        assert_eq!(replay::<Interlock>(&puzzle, &witness), Ok(level));
        assert_eq!(moves::stages(&witness).len(), puzzle.pieces().len() - 1);
    }
}

#[test]
fn the_core_and_the_rules_agree() {
    let (mut depths, mut counts) = (BTreeSet::new(), BTreeSet::new());
    property(400, |rng| {
        let puzzle = variation(rng);
        let (separation, verdict) = Solver::of(&puzzle).solve(puzzle.everything(), 3_000);
        let shown = puzzle.encode();
        let expected = match separation.end {
            End::Exit => Verdict::Solved(separation.depth),
            End::Locked => Verdict::Unsolvable,
            End::CutShort => return,
        };
        let by_rules = |max_states: u32| reference_depth::<Interlock>(&puzzle, max_states.into());
        assert_eq!(by_rules(separation.states), expected, "{shown}");
        if separation.states > 1 {
            let with_less = by_rules(separation.states - 1);
            assert_eq!(with_less, Verdict::Unknown, "both see the same arrangements: {shown}");
        }
        if let Verdict::Solved(witness) = verdict {
            assert_eq!(replay::<Interlock>(&puzzle, &witness), Ok(separation.depth), "{shown}");
            depths.insert(separation.depth);
            counts.insert(puzzle.pieces().len());
        }
    });
    assert!(depths.len() > 8 && counts.len() >= 6, "{depths:?} {counts:?}");
}

#[test]
fn a_slide_may_cross_the_whole_of_the_largest_box() {
    let tube = puzzle(
        "11111111 11111111 11111111
         11111111 12000000 11111111
         11111111 11111111 11111111",
    );
    assert_eq!(witness(&tube)[0].text(&[]), "2+x out");
    let bend = puzzle(
        "11111111 11111101 11111111
         11111111 12000001 11111111
         11111111 11111111 11111111",
    );
    let moves: Vec<_> = witness(&bend).iter().map(|step| step.text(&[])).collect();
    assert_eq!(moves, ["2+x5", "2-y out"]);
}

#[test]
fn what_never_comes_wholly_apart_is_unsolvable() {
    let with_a_loose_piece = "
        11113 11110 11110
        11110 12010 11110
        11110 11110 11110";
    for picture in [CAGED, with_a_loose_piece] {
        let search = solver::solve(&puzzle(picture), &SolveOptions::within(100));
        assert_eq!(search.verdict, Verdict::Unsolvable);
    }
}

#[test]
fn a_search_that_is_cut_short_is_unknown() {
    let search = solver::solve(&puzzle(FOUR_PIECES), &SolveOptions::within(5));
    assert_eq!((search.verdict, search.proven), (Verdict::Unknown, false));
}

#[test]
fn the_soma_cube_has_its_240_assemblies() {
    let flat = [
        [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0]],
        [[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0]],
        [[0, 0, 0], [1, 0, 0], [2, 0, 0], [1, 1, 0]],
        [[0, 0, 0], [1, 0, 0], [1, 1, 0], [2, 1, 0]],
    ];
    let bent = [[0, 0, 1], [1, 0, 1], [0, 1, 1]].map(|top| [[0, 0, 0], [1, 0, 0], [0, 1, 0], top]);
    let pieces: Vec<Voxels> = flat.into_iter().chain(bent).map(Voxels::from_iter).collect();
    let cube = Voxels::filling([3; 3]);
    let limit = Limit { assemblies: 1_000, ticks: u64::MAX };
    let all = Container { size: [3; 3], may: cube, must: cube }.assemble(&pieces, limit);
    assert_eq!(all.number(), Some(240));
}

#[test]
fn holes_may_lie_anywhere_in_the_box_but_not_in_the_shape() {
    let puzzle = puzzle(
        "111
         200
         000",
    );
    assert_eq!(metrics::count(Container::shape_of(&puzzle), &puzzle).number(), Some(1));
    // With the bar at an edge, 4 places for the voxel; with the bar in the middle, 2.
    assert_eq!(metrics::count(Container::box_of(&puzzle), &puzzle).number(), Some(6));
}
