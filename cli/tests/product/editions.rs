//! Curating: later editions, tracks, authored puzzles and choosing among candidates.

use serde_json::{Value, json};

use crate::{
    SHORT_SPEC,
    support::{Sandbox, cluster::Cluster, levels},
};

const MORE: &str = "\n[[chapter]]\nname = \"More\"\nlevels = 3\ndepth = [14, 16]\n";

pub fn made(sandbox: &Sandbox, folder: &str, spec: &str) -> Vec<Value> {
    sandbox.write(&format!("{folder}.toml"), spec);
    sandbox.run(&format!("run {folder}.toml --out {folder}")).exits(0);
    sandbox.run(&format!("verify {folder}")).exits(0);
    levels(&sandbox.json(&format!("{folder}/campaign.json")))
}

pub fn column(levels: &[Value], pointer: &str) -> Vec<u64> {
    levels.iter().map(|level| level.pointer(pointer).unwrap().as_u64().unwrap()).collect()
}

#[test]
fn an_edition_replaces_only_what_is_rejected_and_remembers_it() {
    let sandbox = Sandbox::new();
    let first = made(&sandbox, "first", SHORT_SPEC);
    let (untouched, rejected) = (sandbox.read("first/campaign.json"), &first[2]["id"]);
    let second = made(
        &sandbox,
        "second",
        &format!("keep = \"first/campaign.json\"\nreject = [{rejected}]\n{SHORT_SPEC}{MORE}"),
    );
    assert_eq!((&second[..2], &second[3..10], second.len()), (&first[..2], &first[3..], 13));
    assert_eq!(second[2]["replaces"], *rejected);
    assert_ne!(second[2]["id"], *rejected);
    assert_eq!(sandbox.read("first/campaign.json"), untouched);

    // The slot's stream begins with the level that was rejected first, which this spec does not name.
    let spec = format!("keep = \"second\"\nreject = [{}]\n{SHORT_SPEC}{MORE}", second[2]["id"]);
    let third = made(&sandbox, "third", &spec);
    assert!(third.iter().all(|level| level["id"] != *rejected && level["id"] != second[2]["id"]));
    assert_eq!(third[3..], second[3..]);

    let cluster = Cluster::start(&sandbox, "--data data");
    let _worker = cluster.worker("one");
    cluster.spawn("submit third.toml --out remote").wait().exits(0);
    assert_eq!(sandbox.read("remote/campaign.json"), sandbox.read("third/campaign.json"));
}

#[test]
fn kept_levels_survive_another_seed_and_a_kept_hunt_is_not_run_again() {
    let sandbox = Sandbox::new();
    let hunt = "[[chapter]]\nlevels = 3\ndepth = \"deepest\"\nsize = [6, 5]\n";
    let first = made(&sandbox, "first", &format!("{hunt}effort = 1200"));
    let second = made(
        &sandbox,
        "second",
        &format!("seed = 9\nkeep = \"first/campaign.json\"\nreject = [{}]\n{hunt}", first[0]["id"]),
    );
    assert_eq!(second[1..], first[1..]);
    assert_eq!(second[0]["replaces"], first[0]["id"]);
}

#[test]
fn a_kept_campaign_cannot_be_overwritten_and_has_to_verify() {
    let sandbox = Sandbox::new();
    made(&sandbox, "first", SHORT_SPEC);
    let edition = |spec: &str, arguments: &str| {
        sandbox.write("edition.toml", format!("keep = \"first/campaign.json\"\n{spec}"));
        sandbox.run(&format!("run edition.toml {arguments}")).exits(2)
    };
    edition(&format!("{SHORT_SPEC}{MORE}"), "--out first --force").says(&["beside the old one"]);
    sandbox.write("by-folder.toml", format!("avoid = [\"first\"]\n{SHORT_SPEC}"));
    sandbox.run("run by-folder.toml --out first --force").exits(2).says(&["beside the old one"]);
    sandbox.write(
        "first/campaign.json",
        sandbox.read("first/campaign.json").replacen("\"three\":", "\"three\":1", 1),
    );
    edition(SHORT_SPEC, "--out x").says(&["stars", "verifies"]);
}

#[test]
fn rejected_and_avoided_levels_never_appear() {
    let sandbox = Sandbox::new();
    let first = made(&sandbox, "first", SHORT_SPEC);
    let without = made(
        &sandbox,
        "without",
        &format!("reject = [{}]\n{SHORT_SPEC}", first[9]["id"].to_string().to_uppercase()),
    );
    assert_eq!(without[..9], first[..9]);
    assert_ne!(without[9]["id"], first[9]["id"]);

    let other =
        made(&sandbox, "other", &format!("avoid = [\"first/campaign.json\"]\n{SHORT_SPEC}"));
    let sketch = |level: &Value| {
        crate::REGISTRY.puzzle(&levelmill_kit::json::Json::of(&level["puzzle"])).unwrap().sketch()
    };
    assert!(
        other.iter().all(|new| first.iter().all(|old| sketch(new).likeness(&sketch(old)) <= 700))
    );
}

