//! What users have stored, as the releases wrote it. The fixtures are never regenerated.

use std::{fs, io::Read, path::Path};

use levelmill_kit::json::to_text;

use crate::{
    REGISTRY,
    impostor::{Impostor, brief_outcome},
    support::{Sandbox, cluster::Cluster, levels, redis::Redis},
};

fn fixture(name: &str) -> Vec<u8> {
    fixture_in("format-1", name)
}

fn fixture_in(folder: &str, name: &str) -> Vec<u8> {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let (bytes, mut plain) = (fs::read(fixtures.join(folder).join(name)).unwrap(), Vec::new());
    if !name.ends_with(".gz") {
        return bytes;
    }
    flate2::read::GzDecoder::new(&*bytes).read_to_end(&mut plain).unwrap();
    plain
}

/// One command a line, as a JSON list of its words.
fn redis_with(commands: &[u8]) -> Redis {
    let redis = Redis::start();
    for command in serde_json::Deserializer::from_slice(commands).into_iter() {
        let words: Vec<String> = command.unwrap();
        redis.command::<()>(&Vec::from_iter(words.iter().map(String::as_str)));
    }
    redis
}

#[test]
fn each_familys_campaign_verifies_and_its_spec_can_keep_it() {
    for family in ["panels", "sokoban", "interlock", "gates", "hexpack"] {
        assert!(REGISTRY.get(family).is_ok());
        let sandbox = Sandbox::new();
        sandbox.write("old.json", fixture(&format!("{family}.json")));
        sandbox.write(
            "spec.toml",
            [b"keep = \"old.json\"\n".to_vec(), fixture(&format!("{family}.toml"))].concat(),
        );
        sandbox.run("verify old.json").exits(0);
        sandbox.run("run spec.toml --out new").exits(0);
        assert_eq!(
            levels(&sandbox.json("new/campaign.json")),
            levels(&sandbox.json("old.json")),
            "{family}"
        );
    }
}

#[test]
fn a_data_folder_opens_and_its_unfinished_job_keeps_its_settled_levels() {
    let sandbox = Sandbox::new();
    sandbox.write("data/store.redb", fixture("store.redb.gz"));
    assert_resumes(&sandbox, &Cluster::start(&sandbox, "--data data"));
}

#[test]
fn a_redis_opens_with_its_unfinished_job_and_its_shut_out_worker() {
    let (sandbox, redis) = (Sandbox::new(), redis_with(&fixture("redis.jsonl")));
    let cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    cluster.worker("liar").wait().exits(4).says(&["shut out", "false candidate"]);
    assert_resumes(&sandbox, &cluster);
}

/// Both stores hold the job of `unfinished.toml`, with the levels of `unfinished.json` settled.
fn assert_resumes(sandbox: &Sandbox, cluster: &Cluster) {
    sandbox.write("spec.toml", fixture("unfinished.toml"));
    let old = levels(&serde_json::from_slice(&fixture("unfinished.json")).unwrap());
    let id = cluster.status().unwrap().jobs[0].id.clone();
    cluster.spawn(&format!("fetch {id} --out stored")).wait().exits(3);
    assert_eq!(levels(&sandbox.json("stored/campaign.json")), old);
    assert_eq!(cluster.submit("spec.toml"), id, "the same spec joins the stored job");

    let _worker = cluster.worker("later");
    cluster.spawn("submit spec.toml --out resumed").wait().exits(0);
    assert_eq!(levels(&sandbox.json("resumed/campaign.json"))[..old.len()], old);
    sandbox.run("verify resumed").exits(0);
}

#[test]
fn hunts_in_a_data_folder_come_back_whole_and_go_on() {
    let sandbox = Sandbox::new();
    sandbox.write("data/store.redb", fixture_in("hunts", "store.redb.gz"));
    assert_hunts_go_on(&sandbox, Cluster::start(&sandbox, "--data data"));
}

#[test]
fn hunts_in_a_redis_come_back_whole_and_go_on() {
    let (sandbox, redis) = (Sandbox::new(), redis_with(&fixture_in("hunts", "redis.jsonl.gz")));
    assert_hunts_go_on(&sandbox, Cluster::start(&sandbox, &format!("--redis {}", redis.url())));
    assert_eq!(redis.query::<u32>("GET levelmill:format"), 2);
}

/// Both stores hold the job of `finished.toml`, and that of `unfinished.toml` out of time.
fn assert_hunts_go_on(sandbox: &Sandbox, mut cluster: Cluster) {
    // A finished hunt runs again until its levels are proven.
    let status = cluster.wait_until("the loads and their proofs", |status| {
        status.jobs.iter().map(|job| &*job.state).eq(["finished", "out_of_time"])
    });
    assert!(status.jobs.iter().all(|job| job.complete));
    let chapters = |campaign: serde_json::Value| campaign["chapters"].clone();
    for (job, name) in status.jobs.iter().zip(["finished", "unfinished"]) {
        cluster.spawn(&format!("fetch {} --out {name}", job.id)).wait().exits(0);
        let old = serde_json::from_slice(&fixture_in("hunts", &format!("{name}.json"))).unwrap();
        assert_eq!(
            chapters(sandbox.json(&format!("{name}/campaign.json"))),
            chapters(old),
            "{name}"
        );
    }

    let (id, before) = (&status.jobs[1].id, &status.jobs[1].chapters[0]);
    sandbox.write("spec.toml", fixture_in("hunts", "unfinished.toml"));
    assert_eq!(&cluster.submit("spec.toml --time-limit 1h"), id);
    let worker = Impostor::join(&cluster, "later").unwrap();
    while cluster.status().unwrap().jobs[1].chapters[0].units < before.units + 6 {
        let unit = worker.lease(1).remove(0);
        assert!(u64::from(unit.key.as_ref().unwrap().index) >= before.units);
        worker.report(&unit, to_text(&brief_outcome(&unit))).unwrap();
    }
    let from_old_elites = worker.lease(4).iter().map(brief_outcome).map(|it| it.deepest).max();
    assert!(from_old_elites.unwrap() > before.best * 2 / 3, "no fresh start is so deep so soon");
    cluster.coordinator.terminate();
    cluster.restart();
    cluster.spawn(&format!("fetch {id} --out later")).wait().exits(0);
    sandbox.run("verify later").exits(0);
    let after = &cluster.status().unwrap().jobs[1].chapters[0];
    assert!(after.units == before.units + 6 && after.best >= before.best, "{after:?}");
}

#[test]
fn stores_of_format_2_give_their_campaign_and_its_alternatives() {
    let (sandbox, redis) = (Sandbox::new(), redis_with(&fixture_in("workshop", "redis.jsonl.gz")));
    sandbox.write("data/store.redb", fixture_in("workshop", "store.redb.gz"));
    for (out, store) in [("a", "--data data".into()), ("b", format!("--redis {}", redis.url()))] {
        let cluster = Cluster::start(&sandbox, &store);
        let status = cluster.wait_until("the load and its proofs", |status| {
            status.jobs.iter().map(|job| &*job.state).eq(["finished"])
        });
        cluster.spawn(&format!("fetch {} --out {out}", status.jobs[0].id)).wait().exits(0);
        for file in ["campaign.json", "alternatives.json"] {
            let old = fixture_in("workshop/first", file);
            let new = sandbox.json(&format!("{out}/{file}"));
            assert_eq!(levels(&new), levels(&serde_json::from_slice(&old).unwrap()), "{store}");
        }
    }
}
