//! Resolves a chapter's keys, and refuses a chapter that no box can meet.

use levelmill_family::{
    chapter::{ChapterConfig, Defect},
    walkthrough::IDLE_PIECES,
};
use levelmill_kit::{range::Range, text::count};

use crate::{
    puzzle::{MOST_PANELS, SIDES},
    settings::Settings,
    template,
};

pub fn resolve(config: &mut ChapterConfig<Settings>) -> Vec<Defect> {
    if let Err(defect) = template::resolve(config) {
        return vec![defect];
    }
    let settings = &mut config.settings;
    settings.polish = settings.polish.filter(|&polish| !polish);
    settings.shapes.sort_unstable();
    settings.shapes.dedup();
    settings.introduces.sort_unstable();
    settings.introduces.dedup();
    // Each stage takes for granted what the earlier ones checked.
    for stage in [out_of_bounds, contradictions, crowding] {
        let defects = stage(settings);
        if !defects.is_empty() {
            return defects;
        }
    }
    let (fewest, most) = (fewest_panels(settings).0, most_panels(settings));
    settings.panels.get_or_insert(Range::new(fewest.max(2).min(most), most));
    settings.chain = Some(settings.chain_range());
    let possible = [
        ("density", Range::new(0, 100)),
        ("panels_moved", Range::new(1, settings.panel_range().max)),
        (IDLE_PIECES.name, Range::new(0, settings.panel_range().max - 1)),
        ("states", Range::new(1, config.max_states)),
    ];
    idle_pins(config).into_iter().chain(config.out_of_reach(possible)).collect()
}

fn out_of_bounds(settings: &Settings) -> Vec<Defect> {
    let most = MOST_PANELS as u64;
    let [width, height] = settings.size.0;
    let fits = |side| u8::try_from(side).is_ok_and(|side| SIDES.contains(&side));
    let size = (!fits(width) || !fits(height)).then(|| {
        let cause = format!("a board cannot be {width}×{height}");
        Defect::new("size", cause, "keep each side within 3 to 8")
    });
    let defects = [
        size,
        Defect::outside("panels", settings.panel_range(), Range::new(1, most)),
        Defect::outside("walls", settings.walls, Range::new(0, 64)),
        Defect::outside("short_grooves", settings.short_grooves, Range::new(0, most)),
        Defect::outside("pins", settings.pins, Range::new(0, most)),
        settings.chain.and_then(|chain| Defect::outside("chain", chain, Range::new(0, most))),
    ];
    defects.into_iter().flatten().collect()
}

fn contradictions(settings: &Settings) -> Vec<Defect> {
    let mut defects = Vec::new();
    let mut refuse = |key, cause: String, fix: String| defects.push(Defect::new(key, cause, fix));
    let ((width, height), pins, chain) = (settings.sides(), settings.pins, settings.chain_range());
    if chain.min > pins.max {
        let most = count(pins.max, "pin");
        let cause = format!("a chain of {} is longer than the chapter's {most}", chain.min);
        refuse("chain", cause, format!("shorten the chain, or set `pins = {}`", chain.min));
    }
    if settings.pinned_lid == Some(true) && pins.max == 0 {
        let cause = "the lid must be pinned, but the chapter has no pins";
        refuse("pinned_lid", cause.into(), "set `pins` to 1 or more".into());
    } else if chain.max == 0 && settings.fewest_pins() > 0 {
        let cause = "a single pin already makes a chain of 1";
        refuse("chain", cause.into(), "set `chain` to 1 or more, or leave it out".into());
    }
    if settings.introduces_short_groove() && settings.short_grooves.max == 0 {
        let cause = "`short_groove` is introduced, but `short_grooves` allows none";
        refuse("introduces", cause.into(), "add `short_grooves = [1, 3]`".into());
    }
    for shape in settings.new_shapes() {
        let name = shape.name();
        if !settings.shapes.contains(&shape) {
            let cause = format!("`{name}` is introduced, but `shapes` does not allow it");
            refuse("introduces", cause, format!("add \"{name}\" to `shapes`"));
        } else if settings.forms_of(shape, 1).next().is_none() {
            let cause = format!("a {name} panel has no room to move on a {width}×{height} board");
            refuse("introduces", cause, "make `size` larger".into());
        }
    }
    if settings.shapes.iter().all(|&shape| settings.forms_of(shape, 0).next().is_none()) {
        let cause = format!("`shapes` has no shape that fits a {width}×{height} board");
        refuse("shapes", cause, "add one, such as \"short\"".into());
    }
    defects.extend(settings.symmetry.and_then(|it| it.odd_walls(settings.walls, (width, height))));
    defects
}

