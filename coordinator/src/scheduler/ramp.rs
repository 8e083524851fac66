//! A job's tracks, for the dashboard to draw.

use std::{collections::BTreeMap, sync::Arc};

use levelmill_family::search::DEPTH;
use levelmill_planner::{Depths, Mark};
use serde::{Deserialize, Serialize};

use super::{Resting, Scheduler, Summary};

/// Bars in one ramp. Past this, one stands for several slots.
const MOST_BARS: usize = 160;

/// The slots of the chapters that share a ramp.
#[derive(Clone, Serialize, Deserialize)]
pub struct Track {
    pub name: String,
    pub levels: usize,
    pub found: usize,
    pub bars: Vec<RampPoint>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RampPoint {
    pub chapter: usize,
    pub number: u32,
    pub fill: Fill,
    /// A level's depth, or the least that a slot without one takes, if that is known.
    pub depth: Option<u32>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fill {
    Found,
    Open,
    Gap,
}

/// What tracks are made from, outside the scheduler's lock.
pub enum Ramps {
    Live(Depths),
    Shelved(Arc<Summary>),
    None,
}

impl Scheduler {
    pub fn ramps(&self, id: &str) -> Ramps {
        match (self.jobs.get(id), self.resting.get(id)) {
            (Some(job), _) => Ramps::Live(job.planner.depths()),
            (_, Some(Resting::Shelved(summary))) => Ramps::Shelved(summary.clone()),
            _ => Ramps::None,
        }
    }
}

impl Ramps {
    pub fn tracks(&self) -> Vec<Track> {
        let depths = match self {
            Self::Live(depths) => depths,
            Self::Shelved(summary) => return summary.tracks.clone(),
            Self::None => return Vec::new(),
        };
        let mut tracks: Vec<(&str, Vec<RampPoint>)> = Vec::new();
        for (chapter, points) in depths.plan.chapters.iter().zip(points(depths)) {
            let name = &*chapter.requirements.track;
            match tracks.iter_mut().find(|(track, _)| *track == name) {
                Some((_, track)) => track.extend(points.into_values()),
                None => tracks.push((name, points.into_values().collect())),
            }
        }
        tracks.iter().map(|(name, points)| Track::of(name, points)).collect()
    }
}

impl Track {
    /// A bar that stands for several slots shows the worst of them, so that no gap is hidden.
    fn of(name: &str, points: &[RampPoint]) -> Self {
        let groups = points.chunks(points.len().div_ceil(MOST_BARS).max(1));
        let bars = groups.filter_map(|group| group.iter().max_by_key(|point| point.fill));
        Self {
            name: name.into(),
            levels: points.len(),
            found: points.iter().filter(|point| point.fill == Fill::Found).count(),
            bars: bars.copied().collect(),
        }
    }
}

/// For each chapter, by level number.
fn points(Depths { plan, slots, hunts }: &Depths) -> Vec<BTreeMap<u32, RampPoint>> {
    let mut chapters = vec![BTreeMap::new(); plan.chapters.len()];
    let mut set = |chapter: u32, number, mark, least| {
        let (fill, depth) = match mark {
            Mark::Depth(depth) => (Fill::Found, Some(depth)),
            Mark::Open => (Fill::Open, least),
            Mark::Gap => (Fill::Gap, least),
        };
        let chapter = chapter as usize;
        chapters[chapter].insert(number, RampPoint { chapter, number, fill, depth });
    };
    for placed in &plan.given {
        set(placed.chapter, placed.level.number, Mark::Depth(placed.level.depth), None);
    }
    for (slot, &mark) in plan.slots.iter().zip(slots).filter(|(slot, _)| slot.alternative == 0) {
        let is_depth = plan.chapter_of(slot).requirements.order_by == DEPTH;
        let least = slot.goal.window.min.try_into().ok().filter(|_| is_depth);
        set(slot.chapter, slot.number, mark, least);
    }
    for (slot, picks) in plan.slots.iter().skip(slots.len()).zip(hunts) {
        let marks = picks.iter().rev().map(|&depth| Mark::Depth(depth));
        let numbers = (slot.number..).take(plan.hunted(slot) as usize);
        for (number, mark) in numbers.zip(marks.chain(std::iter::repeat(Mark::Open))) {
            set(slot.chapter, number, mark, None);
        }
    }
    chapters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_ramp_is_thinned_and_keeps_its_one_gap() {
        let point = |number| RampPoint {
            chapter: 0,
            number,
            depth: Some(number / 100),
            fill: if number == 31_415 { Fill::Gap } else { Fill::Found },
        };
        let Track { bars, found, .. } = Track::of("", &Vec::from_iter((1..=100_000).map(point)));
        assert_eq!((bars.len(), found), (MOST_BARS, 99_999));
        assert_eq!(bars.iter().filter(|bar| bar.fill == Fill::Gap).count(), 1);
        assert_eq!(bars.last().unwrap().number, 100_000);
        assert!(Track::of("", &[]).bars.is_empty());
    }
}
