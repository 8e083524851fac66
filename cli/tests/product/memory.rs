//! Padded JSON, read by processes that may take only a few times its size in memory.

use std::process::Command;

use levelmill_kit::{json::to_text, limits};
use levelmill_proto::{SubmitRequest, designer_client::DesignerClient};
use serde_json::{Value, json};
use tonic::{Code, Status, transport::Endpoint};

use crate::{
    SHORT_SPEC,
    impostor::{Impostor, honest_outcome},
    support::{
        Sandbox,
        cluster::Cluster,
        levels,
        process::{Ended, Process},
        wait_for,
    },
};

/// The size of a padded file.
const PADDED: usize = 12 << 20;
/// What a process may take. As a `Value`, one MiB of the padding takes more.
const MEMORY: usize = (48 << 20) + 5 * PADDED;
/// It stands where the padding goes.
const GAP: &str = "the padding";

const CAMPAIGNS: [&str; 5] = [
    include_str!("../fixtures/format-1/panels.json"),
    include_str!("../fixtures/format-1/gates.json"),
    include_str!("../fixtures/format-1/hexpack.json"),
    include_str!("../fixtures/format-1/interlock.json"),
    include_str!("../fixtures/format-1/sokoban.json"),
];

fn campaign() -> Value {
    serde_json::from_str(CAMPAIGNS[0]).unwrap()
}

