//! `solve`: verdicts, formats and exit statuses.

use serde_json::{Value, json};

use crate::{
    SHORT_SPEC,
    support::{Sandbox, levels},
};

const TWO_MOVES: &str = "\
oooooo
oooooo
AAoBoo
oooBoo
oooooo
oooooo
";
const WALLED_IN: &str = "ooooooooooooAAooxooooooooooooooooooo\n";
const ONE_MOVE: &str = "ooooooooooooAAoooooooooooooooooooooo\n";

fn answers(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_grid_is_solved_with_its_map() {
    let ended = Sandbox::new().run_with_input("solve - --map --json", TWO_MOVES).exits(0);
    let answer = &answers(&ended.stdout)[0];
    let facts =
        ["name", "verdict", "depth", "proven", "states", "deepest"].map(|key| answer[key].clone());
    // B has three stops clear of the lid's row, with five for the lid; in the other two, the lid has three.
    assert_eq!(
        facts,
        [json!("1"), json!("solved"), json!(2), json!(true), json!(3 * 5 + 2 * 3), json!(2)]
    );
    assert!(answer["solution"].to_string().contains('B'), "{answer}");
}

#[test]
fn metrics_are_those_that_the_puzzle_has_in_a_campaign() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.run("run spec.toml --out out").exits(0);
    sandbox.run("export out --format panels --out text").exits(0);
    let ended = sandbox.run("solve text/panels/panels.txt --metrics --json").exits(0);
    let metrics =
        |levels: Vec<Value>| Vec::from_iter(levels.iter().map(|it| it["metrics"].clone()));
    assert_eq!(
        metrics(answers(&ended.stdout)),
        metrics(levels(&sandbox.json("out/campaign.json")))
    );

    let both = format!("{WALLED_IN}{ONE_MOVE}");
    let ended = sandbox.run_with_input("solve - --metrics", &both).exits(0);
    assert_eq!(
        Vec::from_iter(ended.stdout.lines().map(|it| it.contains("idle_pieces 0"))),
        [false, true]
    );
    // The way out is found long before the map is whole.
    let ended =
        sandbox.run_with_input("solve - --metrics --json --max-states 15", TWO_MOVES).exits(3);
    let answer = &answers(&ended.stdout)[0];
    assert_eq!((&answer["depth"], &answer["metrics"]), (&json!(2), &Value::Null));
}

#[test]
fn the_exit_status_tells_the_worst_verdict() {
    let sandbox = Sandbox::new();
    let verdicts = |arguments: &str, input: &str, code| {
        let ended =
            sandbox.run_with_input(&format!("solve - --json {arguments}"), input).exits(code);
        answers(&ended.stdout)
            .iter()
            .map(|answer| answer["verdict"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(verdicts("", &format!("{WALLED_IN}{ONE_MOVE}"), 0), ["unsolvable", "solved"]);
    assert_eq!(verdicts("--max-states 1", TWO_MOVES, 3), ["unknown"]);
    assert_eq!(
        verdicts("", &format!("{}{ONE_MOVE}", ONE_MOVE.replace('A', "o")), 2),
        ["invalid", "solved"]
    );
    sandbox.run_with_input("solve -", "Dear diary,\n").exits(2);
    sandbox.run("solve missing.txt").exits(2).says(&["missing.txt"]);
}

#[test]
fn campaigns_and_puzzle_objects_are_read_in_order() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.run("run spec.toml --out out").exits(0);
    let levels = levels(&sandbox.json("out/campaign.json"));
    let depths = |all: &[Value]| all.iter().map(|one| one["depth"].clone()).collect::<Vec<_>>();
    let solved = sandbox.run("solve out --json --threads 4").exits(0);
    assert_eq!(depths(&answers(&solved.stdout)), depths(&levels));

    let objects: String =
        levels.iter().map(|level| format!("{}\r\n\r\n", level["puzzle"])).collect();
    let solved = sandbox
        .run_with_input("solve - --json", &format!("\u{feff}My boxes\r\n{objects}"))
        .exits(0);
    assert_eq!(depths(&answers(&solved.stdout)), depths(&levels));
    sandbox
        .run_with_input(
            "solve -",
            &format!("{}\n{{\"family\": \"panels\"}}\n", levels[0]["puzzle"]),
        )
        .exits(2)
        .says(&["2: invalid: line 2"]);
}

#[test]
fn authored_puzzles_become_a_campaign_that_catches_a_later_edit() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", format!("{TWO_MOVES}\n{ONE_MOVE}"));
    sandbox.run("solve mine.txt --campaign mine.json").exits(0);
    sandbox.run("solve mine.txt --campaign mine.json").exits(2).says(&["--force"]);
    sandbox.run("verify mine.json").exits(0);
    let mut campaign = sandbox.json("mine.json");
    assert_eq!(
        levels(&campaign).iter().map(|level| level["name"].clone()).collect::<Vec<_>>(),
        ["2", "1"]
    );

    campaign["chapters"][0]["levels"][1]["puzzle"]["walls"] = json!([[5, 2]]);
    sandbox.write("edited.json", campaign.to_string());
    sandbox
        .run("verify edited.json --replay-only")
        .exits(1)
        .says(&["level 2", "move 2", "legality"]);
}
