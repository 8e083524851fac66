//! What users have stored, as the first release wrote it. The fixtures are never regenerated.

use std::{fs, io::Read, path::Path};

use crate::{
    REGISTRY,
    support::{Sandbox, cluster::Cluster, levels, redis::Redis},
};

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name))
        .unwrap()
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
    let mut store = Vec::new();
    flate2::read::GzDecoder::new(&*fixture("store.redb.gz")).read_to_end(&mut store).unwrap();
    sandbox.write("data/store.redb", store);
    assert_resumes(&sandbox, &Cluster::start(&sandbox, "--data data"));
}

#[test]
fn a_redis_opens_with_its_unfinished_job_and_its_shut_out_worker() {
    let (sandbox, redis) = (Sandbox::new(), Redis::start());
    // One command a line, as a JSON list of its words.
    for command in serde_json::Deserializer::from_slice(&fixture("redis.jsonl")).into_iter() {
        let words: Vec<String> = command.unwrap();
        redis.command::<()>(&Vec::from_iter(words.iter().map(String::as_str)));
    }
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
