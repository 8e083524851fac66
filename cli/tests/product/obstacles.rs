//! Certificates and proxies that stand between a client and its coordinator.

use std::sync::{
    Arc,
    atomic::{AtomicU16, Ordering::Relaxed},
};

use axum::{http::StatusCode, response::IntoResponse};
use rcgen::{CertificateParams, KeyPair, date_time_ymd};
use tokio::runtime::Runtime;
use tonic::{
    Status,
    service::Routes,
    transport::{Server, server::TcpIncoming},
};

use crate::{
    SHORT_SPEC,
    support::{
        Sandbox,
        cluster::Cluster,
        process::{Ended, Process},
    },
};

const TLS: &str = "--data data --tls-cert cert.pem --tls-key key.pem";

/// A self-signed certificate that holds from the start of one year to that of another.
fn write_certificate(sandbox: &Sandbox, key: &KeyPair, name: &str, years: [i32; 2]) {
    let mut params = CertificateParams::new([name.to_owned()]).unwrap();
    [params.not_before, params.not_after] = years.map(|year| date_time_ymd(year, 1, 1));
    sandbox.write("cert.pem", params.self_signed(key).unwrap().pem());
    sandbox.write("key.pem", key.serialize_pem());
}

fn openssl(sandbox: &Sandbox, arguments: &str) {
    Process::spawn(sandbox.program("openssl").args(arguments.split_whitespace())).wait().exits(0);
}

/// The options that an error recommends, for this machine.
fn advised(ended: &Ended) -> String {
    let quoted = ended.stderr.split('`').skip(1).step_by(2);
    let options: Vec<_> = quoted.filter(|words| words.starts_with("-addext")).collect();
    options.join(" ").replace("DNS:HOST", "IP:127.0.0.1")
}

#[test]
fn a_worker_waits_until_a_certificate_is_in_date() {
    let (sandbox, key) = (Sandbox::with_spec(SHORT_SPEC), KeyPair::generate().unwrap());
    write_certificate(&sandbox, &key, "127.0.0.1", [3000, 3001]);
    sandbox.write("ca.pem", sandbox.read("cert.pem"));
    let mut cluster = Cluster::start(&sandbox, TLS);
    let mut worker = cluster.spawn("worker --threads 1 --tls-ca ca.pem");
    let status = |cluster: &Cluster| cluster.spawn("status --tls-ca ca.pem").wait().exits(4);

    status(&cluster).says(&["not valid yet (only from 3000-01-01T00:00:00Z)", "clock"]);
    assert!(worker.line_after("not valid yet").contains("clock"));

    write_certificate(&sandbox, &key, "127.0.0.1", [2000, 2001]);
    cluster.restart();
    status(&cluster).says(&["has expired (at 2001-01-01T00:00:00Z)", "clock", "renew"]);
    assert!(worker.line_after("has expired").contains("clock"));

    write_certificate(&sandbox, &key, "127.0.0.1", [2000, 3000]);
    cluster.restart();
    cluster.spawn("submit spec.toml --out out --tls-ca ca.pem").wait().exits(0);
    assert_eq!(worker.stderr().matches("has expired").count(), 1);
}

#[test]
fn the_options_that_an_error_names_mend_a_certificate() {
    let sandbox = Sandbox::new();
    let make = |options: &str| {
        let key = "-newkey rsa:2048 -nodes -keyout key.pem";
        openssl(&sandbox, &format!("req -x509 {key} -subj /CN=mill -out cert.pem {options}"));
    };
    let run = |command: &str| {
        Cluster::start(&sandbox, TLS).spawn(&format!("{command} --tls-ca cert.pem")).wait()
    };
    make("");
    let plain = run("worker").exits(4).says(&["cannot reach", "a plain `openssl req -x509`"]);
    make(&advised(&plain));
    run("status").exits(0);

    let no_authority = "-addext basicConstraints=CA:FALSE";
    make(&format!("{no_authority} -addext subjectAltName=DNS:mill.example"));
    let misnamed = run("worker").exits(4).says(&["is not for 127.0.0.1", "mill.example"]);
    make(&format!("{no_authority} {}", advised(&misnamed)));
    run("status").exits(0);
}

