//! The workers' calls.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use levelmill_kit::{limits, text::printable};
use levelmill_planner::plan::Plan;
use levelmill_proto::{
    Directions, Empty, HeartbeatRequest, JoinReply, JoinRequest, LeaseReply, LeaseRequest,
    LeaveRequest, ReportRequest, Unit, UnitResult, unit_result, work_server::Work,
};
use tokio::time::{Instant, timeout_at};
use tonic::{Request, Response, Status};
use tracing::warn;

use super::Service;
use crate::{
    blocking,
    scheduler::{Ask, Delivery, Grant, Now, Refusal, Resources, Task, WorkerId, task_of},
};

const LONGEST_WAIT: Duration = Duration::from_secs(10);
/// Well short of the silence after which a worker is given up on.
const LONGEST_HEARTBEAT: Duration = Duration::from_secs(4);
const MOST_THREADS: u32 = 4_096;
const RESULTS_PER_REPORT: usize = 1_024;
/// A report this small is checked sooner than it could be handed to another thread.
const SMALL_REPORT_BYTES: usize = 16 << 10;

impl From<Refusal> for Status {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Unknown => Self::not_found("this worker is not known here; join again"),
            Refusal::Full => {
                Self::unavailable("the coordinator has all the workers that it can take")
            }
            Refusal::ShutOut(reason) => Self::permission_denied(format!(
                "it is shut out because {reason}; check its build and its memory, then let it back in with `levelmill readmit NAME`"
            )),
        }
    }
}

fn bytes_of(result: &UnitResult) -> usize {
    match &result.result {
        Some(unit_result::Result::Outcome(text)) => text.len(),
        _ => 0,
    }
}

impl Service {
    /// Units that no other coordinator has claimed. `None` if there was nothing to claim.
    async fn grant(&self, worker: WorkerId, ask: Ask) -> Result<Option<Vec<Unit>>, Status> {
        let mut contested: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut grants = {
            let (mut scheduler, now) = (self.0.scheduler(), Now::read());
            scheduler.greet(worker, now)?;
            let grants = scheduler.lease(worker, ask, now);
            for Grant { task, .. } in grants.iter().filter(|it| scheduler.is_contested(&it.task)) {
                contested.entry(task.0.clone()).or_default().push(task.1);
            }
            grants
        };
        if grants.is_empty() {
            return Ok(None);
        }
        self.0.work_to_lease.notify_one();
        for (job, units) in contested {
            // Without claims, the worst is that a unit runs twice; saving reports the outage.
            for unit in self.0.store.claim(&job, &self.0.instance, &units).await.unwrap_or_default()
            {
                let task = (job.clone(), unit);
                self.0.scheduler().on_claimed_elsewhere(worker, &task);
                grants.retain(|grant| grant.task != task);
            }
        }
        Ok(Some(grants.into_iter().map(Unit::from).collect()))
    }
}

#[tonic::async_trait]
impl Work for Service {
    async fn join(&self, request: Request<JoinRequest>) -> Result<Response<JoinReply>, Status> {
        let JoinRequest { name, threads, version, fingerprint, families, memory_bytes } =
            request.into_inner();
        if name.is_empty()
            || name.chars().count() > limits::NAME_CHARS
            || name.contains(char::is_control)
        {
            return Err(Status::invalid_argument("a worker's name is a short line of text"));
        }
        if !(1..=MOST_THREADS).contains(&threads) {
            return Err(Status::invalid_argument(format!(
                "a worker has 1 to {MOST_THREADS} threads"
            )));
        }
        let families = self.0.options.fingerprints.shared_with(&families, &fingerprint);
        if families.is_empty() {
            let version: String = printable(&version).chars().take(40).collect();
            warn!(worker = name, version, "a worker of an incompatible build was refused");
            return Err(Status::failed_precondition(format!(
                "its build (levelmill {version}) searches differently from the coordinator's; install levelmill {} \
                 from the same source as the coordinator",
                env!("CARGO_PKG_VERSION")
            )));
        }
        // Random, so that one worker cannot speak for another.
        let worker = rand::random();
        let mut scheduler = self.0.scheduler();
        let resources = Resources { threads, memory: memory_bytes };
        scheduler.join(worker, &name, resources, families.clone(), Now::read())?;
        let families = families.into_iter().map(String::from).collect();
        Ok(Response::new(JoinReply {
            worker,
            families,
            directions: Some(scheduler.directions(&[])),
        }))
    }

