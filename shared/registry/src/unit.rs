//! Running a unit, in the one way that workers and the coordinator share.

use levelmill_family::search::WorkRequest;
use levelmill_kit::{budget::CancelToken, json::to_text, limits, watch::catch_panic};

use crate::Registry;

impl Registry {
    /// The unit's outcome as it is sent, or why there is none.
    pub fn run_unit(self, request: &WorkRequest, token: &CancelToken) -> Result<String, String> {
        let family = self.get(&request.chapter.family)?;
        let outcome = catch_panic(|| family.search(request, token).map(|found| to_text(&found)))
            .map_err(|message| format!("the search panicked: {message}"))??;
        if outcome.len() > limits::OUTCOME_BYTES {
            return Err(format!("the outcome is larger than {} bytes", limits::OUTCOME_BYTES));
        }
        Ok(outcome)
    }
}
