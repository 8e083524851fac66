//! A calm cluster and its designers.

use serde_json::Value;

use crate::{
    LONG_SPEC, SHORT_SPEC, assert_calm,
    support::{Sandbox, cluster::Cluster, redis::Redis},
};

const ENDLESS: &str = "[[chapter]]\nlevels = 1\ndepth = \"deepest\"\neffort = 100000000";

#[test]
fn three_workers_and_redis_write_the_bytes_of_one_thread() {
    let (sandbox, redis) = (Sandbox::with_spec(LONG_SPEC), Redis::start());
    let cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    let _workers = ["a", "b", "c"].map(|name| cluster.worker(name));
    cluster.wait_until("three workers", |status| status.workers_connected == 3);
    let id = cluster.spawn("submit spec.toml --out out").wait().exits(0).stdout.trim().to_owned();
    assert_calm(&sandbox, "out");
    assert!(cluster.status().unwrap().workers.iter().all(|worker| worker.units_done > 0));

    assert_eq!(cluster.submit("spec.toml"), id, "the same spec joins the same job");
    cluster.spawn(&format!("fetch {id} --out fetched")).wait().exits(0);
    assert_calm(&sandbox, "fetched");
    assert_eq!(sandbox.read("fetched/report.html"), sandbox.read("out/report.html"));
    crate::support::wait_for("Redis to hold every key", || {
        (redis.query::<u32>(&format!("SCARD levelmill:{{{id}}}:keys")) == 132).then_some(())
    });

    cluster.spawn("status").wait().exits(0).says(&[
        &id,
        "135/135 levels, complete",
        "turned away",
        "3 workers",
    ]);
    let status: Value =
        serde_json::from_str(&cluster.spawn(&format!("status {id} --json")).wait().exits(0).stdout)
            .unwrap();
    assert_eq!(
        (&status["jobs"][0]["state"], &status["jobs"][0]["chapters"][0]["found"]),
        (&"finished".into(), &120.into())
    );
}

#[test]
fn a_cancelled_campaign_can_be_fetched_resumed_and_deleted() {
    let sandbox = Sandbox::with_spec(LONG_SPEC);
    let mut cluster = Cluster::start(&sandbox, "--data data");
    let id = cluster.submit("spec.toml");
    cluster.spawn(&format!("delete {id}")).wait().exits(2).says(&["cancel it first"]);
    cluster.spawn(&format!("cancel {id}")).wait().exits(0);
    cluster.restart();
    assert_eq!(cluster.status().unwrap().jobs[0].state, "cancelled");
    cluster.spawn(&format!("fetch {id} --out out")).wait().exits(3).says(&["cancelled"]);

    let _worker = cluster.spawn("worker");
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
    assert_calm(&sandbox, "out");
    cluster.spawn(&format!("delete {id}")).wait().exits(0);
    cluster.restart();
    assert_eq!(cluster.status().unwrap().jobs, []);
    for command in ["status", "cancel", "delete", "fetch --out x"] {
        cluster.spawn(&format!("{command} {id}")).wait().exits(2).says(&["no campaign"]);
    }
}

#[test]
fn campaigns_side_by_side_get_a_fair_share() {
    let sandbox = Sandbox::with_spec(ENDLESS);
    sandbox.write("many.toml", "[[chapter]]\nlevels = 20000\ndepth = [12, 20]\nsize = [7, 7]");
    sandbox.write("short.toml", SHORT_SPEC);
    let cluster = Cluster::start(&sandbox, "--data data");
    cluster.submit("spec.toml");
    cluster.submit("many.toml");
    let _worker = cluster.worker("one");
    let effort = |job: &levelmill_proto::JobStatus| job.chapters[0].effort;
    let status = cluster
        .wait_until("some work", |status| status.jobs.iter().map(effort).sum::<u64>() > 3_000);
    assert!(
        status.jobs.iter().all(|job| effort(job) > 900 && job.seconds_left.is_some()),
        "{status:?}"
    );
    cluster.spawn("submit short.toml --out late").wait().exits(0);
}

#[test]
fn a_hunt_on_the_cluster_is_complete_when_its_time_ends() {
    let sandbox = Sandbox::with_spec("[[chapter]]\nlevels = 1\ndepth = \"deepest\"");
    let cluster = Cluster::start(&sandbox, "--data data");
    let _worker = cluster.worker("one");
    let id = cluster.submit("spec.toml --time-limit 1h");
    cluster.wait_for_levels(1);
    cluster.spawn("submit spec.toml --time-limit 300ms --out out").wait().exits(0);
    cluster.spawn(&format!("fetch {id} --out again")).wait().exits(0);
    assert_eq!(sandbox.read("again/campaign.json"), sandbox.read("out/campaign.json"));
    cluster.wait_until("the worker to be told", |status| status.workers[0].state == "idle");
}

#[test]
fn a_worker_waits_for_its_coordinator_and_a_batch_worker_ends() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    let mut cluster = Cluster::start(&sandbox, "--data data");
    cluster.submit("spec.toml");
    // Frozen, it keeps its port, so no stranger can be there.
    cluster.coordinator.signal(nix::sys::signal::Signal::SIGSTOP);
    let mut worker = cluster.spawn("worker");
    worker.line_after("waiting for it");
    cluster.restart();
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
    cluster.spawn("worker --exit-when-idle 200ms").wait().exits(0);
}

#[test]
fn a_coordinator_that_is_gone_is_named() {
    // Bound but not listening, so that it refuses and no other test's server can take the port.
    let (sandbox, socket) = (Sandbox::new(), tokio::net::TcpSocket::new_v4().unwrap());
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    sandbox.run(&format!("status --coordinator {url}")).exits(4).says(&["cannot reach", &url]);
    sandbox.run("status --coordinator ftp://127.0.0.1").exits(2).says(&["http://HOST:PORT"]);
}
