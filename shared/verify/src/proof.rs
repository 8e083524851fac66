//! The proof of one candidate, which the coordinator runs itself or sends to a worker.

use std::sync::Arc;

use levelmill_family::{chapter::Chapter, search::Candidate};
use levelmill_registry::Registry;
use serde::{Deserialize, Serialize};

use crate::confirm_depth;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProofRequest {
    pub chapter: Arc<Chapter>,
    pub candidate: Candidate,
    /// Another version of the search found it, so it may lack later metrics.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_inherited: bool,
}

impl ProofRequest {
    /// Works out everything that the candidate claims, and solves it by the plain rules. Returns
    /// its canonical key, or what is false.
    pub fn prove(&self, registry: Registry) -> Result<String, String> {
        let Self { chapter, candidate, is_inherited } = self;
        let (puzzle, max_states) =
            (registry.puzzle(&candidate.puzzle)?, chapter.requirements.max_states);
        let mut fresh = puzzle
            .appraise(chapter)
            .map_err(|failure| format!("{}: {}", failure.name, failure.detail))?;
        if *is_inherited {
            fresh.metrics.retain(|name, _| candidate.metrics.contains_key(name));
        }
        if fresh != *candidate {
            return Err(format!(
                "it claims depth {} and measures that it does not have",
                candidate.depth
            ));
        }
        if candidate.proven {
            confirm_depth(&*puzzle, candidate.depth, max_states)?;
        }
        Ok(puzzle.key(max_states))
    }
}
