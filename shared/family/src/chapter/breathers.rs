//! The easy levels between a chapter's others, on a ramp of their own.

use levelmill_kit::{limits, range::Range};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Chapter, Defect, Depth, Requirements};
use crate::search::DEPTH;

pub const BREATHERS: &str = "breathers";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Breathers {
    pub every: u32,
    pub depth: Range,
    /// The family's own keys, with the defaults that suit this depth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Map<String, Value>>,
}

impl Requirements {
    /// How many of the chapter's first slots are breathers.
    pub fn breathers_among(&self, slots: u32) -> u32 {
        self.breathers.as_ref().and_then(|it| slots.checked_div(it.every)).unwrap_or(0)
    }

    /// `index` counts from 0.
    pub fn is_breather(&self, index: u32) -> bool {
        self.breathers_among(index.saturating_add(1)) > self.breathers_among(index)
    }

    /// The levels that are no breathers.
    pub fn main_levels(&self) -> u32 {
        self.levels - self.breathers_among(self.levels)
    }
}

impl Chapter {
    /// Its breathers as a chapter by themselves, which is how they are searched and checked.
    pub fn for_breathers(&self) -> Option<Self> {
        let mut chapter = self.clone();
        let asked = &mut chapter.requirements;
        asked.levels = asked.breathers_among(asked.levels).max(1);
        let Breathers { depth, settings, .. } = asked.breathers.take()?;
        let order_by = std::mem::replace(&mut asked.order_by, DEPTH.into());
        asked.require.retain(|name, _| name != DEPTH && *name != order_by);
        asked.depth = Some(Depth::Within(depth));
        settings.into_iter().for_each(|settings| asked.settings = settings);
        Some(chapter)
    }

    pub(super) fn breather_defect(&self) -> Option<Defect> {
        let Breathers { every, depth, .. } = self.requirements.breathers.as_ref()?;
        let deepest = self.depths().max.min(limits::DEPTH);
        let (cause, fix) = if self.is_hunt() || self.requirements.authored {
            let cause = "a hunt or a chapter of your own puzzles has no breathers";
            (cause.into(), "remove the key".into())
        } else if *every < 2 {
            let cause = format!("with `every = {every}` the chapter has no other levels");
            (cause, "write 2 or more".into())
        } else if depth.min == 0 || depth.max > deepest {
            let cause = format!("breathers of depth {depth} are no easy levels of this chapter");
            (cause, format!("keep their depth within 1 to {deepest}"))
        } else {
            return None;
        };
        Some(Defect::new(BREATHERS, cause as String, fix as String))
    }
}
