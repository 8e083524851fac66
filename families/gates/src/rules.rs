//! The plain rules. [`play`] is the one transition behind play, replay and the reference search.

use levelmill_family::{Rules, Step};
use levelmill_kit::grid::Direction;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Gates,
    grid::{Colour, Rect},
    puzzle::{Brick, Gate, Named, Puzzle},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub brick: usize,
    pub direction: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Gone,
    Queued,
    On { y: u8, x: u8, ice: u8 },
}

/// Locks and queues follow from the places: a gate is locked until its key is gone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// By brick number.
    pub places: Vec<Place>,
    /// The moves made, modulo the board's period.
    pub clock: u8,
}

/// What a move did, in the order that it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Left { brick: usize, gate: usize },
    Chipped { brick: usize, layers_left: u8 },
    Unlocked { gate: usize },
    Appeared { brick: usize },
}

/// What ends a glide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Wall([u8; 2]),
    Brick(usize),
    Border,
    Gate(usize, Shut),
}

/// Why a gate refuses a brick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shut {
    Misaligned,
    Locked { key: usize },
    Timer,
    Colour(Colour),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoSuchBrick(usize),
    Gone(usize),
    Queued(usize),
    Iced(usize, u8),
    Blocked(usize, Obstacle),
}

impl Place {
    const fn first(brick: Brick) -> Self {
        Self::On { x: brick.x, y: brick.y, ice: brick.ice }
    }

    pub const fn ice(self) -> u8 {
        if let Self::On { ice, .. } = self { ice } else { 0 }
    }
}

impl State {
    /// Where a brick is, if it is on the board.
    pub fn rect(&self, puzzle: &Puzzle, brick: usize) -> Option<Rect> {
        let Place::On { x, y, .. } = *self.places.get(brick)? else { return None };
        let Brick { w, h, .. } = puzzle.numbered()[brick];
        Some(Rect::new(x, y, w, h))
    }

    pub fn bricks_in(&self, puzzle: &Puzzle, area: Rect) -> impl Iterator<Item = usize> {
        let is_in =
            move |&brick: &usize| self.rect(puzzle, brick).is_some_and(|r| r.overlaps(area));
        (0..self.places.len()).filter(is_in)
    }

    /// The key that a gate still waits for.
    pub fn missing_key(&self, gate: &Gate) -> Option<usize> {
        gate.key.map(usize::from).filter(|&key| self.places[key] != Place::Gone)
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        (0..self.places.len())
            .filter(|&brick| matches!(self.places[brick], Place::On { .. }))
            .flat_map(|brick| Direction::ALL.map(|direction| Move { brick, direction }))
    }
}

/// Where a brick's glide ends, and the gate that it leaves by or what stops it.
pub fn glide(
    puzzle: &Puzzle,
    state: &State,
    mut rect: Rect,
    chosen: Move,
) -> (Rect, Result<usize, Obstacle>) {
    loop {
        let ahead = rect.ahead(chosen.direction);
        if !puzzle.area().holds(ahead) {
            return (rect, exit_gate(puzzle, state, ahead, chosen));
        }
        if let Some(wall) = (ahead.cells() & puzzle.walled()).iter().next() {
            return (rect, Err(Obstacle::Wall(wall.into())));
        }
        if let Some(other) = state.bricks_in(puzzle, ahead).next() {
            return (rect, Err(Obstacle::Brick(other)));
        }
        rect = rect.shifted(chosen.direction);
    }
}

/// The gate that lets a brick through the stretch of border that its leading face meets.
fn exit_gate(puzzle: &Puzzle, state: &State, face: Rect, chosen: Move) -> Result<usize, Obstacle> {
    let is_met = |gate| puzzle.gate_rect(gate).overlaps(face);
    let number = puzzle.gates.iter().position(is_met).ok_or(Obstacle::Border)?;
    let gate = &puzzle.gates[number];
    let shut = if !puzzle.gate_rect(gate).holds(face) {
        Shut::Misaligned
    } else if let Some(key) = state.missing_key(gate) {
        Shut::Locked { key }
    } else if !gate.is_on_time(state.clock) {
        Shut::Timer
    } else if gate.colour(state.clock) != puzzle.numbered()[chosen.brick].colour {
        Shut::Colour(gate.colour(state.clock))
    } else {
        return Ok(number);
    };
    Err(Obstacle::Gate(number, shut))
}

