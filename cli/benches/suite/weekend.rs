//! A hunt of 100 million units: the size of its store, a restart, and a status.
//!
//! One simulated worker of 1,000 threads answers with the outcomes of a few real units. The hunt is
//! run to its full width, its checkpoint is moved on to near the end, and it is run from there.

use std::{fs, time::Instant};

use levelmill_built_in::BUILT_IN;
use levelmill_coordinator::store::{Batch, Cursor, EmbeddedStore, Store};
use levelmill_kit::json::to_text;
use levelmill_planner::UnitId;
use levelmill_proto::{
    JoinRequest, ReportRequest, Unit, UnitResult, unit_result, work_client::WorkClient,
};
use levelmill_spec::Fingerprints;
use levelmill_testkit as testkit;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{
    Options,
    measure::median,
    support::{Sandbox, cluster::Cluster},
};

const SPEC: &str = include_str!("../specs/panels-hunt-pins.toml");
const THREADS: u32 = 1_000;
const UNITS: u32 = 100_000_000;
const STRETCH: u32 = 60_000;

pub fn run(_: &Options) {
    let chapter = testkit::spec(BUILT_IN, SPEC).chapters.remove(0);
    let outcome = |seed| to_text(&testkit::unit(BUILT_IN, &chapter, 0, seed, 200));
    let outcomes: Vec<_> = (0..100).into_par_iter().map(outcome).collect();
    let sandbox = Sandbox::with_spec(SPEC);
    let store_size = || fs::metadata(sandbox.path("data/store.redb")).unwrap().len() as f64 / 1e6;

    let mut cluster = Cluster::start(&sandbox, "--data data");
    let id = cluster.submit("spec.toml --time-limit 60h");
    feed(&cluster, &outcomes, STRETCH);
    println!("weekend: the store has {:.1} MB after {STRETCH} units", store_size());
    cluster.coordinator.terminate();
    cluster.runtime.block_on(move_on(&sandbox, &id, UNITS - STRETCH));
    cluster.restart();
    feed(&cluster, &outcomes, UNITS);
    let (size, memory) = (store_size(), cluster.coordinator.mib("VmRSS"));

    let began = Instant::now();
    cluster.restart();
    let restart = began.elapsed();
    let status = cluster.wait_until("the job", |status| status.jobs[0].state == "running");
    let time_status = |_| {
        let began = Instant::now();
        cluster.status().unwrap();
        began.elapsed().as_secs_f64() * 1e3
    };
    println!(
        "weekend: after {} units the store has {size:.1} MB and the coordinator {memory:.0} MiB; a restart takes {restart:.2?} and a status {:.2} ms\n",
        status.jobs[0].chapters[0].units,
        median((0..21).map(time_status).collect()),
    );
}

/// Answers units, the later ones first, until it is given this one.
fn feed(cluster: &Cluster, outcomes: &[String], last: u32) {
    cluster.wait_until("the job", |status| status.jobs[0].state == "running");
    let mut client = WorkClient::new(cluster.channel.clone());
    let families = Fingerprints::of(BUILT_IN).unwrap().listed();
    let joining =
        JoinRequest { name: "many".into(), threads: THREADS, families, ..Default::default() };
    let worker = cluster.runtime.block_on(client.join(joining)).unwrap().into_inner().worker;
    let index = |unit: &Unit| unit.key.as_ref().unwrap().index;
    let mut units = Vec::new();
    while units.first().is_none_or(|unit| index(unit) < last) {
        let answer = |unit: Unit| {
            let outcome = outcomes[index(&unit) as usize % outcomes.len()].clone();
            let result = Some(unit_result::Result::Outcome(outcome));
            UnitResult { key: unit.key, stamp: unit.stamp, result }
        };
        let results = units.into_iter().rev().map(answer).collect();
        let request = ReportRequest { worker, results, idle_threads: THREADS, effort: 0 };
        units = cluster.runtime.block_on(client.report(request)).unwrap().into_inner().units;
    }
}

async fn move_on(sandbox: &Sandbox, id: &str, read: u32) {
    let store = EmbeddedStore::open(&sandbox.path("data")).await.unwrap();
    let mut from = Cursor::default();
    let mut checkpoint = loop {
        let page = store.read(id, from).await.unwrap();
        assert!(page.next != from, "the hunt has no checkpoint");
        let mut records = page.results.iter().map(|it| serde_json::from_str::<Value>(it).unwrap());
        match records.find(|record| record.get("position").is_some()) {
            Some(checkpoint) => break checkpoint,
            None => from = page.next,
        }
    };
    checkpoint["position"] = json!({"read": read, "spent": 1_500 * u64::from(read), "epochs": []});
    checkpoint["stats"]["units"] = json!(read);
    let checkpoints = vec![(UnitId { slot: 0, index: read }, checkpoint.to_string())];
    store.write(id, Batch { checkpoints, ..Batch::default() }).await.unwrap();
}
