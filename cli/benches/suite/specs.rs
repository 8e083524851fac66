//! Every spec in benches/specs, and the examples that have a time to keep: on two threads, with
//! several seeds, each campaign verified.

use std::{fs, path::Path};

use crate::{
    Options,
    measure::{cost_of, levels_made, median, plain},
    support::Sandbox,
};

const EXAMPLES: [&str; 6] =
    ["first-light", "long-climb", "daily-sokoban", "interlock", "gates", "hexpack"];

pub fn run(options: &Options) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let listed =
        fs::read_dir(root.join("benches/specs")).unwrap().map(|entry| entry.unwrap().path());
    let mut specs: Vec<_> =
        listed.map(|path| (path.file_stem().unwrap().display().to_string(), path)).collect();
    specs.sort();
    specs
        .extend(EXAMPLES.map(|name| {
            (format!("example-{name}"), root.join(format!("../examples/{name}.toml")))
        }));
    for (name, path) in specs.iter().filter(|(name, _)| options.wants(name)) {
        let spec = fs::read_to_string(path).unwrap();
        measure(name, &spec, options);
        if !name.starts_with("example") && !name.contains("hunt") {
            measure(&format!("{name} with polish = false"), &plain(&spec), options);
        }
    }
}

fn measure(name: &str, spec: &str, options: &Options) {
    let parsed = levelmill_testkit::spec(levelmill_built_in::BUILT_IN, spec);
    let is_hunt = parsed
        .chapters
        .iter()
        .any(|chapter| chapter.is_hunt() && chapter.requirements.effort.is_none());
    let seconds = options.seconds.unwrap_or(if name.starts_with("interlock") { 60 } else { 45 });
    let limit = if is_hunt { format!("--time-limit {seconds}s") } else { String::new() };
    let mut figures = Vec::new();
    for seed in (0..options.seeds).map(|offset| parsed.seed + offset) {
        let sandbox = Sandbox::with_spec(spec);
        let cost = cost_of(
            &sandbox,
            &format!("run spec.toml --out out --threads 2 --seed {seed} {limit}"),
        );
        let [verify, replay] =
            ["", "--replay-only"].map(|flag| cost_of(&sandbox, &format!("verify out {flag}")).wall);
        let levels = levels_made(&sandbox);
        let deepest = levels.last().unwrap();
        let measures = if is_hunt { format!(" {}", deepest["metrics"]) } else { String::new() };
        println!(
            "{name}, seed {seed}: {} up to {}; {cost}; verify {verify:.2} s, replay {replay:.2} s{measures}",
            levelmill_kit::text::count(levels.len(), "level"),
            deepest["depth"]
        );
        figures.push(if is_hunt {
            deepest["depth"].as_f64().unwrap()
        } else {
            1e3 * cost.cpu / levels.len() as f64
        });
    }
    let unit = if is_hunt { format!("deep in {seconds} s") } else { "CPU ms a level".into() };
    println!("{name}: median {:.1} {unit}\n", median(figures));
}
