//! Refuses a chapter that no puzzle can meet.

use levelmill_family::{
    chapter::{ChapterConfig, Defect},
    search::DEPTH,
};
use levelmill_kit::range::Range;

use crate::{metrics, puzzle::MOST_PIECES, settings::Settings, space, template, voxels::MOST_SIDE};

const SIDES: Range = Range::new(3, MOST_SIDE as u64);

pub fn resolve(config: &mut ChapterConfig<Settings>) -> Vec<Defect> {
    let settings = &mut config.settings;
    if let Err(defect) = template::resolve(settings) {
        return vec![defect];
    }
    settings.polish = settings.polish.filter(|&polish| !polish);
    settings.closed_skin =
        settings.closed_skin.filter(|&closed| closed != settings.template.is_some());
    let settings = &config.settings;
    let size = if settings.size.len() == 3 {
        let side = |&side: &u32| Defect::outside("size", Range::exactly(side.into()), SIDES);
        settings.size.iter().find_map(side)
    } else {
        let cause = "the `size` of an interlocking puzzle has three numbers";
        Some(Defect::new("size", cause, "write width, height and layers, such as [4, 4, 4]"))
    };
    let pieces = Defect::outside("pieces", settings.pieces, Range::new(2, MOST_PIECES as u64));
    let defects: Vec<_> = [size, pieces].into_iter().flatten().collect();
    if !defects.is_empty() {
        return defects;
    }
    crowding(settings).into_iter().chain(solidity(config)).chain(metric_defects(config)).collect()
}

fn crowding(settings: &Settings) -> Option<Defect> {
    let size = settings.size();
    let (volume, name) = (u64::from(space::volume(size)), space::size_text(size));
    let (pieces, least) = (settings.pieces.min, u64::from(settings.min_piece.unwrap_or(1).max(1)));
    let room = u64::from(settings.shape().len());
    if pieces * least > room {
        let place =
            if room < volume { format!("the template's {room}") } else { format!("a {name} box") };
        let cause = format!("{pieces} pieces of {least} voxels do not fit in {place}");
        let fix = format!("lower `min_piece` to {} or less", room / pieces);
        return Some(Defect::new("min_piece", cause, fix));
    }
    let hidden = volume - room + u64::from(settings.hollowable().len());
    if hidden < volume && settings.holes().min > hidden {
        let key = if settings.is_closed() { "a closed skin" } else { "the template" };
        let cause = format!("{key} leaves room for {hidden} of {} holes", settings.holes().min);
        return Some(Defect::new("holes", cause, format!("ask for {hidden} holes or fewer")));
    }
    let longest_side = size.into_iter().max().unwrap_or(0) as u64;
    let most_holes = volume - (pieces * least).max(longest_side);
    (settings.holes().min > most_holes).then(|| {
        let cause = format!("{} holes leave too little of a {name} box", settings.holes().min);
        Defect::new("holes", cause, format!("ask for {most_holes} holes or fewer"))
    })
}

/// In a full box, a group that can take one step has nothing ahead of it at all.
fn solidity(config: &ChapterConfig<Settings>) -> Option<Defect> {
    let settings = &config.settings;
    let needed = settings.pieces.min * u64::from(settings.min_piece.unwrap_or(1));
    let key = match settings.holes().max {
        0 => "holes",
        _ if needed == u64::from(space::volume(settings.size())) => "min_piece",
        _ => return None,
    };
    (config.hunt || config.demand(DEPTH, config.depth) > 1).then(|| {
        let cause = "a box without a hole comes apart on the first move or never";
        Defect::new(key, cause, "leave room for a hole, or set `depth = 1`")
    })
}

fn metric_defects(config: &ChapterConfig<Settings>) -> Vec<Defect> {
    let settings = &config.settings;
    let at_least = |least| Range::new(least, u64::MAX);
    let possible = [
        (metrics::PIECES, settings.pieces),
        (metrics::HOLES, settings.holes()),
        (metrics::ASSEMBLIES, Range::exactly(1)),
        (metrics::BOX_ASSEMBLIES, Range::new(1, metrics::MOST_COUNTED)),
        (metrics::TOTAL_MOVES, at_least(config.depth.min + settings.pieces.min - 2)),
    ];
    config.out_of_reach(possible)
}
