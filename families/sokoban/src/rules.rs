//! The plain rules: a step, a push, and where the player can walk.

use std::fmt;

use levelmill_family::{Refusal, Rules, Step};
use levelmill_kit::grid::Direction;
use serde::Serialize;

use crate::{
    Sokoban,
    puzzle::{Cell, DIRECTIONS, Push, Puzzle, direction_of, letter_of},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct State {
    pub player: Cell,
    /// In play a box keeps its place in the list. A normalised state has them in rising order.
    pub boxes: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocked {
    NoMove(char),
    /// The player walked into this wall.
    Wall(Cell),
    /// The box was pushed against this wall.
    WallBehind(Cell),
    /// The box was pushed against the box on this cell.
    BoxBehind(Cell),
    /// The letter's case is wrong: this is the right letter.
    WrongCase(char),
}

impl fmt::Display for Blocked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoMove(letter) => write!(f, "{letter:?} is no move; use l, u, r or d"),
            Self::Wall(_) => f.write_str("a wall is in the way"),
            Self::WallBehind(_) => f.write_str("the box stands against a wall"),
            Self::BoxBehind(_) => f.write_str("another box is in the way"),
            Self::WrongCase(right) if right.is_lowercase() => {
                write!(f, "there is no box to push, so the step is written {right}")
            }
            Self::WrongCase(right) => write!(f, "the step pushes a box, so it is written {right}"),
        }
    }
}

impl Refusal for Blocked {
    fn reason(&self) -> &'static str {
        match self {
            Self::NoMove(_) | Self::WrongCase(_) => "notation",
            Self::Wall(_) | Self::WallBehind(_) => "wall",
            Self::BoxBehind(_) => "box",
        }
    }
}

impl State {
    /// Takes a step, and says whether it pushed a box. A refused step changes nothing.
    pub fn step(&mut self, puzzle: &Puzzle, direction: Direction) -> Result<bool, Blocked> {
        let ahead = puzzle.beside(self.player, direction);
        if !puzzle.is_floor(ahead) {
            return Err(Blocked::Wall(ahead));
        }
        let pushed = self.boxes.iter().position(|&cell| cell == ahead);
        if let Some(pushed) = pushed {
            let beyond = puzzle.beside(ahead, direction);
            if !puzzle.is_floor(beyond) {
                return Err(Blocked::WallBehind(beyond));
            }
            if self.boxes.contains(&beyond) {
                return Err(Blocked::BoxBehind(beyond));
            }
            self.boxes[pushed] = beyond;
        }
        self.player = ahead;
        Ok(pushed.is_some())
    }

    /// The letters for these steps, up to and including the first that is refused.
    pub fn spell(&self, puzzle: &Puzzle, path: impl IntoIterator<Item = Direction>) -> Vec<char> {
        let (mut state, mut letters) = (self.clone(), Vec::new());
        for direction in path {
            let step = state.step(puzzle, direction);
            letters.push(letter_of(direction, !matches!(step, Ok(false) | Err(Blocked::Wall(_)))));
            if step.is_err() {
                break;
            }
        }
        letters
    }

    /// The letters for these pushes, with the shortest walk before each.
    pub fn spell_pushes(&self, puzzle: &Puzzle, pushes: &[Push]) -> Vec<char> {
        let (mut state, mut path, mut walks) = (self.clone(), Vec::new(), Walks::default());
        for push in pushes {
            let stance = puzzle.beside(push.from, push.direction.opposite());
            path.extend(walks.of(puzzle, &state).path_to(puzzle, stance).unwrap_or_default());
            path.push(push.direction);
            state.player = stance;
            if state.step(puzzle, push.direction).is_err() {
                break;
            }
        }
        self.spell(puzzle, path)
    }

