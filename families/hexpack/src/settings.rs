//! A chapter's own keys, their defaults, and what no board can give.

use levelmill_shared::{
    family::{Brief, Defect},
    range::Range,
    search::DEPTH,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    checks::{MOST_BLIND_STREAK, RELEASE_GATE},
    effort,
    grid::Grid,
    metrics::{BLIND_STREAK, BOT_TURNS, DEAD_TAPS, DENSITY, DETOUR, HEADINGS, PIECES, RELEASE},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "HexpackKind")]
pub enum Kind {
    /// Built backwards to a density.
    Packed,
    /// Climbed for turns, and held to the release gate.
    Lock,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "HexpackSettings")]
pub struct Settings {
    /// Left out, "packed" in a chapter ordered by density or pieces, and "lock" in any other.
    pub kind: Option<Kind>,
    /// The steps from the centre to the rim. Left out, the smallest from 3 that suits the chapter.
    #[schemars(range(min = 2, max = 6))]
    pub radius: Option<u64>,
    /// How many pieces. Left out, any number that fits inside the rim.
    pub pieces: Option<Range>,
}

/// What a settled chapter asks of its boards.
#[derive(Clone, Copy, Debug)]
pub struct Asked {
    pub kind: Kind,
    pub grid: Grid,
    /// As `pieces` has it, before any bound on a metric.
    pub pieces: Range,
    /// The fewest pieces that each of the bot's turns must free in a lock.
    pub release: u64,
}

impl Asked {
    pub fn of(brief: &Brief<Settings>) -> Self {
        let settings = &brief.settings;
        let by_crowding = [DENSITY, PIECES].contains(&brief.order_by.as_str());
        let kind = settings.kind.unwrap_or(if by_crowding { Kind::Packed } else { Kind::Lock });
        let grid =
            settings.radius.and_then(Grid::new).unwrap_or_else(|| suitable_grid(brief, kind));
        let pieces = settings.pieces.unwrap_or(Range::new(1, grid.interior()));
        let release = brief.require.get(RELEASE).map_or(0, |range| range.min).max(RELEASE_GATE);
        Self { kind, grid, pieces, release }
    }

    /// The numbers of pieces that suit a level with this window on its track.
    pub fn counts(&self, brief: &Brief<Settings>, window: Range) -> Option<Range> {
        let bounds = brief.require.iter().map(|(name, range)| (name.as_str(), *range));
        let bounds = bounds.chain([(brief.order_by.as_str(), window)]);
        let suits = |count: &u64| {
            bounds.clone().all(|(name, range)| match name {
                DENSITY => range.contains(self.grid.density(*count)),
                PIECES => range.contains(*count),
                _ => true,
            })
        };
        let mut counts = (self.pieces.min..=self.pieces.max).filter(suits);
        let least = counts.next()?;
        Some(Range::new(least, counts.next_back().unwrap_or(least)))
    }

    /// No board of this many pieces that passes the checks takes the bot more turns.
    pub fn most_turns(&self, pieces: u64) -> u64 {
        match self.kind {
            Kind::Lock => pieces / self.release,
            Kind::Packed => pieces * (1 + MOST_BLIND_STREAK),
        }
    }
}

/// The value that the chapter's last level must reach, if the range is its ramp, or else all must.
fn demand(brief: &Brief<Settings>, metric: &str, range: Range) -> u64 {
    if brief.order_by == metric && brief.levels > 1 && !brief.hunt { range.max } else { range.min }
}

fn suitable_grid(brief: &Brief<Settings>, kind: Kind) -> Grid {
    let turns = demand(brief, DEPTH, brief.depth);
    let required = brief.require.get(PIECES).map(|&range| demand(brief, PIECES, range));
    let pieces = brief.settings.pieces.map(|range| range.max).max(required).unwrap_or(0);
    // On radius 3 a hunt reaches the limit at once.
    let smallest = if brief.hunt { 4 } else { 3 };
    let suits = |grid: &Grid| {
        grid.radius() >= smallest
            && grid.interior() >= pieces
            && effort::easy_depth(*grid, kind) >= turns
    };
    Grid::all().find(suits).or(Grid::all().last()).expect("there are radii")
}

