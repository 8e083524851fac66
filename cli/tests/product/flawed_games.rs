//! A bug in a family costs neither the fleet nor the campaign.

use levelmill_proto::StatusReply;

use crate::{
    flawed,
    support::{cluster::Cluster, wait_for},
};

/// Returns what `status` then says.
fn ends_in_the_bytes_of_one_thread(flaw: &str) -> String {
    let sandbox = flawed(flaw, 12);
    let cluster = Cluster::start(&sandbox, "--data data");
    let mut workers = ["a", "b"].map(|name| cluster.worker(name));
    cluster.spawn("submit spec.toml --out out").wait_through_panics().exits(0);
    assert!(workers.iter_mut().all(|worker| worker.is_running()));
    assert!(cluster.coordinator.stderr().contains("a bug in the family"));
    sandbox.spawn("run spec.toml --out calm --threads 1").wait_through_panics().exits(0);
    assert_eq!(sandbox.read("out/campaign.json"), sandbox.read("calm/campaign.json"));
    sandbox.run("verify out").exits(0);
    let status = cluster.spawn("status").wait().exits(0).stdout;
    assert!(!status.contains("shut out"), "{status}");
    status
}

#[test]
fn a_unit_that_always_panics_counts_as_having_found_nothing() {
    let status = ends_in_the_bytes_of_one_thread("panics");
    assert!(status.contains("a bug: the search panicked: an unlucky draw"), "{status}");
}

#[test]
fn a_result_that_is_refused_through_a_bug_shuts_nobody_out() {
    let status = ends_in_the_bytes_of_one_thread("lossy");
    assert!(status.contains("a bug: a witness fails"), "{status}");
}

#[test]
fn a_unit_that_kills_its_workers_is_held_back_and_other_jobs_go_on() {
    let sandbox = flawed("fatal", 1);
    // One unit in all.
    sandbox.write("spec.toml", sandbox.read("spec.toml") + "\neffort = 20");
    let cluster = Cluster::start(&sandbox, "--data data");
    let id = cluster.submit("spec.toml");
    let (mut worker, mut deaths) = (cluster.worker("w0"), 0);
    let problem = |status: StatusReply| status.jobs.into_iter().find(|job| job.id == id)?.problem;
    let problem = wait_for("the unit to be held back", || {
        if !worker.is_running() {
            deaths += 1;
            worker = cluster.worker(&format!("w{deaths}"));
        }
        problem(cluster.status()?)
    });
    assert!(
        problem.contains("level 1 of \"Walks\" waits") && problem.contains("w0, w1"),
        "{problem}"
    );
    cluster.spawn("submit sound.toml --out out").wait().exits(0);
    assert!(worker.is_running() && deaths <= 7, "{deaths}");

    cluster.submit("spec.toml");
    worker.wait().exits(70);
}