/// Makes one move: the glide, then ice, keys, the clock and the generators.
pub fn play(puzzle: &Puzzle, state: &State, chosen: Move) -> Result<(State, Vec<Event>), Refusal> {
    let brick = chosen.brick;
    let from = match (state.places.get(brick), state.rect(puzzle, brick)) {
        (None, _) => return Err(Refusal::NoSuchBrick(brick)),
        (Some(Place::Queued), _) => return Err(Refusal::Queued(brick)),
        (_, None) => return Err(Refusal::Gone(brick)),
        (Some(place), _) if place.ice() > 0 => return Err(Refusal::Iced(brick, place.ice())),
        (_, Some(rect)) => rect,
    };
    let (to, end) = glide(puzzle, state, from, chosen);
    if let (Err(obstacle), true) = (end, to == from) {
        return Err(Refusal::Blocked(brick, obstacle));
    }
    let mut next = state.clone();
    let mut events = Vec::new();
    if let Ok(gate) = end {
        next.places[brick] = Place::Gone;
        events.push(Event::Left { brick, gate });
        let is_opened = |&gate: &usize| puzzle.gates[gate].key == Some(brick as u8);
        events
            .extend((0..puzzle.gates.len()).filter(is_opened).map(|gate| Event::Unlocked { gate }));
    } else {
        next.places[brick] = Place::On { x: to.x as u8, y: to.y as u8, ice: 0 };
        for struck in state.bricks_in(puzzle, to.ahead(chosen.direction)) {
            if let Place::On { ice: ice @ 1.., .. } = &mut next.places[struck] {
                *ice -= 1;
                events.push(Event::Chipped { brick: struck, layers_left: *ice });
            }
        }
    }
    next.clock = puzzle.tick(state.clock);
    for (_, mut queue) in puzzle.queues() {
        let Some(brick) = queue.find(|&brick| next.places[brick] == Place::Queued) else {
            continue;
        };
        let waiting = puzzle.numbered()[brick];
        if next.bricks_in(puzzle, waiting.rect()).next().is_none() {
            next.places[brick] = Place::first(waiting);
            events.push(Event::Appeared { brick });
        }
    }
    Ok((next, events))
}

/// Sorts the places of identical bricks. A key is like no other brick, and a brick that is still
/// iced or queued keeps its number.
pub fn normalised(puzzle: &Puzzle, mut state: State) -> State {
    let is_free = |place: Place| place != Place::Queued && place.ice() == 0;
    for (later, b) in puzzle.numbered().iter().enumerate() {
        for (earlier, a) in puzzle.numbered()[..later].iter().enumerate() {
            if (a.colour, a.w, a.h) == (b.colour, b.w, b.h)
                && state.places[earlier] > state.places[later]
                && [earlier, later].iter().all(|&n| is_free(state.places[n]) && !puzzle.is_key(n))
            {
                state.places.swap(earlier, later);
            }
        }
    }
    state
}

impl Rules for Gates {
    type Puzzle = Puzzle;
    type State = State;
    type Move = Move;
    type Solution = Vec<Move>;
    type Refusal = Refusal;

    fn start(puzzle: &Puzzle) -> State {
        let mut places: Vec<_> = puzzle.bricks.iter().copied().map(Place::first).collect();
        places.resize(puzzle.numbered().len(), Place::Queued);
        State { places, clock: 0 }
    }

    fn apply(puzzle: &Puzzle, state: &State, chosen: &Move) -> Result<Step<State>, Refusal> {
        let (state, events) = play(puzzle, state, *chosen)?;
        Ok(Step { state, cost: 1, events: events.iter().map(Event::to_string).collect() })
    }

    fn is_solved(_: &Puzzle, state: &State) -> bool {
        state.places.iter().all(|&place| place == Place::Gone)
    }

    fn geometry(puzzle: &Puzzle, state: &State) -> Result<(), String> {
        for brick in 0..state.places.len() {
            let Some(rect) = state.rect(puzzle, brick) else { continue };
            if !puzzle.area().holds(rect) {
                return Err(format!("{} is off the board", Named(brick)));
            }
            if rect.cells().meets(puzzle.walled()) {
                return Err(format!("{} is on a wall", Named(brick)));
            }
            if let Some(other) = state.bricks_in(puzzle, rect).find(|&other| other != brick) {
                return Err(format!("{} overlaps {}", Named(brick), Named(other)));
            }
        }
        Ok(())
    }

    fn moves_of(solution: &Vec<Move>) -> Vec<Move> {
        solution.clone()
    }

    fn neighbours(puzzle: &Puzzle, state: &State) -> Vec<State> {
        let played = state.moves().filter_map(|chosen| play(puzzle, state, chosen).ok());
        let mut neighbours = Vec::with_capacity(4 * state.places.len());
        neighbours.extend(played.map(|(next, _)| normalised(puzzle, next)));
        neighbours
    }

    fn normalise(puzzle: &Puzzle, state: &State) -> State {
        normalised(puzzle, state.clone())
    }
}
