//! What travels between the planner and a worker.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use levelmill_kit::{budget::Budget, digest::Digest, json::Json, range::Range};
use serde::{Deserialize, Serialize};

use crate::{
    Failure, Family, Metrics,
    chapter::{Chapter, ChapterConfig},
    depth_or_metric, replay, tagged,
};

/// Depth, where a spec may name it as it would a metric.
pub const DEPTH: &str = "depth";

/// The effort of a slot's smallest unit, unless the chapter's own `effort` leaves less.
pub const LEAST_BUDGET: u64 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    /// Where the metric that orders the chapter must lie.
    pub window: Range,
    /// Deeper is better, without end.
    pub hunt: bool,
}

/// All that the outcome of a unit depends on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkRequest {
    pub chapter: Arc<Chapter>,
    pub goal: Goal,
    pub seed: u64,
    /// In units of effort.
    pub budget: u64,
    /// How many candidates to return. Except in a hunt, the unit ends when it has them.
    pub wanted: u32,
    /// How many more to find, so that those returned are the best of a larger number.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub surplus: u32,
    /// Handsome levels are far fewer than plain ones, so a slot that keeps meeting lookalikes gives
    /// up looks. At 1 its restarts do not mind them, and at 2 its finds are not polished either.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub concessions: u32,
    /// A puzzle that an earlier unit left, to climb on from.
    pub parent: Option<Json>,
}

impl WorkRequest {
    /// What can differ between two requests for one unit of one job. A result that carries another
    /// stamp came from another version of the search, or descends from a result that was invalidated.
    pub fn stamp(&self, search_version: u32) -> u64 {
        let parent = self.parent.as_ref().map_or("", Json::text);
        // A hunt makes no concessions, so the stamps of its stored results stay as they are.
        let wanted = u64::from(self.wanted) | u64::from(self.concessions) << 32;
        let numbers = [search_version.into(), self.budget, wanted, self.surplus.into()];
        Digest::of(&[numbers.map(u64::to_le_bytes).as_flattened(), parent.as_bytes()]).number()
    }
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub candidates: Vec<Candidate>,
    /// How many more were found, and left out for being worse.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub surplus: u32,
    pub elite: Option<Elite>,
    /// The greatest depth that the search came upon, checked or not.
    pub deepest: u32,
    pub turned_away: Tally,
    pub ticks: u64,
}

/// A puzzle that passed its chapter's checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub depth: u32,
    pub proven: bool,
    pub puzzle: Json,
    pub solution: Json,
    pub metrics: Metrics,
}

impl Candidate {
    /// Appraises a puzzle, and replays its witness for the depth.
    pub fn appraise<F: Family>(
        puzzle: &F::Puzzle,
        config: &ChapterConfig<F::Settings>,
        budget: &mut Budget,
    ) -> Result<Self, Failure> {
        let appraisal = (F::ENGINE.appraise)(puzzle, config, budget)?;
        let depth = replay::<F>(puzzle, &appraisal.solution).map_err(|broken| {
            Failure::check(F::ABOUT.failed_proof(), format!("its witness fails at {broken}"))
        })?;
        Ok(Self {
            depth,
            proven: appraisal.proven,
            puzzle: tagged::to_json::<F>(puzzle),
            solution: Json::of(&appraisal.solution),
            metrics: appraisal.metrics,
        })
    }

    /// The depth or a metric.
    pub fn value(&self, name: &str) -> Option<u64> {
        depth_or_metric(name, self.depth, &self.metrics)
    }

    /// The preferred metrics, then the depth. More is better.
    pub fn merit(&self, prefer: &[String]) -> Vec<i128> {
        let score = |name: &String| match name.strip_prefix('-') {
            Some(name) => self.value(name).map_or(i128::MIN, |value| -i128::from(value)),
            None => self.value(name).map_or(i128::MIN, i128::from),
        };
        prefer.iter().map(score).chain([self.depth.into()]).collect()
    }
}

/// The best that a unit climbed to, for later units to go on from. It need pass no check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Elite {
    pub score: i64,
    pub puzzle: Json,
}

/// How many puzzles were turned away, by reason.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tally(BTreeMap<String, u64>);

impl Tally {
    /// Workers name the reasons, so their number is bounded here.
    const MOST_REASONS: usize = 64;

    pub fn add(&mut self, reason: &str, times: u64) {
        if let Some(count) = self.0.get_mut(reason) {
            *count = count.saturating_add(times);
        } else if times > 0 && self.0.len() < Self::MOST_REASONS {
            self.0.insert(reason.to_owned(), times);
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        for (reason, &times) in &other.0 {
            self.add(reason, times);
        }
    }

    pub fn get(&self, reason: &str) -> u64 {
        self.0.get(reason).copied().unwrap_or(0)
    }

    /// The commonest first.
    pub fn ranked(&self) -> Vec<(&str, u64)> {
        let mut reasons: Vec<_> =
            self.0.iter().map(|(name, &times)| (name.as_str(), times)).collect();
        reasons.sort_by_key(|&(_, times)| Reverse(times));
        reasons
    }
}
