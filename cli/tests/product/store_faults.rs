//! Stores that crash, stall, fill up, forget, or are damaged.

mod data_folder;
mod failover;
mod full_redis;

use levelmill_kit::{digest::Digest, json::to_text};
use nix::sys::signal::Signal;

use crate::{
    LONG_SPEC, SHORT_SPEC, assert_calm,
    impostor::{Impostor, honest_outcome},
    support::{Sandbox, cluster::Cluster, redis::Redis, wait_for},
};

/// Runs the long job on Redis, with a fault once it is under way.
fn survives(fault: impl FnOnce(&mut Redis, &mut Cluster, &str)) {
    let (sandbox, mut redis) = (Sandbox::with_spec(LONG_SPEC), Redis::start());
    let mut cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    let (id, mut follower) =
        (cluster.submit("spec.toml"), cluster.spawn("submit spec.toml --out out"));
    follower.line_after(&id);
    let _worker = cluster.worker("one");
    wait_for("a stored level", || (stored_levels(&redis, &id) > 0).then_some(()));
    fault(&mut redis, &mut cluster, &id);
    follower.wait().exits(0);
    assert_calm(&sandbox, "out");
    wait_for("the store to be whole again", || (stored_levels(&redis, &id) == 132).then_some(()));
}

fn stored_levels(redis: &Redis, id: &str) -> u32 {
    redis.query(&format!("LLEN levelmill:{{{id}}}:settled"))
}

fn wait_for_problem(cluster: &Cluster, phrase: &str) {
    cluster.wait_until(phrase, |status| {
        status.store_problem.as_ref().is_some_and(|problem| problem.contains(phrase))
    });
}

fn wait_for_no_problem(cluster: &Cluster) {
    cluster.wait_until("the store to be back", |status| status.store_problem.is_none());
}

/// For a coordinator that was given `--http`.
fn store_up(cluster: &mut Cluster) -> String {
    let url = cluster.coordinator.line_after("dashboard on ");
    let text = ureq::get(format!("{url}/metrics")).call().unwrap().into_body().read_to_string();
    text.unwrap().lines().find_map(|line| line.strip_prefix("levelmill_store_up ")).unwrap().into()
}

#[test]
fn redis_restarts_without_its_last_writes() {
    survives(|redis, cluster, id| {
        let earlier = redis.snapshot();
        wait_for("more stored levels", || (stored_levels(redis, id) == 132).then_some(()));
        redis.process.kill();
        wait_for_problem(cluster, "Redis");
        redis.restart_from(&earlier);
        cluster.coordinator.line_after("lost or changed part of a job");
    });
}

#[test]
fn a_finished_job_gives_redis_back_the_levels_that_it_lost() {
    let (sandbox, mut redis) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    let cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    let id = cluster.submit("spec.toml");
    let earlier = redis.snapshot();
    let mut worker = cluster.worker("one");
    wait_for("every level", || (stored_levels(&redis, &id) == 10).then_some(()));
    worker.terminate();
    redis.restart_from(&earlier);
    wait_for("the store to be whole again", || (stored_levels(&redis, &id) == 10).then_some(()));
    cluster.spawn(&format!("fetch {id} --out out")).wait().exits(0);
}

#[test]
fn redis_stalls() {
    survives(|redis, cluster, _| {
        redis.process.signal(Signal::SIGSTOP);
        wait_for_problem(cluster, "does not answer");
        redis.process.signal(Signal::SIGCONT);
    });
}

#[test]
fn redis_is_full() {
    survives(|redis, cluster, _| {
        redis.query::<()>("CONFIG SET maxmemory 1");
        wait_for_problem(cluster, "raise its maxmemory");
        cluster.spawn("status").wait().exits(0).says(&["is full"]);
        redis.query::<()>("CONFIG SET maxmemory 0");
    });
}

#[test]
fn redis_comes_back_empty() {
    survives(|redis, cluster, _| {
        redis.query::<()>("FLUSHALL");
        cluster.coordinator.line_after("the store has lost a job");
    });
}

#[test]
fn redis_and_the_coordinator_both_forget_and_the_designer_submits_again() {
    survives(|redis, cluster, _| {
        cluster.coordinator.kill();
        redis.query::<()>("FLUSHALL");
        cluster.restart();
    });
}

#[test]
fn a_redis_that_could_lose_data_or_has_another_format_is_named() {
    let (sandbox, redis) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    let run = || sandbox.run(&format!("run spec.toml --out out --redis {}", redis.url()));
    redis.query::<()>("CONFIG SET appendonly no");
    run().exits(0).says(&["append-only"]);
    redis.query::<()>("SET levelmill:format 3");
    run().exits(4).says(&["format 3", "upgrade"]);
    redis.query::<()>("CONFIG SET maxmemory-policy allkeys-lru maxmemory 1gb");
    run().exits(4).says(&["noeviction"]);
}

#[test]
fn a_stored_job_that_is_damaged_is_named_and_can_be_deleted() {
    let (sandbox, redis) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    let mut cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    let id = cluster.submit("spec.toml");
    redis.query::<()>(&format!("SET levelmill:{{{id}}}:plan rubbish"));
    cluster.restart();
    cluster
        .spawn("submit spec.toml --out out")
        .wait()
        .exits(4)
        .says(&["cannot be loaded", "delete"]);
    cluster.spawn(&format!("delete {id}")).wait().exits(0);
    let _worker = cluster.worker("one");
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
}

#[test]
fn a_store_that_has_settled_another_level_has_its_way() {
    let (sandbox, redis) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    let cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    let id = cluster.submit("spec.toml");
    let worker = Impostor::join(&cluster, "first").unwrap();
    let unit = worker.lease(1).remove(0);
    worker.report(&unit, to_text(&honest_outcome(&unit))).unwrap();
    wait_for("a stored level", || (stored_levels(&redis, &id) == 1).then_some(()));
    // As another coordinator would have stored a gap there.
    let gap = r#"{"placed":null,"stats":{"units":1,"ticks":1,"deepest":0,"turned_away":{}}}"#;
    redis.command::<()>(&["LSET", &format!("levelmill:{{{id}}}:settled"), "0", gap]);
    let chain = Digest::of(&[b"", b""]).hex(16);
    redis.query::<()>(&format!("LSET levelmill:{{{id}}}:chains 0 {chain}"));
    cluster.wait_until("the gap", |status| status.jobs[0].chapters[0].gaps == 1);
    let _worker = cluster.worker("second");
    cluster.spawn("submit spec.toml --out out").wait().exits(3);
}

#[test]
fn a_job_that_the_store_will_not_give_is_named_and_can_be_deleted() {
    let (sandbox, redis) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    let mut cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    let id = cluster.submit("spec.toml");
    cluster.coordinator.kill();
    redis.query::<()>(&format!("SET levelmill:{{{id}}}:settled rubbish"));
    cluster.restart();
    cluster.spawn("status").wait().exits(0).says(&["loading", "WRONGTYPE"]);
    cluster.spawn(&format!("fetch {id} --out out")).wait().exits(4).says(&["WRONGTYPE"]);
    cluster.spawn(&format!("delete {id}")).wait().exits(0);
    assert_eq!(cluster.status().unwrap().jobs, []);
}
