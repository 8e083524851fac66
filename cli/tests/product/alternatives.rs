//! Runners-up for each slot, and editions that pick them.

use serde_json::Value;

use crate::{
    SHORT_SPEC,
    editions::{column, made},
    support::{Sandbox, cluster::Cluster, levels},
};

const HUNT: &str =
    "[[chapter]]\nname = 'Hunt'\nlevels = 2\ndepth = 'deepest'\neffort = 900\npins = 1\n";

fn spec(alternatives: u32) -> String {
    format!("{SHORT_SPEC}{HUNT}[defaults]\nalternatives = {alternatives}\n")
}

fn others(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    levels(&sandbox.json(&format!("{folder}/alternatives.json")))
}

#[test]
fn alternatives_change_no_level_and_are_the_same_on_a_cluster() {
    let sandbox = Sandbox::new();
    assert_eq!(made(&sandbox, "plain", &spec(0)), made(&sandbox, "out", &spec(2)));
    assert!(!sandbox.path("plain/alternatives.json").exists());
    let twice: Vec<_> = (1..=12).flat_map(|number| [number; 2]).collect();
    assert_eq!(column(&others(&sandbox, "out"), "/number"), twice);
    sandbox.run("verify out").exits(0).says(&["12 levels and 24 alternatives"]);

    let mut cluster = Cluster::start(&sandbox, "--data data");
    let _workers = ["one", "two"].map(|name| cluster.worker(name));
    let id = cluster.spawn("submit out.toml --out remote").wait().exits(0).stdout;
    cluster.restart();
    // The kill may lose the hunt's last results, which are then run again.
    cluster.spawn("submit out.toml --out resumed").wait().exits(0);
    cluster.spawn(&format!("fetch {id} --out fetched")).wait().exits(0);
    let file = |folder| sandbox.read(&format!("{folder}/alternatives.json"));
    for folder in ["remote", "resumed", "fetched"] {
        assert_eq!(file(folder), file("out"), "{folder}");
    }
    sandbox.run("run plain.toml --out out").exits(0);
    assert!(!sandbox.path("out/alternatives.json").exists(), "none is left over");
}

#[test]
fn an_edition_picks_one_and_the_level_that_it_ousts_is_an_alternative_then() {
    let sandbox = Sandbox::new();
    let (first, before) = (made(&sandbox, "first", &spec(2)), others(&sandbox, "first"));
    let edition = |keep: &str, ids: &str| format!("keep = '{keep}'\npick = [{ids}]\n{}", spec(2));
    let second = made(&sandbox, "second", &edition("first", &before[5]["id"].to_string()));
    assert_eq!((&second[..2], &second[2], &second[3..]), (&first[..2], &before[5], &first[3..]));
    let after = others(&sandbox, "second");
    assert_eq!(
        (&after[..4], &after[4], &after[5], &after[6..]),
        (&before[..4], &first[2], &before[4], &before[6..])
    );
    assert_eq!(made(&sandbox, "third", &edition("second", &before[5]["id"].to_string())), second);

    let cluster = Cluster::start(&sandbox, "--data data");
    cluster.spawn("submit second.toml --out remote").wait().exits(0);
    assert_eq!(
        (levels(&sandbox.json("remote/campaign.json")), others(&sandbox, "remote")),
        (second, after)
    );

    let both = format!("{}, {}", before[4]["id"], before[5]["id"]);
    for (ids, phrase) in
        [("'0123456789ab'", "no alternative 0123456789ab"), (&both, "both alternatives to level 3")]
    {
        sandbox.write("wrong.toml", edition("first", ids));
        sandbox.run("run wrong.toml --out wrong").exits(2).says(&["line 2", phrase]);
    }
}

#[test]
fn a_kept_chapter_gets_alternatives_later() {
    let sandbox = Sandbox::new();
    let first = made(&sandbox, "first", SHORT_SPEC);
    let second = made(&sandbox, "second", &format!("keep = 'first'\n{SHORT_SPEC}alternatives = 1"));
    assert_eq!(
        (second, column(&others(&sandbox, "second"), "/number")),
        (first, vec![6, 7, 8, 9, 10])
    );
}

#[test]
fn verify_holds_alternatives_to_their_slots() {
    let sandbox = Sandbox::new();
    let first = made(&sandbox, "out", &format!("{SHORT_SPEC}alternatives = 1"));
    let sound = sandbox.json("out/alternatives.json");
    let with = |key: &str, value: u32| {
        let mut level = sound["chapters"][0]["levels"][0].clone();
        level[key] = value.into();
        level
    };
    for (level, phrase) in [
        (with("depth", 99), "depth"),
        (with("number", 10), "drop the ramp"),
        (with("number", 11), "no such slot"),
        (first[5].clone(), "too like level 6"),
    ] {
        let mut file = sound.clone();
        file["chapters"][0]["levels"][0] = level;
        sandbox.write("out/alternatives.json", file.to_string());
        sandbox.run("verify out").exits(1).says(&["an alternative to level", phrase]);
    }
    sandbox.write("out/alternatives.json", "{");
    sandbox.run("verify out").exits(2).says(&["alternatives.json", "line 1"]);
}
