//! The coordinator's own work: background tasks that die, and heavy calls whose callers stall.

use std::time::Duration;

use levelmill_proto::{JobRequest, designer_client::DesignerClient};
use tonic::transport::Endpoint;

use crate::{
    SHORT_SPEC,
    support::{BINARY, Sandbox, cluster::Cluster, shim::Shim},
};

#[cfg(target_os = "linux")]
#[test]
fn a_background_task_that_panics_ends_the_process_and_the_next_goes_on() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    let id = Cluster::start(&sandbox, "--data data").submit("spec.toml");
    // Its log goes to a file, since a panic on standard error fails any test.
    let mut command = sandbox.program("sh");
    command.args(["-c", "exec \"$0\" coordinator --listen 127.0.0.1:0 --data data 2> log", BINARY]);
    let mut coordinator =
        Shim::build(&sandbox).spawn(command, &[("CLOCK_FAILS_AT", "trigger".into())]);
    coordinator.line_after("listening on ");
    // Reading the time panics then, and with no callers only background tasks read it.
    sandbox.write("trigger", "");
    coordinator.wait().exits(4);
    let log = sandbox.read("log");
    let last = log.lines().last().unwrap();
    assert!(last.starts_with("error: the coordinator has stopped because its task for"), "{log}");
    assert!(last.contains("Invalid argument") && last.contains("start it again"), "{log}");

    let cluster = Cluster::start(&sandbox, "--data data");
    let _worker = cluster.worker("one");
    let ended = |job: &levelmill_proto::JobStatus| job.id == id && job.state == "finished";
    cluster.wait_until("the end", |status| status.jobs.iter().any(ended));
}

#[test]
fn a_large_fetch_keeps_its_turn_until_its_bytes_are_gone() {
    let sandbox =
        Sandbox::with_spec("[[chapter]]\nfamily = \"hexpack\"\nlevels = 2500\ndepth = [3, 6]");
    sandbox.write("small.toml", SHORT_SPEC);
    let cluster = Cluster::start(&sandbox, "--data data");
    let (id, mut worker) = (cluster.submit("spec.toml"), cluster.worker("one"));
    cluster.wait_for_levels(800);
    worker.terminate();
    let small = cluster.submit("small.toml");

    let fetch_and_stall = || {
        cluster.runtime.block_on(async {
            let endpoint = Endpoint::from_shared(cluster.url.clone()).unwrap();
            let channel = endpoint.initial_stream_window_size(1_024).connect().await.unwrap();
            DesignerClient::new(channel).fetch(JobRequest { id: id.clone() }).await.unwrap()
        })
    };
    let (first, _second) = (fetch_and_stall(), fetch_and_stall());
    let mut third = cluster.spawn(&format!("fetch {id} --out large"));
    cluster.spawn(&format!("fetch {small} --out small")).wait().exits(3);
    std::thread::sleep(Duration::from_secs(3));
    assert!(third.is_running() && !sandbox.path("large/campaign.json").exists());
    drop(first);
    assert!(matches!(third.wait().code, Some(0 | 3)));
    assert!(sandbox.read("large/campaign.json").len() > 256 << 10, "too small to stall");
}
