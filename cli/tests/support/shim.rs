//! Faults of the system itself, put into a real process by a library that it loads first.

use std::process::Command;

use super::{Sandbox, process::Process};

const SOURCE: &str = include_str!("shim.c");

/// Runs the binary with faults of the C library. `shim.c` lists them.
pub struct Shim<'a>(&'a Sandbox);

impl<'a> Shim<'a> {
    pub fn build(sandbox: &'a Sandbox) -> Self {
        sandbox.write("shim.c", SOURCE);
        let arguments = ["-shared", "-fPIC", "-o", "shim.so", "shim.c", "-ldl"];
        Process::spawn(sandbox.program("cc").args(arguments)).wait().exits(0);
        Self(sandbox)
    }

    pub fn spawn(&self, mut command: Command, faults: &[(&str, String)]) -> Process {
        Process::spawn(
            command.env("LD_PRELOAD", self.0.path("shim.so")).envs(faults.iter().cloned()),
        )
    }
}
