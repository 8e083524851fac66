//! The rules as WebAssembly, in Chromium.

use levelmill_built_in::RULES;
use levelmill_kit::rng::Rng;
use levelmill_play::Service;
use serde_json::{Value, json};

use crate::{browser::Browser, host::host, project::Project};

/// What the starters lack.
const MECHANICS: &str = "
[[chapter]]
family = 'gates'
levels = 2
depth = 9
introduces = ['generator', 'cycling_gate', 'timed_gate']
[[chapter]]
levels = 2
depth = 9
shapes = ['short', 'rail', 'block']
walls = 2
pins = 2
short_grooves = 2
";

/// The sources' replies to a random game of each level, each with its request.
fn transcript(levels: &[Value]) -> Vec<(Value, Value)> {
    let (mut service, mut rng, mut all) = (Service::new(RULES.to_vec()), Rng::new(1), Vec::new());
    let mut ask = |request: Value| {
        let reply: Value = serde_json::from_str(&service.answer(&request.to_string())).unwrap();
        all.push((request, reply.clone()));
        reply["ok"].clone()
    };
    for level in levels {
        let (mut level, mut refused) = (level.clone(), Value::Null);
        if rng.chance(1, 2) {
            level["solution"].take();
        }
        let game = ask(json!({"open": {"level": level, "max_states": 20_000}}))["game"].take();
        for _ in 0..24 {
            let moves = ask(json!({"moves": {"game": game}}));
            let chosen = rng.pick(moves.as_array().unwrap()).cloned().unwrap_or_default();
            let (piece, [x, y]) = (rng.below(4), [(); 2].map(|()| i64::from(rng.below(240)) - 80));
            let action = match rng.below(10) {
                0 => json!("undo"),
                1 => json!("hint"),
                2 => json!({"gesture": {"kind": "drag", "piece": piece, "dx": x, "dy": y}}),
                3 => json!({"gesture": {"kind": "tap", "piece": piece, "x": x, "y": y}}),
                4 => json!({"gesture": {"kind": "arrow", "piece": piece, "dx": 1, "dy": 0}}),
                5 => json!({"play": [std::mem::replace(&mut refused, chosen["json"].clone())]}),
                6 => json!({"typed": chosen["text"].as_str().unwrap_or("?")}),
                _ => json!({"play": [chosen["json"]]}),
            };
            ask(json!({"act": {"game": game, "action": action}}));
        }
        ask(json!({"act": {"game": game, "action": "restart"}}));
        while let Some(hint) =
            ask(json!({"act": {"game": game, "action": "hint"}}))["hint"]["moves"]
                .as_array()
                .filter(|it| !it.is_empty())
        {
            hint.iter().for_each(|typed| {
                _ = ask(json!({"act": {"game": game, "action": {"typed": typed}}}))
            });
        }
        assert_eq!(
            ask(json!({"act": {"game": game, "action": {"play": []}}}))["stars"],
            3,
            "{level}"
        );
    }
    all
}

#[test]
fn the_committed_module_plays_as_the_sources_do() {
    let project = Project::with(MECHANICS);
    let mut levels = project.levels("out");
    for family in project.families() {
        project.mill_starter(&family);
        levels.extend(project.levels(&family).into_iter().step_by(2));
    }
    let (requests, replies): (Vec<_>, Vec<_>) = transcript(&levels).into_iter().unzip();
    assert!(replies.iter().any(|reply| reply["ok"]["refused"].is_object()));
    project.run("export out --out www --format game").exits(0);
    project.write("www/index.html", "");
    project.write("www/transcript.json", json!([requests, replies]).to_string());

    let browser = Browser::start();
    browser.visit(&format!("{}/", host(project.path("www"))));
    // A spot is a hash that holds only within one program.
    let difference = browser.eval(
        "(async () => {
            const rules = await (await import('./game/rules.js')).load('game/rules.wasm');
            const [requests, replies] = await (await fetch('transcript.json')).json();
            const text = (reply) => JSON.stringify(reply, (key, value) => (key === 'spot' ? 0 : value));
            for (const [at, request] of requests.entries()) {
                let own;
                try { own = text(rules.ask(request)); } catch (error) {}
                if (own !== text(replies[at].ok)) return { request, module: own, sources: text(replies[at]) };
            }
            return null;
        })()",
    );
    assert_eq!(difference, Value::Null, "run scripts/build-rules, and commit the module");
}

#[test]
fn the_manuals_web_game_is_played_to_the_end() {
    let manual = include_str!("../../../docs/site.md");
    let page = manual.split_once("```html\n").unwrap().1.split_once("```").unwrap().0;
    let project = Project::with_pinned_box();
    project.run("export out --out www --format game").exits(0);
    project.write("www/game/index.html", page);
    let browser = Browser::start();
    browser.visit(&format!("{}/game/", host(project.path("www"))));
    browser.wait_for("$('#board svg') && $('#moves button')");
    let press = |text: &str| {
        browser.eval(&format!("[...document.querySelectorAll('button')].find((it) => it.textContent === '{text}').click()"))
    };
    assert_eq!(browser.text("#moves"), "C+1");
    press("Hint");
    assert_eq!(browser.text("#status"), "Try C+1");
    for text in ["C+1", "B+1", "Undo", "B+2", "A+3"] {
        press(text);
    }
    assert_eq!(browser.text("#status"), "Solved: ★★★");
    press("Next");
    assert_eq!(browser.text("h1"), "Level 2");
    assert_eq!(browser.errors().iter().find(|error| !error.contains("favicon")), None);
}
