//! `run`: its files, resuming, and chapters that are out of reach.

use nix::sys::signal::Signal;

use crate::{
    LONG_SPEC, SHORT_SPEC, assert_calm,
    support::{Sandbox, levels, process::Ended, redis::Redis},
};

/// Runs the spec with ever more time, since a slow machine may finish no unit in a little.
#[track_caller]
fn with_more_time<T>(sandbox: &Sandbox, is_enough: impl FnMut(Ended) -> Option<T>) -> T {
    let run = |ms| sandbox.run(&format!("run spec.toml --out out --time-limit {ms}ms"));
    (0..8).map(|doublings| run(500 << doublings)).find_map(is_enough).expect("no time is enough")
}

#[test]
fn the_first_example_climbs_into_the_forties_and_verifies() {
    let sandbox = Sandbox::with_spec(include_str!("../../../examples/first-light.toml"));
    sandbox.run("run spec.toml --out out").exits(0).says(&["complete"]);
    sandbox.run("verify out/campaign.json").exits(0);
    let depths: Vec<_> = levels(&sandbox.json("out/campaign.json"))
        .iter()
        .map(|level| level["depth"].as_u64().unwrap())
        .collect();
    assert!(
        depths.len() >= 60
            && depths.is_sorted()
            && depths[0] == 2
            && depths[depths.len() - 1] >= 40,
        "{depths:?}"
    );
    assert!(sandbox.read("out/report.html").contains("First light"));
}

#[test]
fn threads_and_stores_change_nothing() {
    let (sandbox, redis) = (Sandbox::with_spec(LONG_SPEC), Redis::start());
    sandbox.run(&format!("run spec.toml --out out --threads 5 --redis {}", redis.url())).exits(0);
    assert_calm(&sandbox, "out");
    assert!(!sandbox.path("out/.levelmill").exists());
    sandbox.run("verify out").exits(0);
}

#[test]
fn an_interrupted_or_killed_run_resumes() {
    let sandbox = Sandbox::with_spec(LONG_SPEC);
    let mut first = sandbox.spawn("run spec.toml --out out --threads 1");
    first.line_after("Many: ");
    first.signal(Signal::SIGINT);
    let first = first.wait().says(&["out/campaign.json"]);
    // By then the hunt may have its three levels.
    assert_eq!(
        first.code,
        Some(if sandbox.json("out/campaign.json")["complete"] == true { 0 } else { 3 })
    );
    assert!(!levels(&sandbox.json("out/campaign.json")).is_empty());
    let mut second = sandbox.spawn("run spec.toml --out out --threads 1");
    second.line_after("Many: ");
    second.kill();
    sandbox.run("run spec.toml --out out").exits(0);
    assert_calm(&sandbox, "out");
}

#[test]
fn a_time_limit_leaves_a_campaign_that_verifies_and_goes_on() {
    let spec = format!(
        "{SHORT_SPEC}\n[[chapter]]\nname = \"Far\"\nlevels = 1\ndepth = 900\neffort = 100000000"
    );
    let sandbox = Sandbox::with_spec(&spec);
    with_more_time(&sandbox, |ended| {
        ended.exits(3).says(&["time limit", "\"Far\""]);
        (levels(&sandbox.json("out/campaign.json")).len() == 10).then_some(())
    });
    assert_eq!(sandbox.json("out/campaign.json")["complete"], false);
    sandbox.run("verify out").exits(3).says(&["every promise holds"]);
    // With no time to search, only the store can be where the levels come from.
    std::fs::remove_file(sandbox.path("out/campaign.json")).unwrap();
    sandbox.run("run spec.toml --out out --time-limit 0s").exits(3);
    assert_eq!(levels(&sandbox.json("out/campaign.json")).len(), 10);
}

#[test]
fn a_chapter_out_of_reach_says_how_deep_the_search_got() {
    let sandbox = Sandbox::with_spec(
        "[[chapter]]\nname = \"Tiny\"\nlevels = 2\ndepth = [40, 41]\nsize = [4, 4]\neffort = 60",
    );
    sandbox.run("run spec.toml --out out").exits(3).says(&[
        "\"Tiny\" has 0 of its 2",
        "The search reached",
        "`depth`",
    ]);
    assert_eq!(sandbox.json("out/campaign.json")["complete"], false);
}

#[test]
fn a_chapter_that_runs_out_of_unlike_levels_says_so() {
    let sandbox = Sandbox::with_spec(
        "[[chapter]]\nlevels = 8\ndepth = 2\nsize = [4, 4]\npanels = 2\neffort = 800",
    );
    sandbox.run("run spec.toml --out a").exits(3).says(&["likeness", "max_similarity"]);
    sandbox.run("verify a").exits(3);
    sandbox.run("run spec.toml --out b --threads 3").exits(3);
    assert_eq!(
        sandbox.read("a/campaign.json"),
        sandbox.read("b/campaign.json"),
        "gaps are reproducible too"
    );
}

