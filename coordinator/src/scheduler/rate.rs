//! A count per second, smoothed over the last several.

use std::time::Duration;

const MEMORY_SECONDS: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    count: f64,
    seconds: f64,
}

impl Rate {
    pub fn add(&mut self, count: f64) {
        self.count += count;
    }

    pub fn pass(&mut self, elapsed: Duration) {
        let kept = (-elapsed.as_secs_f64() / MEMORY_SECONDS).exp();
        self.count *= kept;
        self.seconds = (self.seconds + elapsed.as_secs_f64()) * kept;
    }

    /// Rounded, so that it comes to rest at 0.
    pub fn per_second(self) -> f64 {
        (10.0 * self.count / self.seconds.max(0.5)).round() / 10.0
    }
}
