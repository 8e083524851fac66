//! `view` as an HTTP server.

use serde_json::{Value, json};

use crate::{
    browser::agent,
    project::{Project, Served, assert_has},
};

fn get(served: &Served, path: &str, (header, value): (&str, &str)) -> (u16, String) {
    let mut response =
        agent().get(format!("{}{path}", served.url)).header(header, value).call().unwrap();
    (response.status().into(), response.body_mut().read_to_string().unwrap())
}

pub fn post(served: &Served, path: &str, body: &Value) -> (u16, Value) {
    let request = agent().post(format!("{}{path}", served.url)).content_type("application/json");
    let mut response = request.send(body.to_string()).unwrap();
    let text = response.body_mut().read_to_string().unwrap();
    (response.status().into(), serde_json::from_str(&text).unwrap_or(text.into()))
}

fn open(served: &Served) -> String {
    let (_, opened) = post(served, "/api/levels/1/games", &Value::Null);
    format!("/api/games/{}", opened["game"].as_str().unwrap())
}

pub fn page(served: &Served, path: &str) -> (u16, String) {
    get(served, path, ("accept", "text/html"))
}

#[test]
fn it_answers_only_its_own_pages_on_loopback() {
    let project = Project::with_pinned_box();
    let served = project.view("out/campaign.json");
    assert!(served.url.starts_with("http://127.0.0.1:"));
    for (header, status) in [
        (("host", "localhost:9"), 200),
        (("origin", served.url.as_str()), 200),
        (("host", "example.test"), 403),
        (("host", "127.0.0.1.example.test"), 403),
        (("origin", "http://example.test"), 403),
    ] {
        assert_eq!(get(&served, "/", header).0, status, "{header:?}");
    }
    let port = served.url.rsplit(':').next().unwrap();
    assert_has(&project.run(&format!("view out --port {port}")).exits(4).stderr, &[port]);
    assert_has(&project.run("view nowhere").exits(2).stderr, &["nowhere"]);
}

#[test]
fn nonsense_is_refused_and_leaves_the_game_as_it_was() {
    let project = Project::with_pinned_box();
    let served = project.view("out");
    let game = open(&served);
    assert_eq!(post(&served, &game, &json!({"moves": [{"panel": 2, "to": 3}]})).1["moves"], 1);
    for (action, status) in [
        (json!("dance"), 422),
        (json!({"moves": [{"panel": "x"}]}), 422),
        (json!({"moves": [{"panel": u64::MAX, "to": i64::MIN}]}), 200),
        (json!({"gesture": {"kind": "drag", "piece": 99, "dx": 1e308, "dy": 0}}), 200),
        (json!({"typed": "?".repeat(70_000)}), 413),
    ] {
        assert_eq!(post(&served, &game, &action).0, status);
    }
    assert_eq!(
        post(&served, &game, &json!("hint")).1["outlook"],
        json!({"kind": "exactly", "left": 2})
    );
    assert_eq!(post(&served, &game, &json!({"seek": u64::MAX})).1["step"], 3);
    assert_has(&page(&served, "/play/4").1, &["there is no level `4`"]);
    assert_eq!(page(&served, "/assets/..%2Fcampaign.json").0, 404);
}

#[test]
fn only_the_games_played_last_are_kept() {
    let project = Project::with_pinned_box();
    let served = project.view("out");
    let (idle, played) = (open(&served), open(&served));
    for _ in 0..70 {
        open(&served);
        assert_eq!(post(&served, &played, &json!("undo")).0, 200);
    }
    assert_eq!(post(&served, &idle, &json!("undo")).0, 404);
}

#[test]
fn a_big_map_is_summarised_by_distance_and_agrees_with_the_search() {
    let project =
        Project::with("[[chapter]]\nlevels = 1\ndepth = 9\nrequire = { states = [1000, 9000] }");
    let (_, chart) = post(&project.view("out"), "/api/levels/1/map", &Value::Null);
    let (chart, states) = (chart.as_str().unwrap(), &project.levels("out")[0]["metrics"]["states"]);
    assert_eq!(chart.matches("data-distance").count(), 10);
    assert_has(&chart.replace(',', ""), &[&format!("{states} positions"), "shortest way"]);
}
