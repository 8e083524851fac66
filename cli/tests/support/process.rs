//! A child process that never outlives its test.

use std::{
    fs,
    process::{Child, Command},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tempfile::NamedTempFile;

use super::wait_for;

pub struct Process {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

#[derive(Debug)]
pub struct Ended {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        let child =
            command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap()).spawn();
        let program = command.get_program().display();
        Self {
            child: child.unwrap_or_else(|error| {
                panic!("cannot start {program}: {error}; scripts/test installs it")
            }),
            stdout,
            stderr,
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn stdout(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stdout).unwrap()).into()
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.stderr).unwrap()).into()
    }

    /// `VmRSS` is its memory now, `VmHWM` the peak. Both are 0 once it has ended.
    pub fn mib(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id())).unwrap_or_default();
        let kib = status
            .split_once(field)
            .and_then(|(_, rest)| rest.split_whitespace().nth(1)?.parse::<f64>().ok());
        kib.unwrap_or(0.0) / 1024.0
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// The rest of the first line of output that has `marker`, or `None` if it ends without one.
    pub fn try_line_after(&mut self, marker: &str) -> Option<String> {
        wait_for(marker, || {
            let running = self.is_running();
            let output = self.stdout() + &self.stderr();
            let line = output
                .split_once(marker)
                .and_then(|(_, rest)| Some(rest.split_once('\n')?.0.to_owned()));
            (line.is_some() || !running).then_some(line)
        })
    }

    #[track_caller]
    pub fn line_after(&mut self, marker: &str) -> String {
        let line = self.try_line_after(marker);
        line.unwrap_or_else(|| {
            panic!("it ended without saying {marker:?}:\n{}{}", self.stdout(), self.stderr())
        })
    }

    /// A process that has ended by itself gets none, since its id may be another's by now.
    pub fn signal(&mut self, signal: Signal) {
        if self.is_running() {
            kill(Pid::from_raw(self.id() as i32), signal).unwrap();
        }
    }

    /// Asks it to stop, and waits until it has.
    pub fn terminate(&mut self) {
        self.signal(Signal::SIGTERM);
        wait_for("a process to stop", || (!self.is_running()).then_some(()));
    }

    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    pub fn wait(self) -> Ended {
        let ended = self.wait_through_panics();
        assert!(!ended.stderr.contains("panicked"), "{}", ended.stderr);
        ended
    }

    /// For a game that is meant to panic.
    pub fn wait_through_panics(mut self) -> Ended {
        let code = wait_for("a process to end", || self.child.try_wait().unwrap()).code();
        Ended { code, stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("--- process {}\n{}", self.id(), self.stderr());
        }
    }
}

impl Ended {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output or standard error has every phrase.
    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            let said = self.stdout.contains(phrase) || self.stderr.contains(phrase);
            assert!(said, "no {phrase:?} in:\n{}{}", self.stdout, self.stderr);
        }
        self
    }
}