    async fn lease(&self, request: Request<LeaseRequest>) -> Result<Response<LeaseReply>, Status> {
        let LeaseRequest { worker, idle_threads, effort, wait_ms } = request.into_inner();
        let until = Instant::now() + Duration::from_millis(wait_ms.into()).min(LONGEST_WAIT);
        let units = loop {
            match self.grant(worker, Ask { idle_threads, effort: effort.into() }).await? {
                Some(units) if units.is_empty() && Instant::now() < until => continue,
                Some(units) => break units,
                None if Instant::now() >= until => break Vec::new(),
                None => {}
            }
            let woken = self.0.shutdown.run_until_cancelled(self.0.work_to_lease.notified());
            if timeout_at(until, woken).await == Ok(None) {
                return Err(Status::unavailable("the coordinator is stopping"));
            }
        };
        let jobs_running = self.0.scheduler().jobs_running_for(worker, Now::read()) as u32;
        Ok(Response::new(LeaseReply { units, jobs_running }))
    }

    async fn report(
        &self,
        request: Request<ReportRequest>,
    ) -> Result<Response<Directions>, Status> {
        let ReportRequest { worker, results, idle_threads, effort } = request.into_inner();
        if results.len() > RESULTS_PER_REPORT {
            return Err(Status::invalid_argument(format!(
                "a report has at most {RESULTS_PER_REPORT} results"
            )));
        }
        let is_small = results.iter().map(bytes_of).sum::<usize>() <= SMALL_REPORT_BYTES;
        let (author, results) = {
            let mut scheduler = self.0.scheduler();
            let author = scheduler.greet(worker, Now::read())?;
            let with_plan = |mut result: UnitResult| {
                let task = task_of(result.key.take())?;
                Some((scheduler.plan_for(&task), task, result))
            };
            (author, results.into_iter().filter_map(with_plan).collect::<Vec<_>>())
        };
        let (name, registry) = (author.clone(), self.0.options.registry);
        let admit = move || {
            let deliver = |(plan, task, result): (Option<Arc<Plan>>, Task, _)| {
                let delivery = plan.map_or(Ok(Delivery::Unread), |plan| {
                    Delivery::admit(result, task.1, &name, &plan, registry)
                });
                delivery.map(|delivery| (task, delivery))
            };
            results.into_iter().map(deliver).collect::<Result<Vec<_>, String>>()
        };
        let admitted = if is_small { admit() } else { blocking(admit).await };
        let directions = self.0.update(|scheduler, now| match admitted {
            Ok(deliveries) => {
                deliveries.into_iter().for_each(|(task, delivery)| {
                    scheduler.on_delivery(worker, &task, delivery, now)
                });
                let cancel = scheduler.withdraw_unwanted(worker, now);
                Ok(scheduler.directions(&cancel))
            }
            Err(cause) => {
                let reason = scheduler.shut_out(
                    &author,
                    format!("it sent a malformed result: {cause}"),
                    now,
                );
                Err(Refusal::ShutOut(reason))
            }
        })?;
        let ask = Ask { idle_threads, effort: effort.into() };
        let units =
            if idle_threads > 0 || effort > 0 { self.grant(worker, ask).await? } else { None };
        Ok(Response::new(Directions { units: units.unwrap_or_default(), ..directions }))
    }

    async fn heartbeat(
        &self,
        request: Request<HeartbeatRequest>,
    ) -> Result<Response<Directions>, Status> {
        let HeartbeatRequest { worker, units, wait_ms } = request.into_inner();
        let units =
            units.into_iter().filter_map(|unit| Some((task_of(unit.key)?, unit.ticks))).collect();
        let stopped = self.0.job_stopped.notified();
        {
            let (mut scheduler, now) = (self.0.scheduler(), Now::read());
            scheduler.greet(worker, now)?;
            let cancel = scheduler.on_heartbeat(worker, units, now);
            if !cancel.is_empty() || wait_ms == 0 {
                return Ok(Response::new(scheduler.directions(&cancel)));
            }
        }
        let until = Instant::now() + Duration::from_millis(wait_ms.into()).min(LONGEST_HEARTBEAT);
        // Either way, it is time to answer.
        _ = timeout_at(until, self.0.shutdown.run_until_cancelled(stopped)).await;
        let mut scheduler = self.0.scheduler();
        let cancel = scheduler.withdraw_unwanted(worker, Now::read());
        Ok(Response::new(scheduler.directions(&cancel)))
    }

    async fn leave(&self, request: Request<LeaveRequest>) -> Result<Response<Empty>, Status> {
        self.0.update(|scheduler, _| scheduler.leave(request.into_inner().worker));
        Ok(Response::new(Empty {}))
    }
}
