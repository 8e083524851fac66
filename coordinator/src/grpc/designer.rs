//! The designers' calls.

use std::{sync::Arc, time::Duration};

use levelmill_kit::{budget::CancelToken, json::to_text, text::printable};
use levelmill_planner::plan::Plan;
use levelmill_proto::{
    Empty, JobRequest, StatusReply, StatusRequest, SubmitReply, SubmitRequest, WorkerRequest,
    designer_server::Designer,
};
use levelmill_registry::Registry;
use levelmill_spec::{Spec, SpecError, sent};
use tonic::{Request, Response, Status};
use tracing::info;

use super::{
    Service,
    turn::{Chunks, Turn},
};
use crate::{
    persistence::free,
    scheduler::{Control, Job, JobId, Now, Resting},
    store::StoreError,
    tasks::to_the_end,
};

const DEFAULT_FAMILY: &str = "panels";
const MOST_JOBS: usize = 1_000;
/// A fetch of more levels than this waits its turn with the other heavy calls.
const LIGHT_LEVELS: usize = 2_000;
/// How long a fetch waits for its caller to read on.
const READER_PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_WAIT: Duration = Duration::from_secs(10);

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        Self::unavailable(error.0)
    }
}

fn plan_of(
    request: SubmitRequest,
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Result<Plan, SpecError> {
    let files = request.files.into_iter().collect();
    let mut spec =
        Spec::parse_with(&request.spec_path, &request.spec, registry, &mut sent(&files))?;
    spec.seed = request.seed.unwrap_or(spec.seed);
    let mut plan = Plan::build_until(&spec, &files, registry, token)?;
    request.sample.into_iter().for_each(|each| plan.sample(each));
    Ok(plan)
}

fn no_such_job(id: &str) -> Status {
    let id: String = printable(id).chars().take(64).collect();
    Status::not_found(format!("there is no campaign `{id}`; `levelmill status` lists them"))
}

impl Service {
    /// Another coordinator may have been given the job a moment ago.
    async fn find(&self, id: &str) -> Result<(), Status> {
        let is_known = || self.0.scheduler().knows(id);
        if !is_known() {
            let _store_lock = self.0.store_lock.lock().await;
            self.0.sync_catalog().await?;
        }
        if is_known() { Ok(()) } else { Err(no_such_job(id)) }
    }

    async fn with_job<T>(&self, id: &JobId, using: impl FnMut(&mut Job) -> T) -> Result<T, Status> {
        self.0.with_loaded(id, using).await?.ok_or_else(|| self.unusable(id))
    }

    async fn remove(&self, id: &str) -> Result<(), Status> {
        let _store_lock = self.0.store_lock.lock().await;
        if self.0.scheduler().jobs.get(id).is_some_and(|job| job.is_running(Now::read())) {
            return Err(Status::failed_precondition(
                "the campaign is still running; cancel it first",
            ));
        }
        // Clearing comes first, so that a crash leaves a job that is listed and can be deleted.
        self.0.store.clear(id).await?;
        let deleted = Control { deleted: true, ..Control::default() };
        self.0.store.set_control(id, &to_text(&deleted)).await?;
        free(self.0.update(|scheduler, _| scheduler.forget(id)));
        info!(job = id, "a campaign was deleted");
        Ok(())
    }

    fn unusable(&self, id: &str) -> Status {
        let cause = self.0.scheduler().resting.get(id).and_then(Resting::problem);
        cause.map_or_else(|| no_such_job(id), Status::data_loss)
    }
}

#[tonic::async_trait]
impl Designer for Service {
    async fn submit(
        &self,
        request: Request<SubmitRequest>,
    ) -> Result<Response<SubmitReply>, Status> {
        let (request, registry) = (request.into_inner(), self.0.options.registry);
        // The spec means what it meant to the program that sent it.
        let default = Some(request.default_family.as_str()).filter(|name| !name.is_empty());
        let default = default.unwrap_or(DEFAULT_FAMILY);
        let registry = registry.with_default(default).map_err(|_| {
            let name: String = printable(default).chars().take(64).collect();
            Status::invalid_argument(format!(
                "the coordinator has no family `{name}`; run it from the program that has that game"
            ))
        })?;
        let control = Control::from_now(request.time_limit_ms);
        let turn = Turn::take(&self.0.heavy_calls, !request.files.is_empty()).await;
        let planning = turn.work(move |token| {
            plan_of(request, registry, token).map(|plan| (JobId::from(plan.job_id(registry)), plan))
        });
        let (planned, turn) = planning.await;
        let (id, plan) = planned.map_err(|error| {
            // The message travels in a header, which has to stay small.
            Status::invalid_argument(error.to_string().chars().take(2_000).collect::<String>())
        })?;
        {
            let scheduler = self.0.scheduler();
            if scheduler.jobs.len() + scheduler.resting.len() >= MOST_JOBS && !scheduler.knows(&id)
            {
                return Err(Status::resource_exhausted(format!(
                    "it holds {MOST_JOBS} campaigns; delete some first"
                )));
            }
        }
        let coordinator = self.0.clone();
        // Storing and loading it take as much memory as planning did.
        to_the_end(async move {
            let (_turn, name) = (turn, plan.name.clone());
            coordinator.open_job(&id, Arc::new(plan), control).await?;
            info!(job = &*id, name, "a campaign was submitted");
            Ok(Response::new(SubmitReply { id: id.to_string() }))
        })
        .await
    }

    async fn status(
        &self,
        request: Request<StatusRequest>,
    ) -> Result<Response<StatusReply>, Status> {
        let StatusRequest { id, wait_ms, without_workers } = request.into_inner();
        let only = Some(id.as_str()).filter(|id| !id.is_empty());
        if let Some(id) = only {
            self.find(id).await?;
            let loaded = self.0.until(|scheduler| (!scheduler.is_loading(id)).then_some(()));
            // If it takes longer, or the store is away, the reply says so.
            _ = tokio::time::timeout(LONGEST_WAIT, loaded).await;
            if matches!(self.0.scheduler().resting.get(id), Some(Resting::Loading { .. })) {
                tokio::time::sleep(Duration::from_millis(wait_ms.into()).min(LONGEST_WAIT)).await;
            }
            let stopped = self.0.job_stopped.notified();
            let now = Now::read();
            let running = self
                .0
                .scheduler()
                .jobs
                .get(id)
                .filter(|job| job.is_running(now))
                .map(|job| job.control());
            if let Some(control) = running {
                let until_limit = control
                    .deadline_unix_ms
                    .map_or(u64::MAX, |deadline| deadline - now.unix_ms + 1);
                let wait = Duration::from_millis(until_limit.min(wait_ms.into())).min(LONGEST_WAIT);
                // Either way, it is time to answer.
                _ = tokio::time::timeout(wait, self.0.shutdown.run_until_cancelled(stopped)).await;
            }
        }
        Ok(Response::new(self.0.scheduler().status(only, !without_workers, Now::read())))
    }

    type FetchStream = Chunks;

    async fn fetch(
        &self,
        request: Request<JobRequest>,
    ) -> Result<Response<Self::FetchStream>, Status> {
        let id = JobId::from(request.into_inner().id);
        self.find(&id).await?;
        // A hunt that is loaded again looks unfinished until its picks are proven again.
        let shelved = match self.0.scheduler().resting.get(&id) {
            Some(Resting::Shelved(summary)) => Some(summary.status.clone()),
            _ => None,
        };
        let size = |job: &mut Job| {
            let plan = job.planner.plan();
            plan.slots.len() + plan.given.len() + plan.alternatives.len()
        };
        let is_heavy = self.with_job(&id, size).await? > LIGHT_LEVELS;
        let turn = Turn::take(&self.0.heavy_calls, is_heavy).await;
        let take = |job: &mut Job| (job.planner.snapshot(), job.status(&id, Now::read()));
        let (snapshot, status) = self.with_job(&id, take).await?;
        let assembling = turn.work(|token| {
            let assembled = snapshot.assemble_until(token);
            assembled.map(|(campaign, alternatives)| [campaign.to_bytes(), alternatives.to_bytes()])
        });
        let (files, turn) = assembling.await;
        let files = files.map_err(|stopped| {
            Status::resource_exhausted(format!("it cannot prove one of the levels: {stopped}"))
        })?;
        Ok(Response::new(turn.send(files, shelved.unwrap_or(status), READER_PATIENCE)))
    }

    async fn readmit(&self, request: Request<WorkerRequest>) -> Result<Response<Empty>, Status> {
        let name = request.into_inner().name;
        if self.0.readmit(&name).await? {
            return Ok(Response::new(Empty {}));
        }
        let name: String = printable(&name).chars().take(64).collect();
        Err(Status::not_found(format!(
            "no worker `{name}` is shut out; `levelmill status` lists those that are"
        )))
    }

    async fn cancel(&self, request: Request<JobRequest>) -> Result<Response<Empty>, Status> {
        let id = JobId::from(request.into_inner().id);
        self.find(&id).await?;
        let _store_lock = self.0.store_lock.lock().await;
        let control = self.0.scheduler().control(&id);
        let control = control.ok_or_else(|| self.unusable(&id))?;
        self.0.set_control(&id, Control { cancelled: true, ..control }).await?;
        info!(job = &*id, "a campaign was cancelled");
        Ok(Response::new(Empty {}))
    }

    async fn delete(&self, request: Request<JobRequest>) -> Result<Response<Empty>, Status> {
        let id = request.into_inner().id;
        self.find(&id).await?;
        self.0.until(|scheduler| (!scheduler.is_loading(&id)).then_some(())).await?;
        let service = Self(self.0.clone());
        to_the_end(async move { service.remove(&id).await }).await?;
        Ok(Response::new(Empty {}))
    }
}
