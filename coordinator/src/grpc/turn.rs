//! Turns at the calls that hold a whole campaign in memory.

use std::{sync::Arc, time::Duration};

use levelmill_kit::budget::{CancelOnDrop, CancelToken};
use levelmill_proto::{FetchChunk, JobStatus};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use crate::blocking;

const CHUNK_BYTES: usize = 64 << 10;

pub type Chunks = ReceiverStream<Result<FetchChunk, Status>>;

/// It goes where the work goes, since a call is dropped when its caller hangs up and its work is not.
pub struct Turn {
    _permit: Option<OwnedSemaphorePermit>,
}

impl Turn {
    /// A light call waits for nobody.
    pub async fn take(turns: &Arc<Semaphore>, is_heavy: bool) -> Self {
        Self { _permit: if is_heavy { turns.clone().acquire_owned().await.ok() } else { None } }
    }

    /// Runs CPU-bound work, and hands the turn back with its result. Its token is cancelled if the
    /// caller goes away.
    pub async fn work<T: Send + 'static>(
        self,
        work: impl FnOnce(&Arc<CancelToken>) -> T + Send + 'static,
    ) -> (T, Self) {
        let caller = CancelOnDrop::default();
        let token = caller.0.clone();
        blocking(move || (work(&token), self)).await
    }

    /// Sends a campaign and its alternatives, and ends the turn with them. A caller that takes nothing
    /// for `patience` is cut off, or it would keep the others waiting for ever.
    pub fn send(self, files: [Vec<u8>; 2], status: JobStatus, patience: Duration) -> Chunks {
        let (sender, receiver) = mpsc::channel(2);
        tokio::spawn(async move {
            // Without room for an error, a file that is cut off would seem to be whole.
            let Ok(last_word) = sender.reserve().await else { return };
            let mut status = Some(status);
            let [campaign, alternatives] = files.each_ref().map(|it| it.chunks(CHUNK_BYTES));
            let none = || std::iter::repeat(&[][..]);
            for (data, more) in campaign.zip(none()).chain(none().zip(alternatives)) {
                let (data, alternatives) = (data.to_vec(), more.to_vec());
                let chunk = FetchChunk { data, alternatives, status: status.take() };
                if sender.send_timeout(Ok(chunk), patience).await.is_err() {
                    last_word.send(Err(Status::aborted(
                        "the campaign was not read for too long; fetch it again",
                    )));
                    break;
                }
            }
            drop((files, self));
        });
        ReceiverStream::new(receiver)
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;
    use tokio_stream::StreamExt;

    use super::*;

    #[tokio::test]
    async fn work_whose_caller_has_gone_is_told_to_stop_and_keeps_its_turn_until_it_has() {
        let turns = Arc::new(Semaphore::new(1));
        let ((begin, begun), (end, ended)) = (oneshot::channel(), oneshot::channel());
        let call = tokio::spawn(Turn::take(&turns, true).await.work(move |token| {
            begin.send(token.clone()).unwrap();
            ended.blocking_recv().unwrap()
        }));
        let token = begun.await.unwrap();
        call.abort();
        assert!(call.await.is_err());
        assert_eq!((turns.available_permits(), token.is_cancelled()), (0, true));
        end.send(()).unwrap();
        assert!(turns.acquire().await.is_ok());
    }

    #[tokio::test]
    async fn a_caller_that_stops_reading_loses_its_turn_and_is_told() {
        let turns = Arc::new(Semaphore::new(1));
        let (turn, bytes) = (Turn::take(&turns, true).await, vec![0; 4 * CHUNK_BYTES]);
        let chunks =
            turn.send([bytes, Vec::new()], JobStatus::default(), Duration::from_millis(10));
        assert!(turns.acquire().await.is_ok());
        let mut chunks: Vec<_> = chunks.collect().await;
        assert_eq!(chunks.pop().unwrap().unwrap_err().code(), tonic::Code::Aborted);
    }
}
