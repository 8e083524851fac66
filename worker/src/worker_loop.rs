//! The loop that joins, leases, reports and sends heartbeats, with one call of each kind under way.

use std::{collections::VecDeque, time::Duration};

use levelmill_proto::{
    Backoff, Directions, HeartbeatRequest, JoinReply, JoinRequest, LeaseReply, LeaseRequest,
    LeaveRequest, Link, ReportRequest, UnitProgress, UnitResult, WORK_BYTES, cause_of, has_advice,
    is_passing, unit_result, work_client::WorkClient,
};
use tokio::{
    sync::watch,
    task::JoinSet,
    time::{Instant, sleep_until, timeout},
};
use tonic::{Code, Response, Status};
use tracing::{info, warn};

use crate::{Error, Options, Stop, idleness::Idleness, pool::Pool};

const CALL_TIMEOUT: Duration = Duration::from_secs(20);
/// For the last report and the goodbye: preemption does not wait.
const PARTING_TIMEOUT: Duration = Duration::from_secs(2);
const LONG_POLL: Duration = Duration::from_secs(8);
/// While its queue is well filled, a worker gathers results for this long. Calls are most of what
/// cheap units cost the coordinator.
const GATHER: Duration = Duration::from_millis(150);
/// Reports can put a heartbeat off for this many of its intervals.
const MOST_SKIPPED: u32 = 4;
const RESULTS_PER_REPORT: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Call {
    Join,
    Lease,
    Report,
    Heartbeat,
}

enum Reply {
    Joined(JoinReply),
    Leased(LeaseReply),
    /// With the number of results that were delivered.
    Reported(Directions, usize),
    Heard(Directions),
}

pub struct WorkerLoop {
    client: WorkClient<Link>,
    options: Options,
    pool: Pool,
    /// The coordinator's name for this worker, once it has joined.
    id: Option<u64>,
    calls: JoinSet<(Call, Result<Reply, Status>)>,
    under_way: Vec<Call>,
    /// Results stay here until the coordinator has confirmed them.
    outbox: VecDeque<UnitResult>,
    /// When the oldest of them is to be sent at the latest.
    report_at: Instant,
    backoff: Backoff,
    retry_at: Option<Instant>,
    heartbeat_every: Duration,
    heartbeat_at: Instant,
    last_heartbeat: Instant,
    queue_effort: u32,
    /// The queue was topped up since the last unit finished.
    topped_up: bool,
    /// The last report asked for units too, which saves a call.
    report_asks: bool,
    idleness: Idleness,
}

impl WorkerLoop {
    pub fn new(client: WorkClient<Link>, options: Options, pool: Pool) -> Self {
        Self {
            client,
            idleness: Idleness::new(options.exit_when_idle),
            options,
            pool,
            id: None,
            calls: JoinSet::new(),
            under_way: Vec::new(),
            outbox: VecDeque::new(),
            report_at: Instant::now(),
            backoff: Backoff::default(),
            retry_at: None,
            heartbeat_every: Duration::from_secs(1),
            heartbeat_at: Instant::now(),
            last_heartbeat: Instant::now(),
            queue_effort: 0,
            topped_up: false,
            report_asks: false,
        }
    }

    pub async fn run(mut self, mut stop: watch::Receiver<Stop>) -> Result<(), Error> {
        loop {
            let ending = *stop.borrow_and_update();
            if self.idleness.has_no_coordinator() {
                warn!("no coordinator has answered within --exit-when-idle; ending");
                break;
            }
            if ending == Stop::Now
                || (self.pool.is_empty() && (ending == Stop::Soon || self.idleness.has_no_job()))
            {
                break;
            }
            if self.retry_at.is_none() {
                self.make_calls(ending == Stop::No);
            }
            let beating = self.id.is_some() && !self.under_way.contains(&Call::Heartbeat);
            let gathering = self.id.is_some() && self.has_unsent();
            let due = [beating.then_some(self.heartbeat_at), gathering.then_some(self.report_at)];
            let alarm = self.retry_at.or(due.into_iter().flatten().min());
            tokio::select! {
                result = self.pool.finished() => {
                    if matches!(result.result, Some(unit_result::Result::Declined(_))) {
                        let memory = levelmill_memory::budget().to_string();
                        info!(memory, "declined a unit that needs more memory");
                    }
                    if self.outbox.is_empty() {
                        self.report_at = Instant::now() + GATHER;
                    }
                    self.outbox.push_back(result);
                    self.topped_up = false;
                }
                Some(Ok((call, reply))) = self.calls.join_next() => {
                    self.under_way.retain(|other| *other != call);
                    match reply {
                        Ok(reply) => self.on_reply(reply),
                        Err(status) => self.on_error(call, &status)?,
                    }
                }
                () = sleep_until(alarm.unwrap_or_else(Instant::now)), if alarm.is_some() => self.retry_at = None,
                changed = stop.changed() => if changed.is_err() { break },
            }
        }
        // Leases run out by themselves, so a goodbye that does not get through only costs time.
        _ = timeout(PARTING_TIMEOUT, self.part()).await;
        Ok(())
    }

