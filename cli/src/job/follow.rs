//! Following a job to its end, through restarts of the coordinator, and fetching its file.

use std::time::{Duration, Instant};

use levelmill_proto::{JobRequest, JobStatus, StatusReply, StatusRequest, state};
use tonic::{Code, Status};

use super::{Submission, progress::Progress};
use crate::{
    connection::Client,
    exit::{Failure, Result},
};

const POLL_MS: u32 = 250;
/// How long past the time limit a coordinator that is down is still waited for.
const OVERTIME: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Fetched {
    pub campaign: Vec<u8>,
    /// Empty if there are none.
    pub alternatives: Vec<u8>,
    /// The job at the moment that the files show.
    pub status: JobStatus,
}

pub async fn fetch(
    client: &Client,
    id: &str,
    patience: Duration,
) -> std::result::Result<Fetched, Status> {
    client
        .call(patience, async |mut stub| {
            let mut chunks = stub.fetch(JobRequest { id: id.into() }).await?.into_inner();
            let mut fetched = Fetched::default();
            while let Some(chunk) = chunks.message().await? {
                fetched.campaign.extend(chunk.data);
                fetched.alternatives.extend(chunk.alternatives);
                fetched.status = chunk.status.unwrap_or(fetched.status);
            }
            Ok(fetched)
        })
        .await
}

pub struct Follower<'a> {
    pub client: &'a Client,
    pub submission: &'a Submission,
    pub id: String,
    /// How long the store may be out of use, if nobody but this process can go on with the job.
    /// A search that has no room then ends the job too, since no larger worker can come.
    pub alone: Option<Duration>,
}

impl Follower<'_> {
    /// Shows progress until the job stops or the time is up, and returns what [`fetch`] does.
    pub async fn follow(&mut self) -> Result<Fetched> {
        let mut progress = Progress::new();
        let mut troubled_since = None;
        loop {
            let request =
                StatusRequest { id: self.id.clone(), wait_ms: POLL_MS, without_workers: true };
            let reply = self
                .client
                .call(self.patience(), async |mut stub| stub.status(request.clone()).await)
                .await;
            let Some(reply) = self.unless_forgotten(reply).await?.map(tonic::Response::into_inner)
            else {
                continue;
            };
            let Some(job) = reply.jobs.first().filter(|job| job.state != state::LOADING) else {
                continue;
            };
            progress.show(job, &reply, self.alone.is_none());
            self.check_health(job, &reply, &mut troubled_since)?;
            if job.state == state::OUT_OF_TIME && !self.is_past(Duration::ZERO) {
                // Somebody else's limit has ended, or the store has lost ours.
                self.id = self.submission.send(self.client, self.patience()).await?;
            } else if self.is_over(job) {
                let fetched = fetch(self.client, &self.id, self.patience()).await;
                // A job can go back to work, when it finds that a worker has lied to it.
                if let Some(fetched) =
                    self.unless_forgotten(fetched).await?.filter(|it| self.is_over(&it.status))
                {
                    return Ok(fetched);
                }
            }
        }
    }

    fn is_past(&self, grace: Duration) -> bool {
        self.submission.deadline.is_some_and(|deadline| Instant::now() >= deadline + grace)
    }

    /// A job that somebody else has given more time still ends for this follower.
    fn is_over(&self, job: &JobStatus) -> bool {
        job.state != state::RUNNING || self.is_past(Duration::from_secs(2))
    }

    fn patience(&self) -> Duration {
        self.submission.deadline.map_or(Duration::MAX, |deadline| {
            deadline.saturating_duration_since(Instant::now()) + OVERTIME
        })
    }

    /// Submits the job again if the store has forgotten it.
    async fn unless_forgotten<T>(
        &mut self,
        answer: std::result::Result<T, Status>,
    ) -> Result<Option<T>> {
        match answer {
            Ok(answer) => Ok(Some(answer)),
            Err(status) if status.code() == Code::NotFound => {
                tracing::warn!("the coordinator has forgotten the campaign; submitting it again");
                self.id = self.submission.send(self.client, self.patience()).await?;
                Ok(None)
            }
            Err(status) => Err(self.client.failure(&status)),
        }
    }

    fn check_health(
        &self,
        job: &JobStatus,
        reply: &StatusReply,
        troubled_since: &mut Option<Instant>,
    ) -> Result<()> {
        if let Some(problem) =
            job.problem.as_ref().filter(|_| self.alone.is_some() || job.state == state::DAMAGED)
        {
            return Err(Failure::surroundings(problem));
        }
        *troubled_since =
            reply.store_problem.as_ref().map(|_| troubled_since.unwrap_or_else(Instant::now));
        match (&reply.store_problem, troubled_since.zip(self.alone)) {
            (Some(problem), Some((since, most))) if since.elapsed() >= most => {
                Err(Failure::surroundings(format!("{problem}. The same command resumes")))
            }
            _ => Ok(()),
        }
    }
}
