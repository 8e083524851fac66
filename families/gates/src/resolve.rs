//! Resolves a chapter's keys, and refuses a chapter that no board can meet.

use levelmill_family::{
    chapter::{ChapterConfig, Defect},
    search::DEPTH,
};
use levelmill_kit::{range::Range, text::count};

use crate::{
    grid::{Colour, MAX_SIDE},
    mechanic::Mechanic,
    metrics::STUCK,
    puzzle::{MAX_BRICKS, MAX_GATES, MAX_ICE},
    settings::{Resolved, Settings, most_bricks},
    template,
};

pub fn resolve(config: &mut ChapterConfig<Settings>) -> Vec<Defect> {
    if let Err(defect) = template::resolve(config) {
        return vec![defect];
    }
    let settings = Resolved::of(config);
    let mut defects = out_of_bounds(&settings);
    if defects.is_empty() {
        defects = clashes(&settings);
        defects.extend(depth_defect(config, &settings));
        defects.extend(
            settings.symmetry.and_then(|it| it.odd_walls(settings.walls, settings.size.into())),
        );
        defects.extend(config.out_of_reach([
            ("bricks", settings.bricks),
            ("colours", settings.colours),
            ("walls", settings.walls),
            (STUCK, Range::new(0, 100)),
        ]));
    }
    if settings.never_stuck && config.require.get(STUCK).is_some_and(|stuck| stuck.min > 0) {
        let cause = "`never_stuck` allows no stuck state, and `require` asks for some";
        defects.push(Defect::new("never_stuck", cause, "leave one of the two out"));
    }
    config.settings = settings.to_settings(config.settings.clone());
    defects
}

fn out_of_bounds(settings: &Resolved) -> Vec<Defect> {
    let [width, height] = settings.size;
    if settings.size.iter().any(|side| !(3..=MAX_SIDE).contains(side)) {
        let cause = format!("a board cannot be {width}×{height}");
        return vec![Defect::new("size", cause, format!("keep each side within 3 to {MAX_SIDE}"))];
    }
    let (bricks, gates) = (MAX_BRICKS as u64, MAX_GATES as u64);
    let own = [
        ("ice_layers", settings.ice_layers, 1, MAX_ICE.into()),
        ("queue", settings.queue, 1, bricks - 1),
        ("colours", settings.colours, 1, Colour::ALL.len() as u64),
        ("bricks", settings.bricks, 1, bricks),
        ("walls", settings.walls, 0, settings.cells() - 1),
        ("gates", settings.gates, 1, gates),
    ];
    let mechanics = Mechanic::ALL.map(|kind| (kind.key(), settings.count(kind), 0, gates - 2));
    let outside = |(key, value, least, most)| Defect::outside(key, value, Range::new(least, most));
    let mut defects: Vec<_> = mechanics.into_iter().chain(own).filter_map(outside).collect();
    let fits = |[long, short]: [u8; 2]| long <= width.max(height) && short <= width.min(height);
    if settings.shapes.is_empty() {
        defects.push(Defect::new("shapes", "`shapes` is empty", "name one, such as \"2x1\""));
    } else if let Some([w, h]) = settings.shapes.iter().map(|s| s.sides()).find(|&s| !fits(s)) {
        let cause = format!("a {w}x{h} brick does not fit a {width}×{height} board");
        defects.push(Defect::new("shapes", cause, "leave it out, or raise `size`"));
    }
    defects
}

fn clashes(settings: &Resolved) -> Vec<Defect> {
    let mut defects = Vec::new();
    let mut refuse = |impossible: bool, key, cause: String, fix: &str| {
        defects.extend(impossible.then(|| Defect::new(key, cause, fix)));
    };
    let [locks, ice, generators, cycling, _] = Mechanic::ALL.map(|kind| settings.count(kind));
    let most = settings.bricks.max + generators.max * settings.queue.max;
    let smallest = settings.shapes.iter().map(|size| size.cells()).min().unwrap_or(1);
    let drawn = settings.drawn_bricks();
    let covered = (settings.bricks.min - drawn.len() as u64) * smallest
        + drawn.iter().map(|brick| u64::from(brick.w * brick.h)).sum::<u64>()
        + settings.walls.min;
    refuse(
        covered > settings.cells(),
        "bricks",
        format!("the bricks and walls cover at least {covered} of {} cells", settings.cells()),
        "ask for fewer, allow smaller `shapes`, or raise `size`",
    );
    refuse(
        settings.fewest_bricks() > MAX_BRICKS as u64,
        "generators",
        format!(
            "that is {} bricks with the queues; {MAX_BRICKS} is the most",
            settings.fewest_bricks()
        ),
        "lower `bricks`, `generators` or `queue`",
    );
    refuse(
        settings.colours.min > most,
        "colours",
        format!("{} cannot have {} colours", count(most, "brick"), settings.colours.min),
        "lower `colours`, or raise `bricks`",
    );
    refuse(
        cycling.max == 0 && settings.gates.max < settings.colours.min,
        "gates",
        format!("{} colours need as many gates", settings.colours.min),
        "raise `gates`, or lower `colours`",
    );
    let border = 2 * u64::from(settings.size[0] + settings.size[1]);
    refuse(
        settings.gates.min > border,
        "gates",
        format!("the border has room for {border} gates"),
        "lower `gates`, or raise `size`",
    );
    refuse(
        ice.min >= most,
        "ice",
        "with every brick iced, none could move".into(),
        "lower `ice`, or raise `bricks`",
    );
    refuse(
        locks.min > 0 && locks.min == settings.gates.max,
        "locks",
        "with every gate locked, no key could leave".into(),
        "lower `locks`, or raise `gates`",
    );
    refuse(
        cycling.min > 0 && settings.colours.max < 2,
        "colours",
        "a cycling gate needs two colours".into(),
        "raise `colours`",
    );
    for kind in Mechanic::ALL {
        let (key, wanted) = (kind.key(), settings.count(kind));
        let is_gate = matches!(kind, Mechanic::Key | Mechanic::CyclingGate | Mechanic::TimedGate);
        refuse(
            is_gate && wanted.min > settings.gates.max,
            key,
            format!("`{key}` asks for {} of {}", wanted.min, count(settings.gates.max, "gate")),
            "lower it, or raise `gates`",
        );
        refuse(
            wanted.max == 0 && settings.introduces.contains(&kind),
            key,
            format!("`{key}` is 0, so the chapter cannot introduce that"),
            "raise it, or leave it out",
        );
    }
    defects
}

/// The first level is the shortest, so it has the least room for bricks.
fn depth_defect(config: &ChapterConfig<Settings>, settings: &Resolved) -> Option<Defect> {
    if config.hunt {
        return None;
    }
    let first = config.first_depths();
    let bricks = settings.fewest_bricks();
    // A shut gate is a stop, so a board can be longer without it, and pass with more bricks.
    let can_shut = [Mechanic::Key, Mechanic::CyclingGate, Mechanic::TimedGate]
        .iter()
        .any(|&kind| settings.count(kind).max > 0);
    let cause = if bricks > first.max {
        format!("{bricks} bricks take at least {bricks} moves")
    } else if !can_shut && bricks > most_bricks(first) {
        format!("with {bricks} bricks, a level of {first} moves is padded")
    } else {
        return None;
    };
    let fix = format!("start `depth` at {} or more, or lower `bricks`", 2 * bricks);
    Some(Defect::new(DEPTH, cause, fix))
}
