//! Leases, shares and silences, on a clock that the tests move.

mod setbacks;

use levelmill_planner::{
    Arrival, Planner,
    plan::{Files, Plan},
};
use levelmill_registry::Registry;
use levelmill_testkit as testkit;

use super::*;

const REGISTRY: Registry = Registry::new(&[levelmill_panels::FAMILY, levelmill_hexpack::FAMILY]);
const BOXES: &str = "levels = 40; depth = [4, 6]";
/// Its effort is that of one unit.
const ONE_BOX: &str = "levels = 1; depth = 4; effort = 20";
const HEXES: &str = "family = 'hexpack'; levels = 40; depth = [3, 4]";

struct Cluster {
    scheduler: Scheduler,
    now: Now,
}

impl Cluster {
    /// The jobs are named "0", "1" and so on.
    fn with(jobs: &[&str]) -> Self {
        Self::proving(Proofs::Local, jobs)
    }

    fn proving(proofs: Proofs, jobs: &[&str]) -> Self {
        let mut scheduler = Scheduler::new(proofs);
        for (number, keys) in jobs.iter().enumerate() {
            let spec = testkit::spec(REGISTRY, &testkit::chapter_spec(keys));
            let plan = Arc::new(Plan::build(&spec, &Files::new(), REGISTRY).unwrap());
            let job = Job::new(Planner::new(plan, REGISTRY).unwrap(), Control::default());
            scheduler.install(number.to_string().into(), job);
        }
        Self { scheduler, now: Now::read() }
    }

