//! Units that fail, are declined, or are lost with their workers.

use super::*;

impl Cluster {
    fn answer(&mut self, id: WorkerId, task: &Task, delivery: Delivery) {
        self.scheduler.on_delivery(id, task, delivery, self.now);
    }

    /// A new worker asks for four units and falls silent. Returns what it was given.
    fn lose_a_worker(&mut self, id: WorkerId) -> Vec<Task> {
        self.join(id, &["panels"]);
        let tasks = self.lease(id, 4);
        self.wait(12, &[]);
        tasks
    }
}

#[test]
fn a_unit_that_has_failed_on_three_workers_or_on_all_is_run_here() {
    for (workers, failures) in [(4, 3), (2, 2)] {
        let mut cluster = Cluster::with(&[ONE_BOX]);
        (1..=workers).for_each(|id| cluster.join(id, &["panels"]));
        for id in 1..=failures {
            assert!(cluster.scheduler.next_rerun(cluster.now).is_none());
            let task = cluster.lease(id, 1).remove(0);
            cluster.answer(id, &task, Delivery::Failure("oops".into()));
            assert_eq!(cluster.lease(id, 1), []);
        }
        assert_eq!(cluster.lease(workers, 1), []);
        let (rerun, token) = cluster.scheduler.next_rerun(cluster.now).unwrap();
        cluster.scheduler.on_rerun(&rerun, Ok(rerun.run(REGISTRY, &token)), cluster.now);
        assert!(cluster.scheduler.next_proof(cluster.now).is_some());
    }
}

#[test]
fn a_declined_unit_goes_only_to_a_larger_worker() {
    let mut cluster = Cluster::with(&[BOXES]);
    [1, 2].into_iter().for_each(|id| cluster.join(id, &["panels"]));
    let declined = cluster.lease(2, 4);
    declined.iter().for_each(|task| cluster.answer(2, task, Delivery::Declined));
    assert_eq!([cluster.lease(1, 4), cluster.lease(2, 4)], [[], []], "nor the job's others");
    assert!(cluster.problem("0").unwrap().contains("more than 2 GiB"));
    cluster.join(3, &["panels"]);
    assert_eq!((cluster.problem("0"), cluster.lease(3, 4)), (None, declined));
}

#[test]
fn only_a_unit_that_is_lost_by_itself_is_held_back() {
    let mut cluster = Cluster::with(&[ONE_BOX, ONE_BOX]);
    let both = cluster.lose_a_worker(1);
    assert_eq!((both.len(), &cluster.lose_a_worker(2)), (2, &both));
    assert_eq!([cluster.lose_a_worker(3), cluster.lose_a_worker(4)], [&both[..1], &both[..1]]);
    assert!(cluster.problem("0").unwrap().contains("4 workers died or hung"));

    cluster.join(5, &["panels"]);
    assert_eq!(cluster.lease(5, 4), both[1..]);
    cluster.finish(5, &both[1]);
    assert_eq!((cluster.lease(5, 4), cluster.problem("1")), (vec![], None));
    cluster.scheduler.jobs.get_mut("0").unwrap().retry_failures();
    assert_eq!(cluster.lease(5, 4), both[..1]);
}

#[test]
fn a_job_whose_units_all_kill_stops_being_leased() {
    let mut cluster = Cluster::with(&[BOXES]);
    assert_eq!((1..99).take_while(|&id| !cluster.lose_a_worker(id).is_empty()).count(), 8);
}

#[test]
fn a_worker_that_comes_back_clears_its_units() {
    let mut cluster = Cluster::with(&[ONE_BOX]);
    cluster.join(1, &["panels"]);
    let task = cluster.lease(1, 1).remove(0);
    for ticks in 1..9 {
        cluster.wait(12, &[]);
        cluster.join(1, &["panels"]);
        cluster.scheduler.on_heartbeat(1, vec![(task.clone(), ticks)], cluster.now);
    }
    assert!(!cluster.scheduler.jobs["0"].setbacks.is_suspect(task.1));
}

#[test]
fn a_cancel_stops_the_proofs_here_and_resuming_begins_them_again() {
    let mut cluster = Cluster::with(&[ONE_BOX]);
    cluster.join(1, &["panels"]);
    let task = cluster.lease(1, 1).remove(0);
    cluster.finish(1, &task);
    let stopped = cluster.scheduler.next_proof(cluster.now).unwrap();
    for cancelled in [true, false] {
        let control = Control { cancelled, ..Control::default() };
        cluster.scheduler.jobs.get_mut("0").unwrap().set_control(control);
        assert_eq!(cluster.scheduler.has_local_proof(cluster.now), !cancelled);
    }
    let again = cluster.scheduler.next_proof(cluster.now).unwrap();
    assert!(stopped.token.is_cancelled() && !again.token.is_cancelled());
    drop(cluster.scheduler.forget("0"));
    assert!(again.token.is_cancelled(), "so does a delete");
}

#[test]
fn a_unit_that_hangs_every_worker_of_a_small_cluster_is_named() {
    let mut cluster = Cluster::with(&[ONE_BOX]);
    [1, 2].into_iter().for_each(|id| cluster.join(id, &["panels"]));
    for id in [1, 2] {
        assert_eq!(cluster.problem("0"), None);
        let task = cluster.lease(id, 1).remove(0);
        cluster.scheduler.on_heartbeat(id, vec![(task, 1)], cluster.now);
        [10, 5].into_iter().for_each(|seconds| cluster.wait(seconds, &[1, 2]));
    }
    assert!(cluster.problem("0").unwrap().contains("2 workers died or hung"));
}
