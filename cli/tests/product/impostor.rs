//! A worker that speaks the real protocol, and does whatever a test tells it.

use std::collections::HashMap;

use levelmill_family::search::{Outcome, WorkRequest};
use levelmill_proto::{
    HeartbeatRequest, JoinRequest, LeaseRequest, ReportRequest, Unit, UnitProgress, UnitResult,
    unit_result, work_client::WorkClient,
};
use levelmill_spec::Fingerprints;
use tonic::{Status, transport::Channel};

use crate::{REGISTRY, support::cluster::Cluster};

pub struct Impostor<'a> {
    cluster: &'a Cluster<'a>,
    worker: u64,
}

impl<'a> Impostor<'a> {
    pub fn join(cluster: &'a Cluster<'a>, name: &str) -> Result<Self, Status> {
        Self::join_as(cluster, name, String::new(), Fingerprints::of(*REGISTRY).unwrap().listed())
    }

    pub fn join_as(
        cluster: &'a Cluster<'a>,
        name: &str,
        fingerprint: String,
        families: HashMap<String, String>,
    ) -> Result<Self, Status> {
        let request = JoinRequest {
            name: name.into(),
            threads: 4,
            version: "0.0.1".into(),
            fingerprint,
            families,
            memory_bytes: 0,
        };
        let reply =
            cluster.runtime.block_on(WorkClient::new(cluster.channel.clone()).join(request))?;
        Ok(Self { cluster, worker: reply.into_inner().worker })
    }

    fn client(&self) -> WorkClient<Channel> {
        WorkClient::new(self.cluster.channel.clone())
    }

    pub fn lease(&self, idle_threads: u32) -> Vec<Unit> {
        let request = LeaseRequest { worker: self.worker, idle_threads, effort: 0, wait_ms: 0 };
        self.cluster.runtime.block_on(self.client().lease(request)).unwrap().into_inner().units
    }

    pub fn heartbeat(&self, units: &[Unit]) {
        let units =
            units.iter().map(|unit| UnitProgress { key: unit.key.clone(), ticks: 1 }).collect();
        self.cluster
            .runtime
            .block_on(self.client().heartbeat(HeartbeatRequest {
                worker: self.worker,
                units,
                wait_ms: 0,
            }))
            .unwrap();
    }

    pub fn report(&self, unit: &Unit, outcome: String) -> Result<(), Status> {
        self.send(unit, unit_result::Result::Outcome(outcome))
    }

    pub fn send(&self, unit: &Unit, result: unit_result::Result) -> Result<(), Status> {
        let results =
            vec![UnitResult { key: unit.key.clone(), stamp: unit.stamp, result: Some(result) }];
        self.cluster
            .runtime
            .block_on(self.client().report(ReportRequest {
                worker: self.worker,
                results,
                ..Default::default()
            }))
            .map(drop)
    }
}

pub fn honest_outcome(unit: &Unit) -> Outcome {
    levelmill_testkit::search(*REGISTRY, &serde_json::from_str(&unit.order).unwrap())
}

/// What a sliver of a unit's budget gives, so that a test can run hundreds.
pub fn brief_outcome(unit: &Unit) -> Outcome {
    let request = WorkRequest { budget: 2, ..serde_json::from_str(&unit.order).unwrap() };
    levelmill_testkit::search(*REGISTRY, &request)
}
