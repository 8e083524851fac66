//! The solvers, against known answers and against each other.

use levelmill_campaign::Stars;
use levelmill_family::{Rules, Search, SolveOptions, reference_depth, replay};
use levelmill_kit::{budget::Budget, graph::Graph, verdict::Verdict};
use levelmill_testkit::property;

use super::{EVERY_MECHANIC, NEEDS_A_STOP, board, random_board};
use crate::{
    Gates,
    core::{Board, Core, bytes_of},
    mechanic::Mechanic,
    metrics::move_limit,
    puzzle::{Puzzle, Setup},
    reference,
    rules::{Move, State, play},
    solver,
};

const ROOMY: SolveOptions = SolveOptions::within(100_000);
const QUICK: SolveOptions = SolveOptions { quick: true, ..ROOMY };

fn depth(puzzle: &Puzzle, search: &Search<Vec<Move>>) -> u32 {
    replay::<Gates>(puzzle, &search.verdict.clone().solved().unwrap()).unwrap()
}

#[test]
fn both_solvers_clear_a_board_that_needs_another_brick_as_a_stop() {
    let puzzle = board(NEEDS_A_STOP);
    assert_eq!(Board::new(&puzzle).lone_glides(1), None, "the exit table gives up on B");
    let (exact, quick) = (solver::solve(&puzzle, &ROOMY), solver::solve(&puzzle, &QUICK));
    assert_eq!((depth(&puzzle, &exact), exact.proven), (4, true));
    assert!(depth(&puzzle, &quick) >= 4 && !quick.proven);
}

#[test]
fn a_budget_that_runs_out_says_unknown() {
    let puzzle = board(EVERY_MECHANIC);
    for quick in [false, true] {
        let options = SolveOptions { quick, ..SolveOptions::within(3) };
        assert_eq!(solver::solve(&puzzle, &options).verdict, Verdict::Unknown);
    }
    assert_eq!(reference::depth(&puzzle, 3), Verdict::Unknown);
}

#[test]
fn the_quick_solver_takes_over_where_the_exact_search_is_cut_short() {
    let puzzle = board(
        "+ - a a - - - +
         | A . . . . B |
         | . . C . # . |
         | . . . . . . b
         | . # . . D . b
         | . . . . . . |
         | E . . . . F |
         + - - - - - - +
         A C E a: red
         B D F b: blue",
    );
    let fewest = depth(&puzzle, &solver::solve(&puzzle, &SolveOptions::within(500_000)));
    let search = solver::solve(&puzzle, &SolveOptions::within(400));
    assert!(!search.proven && depth(&puzzle, &search) >= fewest);
    let (name, at_least) = &search.facts[0];
    assert!(*name == "at_least" && (1..=fewest.into()).contains(&at_least.as_u64().unwrap()));
}

#[test]
fn unsolvable_takes_every_state() {
    let puzzle = board(&NEEDS_A_STOP.replace("b: blue", "b: red"));
    for options in [ROOMY, QUICK] {
        let search = solver::solve(&puzzle, &options);
        assert_eq!(search.verdict, Verdict::Unsolvable);
        assert_eq!(search.facts[0].1, "brick B can reach no gate that would take it");
    }
    assert_eq!(solver::solve(&puzzle, &SolveOptions::within(5)).verdict, Verdict::Unknown);
}

#[test]
fn the_move_limit_lies_above_two_stars() {
    for depth in 1..500u32 {
        assert!(move_limit(depth) > Stars::at(depth).two.into());
    }
}

/// The states in reach and how many are stuck, by the rules alone.
fn plain_map(puzzle: &Puzzle, start: &State) -> (u64, u64) {
    let start = Gates::normalise(puzzle, start);
    let graph = Graph::explore(start, u64::MAX, |state| Some(Gates::edges(puzzle, state)));
    let clearable = graph.distances(|state| Gates::is_solved(puzzle, state)).len();
    (graph.states.len() as u64, (graph.states.len() - clearable) as u64)
}

