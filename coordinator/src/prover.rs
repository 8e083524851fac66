//! Proving the likely picks, off the async threads.

use std::sync::Arc;

use crate::{Coordinator, blocking};

impl Coordinator {
    pub(crate) async fn prove(self: Arc<Self>) {
        loop {
            self.work_to_prove.notified().await;
            let Some(first) = self.scheduler().next_proof() else { continue };
            // There may be work for another prover too.
            self.work_to_prove.notify_one();
            let coordinator = self.clone();
            blocking(move || {
                let mut next = Some(first);
                while let Some((job, entry)) = next.filter(|_| !coordinator.shutdown.is_cancelled())
                {
                    let proof = entry.prove();
                    next = coordinator.update(|scheduler, now| {
                        scheduler.on_proved(&job, &entry, proof, now);
                        scheduler.next_proof()
                    });
                }
            })
            .await;
        }
    }
}