#[test]
fn tracks_alternate_each_on_its_own_ramp() {
    let spec = r#"
        [defaults]
        levels = 3
        [[chapter]]
        depth = [8, 10]
        [[chapter]]
        track = "roomy"
        order_by = "density"
        require = { density = [30, 50] }
        depth = [2, 6]
        [[chapter]]
        depth = [10, 12]
        require = { states = [100, 400] }
    "#;
    let levels = made(&Sandbox::new(), "out", spec);
    let densities = column(&levels[3..6], "/metrics/density");
    assert!(densities.is_sorted() && densities[0] >= 30 && densities[2] == 50, "{densities:?}");
    assert!(column(&levels[3..6], "/depth").iter().all(|depth| *depth <= 6));
    assert!(
        column(&levels[6..], "/metrics/states").iter().all(|states| (100..=400).contains(states))
    );
}

#[test]
fn more_candidates_buy_what_is_preferred() {
    let sandbox = Sandbox::new();
    let total_states = |folder: &str, keys: &str| -> u64 {
        column(
            &made(&sandbox, folder, &format!("[[chapter]]\nlevels = 6\ndepth = 8\n{keys}")),
            "/metrics/states",
        )
        .iter()
        .sum()
    };
    let small = total_states("small", "candidates = 12\nprefer = [\"-states\"]");
    let large = total_states("large", "candidates = 12\nprefer = [\"states\"]");
    assert!((small + 1..large).contains(&total_states("any", "")));
}

#[test]
fn a_chapter_places_the_designers_own_puzzles() {
    let sandbox = Sandbox::new();
    let [one, two] =
        ["ooooooooooooAAoooooooooooooooooooooo\n", "ooooooooooooAAoBoooooBoooooooooooooo\n"];
    let spec = "[[chapter]]\nname = \"Tutorial\"\npuzzles = \"mine.txt\"\n[[chapter]]\nlevels = 2\ndepth = [2, 5]";
    sandbox.write("mine.txt", format!("{one}{two}"));
    let levels = made(&sandbox, "out", spec);
    assert_eq!(
        (column(&levels[..2], "/depth"), &levels[1]["proven"], levels.len()),
        (vec![1, 2], &json!(true), 4)
    );

    for (puzzles, phrase) in [
        (format!("{two}{one}"), "the ramp drops"),
        (format!("{two}{two}"), "duplicate"),
        (one.replace("AAoo", "AAxo"), "line 1"),
    ] {
        sandbox.write("mine.txt", puzzles);
        sandbox.run("run out.toml --out other").exits(2).says(&["line 3", phrase]);
    }
}

#[test]
fn families_mix_in_one_campaign() {
    let mut spec = String::new();
    for family in crate::REGISTRY.all() {
        let starter: toml::Table = family.starter().parse().unwrap();
        let mut keys =
            starter.get("defaults").and_then(|it| it.as_table()).cloned().unwrap_or_default();
        keys.extend(starter["chapter"][0].as_table().unwrap().clone());
        keys.extend(
            ["name", "family", "track"].map(|key| (key.into(), family.about().name.into())),
        );
        spec += &keys.iter().fold("[[chapter]]\n".to_owned(), |text, (key, value)| {
            format!("{text}{key} = {value}\n")
        });
    }
    let levels = made(&Sandbox::new(), "out", &spec);
    for family in crate::REGISTRY.all() {
        assert!(levels.iter().any(|level| level["puzzle"]["family"] == family.about().name));
    }
}

#[test]
fn a_campaign_larger_than_a_puzzle_file_is_verified_and_kept() {
    let sandbox = Sandbox::new();
    let first = made(&sandbox, "first", SHORT_SPEC);
    let padding = " ".repeat(levelmill_kit::limits::FILE_BYTES);
    sandbox.write("large.json", sandbox.read("first/campaign.json") + &padding);
    sandbox.run("verify large.json").exits(0);
    assert!(sandbox.run("solve large.json").exits(2).stderr.contains("larger than the limit"));

    sandbox.write("second.toml", format!("keep = 'large.json'\n{SHORT_SPEC}"));
    let cluster = Cluster::start(&sandbox, "--data data");
    cluster.spawn("submit second.toml --out second").wait().exits(0);
    assert_eq!(levels(&sandbox.json("second/campaign.json")), first);
}
