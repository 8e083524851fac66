//! A job's status, summed up.

use crate::JobStatus;

/// The values of [`JobStatus::state`].
pub mod state {
    pub const RUNNING: &str = "running";
    pub const FINISHED: &str = "finished";
    pub const OUT_OF_TIME: &str = "out_of_time";
    pub const CANCELLED: &str = "cancelled";
    pub const DAMAGED: &str = "damaged";
    pub const LOADING: &str = "loading";
}

impl JobStatus {
    /// How many levels it asks for.
    pub fn levels(&self) -> u32 {
        self.chapters.iter().map(|chapter| chapter.levels).sum()
    }

    pub fn found(&self) -> u32 {
        self.chapters.iter().map(|chapter| chapter.found).sum()
    }

    pub fn state_in_words(&self) -> &str {
        match self.state.as_str() {
            state::FINISHED | state::OUT_OF_TIME if self.complete => "complete",
            state::FINISHED => "finished with gaps",
            state::OUT_OF_TIME => "out of time",
            other => other,
        }
    }
}
