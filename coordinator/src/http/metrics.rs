//! Prometheus metrics. Each scrape reads the scheduler afresh, so a deleted campaign leaves no series.

use std::sync::atomic::AtomicU64;

use levelmill_proto::{ChapterStatus, JobStatus, StatusReply};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::ConstCounter,
        family::Family,
        gauge::{ConstGauge, Gauge},
        info::Info,
    },
    registry::Registry,
};

use crate::scheduler::{Counters, State};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Gauges<const LABELS: usize> = Family<[(&'static str, String); LABELS], Gauge<u64, AtomicU64>>;

pub fn text(status: &StatusReply, counters: Counters) -> String {
    let mut registry = Registry::with_prefix("levelmill");
    let release = Info::new([("version", env!("CARGO_PKG_VERSION"))]);
    registry.register("build", "The coordinator's release", release);
    register_cluster(&mut registry, status);
    register_totals(&mut registry, counters);
    register_campaigns(&mut registry, &status.jobs);
    let mut text = String::new();
    encode(&mut text, &registry).expect("a string takes any text");
    text
}

fn register_cluster(registry: &mut Registry, status: &StatusReply) {
    let workers =
        |state: &str| status.workers.iter().filter(|worker| worker.state == state).count() as u64;
    let held_up = status.jobs.iter().filter(|job| job.problem.is_some()).count() as u64;
    for (name, help, value) in [
        ("backlog", "Threads that the running campaigns could keep busy", status.backlog),
        ("workers", "Workers connected", status.workers_connected.into()),
        ("threads", "Search threads of the connected workers", status.threads.into()),
        ("workers_hung", "Workers whose units make no progress", workers("hung")),
        ("workers_shut_out", "Workers shut out for a false result", workers("shut_out")),
        ("store_up", "Whether the store answers", status.store_problem.is_none().into()),
        ("campaigns_held_up", "Campaigns that have a problem", held_up),
    ] {
        registry.register(name, help, ConstGauge::new(value));
    }
}

fn register_totals(registry: &mut Registry, counters: Counters) {
    let help = "Work returned; one effort is about a millisecond of one core";
    registry.register("effort", help, ConstCounter::new(counters.effort));
    for (name, help, value) in [
        ("units", "Units whose result arrived", counters.results),
        ("proofs", "Candidates solved again by the plain rules", counters.proofs),
        ("disagreements", "Honest candidates whose proof failed", counters.disagreements),
        ("unit_failures", "Units whose search failed on a worker", counters.failures),
        ("leases_lost", "Units taken from a silent or hung worker", counters.leases_lost),
    ] {
        registry.register(name, help, ConstCounter::new(value));
    }
}

fn register_campaigns(registry: &mut Registry, jobs: &[JobStatus]) {
    let by_state = Gauges::<1>::default();
    for state in State::ALL.map(State::name) {
        let count = jobs.iter().filter(|job| job.state == state).count();
        by_state.get_or_create(&[("state", state.into())]).set(count as u64);
    }
    registry.register("campaigns", "Campaigns in each state", by_state);

    let mut sum = |name: &str, help: &str, of: fn(&ChapterStatus) -> u32| {
        let gauges = Gauges::<2>::default();
        for job in jobs {
            let total = job.chapters.iter().map(|chapter| u64::from(of(chapter))).sum();
            let labels = [("campaign", job.id.clone()), ("name", job.name.clone())];
            gauges.get_or_create(&labels).set(total);
        }
        registry.register(name, help, gauges);
    };
    sum("levels_wanted", "Levels that a campaign asks for", |chapter| chapter.levels);
    sum("levels_found", "Levels that a campaign has", |chapter| chapter.found);
    sum("gaps", "Slots of a campaign whose effort ran out", |chapter| chapter.gaps);
}