fn limited(sandbox: &Sandbox, arguments: &str) -> Command {
    let (plain, mut command) = (sandbox.command(arguments), sandbox.program("sh"));
    command.args(["-c", &format!(r#"ulimit -d {} && exec "$0" "$@""#, MEMORY >> 10)]);
    command.arg(plain.get_program()).args(plain.get_args());
    // Their stacks count too.
    command.envs(["RAYON_NUM_THREADS", "TOKIO_WORKER_THREADS"].map(|name| (name, "2")));
    command
}

/// Runs `verify` or `solve` on a text.
fn run(sandbox: &Sandbox, command: &str, text: &str) -> Ended {
    sandbox.write("file.json", text);
    Process::spawn(&mut limited(sandbox, &format!("{command} file.json --threads 2"))).wait()
}

/// A list of nearly this many bytes.
fn list_of(item: &str, bytes: usize) -> String {
    format!("[{}{item}]", format!("{item},").repeat(bytes / (item.len() + 1) - 1))
}

/// Of all JSON, deep lists swell the most.
fn padding(bytes: usize) -> String {
    list_of("[[[[[[[[0]]]]]]]]", bytes)
}

/// The text of a value with other text at a pointer, whose last key may be new.
fn with(mut value: Value, pointer: &str, text: &str) -> String {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    value.pointer_mut(parent).unwrap()[key] = GAP.into();
    format!("{value:#}").replace(&format!("\"{GAP}\""), text)
}

/// A level again and again, with a value that is just within the limit of a puzzle.
fn many_padded(campaign: Value, pointer: &str, bytes: usize) -> String {
    let level = with(levels(&campaign).remove(0), pointer, &padding(limits::PUZZLE_BYTES - 4_096));
    with(campaign, "/chapters/0/levels", &list_of(&level, bytes))
}

#[test]
fn one_padded_value_of_a_campaign_is_refused_at_its_place() {
    let (sandbox, padding) = (Sandbox::new(), padding(PADDED));
    for (pointer, phrases) in [
        ("/chapters/0/levels/1/puzzle/walls", ["its level 2 (line ", "`puzzle` is larger than"]),
        ("/chapters/0/levels/1/solution", ["its level 2 (line ", "the limit of 8 MiB"]),
        ("/chapters/0/levels/0/metrics/states", ["its level 1 (line ", "`metrics` is larger"]),
        ("/chapters/0/requirements/settings/pins", ["chapter 1 (line ", "in requirements"]),
        ("/chapters/0/requirements/depth", ["chapter 1 (line ", "in requirements"]),
        ("/searches", ["file.json", "`searches` is larger"]),
    ] {
        run(&sandbox, "verify", &with(campaign(), pointer, &padding)).exits(2).says(&phrases);
    }
    let rejected = format!(r#"[{{"id": "a", "puzzle": {padding}}}]"#);
    run(&sandbox, "solve", &with(campaign(), "/rejected", &rejected))
        .exits(2)
        .says(&["rejected level 1 (line ", "`puzzle` is larger"]);
}

#[test]
fn unknown_keys_and_white_space_are_free() {
    let sandbox = Sandbox::new();
    for pointer in ["/notes", "/chapters/0/levels/0/notes"] {
        run(&sandbox, "verify", &with(campaign(), pointer, &padding(PADDED))).exits(0);
    }
    let spaced =
        CAMPAIGNS[0].replacen(r#""walls":"#, &format!(r#""walls":{}"#, " ".repeat(PADDED)), 1);
    assert!(spaced.len() > PADDED);
    run(&sandbox, "verify", &spaced).exits(0);
}

#[test]
fn long_lists_of_tiny_items_are_refused() {
    let sandbox = Sandbox::new();
    let mut level = levels(&campaign()).remove(0);
    level["metrics"] = (0..50_000).map(|name| (format!("{name:x}"), 0)).collect();
    let tiny = json!({"id": "", "number": 0, "depth": 0, "proven": true, "stars": [0, 0], "puzzle": 0, "solution": 0});
    for (pointer, item, phrase) in [
        ("/chapters", json!({"name": "", "family": "", "levels": []}), "2,000 chapters"),
        ("/chapters/0/levels", tiny, "100,000 levels"),
        ("/chapters/0/levels", level, " metrics"),
        ("/rejected", json!({"id": ""}), " rejected levels"),
    ] {
        let text = with(campaign(), pointer, &list_of(&item.to_string(), PADDED));
        run(&sandbox, "verify", &text).exits(2).says(&["passes its limit of", phrase]);
    }
}

#[test]
fn many_puzzles_that_are_each_within_the_limit_do_not_swell_in_any_family() {
    let sandbox = Sandbox::new();
    let lists = ["walls", "bricks", "pieces", "layers", "rows"];
    for (campaign, list) in CAMPAIGNS.into_iter().zip(lists) {
        let text = many_padded(
            serde_json::from_str(campaign).unwrap(),
            &format!("/puzzle/{list}"),
            PADDED / 4,
        );
        run(&sandbox, "verify", &text).exits(1).says(&["geometry: the puzzle is invalid"]);
    }
    run(&sandbox, "verify --replay-only", &many_padded(campaign(), "/solution", PADDED / 4))
        .exits(1)
        .says(&["no list of this family's moves"]);
}

#[test]
fn a_designers_game_passes_over_padding_without_holding_it() {
    let sandbox = Sandbox::of_game("water-sort");
    let plain = json!({"family": "water-sort", "tubes": [[1, 1, 1, 0], [1, 0, 0, 0]]});
    let padded = |bytes| with(plain.clone(), "/notes", &padding(bytes));
    run(&sandbox, "solve", &list_of(&padded(limits::PUZZLE_BYTES - 4_096), PADDED))
        .exits(0)
        .says(&["12: solved in 1 "]);
    run(&sandbox, "solve", &format!("{plain}\n{}\n{plain}", padded(PADDED)))
        .exits(2)
        .says(&["2: invalid: line 2: it is larger than the limit of 1 MiB", "3: solved"]);
}

#[test]
fn solve_holds_only_the_puzzles_that_it_is_working_on() {
    // Short rows are padded to the longest, so each of these takes 25 times its text.
    let widest = "#".repeat(100);
    let rows = [&widest, "#@$.#", "#####"].into_iter().chain(["#"; 97]);
    let room = json!({"family": "sokoban", "rows": Vec::from_iter(rows)});
    let text = format!("{room}\n").repeat(12_000);
    run(&Sandbox::new(), "solve", &text).exits(0).says(&["12000: solved in 1 push"]);
}

#[test]
fn a_coordinator_outlives_padded_files() {
    let sandbox = Sandbox::new();
    let mut coordinator =
        Process::spawn(&mut limited(&sandbox, "coordinator --listen 127.0.0.1:0 --data data"));
    let url = coordinator.line_after("listening on ");
    let runtime = tokio::runtime::Runtime::new().unwrap();
    // Directly, since `submit` would refuse them before it sends them.
    let submit = |spec: &str, file: String| -> Result<(), Status> {
        let request = SubmitRequest {
            spec_path: "spec.toml".into(),
            spec: spec.into(),
            files: [("file.json".into(), file.into())].into(),
            ..SubmitRequest::default()
        };
        runtime.block_on(async {
            let channel = Endpoint::from_shared(url.clone()).unwrap().connect_lazy();
            DesignerClient::new(channel).submit(request).await.map(drop)
        })
    };
    let avoiding = format!("avoid = ['file.json']\n{SHORT_SPEC}");
    let authored = "[[chapter]]\npuzzles = 'file.json'";
    let one = with(campaign(), "/chapters/0/levels/1/puzzle/walls", &padding(PADDED));
    let many = many_padded(campaign(), "/puzzle/walls", PADDED);
    for (spec, file, phrase) in [
        (avoiding.as_str(), one.clone(), "`puzzle` is larger than"),
        (&avoiding, many.clone(), "file.json: level 1: its puzzle is invalid"),
        (authored, one, "`puzzle` is larger than"),
        (authored, many, "file.json: puzzle 1: invalid type"),
        (authored, "{\"\":0}\n".repeat(1_000_000), "take the campaign past 100,000 levels"),
        (authored, "AAooooooo\n".repeat(300_000), "take the campaign past 100,000 levels"),
    ] {
        let refusal = submit(spec, file).unwrap_err();
        assert_eq!(refusal.code(), Code::InvalidArgument, "{refusal}");
        assert!(refusal.message().contains(phrase), "{refusal}");
    }
    submit(&avoiding, with(campaign(), "/notes", &padding(PADDED))).unwrap();
}

#[test]
fn a_result_that_is_padded_with_metrics_is_refused_on_arrival() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    let cluster = Cluster::start(&sandbox, "--data data");
    cluster.submit("spec.toml");
    let worker = Impostor::join(&cluster, "padder").unwrap();
    let unit = worker.lease(1).remove(0);
    let mut outcome = honest_outcome(&unit);
    outcome.candidates[0].metrics.extend((0..50_000).map(|name| (format!("{name:x}"), 0)));
    // The call itself may fail or not. The log names the cause either way.
    _ = worker.report(&unit, to_text(&outcome));
    let log = || cluster.coordinator.stderr();
    wait_for("the refusal", || log().contains("more metrics than its family").then_some(()));
}

#[test]
fn no_campaign_is_made_that_could_not_be_read() {
    let sandbox = Sandbox::with_spec("[[chapter]]\npuzzles = 'boxes.txt'");
    let title = "A long title ".repeat(limits::FIELD_BYTES / 12);
    sandbox.write("boxes.txt", format!("{title}\nooo\nAAo\nooo\n"));
    for command in ["run spec.toml --out out", "solve boxes.txt --campaign out.json"] {
        sandbox.run(command).exits(2).says(&["too large", "`name` is larger"]);
    }
}
