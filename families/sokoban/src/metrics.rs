//! What is measured of a level. Box lines and box changes are each the least over all shortest
//! solutions, so that a search cannot raise them by choosing a clumsy one.

use levelmill_shared::family::{Metric, Metrics};

use crate::puzzle::{Cell, Push};

pub(crate) const STATES: &str = "states";
pub(crate) const BOX_LINES: &str = "box_lines";
pub(crate) const BOX_CHANGES: &str = "box_changes";
pub(crate) const BOXES: &str = "boxes";
pub(crate) const FLOOR: &str = "floor";

pub(crate) const METRICS: &[Metric] = &[
    Metric { name: STATES, meaning: "the states of the room that can be solved" },
    Metric {
        name: BOX_LINES,
        meaning: "the fewest straight runs of pushes in a shortest solution",
    },
    Metric {
        name: BOX_CHANGES,
        meaning: "the fewest switches from one box to another in a shortest solution",
    },
    Metric { name: BOXES, meaning: "the number of boxes" },
    Metric { name: FLOOR, meaning: "the number of floor cells" },
];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Measures {
    /// Unknown for a designer's own level whose map is too large.
    pub states: Option<u64>,
    pub box_lines: u32,
    pub box_changes: u32,
    pub boxes: u32,
    pub floor: u32,
}

impl Measures {
    pub fn get(&self, name: &str) -> Option<u64> {
        match name {
            STATES => self.states,
            BOX_LINES => Some(self.box_lines.into()),
            BOX_CHANGES => Some(self.box_changes.into()),
            BOXES => Some(self.boxes.into()),
            FLOOR => Some(self.floor.into()),
            _ => None,
        }
    }

    pub fn named(&self) -> Metrics {
        METRICS
            .iter()
            .filter_map(|Metric { name, .. }| Some(((*name).into(), self.get(name)?)))
            .collect()
    }
}

/// A push between two nodes of a graph of shortest ways. Node 0 is the start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub before: u32,
    pub after: u32,
    pub push: Push,
    /// Where the box comes to stand.
    pub to: Cell,
}

#[derive(Debug, Default)]
pub(crate) struct Style {
    pub box_lines: u32,
    pub box_changes: u32,
    /// A solution with the fewest box lines.
    pub pushes: Vec<Push>,
}

/// The best ways that end with one link.
#[derive(Clone, Copy)]
struct Best {
    lines: u32,
    changes: u32,
    /// The link before it on the way with the fewest lines.
    previous: Option<u32>,
    /// Another link into the same node.
    sibling: Option<u32>,
}

impl Style {
    /// Every link comes after all those that lead to it.
    pub fn of(links: &[Link], nodes: usize, is_solved: impl Fn(u32) -> bool) -> Self {
        let mut last_into = vec![None; nodes];
        let mut bests: Vec<Best> = Vec::with_capacity(links.len());
        for (number, link) in (0..).zip(links) {
            let (lines, changes) = if link.before == 0 { (1, 0) } else { (u32::MAX, u32::MAX) };
            let sibling = last_into[link.after as usize].replace(number);
            let mut best = Best { lines, changes, previous: None, sibling };
            let mut next = last_into[link.before as usize];
            while let Some(earlier) = next {
                let (way_in, so_far) = (&links[earlier as usize], bests[earlier as usize]);
                let same_box = way_in.to == link.push.from;
                let lines = so_far
                    .lines
                    .saturating_add((!same_box || way_in.push.way != link.push.way).into());
                if lines < best.lines {
                    (best.lines, best.previous) = (lines, next);
                }
                best.changes = best.changes.min(so_far.changes.saturating_add((!same_box).into()));
                next = so_far.sibling;
            }
            bests.push(best);
        }
        let endings = || (0..links.len()).filter(|&link| is_solved(links[link].after));
        let last = endings().min_by_key(|&link| bests[link].lines);
        let way_back = std::iter::successors(last, |&link| Some(bests[link].previous? as usize));
        let mut pushes: Vec<_> = way_back.map(|link| links[link].push).collect();
        pushes.reverse();
        Self {
            box_lines: last.map_or(0, |link| bests[link].lines),
            box_changes: endings().map(|link| bests[link].changes).min().unwrap_or(0),
            pushes,
        }
    }
}