pub fn settle(brief: &mut Brief<Settings>) -> Vec<Defect> {
    let radius = brief.settings.radius.map(Range::exactly);
    if let Some(defect) = radius.and_then(|radius| Defect::outside("radius", radius, Grid::RADII)) {
        return vec![defect];
    }
    let asked = Asked::of(brief);
    let Asked { kind, grid, pieces, .. } = asked;
    if pieces.min == 0 || pieces.max > grid.interior() {
        let (radius, room) = (grid.radius(), grid.interior());
        let cause =
            format!("`pieces` cannot be {pieces}: radius {radius} has room for 1 to {room}");
        return vec![Defect::new("pieces", cause, "keep within that, or change `radius`")];
    }
    brief.settings =
        Settings { kind: Some(kind), radius: Some(grid.radius() as u64), pieces: Some(pieces) };
    let mut defects = metric_defects(brief, &asked);
    if defects.is_empty() {
        defects.extend(windows(brief).find_map(|window| window_defect(brief, &asked, window)));
    }
    if brief.minimal && kind == Kind::Packed {
        let cause = "a packed board is built to be crowded, so it cannot be minimal";
        defects.push(Defect::new(
            "minimal",
            cause,
            "leave `minimal` out, or set `kind = \"lock\"`",
        ));
    }
    defects
}

/// Bounds in `require` that lie beyond any level that passes the checks.
fn metric_defects(brief: &Brief<Settings>, asked: &Asked) -> Vec<Defect> {
    let lock = asked.kind == Kind::Lock;
    let least_turns = brief.depth.min;
    let possible = [
        (DENSITY, Range::new(0, 100)),
        (PIECES, asked.pieces),
        (HEADINGS, Range::new(1, brief.depth.max.saturating_add(1).min(6))),
        (BOT_TURNS, Range::new(least_turns, asked.most_turns(asked.pieces.max).max(least_turns))),
        (DETOUR, Range::new(0, asked.most_turns(asked.pieces.max).saturating_sub(least_turns))),
        (BLIND_STREAK, Range::new(0, if lock { 0 } else { MOST_BLIND_STREAK })),
        (DEAD_TAPS, Range::exactly(0)),
        // Each free piece has a row to itself.
        (
            RELEASE,
            Range::new(if lock { RELEASE_GATE } else { 0 }, 2 * asked.grid.radius() as u64 - 1),
        ),
    ];
    let defect = |(metric, possible): (&str, Range)| {
        let range = *brief.require.get(metric)?;
        (demand(brief, metric, range) > possible.max || range.max < possible.min).then(|| {
            let cause =
                format!("`{metric}` cannot be {range}: this chapter's levels have {possible}");
            Defect::new("require", cause, format!("keep it within {possible}"))
        })
    };
    possible.into_iter().filter_map(defect).collect()
}

/// The windows of the chapter's levels, each once.
fn windows(brief: &Brief<Settings>) -> impl Iterator<Item = Range> {
    let mut last = None;
    brief.windows().filter(move |&window| last.replace(window) != Some(window))
}

fn window_defect(brief: &Brief<Settings>, asked: &Asked, window: Range) -> Option<Defect> {
    let Some(counts) = asked.counts(brief, window) else {
        return Some(density_defect(brief, asked, window));
    };
    let turns = if brief.order_by == DEPTH { window.min } else { brief.depth.min };
    let most = asked.most_turns(counts.max);
    (turns > most).then(|| {
        let why = match asked.kind {
            Kind::Lock => format!("each turn of a lock frees at least {} pieces", asked.release),
            Kind::Packed => "the rule bot never makes two blind turns in a row".into(),
        };
        let (key, pieces) = (if turns > 1 { DEPTH } else { "require" }, counts.max);
        let cause = format!(
            "a level needs depth {turns} with at most {pieces} on the board, but {why}, \
             so its depth is at most {most}"
        );
        Defect::new(key, cause, "lower `depth`, or allow more pieces or a larger `radius`")
    })
}

fn density_defect(brief: &Brief<Settings>, asked: &Asked, window: Range) -> Defect {
    let (grid, radius) = (asked.grid, asked.grid.radius());
    let required = brief.require.get(DENSITY).copied().unwrap_or(Range::new(0, 100));
    let wanted = if brief.order_by == DENSITY { window } else { required };
    let densities = || (1..=grid.interior()).map(|pieces| grid.density(pieces));
    if densities().any(|density| wanted.contains(density)) || brief.order_by == PIECES {
        let cause = format!(
            "on radius {radius}, a level with {} {window} has no number of pieces that both \
             `pieces` and `require` allow",
            brief.order_by
        );
        return Defect::new("require", cause, "widen one of them, or leave `pieces` out");
    }
    let below = densities().rfind(|&density| density < wanted.min);
    let above = densities().find(|&density| density > wanted.max);
    let nearest = match (below, above) {
        (Some(below), Some(above)) => format!("are {below} and {above}"),
        (below, above) => format!("is {}", below.or(above).unwrap_or(100)),
    };
    let cause = format!(
        "a level needs a density of {wanted}, and radius {radius} has none there: \
         the nearest {nearest}"
    );
    let fix = format!(
        "end the range on a density that it has, and rise by at least {} a level; \
         or ask for one density",
        100u64.div_ceil(grid.interior()) - 1
    );
    Defect::new("require", cause, fix)
}
