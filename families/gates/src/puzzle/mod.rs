//! A board as the campaign file has it, and the same board once it is known to be legal.

pub mod validate;

use std::{fmt, fmt::Write, ops::Deref};

use levelmill_kit::grid::Cells;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::{Colour, Rect, Side};

/// On the board and in the queues together: one for each letter.
pub const MAX_BRICKS: usize = 26;
pub const MAX_GATES: usize = 26;
pub const MAX_ICE: u8 = 9;
pub const MAX_PERIOD: u8 = 12;

/// A board of gliding bricks and coloured gates.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub width: u8,
    pub height: u8,
    /// Wall cells, each as [x, y].
    #[serde(default)]
    pub walls: Vec<[u8; 2]>,
    /// The bricks on the board, numbered from 0. Those in the queues are numbered on from them.
    pub bricks: Vec<Brick>,
    pub gates: Vec<Gate>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub generators: Vec<Generator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Brick {
    pub colour: Colour,
    pub x: u8,
    pub y: u8,
    pub w: u8,
    pub h: u8,
    /// Layers of ice.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub ice: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gate {
    pub side: Side,
    /// Its first column, or on the left and right its first row.
    pub at: u8,
    pub length: u8,
    /// With more than one, it takes the next after every move.
    pub colours: Vec<Colour>,
    /// It is locked until this brick has left.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timer: Option<Timer>,
}

/// The gate is open while (moves made + offset) mod period < open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Timer {
    pub period: u8,
    pub open: u8,
    #[serde(default)]
    pub offset: u8,
}

/// Its bricks appear with their top left corner on the spot (x, y).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Generator {
    pub x: u8,
    pub y: u8,
    pub queue: Vec<Queued>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Queued {
    pub colour: Colour,
    pub w: u8,
    pub h: u8,
    /// Layers of ice.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub ice: u8,
}

fn is_zero(number: &u8) -> bool {
    *number == 0
}

impl Brick {
    pub const fn rect(self) -> Rect {
        Rect::new(self.x, self.y, self.w, self.h)
    }
}

impl Gate {
    pub fn colour(&self, clock: u8) -> Colour {
        self.colours[usize::from(clock) % self.colours.len()]
    }

    pub fn is_cycling(&self) -> bool {
        self.colours.len() > 1
    }

    pub fn is_on_time(&self, clock: u8) -> bool {
        self.timer.is_none_or(|timer| (clock + timer.offset) % timer.period < timer.open)
    }
}

impl Generator {
    /// Its queue, each brick where it will appear.
    pub fn bricks(&self) -> impl Iterator<Item = Brick> {
        let (x, y) = (self.x, self.y);
        self.queue.iter().map(move |&Queued { colour, w, h, ice }| Brick {
            colour,
            x,
            y,
            w,
            h,
            ice,
        })
    }
}

