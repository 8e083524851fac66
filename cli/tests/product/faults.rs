//! Workers and coordinators that die, freeze or are told to stop.

use levelmill_kit::rng::Rng;
use nix::sys::signal::Signal;

use crate::{
    LONG_SPEC, assert_calm,
    support::{Sandbox, cluster::Cluster, redis::Redis},
};

fn on_redis<'a>(sandbox: &'a Sandbox, redis: &Redis) -> Cluster<'a> {
    Cluster::start(sandbox, &format!("--redis {}", redis.url()))
}

fn wait_until_holding(cluster: &Cluster, name: &str) {
    cluster.wait_until("units in hand", |status| {
        status.workers.iter().any(|worker| worker.name == name && worker.units_held > 0)
    });
}

#[test]
fn killed_and_frozen_workers_lose_their_units_and_a_thawed_one_does_no_harm() {
    let (sandbox, redis) = (Sandbox::with_spec(LONG_SPEC), Redis::start());
    let cluster = on_redis(&sandbox, &redis);
    let follower = cluster.spawn("submit spec.toml --out out");
    let mut frozen = cluster.worker("frozen");
    wait_until_holding(&cluster, "frozen");
    frozen.signal(Signal::SIGSTOP);
    let mut killed = cluster.worker("killed");
    wait_until_holding(&cluster, "killed");
    killed.kill();
    cluster.wait_until("both to be given up on", |status| status.workers_connected == 0);

    let _steady = cluster.worker("steady");
    cluster.wait_for_levels(20);
    frozen.signal(Signal::SIGCONT);
    follower.wait().exits(0);
    assert_calm(&sandbox, "out");
    cluster.wait_until("the thawed worker to join again", |status| status.workers_connected == 2);
}

#[test]
fn sigterm_hands_work_back_and_ctrl_c_finishes_it() {
    // Each unit takes long enough to be caught in hand, and finds nothing.
    let sandbox =
        Sandbox::with_spec("[[chapter]]\nlevels = 50\ndepth = 100\npins = 1\neffort = 1000000");
    let redis = Redis::start();
    let cluster = on_redis(&sandbox, &redis);
    let stop = |name: &str, signals: &[Signal]| {
        let id = cluster.submit("spec.toml");
        let mut worker = cluster.spawn(&format!("worker --threads 4 --name {name}"));
        let is_busy = |worker: &levelmill_proto::WorkerStatus| worker.units_held >= 4;
        let before =
            cluster.wait_until("units in hand", |status| status.workers.iter().any(is_busy));
        for &signal in signals {
            worker.signal(signal);
            if signal == Signal::SIGINT {
                worker.line_after("finishing the units in hand");
            }
        }
        worker.wait().exits(0);
        let after = cluster.status().unwrap();
        assert_eq!(after.workers_connected, 0, "it said goodbye, so its units are free at once");
        let log = cluster.coordinator.stderr();
        let handed_back: u32 = log.rsplit_once("units=").unwrap().1.trim().parse().unwrap();
        for command in ["cancel", "delete"] {
            cluster.spawn(&format!("{command} {id}")).wait().exits(0);
        }
        (after.jobs[0].chapters[0].units - before.jobs[0].chapters[0].units, handed_back)
    };
    // A signal can come late, or between units, or while a lease is on its way.
    let tries = || 0..10;
    assert!(tries().any(|_| stop("preempted", &[Signal::SIGTERM]).1 > 0));
    assert!(tries().any(|_| stop("impatient", &[Signal::SIGINT, Signal::SIGINT]).1 > 0));
    assert!(tries().any(|_| matches!(stop("patient", &[Signal::SIGINT]), (4.., 0))));
}

#[test]
fn a_killed_coordinator_resumes_from_its_data_folder() {
    let sandbox = Sandbox::with_spec(LONG_SPEC);
    let mut cluster = Cluster::start(&sandbox, "--data data");
    let (follower, _worker) = (cluster.spawn("submit spec.toml --out out"), cluster.worker("one"));
    for levels in [10, 70, 133] {
        cluster.wait_for_levels(levels);
        cluster.restart();
    }
    assert!(cluster.status().unwrap().jobs[0].found() >= 10, "it did not start from nothing");
    follower.wait().exits(0);
    assert_calm(&sandbox, "out");
}

#[test]
fn two_coordinators_share_one_redis() {
    let (sandbox, redis) = (Sandbox::with_spec(LONG_SPEC), Redis::start());
    let clusters = [on_redis(&sandbox, &redis), on_redis(&sandbox, &redis)];
    let _workers = [clusters[0].worker("left"), clusters[1].worker("right")];
    for cluster in &clusters {
        cluster.wait_until("its worker", |status| status.workers_connected == 1);
    }
    let id = clusters[0].submit("spec.toml");
    clusters[1].spawn(&format!("status {id}")).wait().exits(0);
    for (cluster, folder) in clusters.iter().zip(["left", "right"]) {
        let status = cluster.wait_until("the end", |status| status.jobs[0].state == "finished");
        assert!(status.workers[0].units_done > 0);
        cluster.spawn(&format!("fetch {id} --out {folder}")).wait().exits(0);
        assert_calm(&sandbox, folder);
    }
}

#[test]
fn fifty_random_kills_end_in_the_same_bytes() {
    let (sandbox, mut redis) = (Sandbox::with_spec(LONG_SPEC), Redis::start());
    let mut cluster = on_redis(&sandbox, &redis);
    let mut follower = cluster.spawn("submit spec.toml --out out");
    let mut workers = [cluster.worker("w0"), cluster.worker("w1")];
    let mut rng = Rng::new(50);
    cluster.wait_for_levels(1);
    // A killed worker's units stay out for seconds, so the job outlasts the kills.
    for kill in 0..50 {
        // Not to wait for anything: it moves the kill to another point of the run.
        std::thread::sleep(std::time::Duration::from_millis(rng.below(60).into()));
        match rng.below(8) {
            0 | 1 => cluster.restart(),
            2 => redis.restart(),
            3 => follower = cluster.spawn("submit spec.toml --out out"),
            victim => {
                let worker = &mut workers[victim as usize % 2];
                *worker = cluster.worker(&format!("after-{kill}"));
                worker.line_after("joined");
            }
        }
    }
    follower.wait().exits(0);
    assert_calm(&sandbox, "out");
}

#[test]
fn exit_when_idle_counts_the_time_without_a_coordinator() {
    let sandbox = Sandbox::with_spec("[[chapter]]\nlevels = 1\ndepth = 'deepest'");
    let mut cluster = Cluster::start(&sandbox, "--data data");
    cluster.submit("spec.toml --time-limit 1h");
    let busy = cluster.spawn("worker --threads 1 --exit-when-idle 2s");
    cluster.wait_until("work", |status| status.workers.iter().any(|it| it.units_done > 0));
    cluster.coordinator.kill();
    let late = cluster.spawn("worker --threads 1 --exit-when-idle 1s");
    for worker in [busy, late] {
        worker.wait().exits(0).says(&["no coordinator has answered"]);
    }
}