    fn join(&mut self, id: WorkerId, families: &[&'static str]) {
        // Each has more memory than the one before.
        let resources = Resources { threads: 4, memory: id << 30 };
        self.scheduler.join(id, &format!("w{id}"), resources, families.into(), self.now).unwrap();
    }

    fn lease(&mut self, id: WorkerId, idle_threads: u32) -> Vec<Task> {
        let grants = self.scheduler.lease(id, Ask { idle_threads, effort: 0 }, self.now);
        grants.into_iter().map(|grant| grant.task).collect()
    }

    /// Lets time pass, in which only these workers call.
    fn wait(&mut self, seconds: u64, calling: &[WorkerId]) {
        self.now.steady += Duration::from_secs(seconds);
        self.now.unix_ms += 1_000 * seconds;
        calling.iter().for_each(|&id| _ = self.scheduler.greet(id, self.now).unwrap());
        self.scheduler.sweep(self.now);
    }

    fn finish(&mut self, id: WorkerId, task: &Task) {
        let planner = &self.scheduler.jobs[&task.0].planner;
        let mut report = testkit::report(REGISTRY, planner, task.1);
        report.author = format!("w{id}").into();
        let arrival = Arrival::admit(report, planner.plan(), REGISTRY);
        self.scheduler.on_delivery(
            id,
            task,
            Delivery::Result(Box::new(arrival.unwrap()), String::new()),
            self.now,
        );
    }

    fn found(&self) -> u32 {
        self.scheduler.status(None, false, self.now).jobs[0].found()
    }

    fn problem(&self, job: &str) -> Option<String> {
        self.scheduler.status(Some(job), false, self.now).jobs.remove(0).problem
    }
}

#[test]
fn jobs_take_turns() {
    let mut cluster = Cluster::with(&[BOXES, BOXES]);
    cluster.join(1, &["panels"]);
    assert_eq!(cluster.lease(1, 20).iter().filter(|(job, _)| &**job == "0").count(), 10);
}

#[test]
fn a_worker_gets_only_its_families_and_a_job_that_none_has_is_named() {
    let mut cluster = Cluster::with(&[BOXES, HEXES]);
    assert_eq!(cluster.problem("1"), None, "with no worker, no family is to blame");
    cluster.join(1, &["panels"]);
    assert!(cluster.lease(1, 99).iter().all(|(job, _)| &**job == "0"));
    assert_eq!(
        (cluster.problem("0"), cluster.scheduler.jobs_running_for(1, cluster.now)),
        (None, 1)
    );
    assert!(cluster.problem("1").unwrap().contains("no connected worker has the family `hexpack`"));

    cluster.join(2, &["hexpack"]);
    cluster.wait(5, &[1, 2]);
    let leased = cluster.lease(2, 99);
    assert!(
        leased.len() >= 40 && leased.iter().all(|(job, _)| &**job == "1"),
        "no overdue box either"
    );
    assert_eq!(cluster.problem("1"), None);
}

#[test]
fn a_silent_worker_loses_its_units() {
    let mut cluster = Cluster::with(&[BOXES]);
    [1, 2].into_iter().for_each(|id| cluster.join(id, &["panels"]));
    let lost = cluster.lease(1, 3);
    cluster.wait(11, &[2]);
    assert_eq!(cluster.scheduler.workers.len(), 2);
    cluster.wait(1, &[2]);
    assert_eq!(cluster.scheduler.greet(1, cluster.now), Err(Refusal::Unknown));
    assert_eq!((cluster.lease(2, 3), cluster.scheduler.counters().leases_lost), (lost, 3));
}

#[test]
fn a_hung_worker_gets_nothing_until_it_makes_progress() {
    let mut cluster = Cluster::with(&[BOXES]);
    cluster.join(1, &["panels"]);
    let task = cluster.lease(1, 1).remove(0);
    cluster.wait(15, &[1]);
    assert_eq!(cluster.lease(1, 1), []);
    cluster.scheduler.on_heartbeat(1, vec![(task, 5)], cluster.now);
    assert_eq!(cluster.lease(1, 1).len(), 1);
}

#[test]
fn an_overdue_unit_is_repeated_and_the_slower_copy_is_cancelled() {
    let mut cluster = Cluster::with(&[ONE_BOX]);
    [1, 2].into_iter().for_each(|id| cluster.join(id, &["panels"]));
    let tasks = cluster.lease(1, 1);
    assert_eq!(cluster.lease(2, 1), []);
    cluster.wait(4, &[1, 2]);
    assert_eq!(cluster.lease(2, 1), tasks);
    cluster.finish(2, &tasks[0]);
    assert_eq!(cluster.scheduler.withdraw_unwanted(1, cluster.now), tasks);
}

#[test]
fn nothing_is_leased_past_a_time_limit_or_without_the_store() {
    let mut cluster = Cluster::with(&[BOXES]);
    cluster.join(1, &["panels"]);
    let control =
        Control { deadline_unix_ms: Some(cluster.now.unix_ms + 2_000), ..Control::default() };
    cluster.scheduler.jobs.get_mut("0").unwrap().set_control(control);
    cluster.scheduler.store_problem = Some("down".into());
    assert_eq!(cluster.lease(1, 1), []);
    cluster.scheduler.store_problem = None;
    let tasks = cluster.lease(1, 1);
    cluster.wait(2, &[1]);
    assert_eq!((cluster.lease(1, 1), tasks.len()), (vec![], 1));
    assert_eq!(cluster.scheduler.withdraw_unwanted(1, cluster.now), tasks);
}

#[test]
fn shutting_a_worker_out_reloads_only_the_jobs_that_read_its_results() {
    let mut cluster = Cluster::with(&[BOXES, HEXES]);
    cluster.join(1, &["panels"]);
    let task = cluster.lease(1, 1).remove(0);
    cluster.finish(1, &task);
    cluster.scheduler.shut_out("w1", "it lied".into(), cluster.now);
    assert_eq!(
        Vec::from_iter(cluster.scheduler.jobs.values().map(|job| job.recovery == Recovery::Due)),
        [true, false]
    );
    let again = cluster.scheduler.join(
        2,
        "w1",
        Resources { threads: 1, memory: 0 },
        vec!["panels"],
        cluster.now,
    );
    assert_eq!(again, Err(Refusal::ShutOut("it lied".into())));
}

#[test]
fn a_queue_takes_nothing_that_an_idle_thread_could_start() {
    let queued = |workers| {
        let mut cluster = Cluster::with(&[BOXES]);
        (1..=workers).for_each(|id| cluster.join(id, &["panels"]));
        cluster.scheduler.lease(1, Ask { idle_threads: 4, effort: 9_999 }, cluster.now).len() - 4
    };
    assert_eq!([queued(1), queued(10)], [18, 0]);
}

/// Worker 1 has found the one level, and worker 2 holds its proof.
fn with_a_leased_proof() -> (Cluster, Task, Delivery) {
    let mut cluster = Cluster::proving(Proofs::Workers, &[ONE_BOX]);
    (1..=3).for_each(|id| cluster.join(id, &["panels"]));
    let task = cluster.lease(1, 1).remove(0);
    cluster.finish(1, &task);
    assert_eq!(cluster.lease(1, 1), [], "not to the finder");
    assert!(cluster.scheduler.next_proof(cluster.now).is_none());
    let grant =
        cluster.scheduler.lease(2, Ask { idle_threads: 1, effort: 0 }, cluster.now).remove(0);
    let Order::Proof(entry) = &grant.order else { panic!("it is no proof") };
    let key = entry.proof_request().prove(REGISTRY).unwrap();
    let delivery = Delivery::Proof { stamp: proving::stamp_of(entry), key };
    (cluster, grant.task, delivery)
}

#[test]
fn only_the_worker_that_holds_a_proof_can_answer_it() {
    for (id, found) in [(1, 0), (3, 0), (2, 1)] {
        let (mut cluster, task, delivery) = with_a_leased_proof();
        cluster.scheduler.on_delivery(id, &task, delivery, cluster.now);
        assert_eq!(cluster.found(), found, "worker {id}");
    }
}

#[test]
fn a_proof_that_fails_is_lost_or_answers_for_another_puzzle_is_run_here() {
    let mishaps: [fn(&mut Cluster, &Task); 4] = [
        |cluster, task| {
            cluster.scheduler.on_delivery(2, task, Delivery::Failure("false".into()), cluster.now)
        },
        |cluster, _| cluster.wait(12, &[1, 3]),
        |cluster, task| {
            cluster.scheduler.on_heartbeat(2, vec![(task.clone(), 1)], cluster.now);
            cluster.wait(10, &[1, 2, 3]);
            // It makes progress on something else.
            cluster.scheduler.workers.get_mut(&2).unwrap().on_progress(cluster.now);
            cluster.wait(5, &[1, 2, 3]);
        },
        |cluster, task| {
            let stale = Delivery::Proof { stamp: 1, key: "0".repeat(32) };
            cluster.scheduler.on_delivery(2, task, stale, cluster.now);
        },
    ];
    for mishap in mishaps {
        let (mut cluster, task, _) = with_a_leased_proof();
        mishap(&mut cluster, &task);
        let errand = cluster.scheduler.next_proof(cluster.now).unwrap();
        cluster.scheduler.on_proved(&errand, Ok(errand.entry.prove()), Duration::ZERO, cluster.now);
        assert_eq!((cluster.found(), cluster.scheduler.shut_out.len()), (1, 0));
    }
}

#[test]
fn a_proof_that_no_other_worker_asks_for_is_run_here() {
    let mut cluster = Cluster::proving(Proofs::Workers, &[ONE_BOX]);
    (1..=2).for_each(|id| cluster.join(id, &["panels"]));
    let task = cluster.lease(1, 1).remove(0);
    cluster.finish(1, &task);
    cluster.wait(1, &[1, 2]);
    assert!(!cluster.scheduler.has_local_proof(cluster.now));
    cluster.wait(3, &[1, 2]);
    assert!(cluster.scheduler.next_proof(cluster.now).is_some());
}

#[test]
fn jobs_share_the_provers_by_cost() {
    let mut cluster = Cluster::with(&[BOXES, HEXES]);
    cluster.join(1, &["panels", "hexpack"]);
    let tasks = cluster.lease(1, 256);
    tasks.iter().filter(|task| task.1.index == 0).for_each(|task| cluster.finish(1, task));
    let mut prove = || {
        let errand = cluster.scheduler.next_proof(cluster.now).unwrap();
        let cost = Duration::from_millis(if &*errand.job == "0" { 100 } else { 10 });
        cluster.scheduler.on_proved(&errand, Ok(errand.entry.prove()), cost, cluster.now);
        errand.job
    };
    assert_eq!((0..22).filter(|_| &*prove() == "0").count(), 2);
}

#[test]
fn a_load_counts_only_while_it_is_the_latest_and_holds_up_no_other_job() {
    let mut cluster = Cluster::with(&[BOXES, ONE_BOX]);
    let (id, copy) =
        (JobId::from("0"), || Ok(Cluster::with(&[BOXES]).scheduler.forget("0").unwrap()));
    cluster.join(1, &["panels"]);
    let [old, new] = [(); 2].map(|()| cluster.scheduler.begin_load(&id, Control::default()));
    cluster.scheduler.on_loaded(&id, old, copy());
    assert_eq!(Vec::from_iter(cluster.lease(1, 4).iter().map(|task| &*task.0)), ["1"]);

    cluster.scheduler.jobs.get_mut("0").unwrap().recovery.reload();
    cluster.scheduler.on_loaded(&id, new, copy());
    assert_eq!(cluster.scheduler.jobs["0"].recovery, Recovery::Due, "it came due meanwhile");

    let last = cluster.scheduler.begin_load(&id, Control::default());
    cluster.scheduler.forget("0");
    cluster.scheduler.on_loaded(&id, last, copy());
    assert!(!cluster.scheduler.knows("0"), "it was deleted meanwhile");
}
