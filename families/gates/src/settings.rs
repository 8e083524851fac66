//! The chapter keys, their defaults, and what they ask of a board.

use levelmill_family::chapter::{ChapterConfig, template::WallSymmetry};
use levelmill_kit::{grid::Cells, range::Range};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    mechanic::Mechanic,
    puzzle::{Brick, Setup},
    template::Template,
};

/// Shorter levels are exempt from the check on padding.
pub const PADDING_FROM: u64 = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The board's width and height, each 3 to 8. By default [6, 6].
    #[serde(deserialize_with = "levelmill_family::chapter::read_size")]
    #[schemars(with = "Option<Range>")]
    pub size: Option<[u8; 2]>,
    /// Bricks on the board at the start. By default 4 to 6, or fewer for a very short level.
    pub bricks: Option<Range>,
    /// Colours among the bricks, 8 at most. By default 2 to 4.
    #[serde(alias = "colors")]
    pub colours: Option<Range>,
    /// The sizes of brick, either way round. By default 1x1, 2x1, 3x1 and 2x2.
    pub shapes: Option<Vec<Size>>,
    /// Wall cells. By default up to a quarter of the board.
    pub walls: Option<Range>,
    /// Gates of every kind. By default up to two more than the colours.
    pub gates: Option<Range>,
    /// Gates that are locked until a key brick leaves. By default none, unless introduced.
    pub locks: Option<Range>,
    /// Iced bricks. By default none, unless introduced.
    pub ice: Option<Range>,
    /// Layers on each iced brick. By default 1 to 3.
    pub ice_layers: Option<Range>,
    /// Generators. By default none, unless introduced.
    pub generators: Option<Range>,
    /// Bricks in each generator's queue. By default 1 to 4.
    pub queue: Option<Range>,
    /// Gates that change colour after every move. By default none, unless introduced.
    pub cycling_gates: Option<Range>,
    /// Gates that are open for part of a period. By default none, unless introduced.
    pub timed_gates: Option<Range>,
    /// Mechanics that every level has, and that change its depth.
    pub introduces: Vec<Mechanic>,
    /// The board can be cleared from every state that a player can reach.
    pub never_stuck: bool,
    /// `false` settles for a witness on a board that is too big to prove.
    pub proven: Option<bool>,
    /// `false` skips polishing, for speed: boards then come out with few bricks and many walls.
    pub polish: Option<bool>,
    /// A board as text, with `?` in each cell that the search may fill. It replaces `size`.
    pub template: Option<String>,
    /// How the walls repeat.
    pub symmetry: Option<WallSymmetry>,
    /// The template, once the settings are resolved.
    #[serde(skip)]
    pub drawn: Option<Template>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Size {
    #[serde(rename = "1x1")]
    Single,
    #[serde(rename = "2x1", alias = "1x2")]
    Short,
    #[serde(rename = "3x1", alias = "1x3")]
    Long,
    #[serde(rename = "4x1", alias = "1x4")]
    Rail,
    #[serde(rename = "2x2")]
    Block,
    #[serde(rename = "3x2", alias = "2x3")]
    Wide,
    #[serde(rename = "3x3")]
    Large,
}

impl Size {
    /// The longer side first.
    pub const fn sides(self) -> [u8; 2] {
        [[1, 1], [2, 1], [3, 1], [4, 1], [2, 2], [3, 2], [3, 3]][self as usize]
    }

    pub const fn cells(self) -> u64 {
        (self.sides()[0] * self.sides()[1]) as u64
    }
}

/// The settings with every default filled in.
#[derive(Clone, Debug)]
pub struct Resolved {
    pub size: [u8; 2],
    pub bricks: Range,
    pub colours: Range,
    pub shapes: Vec<Size>,
    pub walls: Range,
    pub gates: Range,
    mechanics: [Range; 5],
    pub ice_layers: Range,
    pub queue: Range,
    pub introduces: Vec<Mechanic>,
    pub never_stuck: bool,
    pub proven: bool,
    pub symmetry: Option<WallSymmetry>,
    pub template: Option<Template>,
}

/// The most bricks that a plain level of this depth can have: each takes a move, and from
/// [`PADDING_FROM`] moves on, leaving may be no more than half of the level.
pub fn most_bricks(depths: Range) -> u64 {
    let short = if depths.min < PADDING_FROM { depths.max.min(PADDING_FROM - 1) } else { 0 };
    short.max(depths.max / 2)
}

fn ordered<T: Ord + Clone>(items: &[T]) -> Vec<T> {
    let mut items = items.to_vec();
    items.sort();
    items.dedup();
    items
}

