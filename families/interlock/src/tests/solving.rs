//! The solvers, against known answers and against each other.

use std::collections::BTreeSet;

use levelmill_family::replay;
use levelmill_kit::verdict::Verdict;

use super::*;
use crate::{
    assemblies::{Limit, Mould},
    core::{End, Solver},
    metrics, moves,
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
    let mut rng = Rng::new(1);
    let (mut depths, mut counts) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..400 {
        let puzzle = variation(&mut rng);
        let (reach, verdict) = Solver::of(&puzzle).solve(puzzle.everything(), 3_000);
        let shown = puzzle.encode();
        match reach.end {
            End::Exit => {
                let by_rules = (Interlock::ENGINE.reference_depth)(&puzzle, reach.states.into());
                assert_eq!(by_rules, Verdict::Solved(reach.depth), "{shown}");
            }
            End::Locked => {
                let by_rules = (Interlock::ENGINE.reference_depth)(&puzzle, reach.states.into());
                assert_eq!(by_rules, Verdict::Unsolvable, "{shown}");
            }
            End::CutShort => continue,
        }
        if reach.states > 1 {
            let with_less =
                (Interlock::ENGINE.reference_depth)(&puzzle, u64::from(reach.states) - 1);
            assert_eq!(with_less, Verdict::Unknown, "both see the same arrangements: {shown}");
        }
        if let Verdict::Solved(witness) = verdict {
            assert_eq!(replay::<Interlock>(&puzzle, &witness), Ok(reach.depth), "{shown}");
            depths.insert(reach.depth);
            counts.insert(puzzle.pieces().len());
        }
    }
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
        let search = (Interlock::ENGINE.solve)(&puzzle(picture), &SolveOptions::within(100));
        assert_eq!(search.verdict, Verdict::Unsolvable);
    }
}

#[test]
fn a_search_that_is_cut_short_is_unknown() {
    let search = (Interlock::ENGINE.solve)(&puzzle(FOUR_PIECES), &SolveOptions::within(5));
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
    let all = Mould { size: [3; 3], may: cube, must: cube }.assemble(&pieces, limit);
    assert_eq!(all.number(), Some(240));
}

#[test]
fn holes_may_lie_anywhere_in_the_box_but_not_in_the_shape() {
    let puzzle = puzzle(
        "111
         200
         000",
    );
    assert_eq!(metrics::count(Mould::shape_of(&puzzle), &puzzle).number(), Some(1));
    // With the bar at an edge, 4 places for the voxel; with the bar in the middle, 2.
    assert_eq!(metrics::count(Mould::box_of(&puzzle), &puzzle).number(), Some(6));
}
