//! Play by the plain engine.

use std::fmt;

use levelmill_family::{Refusal, Rules, Step};
use levelmill_kit::text::printable;

use crate::{
    PuzzleScript,
    interpreter::{End, World},
    language::{Board, Motion, Object},
    puzzle::Puzzle,
};

/// The slots in which a board differs from the level as it is written, with what they hold.
type Difference = Box<[(u32, Object)]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    board: Difference,
    /// Empty unless a rule can go back to it.
    checkpoint: Difference,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Playing,
    Won,
    /// The rules that run at the start never come to rest, or take too long to tell.
    Stalled(Refused),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Refused {
    NoKey(char),
    Over,
    NoChange,
    Cancelled,
    Endless,
    TooLong,
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoKey('X') => "this game has no action key",
            Self::NoKey(letter) => return write!(f, "{letter:?} is none of U, D, L, R and X"),
            Self::Over => "the level is already won",
            Self::NoChange => "that changes nothing",
            Self::Cancelled => "the rules do not allow that",
            Self::Endless => "that turn would never end",
            Self::TooLong => "that turn takes too long to work out",
        })
    }
}

impl Refusal for Refused {
    fn reason(&self) -> &'static str {
        match self {
            Self::NoKey(_) => "no_key",
            Self::Over => "over",
            Self::NoChange => "no_change",
            Self::Cancelled => "cancelled",
            Self::Endless => "endless",
            Self::TooLong => "too_long",
        }
    }
}

impl State {
    pub fn board(&self, puzzle: &Puzzle) -> Board {
        let mut board = puzzle.board();
        patch(&mut board.slots, &self.board);
        board
    }

    pub fn checkpoint(&self, puzzle: &Puzzle) -> Board {
        let mut board = puzzle.board();
        patch(&mut board.slots, &self.checkpoint);
        board
    }
}

fn patch(slots: &mut [Object], difference: &Difference) {
    difference.iter().for_each(|&(slot, object)| slots[slot as usize] = object);
}

/// Takes one level from any state to the next.
pub struct Stepper<'a> {
    puzzle: &'a Puzzle,
    written: Vec<Object>,
    pub world: World<'a>,
}

impl<'a> Stepper<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        let board = puzzle.board();
        Self { puzzle, written: board.slots.clone(), world: World::new(&puzzle.game, board) }
    }

    fn state(&self, phase: Phase) -> State {
        let difference = |slots: &[Object]| {
            let pairs = (0..).zip(slots.iter().zip(&self.written));
            pairs
                .filter(|(_, (now, was))| now != was)
                .map(|(slot, (&now, _))| (slot, now))
                .collect()
        };
        let is_kept = self.puzzle.game.returns_to_checkpoints;
        State {
            board: difference(&self.world.board.slots),
            checkpoint: difference(if is_kept { &self.world.checkpoint } else { &[] }),
            phase,
        }
    }

    pub fn press(&mut self, state: &State, key: Motion) -> Result<State, Refused> {
        match state.phase {
            Phase::Playing => {}
            Phase::Won => return Err(Refused::Over),
            Phase::Stalled(cause) => return Err(cause),
        }
        let World { board, checkpoint, .. } = &mut self.world;
        for (slots, difference) in
            [(&mut board.slots, &state.board), (checkpoint, &state.checkpoint)]
        {
            slots.copy_from_slice(&self.written);
            patch(slots, difference);
        }
        match self.world.press(key) {
            End::Playing => {
                Some(self.state(Phase::Playing)).filter(|it| it != state).ok_or(Refused::NoChange)
            }
            End::Won => Ok(self.state(Phase::Won)),
            End::Cancelled => Err(Refused::Cancelled),
            End::Endless => Err(Refused::Endless),
            End::TooLong => Err(Refused::TooLong),
        }
    }
}

impl Rules for PuzzleScript {
    type Puzzle = Puzzle;
    type State = State;
    type Move = char;
    type Solution = String;
    type Refusal = Refused;

    fn start(puzzle: &Puzzle) -> State {
        let mut stepper = Stepper::new(puzzle);
        let phase = match stepper.world.start() {
            End::Playing | End::Cancelled => Phase::Playing,
            End::Won => Phase::Won,
            End::Endless => Phase::Stalled(Refused::Endless),
            End::TooLong => Phase::Stalled(Refused::TooLong),
        };
        stepper.state(phase)
    }

    fn apply(puzzle: &Puzzle, state: &State, &letter: &char) -> Result<Step<State>, Refused> {
        let key = Motion::of_letter(letter).filter(|key| puzzle.game.keys().contains(key));
        let mut stepper = Stepper::new(puzzle);
        let state = stepper.press(state, key.ok_or(Refused::NoKey(letter))?)?;
        let events =
            stepper.world.message.iter().filter(|it| !it.is_empty()).map(|it| printable(it));
        Ok(Step { state, cost: 1, events: events.collect() })
    }

    fn is_solved(_: &Puzzle, state: &State) -> bool {
        state.phase == Phase::Won
    }

    /// A slot holds one object by construction, so only its layer can be wrong.
    fn geometry(puzzle: &Puzzle, state: &State) -> Result<(), String> {
        let game = &puzzle.game;
        let is_astray = |&&(slot, object): &&(u32, Object)| {
            let layer = game.layer_of.get(usize::from(object));
            layer.is_some_and(|&layer| layer != slot as usize % game.layers.len())
        };
        match state.board.iter().find(is_astray) {
            Some(&(_, object)) => Err(format!("`{}` is not on its layer", game.name(object))),
            None => Ok(()),
        }
    }

    fn moves_of(solution: &String) -> Vec<char> {
        solution.chars().collect()
    }

    fn neighbours(puzzle: &Puzzle, state: &State) -> Vec<State> {
        let mut stepper = Stepper::new(puzzle);
        puzzle.game.keys().iter().filter_map(|&key| stepper.press(state, key).ok()).collect()
    }
}
