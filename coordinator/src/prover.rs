//! Proving the likely picks and running doubtful units again, off the async threads.

use std::{sync::Arc, time::Instant};

use levelmill_kit::budget::CancelToken;

use crate::{
    Coordinator, blocking,
    scheduler::{Errand, Now, Rerun, Scheduler},
};

enum Chore {
    Proof(Errand),
    Rerun((Arc<Rerun>, Arc<CancelToken>)),
}

fn next_chore(scheduler: &mut Scheduler, now: Now) -> Option<Chore> {
    let rerun = scheduler.next_rerun(now).map(Chore::Rerun);
    rerun.or_else(|| scheduler.next_proof(now).map(Chore::Proof))
}

impl Coordinator {
    pub(crate) async fn prove(self: Arc<Self>) {
        loop {
            self.work_to_prove.notified().await;
            // The update wakes another prover, if there is work for one.
            let Some(first) = self.update(next_chore) else { continue };
            let coordinator = self.clone();
            blocking(move || {
                let mut next = Some(first);
                while let Some(chore) = next.filter(|_| !coordinator.shutdown.is_cancelled()) {
                    next = coordinator.carry_out(chore);
                }
            })
            .await;
        }
    }

    /// Returns the next chore.
    fn carry_out(&self, chore: Chore) -> Option<Chore> {
        match chore {
            Chore::Proof(errand) => {
                let began = Instant::now();
                let proof = levelmill_memory::run(&errand.token, || errand.entry.prove());
                let cost = began.elapsed();
                self.update(|scheduler, now| {
                    scheduler.on_proved(&errand, proof, cost, now);
                    next_chore(scheduler, now)
                })
            }
            Chore::Rerun((rerun, token)) => {
                let registry = self.options.registry;
                let ruling = levelmill_memory::run(&token, || rerun.run(registry, &token));
                self.update(|scheduler, now| {
                    scheduler.on_rerun(&rerun, ruling, now);
                    // A proof first, or one job's reruns would starve the rest on a single core.
                    let proof = scheduler.next_proof(now).map(Chore::Proof);
                    proof.or_else(|| next_chore(scheduler, now))
                })
            }
        }
    }
}
