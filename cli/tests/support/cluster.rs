//! A coordinator process, its workers, and a gRPC client to watch them with.

use levelmill_proto::{StatusReply, StatusRequest, designer_client::DesignerClient};
use tokio::runtime::Runtime;
use tonic::transport::{Channel, Endpoint};

use super::{Sandbox, process::Process, wait_for};

pub struct Cluster<'a> {
    pub coordinator: Process,
    pub url: String,
    pub runtime: Runtime,
    pub channel: Channel,
    arguments: String,
    sandbox: &'a Sandbox,
}

impl<'a> Cluster<'a> {
    /// `arguments` are the coordinator's, `--listen` aside.
    pub fn start(sandbox: &'a Sandbox, arguments: &str) -> Self {
        let mut coordinator =
            sandbox.spawn(&format!("coordinator --listen 127.0.0.1:0 {arguments}"));
        let url = coordinator.line_after("listening on ");
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let channel =
            runtime.block_on(async { Endpoint::from_shared(url.clone()).unwrap().connect_lazy() });
        Self { coordinator, url, runtime, channel, arguments: arguments.into(), sandbox }
    }

    /// Kills the coordinator, and starts another at its address.
    pub fn restart(&mut self) {
        self.coordinator.kill();
        let address = self.url.split_once("://").unwrap().1;
        self.coordinator = wait_for("the coordinator to restart", || {
            let mut coordinator =
                self.sandbox.spawn(&format!("coordinator --listen {address} {}", self.arguments));
            coordinator.try_line_after("listening on ").map(|_| coordinator)
        });
    }

    /// Starts a command that talks to this coordinator.
    pub fn spawn(&self, arguments: &str) -> Process {
        self.sandbox.spawn(&format!("{arguments} --coordinator {}", self.url))
    }

    pub fn worker(&self, name: &str) -> Process {
        self.spawn(&format!("worker --threads 1 --name {name}"))
    }

    /// Submits a spec without following it, and returns the id.
    pub fn submit(&self, arguments: &str) -> String {
        self.spawn(&format!("submit {arguments}")).wait().exits(0).stdout.trim().into()
    }

    pub fn status(&self) -> Option<StatusReply> {
        let mut client = DesignerClient::new(self.channel.clone());
        self.runtime
            .block_on(client.status(StatusRequest::default()))
            .ok()
            .map(tonic::Response::into_inner)
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, holds: impl Fn(&StatusReply) -> bool) -> StatusReply {
        wait_for(what, || self.status().filter(&holds))
    }

    /// Waits until the one job has this many levels.
    #[track_caller]
    pub fn wait_for_levels(&self, least: u32) {
        self.wait_until("levels", |status| status.jobs.iter().any(|job| job.found() >= least));
    }
}