#[test]
fn an_untrusted_issuer_is_told_from_the_rest() {
    let sandbox = Sandbox::new();
    let key = "-newkey rsa:2048 -nodes -keyout other.key";
    openssl(&sandbox, &format!("req -x509 {key} -subj /CN=other -out other.pem"));
    write_certificate(&sandbox, &KeyPair::generate().unwrap(), "127.0.0.1", [2000, 3000]);
    sandbox.write("namesake.pem", sandbox.read("cert.pem"));
    write_certificate(&sandbox, &KeyPair::generate().unwrap(), "127.0.0.1", [2000, 3000]);
    let cluster = Cluster::start(&sandbox, TLS);
    for command in ["worker --tls-ca other.pem", "status --tls-ca namesake.pem"] {
        cluster.spawn(command).wait().exits(4).says(&["not trusted", "--tls-ca"]);
    }
}

/// An HTTP/2 server that gives every call the same answer.
struct Mock {
    url: String,
    _runtime: Runtime,
}

impl Mock {
    fn start<R: IntoResponse>(answer: impl Fn() -> R + Clone + Send + Sync + 'static) -> Self {
        let runtime = Runtime::new().unwrap();
        let incoming =
            runtime.block_on(async { TcpIncoming::bind(([127, 0, 0, 1], 0).into()).unwrap() });
        let url = format!("http://{}", incoming.local_addr().unwrap());
        let routes =
            axum::Router::new().fallback(move || std::future::ready(answer().into_response()));
        let server = Server::builder().add_routes(Routes::from(routes));
        runtime.spawn(server.serve_with_incoming(incoming));
        Self { url, _runtime: runtime }
    }

    fn spawn(&self, sandbox: &Sandbox, command: &str) -> Process {
        sandbox.spawn(&format!("{command} --coordinator {}", self.url))
    }
}

#[test]
fn a_proxy_without_its_upstream_passes_and_its_size_limit_is_final() {
    for page in ["<html>An error</html>", ""] {
        let (sandbox, code) = (Sandbox::with_spec(SHORT_SPEC), Arc::new(AtomicU16::new(502)));
        let shown = code.clone();
        let proxy = Mock::start(move || (StatusCode::from_u16(shown.load(Relaxed)).unwrap(), page));
        let mut worker = proxy.spawn(&sandbox, "worker --threads 1");
        for outage in [502, 503, 504] {
            code.store(outage, Relaxed);
            assert!(worker.line_after(&format!("upstream (HTTP {outage}")).contains("--listen"));
        }
        code.store(413, Relaxed);
        for client in [worker, proxy.spawn(&sandbox, "submit spec.toml")] {
            let ended = client.wait().exits(4).says(&["HTTP 413", "client_max_body_size"]);
            assert!(!ended.stderr.contains("--http"), "{}", ended.stderr);
        }
    }
}

#[test]
fn a_web_page_gets_the_advice_about_http() {
    let sandbox = Sandbox::new();
    let mut cluster = Cluster::start(&sandbox, "--data data --http 127.0.0.1:0");
    let dashboard = cluster.coordinator.line_after("dashboard on ");
    let site = Mock::start(|| axum::response::Html("<html>Welcome</html>"));
    let clients =
        [&dashboard, &site.url].map(|url| sandbox.spawn(&format!("status --coordinator {url}")));
    for client in clients {
        client.wait().exits(4).says(&["a web server answers there", "not its --http"]);
    }
}

#[test]
fn the_words_of_a_servers_own_message_decide_nothing() {
    const MESSAGE: &str = "Redis has a bad certificate while receiving response with status: 200";
    let sandbox = Sandbox::new();
    let calls = Arc::new(AtomicU16::new(0));
    let server = Mock::start(move || {
        let status = match calls.fetch_add(1, Relaxed) {
            0 => Status::unavailable(MESSAGE),
            _ => Status::permission_denied("it came again"),
        };
        status.into_http::<axum::body::Body>()
    });
    server.spawn(&sandbox, "worker --threads 1").wait().exits(4).says(&[MESSAGE, "it came again"]);
}