    fn make_calls(&mut self, wants_work: bool) {
        let mut client = self.client.clone();
        let Some(worker) = self.id else {
            let request = JoinRequest {
                name: self.options.name.clone(),
                threads: self.options.threads as u32,
                version: env!("CARGO_PKG_VERSION").into(),
                fingerprint: self.options.fingerprints.built_in.clone(),
                families: self.options.fingerprints.listed(),
                memory_bytes: levelmill_memory::budget().0,
            };
            return self.call(Call::Join, async move { client.join(request).await }, Reply::Joined);
        };
        let is_well_stocked = self.pool.idle_threads() == 0 && self.room() < self.queue_size() / 2;
        if self.has_unsent() && (!is_well_stocked || Instant::now() >= self.report_at) {
            let (mut client, results) = (client.clone(), self.next_batch());
            let count = results.len();
            if self.pool.is_empty() {
                // The report says all that a heartbeat would, but for a lease that never arrived.
                let latest = self.last_heartbeat + MOST_SKIPPED * self.heartbeat_every;
                self.heartbeat_at = latest.min(Instant::now() + self.heartbeat_every);
            }
            let ask = self.ask(worker, wants_work).unwrap_or_default();
            self.report_asks = ask != LeaseRequest::default();
            let LeaseRequest { idle_threads, effort, .. } = ask;
            let request = ReportRequest { worker, results, idle_threads, effort };
            let report = async move { client.report(request).await };
            self.call(Call::Report, report, move |directions| Reply::Reported(directions, count));
        }
        if Instant::now() >= self.heartbeat_at && !self.under_way.contains(&Call::Heartbeat) {
            self.last_heartbeat = Instant::now();
            self.heartbeat_at = self.last_heartbeat + self.heartbeat_every;
            let unreported =
                self.outbox.iter().map(|result| UnitProgress { key: result.key.clone(), ticks: 0 });
            let (mut client, units) =
                (client.clone(), self.pool.progress().chain(unreported).collect());
            // Held until the next is due, so that a cancel does not have to wait for that.
            let wait = if self.pool.is_empty() { Duration::ZERO } else { self.heartbeat_every };
            let request = HeartbeatRequest { worker, units, wait_ms: wait.as_millis() as u32 };
            let beat = async move { client.heartbeat(request).await };
            self.call(Call::Heartbeat, beat, Reply::Heard);
        }
        if let Some(request) = self.ask(worker, wants_work) {
            self.call(Call::Lease, async move { client.lease(request).await }, Reply::Leased);
        }
    }

    fn has_unsent(&self) -> bool {
        !self.outbox.is_empty() && !self.under_way.contains(&Call::Report)
    }

    /// In effort.
    fn queue_size(&self) -> u32 {
        self.queue_effort.saturating_mul(self.options.threads as u32)
    }

    fn room(&self) -> u32 {
        self.queue_size().saturating_sub(self.pool.queued_effort())
    }

    /// What to ask for now, unless a call under way asks already.
    fn ask(&mut self, worker: u64, wants_work: bool) -> Option<LeaseRequest> {
        let asks =
            |call: &Call| *call == Call::Lease || (*call == Call::Report && self.report_asks);
        let is_free = wants_work && !self.under_way.iter().any(asks);
        let request = is_free.then(|| self.lease_request(worker))??;
        self.topped_up = true;
        Some(request)
    }

    /// Asks when a thread is idle, and before the queue runs dry.
    fn lease_request(&self, worker: u64) -> Option<LeaseRequest> {
        let idle_threads = self.pool.idle_threads() as u32;
        let effort = self.room();
        let wait = match self.options.exit_when_idle {
            _ if idle_threads == 0 => Duration::ZERO,
            Some(patience) => patience.clamp(Duration::from_millis(200), Duration::from_secs(1)),
            None => LONG_POLL,
        };
        let backed_up = self.outbox.len() > 4 * RESULTS_PER_REPORT;
        let due =
            idle_threads > 0 || (effort >= self.queue_size() / 2 && effort > 0 && !self.topped_up);
        (due && !backed_up).then_some(LeaseRequest {
            worker,
            idle_threads,
            effort,
            wait_ms: wait.as_millis() as u32,
        })
    }

