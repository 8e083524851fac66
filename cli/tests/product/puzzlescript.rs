//! A PuzzleScript game from its file to its export.

use crate::support::{Sandbox, cluster::Cluster, levels};

const GAME: &str = include_str!("../../../examples/frostbite.txt");
const SPEC: &str =
    "[[chapter]]\nfamily = 'puzzlescript'\ngame = 'my game.txt'\nlevels = 4\ndepth = [6, 14]";

fn project(game: &str) -> Sandbox {
    let sandbox = Sandbox::with_spec(SPEC);
    sandbox.write("my game.txt", game);
    sandbox
}

#[test]
fn a_cluster_gives_the_bytes_of_one_thread_and_the_export_solves_as_stated() {
    let (alone, shared) = (project(GAME), project(&GAME.replace('\n', "\r\n")));
    alone.run("run spec.toml --out out --threads 1").exits(0);
    let cluster = Cluster::start(&shared, "--data data");
    let _workers = ["a", "b"].map(|name| cluster.worker(name));
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
    assert_eq!(alone.read("out/campaign.json"), shared.read("out/campaign.json"));

    let elsewhere = Sandbox::new();
    elsewhere.write("campaign.json", alone.read("out/campaign.json"));
    elsewhere.run("verify campaign.json").exits(0);
    elsewhere.run("export campaign.json --format puzzlescript --out export").exits(0);
    let own_levels = GAME.find("\nmessage").unwrap();
    assert!(elsewhere.read("export/puzzlescript/game.txt").starts_with(&GAME[..own_levels]));
    let solved = elsewhere.run("solve export/puzzlescript/game.txt").exits(0).stdout;
    let stated = levels(&elsewhere.json("campaign.json")).into_iter().map(|level| {
        let (changes, keys) = (&level["metrics"]["changes"], level["solution"].as_str().unwrap());
        format!(
            "{}: solved in {} moves, changes {changes}: {keys}\n",
            level["number"], level["depth"]
        )
    });
    assert_eq!(solved, String::from_iter(stated));
}

#[test]
fn a_mistake_names_the_games_file_and_line() {
    let game = GAME.replace("late [ Slide Snow ]", "late [ Slide Sno ]");
    let line = game.lines().position(|line| line.contains("Sno ]")).unwrap() + 1;
    let (sandbox, cause) = (project(&game), format!("line {line}: `Sno` is not defined"));
    sandbox.run("run spec.toml --out out").exits(2).says(&["line 3: my game.txt", &cause]);
    assert!(sandbox.run_with_input("solve -", &game).exits(2).stdout.contains(&cause));
    let lost = Sandbox::with_spec(SPEC).run("run spec.toml --out out");
    lost.exits(2).says(&["my game.txt", "relative to the spec"]);
}

#[test]
fn the_example_makes_levels() {
    let sandbox = Sandbox::with_spec(include_str!("../../../examples/frostbite.toml"));
    sandbox.write("frostbite.txt", GAME);
    sandbox.run("run spec.toml --out out --sample 1").exits(0);
    sandbox.run("verify out").says(&["3 levels: every promise holds"]);
}
