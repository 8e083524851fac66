//! A job's tracks, slot by slot, for the dashboard to draw.

use std::collections::BTreeMap;

use levelmill_family::search::DEPTH;

use super::{Job, Scheduler};

/// The slots of the chapters that share a ramp, in order.
pub struct Track {
    pub name: String,
    pub points: Vec<RampPoint>,
}

#[derive(Clone, Copy, Debug)]
pub struct RampPoint {
    pub chapter: usize,
    pub number: u32,
    pub fill: Fill,
    /// A level's depth, or the least that a slot without one takes, if that is known.
    pub depth: Option<u32>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fill {
    Found,
    Open,
    Gap,
}

impl Scheduler {
    pub fn ramp(&self, id: &str) -> Vec<Track> {
        let Some(job) = self.jobs.get(id) else { return Vec::new() };
        let mut tracks: Vec<Track> = Vec::new();
        for (chapter, points) in job.planner.plan().chapters.iter().zip(job.ramp_points()) {
            let name = &chapter.requirements.track;
            match tracks.iter_mut().find(|track| track.name == *name) {
                Some(track) => track.points.extend(points.into_values()),
                None => tracks
                    .push(Track { name: name.clone(), points: points.into_values().collect() }),
            }
        }
        tracks
    }
}

impl Job {
    /// For each chapter, by level number.
    fn ramp_points(&self) -> Vec<BTreeMap<u32, RampPoint>> {
        let plan = self.planner.plan();
        let mut chapters = vec![BTreeMap::new(); plan.chapters.len()];
        for slot in &plan.slots {
            let (chapter, asked) = (slot.chapter as usize, &plan.chapter_of(slot).requirements);
            let has_mark = !slot.goal.hunt && asked.order_by == DEPTH;
            let depth = slot.goal.window.min.try_into().ok().filter(|_| has_mark);
            for number in
                (slot.number..).take(if slot.goal.hunt { asked.levels as usize } else { 1 })
            {
                chapters[chapter]
                    .insert(number, RampPoint { chapter, number, fill: Fill::Open, depth });
            }
        }
        for (chapter, progress) in self.planner.progress().into_iter().enumerate() {
            let points = &mut chapters[chapter];
            for (number, depth) in progress.levels {
                points.insert(
                    number,
                    RampPoint { chapter, number, fill: Fill::Found, depth: Some(depth) },
                );
            }
            for number in progress.gaps {
                points.entry(number).and_modify(|point| point.fill = Fill::Gap);
            }
        }
        chapters
    }
}
