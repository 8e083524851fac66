//! What the workbench's server writes, for whom, and for every family.

use serde_json::{Value, json};

use crate::{
    browser::agent,
    project::{Project, Served, assert_has},
    server::{page, post},
};

fn send(served: &Served, path: &str, body: &Value, headers: &[(&str, &str)]) -> (u16, Value) {
    let request = agent().post(format!("{}{path}", served.url)).content_type("application/json");
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let mut response = request.send(body.to_string()).unwrap();
    let text = response.body_mut().read_to_string().unwrap();
    (response.status().into(), serde_json::from_str(&text).unwrap_or(text.into()))
}

fn token(served: &Served) -> String {
    let marks: Value = serde_json::from_str(&page(served, "/api/marks").1).unwrap();
    marks["token"].as_str().unwrap().into()
}

/// As the page sends it.
fn write(served: &Served, path: &str, body: Value) -> (u16, Value) {
    send(served, path, &body, &[("origin", &served.url), ("x-levelmill-token", &token(served))])
}

fn mark(served: &Served, slot: u32, change: Value) -> (u16, Value) {
    write(served, "/api/marks", json!({"slots": [slot.to_string()], "change": change}))
}

/// Puts a level that is like a slot's own in its place, and returns its id.
fn vary(project: &Project, served: &Served, folder: &str, slot: u32) -> String {
    let text = project.levels(folder)[slot as usize - 1]["puzzle"].to_string();
    let (_, more) = post(served, &format!("/api/slots/{slot}/more"), &json!({"text": text}));
    let id = &more["html"].as_str().unwrap().split_once("data-choose=\"").expect(folder).1[..12];
    assert_eq!(mark(served, slot, json!({"choose": id})).0, 200);
    id.into()
}

/// Saves, and returns the levels of an edition that `run` gives again and that verifies.
pub fn save(project: &Project, served: &Served) -> Vec<Value> {
    let (status, saved) = write(served, "/api/save", Value::Null);
    assert_eq!(status, 200, "{saved}");
    let folder = saved["folder"].as_str().unwrap();
    let before = project.read(&format!("{folder}/campaign.json"));
    project.run(&format!("run {folder}/spec.toml --out {folder}")).exits(0);
    project.run(&format!("verify {folder}")).exits(0);
    assert!(saved["open"] != 0 || before == project.read(&format!("{folder}/campaign.json")));
    project.levels(folder)
}

#[test]
fn only_the_page_makes_the_server_write() {
    let project = Project::with_pinned_box();
    let (served, files) = (project.view("out"), project.list(""));
    let (own, lock) = (token(&served), json!({"slots": ["2"], "change": {"lock": true}}));
    for headers in [
        &[][..],
        &[("origin", &*served.url)],
        &[("x-levelmill-token", &*own)],
        &[("origin", &*served.url), ("x-levelmill-token", "0")],
        &[("origin", "http://example.test"), ("x-levelmill-token", &*own)],
    ] {
        for path in ["/api/marks", "/api/save"] {
            assert_eq!(send(&served, path, &lock, headers).0, 403, "{path} {headers:?}");
        }
    }
    for (slot, change, status) in [
        (9, json!({"lock": true}), 404),
        (2, json!({"choose": project.levels("out")[2]["id"]}), 422),
        (2, json!({"note": "n".repeat(2_001)}), 422),
        (2, json!({"folder": "../x"}), 422),
    ] {
        assert_eq!(mark(&served, slot, change).0, status);
    }
    assert_eq!(project.list(""), files);

    project.write("out-2/mine.txt", "");
    assert_eq!(write(&served, "/api/save", json!({"folder": "out"})).1["folder"], "out-3");
    assert_eq!(project.list("out-2"), ["mine.txt"]);
    project.mill("[[chapter]]\nlevels = 1\ndepth = 3", "other");
    project.write("out/campaign.json", project.read("other/campaign.json"));
    assert_has(write(&served, "/api/save", Value::Null).1.as_str().unwrap(), &["has changed"]);
    assert!(!project.path("out-4").exists());

    project.write("out.workbench.json", "{\"format\": 1,");
    assert_has(&project.run("view out").exits(2).stderr, &["out.workbench.json", "move it away"]);
}

#[test]
fn every_family_is_varied_and_saved_and_no_other_level_changes() {
    let project = Project::new();
    for family in project.families() {
        project.mill_starter(&family);
        let (served, mut expected) = (project.view(&family), project.levels(&family));
        let id = vary(&project, &served, &family, 2);
        let mut saved = save(&project, &served);
        assert_eq!(saved.remove(1)["id"], id);
        expected.remove(1);
        assert_eq!(saved, expected, "{family}");
    }
}

#[test]
fn an_edition_keeps_own_chapters_their_titles_and_what_was_avoided() {
    let project = Project::with("[[chapter]]\nlevels = 2\ndepth = [3, 4]");
    project.write("mine.txt", "One\n....\nAA..\n....\n\nTwo\n..B.\nAAB.\n....\n....\n");
    let spec = "avoid = ['out']\n[[chapter]]\npuzzles = 'mine.txt'\n[[chapter]]\nlevels = 2\ndepth = [3, 4]";
    project.mill(spec, "b");
    let (served, old) = (project.view("b"), project.levels("b"));
    for slot in [1, 3] {
        mark(&served, slot, json!({"reject": true}));
    }
    let new = save(&project, &served);
    assert_eq!(
        (new.len(), &new[0]["name"], &new[1]["replaces"]),
        (3, &json!("Two"), &old[2]["id"])
    );
    assert_has(&project.read("b-2/spec.toml"), &["avoid = [\"../out/campaign.json\"]"]);
    assert_eq!(save(&project, &project.view("b-2")), new);
    assert_has(&project.read("b-3/spec.toml"), &["avoid = [\"../out/campaign.json\"]"]);
}

#[test]
fn a_designers_game_is_edited_on_its_board_or_as_json() {
    let project = Project::of_game("klotski");
    let served = project.view("out");
    let tray =
        json!({"family": "klotski", "size": [4, 5], "blocks": [{"at": [0, 0], "size": [2, 2]}]});
    let stroke = json!(["Move", {"from": [20, 20], "to": [60, 20]}]);
    let (_, drawn) =
        post(&served, "/api/slots/1/draw", &json!({"text": tray.to_string(), "stroke": stroke}));
    let moved: Value = serde_json::from_str(drawn["text"].as_str().unwrap()).unwrap();
    assert_eq!(moved["blocks"][0]["at"], json!([1, 0]));
    let id = vary(&project, &served, "out", 3);
    assert_eq!(save(&project, &served)[2]["id"], id);
}

#[test]
fn an_edit_in_a_gap_outlasts_the_run_that_fills_it() {
    let project = Project::with("[[chapter]]\nlevels = 2\ndepth = 5");
    let whole = project.read("out/campaign.json");
    project.alter("out/campaign.json", |campaign| {
        campaign["complete"] = false.into();
        campaign["chapters"][0]["levels"].as_array_mut().unwrap().pop();
    });
    project.mill("seed = 1\n[[chapter]]\nlevels = 1\ndepth = 5", "other");
    let (served, own) = (project.view("out"), project.levels("other").remove(0));
    post(&served, "/api/slots/2/check", &json!({"text": own["puzzle"].to_string()}));
    assert_eq!(mark(&served, 2, json!({"choose": own["id"]})).0, 200);
    project.write("out/campaign.json", whole);
    assert_eq!(save(&project, &project.view("out"))[1]["id"], own["id"]);
}
