//! A box that is known to be valid, and the arrangements of its panels.

mod json;
mod panel;

use std::fmt::Write;

use levelmill_kit::grid::Cells;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::panel::{Axis, Form, Groove, Panel, Pin, Shape};

pub const SIDES: std::ops::RangeInclusive<u8> = 3..=8;
pub const MOST_PANELS: usize = 32;
pub const LID: usize = 0;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "json::LoosePuzzle", into = "json::LoosePuzzle")]
#[schemars(with = "json::LoosePuzzle")]
pub struct Puzzle {
    pub width: u8,
    pub height: u8,
    pub walls: Cells,
    pub panels: Vec<Panel>,
}

/// The stop of every panel, at four bits each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement([u64; 2]);

impl Arrangement {
    pub const fn from_words(words: [u64; 2]) -> Self {
        Self(words)
    }

    pub const fn words(self) -> [u64; 2] {
        self.0
    }

    #[inline]
    pub const fn stop(self, panel: usize) -> u8 {
        // A choice keeps the words in registers, where an index would not.
        let word = if panel & 16 == 0 { self.0[0] } else { self.0[1] };
        (word >> (panel % 16 * 4)) as u8 & 7
    }

    #[inline]
    pub const fn with(self, panel: usize, stop: u8) -> Self {
        let change = ((self.stop(panel) ^ stop) as u64) << (panel % 16 * 4);
        let [low, high] = self.0;
        Self(if panel & 16 == 0 { [low ^ change, high] } else { [low, high ^ change] })
    }
}

impl Puzzle {
    pub fn start(&self) -> Arrangement {
        let stops = self.panels.iter().enumerate();
        stops.fold(Arrangement([0; 2]), |all, (index, panel)| all.with(index, panel.stop))
    }

    /// Makes an arrangement of its map the start.
    pub fn arrange(&mut self, arrangement: Arrangement) {
        for (index, panel) in self.panels.iter_mut().enumerate() {
            panel.stop = arrangement.stop(index);
        }
    }

    /// Where the lid stands when the box is open.
    pub fn open_stop(&self) -> u8 {
        self.width - Form::LID.length
    }

    /// The size of the board along an axis.
    pub fn extent(&self, axis: Axis) -> u8 {
        axis.orient(self.width, self.height).0
    }

    pub fn full_groove(&self, form: Form) -> Groove {
        Groove { first: 0, last: self.extent(form.axis) - form.length }
    }

    pub fn has_short_groove(&self, panel: &Panel) -> bool {
        panel.groove != self.full_groove(panel.form)
    }

    /// A panel with a full groove and no pin.
    pub fn plain_panel(&self, form: Form, x: u8, y: u8) -> Panel {
        let (stop, lane) = form.axis.orient(x, y);
        Panel { form, lane, stop, groove: self.full_groove(form), pin: None }
    }

    pub fn short_grooves(&self) -> usize {
        self.panels.iter().filter(|panel| self.has_short_groove(panel)).count()
    }

    pub fn pins(&self) -> usize {
        self.panels.iter().filter(|panel| panel.pin.is_some()).count()
    }

    /// A panel's key, that key's key, and so on.
    pub fn keys_of(&self, panel: usize) -> impl Iterator<Item = usize> {
        let key = |panel: &usize| self.panels[*panel].pin.map(|pin| pin.key);
        std::iter::successors(key(&panel), key)
    }

    /// The rings of the pins that a panel is the key of.
    pub fn rings_of(&self, key: usize) -> impl Iterator<Item = u8> {
        let pins = self.panels.iter().filter_map(|panel| panel.pin);
        pins.filter(move |pin| pin.key == key).map(|pin| pin.ring)
    }

    /// Whether a panel beside the lid has this shape.
    pub fn has_shape(&self, shape: Shape) -> bool {
        self.panels[1..].iter().any(|panel| panel.form.shape() == shape)
    }

    pub fn chain(&self) -> usize {
        (0..self.panels.len()).map(|panel| self.keys_of(panel).count()).max().unwrap_or(0)
    }

    /// The cells with neither a wall nor a panel at the start.
    pub fn empty_cells(&self) -> Cells {
        let floor = Cells::rectangle(0, 0, self.width, self.height) & !self.walls;
        self.panels.iter().fold(floor, |empty, panel| empty & !panel.cells(panel.stop))
    }

    /// The percentage of the board under panels and walls.
    pub fn density(&self) -> u32 {
        let area = u32::from(self.width * self.height);
        (area - self.empty_cells().count()) * 100 / area
    }

    /// Takes out a panel other than the lid, and the pins that it keys.
    pub fn remove(&mut self, gone: usize) {
        self.panels.remove(gone);
        for panel in &mut self.panels {
            let kept = panel.pin.filter(|pin| pin.key != gone);
            panel.pin = kept.map(|pin| Pin { key: pin.key - usize::from(pin.key > gone), ..pin });
        }
    }

    /// The text behind a level's id.
    pub fn encode(&self) -> String {
        let mut text = format!("{}x{}", self.width, self.height);
        for (x, y) in self.walls.iter() {
            let _ = write!(text, ";#{x},{y}");
        }
        for panel in &self.panels {
            let ((w, h), (x, y)) = (panel.form.size(), panel.corner(panel.stop));
            let (axis, Groove { first, last }) = (panel.form.axis.letter(), panel.groove);
            let _ = write!(text, ";{axis},{w},{h},{x},{y},{first},{last}");
            if let Some(Pin { key, ring }) = panel.pin {
                let _ = write!(text, ",{key},{ring}");
            }
        }
        text
    }
}

/// What pictures, terminals and Rush Hour lines call a panel. `o` and `x` are never reached.
pub fn letter(panel: usize) -> char {
    char::from(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdef"[panel % MOST_PANELS])
}