    fn next_batch(&self) -> Vec<UnitResult> {
        let mut bytes = 0;
        let fits = |result: &&UnitResult| {
            if let Some(unit_result::Result::Outcome(text) | unit_result::Result::Failure(text)) =
                &result.result
            {
                bytes += text.len();
            }
            bytes < WORK_BYTES / 2
        };
        self.outbox.iter().take(RESULTS_PER_REPORT).take_while(fits).cloned().collect()
    }

    fn call<T>(
        &mut self,
        call: Call,
        request: impl Future<Output = Result<Response<T>, Status>> + Send + 'static,
        reply: impl FnOnce(T) -> Reply + Send + 'static,
    ) {
        if self.under_way.contains(&call) {
            return;
        }
        self.under_way.push(call);
        self.calls.spawn(async move {
            let answer = timeout(CALL_TIMEOUT, request).await;
            let answer =
                answer.unwrap_or_else(|_| Err(Status::deadline_exceeded("it did not answer")));
            (call, answer.map(|response| reply(response.into_inner())))
        });
    }

    fn on_reply(&mut self, reply: Reply) {
        if self.backoff.is_failing() {
            info!("reached the coordinator");
        }
        self.backoff.reset();
        self.idleness.on_reply();
        match reply {
            Reply::Joined(joined) => {
                let (name, memory) = (&self.options.name, levelmill_memory::budget().to_string());
                info!(name, threads = self.options.threads, memory, "joined");
                self.warn_of_unshared(&joined.families);
                self.id = Some(joined.worker);
                // A coordinator that has restarted learns from a heartbeat what is in hand.
                self.heartbeat_at = Instant::now();
                self.follow(joined.directions.unwrap_or_default());
            }
            Reply::Leased(lease) => {
                self.idleness.on_jobs(lease.jobs_running > 0);
                lease.units.into_iter().for_each(|unit| self.pool.start(unit));
            }
            Reply::Reported(directions, count) => {
                self.outbox.drain(..count);
                self.follow(directions);
            }
            Reply::Heard(directions) => self.follow(directions),
        }
    }

    /// A coordinator that lists no families has taken all the built-in ones.
    fn warn_of_unshared(&self, shared: &[String]) {
        for &family in self.options.fingerprints.by_family.keys() {
            if !shared.is_empty() && !shared.iter().any(|name| name == family) {
                warn!(
                    family,
                    "the coordinator lacks this family or has another build of it, and will send none of its work"
                );
            }
        }
    }

    fn follow(&mut self, directions: Directions) {
        directions.cancel.iter().for_each(|key| self.pool.cancel(key));
        self.heartbeat_every =
            Duration::from_millis(directions.heartbeat_ms.clamp(100, 10_000).into());
        self.queue_effort = directions.queue_effort;
        for unit in directions.units {
            self.idleness.on_jobs(true);
            self.pool.start(unit);
        }
    }

    fn on_error(&mut self, call: Call, status: &Status) -> Result<(), Error> {
        if status.code() == Code::NotFound && call != Call::Join {
            // The other calls carry the same stale id. Their results stay in the outbox.
            self.calls = JoinSet::new();
            self.under_way.clear();
            self.id = None;
        } else if !is_passing(status) {
            let error = if has_advice(status) { Error::Unreachable } else { Error::Refused };
            return Err(error(cause_of(status)));
        } else if self.retry_at.is_none() {
            if self.backoff.is_news(status) {
                warn!(cause = cause_of(status), "cannot reach the coordinator; waiting for it");
            }
            self.idleness.on_outage();
            self.retry_at = Some(Instant::now() + self.backoff.next_wait());
        }
        Ok(())
    }

    async fn part(&mut self) -> Result<(), Status> {
        let Some(worker) = self.id else { return Ok(()) };
        self.calls.abort_all();
        while !self.outbox.is_empty() {
            let results = self.next_batch();
            self.outbox.drain(..results.len());
            self.client.report(ReportRequest { worker, results, ..Default::default() }).await?;
        }
        self.client.leave(LeaveRequest { worker }).await?;
        info!("left");
        Ok(())
    }
}
