//! A cluster whose programs do not all have the same families.

use std::path::Path;

use crate::{
    SHORT_SPEC,
    impostor::Impostor,
    support::{BINARY, Sandbox, cluster::Cluster, process::Process, redis::Redis},
};

/// The first chapter names no family, so it is the program's own game.
const MIXED: &str = r#"
[[chapter]]
levels = 12
depth = [5, 30]

[[chapter]]
family = "panels"
levels = 4
depth = [4, 9]

[[chapter]]
levels = 2
depth = "deepest"
effort = 1500
"#;

/// A command of another program than the cluster's own.
fn other(sandbox: &Sandbox, cluster: &Cluster, program: &str, arguments: &str) -> Process {
    let mut command = sandbox.program(Path::new(BINARY).with_file_name(program));
    Process::spawn(command.args(arguments.split(' ')).args(["--coordinator", &cluster.url]))
}

#[test]
fn a_job_waits_for_a_worker_with_its_game_and_ends_in_the_bytes_of_one_thread() {
    let (sandbox, redis) = (Sandbox::of_game("klotski"), Redis::start());
    sandbox.write("spec.toml", MIXED);
    let mut cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    cluster.submit("spec.toml");
    let mut stranger =
        other(&sandbox, &cluster, "water-sort", "worker --name stranger --threads 1");
    assert!(stranger.line_after("will send none of its work").contains("water-sort"));
    let status = cluster.wait_until("the boxes", |status| status.jobs[0].chapters[1].units >= 4);
    assert_eq!(status.jobs[0].chapters[0].units, 0);
    assert_eq!(
        status.workers[0].families,
        ["gates", "hexpack", "interlock", "panels", "puzzlescript", "sokoban"]
    );
    cluster.spawn("status").wait().exits(0).says(&["no connected worker has the family `klotski`"]);

    let _workers = ["a", "b"].map(|name| cluster.worker(name));
    cluster.wait_for_levels(5);
    cluster.restart();
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
    sandbox.run("run spec.toml --out calm --threads 1").exits(0);
    assert_eq!(sandbox.read("out/campaign.json"), sandbox.read("calm/campaign.json"));
    let campaign = sandbox.json("out/campaign.json");
    assert_eq!(campaign["searches"], serde_json::json!({"klotski": 3001, "panels": 6}));
    sandbox.run("verify out").exits(0);
}

#[test]
fn a_spec_means_what_it_does_to_the_program_that_submits_it() {
    let sandbox = Sandbox::of_game("klotski");
    sandbox.write("short.toml", SHORT_SPEC);
    sandbox.write("plain.toml", "[[chapter]]\nlevels = 1\ndepth = 8");
    let cluster = Cluster::start(&sandbox, "--data data");
    cluster.submit("plain.toml");
    let follower = other(&sandbox, &cluster, "levelmill", "submit short.toml --out out");
    cluster.wait_until("both jobs", |status| status.jobs.len() == 2);
    // It can do nothing for the other job, and so it ends.
    other(&sandbox, &cluster, "levelmill", "worker --exit-when-idle 200ms").wait().exits(0);
    follower.wait().exits(0);
    assert_eq!(sandbox.json("out/campaign.json")["chapters"][0]["family"], "panels");
    other(&sandbox, &cluster, "water-sort", "submit plain.toml")
        .wait()
        .exits(2)
        .says(&["no family `water-sort`"]);
}

#[test]
fn stored_levels_that_no_longer_hold_are_made_afresh() {
    let (sandbox, redis) = (Sandbox::of_game("water-sort"), Redis::start());
    sandbox.write("spec.toml", "[[chapter]]\nlevels = 3\ndepth = [8, 10]");
    let run = |out: &str| {
        sandbox.run(&format!("run spec.toml --out {out} --redis {}", redis.url())).exits(0)
    };
    assert!(!run("first").stderr.contains("afresh") && !run("again").stderr.contains("afresh"));
    // What other rules would have stored: a solution that does not win under these.
    let key = redis.query::<Vec<String>>("KEYS *:settled").remove(0);
    let mut stored: serde_json::Value =
        serde_json::from_str(&redis.query::<String>(&format!("LINDEX {key} 1"))).unwrap();
    stored["placed"]["level"]["solution"].as_array_mut().unwrap().pop();
    redis.command::<()>(&["LSET", &key, "1", &stored.to_string()]);
    run("mended").says(&["rules have changed"]);
    assert_eq!(sandbox.read("mended/campaign.json"), sandbox.read("first/campaign.json"));
}

#[test]
fn a_worker_that_lists_no_families_is_known_by_its_one_fingerprint() {
    let sandbox = Sandbox::of_game("klotski");
    let cluster = Cluster::start(&sandbox, "--data data");
    let own = levelmill_spec::Fingerprints::of(*crate::REGISTRY).unwrap();
    // The second is from builds with an earlier search for panels, and without PuzzleScript.
    for (name, fingerprint) in [("current", own.built_in), ("older", "5-54434997412b06f2".into())] {
        Impostor::join_as(&cluster, name, fingerprint, [].into()).unwrap();
    }
    let workers = cluster.status().unwrap().workers;
    assert_eq!(workers[0].families.len(), 6);
    assert_eq!(workers[1].families, ["gates", "hexpack", "interlock", "sokoban"]);
}