#[test]
fn the_core_maps_the_same_states_as_the_rules() {
    let mut core = Core::default();
    let (mut compared, mut partly_stuck, mut widest) = (0, 0, 0);
    property(1_300, |rng| {
        let most_bricks = if rng.chance(3, 4) { 5 } else { 26 };
        let puzzle = random_board(rng, most_bricks);
        let mut state = Gates::start(&puzzle);
        for _ in 0..rng.below(4) * 60 {
            let chosen = rng.pick(&state.moves().collect::<Vec<_>>()).copied();
            state =
                chosen.and_then(|m| play(&puzzle, &state, m).ok()).map_or(state, |(next, _)| next);
            assert_eq!(Gates::geometry(&puzzle, &state), Ok(()));
        }
        let board = Board::new(&puzzle).starting_at(bytes_of(&state));
        if let Some(map) = core.map(&board, 2_000, 0, &mut Budget::unlimited()) {
            let map = map.counts;
            assert_eq!(core.count_states(&board, 2_000, &mut Budget::unlimited()), Some(map));
            assert_eq!((map.states, map.stuck), plain_map(&puzzle, &state), "{puzzle:?} {state:?}");
            compared += 1;
            partly_stuck += u32::from((1..map.states).contains(&map.stuck));
            widest = widest.max(state.places.len());
        }
    });
    assert!(
        compared > 400 && partly_stuck > 10 && widest > 16,
        "{compared} {partly_stuck} {widest}"
    );
}

#[test]
fn every_exact_solver_finds_the_same_depth() {
    let mut solved = 0;
    property(500, |rng| {
        let puzzle = random_board(rng, 4);
        let expected = reference_depth::<Gates>(&puzzle, 5_000);
        if expected == Verdict::Unknown {
            return;
        }
        let depth = |quick| {
            let options = SolveOptions { quick, ..SolveOptions::within(1_000_000) };
            solver::solve(&puzzle, &options)
                .verdict
                .map(|moves| replay::<Gates>(&puzzle, &moves).unwrap())
        };
        assert_eq!(depth(false), expected, "{puzzle:?}");
        assert_eq!(reference::depth(&puzzle, 1_000_000), expected, "{puzzle:?}");
        assert_eq!(depth(true).map(drop), expected.clone().map(drop), "{puzzle:?}");
        solved += u32::from(expected != Verdict::Unsolvable);
    });
    assert!((150..450).contains(&solved), "both verdicts must occur: {solved}");
}

#[test]
fn the_reference_search_needs_just_the_states_that_the_core_needs() {
    let mut core = Core::default();
    property(600, |rng| {
        let (puzzle, max_states) = (random_board(rng, 20), rng.between(1, 600).into());
        let result = core.exact(&Board::new(&puzzle), max_states, &mut Budget::unlimited());
        let depth = result.verdict.map(|path| path.len() as u32);
        assert_eq!(reference::depth(&puzzle, max_states), depth, "{puzzle:?}");
    });
}

#[test]
fn taking_a_mechanic_away_is_the_same_as_editing_the_board() {
    let (mut core, budget) = (Core::default(), &mut Budget::unlimited());
    let mut depth = |board| core.exact(&board, 1_000_000, budget).verdict.map(|path| path.len());
    property(300, |rng| {
        let puzzle = random_board(rng, 3);
        let unedited = depth(Board::new(&puzzle));
        for mechanic in [Mechanic::Key, Mechanic::Ice, Mechanic::Generator, Mechanic::TimedGate] {
            let mut edited = Setup::clone(&puzzle);
            match mechanic {
                Mechanic::Key => edited.gates.iter_mut().for_each(|gate| gate.key = None),
                Mechanic::TimedGate => edited.gates.iter_mut().for_each(|gate| gate.timer = None),
                Mechanic::Ice => {
                    edited.bricks.iter_mut().for_each(|brick| brick.ice = 0);
                    edited.generators.iter_mut().flat_map(|g| &mut g.queue).for_each(|b| b.ice = 0);
                }
                _ => {
                    edited.generators.clear();
                    let left = edited.bricks.len() as u8;
                    edited
                        .gates
                        .iter_mut()
                        .for_each(|gate| gate.key = gate.key.filter(|&k| k < left));
                }
            }
            let expected =
                if edited == *puzzle { unedited.clone() } else { depth(Board::new(&edited)) };
            assert_eq!(
                depth(Board::without(&puzzle, &[mechanic])),
                expected,
                "{mechanic:?} {puzzle:?}"
            );
        }
    });
}
