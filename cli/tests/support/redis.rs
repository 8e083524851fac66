//! A Redis of the test's own, on a free loopback port.

use std::{net::TcpListener, path::PathBuf};

use super::{Sandbox, process::Process};

pub struct Redis {
    pub process: Process,
    pub port: u16,
    /// With `{port}` for the port.
    arguments: String,
    sandbox: Sandbox,
}

impl Redis {
    pub fn start() -> Self {
        Self::start_with("--port {port}")
    }

    pub fn start_with(arguments: &str) -> Self {
        let sandbox = Sandbox::new();
        // Another process can take the port between the probe and the start.
        for _ in 0..5 {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            if let Some(process) = launch(&sandbox, arguments, port) {
                return Self { process, port, arguments: arguments.into(), sandbox };
            }
        }
        panic!("redis-server {arguments} does not start");
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// The folder of its append-only file.
    pub fn data(&self) -> PathBuf {
        self.sandbox.path("appendonlydir")
    }

    pub fn restart(&mut self) {
        self.process.kill();
        self.process = super::wait_for("Redis to restart", || {
            launch(&self.sandbox, &self.arguments, self.port)
        });
    }

    pub fn query<T: redis::FromRedisValue>(&self, words: &str) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::Cmd::new().arg(words.split(' ').collect::<Vec<_>>()).query(&mut connection).unwrap()
    }
}

fn launch(sandbox: &Sandbox, arguments: &str, port: u16) -> Option<Process> {
    let mut command = sandbox.program("redis-server");
    command.args(["--bind", "127.0.0.1", "--appendonly", "yes", "--save", ""]);
    let mut process =
        Process::spawn(command.args(arguments.replace("{port}", &port.to_string()).split(' ')));
    process.try_line_after("eady to accept connections").map(|_| process)
}