impl Setup {
    pub const fn area(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    pub fn wall_cells(&self) -> Cells {
        self.walls.iter().map(|&[x, y]| (x, y)).collect()
    }

    /// Every brick in the order of its number, where it starts or will appear.
    pub fn all_bricks(&self) -> impl Iterator<Item = Brick> {
        self.bricks.iter().copied().chain(self.generators.iter().flat_map(Generator::bricks))
    }

    pub fn brick_count(&self) -> usize {
        self.bricks.len() + self.generators.iter().map(|g| g.queue.len()).sum::<usize>()
    }

    /// How many colours its bricks have.
    pub fn colour_count(&self) -> u32 {
        self.all_bricks().fold(0u8, |set, brick| set | 1 << brick.colour as u8).count_ones()
    }

    /// Each generator with the numbers of its bricks.
    pub fn queues(&self) -> impl Iterator<Item = (&Generator, std::ops::Range<usize>)> {
        self.generators.iter().scan(self.bricks.len(), |next, generator| {
            let first = *next;
            *next += generator.queue.len();
            Some((generator, first..*next))
        })
    }

    pub const fn side_length(&self, side: Side) -> u8 {
        if side.runs_along_x() { self.width } else { self.height }
    }

    /// The cells of the border that a gate takes up, just outside the board.
    pub fn gate_rect(&self, gate: &Gate) -> Rect {
        let (at, length) = (gate.at as i8, gate.length as i8);
        match gate.side {
            Side::Top => Rect { x: at, y: -1, w: length, h: 1 },
            Side::Bottom => Rect { x: at, y: self.height as i8, w: length, h: 1 },
            Side::Left => Rect { x: -1, y: at, w: 1, h: length },
            Side::Right => Rect { x: self.width as i8, y: at, w: 1, h: length },
        }
    }

    /// The moves after which every gate is as it was, locks aside.
    pub fn period(&self) -> u64 {
        let periods = self.gates.iter().flat_map(|gate| {
            [gate.colours.len() as u64, gate.timer.map_or(1, |timer| timer.period.into())]
        });
        periods.filter(|&own| own > 1).fold(1, |common, own| {
            (1..=own).map(|times| common * times).find(|sum| sum % own == 0).unwrap_or(common)
        })
    }

    pub fn is_key(&self, brick: usize) -> bool {
        self.gates.iter().any(|gate| gate.key == Some(brick as u8))
    }
}

/// A setup that has been validated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Setup", into = "Setup")]
#[schemars(with = "Setup")]
pub struct Puzzle {
    setup: Setup,
    /// Every brick by its number, the queued ones too.
    numbered: Vec<Brick>,
    walled: Cells,
    period: u8,
}

impl TryFrom<Setup> for Puzzle {
    type Error = String;

    fn try_from(mut setup: Setup) -> Result<Self, String> {
        let defects = validate::defects(&setup, &validate::Numbers);
        if !defects.is_empty() {
            return Err(defects.join("; "));
        }
        let walled = setup.wall_cells();
        setup.walls = walled.iter().map(<[u8; 2]>::from).collect();
        let (numbered, period) = (setup.all_bricks().collect(), setup.period() as u8);
        Ok(Self { setup, numbered, walled, period })
    }
}

impl From<Puzzle> for Setup {
    fn from(puzzle: Puzzle) -> Self {
        puzzle.setup
    }
}

impl Deref for Puzzle {
    type Target = Setup;

    fn deref(&self) -> &Setup {
        &self.setup
    }
}

impl Puzzle {
    pub fn numbered(&self) -> &[Brick] {
        &self.numbered
    }

    pub const fn walled(&self) -> Cells {
        self.walled
    }

    pub const fn tick(&self, clock: u8) -> u8 {
        if clock + 1 == self.period { 0 } else { clock + 1 }
    }

    /// The text that a level's id is the hash of. It must never change.
    pub fn encode(&self) -> String {
        let mut text = format!("{}x{}", self.width, self.height);
        // Writing to a string cannot fail.
        for [x, y] in &self.walls {
            let _ = write!(text, ";w{x},{y}");
        }
        for Brick { colour, x, y, w, h, ice } in &self.bricks {
            let _ = write!(text, ";b{colour},{x},{y},{w},{h},{ice}");
        }
        for gate in &self.gates {
            let colours: Vec<_> = gate.colours.iter().map(|colour| colour.name()).collect();
            let (side, colours) = (gate.side.name(), colours.join("+"));
            let _ = write!(text, ";g{side},{},{},{colours}", gate.at, gate.length);
            if let Some(key) = gate.key {
                let _ = write!(text, ",k{key}");
            }
            if let Some(Timer { period, open, offset }) = gate.timer {
                let _ = write!(text, ",t{period}/{open}/{offset}");
            }
        }
        for Generator { x, y, queue } in &self.generators {
            let _ = write!(text, ";s{x},{y}");
            for Queued { colour, w, h, ice } in queue {
                let _ = write!(text, ";q{colour},{w},{h},{ice}");
            }
        }
        text
    }
}

/// What pictures and the text form call a brick.
pub fn letter(brick: usize) -> char {
    char::from(b'A' + (brick % 26) as u8)
}

pub fn gate_letter(gate: usize) -> char {
    letter(gate).to_ascii_lowercase()
}

/// A brick by its letter.
pub struct Named(pub usize);

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "brick {}", letter(self.0))
    }
}
