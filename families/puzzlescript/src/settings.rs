//! The chapter keys, and what they come to once the game has been read.

use std::{collections::BTreeMap, sync::Arc};

use levelmill_kit::range::Range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    language::{Game, Grid, Selector, TileId},
    style::Style,
    template::Template,
};

pub const GAME: &str = "game";
pub const COUNTS: &str = "counts";
pub const MUST_MATTER: &str = "must_matter";
pub const SIDES: Range = Range::new(1, 64);

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The game's file, or its whole source as text of several lines.
    pub game: Option<String>,
    /// The width and height of every level, with any outer wall. Left out, each is as small as it can be.
    #[serde(deserialize_with = "levelmill_family::chapter::read_size")]
    #[schemars(with = "Option<Range>")]
    pub size: Option<[u32; 2]>,
    /// How many cells hold an object or a property, by its name. Left out, as in the game's own levels.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub counts: BTreeMap<String, Range>,
    /// The search begins at this level of the game, counted from 1 without the messages.
    pub start_from: Option<u32>,
    /// Names of objects, and line numbers of rules, without each of which a level has another depth.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub must_matter: Vec<Mattering>,
    /// The most objects that could each be taken out without changing the depth.
    pub idle_objects: u32,
    /// `true` lets a board keep outer rows and columns that make no difference.
    pub margin: bool,
    /// `false` skips polishing, for speed: levels then have more walking.
    pub polish: Option<bool>,
    /// A level in the game's legend, with `?` in each cell that the search may fill. It replaces `size`.
    pub template: Option<String>,
    #[serde(skip)]
    pub brief: Option<Brief>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "an entry is an object's name in quotes, or the line number of a rule"
)]
pub enum Mattering {
    Rule(u32),
    Object(String),
}

/// The keys in terms of the game.
pub struct Brief {
    pub game: Arc<Game>,
    pub style: Style,
    pub counts: Vec<Count>,
    /// Each with its name.
    pub objects_that_matter: Vec<(String, Selector)>,
    /// By their lines.
    pub rules_that_matter: Vec<usize>,
    pub template: Option<Template>,
    pub start: Option<Grid>,
}

/// How many cells may have one of some tiles.
#[derive(Clone)]
pub struct Count {
    pub name: String,
    pub tiles: Vec<TileId>,
    pub range: Range,
}

impl Settings {
    /// A size that is asked for is kept, whether or not a level needs all of it.
    pub fn allows_margin(&self) -> bool {
        self.margin || self.size.is_some()
    }
}

impl Brief {
    pub fn is_drawn(&self, at: usize) -> bool {
        self.template.as_ref().is_some_and(|template| template.cells[at].is_some())
    }

    pub fn unmet_count(&self, grid: &Grid) -> Option<&Count> {
        self.counts.iter().find(|count| count.miss(grid) > 0)
    }
}

impl Count {
    pub fn new(game: &Game, name: &str, selector: &Selector, range: Range) -> Self {
        let tiles = game.tile_ids().filter(|&tile| game.has(tile, selector)).collect();
        Self { name: name.into(), tiles, range }
    }

    pub fn of(&self, grid: &Grid) -> u64 {
        grid.tiles.iter().filter(|tile| self.tiles.contains(tile)).count() as u64
    }

    pub fn miss(&self, grid: &Grid) -> u64 {
        self.range.distance(self.of(grid))
    }
}
