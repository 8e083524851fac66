//! The rules, written to be read. Play, replay and the reference search ask them.

use std::fmt;

use levelmill_family::{Rules, Step};
use levelmill_kit::grid::Cells;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Panels,
    puzzle::{Arrangement, LID, Pin, Puzzle, letter},
};

/// A move that frees this many panels is a cascade.
pub const CASCADE: u32 = 3;

/// Slides a panel until its coordinate on its axis is `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PanelsMove")]
pub struct Move {
    pub panel: usize,
    pub to: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Pinned { panel: usize, pin: Pin },
    GrooveEnd { panel: usize, direction: Direction },
    InTheWay { panel: usize, obstacle: Obstacle },
    NoSuchPanel(usize),
    Standstill(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Panel(u8),
    Wall { x: u8, y: u8 },
}

/// Why a step cannot be made. Searches meet many, so it does not say who is in the way.
enum Hindrance {
    Pin(Pin),
    GrooveEnd,
    Taken { x: u8, y: u8 },
}

/// Back is left or up, and forth is right or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Back,
    Forth,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Back, Self::Forth];
}

/// A box in one arrangement.
pub struct Position<'a> {
    puzzle: &'a Puzzle,
    arrangement: Arrangement,
    /// The cells under a wall or a panel.
    taken: Cells,
}

impl<'a> Position<'a> {
    pub fn new(puzzle: &'a Puzzle, arrangement: Arrangement) -> Self {
        let mut taken = puzzle.walls;
        for (index, panel) in puzzle.panels.iter().enumerate() {
            taken |= panel.cells(arrangement.stop(index));
        }
        Self { puzzle, arrangement, taken }
    }

    pub fn at(&self, x: u8, y: u8) -> Option<Obstacle> {
        self.taken.meets(Cells::at(x, y)).then(|| self.obstacle(x, y))
    }

    /// What stands on a cell that is taken.
    fn obstacle(&self, x: u8, y: u8) -> Obstacle {
        let mut panels = self.puzzle.panels.iter().enumerate();
        let on = panels
            .find(|(at, panel)| panel.cells(self.arrangement.stop(*at)).meets(Cells::at(x, y)));
        on.map_or(Obstacle::Wall { x, y }, |(index, _)| Obstacle::Panel(index as u8))
    }

    /// Can this panel, having slid as far as `stop`, go one more? If so, the stop it comes to.
    #[inline(always)]
    fn step(&self, index: usize, stop: u8, direction: Direction) -> Result<u8, Hindrance> {
        let panel = &self.puzzle.panels[index];
        if let Some(pin) = panel.pin.filter(|pin| self.arrangement.stop(pin.key) != pin.ring) {
            return Err(Hindrance::Pin(pin));
        }
        let (next, entered) = match direction {
            Direction::Back if stop > panel.groove.first => (stop - 1, stop - 1),
            Direction::Forth if stop < panel.groove.last => (stop + 1, stop + panel.form.length),
            _ => return Err(Hindrance::GrooveEnd),
        };
        for across in panel.lane..panel.lane + panel.form.breadth {
            let (x, y) = panel.form.axis.orient(entered, across);
            if self.taken.meets(Cells::at(x, y)) {
                return Err(Hindrance::Taken { x, y });
            }
        }
        Ok(next)
    }

    fn refusal(&self, panel: usize, direction: Direction, hindrance: Hindrance) -> Refusal {
        match hindrance {
            Hindrance::Pin(pin) => Refusal::Pinned { panel, pin },
            Hindrance::GrooveEnd => Refusal::GrooveEnd { panel, direction },
            Hindrance::Taken { x, y } => Refusal::InTheWay { panel, obstacle: self.obstacle(x, y) },
        }
    }

    /// The stops that a panel can slide to in one direction, the nearest first.
    pub fn reach(&self, panel: usize, direction: Direction) -> impl Iterator<Item = u8> {
        let mut stop = self.arrangement.stop(panel);
        std::iter::from_fn(move || {
            stop = self.step(panel, stop, direction).ok()?;
            Some(stop)
        })
    }

