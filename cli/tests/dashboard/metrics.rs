use serde_json::Value;

use crate::{
    SPEC, get, start,
    support::{Sandbox, redis::Redis, wait_for},
};

fn metric(url: &str, series: &str) -> f64 {
    let text = get(&format!("{url}/metrics"), &[]).into_body();
    let value = text.lines().find_map(|line| line.strip_prefix(&format!("levelmill_{series} ")));
    value.unwrap_or_else(|| panic!("no {series} in:\n{text}")).parse().unwrap()
}

#[test]
fn they_follow_a_campaign_from_its_submission_to_its_deletion() {
    let sandbox = Sandbox::with_spec(SPEC);
    let (cluster, url) = start(&sandbox, "");
    assert_eq!(metric(&url, "backlog"), 0.0);

    let id = cluster.submit("spec.toml");
    assert_eq!(metric(&url, "backlog"), 5.0);
    assert_eq!(metric(&url, r#"campaigns{state="running"}"#), 1.0);
    let status: Value =
        serde_json::from_str(get(&format!("{url}/status.json"), &[]).body()).unwrap();
    assert_eq!(status["backlog"], 5);

    let _worker = cluster.worker("one");
    cluster.wait_until("the end", |status| status.jobs[0].state == "finished");
    let labels = format!(r#"{{campaign="{id}",name="<img src=x onerror=\"alert(1)\"> \\ Zoë"}}"#);
    for (name, value) in [("levels_wanted", 5.0), ("levels_found", 4.0), ("gaps", 1.0)] {
        assert_eq!(metric(&url, &format!("{name}{labels}")), value, "{name}");
    }
    for (name, value) in
        [("backlog", 0.0), ("workers", 1.0), ("threads", 1.0), ("disagreements_total", 0.0)]
    {
        assert_eq!(metric(&url, name), value, "{name}");
    }
    assert!(metric(&url, "units_total") >= 5.0 && metric(&url, "effort_total") > 0.0);

    cluster.spawn(&format!("delete {id}")).wait().exits(0);
    assert!(!get(&format!("{url}/metrics"), &[]).body().contains(&id));
}

#[test]
fn a_hunt_asks_for_more_threads_as_it_goes_on() {
    let sandbox = Sandbox::with_spec("[[chapter]]\nlevels = 1\ndepth = 'deepest'");
    let (cluster, url) = start(&sandbox, "");
    let id = cluster.submit("spec.toml --time-limit 1h");
    let at_first = metric(&url, "backlog");
    assert!(at_first > 1.0);
    let _worker = cluster.worker("one");
    wait_for("a larger backlog", || (metric(&url, "backlog") > at_first).then_some(()));
    cluster.spawn(&format!("cancel {id}")).wait().exits(0);
    assert_eq!(metric(&url, "backlog"), 0.0);
}

#[test]
fn a_store_that_is_down_shows_and_is_no_reason_to_restart() {
    let (sandbox, mut redis) = (Sandbox::new(), Redis::start());
    let (_cluster, url) = start(&sandbox, &format!("--redis {}", redis.url()));
    assert_eq!(metric(&url, "store_up"), 1.0);
    redis.process.kill();
    wait_for("the outage to show", || (metric(&url, "store_up") == 0.0).then_some(()));
    assert!(get(&url, &[]).body().contains("Work waits for the store"));
    assert_eq!(get(&format!("{url}/healthz"), &[]).status(), 200);
}
