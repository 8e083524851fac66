//! Who is shut out, as every coordinator of a store sees it.

use std::collections::BTreeMap;

use crate::{Coordinator, store::Result};

/// Stored in place of a reason. Without it, a ban that was lifted would look like one that the store lost.
const LIFTED: &str = "";

impl Coordinator {
    pub(super) async fn sync_bans(&self, mut stored: BTreeMap<String, String>) -> Result<()> {
        let (own, unsaved) = {
            let scheduler = self.scheduler();
            (scheduler.shut_out.clone(), scheduler.unsaved_bans.clone())
        };
        for (name, reason) in &own {
            match stored.remove(name).filter(|_| !unsaved.contains(name)) {
                Some(reason) if reason == LIFTED => self.scheduler().readmit(name),
                Some(_) => {}
                None => {
                    self.store.shut_out(name, reason).await?;
                    self.scheduler().unsaved_bans.remove(name);
                }
            }
        }
        for (name, reason) in stored.into_iter().filter(|(_, reason)| reason != LIFTED) {
            self.update(|scheduler, now| {
                scheduler.shut_out(&name, reason, now);
                scheduler.unsaved_bans.remove(&name);
            });
        }
        Ok(())
    }

    /// Lifts a ban, and says whether there was one.
    pub(crate) async fn readmit(&self, name: &str) -> Result<bool> {
        let _store_lock = self.store_lock.lock().await;
        self.sync_bans(self.store.catalog().await?.shut_out.into_iter().collect()).await?;
        if !self.scheduler().shut_out.contains_key(name) {
            return Ok(false);
        }
        self.store.shut_out(name, LIFTED).await?;
        self.scheduler().readmit(name);
        Ok(true)
    }
}
