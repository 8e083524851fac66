//! Getting out of a full Redis with levelmill's own commands.

use super::{store_up, stored_levels, wait_for_no_problem, wait_for_problem};
use crate::{
    LONG_SPEC, SHORT_SPEC,
    support::{Sandbox, cluster::Cluster, redis::Redis, wait_for},
};

fn states(cluster: &Cluster) -> Vec<String> {
    let is_loaded = |job: &levelmill_proto::JobStatus| job.state != "loading";
    let status = cluster.wait_until("the loads", |status| status.jobs.iter().all(is_loaded));
    status.jobs.into_iter().map(|job| job.state).collect()
}

#[test]
fn it_shows_with_nothing_to_write() {
    let (sandbox, redis) = (Sandbox::new(), Redis::start());
    let mut cluster =
        Cluster::start(&sandbox, &format!("--redis {} --http 127.0.0.1:0", redis.url()));
    redis.query::<()>("CONFIG SET maxmemory 1");
    wait_for_problem(&cluster, "is full");
    assert_eq!(store_up(&mut cluster), "0");
    cluster.restart();
    assert_eq!(store_up(&mut cluster), "0");
    redis.query::<()>("CONFIG SET maxmemory 0");
    wait_for_no_problem(&cluster);
    assert_eq!(store_up(&mut cluster), "1");
    assert_eq!(redis.query::<Vec<String>>("KEYS *"), ["levelmill:format"]);
}

#[test]
fn a_running_campaign_is_cancelled_for_good_then_fetched_and_deleted() {
    // Its hunt would take days.
    let spec = LONG_SPEC.replace("effort = 3500", "effort = 500000000");
    let (sandbox, redis) = (Sandbox::with_spec(&spec), Redis::start());
    let arguments = format!("--redis {}", redis.url());
    let (mut cluster, other) =
        (Cluster::start(&sandbox, &arguments), Cluster::start(&sandbox, &arguments));
    let (id, _worker) = (cluster.submit("spec.toml"), cluster.worker("one"));
    wait_for("a stored level", || (stored_levels(&redis, &id) > 0).then_some(()));
    redis.query::<()>("CONFIG SET maxmemory 1");
    wait_for_problem(&cluster, "cancel and delete");

    cluster.spawn(&format!("delete {id}")).wait().exits(2).says(&["cancel it first"]);
    cluster.spawn(&format!("cancel {id}")).wait().exits(0);
    assert_eq!(states(&cluster), ["cancelled"]);
    other.wait_until("the cancel", |status| status.jobs.iter().any(|job| job.state == "cancelled"));
    // An upgrade must not need room either.
    cluster.coordinator.kill();
    let stamp = "redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], 1)";
    redis.command::<()>(&["EVAL", stamp, "1", "levelmill:format"]);
    cluster.restart();
    assert_eq!(states(&cluster), ["cancelled"]);

    cluster.spawn(&format!("fetch {id} --out out")).wait().exits(3);
    cluster.spawn(&format!("delete {id}")).wait().exits(0);
    other.wait_until("the deletion", |status| status.jobs.is_empty());
    assert_eq!(states(&cluster), [""; 0]);
    assert_eq!(redis.query::<Vec<String>>(&format!("KEYS *{id}*")), [""; 0]);
}

#[test]
fn deleting_the_campaign_that_filled_it_lets_the_others_go_on() {
    let (sandbox, redis) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    sandbox
        .write("large.toml", "[[chapter]]\nfamily = \"hexpack\"\nlevels = 20000\ndepth = [3, 6]");
    let cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    let id = cluster.submit("large.toml");
    let memory: String = redis.query("INFO memory");
    let used = memory.lines().find_map(|line| line.strip_prefix("used_memory:")).unwrap();
    redis
        .query::<()>(&format!("CONFIG SET maxmemory {}", used.parse::<u64>().unwrap() + (2 << 20)));
    let _worker = cluster.worker("one");
    wait_for_problem(&cluster, "is full");
    cluster.spawn(&format!("cancel {id}")).wait().exits(0);
    cluster.spawn(&format!("delete {id}")).wait().exits(0);
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
}