#[test]
fn a_hunt_goes_on_with_more_time_and_its_effort_repeats_it() {
    let hunt = "[[chapter]]\nlevels = 2\ndepth = \"deepest\"\n";
    let sandbox = Sandbox::with_spec(hunt);
    let effort_after_more_than = |least| {
        with_more_time(&sandbox, |ended| {
            let effort =
                sandbox.json("out/campaign.json")["chapters"][0]["requirements"]["effort"].as_u64();
            effort.filter(|&effort| effort > least && ended.code == Some(0))
        })
    };
    let effort = effort_after_more_than(effort_after_more_than(0));
    sandbox.write("again.toml", format!("{hunt}effort = {effort}"));
    sandbox.run("run again.toml --out again --threads 3").exits(0);
    assert_eq!(sandbox.read("again/campaign.json"), sandbox.read("out/campaign.json"));
    sandbox.run("verify out").exits(0);

    sandbox.write("brief.toml", format!("{hunt}effort = 1"));
    sandbox.run("run brief.toml --out out").exits(0).says(&["stays as it is"]);
    assert_eq!(sandbox.read("again/campaign.json"), sandbox.read("out/campaign.json"));
}

#[test]
fn a_level_is_not_picked_before_its_candidates_are_in() {
    let sandbox = Sandbox::with_spec("[[chapter]]\nlevels = 1\ndepth = 20\ncandidates = 10000");
    with_more_time(&sandbox, |ended| {
        ended.exits(3).stderr.contains("reached 20 moves").then_some(())
    });
}

#[test]
fn another_specs_campaign_is_not_overwritten() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.run("run spec.toml --out out").exits(0);
    let first = sandbox.read("out/campaign.json");
    sandbox.run("run spec.toml --out out --seed 18446744073709551615").exits(2).says(&["--force"]);
    assert_eq!(sandbox.read("out/campaign.json"), first);

    std::fs::remove_dir_all(sandbox.path("out/.levelmill")).unwrap();
    sandbox.run("run spec.toml --out out --time-limit 0s").exits(0).says(&["stays as it is"]);
    assert_eq!(sandbox.read("out/campaign.json"), first);

    sandbox.run("run spec.toml --out out --seed 18446744073709551615 --force").exits(0);
    assert_eq!(sandbox.json("out/campaign.json")["seed"], "18446744073709551615");
    assert_ne!(
        levels(&sandbox.json("out/campaign.json")),
        levels(&serde_json::from_str(&first).unwrap())
    );
}

#[test]
fn a_sample_spans_each_chapter_and_estimates_the_whole() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox
        .run("run spec.toml --out out --sample 2")
        .exits(0)
        .says(&["Pinned: 2 of 2", "Estimate for the whole"]);
    let numbers: Vec<_> = levels(&sandbox.json("out/campaign.json"))
        .iter()
        .map(|level| level["number"].clone())
        .collect();
    assert_eq!(numbers, [1, 5, 6, 10]);
    sandbox.run("run spec.toml --out out").exits(0);
}

#[test]
fn a_terminal_gets_bars_and_a_file_gets_plain_lines() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    let plain = sandbox.run("run spec.toml --out plain").exits(0).says(&["Pinned: 5/5 levels"]);
    assert!(!plain.stderr.contains(['\x1b', '\r']));

    let size = nix::pty::Winsize { ws_row: 30, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
    let terminal = nix::pty::openpty(&size, None).unwrap();
    let mut child = sandbox
        .command("run spec.toml --out bars")
        .env("TERM", "xterm")
        .stdout(std::process::Stdio::null())
        .stderr(terminal.slave)
        .spawn()
        .unwrap();
    let mut screen = Vec::new();
    // A terminal's end of input is an error on Linux.
    _ = std::io::Read::read_to_end(&mut std::fs::File::from(terminal.master), &mut screen);
    assert!(child.wait().unwrap().success());
    let screen = String::from_utf8_lossy(&screen);
    assert!(screen.contains("Pinned") && screen.contains("━━━"), "{screen}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    for arguments in [
        "run spec.toml --out out",
        "solve out/campaign.json",
        "verify out",
        "init",
        "completions bash",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox
            .command(arguments)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(0), "{arguments}");
    }
    sandbox.run("completions zsh").exits(0).says(&["--time-limit"]);
}
