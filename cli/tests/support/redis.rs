//! A Redis of the test's own, on a free loopback port.

use std::{fs, net::TcpListener, path::PathBuf};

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

    /// Its append-only files as they are now. Redis drops a command that is cut off at their end.
    pub fn snapshot(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let files = fs::read_dir(self.sandbox.path("appendonlydir")).unwrap();
        let read = |path: PathBuf| (path.clone(), fs::read(path).unwrap());
        files.map(|entry| read(entry.unwrap().path())).collect()
    }

    /// Restarts it without the writes since a snapshot.
    pub fn restart_from(&mut self, snapshot: &[(PathBuf, Vec<u8>)]) {
        self.process.kill();
        snapshot.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
        self.restart();
    }

    pub fn restart(&mut self) {
        self.process.kill();
        self.process = super::wait_for("Redis to restart", || {
            launch(&self.sandbox, &self.arguments, self.port)
        });
    }

    pub fn query<T: redis::FromRedisValue>(&self, words: &str) -> T {
        self.command(&words.split(' ').collect::<Vec<_>>())
    }

    pub fn command<T: redis::FromRedisValue>(&self, words: &[&str]) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::Cmd::new().arg(words).query(&mut connection).unwrap()
    }
}

fn launch(sandbox: &Sandbox, arguments: &str, port: u16) -> Option<Process> {
    let mut command = sandbox.program("redis-server");
    command.args(["--bind", "127.0.0.1", "--appendonly", "yes", "--save", ""]);
    let mut process =
        Process::spawn(command.args(arguments.replace("{port}", &port.to_string()).split(' ')));
    process.try_line_after("eady to accept connections").map(|_| process)
}
