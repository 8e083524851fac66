//! Every process stays within its memory budget, and no result depends on it.

use levelmill_proto::StatusReply;

use crate::{
    flawed,
    support::{Sandbox, cluster::Cluster, huge::GATES_SPEC, process::Process, wait_for},
};

fn problem(cluster: &Cluster) -> String {
    let of = |status: StatusReply| status.jobs.into_iter().find_map(|job| job.problem);
    wait_for("a problem", || of(cluster.status()?))
}

#[track_caller]
fn assert_within(process: &Process, mib: f64) {
    let peak = process.mib("VmHWM");
    assert!(peak > 0.0 && peak <= mib, "it has taken {peak} MiB");
}

#[test]
fn a_job_that_no_worker_has_room_for_is_named_and_holds_up_no_other() {
    let sandbox = Sandbox::with_spec(GATES_SPEC);
    sandbox.write("short.toml", crate::SHORT_SPEC);
    let cluster = Cluster::start(&sandbox, "--data data");
    cluster.submit("spec.toml");
    let worker = cluster.spawn("worker --threads 2 --memory 160MiB");
    let problem = problem(&cluster);
    for phrase in
        ["no worker has room", "more than 160 MiB", "--memory", "max_states from 50000000"]
    {
        assert!(problem.contains(phrase), "{problem}");
    }
    cluster.spawn("submit short.toml --out out").wait().exits(0);
    cluster.spawn("status").wait().exits(0).says(&["2 threads, 160 MiB"]);
    assert_within(&worker, 160.0);
}

#[test]
fn large_units_take_turns_on_a_worker_that_has_room_for_one() {
    let sandbox = flawed("large", 4);
    let cluster = Cluster::start(&sandbox, "--data data --memory 400MiB");
    cluster.submit("spec.toml");
    let small = cluster.spawn("worker --threads 2 --memory 128MiB");
    assert!(problem(&cluster).contains("no worker has room"));
    let large = cluster.spawn("worker --threads 4 --memory 400MiB");
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
    assert_within(&small, 128.0);
    assert_within(&large, 400.0);
    assert_within(&cluster.coordinator, 400.0);
    sandbox.run("run spec.toml --out calm --threads 1").exits(0);
    assert_eq!(sandbox.read("out/campaign.json"), sandbox.read("calm/campaign.json"));
}

#[test]
fn a_proof_that_the_coordinator_has_no_room_for_holds_only_its_job() {
    let sandbox = flawed("large", 1);
    let mut cluster = Cluster::start(&sandbox, "--data data --memory 128MiB");
    let id = cluster.submit("spec.toml");
    let _worker = cluster.worker("large");
    assert!(problem(&cluster).contains("no room to prove level 1"));
    cluster.spawn("submit sound.toml --out sound").wait().exits(0);
    cluster.spawn(&format!("fetch {id} --out out")).wait().exits(4).says(&["128 MiB"]);
    assert_within(&cluster.coordinator, 128.0);

    cluster.coordinator.terminate();
    let larger = Cluster::start(&sandbox, "--data data");
    larger.wait_until("the proof", |status| status.jobs.iter().all(|job| job.state == "finished"));
}

#[test]
fn run_says_when_it_has_no_room_and_heeds_a_ulimit() {
    let sandbox = flawed("large", 1);
    sandbox.run("run spec.toml --out out --memory 128MiB").exits(4).says(&["128 MiB", "--memory"]);
    sandbox.run("run spec.toml --out out").exits(0);
    sandbox.run("run spec.toml --out out --memory 128MiB").exits(4).says(&["its work is kept"]);
    sandbox
        .write("next.toml", "keep = 'out/campaign.json'\n".to_owned() + &sandbox.read("spec.toml"));
    sandbox.run("run next.toml --out next --memory 128MiB").exits(2).says(&["give it more memory"]);
    sandbox.run("run spec.toml --out out --memory 12").exits(2).says(&["at least 64 MiB"]);

    let mut capped = sandbox.program("prlimit");
    capped.arg("--data=629145600").arg(sandbox.command("").get_program());
    capped.args("run spec.toml --out capped --threads 1".split(' '));
    Process::spawn(&mut capped).wait().exits(4).says(&["needs more than 150 MiB"]);
}
