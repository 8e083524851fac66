//! The coordinator's HTTP side: who may see it, its metrics, and its page in a real browser.

mod access;
#[path = "../support/browser.rs"]
mod browser;
mod metrics;
mod page;
#[path = "../support/mod.rs"]
mod support;

use self::support::{Sandbox, cluster::Cluster};

/// Its names would be markup, or would end a metric's label, if they were not kept as text.
const SPEC: &str = r#"
name = '<img src=x onerror="alert(1)"> \ Zoë'

[[chapter]]
name = "</title><script>alert(2)</script>"
levels = 4
depth = [2, 5]

[[chapter]]
name = "Out of reach"
levels = 1
depth = 48
effort = 1
"#;

/// A cluster on loopback, and its dashboard's URL.
fn start<'a>(sandbox: &'a Sandbox, arguments: &str) -> (Cluster<'a>, String) {
    let mut cluster = Cluster::start(sandbox, &format!("--http 127.0.0.1:0 {arguments}"));
    let url = cluster.coordinator.line_after("dashboard on ");
    (cluster, url)
}

fn get(url: &str, headers: &[(&str, &str)]) -> ureq::http::Response<String> {
    let request = browser::agent().get(url);
    let request =
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    request.call().unwrap().map(|mut body| body.read_to_string().unwrap())
}
