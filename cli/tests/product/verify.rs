//! A campaign spoilt in each way that `verify` promises to catch.

use std::sync::LazyLock;

use levelmill_campaign::Stars;
use levelmill_kit::json::Json;
use serde_json::{Value, json};

use crate::{REGISTRY, SHORT_SPEC, support::Sandbox};

static SOUND: LazyLock<Value> = LazyLock::new(|| {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.run("run spec.toml --out out").exits(0);
    sandbox.json("out/campaign.json")
});

fn level(campaign: &mut Value, number: usize) -> &mut Value {
    &mut campaign["chapters"][(number - 1) / 5]["levels"][(number - 1) % 5]
}

/// Asserts that the spoilt campaign fails with this kind at this level, and returns that failure.
#[track_caller]
fn caught(kind: &str, number: Option<usize>, spoil: impl FnOnce(&mut Value)) -> Value {
    let (sandbox, mut campaign) = (Sandbox::new(), SOUND.clone());
    spoil(&mut campaign);
    sandbox.write("spoilt.json", campaign.to_string());
    sandbox.run("verify spoilt.json").exits(1).says(&[kind]);
    let report: Value =
        serde_json::from_str(&sandbox.run("verify spoilt.json --json").exits(1).stdout).unwrap();
    let is_it = |failure: &&Value| failure["kind"] == kind && failure["level"] == json!(number);
    report["failures"]
        .as_array()
        .unwrap()
        .iter()
        .find(is_it)
        .unwrap_or_else(|| panic!("{report:#}"))
        .clone()
}

fn renew_id(level: &mut Value) {
    level["id"] = REGISTRY.puzzle(&Json::of(&level["puzzle"])).unwrap().id().into();
}

