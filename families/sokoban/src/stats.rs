//! Box lines and box changes. Each is the least over all shortest solutions, so that a search
//! cannot raise it by choosing a clumsy one.

use levelmill_kit::watch;
use rustc_hash::FxHashMap;

use crate::puzzle::{Cell, Push};

/// A push between two nodes of a graph of shortest paths. Node 0 is the start.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub before: u32,
    pub after: u32,
    pub push: Push,
    /// Where the box comes to stand.
    pub to: Cell,
}

#[derive(Debug, Default)]
pub struct SolutionStats {
    pub box_lines: u32,
    pub box_changes: u32,
    /// A solution with the fewest box lines.
    pub pushes: Vec<Push>,
    /// The node before each of those pushes.
    nodes: Vec<u32>,
    /// For each, all that are as good in its place, once [`Self::with_alternatives`] has found them.
    pub alternatives: Vec<Vec<Push>>,
}

/// The best paths that end with one link.
#[derive(Clone, Copy)]
struct Best {
    lines: u32,
    changes: u32,
    /// The link before it on the path with the fewest lines.
    previous: Option<u32>,
    /// Another link into the same node.
    sibling: Option<u32>,
}

impl SolutionStats {
    /// Every link comes after all those that lead to it.
    pub fn of(links: &[Link], nodes: usize, is_solved: impl Fn(u32) -> bool) -> Self {
        let mut last_into = watch::filled(None, nodes);
        let mut bests: Vec<Best> = Vec::with_capacity(links.len());
        for (number, link) in (0..).zip(links) {
            watch::pulse_at(number as usize);
            let (lines, changes) = if link.before == 0 { (1, 0) } else { (u32::MAX, u32::MAX) };
            let sibling = last_into[link.after as usize].replace(number);
            let mut best = Best { lines, changes, previous: None, sibling };
            let mut next = last_into[link.before as usize];
            while let Some(earlier) = next {
                let (link_in, so_far) = (&links[earlier as usize], bests[earlier as usize]);
                let same_box = link_in.to == link.push.from;
                let same_line = same_box && link_in.push.direction == link.push.direction;
                let lines = so_far.lines.saturating_add((!same_line).into());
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
        let path_back = std::iter::successors(last, |&link| Some(bests[link].previous? as usize));
        let path = Vec::from_iter(path_back.map(|link| (links[link].push, links[link].before)));
        let (pushes, nodes) = path.into_iter().rev().unzip();
        Self {
            box_lines: last.map_or(0, |link| bests[link].lines),
            box_changes: endings().map(|link| bests[link].changes).min().unwrap_or(0),
            pushes,
            nodes,
            alternatives: Vec::new(),
        }
    }

    pub fn with_alternatives(
        links: &[Link],
        nodes: usize,
        is_solved: impl Fn(u32) -> bool,
    ) -> Self {
        let mut stats = Self::of(links, nodes, &is_solved);
        let places: FxHashMap<u32, usize> = stats.nodes.iter().copied().zip(0..).collect();
        stats.alternatives.resize(stats.pushes.len(), Vec::new());
        // The solver's graph also has links that lead nowhere.
        let mut leads_on = watch::filled(false, nodes);
        for (turn, link) in links.iter().rev().enumerate() {
            watch::pulse_at(turn);
            if leads_on[link.after as usize] || is_solved(link.after) {
                leads_on[link.before as usize] = true;
                if let Some(&place) = places.get(&link.before) {
                    stats.alternatives[place].push(link.push);
                }
            }
        }
        stats
    }
}
