//! The best puzzles that a slot's units have climbed to, and which of them a new unit starts from.

use std::cmp::Reverse;

use crate::{draws::Draws, json::Json, likeness::Sketch};

const POOL_SIZE: usize = 24;
/// Elites more alike than this, in thousandths, are on one hill, and only the best is kept.
const SAME_HILL: u32 = 600;

/// An elite that has been read and found to be a puzzle.
pub(super) struct Forebear {
    pub score: i64,
    pub puzzle: Json,
    pub sketch: Sketch,
}

struct Member {
    forebear: Forebear,
    /// Units that started here since the hill last got higher.
    tries: u32,
}

/// The best first.
#[derive(Default)]
pub(super) struct Lineage(Vec<Member>);

impl Lineage {
    pub fn admit(&mut self, forebear: Forebear) {
        let same_hill =
            |member: &Member| member.forebear.sketch.likeness(&forebear.sketch) > SAME_HILL;
        let tries = match self.0.iter().find(|member| same_hill(member)) {
            Some(best) if best.forebear.score > forebear.score => return,
            Some(best) if best.forebear.score == forebear.score => best.tries,
            _ => 0,
        };
        self.0.retain(|member| !same_hill(member));
        self.0.push(Member { forebear, tries });
        self.0.sort_by_key(|member| Reverse(member.forebear.score));
        self.0.truncate(POOL_SIZE);
    }

    /// `None` is a fresh start. High hills are favoured until they have had their chances.
    pub fn choose(&mut self, draws: &mut Draws) -> Option<Json> {
        const FRESH_WEIGHT: u32 = 1 << 13;
        let weight = |rank: usize, member: &Member| {
            (1 << 16) / ((rank as u32 + 1).pow(2) * (1 + member.tries / 2))
        };
        let total: u32 = self.0.iter().enumerate().map(|(rank, member)| weight(rank, member)).sum();
        let mut drawn = draws.below(total + FRESH_WEIGHT);
        for (rank, member) in self.0.iter_mut().enumerate() {
            let Some(rest) = drawn.checked_sub(weight(rank, member)) else {
                member.tries = (member.tries + 1).min(1 << 16);
                return Some(member.forebear.puzzle.clone());
            };
            drawn = rest;
        }
        None
    }
}
