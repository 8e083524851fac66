//! The solvers, against known answers and against each other.

use std::collections::BTreeSet;

use levelmill_family::{Rules, SolveOptions, reference_depth, replay};
use levelmill_kit::{budget::Budget, grid::Direction, verdict::Verdict};
use levelmill_testkit::property;

use super::{level, random_puzzle};
use crate::{
    Sokoban,
    core::{Cells, Map, Narrow, Setup, SolutionGraph, Wide},
    puzzle::{Cell, DIRECTIONS, Puzzle},
    reference,
    rules::{State, Walks},
    solver,
};

const PLENTY: u64 = 1_000_000;

fn solved_depth(puzzle: &Puzzle, max_states: u64) -> Verdict<u32> {
    let verdict = solver::solve(puzzle, &SolveOptions::within(max_states)).verdict;
    verdict.map(|solution| replay::<Sokoban>(puzzle, &solution).unwrap())
}

/// The size of the map, and the depth, box lines and box changes if the level can be solved.
fn by_core<C: Cells>(puzzle: &Puzzle) -> (usize, Option<[u32; 3]>) {
    let (setup, budget) = (Setup::<C>::of(puzzle).unwrap(), &mut Budget::unlimited());
    let (mut map, mut solutions) = (Map::default(), SolutionGraph::default());
    assert!(map.explore(setup.room, &|_| usize::MAX, budget));
    map.index();
    let measures = map.find(setup.boxes, setup.player).map(|start| {
        solutions.trace(&map, start, budget);
        let stats = solutions.stats(budget);
        assert_eq!(stats.pushes.len() as u32, map.depth_of(start));
        [map.depth_of(start), stats.box_lines, stats.box_changes]
    });
    (map.states().len(), measures)
}

#[test]
fn every_solver_agrees_with_plain_breadth_first() {
    let mut solvable = 0;
    property(3000, |rng| {
        let puzzle = random_puzzle(rng);
        let (shown, truth) = (puzzle.encode(), reference_depth::<Sokoban>(&puzzle, PLENTY));
        assert_eq!(solved_depth(&puzzle, PLENTY), truth, "\n{shown}");
        assert_eq!(reference::depth(&puzzle, PLENTY), truth, "\n{shown}");
        let (states, measures) = by_core::<Narrow>(&puzzle);
        assert_eq!(by_core::<Wide>(&puzzle), (states, measures), "\n{shown}");
        assert_eq!(reference::map(&puzzle, PLENTY).unwrap().0, states, "\n{shown}");
        assert_eq!(measures.map(|[depth, ..]| depth), truth.clone().solved(), "\n{shown}");
        let stats = solver::stats(&puzzle, PLENTY).solved();
        let by_solver = stats.map(|it| [it.pushes.len() as u32, it.box_lines, it.box_changes]);
        assert_eq!(by_solver, measures, "\n{shown}");
        let dead = solver::dead_boxes(&puzzle, &Sokoban::start(&puzzle));
        assert!(dead.is_empty() || truth == Verdict::Unsolvable, "\n{shown}");
        solvable += usize::from(measures.is_some());
    });
    assert!((300..2700).contains(&solvable), "both verdicts must be common: {solvable}");
}

/// The lines and changes of every solution of exactly so many pushes.
fn all_stats(
    puzzle: &Puzzle,
    state: &State,
    left: u32,
    last: Option<(Cell, Direction)>,
) -> BTreeSet<[u32; 2]> {
    if left == 0 {
        return Sokoban::is_solved(puzzle, state).then_some([0, 0]).into_iter().collect();
    }
    let (mut stats, mut walks) = (BTreeSet::new(), Walks::default());
    let walks = walks.of(puzzle, state);
    for (&cell, direction) in
        state.boxes.iter().flat_map(|cell| DIRECTIONS.map(|direction| (cell, direction)))
    {
        let mut next = State { player: puzzle.beside(cell, direction.opposite()), ..state.clone() };
        if walks.reach(next.player) && next.step(puzzle, direction).is_ok() {
            let line = u32::from(last != Some((cell, direction)));
            let change = u32::from(last.is_some_and(|(moved, _)| moved != cell));
            let rest = all_stats(
                puzzle,
                &next,
                left - 1,
                Some((puzzle.beside(cell, direction), direction)),
            );
            stats.extend(rest.iter().map(|[lines, changes]| [lines + line, changes + change]));
        }
    }
    stats
}

#[test]
fn lines_and_changes_are_the_least_over_all_shortest_solutions() {
    let mut with_a_choice = 0;
    property(2000, |rng| {
        let puzzle = random_puzzle(rng);
        let (_, Some([depth @ ..=6, lines, changes])) = by_core::<Narrow>(&puzzle) else {
            return;
        };
        let stats = all_stats(&puzzle, &Sokoban::start(&puzzle), depth, None);
        let least = [0, 1].map(|which| stats.iter().map(|stats| stats[which]).min().unwrap());
        assert_eq!([lines, changes], least, "\n{}", puzzle.encode());
        with_a_choice += usize::from(stats.len() > 1);
    });
    assert!(with_a_choice > 20, "{with_a_choice}");
}

#[test]
fn a_search_that_is_cut_short_says_unknown() {
    let puzzle = level("########\n#@$   .#\n########");
    assert_eq!(solved_depth(&puzzle, 3), Verdict::Unknown);
    assert_eq!(reference::depth(&puzzle, 2), Verdict::Unknown);
    assert_eq!(solved_depth(&puzzle, 5), Verdict::Solved(4));
}

#[test]
fn the_largest_board_is_solved_with_few_boxes_or_many() {
    let walled = |rows: Vec<String>| {
        let wall = || ["#".repeat(100)].into_iter();
        let inner = rows.into_iter().map(|row| format!("#{row:98}#"));
        Puzzle::new(&wall().chain(inner).chain(wall()).collect::<Vec<_>>()).unwrap()
    };
    let mut rows = vec![String::new(); 98];
    (rows[0], rows[1], rows[97]) = ("@".into(), " $".into(), format!("{:>98}", "."));
    assert_eq!(solved_depth(&walled(rows), PLENTY), Verdict::Solved(192));
    let mut rows = vec![" $ .".to_owned(); 98];
    rows[0] = "@$ .".into();
    assert_eq!(solved_depth(&walled(rows), PLENTY), Verdict::Solved(196));
}
