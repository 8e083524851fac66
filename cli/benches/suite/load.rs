//! Thousands of simulated workers against one real coordinator and Redis.
//!
//! Each has its own connection and speaks the real protocol. In place of searching, it waits and
//! answers with a real level from a campaign made beforehand. As in a job that is worth so many
//! workers, that is now and then a candidate, and else the best that the unit climbed to.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use levelmill_built_in::BUILT_IN;
use levelmill_kit::rng::Rng;
use levelmill_proto::{
    HeartbeatRequest, JoinRequest, LeaseRequest, ReportRequest, UnitProgress, UnitResult,
    unit_result, work_client::WorkClient,
};
use levelmill_spec::Fingerprints;
use serde_json::{Value, json};
use tokio::time::sleep_until;

use crate::{
    Options,
    measure::{cost_of, cpu_so_far, levels_made},
    support::{Sandbox, cluster::Cluster, redis::Redis},
};

const WORKERS: u32 = 10_000;
/// Twice a hunt's unit, so that two cores have room for the simulated workers too.
const UNIT_TIME: Duration = Duration::from_secs(3);
/// As for a real worker of one thread, whose reports put its heartbeats off.
const HEARTBEAT_EVERY: Duration = Duration::from_secs(16);
const BANK_LEVELS: usize = 6_000;
const UNITS_PER_FIND: u32 = 20;
const CHAPTER: &str = "[[chapter]]\npolish = false\ndepth = 12\nsize = [7, 7]";
const SAMPLE_EVERY: Duration = Duration::from_secs(10);

struct Crowd {
    url: String,
    families: HashMap<String, String>,
    /// For each level, the outcome of a unit that fails and of one that finds it.
    outcomes: Vec<[String; 2]>,
    results: AtomicU64,
}

pub fn run(options: &Options) {
    rlimit::increase_nofile_limit(1 << 16).unwrap();
    let sandbox = Sandbox::with_spec(&format!("{CHAPTER}\nlevels = {BANK_LEVELS}"));
    cost_of(&sandbox, "run spec.toml --out out");
    let outcome = |level: Value| {
        let elite = json!({"score": level["metrics"]["states"], "puzzle": level["puzzle"]});
        [(json!([]), elite), (json!([level]), Value::Null)].map(|(candidates, elite)| {
            let ticks = 90_000_000;
            json!({"candidates": candidates, "elite": elite, "deepest": 12, "turned_away": {}, "ticks": ticks})
                .to_string()
        })
    };
    let outcomes = levels_made(&sandbox).into_iter().map(outcome).collect();

    let redis = Redis::start();
    let cluster = Cluster::start(&sandbox, &format!("--redis {} --log-level warn", redis.url()));
    sandbox.write("load.toml", format!("{CHAPTER}\nlevels = {BANK_LEVELS}\neffort = 100000000"));
    cluster.submit("load.toml");
    let crowd = Arc::new(Crowd {
        url: cluster.url.clone(),
        families: Fingerprints::of(BUILT_IN).unwrap().listed(),
        outcomes,
        results: 0.into(),
    });
    for number in 0..WORKERS {
        cluster.runtime.spawn(work(crowd.clone(), number));
    }
    cluster.wait_until("every worker", |status| status.workers_connected == WORKERS);

    let counts = || {
        [
            crowd.results.load(Relaxed) as f64,
            cpu_so_far(&cluster.coordinator),
            cpu_so_far(&redis.process),
        ]
    };
    for _ in 0..options.seconds.unwrap_or(120) / SAMPLE_EVERY.as_secs() {
        let (began, before) = (Instant::now(), counts());
        std::thread::sleep(SAMPLE_EVERY);
        let (after, status) = (counts(), cluster.status().unwrap());
        let [results, coordinator, store] = [0, 1, 2].map(|at| after[at] - before[at]);
        println!(
            "load: {} workers, {:.0} results/s; a result costs the coordinator {:.0} µs and Redis {:.0} µs; they hold {:.0} and {:.0} MiB",
            status.workers_connected,
            results / began.elapsed().as_secs_f64(),
            1e6 * coordinator / results,
            1e6 * store / results,
            cluster.coordinator.mib("VmRSS"),
            redis.process.mib("VmRSS"),
        );
    }
    println!();
}

async fn work(crowd: Arc<Crowd>, number: u32) -> Result<(), tonic::Status> {
    let mut due = tokio::time::Instant::now() + UNIT_TIME * 4 * number / WORKERS;
    sleep_until(due).await;
    let mut client = WorkClient::new(
        tonic::transport::Endpoint::from_shared(crowd.url.clone()).unwrap().connect_lazy(),
    );
    let name = format!("simulated-{number}");
    let joining = JoinRequest {
        name,
        threads: 1,
        families: crowd.families.clone(),
        ..JoinRequest::default()
    };
    let worker = client.join(joining).await?.into_inner().worker;
    let (mut units, mut last_beat) = (Vec::new(), due - HEARTBEAT_EVERY * (number % 16) / 16);
    loop {
        if units.is_empty() {
            let request = LeaseRequest { worker, idle_threads: 1, effort: 0, wait_ms: 8_000 };
            units = client.lease(request).await?.into_inner().units;
        }
        due = (due + UNIT_TIME).max(tokio::time::Instant::now());
        if due >= last_beat + HEARTBEAT_EVERY {
            last_beat += HEARTBEAT_EVERY;
            sleep_until(last_beat).await;
            let held = units.iter().map(|unit| UnitProgress { key: unit.key.clone(), ticks: 1 });
            client
                .heartbeat(HeartbeatRequest { worker, units: held.collect(), wait_ms: 0 })
                .await?;
        }
        sleep_until(due).await;
        let answer = |unit: levelmill_proto::Unit| {
            let (slot, index) = unit.key.as_ref().map_or((0, 0), |key| (key.slot, key.index));
            let finds =
                Rng::new(u64::from(slot) << 32 | u64::from(index)).chance(1, UNITS_PER_FIND);
            let place = slot as usize + if finds { 0 } else { index as usize };
            let outcome = crowd.outcomes[place % BANK_LEVELS][usize::from(finds)].clone();
            let result = Some(unit_result::Result::Outcome(outcome));
            UnitResult { key: unit.key, stamp: unit.stamp, result }
        };
        let results: Vec<_> = units.into_iter().map(answer).collect();
        let count = results.len() as u64;
        let request = ReportRequest { worker, results, idle_threads: 1, effort: 0 };
        units = client.report(request).await?.into_inner().units;
        crowd.results.fetch_add(count, Relaxed);
    }
}