#[test]
fn a_sound_campaign_passes_however_it_is_saved() {
    let sandbox = Sandbox::new();
    let text = format!("\u{feff}{:#}", *SOUND).replace('\n', "\r\n");
    sandbox.write("saved.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.run("verify saved.json").exits(0).says(&["10 levels"]);
}

#[test]
fn a_file_of_another_shape_is_bad_input() {
    let sandbox = Sandbox::new();
    for text in ["", "[]", "{\"format\": 1}", &SOUND.to_string()[..500]] {
        sandbox.write("other.json", text);
        sandbox.run("verify other.json").exits(2).says(&["other.json"]);
    }
}

#[test]
fn a_broken_witness_is_named_by_move_and_kind() {
    let illegal =
        caught("legality", Some(4), |campaign| level(campaign, 4)["solution"][2]["to"] = json!(7));
    assert_eq!(illegal["move"], 3);
    caught("legality", Some(4), |campaign| level(campaign, 4)["solution"][0]["panel"] = json!(200));
    caught("legality", Some(4), |campaign| level(campaign, 4)["solution"] = json!("left"));
    caught("final clear", Some(7), |campaign| {
        _ = level(campaign, 7)["solution"].as_array_mut().unwrap().pop()
    });
    caught("geometry", Some(2), |campaign| {
        let puzzle = &mut level(campaign, 2)["puzzle"];
        puzzle["walls"] = json!([[puzzle["panels"][0]["x"], puzzle["panels"][0]["y"]]]);
    });
}

#[test]
fn a_depth_that_is_not_the_fewest_is_caught() {
    caught("depth", Some(3), |campaign| level(campaign, 3)["depth"] = json!(99));
    caught("fewest moves", Some(3), |campaign| level(campaign, 3)["proven"] = json!(false));
    // There and back again: the witness replays, and agrees with the depth and the stars.
    caught("fewest moves", Some(1), |campaign| {
        let level = level(campaign, 1);
        let first = level["solution"][0].clone();
        let panel = &level["puzzle"]["panels"][first["panel"].as_u64().unwrap() as usize];
        let back = json!({"panel": first["panel"], "to": panel[panel["axis"].as_str().unwrap()]});
        let moves = level["solution"].as_array_mut().unwrap();
        moves.splice(0..0, [first, back]);
        let depth = moves.len() as u32;
        (level["depth"], level["stars"]) = (json!(depth), json!(Stars::at(depth)));
    });
}

#[test]
fn requirements_and_checks_are_held_to() {
    caught("requirement", Some(6), |campaign| {
        campaign["chapters"][1]["requirements"]["settings"]["size"] = json!([7, 7])
    });
    caught("requirement", Some(1), |campaign| {
        campaign["chapters"][0]["requirements"]["require"] = json!({"states": [0, 1]})
    });
    caught("requirement", None, |campaign| {
        campaign["chapters"][0]["requirements"]["max_states"] = json!(u64::MAX)
    });
    caught("requirement", None, |campaign| campaign["chapters"][0]["requirements"] = Value::Null);
    // A wall's worth of panel in a corner of a larger board: it cannot move, and nothing needs it gone.
    let idle = caught("check", Some(1), |campaign| {
        campaign["chapters"][0]["requirements"]["minimal"] = json!(true);
        campaign["chapters"][0]["requirements"]["settings"] =
            json!({"panels": [1, 9], "short_grooves": [0, 1]});
        let level = level(campaign, 1);
        level["puzzle"]["panels"] = json!([
            {"axis": "x", "w": 2, "h": 1, "x": 0, "y": 2, "groove": [0, 4]},
            {"axis": "y", "w": 1, "h": 2, "x": 3, "y": 2, "groove": [0, 4]},
            {"axis": "x", "w": 2, "h": 1, "x": 0, "y": 5, "groove": [0, 1]},
        ]);
        renew_id(level);
    });
    assert!(idle["detail"].as_str().unwrap().contains("every panel matters"), "{idle}");
}

#[test]
fn what_a_level_says_of_itself_is_checked() {
    caught("stars", Some(5), |campaign| level(campaign, 5)["stars"]["two"] = json!(400));
    caught("id", Some(5), |campaign| level(campaign, 5)["id"] = json!("000000000000"));
    caught("metrics", Some(5), |campaign| level(campaign, 5)["metrics"]["states"] = json!(1));
    caught("rejected", Some(5), |campaign| level(campaign, 5)["replaces"] = json!("000000000000"));
    caught("rejected", Some(5), |campaign| {
        campaign["rejected"] =
            json!([{"id": "000000000000", "puzzle": level(campaign, 5)["puzzle"]}]);
    });
    caught("number", Some(77), |campaign| level(campaign, 5)["number"] = json!(77));
    caught("rejected", Some(5), |campaign| {
        campaign["rejected"] = json!([{"id": level(campaign, 5)["id"]}])
    });
}

#[test]
fn a_ramp_that_drops_or_leaves_its_marks_is_caught() {
    let dropped = caught("ramp", Some(5), |campaign| {
        campaign["chapters"][0]["levels"].as_array_mut().unwrap().swap(0, 4);
        (level(campaign, 1)["number"], level(campaign, 5)["number"]) = (json!(1), json!(5));
    });
    assert_eq!(dropped["chapter"], "Plain");
    caught("ramp", Some(10), |campaign| {
        campaign["chapters"][1]["requirements"]["depth"] = json!([9, 15])
    });
}

#[test]
fn a_missing_level_cannot_pass_for_complete() {
    caught("completeness", None, |campaign| {
        _ = campaign["chapters"][0]["levels"].as_array_mut().unwrap().remove(2)
    });
}

#[test]
fn mirror_images_and_lookalikes_are_caught() {
    let mirrored = caught("likeness", Some(2), |campaign| {
        let mut copy = level(campaign, 1).clone();
        for panel in copy["puzzle"]["panels"].as_array_mut().unwrap() {
            panel["y"] = json!(6 - panel["y"].as_u64().unwrap() - panel["h"].as_u64().unwrap());
        }
        copy["number"] = json!(2);
        renew_id(&mut copy);
        *level(campaign, 2) = copy;
        campaign["chapters"][0]["requirements"]["max_similarity"] = json!(1.0);
    });
    assert!(mirrored["detail"].as_str().unwrap().contains("duplicate of level 1"), "{mirrored}");
    caught("likeness", Some(10), |campaign| {
        campaign["chapters"][1]["requirements"]["max_similarity"] = json!(0.0)
    });
}
