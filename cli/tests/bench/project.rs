//! A folder to run the binary in, and the puzzles that the tests play.

use std::{fs, ops::Deref};

use serde_json::{Value, json};

use crate::support::{self, Sandbox, process::Process};

/// A name that would be markup, a formula or a path if it did not stay text.
pub const AWKWARD: &str = r#"=../<script>alert("&")</script>, é"#;

/// B is pinned until C stands at the right, and C's groove ends where it starts. Three moves.
///
/// ```text
/// . . B . .
/// A A B . . >
/// . . . . .
/// . . C C .
/// ```
fn pinned_box() -> Value {
    json!({"family": "panels", "width": 5, "height": 4, "walls": [], "panels": [
        {"axis": "x", "w": 2, "h": 1, "x": 0, "y": 1, "groove": [0, 3]},
        {"axis": "y", "w": 1, "h": 2, "x": 2, "y": 0, "groove": [0, 2], "pin": {"key": 2, "ring": 3}},
        {"axis": "x", "w": 2, "h": 1, "x": 2, "y": 3, "groove": [2, 3]},
    ]})
}

pub struct Project(Sandbox);

/// A running `view`.
pub struct Served {
    /// With no slash at its end.
    pub url: String,
    _process: Process,
}

impl Project {
    pub fn new() -> Self {
        Self(Sandbox::new())
    }

    /// For an example game's program, with its starter's campaign in `out`.
    pub fn of_game(program: &str) -> Self {
        let project = Self(Sandbox::of_game(program));
        project.mill(&project.run("init").exits(0).stdout, "out");
        project
    }

    /// A project with this spec's campaign in `out`.
    pub fn with(spec: &str) -> Self {
        let project = Self::new();
        project.mill(spec, "out");
        project
    }

    /// The pinned box, then two generated levels.
    pub fn with_pinned_box() -> Self {
        let (project, name) = (Self::new(), json!(AWKWARD));
        project.write("own.jsonl", pinned_box().to_string());
        let own = format!("name = {name}\n[[chapter]]\nname = {name}\npuzzles = 'own.jsonl'\n");
        project.mill(&(own + "[[chapter]]\nname = 'More'\nlevels = 2\ndepth = [5, 8]"), "out");
        project
    }

    pub fn mill(&self, spec: &str, out: &str) {
        self.write("spec.toml", spec);
        self.run(&format!("run spec.toml --threads 1 --out {out}")).exits(0);
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names: Vec<_> =
            fs::read_dir(self.path(folder)).unwrap().flatten().map(name).collect();
        names.sort();
        names
    }

    /// The levels of the campaign in a folder.
    pub fn levels(&self, folder: &str) -> Vec<Value> {
        support::levels(&self.json(&format!("{folder}/campaign.json")))
    }

    /// Writes a changed copy of the campaign in `out`.
    pub fn alter(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut campaign = self.json("out/campaign.json");
        change(&mut campaign);
        self.write(name, campaign.to_string());
    }

    pub fn view(&self, campaign: &str) -> Served {
        let mut process = self.spawn(&format!("view {campaign}"));
        let url = format!("http://{}", process.line_after("http://").trim_end_matches('/'));
        assert_eq!(process.stdout(), format!("{url}/\n"));
        Served { url, _process: process }
    }

    /// Every family of this build.
    pub fn families(&self) -> Vec<String> {
        let schema: Value = serde_json::from_str(&self.run("schema spec").exits(0).stdout).unwrap();
        serde_json::from_value(
            schema["properties"]["defaults"]["properties"]["family"]["enum"].clone(),
        )
        .unwrap()
    }

    /// Makes a family's starter campaign in a folder of its name.
    pub fn mill_starter(&self, family: &str) {
        self.mill(&self.run(&format!("init --family {family}")).exits(0).stdout, family);
    }
}

impl Deref for Project {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

/// Asserts that the parts are in the text, in this order.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in turn in:\n{text}")).1;
    }
}
