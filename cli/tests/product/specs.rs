//! Wrong specs, and specs as people save them.

use crate::{
    REGISTRY, SHORT_SPEC,
    support::{Sandbox, levels},
};

#[track_caller]
fn refused(spec: &str, phrases: &[&str]) {
    let sandbox = Sandbox::with_spec(spec);
    sandbox.run("run spec.toml --out out").exits(2).says(phrases).says(&["spec.toml", "help:"]);
    assert!(!sandbox.path("out").exists(), "a wrong spec leaves nothing behind");
}

#[track_caller]
fn chapter_refused(keys: &str, phrases: &[&str]) {
    refused(&format!("[[chapter]]\nlevels = 3\ndepth = [4, 6]\n{keys}\n"), phrases);
}

#[test]
fn an_unknown_key_names_the_nearest() {
    chapter_refused("pannels = 8", &["line 4", "unknown key `pannels`", "`panels`"]);
    chapter_refused("seed = 8", &["line 4", "above the first"]);
    refused("nmae = \"x\"\n[[chapter]]\nlevels = 1\ndepth = 3", &["line 1", "`name`"]);
    refused("[defaults]\nsise = [5, 5]\n[[chapter]]\nlevels = 1\ndepth = 3", &["line 2", "`size`"]);
    refused("[[chapters]]\nlevels = 1\ndepth = 3", &["line 1", "`chapter`"]);
}

#[test]
fn wrong_values_name_the_line_the_cause_and_the_fix() {
    refused("[[chapter]]\nlevels = 3\ndepth = [9, 4]", &["line 3", "reversed", "[4, 9]"]);
    refused("[[chapter]]\nlevels = -3\ndepth = 4", &["line 2", "whole number"]);
    refused("[[chapter]]\nlevels = 100001\ndepth = 4", &["line 2", "100000"]);
    refused("[[chapter]]\ndepth = 4", &["line 1", "no `levels`"]);
    refused("[[chapter]]\nlevels = 4", &["line 1", "no `depth`"]);
    refused("[[chapter]]\nlevels = 4\ndepth = [4, 5", &["line 3"]);
    chapter_refused("levels = 4", &["line 4", "duplicate key", "its own `[[chapter]]`"]);
    refused("", &["no chapter"]);
    chapter_refused("family = \"panles\"", &["line 4", "`panels`"]);
    chapter_refused("max_similarity = 70", &["line 4", "0 to 1"]);
    chapter_refused("prefer = [\"-stats\"]", &["line 4", "`states`"]);
    chapter_refused("order_by = \"states\"", &["line 4", "require"]);
    chapter_refused("name = \"\\u001b[2J\"", &["line 4", "control character"]);
    chapter_refused("puzzles = \"missing.txt\"", &["line 4", "missing.txt"]);
}

#[test]
fn impossible_panels_are_refused() {
    chapter_refused("pins = 1\nchain = 3", &["line 5", "chain"]);
    chapter_refused("shapes = [\"short\"]\nintroduces = [\"block\"]", &["line 5", "block"]);
    chapter_refused("size = [4, 4]\npanels = 12", &["line 5", "panels"]);
    chapter_refused("size = [9, 9]", &["line 4", "8"]);
}

#[test]
fn every_defect_is_reported_at_once() {
    let spec =
        "[[chapter]]\nlevels = 0\ndepth = 3\n[[chapter]]\nlevels = 1\ndepth = [5, 4]\nwals = 1";
    refused(spec, &["line 2", "line 6", "line 7"]);
}

#[test]
fn a_track_cannot_drop() {
    let two = |second: &str| {
        format!(
            "[[chapter]]\nname = \"High\"\nlevels = 2\ndepth = [8, 12]\n[[chapter]]\nlevels = 2\n{second}"
        )
    };
    refused(&two("depth = [5, 9]\nname = \"Low\""), &["line 7", "\"High\"", "\"Low\"", "`track`"]);
    refused(&two("depth = 12\nname = \"High\""), &["line 8", "two chapters"]);
    refused(
        "[[chapter]]\nlevels = 1\ndepth = \"deepest\"\n[[chapter]]\nlevels = 1\ndepth = 9",
        &["hunt comes last"],
    );
}

#[test]
fn the_way_a_spec_is_saved_changes_nothing() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.run("run spec.toml --out clean").exits(0);
    let windows = format!("\u{feff}# a title\r\n{}", SHORT_SPEC.replace('\n', " \t\r\n\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let reordered = "seed = 3\nname = \"Short\"\n[defaults]\nlevels = 5\nfamily = \"panels\"\n\
        [[chapter]]\ndepth = [4, 9]\nname = \"Plain\"\n[[chapter]]\npins = [1, 1]\ndepth = [9, 14]\nname = \"Pinned\"";
    for (name, bytes) in
        [("windows", windows.as_bytes()), ("utf16", &utf16), ("reordered", reordered.as_bytes())]
    {
        sandbox.write(&format!("{name}.toml"), bytes);
        sandbox.run(&format!("run {name}.toml --out {name}")).exits(0);
        assert_eq!(
            sandbox.read(&format!("{name}/campaign.json")),
            sandbox.read("clean/campaign.json"),
            "{name}"
        );
    }
}

#[test]
fn editing_one_chapter_leaves_the_others_alone() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.write(
        "edited.toml",
        SHORT_SPEC.replace("depth = [4, 9]", "depth = [3, 8]\nsize = [5, 5]"),
    );
    sandbox.run("run spec.toml --out a").exits(0);
    sandbox.run("run edited.toml --out b").exits(0);
    let [a, b] = ["a", "b"].map(|folder| levels(&sandbox.json(&format!("{folder}/campaign.json"))));
    assert_ne!(a[..5], b[..5]);
    assert_eq!(a[5..], b[5..]);
}

#[test]
fn every_starter_spec_runs_and_verifies() {
    for family in REGISTRY.all().map(|family| family.about().name) {
        let sandbox = Sandbox::new();
        sandbox.write("spec.toml", sandbox.run(&format!("init --family {family}")).exits(0).stdout);
        sandbox.run("run spec.toml --out out").exits(0);
        sandbox.run("verify out/campaign.json").exits(0);
        assert_eq!(sandbox.json("out/campaign.json")["chapters"][0]["family"], family);
    }
}

#[test]
fn every_example_and_benchmark_is_a_sound_spec() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    for folder in ["../examples", "benches/specs"] {
        let specs =
            std::fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let specs: Vec<_> =
            specs.filter(|path| path.extension().is_some_and(|ending| ending == "toml")).collect();
        assert!(!specs.is_empty());
        for path in specs {
            let mut beside = |name: &str| Ok(std::fs::read(path.with_file_name(name)).unwrap());
            let bytes = std::fs::read(&path).unwrap();
            levelmill_spec::Spec::parse_with("spec.toml", &bytes, *REGISTRY, &mut beside).unwrap();
        }
    }
}
