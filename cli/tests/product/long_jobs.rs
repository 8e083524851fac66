//! A job's age must not show in the store, and a job that has stopped must not stay in memory.

use std::{fs, time::Duration};

use levelmill_coordinator::{Access, Coordinator, Options, Proofs, store::RedisStore};
use levelmill_kit::json::to_text;
use levelmill_spec::Fingerprints;
use nix::sys::signal::Signal;

use crate::{
    REGISTRY, SHORT_SPEC,
    impostor::{Impostor, brief_outcome},
    support::{Sandbox, cluster::Cluster, redis::Redis, wait_for},
};

const HUNT: &str =
    "[[chapter]]\nlevels = 3\ndepth = \"deepest\"\neffort = 100000000\nhunt_width = 16";
const HOPELESS: &str = "[[chapter]]\nlevels = 1\ndepth = 60\neffort = 100000000";

fn units_read(cluster: &Cluster) -> u64 {
    let status = cluster.status().unwrap();
    status.jobs[0].chapters.first().map_or(0, |chapter| chapter.units)
}

fn run_units(cluster: &Cluster, name: &str, until: u64) {
    let worker = Impostor::join(cluster, name).unwrap();
    while units_read(cluster) < until {
        for unit in worker.lease(4) {
            worker.report(&unit, to_text(&brief_outcome(&unit))).unwrap();
        }
    }
}

#[test]
fn a_long_hunt_and_a_hopeless_slot_keep_few_results_and_restart_where_they_were() {
    for spec in [HUNT, HOPELESS] {
        let (sandbox, redis) = (Sandbox::with_spec(spec), Redis::start());
        let mut cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
        let id = cluster.submit("spec.toml");
        run_units(&cluster, "one", 800);
        let before = cluster.status().unwrap().jobs.remove(0).chapters;
        cluster.coordinator.terminate();
        let kept: u32 = redis.query(&format!("HLEN levelmill:{{{id}}}:results"));
        assert!((1..=260).contains(&kept), "{kept}");
        cluster.restart();
        cluster.wait_until("the load", |status| status.jobs[0].chapters == before);
    }
}

#[test]
fn a_slots_checkpoint_goes_with_a_worker_that_is_shut_out() {
    let sandbox = Sandbox::with_spec(HOPELESS);
    let cluster = Cluster::start(&sandbox, "--data data");
    cluster.submit("spec.toml");
    run_units(&cluster, "rogue", 4);
    run_units(&cluster, "sound", 100);
    let rogue = Impostor::join(&cluster, "rogue").unwrap();
    rogue.report(&rogue.lease(1)[0], "rubbish".into()).unwrap();
    wait_for("its results to go", || (units_read(&cluster) == 0).then_some(()));
}

#[test]
fn a_redis_that_comes_back_empty_is_given_a_hunts_best() {
    let (sandbox, redis) = (Sandbox::with_spec(HUNT), Redis::start());
    let mut cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    let id = cluster.submit("spec.toml");
    run_units(&cluster, "one", 20);
    cluster.spawn(&format!("fetch {id} --out before")).wait().exits(0);
    redis.query::<()>("FLUSHALL");
    let floors = format!("HLEN levelmill:{{{id}}}:floors");
    wait_for("the checkpoint", || (redis.query::<u32>(&floors) == 1).then_some(()));
    cluster.restart();
    cluster.spawn(&format!("fetch {id} --out after")).wait().exits(0);
    assert_eq!(sandbox.read("after/campaign.json"), sandbox.read("before/campaign.json"));
}

#[test]
fn a_finished_campaign_leaves_memory_and_is_loaded_only_for_its_file() {
    let hunt = "[[chapter]]\nlevels = 1\ndepth = \"deepest\"\neffort = 300";
    let (sandbox, redis) = (Sandbox::with_spec(&format!("{SHORT_SPEC}{hunt}")), Redis::start());
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let address = runtime.block_on(async {
        let options = Options {
            registry: *REGISTRY,
            fingerprints: Fingerprints::of(*REGISTRY).unwrap(),
            adopts_stored_jobs: true,
            proofs: Proofs::Local,
            shelve_after: Duration::from_secs(1),
        };
        let store = Box::new(RedisStore::new(&redis.url()).unwrap());
        let coordinator = Coordinator::start(store, options).await.unwrap();
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(
            levelmill_coordinator::serve(&coordinator, listener, &Access::default(), None).unwrap(),
        );
        address
    });
    let spawn = |command: &str| sandbox.spawn(&format!("{command} --coordinator http://{address}"));
    let _worker = spawn("worker --threads 1");
    let id = spawn("submit spec.toml --out out").wait().exits(0).stdout.trim().to_owned();
    let summary = format!("levelmill:{{{id}}}:summary");
    let wait_for_shelving =
        || wait_for("the summary", || redis.query::<Option<String>>(&format!("GET {summary}")));
    wait_for_shelving();
    redis.query::<()>(&format!("DEL {summary}"));
    let again = spawn(&format!("fetch {id} --out again")).wait();
    assert!(!again.exits(0).stderr.contains("has not ended"));
    assert_eq!(sandbox.read("again/campaign.json"), sandbox.read("out/campaign.json"));
    wait_for_shelving();

    // Only a load would notice this.
    redis.query::<()>(&format!("SET levelmill:{{{id}}}:plan rubbish"));
    let later = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    later.spawn("status").wait().exits(0).says(&["11/11 levels, complete"]);
    spawn("status").wait().exits(0).says(&["11/11 levels, complete"]);
    spawn(&format!("fetch {id} --out never")).wait().exits(4).says(&["cannot be loaded"]);
}

#[test]
fn deleting_a_campaign_shrinks_the_data_folder() {
    let sandbox =
        Sandbox::with_spec("[[chapter]]\nfamily = \"hexpack\"\nlevels = 1500\ndepth = [3, 6]");
    let cluster = Cluster::start(&sandbox, "--data data");
    let _worker = cluster.spawn("worker");
    let id = cluster.spawn("submit spec.toml --out out").wait().exits(0).stdout.trim().to_owned();
    let size = || fs::metadata(sandbox.path("data/store.redb")).unwrap().len();
    let before = size();
    cluster.spawn(&format!("delete {id}")).wait().exits(0);
    assert!(size() < before / 4, "{} of {before} bytes are left", size());
}

#[test]
fn the_liveness_check_answers_while_the_store_is_opened() {
    let (sandbox, mut redis) = (Sandbox::new(), Redis::start());
    redis.process.signal(Signal::SIGSTOP);
    let mut coordinator = sandbox.spawn(&format!(
        "coordinator --listen 127.0.0.1:0 --http 127.0.0.1:0 --redis {}",
        redis.url()
    ));
    let url = coordinator.line_after("opening the store; /healthz answers on ");
    let get = |path: &str| ureq::get(format!("{url}{path}")).call();
    get("/healthz").unwrap();
    assert!(matches!(get("/metrics"), Err(ureq::Error::StatusCode(503))));
    redis.process.signal(Signal::SIGCONT);
    coordinator.line_after("dashboard on ");
    wait_for("the metrics", || get("/metrics").ok());
}