impl Resolved {
    pub fn of(config: &ChapterConfig<Settings>) -> Self {
        let given = &config.settings;
        let size = given.size.unwrap_or([6, 6]);
        let cells = u64::from(size[0]) * u64::from(size[1]);
        let counts =
            [given.locks, given.ice, given.generators, given.cycling_gates, given.timed_gates];
        let mechanics = Mechanic::ALL.map(|mechanic| {
            let most = if mechanic == Mechanic::Ice { 2 } else { 1 };
            let introduced = given.introduces.contains(&mechanic).then_some(Range::new(1, most));
            counts[mechanic as usize].or(introduced).unwrap_or_default()
        });
        let [locks, ice, generators, cycling, timed] = mechanics.map(|range| range.min);
        let bricks = given.bricks.unwrap_or_else(|| {
            let shortest = if config.hunt { u64::MAX } else { config.depth.min };
            let suits = (shortest / 2).min(cells / 4).clamp(1, 4).saturating_sub(generators.min(1));
            let needed = [ice.saturating_add(1), locks.min(1) + 1, cycling.min(1) + 1]
                .into_iter()
                .chain(given.colours.map(|colours| colours.min));
            let least = needed.fold(suits, u64::max);
            Range::new(least, least.max((cells / 4).min(6)))
        });
        let colours = given.colours.unwrap_or_else(|| {
            let gates = given.gates.map_or(u64::MAX, |gates| gates.max.max(1));
            let least = bricks.min.min(gates).clamp(cycling.min(1) + 1, 2);
            Range::new(least, bricks.max.clamp(least, if bricks.max < 8 { 4 } else { 6 }))
        });
        let fewest_gates = [locks, cycling, timed].into_iter().fold(colours.min, u64::max);
        let most_gates = colours.max.max(fewest_gates).saturating_add(2);
        let usual = [Size::Single, Size::Short, Size::Long, Size::Block];
        Self {
            size,
            bricks,
            colours,
            shapes: ordered(given.shapes.as_deref().unwrap_or(&usual)),
            walls: given.walls.unwrap_or(Range::new(0, cells / 4)),
            gates: given.gates.unwrap_or(Range::new(fewest_gates, most_gates)),
            mechanics,
            ice_layers: given.ice_layers.unwrap_or(Range::new(1, 3)),
            queue: given.queue.unwrap_or(Range::new(1, 4)),
            introduces: ordered(&given.introduces),
            never_stuck: given.never_stuck,
            proven: given.proven.unwrap_or(true),
            symmetry: given.symmetry,
            template: given.drawn.clone(),
        }
    }

    /// The given settings with these defaults written in.
    pub fn to_settings(&self, given: Settings) -> Settings {
        let [locks, ice, generators, cycling_gates, timed_gates] = self.mechanics.map(Some);
        Settings {
            size: Some(self.size),
            bricks: Some(self.bricks),
            colours: Some(self.colours),
            shapes: Some(self.shapes.clone()),
            walls: Some(self.walls),
            gates: Some(self.gates),
            locks,
            ice,
            ice_layers: Some(self.ice_layers),
            generators,
            queue: Some(self.queue),
            cycling_gates,
            timed_gates,
            introduces: self.introduces.clone(),
            proven: Some(self.proven),
            polish: given.polish.filter(|&polish| !polish),
            ..given
        }
    }

    pub fn count(&self, mechanic: Mechanic) -> Range {
        self.mechanics[mechanic as usize]
    }

    pub fn cells(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The cells that the search may fill.
    pub fn open_cells(&self) -> Cells {
        let [width, height] = self.size;
        self.template.as_ref().map_or(Cells::rectangle(0, 0, width, height), |it| it.open)
    }

    /// The cells that `symmetry` pairs with these.
    pub fn twins(&self, cells: Cells) -> Cells {
        self.symmetry.map_or(cells, |symmetry| symmetry.twins(cells, self.size.into()))
    }

    /// The template's bricks, which come first on every board.
    pub fn drawn_bricks(&self) -> &[Brick] {
        self.template.as_ref().map_or(&[], |template| &template.setup.bricks)
    }

    /// The fewest bricks of a level, queued ones included.
    pub fn fewest_bricks(&self) -> u64 {
        self.bricks.min + self.count(Mechanic::Generator).min * self.queue.min
    }

    pub fn allows_shape(&self, w: u8, h: u8) -> bool {
        self.shapes.iter().any(|size| size.sides() == [w.max(h), w.min(h)])
    }

    /// The first count that is out of its range: its key, the count and the range.
    pub fn miscount(&self, setup: &Setup) -> Option<(&'static str, usize, Range)> {
        let counts = [
            ("bricks", setup.bricks.len(), self.bricks),
            ("colours", setup.colour_count() as usize, self.colours),
            ("walls", setup.walls.len(), self.walls),
            ("gates", setup.gates.len(), self.gates),
        ];
        let mechanics = Mechanic::ALL.map(|kind| (kind.key(), kind.count(setup), self.count(kind)));
        let is_drawn =
            |number| self.drawn_bricks().get(number).is_some_and(|it: &Brick| it.ice > 0);
        let iced =
            setup.all_bricks().zip(0..).filter(|&(it, number)| it.ice > 0 && !is_drawn(number));
        let layers = iced.map(|(brick, _)| ("ice_layers", brick.ice.into(), self.ice_layers));
        let queues = setup.generators.iter().map(|own| ("queue", own.queue.len(), self.queue));
        (counts.into_iter().chain(mechanics).chain(layers).chain(queues))
            .find(|&(_, found, allowed)| !allowed.contains(found as u64))
    }
}
