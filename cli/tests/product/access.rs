//! Tokens, TLS, and limits on what a client can send.

use levelmill_proto::{JoinRequest, WORK_BYTES, work_client::WorkClient};

use crate::{
    SHORT_SPEC,
    support::{Sandbox, cluster::Cluster, process::Process, redis::Redis},
};

const DESIGNER: &str = "designer-secret";
const WORKER: &str = "worker-secret";

fn with_tokens() -> Sandbox {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.write("designer.token", format!("{DESIGNER}\r\n"));
    sandbox.write("worker.token", WORKER);
    sandbox
}

fn write_certificate(sandbox: &Sandbox, name: &str) {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    sandbox.write(&format!("{name}.pem"), made.cert.pem());
    sandbox.write(&format!("{name}.key"), made.signing_key.serialize_pem());
}

#[test]
fn each_token_opens_only_its_own_door_and_none_is_logged() {
    let sandbox = with_tokens();
    let cluster = Cluster::start(
        &sandbox,
        "--data data --token-file designer.token --worker-token-file worker.token --log-level trace",
    );
    let with = |token: &str, arguments: &str| {
        Process::spawn(
            sandbox
                .command(arguments)
                .env("LEVELMILL_TOKEN", token)
                .env("LEVELMILL_COORDINATOR", &cluster.url),
        )
    };
    let worker = with(WORKER, "worker --log-level trace --log-format json");
    let id = with(DESIGNER, "submit spec.toml --out out").wait().exits(0).stdout;
    cluster.spawn("status --token-file designer.token").wait().exits(0);
    for call in [
        "submit spec.toml",
        "status",
        &format!("fetch {id} --out x"),
        &format!("cancel {id}"),
        &format!("delete {id}"),
    ] {
        with(WORKER, call).wait().exits(4).says(&["workers' token"]);
        with("", call).wait().exits(4).says(&["LEVELMILL_TOKEN"]);
    }
    with("guess", "worker").wait().exits(4).says(&["token"]);

    let help = with(DESIGNER, "coordinator --help").wait().exits(0).stdout;
    let logs = [cluster.coordinator.stderr(), worker.stderr(), help];
    assert!(logs.iter().all(|log| !log.is_empty() && !log.contains("secret")), "{logs:?}");
    assert!(logs[1].lines().all(|line| serde_json::from_str::<serde_json::Value>(line).is_ok()));
}

#[test]
fn an_open_address_needs_tokens() {
    let sandbox = with_tokens();
    sandbox.run("coordinator --listen 0.0.0.0:0").exits(2).says(&["LEVELMILL_TOKEN", "--insecure"]);
    let local = |arguments: &str| {
        sandbox.run(&format!("coordinator --listen 127.0.0.1:0 {arguments}")).exits(2)
    };
    local("--worker-token-file worker.token").says(&["designers' token"]);
    local("--token-file worker.token --worker-token-file worker.token").says(&["the same"]);
    sandbox.write("empty.token", "\n");
    local("--token-file empty.token").says(&["holds no token"]);
}

#[test]
fn tls_carries_a_job_and_an_unknown_certificate_is_refused() {
    let sandbox = with_tokens();
    write_certificate(&sandbox, "ours");
    write_certificate(&sandbox, "theirs");
    let cluster = Cluster::start(&sandbox, "--data data --tls-cert ours.pem --tls-key ours.key");
    let _worker = cluster.spawn("worker --tls-ca ours.pem");
    cluster.spawn("submit spec.toml --out out --tls-ca ours.pem").wait().exits(0);
    cluster.spawn("worker --tls-ca theirs.pem").wait().exits(4).says(&["certificate"]);
    sandbox.run(&format!("status --coordinator {}", cluster.url.replace("https", "http"))).exits(4);
    sandbox
        .run("coordinator --listen 127.0.0.1:0 --tls-cert ours.pem --tls-key worker.token")
        .exits(2)
        .says(&["TLS"]);
}

#[test]
fn redis_is_reached_over_tls_with_a_password_that_no_message_repeats() {
    let sandbox = with_tokens();
    write_certificate(&sandbox, "redis");
    let [certificate, key] =
        ["redis.pem", "redis.key"].map(|name| sandbox.path(name).display().to_string());
    let redis = Redis::start_with(&format!(
        "--port 0 --tls-port {{port}} --tls-cert-file {certificate} --tls-key-file {key} --tls-auth-clients no --requirepass open-sesame"
    ));
    let run = |password: &str| {
        let url = format!("rediss://:{password}@127.0.0.1:{}", redis.port);
        Process::spawn(
            sandbox
                .command("run spec.toml --out out")
                .env("LEVELMILL_REDIS", url)
                .env("SSL_CERT_FILE", &certificate),
        )
        .wait()
    };
    assert!(!run("wrong-sesame").exits(4).says(&["Redis at 127.0.0.1"]).stderr.contains("sesame"));
    run("open-sesame").exits(0);
}

#[test]
fn an_oversized_message_is_refused_and_the_coordinator_goes_on() {
    let sandbox = Sandbox::new();
    let cluster = Cluster::start(&sandbox, "--data data");
    let request = JoinRequest { name: "x".repeat(WORK_BYTES + 1), ..JoinRequest::default() };
    let refusal = cluster
        .runtime
        .block_on(WorkClient::new(cluster.channel.clone()).join(request))
        .unwrap_err();
    assert_eq!(refusal.code(), tonic::Code::OutOfRange);
    assert!(cluster.status().is_some());
}
