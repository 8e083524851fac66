//! Real processes for tests and benchmarks: the binary, Redis, and a cluster of them.
#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod cluster;
pub mod huge;
pub mod process;
pub mod redis;
pub mod shim;

use std::{
    ffi::OsStr,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

use self::process::{Ended, Process};

pub const BINARY: &str = env!("CARGO_BIN_EXE_levelmill");

/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(240);

/// Polls until `probe` gives something.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(15));
    }
}

/// A scratch folder that commands run in.
pub struct Sandbox {
    folder: TempDir,
    binary: PathBuf,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), binary: BINARY.into() }
    }

    /// A sandbox whose commands go to an example game's program, by its path in the build folder.
    pub fn of_game(program: &str) -> Self {
        let binary = Path::new(BINARY).with_file_name("").join(program);
        assert!(binary.exists(), "{program} is not built; scripts/test builds it");
        Self { binary, ..Self::new() }
    }

    /// A sandbox with a `spec.toml`.
    pub fn with_spec(spec: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("spec.toml", spec);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Any program, in the sandbox and without the user's own settings.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("LEVELMILL_"))
        {
            command.env_remove(name);
        }
        command
    }

    /// The binary, with arguments that are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(&self.binary);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Process {
        Process::spawn(&mut self.command(arguments))
    }

    pub fn run(&self, arguments: &str) -> Ended {
        self.spawn(arguments).wait()
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Ended {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(input.as_bytes()).unwrap();
        Process::spawn(self.command(arguments).stdin(file.reopen().unwrap())).wait()
    }
}

/// Every level of a campaign file, in order.
pub fn levels(campaign: &Value) -> Vec<Value> {
    let chapters = campaign["chapters"].as_array().unwrap();
    chapters.iter().flat_map(|chapter| chapter["levels"].as_array().unwrap().clone()).collect()
}
