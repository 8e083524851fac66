//! Proving the likely picks, off the async threads.

use std::{sync::Arc, time::Instant};

use crate::{Coordinator, blocking};

impl Coordinator {
    pub(crate) async fn prove(self: Arc<Self>) {
        loop {
            self.work_to_prove.notified().await;
            // The update wakes another prover, if there is work for one.
            let Some(first) = self.update(|scheduler, now| scheduler.next_proof(now)) else {
                continue;
            };
            let coordinator = self.clone();
            blocking(move || {
                let mut next = Some(first);
                while let Some(errand) = next.filter(|_| !coordinator.shutdown.is_cancelled()) {
                    let began = Instant::now();
                    let (proof, cost) = (errand.entry.prove(), began.elapsed());
                    next = coordinator.update(|scheduler, now| {
                        scheduler.on_proved(&errand, proof, cost, now);
                        scheduler.next_proof(now)
                    });
                }
            })
            .await;
        }
    }
}
