//! The PuzzleScript language: from a source to a [`Game`], whose rules name only single objects,
//! layers and directions. Both engines start from that.

mod expand;
mod legend;
mod levels;
mod lower;
mod objects;
mod palette;
mod prelude;
mod program;
mod rule;
mod source;
mod syntax;

use std::{
    fmt,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use levelmill_kit::text::{printable, shortened};

pub use self::{
    legend::{Condition, Names, Quantifier, Selector},
    levels::{Board, Grid, Tile, TileId},
    objects::SPRITE_SIDE,
    palette::Rgb,
    rule::*,
    source::Source,
};
use self::{objects::Look, prelude::Prelude, source::Section};
use crate::symmetry::Image;

pub const MOST_SOURCE_BYTES: usize = 512 << 10;
pub const MOST_OBJECTS: usize = 2_000;
pub const MOST_LAYERS: usize = 250;
pub const MOST_CELLS: usize = 4_096;
/// Rules, once directions, movements and properties are spelled out.
pub const MOST_RULES: usize = 50_000;
/// Objects named in those rules, and again in the legend, once properties are spelled out.
pub const MOST_MENTIONS: usize = 2_000_000;

/// Every puzzle carries its game's text, so the last few games are kept compiled.
const REMEMBERED: usize = 8;
static RECENT: Mutex<Vec<Arc<Game>>> = Mutex::new(Vec::new());

/// What is wrong with a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// From 1, or 0 for the whole source.
    pub line: usize,
    pub cause: String,
}

impl Mistake {
    fn at(line: usize, cause: impl AsRef<str>) -> Self {
        Self { line, cause: printable(&shortened(cause.as_ref())) }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.cause),
            line => write!(f, "line {line}: {}", self.cause),
        }
    }
}

/// A game without its levels.
pub struct Game {
    /// The source, up to the heading of its levels.
    pub text: String,
    pub prelude: Prelude,
    pub looks: Vec<Look>,
    pub names: Names,
    /// The layer of each object.
    pub layer_of: Vec<Layer>,
    /// The objects of each layer.
    pub layers: Vec<Vec<Object>>,
    pub background: Object,
    pub player: Selector,
    pub tiles: Vec<Tile>,
    /// The rules before the moves are made, and those after.
    pub early: Vec<Group>,
    pub late: Vec<Group>,
    pub conditions: Vec<Condition>,
    /// For each object, whether it is the player's or in a rule or a win condition.
    pub is_mentioned: Vec<bool>,
    /// Whether a rule can go back to a checkpoint, which is then part of the state.
    pub returns_to_checkpoints: bool,
    pub images: OnceLock<Vec<Image>>,
    pub digest: OnceLock<u64>,
}

impl Game {
    pub fn of(text: &str) -> Result<Arc<Self>, Mistake> {
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(game) = recent().iter().find(|game| game.text == text) {
            return Ok(game.clone());
        }
        let game = Arc::new(Self::compile(&Source::read(text)?)?);
        let mut recent = recent();
        recent.truncate(REMEMBERED - 1);
        recent.insert(0, game.clone());
        Ok(game)
    }

    fn compile(source: &Source) -> Result<Self, Mistake> {
        let prelude = Prelude::read(source.section(Section::Prelude))?;
        let mut names = Names::default();
        let looks = objects::read(source.section(Section::Objects), prelude.palette, &mut names)?;
        names.read_legend(source.section(Section::Legend))?;
        let layer_of = names.read_layers(source.section(Section::Layers), &looks)?;
        let mut layers = vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)];
        layer_of.iter().zip(0..).for_each(|(&layer, object)| layers[layer].push(object));
        let [early, late] = program::read(source.section(Section::Rules), &names, &layer_of)?;
        let mut game = Self {
            text: source.head(),
            background: names.background(&layer_of)?,
            player: names.player()?,
            tiles: levels::tiles(&names, &layer_of)?,
            conditions: names.read_conditions(source.section(Section::Conditions))?,
            is_mentioned: Vec::new(),
            returns_to_checkpoints: false,
            images: OnceLock::new(),
            digest: OnceLock::new(),
            prelude,
            looks,
            names,
            layer_of,
            layers,
            early,
            late,
        };
        let mut is_mentioned = vec![false; game.looks.len()];
        let in_rules = game.rules().flat_map(Rule::cells).flat_map(Cell::mentions);
        for object in game.selectors().flat_map(|it| it.objects.clone()).chain(in_rules) {
            is_mentioned[usize::from(object)] = true;
        }
        game.is_mentioned = is_mentioned;
        let is_used = |command| game.rules().any(|rule| rule.commands.has(command));
        game.returns_to_checkpoints = is_used(Commands::CHECKPOINT) && is_used(Commands::RESTART);
        Ok(game)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.early.iter().chain(&self.late).flat_map(|group| &group.rules)
    }

    pub fn layer(&self, object: Object) -> Layer {
        self.layer_of[usize::from(object)]
    }

    pub fn name(&self, object: Object) -> &str {
        &self.looks[usize::from(object)].name
    }

    pub fn is_background(&self, object: Object) -> bool {
        self.layer(object) == self.layer(self.background)
    }

    /// Whether it is the usual background, or another that the game makes nothing of.
    pub fn is_scenery(&self, object: Object) -> bool {
        self.is_background(object)
            && (object == self.background || !self.is_mentioned[usize::from(object)])
    }

    /// What the win conditions and the player are made of.
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        let sides = self.conditions.iter().flat_map(|it| [Some(&it.subject), it.on.as_ref()]);
        sides.flatten().chain([&self.player])
    }

    /// The keys that a player has.
    pub fn keys(&self) -> &'static [Motion] {
        &Motion::ALL[..if self.prelude.has_no_action { 4 } else { 5 }]
    }
}

/// The language ignores case. One letter always stays one, so that rows keep their length.
fn lower_case(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

fn folded(text: &str) -> String {
    text.chars().map(lower_case).collect()
}
