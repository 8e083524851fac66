//! A folder to run the binary in, and the puzzles that the tests play.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use serde_json::{Value, json};
use tempfile::TempDir;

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

pub struct Desk(TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// A running `view`.
pub struct Served {
    /// With no slash at its end.
    pub url: String,
    child: Child,
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A desk with this spec's campaign in `out`.
    pub fn with(spec: &str) -> Self {
        let desk = Self::new();
        desk.mill(spec, "out");
        desk
    }

    /// The pinned box, then two generated levels.
    pub fn with_pinned_box() -> Self {
        let (desk, name) = (Self::new(), json!(AWKWARD));
        desk.write("own.jsonl", &pinned_box().to_string());
        let own = format!("name = {name}\n[[chapter]]\nname = {name}\npuzzles = 'own.jsonl'\n");
        desk.mill(&(own + "[[chapter]]\nname = 'More'\nlevels = 2\ndepth = [5, 8]"), "out");
        desk
    }

    pub fn mill(&self, spec: &str, out: &str) {
        self.write("spec.toml", spec);
        self.run(&format!("run spec.toml --threads 1 --out {out}")).expect(0);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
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
        let campaign = self.json(&format!("{folder}/campaign.json"));
        let levels = |chapter: &Value| chapter["levels"].as_array().unwrap().clone();
        campaign["chapters"].as_array().unwrap().iter().flat_map(levels).collect()
    }

    /// Writes a changed copy of the campaign in `out`.
    pub fn alter(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut campaign = self.json("out/campaign.json");
        change(&mut campaign);
        self.write(name, &campaign.to_string());
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_levelmill"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env_remove("LEVELMILL_REDIS").stdout(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.pipe(line, "")
    }

    pub fn pipe(&self, line: &str, input: &str) -> Ran {
        let mut child =
            self.command(line).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A command that refuses its arguments reads nothing.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    pub fn view(&self, campaign: &str) -> Served {
        let mut child =
            self.command(&format!("view {campaign}")).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        Served { url: url.trim_end().trim_end_matches('/').into(), child }
    }

    /// Every family of this build.
    pub fn families(&self) -> Vec<String> {
        let schema: Value = serde_json::from_str(&self.run("schema spec").expect(0).out).unwrap();
        serde_json::from_value(
            schema["properties"]["defaults"]["properties"]["family"]["enum"].clone(),
        )
        .unwrap()
    }

    /// Makes a family's starter campaign in a folder of its name.
    pub fn mill_starter(&self, family: &str) {
        self.mill(&self.run(&format!("init --family {family}")).expect(0).out, family);
    }
}

impl Ran {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // Either fails only if the server has ended already.
        _ = self.child.kill();
        _ = self.child.wait();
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
