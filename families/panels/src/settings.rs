//! The chapter keys, and their defaults.

use levelmill_family::chapter::template::WallSymmetry;
use levelmill_kit::{grid::Cells, range::Range};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{
    puzzle::{Form, MOST_PANELS, Shape},
    template::Template,
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "PanelsSettings")]
pub struct Settings {
    /// The board's width and height, each from 3 to 8. One number is a square.
    pub size: Size,
    /// How many panels, the lid included. Left out, as many as suit.
    pub panels: Option<Range>,
    /// The shapes of the panels beside the lid.
    pub shapes: Vec<Shape>,
    /// How many wall cells.
    pub walls: Range,
    /// How many panels have a groove shorter than the board.
    pub short_grooves: Range,
    /// How many panels are pinned.
    pub pins: Range,
    /// The number of pins on the longest path of keys. Left out, any.
    pub chain: Option<Range>,
    /// Whether the lid must or must not be pinned. Left out, either.
    pub pinned_lid: Option<bool>,
    /// What is new in this chapter, and must matter in each of its levels.
    pub introduces: Vec<Novelty>,
    /// `false` skips polishing, for speed: boxes then come out crowded, with idle panels.
    pub polish: Option<bool>,
    /// A box as text, with `?` in each cell that the search may fill. It replaces `size`.
    pub template: Option<String>,
    /// How the walls repeat.
    pub symmetry: Option<WallSymmetry>,
    /// The template, once the settings are resolved.
    #[serde(skip)]
    pub drawn: Option<Template>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Size(#[schemars(with = "Range")] pub [u64; 2]);

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Novelty {
    Short,
    Long,
    Rail,
    Block,
    Wide,
    ShortGroove,
}

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        levelmill_family::chapter::read_size(deserializer).map(Self)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: Size([6, 6]),
            panels: None,
            shapes: vec![Shape::Short, Shape::Long],
            walls: Range::exactly(0),
            short_grooves: Range::exactly(0),
            pins: Range::exactly(0),
            chain: None,
            pinned_lid: None,
            introduces: Vec::new(),
            polish: None,
            template: None,
            symmetry: None,
            drawn: None,
        }
    }
}

/// These hold once the settings are resolved.
impl Settings {
    pub fn sides(&self) -> (u8, u8) {
        (self.size.0[0] as u8, self.size.0[1] as u8)
    }

    pub fn area(&self) -> u64 {
        self.size.0[0] * self.size.0[1]
    }

    /// How many panels the search may not take out: the lid, and the template's after it.
    pub fn fixed_panels(&self) -> usize {
        self.drawn.as_ref().map_or(1, |template| template.puzzle.panels.len())
    }

    /// The cells that the search may fill.
    pub fn open_cells(&self) -> Cells {
        let (width, height) = self.sides();
        self.drawn.as_ref().map_or(Cells::rectangle(0, 0, width, height), |it| it.open)
    }

    /// The cells that `symmetry` pairs with these.
    pub fn twins(&self, cells: Cells) -> Cells {
        self.symmetry.map_or(cells, |symmetry| symmetry.twins(cells, self.sides()))
    }

    /// The rows that the lid of a generated box may be in.
    pub fn middle_rows(&self) -> std::ops::RangeInclusive<u8> {
        let (_, height) = self.sides();
        (height - 1) / 2..=height / 2
    }

    pub fn panel_range(&self) -> Range {
        self.panels.unwrap_or(Range::new(1, MOST_PANELS as u64))
    }

    pub fn chain_range(&self) -> Range {
        self.chain.unwrap_or(Range::new(0, self.pins.max))
    }

    pub fn new_shapes(&self) -> impl Iterator<Item = Shape> {
        self.introduces.iter().filter_map(|&novelty| Shape::ALL.get(novelty as usize).copied())
    }

    pub fn introduces_short_groove(&self) -> bool {
        self.introduces.contains(&Novelty::ShortGroove)
    }

    /// The forms of a shape that fit on the board with `play` cells to spare along their axis.
    pub fn forms_of(&self, shape: Shape, play: u8) -> impl Iterator<Item = Form> + use<> {
        let (width, height) = self.sides();
        shape.forms().filter(move |form| {
            let (along, across) = form.axis.orient(width, height);
            form.length + play <= along && form.breadth <= across
        })
    }

    /// The fewest pins that the other keys leave possible.
    pub fn fewest_pins(&self) -> u64 {
        self.pins.min.max(self.chain_range().min).max((self.pinned_lid == Some(true)).into())
    }
}
