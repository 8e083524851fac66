//! Leases, shares and silences, on a clock that the tests move.

use levelmill_planner::{
    Arrival, Planner,
    plan::{Files, Plan},
};
use levelmill_registry::Registry;
use levelmill_testkit as testkit;

use super::*;

const REGISTRY: Registry = Registry::new(&[levelmill_panels::FAMILY, levelmill_hexpack::FAMILY]);
const BOXES: &str = "levels = 40; depth = [4, 6]";
const ONE_BOX: &str = "levels = 1; depth = 4";
const HEXES: &str = "family = 'hexpack'; levels = 40; depth = [3, 4]";

struct Cluster {
    scheduler: Scheduler,
    now: Now,
}

impl Cluster {
    /// The jobs are named "0", "1" and so on.
    fn with(jobs: &[&str]) -> Self {
        let mut scheduler = Scheduler::default();
        for (number, keys) in jobs.iter().enumerate() {
            let spec = testkit::spec(REGISTRY, &testkit::chapter_spec(keys));
            let plan = Arc::new(Plan::build(&spec, &Files::new(), REGISTRY).unwrap());
            let job = Job::new(Planner::new(plan, REGISTRY).unwrap(), Control::default());
            scheduler.install(number.to_string().into(), job);
        }
        Self { scheduler, now: Now::read() }
    }

    fn join(&mut self, id: WorkerId, families: &[&'static str]) {
        self.scheduler.join(id, &format!("w{id}"), 4, families.into(), self.now).unwrap();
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
        let arrival =
            Arrival::admit(testkit::report(REGISTRY, planner, task.1), planner.plan(), REGISTRY);
        self.scheduler.on_delivery(
            id,
            task,
            Delivery::Result(Box::new(arrival.unwrap()), String::new()),
            self.now,
        );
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
        leased.len() == 40 && leased.iter().all(|(job, _)| &**job == "1"),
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
    assert_eq!(cluster.scheduler.workers_connected(), 2);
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
fn a_unit_that_fails_goes_to_other_workers_and_then_waits() {
    let mut cluster = Cluster::with(&[ONE_BOX]);
    (1..=4).for_each(|id| cluster.join(id, &["panels"]));
    for id in 1..=3 {
        let task = cluster.lease(id, 1).remove(0);
        cluster.scheduler.on_delivery(id, &task, Delivery::Failure("oops".into()), cluster.now);
        assert_eq!(cluster.lease(id, 1), []);
    }
    assert_eq!(cluster.lease(4, 1), []);
    assert!(cluster.problem("0").unwrap().ends_with("failed on w1, w2, w3: oops"));
    cluster.scheduler.jobs.get_mut("0").unwrap().retry_failures();
    assert_eq!(cluster.lease(1, 1).len(), 1);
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
        Vec::from_iter(cluster.scheduler.jobs.values().map(|job| job.wants_reload)),
        [true, false]
    );
    let again = cluster.scheduler.join(2, "w1", 1, vec!["panels"], cluster.now);
    assert_eq!(again, Err(Refusal::ShutOut("it lied".into())));
}
