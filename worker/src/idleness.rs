//! `--exit-when-idle`: how long a worker has been of no use.

use std::time::Duration;

use tokio::time::Instant;

pub struct Idleness {
    patience: Option<Duration>,
    no_job_since: Option<Instant>,
    /// The coordinator last said that no job had run for that long.
    has_run_out: bool,
    /// When the coordinator last answered, or the worker started.
    heard: Instant,
    is_cut_off: bool,
}

impl Idleness {
    pub fn new(patience: Option<Duration>) -> Self {
        let heard = Instant::now();
        Self { patience, no_job_since: None, has_run_out: false, heard, is_cut_off: false }
    }

    pub fn on_reply(&mut self) {
        (self.heard, self.is_cut_off) = (Instant::now(), false);
    }

    pub fn on_outage(&mut self) {
        self.is_cut_off = true;
    }

    pub fn on_jobs(&mut self, any_running: bool) {
        self.no_job_since = (!any_running).then(|| self.no_job_since.unwrap_or_else(Instant::now));
        self.has_run_out = self.no_job_since.is_some_and(|since| self.is_long_ago(since));
    }

    /// The worker is to end once its hands are empty.
    pub fn has_no_job(&self) -> bool {
        self.has_run_out
    }

    /// The worker is to end at once, since nobody would take its results.
    pub fn has_no_coordinator(&self) -> bool {
        self.is_cut_off && self.is_long_ago(self.heard)
    }

    fn is_long_ago(&self, since: Instant) -> bool {
        self.patience.is_some_and(|patience| since.elapsed() >= patience)
    }
}
