//! Work beside the calls: background tasks, which must not die unnoticed, and CPU-bound work.

use std::sync::{Arc, OnceLock};

use levelmill_kit::{text::printable, watch::message_of};
use tokio::task::{JoinError, JoinHandle};

use crate::Coordinator;

/// Why the coordinator has given up, once it has.
pub(crate) type Breakdown = Arc<OnceLock<String>>;

impl Coordinator {
    /// Runs a task until the coordinator stops. A panic in it stops the coordinator, since it may
    /// have left a job half changed, and only a new start from the store is sure to be sound.
    pub(crate) fn spawn(
        &self,
        purpose: &'static str,
        task: impl Future<Output = ()> + Send + 'static,
    ) {
        let task = tokio::spawn(self.shutdown.clone().run_until_cancelled_owned(task));
        let (breakdown, shutdown) = (self.breakdown.clone(), self.shutdown.clone());
        tokio::spawn(async move {
            if let Err(Ok(panic)) = task.await.map_err(JoinError::try_into_panic) {
                breakdown.get_or_init(|| {
                    format!(
                        "the coordinator has stopped because its task for {purpose} failed ({}), \
                         which is a bug; start it again, and it goes on from what is stored",
                        printable(message_of(&*panic))
                    )
                });
                shutdown.cancel();
            }
        });
    }

    /// Waits until a background task has died, and says what to tell the user. By then the
    /// coordinator has stopped serving and saving.
    pub async fn broken_down(&self) -> &str {
        self.shutdown.cancelled().await;
        match self.breakdown.get() {
            Some(cause) => cause,
            None => std::future::pending().await,
        }
    }
}

/// Runs CPU-bound work off the async threads. A panic in it goes on in the caller.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    outcome(tokio::task::spawn_blocking(work)).await
}

/// Runs work to its end even if the caller goes away. A panic in it goes on in the caller.
pub(crate) async fn to_the_end<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> T {
    outcome(tokio::spawn(work)).await
}

async fn outcome<T>(task: JoinHandle<T>) -> T {
    match task.await.map_err(JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and is about to drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}
