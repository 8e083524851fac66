//! What is measured on a level's map.

use levelmill_family::{
    Metric, Metrics, metrics_of,
    walkthrough::{Appeal, Choice, FORCED_MOVES, IDLE_PIECES, REPEATED_MOVES, Walkthrough},
};
use levelmill_kit::{budget::Budget, grid::Cells, limits, watch};

use crate::{
    core::{Map, START, Slide},
    difficulty::{challenge, difficulty},
    puzzle::{Arrangement, LID, Puzzle},
    rules::{CASCADE, Move},
};

pub const STATES: &str = "states";
pub const DENSITY: &str = "density";
const CHALLENGE: &str = "challenge";

const TICKS_PER_STATE_ON_A_PATH: u64 = 20;

pub const ALL: &[Metric] = &[
    Metric::new(STATES, "arrangements in the map"),
    Metric::new(DENSITY, "percent of the board under panels and walls"),
    Metric::new("shortest_solutions", "different ways of the fewest moves"),
    Metric::new("panels_moved", "panels that the solution moves"),
    Metric::new(
        "backward_moves",
        "the fewest moves of a shortest way that pull the lid back or block its row",
    ),
    Metric::new("cascades", "moves of the solution that free three or more panels"),
    Metric::new("difficulty", "moves that a simulated player takes, on average"),
    Metric::later(
        CHALLENGE,
        "the depth in tenths of a move, and a little more where a player is led astray",
    ),
    FORCED_MOVES,
    REPEATED_MOVES,
    IDLE_PIECES,
];

/// The shortest paths from the start to one arrangement.
#[derive(Clone, Copy, Default)]
struct Paths {
    count: u64,
    /// The fewest backward moves on any, and the last move of that one.
    backward: u32,
    from: u32,
    panel: u8,
}

/// The witness, which is a shortest path with the fewest backward moves, and the metrics.
pub fn measure(puzzle: &Puzzle, map: &Map, budget: &mut Budget) -> (Vec<Move>, Metrics) {
    let (paths, ends) = shortest_paths(puzzle, map, budget);
    let solutions = ends.iter().fold(0, |sum, &end| limits::COUNT.min(sum + paths[end].count));
    let end = ends.into_iter().min_by_key(|&end| paths[end].backward).unwrap_or(START);
    let (mut steps, mut moved, mut cascades) = (Vec::new(), 0u32, 0);
    let mut to = end;
    while to != START {
        let (from, panel) = (paths[to].from as usize, usize::from(paths[to].panel));
        steps.push(Slide { panel, to });
        moved |= 1 << panel;
        cascades += u64::from((map.movable(to) & !map.movable(from)).count_ones() >= CASCADE);
        to = from;
    }
    steps.reverse();
    let (walkthrough, wandering) = (walk_through(map, &steps, budget), difficulty(map, budget));

    let metrics = [
        (STATES, map.states() as u64),
        (DENSITY, puzzle.density().into()),
        ("shortest_solutions", solutions),
        ("panels_moved", moved.count_ones().into()),
        ("backward_moves", paths[end].backward.into()),
        ("cascades", cascades),
        ("difficulty", wandering),
        (CHALLENGE, challenge(steps.len() as u64, paths[end].backward.into(), wandering)),
        (IDLE_PIECES.name, puzzle.panels.len() as u64 - u64::from(moved.count_ones())),
    ];
    let witness = steps.into_iter().map(|slide| map.move_of(slide)).collect();
    (witness, metrics_of(metrics.into_iter().chain(walkthrough.shares())))
}

/// Two moves repeat each other if they slide one panel between the same stops.
fn walk_through(map: &Map, steps: &[Slide], budget: &mut Budget) -> Walkthrough<(usize, [u8; 2])> {
    let (mut walkthrough, mut at, mut last) = (Walkthrough::default(), START, None);
    for step in steps {
        // Only the number of choices is read.
        let open = map.slides(at).filter(|slide| Some(slide.panel) != last);
        let choices = open.map(|_| Choice { appeal: Appeal::Plain, is_right: true });
        let stops = [at, step.to].map(|state| map.arrangement(state).stop(step.panel));
        walkthrough.add((step.panel, stops), choices, budget);
        (at, last) = (step.to, Some(step.panel));
    }
    walkthrough
}

/// The paths to every arrangement on a shortest path, and the open ones among those.
fn shortest_paths(puzzle: &Puzzle, map: &Map, budget: &mut Budget) -> (Vec<Paths>, Vec<usize>) {
    let mut paths = watch::filled(Paths::default(), map.states());
    paths[START].count = 1;
    let mut layer = vec![START];
    for _ in 0..map.distance(START) {
        budget.charge(layer.len() as u64 * TICKS_PER_STATE_ON_A_PATH);
        for (turn, from) in std::mem::take(&mut layer).into_iter().enumerate() {
            watch::pulse_at(turn);
            let before = paths[from];
            for Slide { panel, to } in map.closer_slides(from) {
                let looks =
                    looks_backward(puzzle, panel, map.arrangement(from), map.arrangement(to));
                let (backward, after) = (before.backward + u32::from(looks), &mut paths[to]);
                if after.count == 0 {
                    layer.push(to);
                }
                if after.count == 0 || backward < after.backward {
                    (after.backward, after.from, after.panel) =
                        (backward, from as u32, panel as u8);
                }
                after.count = limits::COUNT.min(after.count + before.count);
            }
        }
    }
    (paths, layer)
}

/// Whether a move takes the lid away from the exit, or puts a panel between the two.
fn looks_backward(puzzle: &Puzzle, moved: usize, from: Arrangement, to: Arrangement) -> bool {
    if moved == LID {
        return to.stop(LID) < from.stop(LID);
    }
    let lid = from.stop(LID);
    let ahead = Cells::rectangle(lid, puzzle.panels[LID].lane, puzzle.width - lid, 1);
    let blocks = |at: Arrangement| puzzle.panels[moved].cells(at.stop(moved)).meets(ahead);
    blocks(to) && !blocks(from)
}