fn crowding(settings: &Settings) -> Vec<Defect> {
    let ((width, height), asked) = (settings.sides(), settings.panel_range());
    let ((fewest, key), most) = (fewest_panels(settings), most_panels(settings));
    let room = format!("a {width}×{height} board with these shapes and walls has room for {most}");
    let defect = if most == 0 {
        let key = if settings.walls.min > 0 { "walls" } else { "introduces" };
        let cause = format!("`{key}` leaves the lid no room to move on a {width}×{height} board");
        Defect::new(key, cause, "ask for fewer, or make `size` larger")
    } else if asked.min > most {
        let cause = format!("{} panels do not fit: {room}", asked.min);
        Defect::new("panels", cause, format!("ask for at most {most}, or make `size` larger"))
    } else if fewest > most {
        let cause = format!("`{key}` needs {fewest} panels, and {room}");
        Defect::new(key, cause, "ask for fewer, or make `size` larger")
    } else if fewest > asked.max {
        let cause = format!("`{key}` needs {fewest} panels, and `panels` allows {}", asked.max);
        Defect::new(key, cause, format!("ask for fewer, or raise `panels` to {fewest}"))
    } else {
        return Vec::new();
    };
    vec![defect]
}

fn idle_pins(config: &ChapterConfig<Settings>) -> Option<Defect> {
    let settings = &config.settings;
    let has_pins = settings.fewest_pins() > 0;
    (config.depth.max < 2 && has_pins).then(|| {
        let cause = "a box of one move cannot be shorter without its pin, so no pin would matter";
        Defect::new("depth", cause, "raise `depth`, or set `pins = 0`")
    })
}

/// The fewest panels that the other keys leave possible, and the key that needs them.
fn fewest_panels(settings: &Settings) -> (u64, &'static str) {
    let pins = settings.fewest_pins();
    let needs = [
        (1 + settings.new_shapes().count() as u64, "introduces"),
        (settings.short_grooves.min, "short_grooves"),
        (settings.drawn.as_ref().map_or(0, |_| settings.fixed_panels() as u64), "template"),
        (pins + 1, if pins == settings.pins.min { "pins" } else { "chain" }),
    ];
    needs.into_iter().max_by_key(|need| need.0).unwrap_or((1, "panels"))
}

/// The most panels that leave one cell for the lid to move into.
fn most_panels(settings: &Settings) -> u64 {
    let area_of = |shape| settings.forms_of(shape, 0).next().map(|form| u64::from(form.area()));
    let smallest = settings.shapes.iter().filter_map(|&shape| area_of(shape)).min();
    if let Some(template) = &settings.drawn {
        let free = u64::from((template.open | template.puzzle.walls).count()) - settings.walls.min;
        let free = free.saturating_sub(if template.has_lid { 0 } else { 2 });
        let most = settings.fixed_panels() as u64 + smallest.map_or(0, |area| free / area);
        return most.min(MOST_PANELS as u64);
    }
    let new: Vec<u64> = settings.new_shapes().filter_map(area_of).collect();
    let needed = settings.walls.min + 3 + new.iter().sum::<u64>();
    let Some(spare) = settings.area().checked_sub(needed) else { return 0 };
    let most = 1 + new.len() as u64 + smallest.map_or(0, |area| spare / area);
    most.min(MOST_PANELS as u64)
}