    fn can_move(&self, panel: usize) -> bool {
        Direction::BOTH.iter().any(|&direction| self.reach(panel, direction).next().is_some())
    }
}

impl Rules for Panels {
    type Puzzle = Puzzle;
    type State = Arrangement;
    type Move = Move;
    type Solution = Vec<Move>;
    type Refusal = Refusal;

    fn start(puzzle: &Puzzle) -> Arrangement {
        puzzle.start()
    }

    fn apply(
        puzzle: &Puzzle,
        state: &Arrangement,
        &Move { panel, to }: &Move,
    ) -> Result<Step<Arrangement>, Refusal> {
        if panel >= puzzle.panels.len() {
            return Err(Refusal::NoSuchPanel(panel));
        }
        let mut stop = state.stop(panel);
        if to == i64::from(stop) {
            return Err(Refusal::Standstill(panel));
        }
        let direction = if to < i64::from(stop) { Direction::Back } else { Direction::Forth };
        let before = Position::new(puzzle, *state);
        while to != i64::from(stop) {
            stop = before
                .step(panel, stop, direction)
                .map_err(|it| before.refusal(panel, direction, it))?;
        }
        let mut step = Step::new(state.with(panel, stop), 1);
        let after = Position::new(puzzle, step.state);
        let panels = 0..puzzle.panels.len();
        let freed =
            panels.filter(|&panel| after.can_move(panel) && !before.can_move(panel)).count();
        if freed >= CASCADE as usize {
            step.events.push(format!("Cascade! {freed} panels come free"));
        }
        Ok(step)
    }

    fn is_solved(puzzle: &Puzzle, state: &Arrangement) -> bool {
        state.stop(LID) == puzzle.open_stop()
    }

    fn geometry(puzzle: &Puzzle, state: &Arrangement) -> Result<(), String> {
        let mut taken: Cells = puzzle.walls;
        for (index, panel) in puzzle.panels.iter().enumerate() {
            let stop = state.stop(index);
            if !panel.groove.contains(stop) {
                return Err(format!("{} is outside its groove", Named(index)));
            }
            if panel.cells(stop).meets(taken) {
                return Err(format!("{} is on a wall or another panel", Named(index)));
            }
            taken |= panel.cells(stop);
        }
        Ok(())
    }

    fn moves_of(solution: &Vec<Move>) -> Vec<Move> {
        solution.clone()
    }

    fn neighbours(puzzle: &Puzzle, state: &Arrangement) -> Vec<Arrangement> {
        let position = Position::new(puzzle, *state);
        let mut found = Vec::with_capacity(2 * puzzle.panels.len());
        for panel in 0..puzzle.panels.len() {
            for direction in Direction::BOTH {
                for stop in position.reach(panel, direction) {
                    found.push(state.with(panel, stop));
                }
            }
        }
        found
    }
}

/// A panel by its letter in pictures and its number in files.
pub struct Named(pub usize);

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (panel {})", letter(self.0), self.0)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Pinned { panel, pin } => {
                let (panel, key) = (letter(panel), letter(pin.key));
                write!(f, "{panel} is pinned until its key, {key}, stands on the ring")
            }
            Self::GrooveEnd { panel, .. } => {
                write!(f, "the groove of {} ends there", letter(panel))
            }
            Self::InTheWay { panel, obstacle: Obstacle::Panel(other) } => {
                write!(f, "{} is in the way of {}", letter(other.into()), letter(panel))
            }
            Self::InTheWay { panel, obstacle: Obstacle::Wall { x, y } } => {
                write!(f, "the wall at ({x}, {y}) is in the way of {}", letter(panel))
            }
            Self::NoSuchPanel(panel) => write!(f, "there is no panel {panel}"),
            Self::Standstill(panel) => write!(f, "{} stands there already", letter(panel)),
        }
    }
}

impl levelmill_family::Refusal for Refusal {
    fn reason(&self) -> &'static str {
        match self {
            Self::Pinned { .. } => "pin",
            Self::GrooveEnd { .. } => "groove_end",
            Self::InTheWay { .. } => "in_the_way",
            Self::NoSuchPanel(_) | Self::Standstill(_) => "no_move",
        }
    }
}
