//! What `status`, the dashboard and the metrics show.

use levelmill_family::chapter::Chapter;
use levelmill_planner::Progress;
use levelmill_proto::{ChapterStatus, JobStatus, StatusReply, TurnedAway, WorkerStatus};

use super::{Job, Now, Recovery, Scheduler, workers::Worker};

const MOST_LISTED: usize = 1_000;

/// Totals since this coordinator started.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    pub results: u64,
    pub effort: f64,
    pub proofs: u64,
    /// Candidates whose proof failed, and units that failed here too: bugs in their family.
    pub disagreements: u64,
    /// Units whose search failed on a worker.
    pub failures: u64,
    /// Units taken from a worker that fell silent or hung.
    pub leases_lost: u64,
}

impl Scheduler {
    pub fn counters(&self) -> Counters {
        self.counters
    }

    /// Of one job, or of all.
    pub fn status(&self, only: Option<&str>, with_workers: bool, now: Now) -> StatusReply {
        let wanted = |id: &str| only.is_none_or(|only| only == id);
        let loaded = self.jobs.iter().filter(|(id, _)| wanted(id)).map(|(id, job)| {
            let status = job.status(id, now);
            let hindrance = || self.stuck_unit(job).or_else(|| self.unserved(job));
            let problem = status.problem.or_else(|| job.is_running(now).then(hindrance)?);
            JobStatus { problem, ..status }
        });
        let resting = self.resting.iter().filter(|(id, _)| wanted(id));
        let mut jobs: Vec<_> = loaded.chain(resting.map(|(id, job)| job.status(id))).collect();
        jobs.sort_by(|a, b| a.id.cmp(&b.id));
        let running = self.jobs.values().filter(|job| job.is_running(now));
        StatusReply {
            jobs,
            workers: if with_workers { self.worker_list() } else { Vec::new() },
            workers_connected: self.workers.len() as u32,
            threads: self.threads,
            backlog: running.map(|job| (job.leases.len() + job.planner.backlog()) as u64).sum(),
            store_problem: self.store_problem.clone(),
        }
    }

    /// Names a family that a running job needs and no worker has. With no worker at all, the
    /// counts already say what is wrong.
    fn unserved(&self, job: &Job) -> Option<String> {
        if self.workers.is_empty() {
            return None;
        }
        let is_served = |family: &str| self.workers.values().any(|worker| worker.serves(family));
        let family = job.planner.open_families().find(|family| !is_served(family))?;
        Some(format!(
            "no connected worker has the family `{family}` as the coordinator has it; start one from the same program"
        ))
    }

    fn worker_list(&self) -> Vec<WorkerStatus> {
        let shut_out =
            self.shut_out.iter().take(MOST_LISTED / 2).map(|(name, reason)| WorkerStatus {
                name: name.clone(),
                state: "shut_out".into(),
                reason: Some(reason.clone()),
                ..WorkerStatus::default()
            });
        let mut connected: Vec<_> = self.workers.values().collect();
        connected.sort_by_key(|worker| (!worker.hung, &worker.name));
        shut_out.chain(connected.into_iter().map(Worker::status)).take(MOST_LISTED).collect()
    }
}

impl Worker {
    fn status(&self) -> WorkerStatus {
        let state = match (self.hung, self.assigned.is_empty()) {
            (true, _) => "hung",
            (_, true) => "idle",
            _ => "working",
        };
        WorkerStatus {
            name: self.name.to_string(),
            state: state.into(),
            threads: self.threads,
            units_held: self.assigned.len() as u32,
            units_done: self.units_done,
            effort_per_second: self.effort_rate.per_second(),
            reason: None,
            memory_bytes: self.memory,
            families: self.families.iter().map(|&family| family.into()).collect(),
        }
    }
}

impl Job {
    pub fn status(&self, id: &str, now: Now) -> JobStatus {
        let (plan, progress) = (self.planner.plan(), self.planner.progress());
        let running = self.is_running(now);
        let rate = if running { self.effort_rate.per_second() } else { 0.0 };
        let effort_left: f64 = progress.iter().map(|chapter| chapter.effort_left as f64).sum();
        let by_effort = (rate > 0.0).then(|| effort_left / rate);
        let by_limit = self
            .control()
            .deadline_unix_ms
            .map(|deadline| deadline.saturating_sub(now.unix_ms) as f64 / 1e3);
        JobStatus {
            id: id.into(),
            name: plan.name.clone(),
            state: self.state(now).name().into(),
            complete: progress.iter().all(|chapter| chapter.found == chapter.wanted),
            chapters: plan
                .chapters
                .iter()
                .zip(&progress)
                .map(|(chapter, made)| chapter_status(chapter, made))
                .collect(),
            units_per_second: if running { self.unit_rate.per_second() } else { 0.0 },
            effort_per_second: rate,
            seconds_left: by_effort
                .into_iter()
                .chain(by_limit)
                .reduce(f64::min)
                .filter(|_| running)
                .map(f64::ceil),
            problem: match &self.recovery {
                Recovery::Refused(cause) => Some(format!("the store refused a level: {cause}")),
                _ => self.lack_of_room().filter(|_| running),
            },
        }
    }

    fn lack_of_room(&self) -> Option<String> {
        let (level, lower) = self.describe(self.no_room?);
        Some(format!(
            "there is no room to prove {level}: a search needs more than the coordinator's {}. Give it more \
             memory (--memory), or {lower}",
            levelmill_memory::budget()
        ))
    }
}

fn chapter_status(chapter: &Chapter, progress: &Progress) -> ChapterStatus {
    let turned_away = progress.stats.turned_away.ranked().into_iter();
    ChapterStatus {
        name: chapter.name.clone(),
        family: chapter.family.clone(),
        hunt: chapter.is_hunt(),
        levels: progress.wanted,
        found: progress.found,
        gaps: progress.gaps,
        best: progress.best,
        deepest: progress.stats.deepest,
        units: progress.stats.units,
        effort: progress.stats.effort(),
        turned_away: turned_away
            .map(|(reason, count)| TurnedAway { reason: reason.into(), count })
            .collect(),
    }
}
