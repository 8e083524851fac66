//! The solvers, against known answers and against each other.

use levelmill_campaign::Stars;
use levelmill_family::{Family, Rules, Search, SolveOptions, reference_depth, replay};
use levelmill_kit::{budget::Budget, rng::Rng, verdict::Verdict};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{EVERY_MECHANIC, NEEDS_A_STOP, board, random_board};
use crate::{
    Gates,
    core::{Board, Core, bytes_of},
    mechanic::Mechanic,
    metrics::move_limit,
    puzzle::{Puzzle, Setup},
    rules::{Move, State, play},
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
    let (exact, quick) =
        ((Gates::ENGINE.solve)(&puzzle, &ROOMY), (Gates::ENGINE.solve)(&puzzle, &QUICK));
    assert_eq!((depth(&puzzle, &exact), exact.proven), (4, true));
    assert!(depth(&puzzle, &quick) >= 4 && !quick.proven);
}

#[test]
fn a_budget_that_runs_out_says_unknown() {
    let puzzle = board(EVERY_MECHANIC);
    for quick in [false, true] {
        let options = SolveOptions { quick, ..SolveOptions::within(3) };
        assert_eq!((Gates::ENGINE.solve)(&puzzle, &options).verdict, Verdict::Unknown);
    }
    assert_eq!((Gates::ENGINE.reference_depth)(&puzzle, 3), Verdict::Unknown);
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
    let fewest = depth(&puzzle, &(Gates::ENGINE.solve)(&puzzle, &SolveOptions::within(500_000)));
    let search = (Gates::ENGINE.solve)(&puzzle, &SolveOptions::within(400));
    assert!(!search.proven && depth(&puzzle, &search) >= fewest);
    let (name, at_least) = &search.facts[0];
    assert!(*name == "at_least" && (1..=fewest.into()).contains(&at_least.as_u64().unwrap()));
}

#[test]
fn unsolvable_takes_every_state() {
    let puzzle = board(&NEEDS_A_STOP.replace("b: blue", "b: red"));
    for options in [ROOMY, QUICK] {
        let search = (Gates::ENGINE.solve)(&puzzle, &options);
        assert_eq!(search.verdict, Verdict::Unsolvable);
        assert_eq!(search.facts[0].1, "brick B can reach no gate that would take it");
    }
    assert_eq!((Gates::ENGINE.solve)(&puzzle, &SolveOptions::within(5)).verdict, Verdict::Unknown);
}

#[test]
fn the_move_limit_lies_above_two_stars() {
    for depth in 1..500u32 {
        assert!(move_limit(depth) > Stars::at(depth).two.into());
    }
}

/// The states in reach and how many are stuck, by the rules alone.
fn plain_map(puzzle: &Puzzle, start: &State) -> (u64, u64) {
    let mut sources = FxHashMap::from_iter([(Gates::normalise(puzzle, start), Vec::new())]);
    let mut open: Vec<State> = sources.keys().cloned().collect();
    while let Some(state) = open.pop() {
        for next in Gates::neighbours(puzzle, &state) {
            open.extend((!sources.contains_key(&next)).then(|| next.clone()));
            sources.entry(next).or_default().push(state.clone());
        }
    }
    let mut open: Vec<_> = sources.keys().filter(|state| Gates::is_solved(puzzle, state)).collect();
    let mut alive: FxHashSet<_> = open.iter().copied().collect();
    while let Some(state) = open.pop() {
        open.extend(sources[state].iter().filter(|&source| alive.insert(source)));
    }
    (sources.len() as u64, (sources.len() - alive.len()) as u64)
}

#[test]
fn the_core_maps_the_same_states_as_the_rules() {
    let (mut rng, mut core) = (Rng::new(1), Core::default());
    let (mut compared, mut partly_stuck, mut widest) = (0, 0, 0);
    for round in 0..900 {
        let puzzle = random_board(&mut rng, if round % 2 == 0 { 5 } else { 26 });
        let mut state = Gates::start(&puzzle);
        for _ in 0..rng.below(4) * 60 {
            let chosen = rng.pick(&state.moves().collect::<Vec<_>>()).copied();
            state =
                chosen.and_then(|m| play(&puzzle, &state, m).ok()).map_or(state, |(next, _)| next);
            assert_eq!(Gates::geometry(&puzzle, &state), Ok(()));
        }
        let board = Board::new(&puzzle).starting_at(bytes_of(&state));
        if let Some(map) = core.map(&board, 2_000, 0, &mut Budget::unlimited()) {
            let map = map.census;
            assert_eq!(core.census(&board, 2_000, &mut Budget::unlimited()), Some(map));
            assert_eq!((map.states, map.stuck), plain_map(&puzzle, &state), "{puzzle:?} {state:?}");
            compared += 1;
            partly_stuck += u32::from((1..map.states).contains(&map.stuck));
            widest = widest.max(state.places.len());
        }
    }
    assert!(
        compared > 400 && partly_stuck > 10 && widest > 16,
        "{compared} {partly_stuck} {widest}"
    );
}

#[test]
fn every_exact_solver_finds_the_same_depth() {
    let (mut rng, mut solved) = (Rng::new(2), 0);
    for _ in 0..500 {
        let puzzle = random_board(&mut rng, 4);
        let expected = reference_depth::<Gates>(&puzzle, 5_000);
        if expected == Verdict::Unknown {
            continue;
        }
        let depth = |quick| {
            let options = SolveOptions { quick, ..SolveOptions::within(1_000_000) };
            (Gates::ENGINE.solve)(&puzzle, &options)
                .verdict
                .map(|moves| replay::<Gates>(&puzzle, &moves).unwrap())
        };
        assert_eq!(depth(false), expected, "{puzzle:?}");
        assert_eq!((Gates::ENGINE.reference_depth)(&puzzle, 1_000_000), expected, "{puzzle:?}");
        assert_eq!(depth(true).map(drop), expected.clone().map(drop), "{puzzle:?}");
        solved += u32::from(expected != Verdict::Unsolvable);
    }
    assert!((150..450).contains(&solved), "both verdicts must occur: {solved}");
}

#[test]
fn the_reference_search_needs_just_the_states_that_the_core_needs() {
    let (mut rng, mut core) = (Rng::new(3), Core::default());
    for _ in 0..600 {
        let (puzzle, max_states) = (random_board(&mut rng, 20), rng.between(1, 600).into());
        let route = core.exact(&Board::new(&puzzle), max_states, &mut Budget::unlimited());
        let depth = route.verdict.map(|path| path.len() as u32);
        assert_eq!((Gates::ENGINE.reference_depth)(&puzzle, max_states), depth, "{puzzle:?}");
    }
}

#[test]
fn taking_a_mechanic_away_is_the_same_as_editing_the_board() {
    let (mut rng, mut core) = (Rng::new(4), Core::default());
    for _ in 0..300 {
        let puzzle = random_board(&mut rng, 3);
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
            let [taken, edited] =
                [Board::without(&puzzle, &[mechanic]), Board::new(&edited)].map(|board| {
                    core.exact(&board, 1_000_000, &mut Budget::unlimited())
                        .verdict
                        .map(|path| path.len())
                });
            assert_eq!(taken, edited, "{mechanic:?} {puzzle:?}");
        }
    }
}
