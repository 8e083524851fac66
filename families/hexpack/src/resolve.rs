//! Resolves a chapter's keys, and refuses a chapter that no board can meet.

use levelmill_family::{
    chapter::{ChapterConfig, Defect},
    search::DEPTH,
};
use levelmill_kit::range::Range;

use crate::{
    grid::Grid,
    metrics::{BLIND_STREAK, BOT_TURNS, DEAD_TAPS, DENSITY, DETOUR, HEADINGS, PIECES, RELEASE},
    settings::{Kind, MOST_BLIND_STREAK, RELEASE_GATE, Resolved, Settings},
};

pub fn resolve(config: &mut ChapterConfig<Settings>) -> Vec<Defect> {
    let radius = config.settings.radius.map(Range::exactly);
    if let Some(defect) = radius.and_then(|radius| Defect::outside("radius", radius, Grid::RADII)) {
        return vec![defect];
    }
    let settings = Resolved::of(config);
    let Resolved { kind, grid, pieces, .. } = settings;
    if pieces.min == 0 || pieces.max > grid.interior() {
        let (radius, room) = (grid.radius(), grid.interior());
        let cause =
            format!("`pieces` cannot be {pieces}: radius {radius} has room for 1 to {room}");
        return vec![Defect::new("pieces", cause, "keep within that, or change `radius`")];
    }
    config.settings = Settings {
        kind: Some(kind),
        radius: Some(grid.radius() as u64),
        pieces: Some(pieces),
        polish: config.settings.polish.filter(|&polish| !polish),
    };
    let mut defects = metric_defects(config, &settings);
    if defects.is_empty() {
        defects
            .extend(config.windows().find_map(|window| window_defect(config, &settings, window)));
    }
    if config.minimal && kind == Kind::Packed {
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
fn metric_defects(config: &ChapterConfig<Settings>, settings: &Resolved) -> Vec<Defect> {
    let lock = settings.kind == Kind::Lock;
    let (least_turns, most_turns) = (config.depth.min, settings.most_turns(settings.pieces.max));
    let possible = [
        (DENSITY, Range::new(0, 100)),
        (PIECES, settings.pieces),
        (HEADINGS, Range::new(1, config.depth.max.saturating_add(1).min(6))),
        (BOT_TURNS, Range::new(least_turns, most_turns.max(least_turns))),
        (DETOUR, Range::new(0, most_turns.saturating_sub(least_turns))),
        (BLIND_STREAK, Range::new(0, if lock { 0 } else { MOST_BLIND_STREAK })),
        (DEAD_TAPS, Range::exactly(0)),
        // Each free piece has a row to itself.
        (
            RELEASE,
            Range::new(if lock { RELEASE_GATE } else { 0 }, 2 * settings.grid.radius() as u64 - 1),
        ),
    ];
    config.out_of_reach(possible)
}

fn window_defect(
    config: &ChapterConfig<Settings>,
    settings: &Resolved,
    window: Range,
) -> Option<Defect> {
    let Some(counts) = settings.counts(config, window) else {
        return Some(density_defect(config, settings, window));
    };
    let turns = if config.order_by == DEPTH { window.min } else { config.depth.min };
    let most = settings.most_turns(counts.max);
    (turns > most).then(|| {
        let why = match settings.kind {
            Kind::Lock => format!("each turn of a lock frees at least {} pieces", settings.release),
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

fn density_defect(config: &ChapterConfig<Settings>, settings: &Resolved, window: Range) -> Defect {
    let (grid, radius) = (settings.grid, settings.grid.radius());
    let required = config.require.get(DENSITY).copied().unwrap_or(Range::new(0, 100));
    let wanted = if config.order_by == DENSITY { window } else { required };
    let densities = || (1..=grid.interior()).map(|pieces| grid.density(pieces));
    if densities().any(|density| wanted.contains(density)) || config.order_by == PIECES {
        let cause = format!(
            "on radius {radius}, a level with {} {window} has no number of pieces that both \
             `pieces` and `require` allow",
            config.order_by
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