    pub fn normalised(mut self, puzzle: &Puzzle, walks: &mut Walks) -> Self {
        self.player = walks.of(puzzle, &self).cells().iter().copied().min().unwrap_or(self.player);
        self.boxes.sort_unstable();
        self
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Unseen,
    Box,
    Start,
    By(Direction),
}

/// The shortest walks from where the player stands. It can be used again for another state.
#[derive(Default)]
pub struct Walks {
    visits: Vec<Visit>,
    cells: Vec<Cell>,
}

impl Walks {
    pub fn of(&mut self, puzzle: &Puzzle, state: &State) -> &Self {
        self.visits.clear();
        self.visits.resize(puzzle.area(), Visit::Unseen);
        for &cell in &state.boxes {
            self.visits[usize::from(cell)] = Visit::Box;
        }
        self.visits[usize::from(state.player)] = Visit::Start;
        self.cells.clear();
        self.cells.push(state.player);
        let mut done = 0;
        while let Some(&cell) = self.cells.get(done) {
            done += 1;
            for direction in DIRECTIONS {
                let next = puzzle.beside(cell, direction);
                if puzzle.is_floor(next) && self.visits[usize::from(next)] == Visit::Unseen {
                    self.visits[usize::from(next)] = Visit::By(direction);
                    self.cells.push(next);
                }
            }
        }
        self
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    pub fn reach(&self, cell: Cell) -> bool {
        matches!(self.visits.get(usize::from(cell)), Some(Visit::Start | Visit::By(_)))
    }

    pub fn path_to(&self, puzzle: &Puzzle, mut cell: Cell) -> Option<Vec<Direction>> {
        let mut path = self.reach(cell).then(Vec::new)?;
        while let Visit::By(direction) = self.visits[usize::from(cell)] {
            path.push(direction);
            cell = puzzle.beside(cell, direction.opposite());
        }
        path.reverse();
        Some(path)
    }
}

impl Rules for Sokoban {
    type Puzzle = Puzzle;
    type State = State;
    /// A LURD letter, a capital if it pushes.
    type Move = char;
    type Solution = String;
    type Refusal = Blocked;

    fn start(puzzle: &Puzzle) -> State {
        State { player: puzzle.player(), boxes: puzzle.boxes().to_vec() }
    }

    fn apply(puzzle: &Puzzle, state: &State, &letter: &char) -> Result<Step<State>, Blocked> {
        let direction = direction_of(letter).ok_or(Blocked::NoMove(letter))?;
        let mut next = state.clone();
        let pushed = next.step(puzzle, direction)?;
        if letter_of(direction, pushed) != letter {
            return Err(Blocked::WrongCase(letter_of(direction, pushed)));
        }
        Ok(Step::new(next, pushed.into()))
    }

    fn is_solved(puzzle: &Puzzle, state: &State) -> bool {
        state.boxes.iter().all(|&cell| puzzle.is_goal(cell))
    }

    fn geometry(puzzle: &Puzzle, state: &State) -> Result<(), String> {
        let mut taken = vec![false; puzzle.area()];
        for &cell in state.boxes.iter().chain([&state.player]) {
            if !puzzle.is_floor(cell) {
                return Err(format!("something stands off the floor at {:?}", puzzle.place(cell)));
            }
            if std::mem::replace(&mut taken[usize::from(cell)], true) {
                return Err(format!("two things stand at {:?}", puzzle.place(cell)));
            }
        }
        Ok(())
    }

    fn moves_of(solution: &String) -> Vec<char> {
        solution.chars().collect()
    }

    fn neighbours(puzzle: &Puzzle, state: &State) -> Vec<State> {
        let (mut walks, mut spare, mut found) = (Walks::default(), Walks::default(), Vec::new());
        let walks = walks.of(puzzle, state);
        for &cell in &state.boxes {
            for direction in DIRECTIONS {
                let player = puzzle.beside(cell, direction.opposite());
                if walks.reach(player) {
                    let mut next = State { player, boxes: state.boxes.clone() };
                    if next.step(puzzle, direction).is_ok() {
                        found.push(next.normalised(puzzle, &mut spare));
                    }
                }
            }
        }
        found
    }

    fn normalise(puzzle: &Puzzle, state: &State) -> State {
        state.clone().normalised(puzzle, &mut Walks::default())
    }
}
