use crate::{get, start, support::Sandbox};

const GUARDED: [&str; 4] = ["/", "/metrics", "/status.json", "/dashboard.js"];
const TOKENS: &str = "--token-file designer --worker-token-file worker";

fn with_tokens() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("designer", "open-sesame");
    sandbox.write("worker", "heigh-ho");
    sandbox
}

#[test]
fn on_loopback_it_is_open_but_not_under_a_foreign_name() {
    let sandbox = with_tokens();
    let (_cluster, url) = start(&sandbox, TOKENS);
    for path in GUARDED {
        let under = |host| get(&format!("{url}{path}"), &[("Host", host)]).status();
        assert_eq!(under("127.0.0.1"), 200, "{path}");
        assert_eq!(under("localhost:8080"), 200, "{path}");
        assert_eq!(under("mill.example"), 403, "{path}");
    }
    assert_eq!(get(&format!("{url}/healthz"), &[("Host", "mill.example")]).status(), 200);
}

#[test]
fn off_loopback_it_takes_the_designers_token_and_never_logs_it() {
    let sandbox = with_tokens();
    let mut coordinator =
        sandbox.spawn(&format!("coordinator --listen 127.0.0.1:0 --http 0.0.0.0:0 {TOKENS}"));
    let url = coordinator.line_after("dashboard on ").replace("0.0.0.0", "127.0.0.1");
    for path in GUARDED {
        let with = |said| get(&format!("{url}{path}"), &[("Authorization", said)]).status();
        assert_eq!(with("Bearer open-sesame"), 200, "{path}");
        // me:open-sesame
        assert_eq!(with("Basic bWU6b3Blbi1zZXNhbWU="), 200, "{path}");
        assert_eq!(with("Bearer heigh-ho"), 401, "{path}");
        assert_eq!(with("Bearer open-sesam"), 401, "{path}");
        let in_url = get(&format!("{url}{path}?token=open-sesame"), &[]);
        assert_eq!(in_url.status(), 401, "{path}");
        assert!(in_url.headers()["www-authenticate"].as_bytes().starts_with(b"Basic "));
    }
    assert_eq!(get(&format!("{url}/healthz"), &[]).body(), "ok\n");
    assert!(!(coordinator.stdout() + &coordinator.stderr()).contains("sesam"));
}

#[test]
fn off_loopback_without_a_token_it_does_not_start() {
    let sandbox = Sandbox::new();
    let with = |http| sandbox.run(&format!("coordinator --listen 127.0.0.1:0 --http {http}"));
    with("0.0.0.0:0").exits(2).says(&["open to other machines", "--insecure"]);
    with("7421").exits(2).says(&["`7421` is no HOST:PORT"]);
}

#[test]
fn a_client_that_is_given_its_address_is_told_the_right_one() {
    let sandbox = Sandbox::new();
    let (_cluster, url) = start(&sandbox, "");
    sandbox.run(&format!("status --coordinator {url}")).exits(4).says(&["--listen"]);
}
