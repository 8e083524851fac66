//! The core against the rules, on random boards.

use levelmill_shared::{
    draws::Draws,
    family::{Family, Rules, SolveOptions, Verdict, breadth_first, replay},
    search::Meter,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::random_board;
use crate::{
    Gates,
    core::{Board, Core, bytes_of},
    mechanic::Mechanic,
    puzzle::{Puzzle, Setup},
    rules::{State, play},
};

/// The states in reach and how many are stuck, by the rules alone.
fn plain_map(puzzle: &Puzzle, start: &State) -> (u64, u64) {
    let mut sources = FxHashMap::from_iter([(Gates::fold(puzzle, start), Vec::new())]);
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
    let (mut draws, mut core) = (Draws::new(1), Core::default());
    let (mut compared, mut partly_stuck, mut widest) = (0, 0, 0);
    for round in 0..900 {
        let puzzle = random_board(&mut draws, if round % 2 == 0 { 5 } else { 26 });
        let mut state = Gates::start(&puzzle);
        for _ in 0..draws.below(4) * 60 {
            let chosen = draws.pick(&state.moves().collect::<Vec<_>>()).copied();
            state =
                chosen.and_then(|m| play(&puzzle, &state, m).ok()).map_or(state, |(next, _)| next);
            assert_eq!(Gates::geometry(&puzzle, &state), Ok(()));
        }
        let board = Board::new(&puzzle).starting_at(bytes_of(&state));
        if let Some(map) = core.map(&board, 2_000, 0, &mut Meter::unlimited()) {
            let map = map.census;
            assert_eq!(core.census(&board, 2_000, &mut Meter::unlimited()), Some(map));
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
    let (mut draws, mut solved) = (Draws::new(2), 0);
    for _ in 0..500 {
        let puzzle = random_board(&mut draws, 4);
        let expected = breadth_first::<Gates>(&puzzle, 5_000);
        if expected == Verdict::Unknown {
            continue;
        }
        let depth = |quick| {
            let options = SolveOptions { quick, ..SolveOptions::within(1_000_000) };
            Gates::solve(&puzzle, &options)
                .verdict
                .map(|moves| replay::<Gates>(&puzzle, &moves).unwrap())
        };
        assert_eq!(depth(false), expected, "{puzzle:?}");
        assert_eq!(Gates::reference_depth(&puzzle, 1_000_000), expected, "{puzzle:?}");
        assert_eq!(depth(true).map(drop), expected.clone().map(drop), "{puzzle:?}");
        solved += u32::from(expected != Verdict::Unsolvable);
    }
    assert!((150..450).contains(&solved), "both verdicts must occur: {solved}");
}

#[test]
fn the_reference_search_needs_just_the_states_that_the_core_needs() {
    let (mut draws, mut core) = (Draws::new(3), Core::default());
    for _ in 0..600 {
        let (puzzle, max_states) = (random_board(&mut draws, 20), draws.between(1, 600).into());
        let route = core.exact(&Board::new(&puzzle), max_states, &mut Meter::unlimited());
        let depth = route.verdict.map(|path| path.len() as u32);
        assert_eq!(Gates::reference_depth(&puzzle, max_states), depth, "{puzzle:?}");
    }
}

#[test]
fn taking_a_mechanic_away_is_the_same_as_editing_the_board() {
    let (mut draws, mut core) = (Draws::new(4), Core::default());
    for _ in 0..300 {
        let puzzle = random_board(&mut draws, 3);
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
                    core.exact(&board, 1_000_000, &mut Meter::unlimited())
                        .verdict
                        .map(|path| path.len())
                });
            assert_eq!(taken, edited, "{mechanic:?} {puzzle:?}");
        }
    }
}
