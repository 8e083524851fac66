//! The last minutes' throughput, so that a page that has just been opened can draw it.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::time::{Instant, sleep};

use super::Site;

pub const STEP: Duration = Duration::from_secs(3);
pub const SAMPLES: usize = 100;

/// Effort per second, the oldest first.
#[derive(Default)]
pub struct History(Mutex<VecDeque<f64>>);

impl History {
    fn samples(&self) -> MutexGuard<'_, VecDeque<f64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read(&self) -> Vec<f64> {
        self.samples().iter().copied().collect()
    }
}

pub async fn record(site: Arc<Site>) {
    let effort = || site.coordinator.scheduler().counters().effort;
    loop {
        let (began, before) = (Instant::now(), effort());
        sleep(STEP).await;
        let rate = (effort() - before) / began.elapsed().as_secs_f64();
        let mut samples = site.history.samples();
        if samples.len() == SAMPLES {
            samples.pop_front();
        }
        samples.push_back(rate);
    }
}
