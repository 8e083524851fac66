//! The second solver: A* over the plain rules.
//!
//! Breadth first cannot finish a crowded board. The estimate here lets every brick stop wherever
//! it likes, so it is never too high, and one move lowers it by one at most. States are taken in
//! the same order as in the core, so both reach a verdict within the same `max_states`.

use std::collections::VecDeque;

use levelmill_family::Rules;
use levelmill_kit::{graph::StateTable, grid::Direction, verdict::Verdict, watch};

use crate::{
    Gates,
    grid::Rect,
    puzzle::{Brick, Gate, MAX_PERIOD, Puzzle},
    rules::{Place, State},
};

/// For one brick, by row and column; 0 where it can reach no gate.
type Slides = [[u8; 8]; 8];

pub fn depth(puzzle: &Puzzle, max_states: u64) -> Verdict<u32> {
    let slides: Vec<_> = puzzle.numbered().iter().map(|&b| fewest_slides(puzzle, b)).collect();
    let estimate = |state: &State| -> usize {
        let each = state.places.iter().zip(puzzle.numbered()).zip(&slides);
        each.map(|((&place, brick), slides)| match place {
            Place::Gone => 0,
            Place::Queued => slides[usize::from(brick.y)][usize::from(brick.x)].into(),
            Place::On { x, y, .. } => usize::from(slides[usize::from(y)][usize::from(x)]),
        })
        .sum()
    };
    let start = Gates::normalise(puzzle, &Gates::start(puzzle));
    let mut total = estimate(&start);
    let (mut states, mut fewest) = (StateTable::watched(), vec![0]);
    states.insert(start);
    let mut waiting = vec![Vec::new(); total];
    waiting.push(vec![(0, 0)]);
    while total < waiting.len() {
        let Some((number, moves)) = waiting[total].pop() else {
            total += 1;
            continue;
        };
        watch::pulse();
        if fewest[number] < moves {
            continue;
        }
        if states.len() as u64 > max_states {
            return Verdict::Unknown;
        }
        for next in Gates::neighbours(puzzle, &states[number]) {
            if Gates::is_solved(puzzle, &next) {
                return Verdict::Solved(moves + 1);
            }
            let (next, is_new) = states.insert(next);
            if is_new {
                fewest.push(moves + 1);
            } else if fewest[next] > moves + 1 {
                fewest[next] = moves + 1;
            } else {
                continue;
            }
            let total = moves as usize + 1 + estimate(&states[next]);
            waiting.resize_with(waiting.len().max(total + 1), Vec::new);
            waiting[total].push((next, moves + 1));
        }
    }
    Verdict::Unsolvable
}

/// The slides that a brick needs if it may stop anywhere and never finds a gate locked or out of turn.
fn fewest_slides(puzzle: &Puzzle, brick: Brick) -> Slides {
    let fits = |rect: &Rect| puzzle.area().holds(*rect) && !rect.cells().meets(puzzle.walled());
    let line = |from: Rect, direction| {
        std::iter::successors(Some(from), move |rect| Some(rect.shifted(direction)).filter(fits))
    };
    let ever_takes = |gate: &Gate| {
        (0..MAX_PERIOD).any(|clock| gate.is_on_time(clock) && gate.colour(clock) == brick.colour)
    };
    let leaves = |from, direction| {
        let face = line(from, direction).last().unwrap_or(from).ahead(direction);
        puzzle.gates.iter().any(|gate| puzzle.gate_rect(gate).holds(face) && ever_takes(gate))
    };
    let places = puzzle.area().cells().iter().map(|(x, y)| Rect::new(x, y, brick.w, brick.h));
    let last = places.filter(fits).filter(|&rect| Direction::ALL.iter().any(|&d| leaves(rect, d)));
    let mut queue: VecDeque<_> = last.map(|rect| (rect, 1)).collect();
    let mut slides = Slides::default();
    while let Some((rect, needed)) = queue.pop_front() {
        let known = &mut slides[rect.y as usize][rect.x as usize];
        if *known == 0 {
            *known = needed;
            let around = Direction::ALL.iter().flat_map(|&direction| line(rect, direction).skip(1));
            queue.extend(around.map(|rect| (rect, needed + 1)));
        }
    }
    slides
}
