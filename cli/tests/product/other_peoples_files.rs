//! Files as other tools and people write them. The boards are in `tests/cases`.

use std::{fs, path::Path};

use serde_json::Value;

use crate::{
    SHORT_SPEC,
    support::{Sandbox, levels},
};

fn with_case(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    sandbox.write(name, fs::read(cases.join(name)).unwrap());
    sandbox
}

/// Each puzzle of a file, as `name: depth`.
fn solved(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let ended = sandbox.run(&format!("solve {arguments} --json")).exits(0);
    let answers = ended.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    answers.map(|it| format!("{}: {}", it["name"].as_str().unwrap(), it["depth"])).collect()
}

#[test]
fn each_case_has_its_names_and_depths() {
    let cases: [(&str, &[&str]); 11] = [
        ("red-x.txt", &["1: 3"]),
        ("hash-wall.txt", &["1: 3"]),
        ("spaced-exit.txt", &["1: 3"]),
        ("list-one-line.json", &["1: 2", "2: 3", "3: 3"]),
        ("named-boards.csv", &["harbour: 2", "market: 3"]),
        ("comment-swallows.sok", &["1: 1", "2: 2", "3: 3"]),
        ("header-as-name.xsb", &["1: 1", "2: 2"]),
        ("rle-lines.sok", &["1: 1", "2: 2"]),
        ("doctype.slc", &["Room 1: 1", "Room 2: 2"]),
        ("drawn-in-place.xmpuzzle", &["1: 1"]),
        ("long-stick.xmpuzzle", &["1: 1"]),
    ];
    for (name, expected) in cases {
        assert_eq!(solved(&with_case(name), name), expected, "{name}");
    }
}

#[test]
fn a_second_reading_is_named() {
    with_case("red-x.txt")
        .run("solve red-x.txt")
        .says(&["`X` is taken for the red car", "`lid: A`"]);
    let file = "drawn-in-place.xmpuzzle";
    with_case(file).run(&format!("solve {file}")).says(&["2 assemblies, 1 of them locked"]);

    let sandbox = with_case("red-x.txt");
    sandbox.run("solve red-x.txt --campaign own.json").exits(0).says(&["`X` is taken"]);
    sandbox.write("spec.toml", "[[chapter]]\npuzzles = 'red-x.txt'");
    sandbox.run("run spec.toml --out out").exits(0).says(&["red-x.txt", "`X` is taken"]);
}

#[test]
fn an_encoding_is_named_by_its_label() {
    let sandbox = with_case("shift-jis.xsb");
    assert!(solved(&sandbox, "shift-jis.xsb --encoding shift_jis")[0].starts_with("倉庫の庭: "));
    sandbox.write("cyrillic.xsb", b"; \xc4\xe2\xee\xf0\n#####\n#@$.#\n#####\n");
    assert_eq!(solved(&sandbox, "cyrillic.xsb --encoding windows-1251"), ["Двор: 1"]);
    sandbox.run("solve cyrillic.xsb --encoding klingon").exits(2).says(&["no encoding `klingon`"]);
}

#[test]
fn boxes_with_different_lids_are_different_levels() {
    let sandbox = with_case("other-lid.txt");
    sandbox.run("solve other-lid.txt --campaign both.json").exits(0);
    assert_eq!(levels(&sandbox.json("both.json")).len(), 2);
    sandbox.run("verify both.json").exits(0);
}

#[test]
fn exports_keep_a_levels_title() {
    let sandbox = with_case("export-names.xsb");
    sandbox.run("solve export-names.xsb --campaign own.json").exits(0);
    sandbox.run("export own.json --format xsb,slc --out out").exits(0);
    for file in ["out/xsb/sokoban.xsb", "out/slc/sokoban.slc"] {
        assert_eq!(solved(&sandbox, file), ["Cellar: 2"]);
    }
    let slc = sandbox.read("out/slc/sokoban.slc");
    assert!(slc.contains("<Description>") && slc.contains("Copyright="), "{slc}");
}

#[test]
fn a_design_too_large_for_a_level_is_solved_and_no_level() {
    let ended =
        with_case("long-stick.xmpuzzle").run("solve long-stick.xmpuzzle --campaign own.json");
    ended.exits(2).says(&["it can be solved, but it cannot be a level"]);
}

#[test]
fn a_near_miss_says_which_family_was_guessed() {
    let ended = Sandbox::new().run_with_input("solve -", "#####\n#@$ #\n#####\n").exits(2);
    ended.says(&["read as sokoban, since it has rows with `#` walls", "--family"]);
}

#[test]
fn a_campaign_may_write_its_whole_numbers_as_fractions() {
    fn as_fractions(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(items) => items.iter_mut().for_each(as_fractions),
            Value::Object(fields) => fields.values_mut().for_each(as_fractions),
            _ => {}
        }
    }
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.run("run spec.toml --out out").exits(0);
    let mut campaign = sandbox.json("out/campaign.json");
    as_fractions(&mut campaign);
    sandbox.write("saved.json", campaign.to_string());
    assert!(sandbox.read("saved.json").contains("\"format\":1.0"));
    sandbox.run("verify saved.json").exits(0);
    assert_eq!(solved(&sandbox, "saved.json"), solved(&sandbox, "out"));

    sandbox
        .write("half.json", sandbox.read("saved.json").replace("\"number\":1.0", "\"number\":1.5"));
    sandbox.run("verify half.json").exits(2).says(&["1.5"]);
}

#[test]
fn one_number_is_a_square_size() {
    for family in ["sokoban", "gates"] {
        let chapter = |size| {
            let keys = format!("family = '{family}'; levels = 1; depth = [4, 9]; size = {size}");
            levelmill_testkit::try_chapter(*crate::REGISTRY, &keys)
        };
        assert_eq!(chapter("8").unwrap(), chapter("[8, 8]").unwrap());
        assert!(chapter("'big'").unwrap_err().contains("[width, height]"));
    }
}

#[test]
fn only_what_is_near_is_suggested() {
    let refusal = |keys| levelmill_testkit::try_chapter(*crate::REGISTRY, keys).unwrap_err();
    assert!(
        refusal("family = 'sokobn'; levels = 1; depth = 5").contains("did you mean `sokoban`?")
    );
    let (family, key) =
        (refusal("family = 'watersort'"), refusal("levels = 1; depth = 5; exit = 2"));
    assert!(family.contains("Your own game") && !family.contains("did you mean"), "{family}");
    assert!(key.contains("use one of") && !key.contains("did you mean"), "{key}");
}
