//! A Redis of the test's own, on a free loopback port.

use std::{fs, net::TcpListener, path::PathBuf};

use super::{Sandbox, process::Process, wait_for};

const SENTINEL_FILE: &str = "sentinel.conf";

pub struct Redis {
    pub process: Process,
    pub port: u16,
    /// With `{port}` for the port, and `{spare}` for another.
    arguments: String,
    sandbox: Sandbox,
}

impl Redis {
    pub fn start() -> Self {
        Self::start_with("--port {port}")
    }

    pub fn start_with(arguments: &str) -> Self {
        Self::start_in(Sandbox::new(), arguments)
    }

    /// It has caught up with its primary.
    pub fn replica_of(primary: &Self) -> Self {
        let replica = Self::start();
        replica.follow(primary);
        replica
    }

    /// It watches a primary under the name `mill`. `settings` are lines of its file.
    pub fn sentinel_of(primary: &Self, settings: &str) -> Self {
        Self::sentinel_with(primary, settings, "--port {port}")
    }

    pub fn sentinel_with(primary: &Self, settings: &str, arguments: &str) -> Self {
        let sandbox = Sandbox::new();
        let watch = format!("sentinel monitor mill 127.0.0.1 {} 1", primary.port);
        sandbox.write(SENTINEL_FILE, format!("{watch}\n{settings}\n"));
        Self::start_in(sandbox, &format!("--sentinel {arguments}"))
    }

    /// A Redis Cluster, with one node for each shard.
    pub fn cluster(shards: u32) -> Vec<Self> {
        let node = |shard: u32| {
            let node =
                Self::start_with("--port {port} --cluster-enabled yes --cluster-port {spare}");
            let [first, end] = [shard, shard + 1].map(|shard| 16_384 * shard / shards);
            node.query::<()>(&format!("CLUSTER ADDSLOTSRANGE {first} {}", end - 1));
            node
        };
        let nodes = Vec::from_iter((0..shards).map(node));
        let (_, bus): (String, u16) = nodes[0].query("CONFIG GET cluster-port");
        for node in &nodes[1..] {
            node.query::<()>(&format!("CLUSTER MEET 127.0.0.1 {} {bus}", nodes[0].port));
        }
        nodes.iter().for_each(|node| node.wait_until("CLUSTER INFO", "cluster_state:ok"));
        nodes
    }

    fn start_in(sandbox: Sandbox, arguments: &str) -> Self {
        // Another process can take the port between the probe and the start.
        for _ in 0..5 {
            let port = free_port();
            if let Some(process) = launch(&sandbox, arguments, port) {
                return Self { process, port, arguments: arguments.into(), sandbox };
            }
        }
        panic!("redis-server {arguments} does not start");
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Makes it a replica, and waits until it has caught up.
    pub fn follow(&self, primary: &Self) {
        primary.query::<()>("CONFIG SET repl-diskless-sync-delay 0");
        self.query::<()>(&format!("REPLICAOF 127.0.0.1 {}", primary.port));
        self.wait_until("INFO replication", "master_link_status:up");
    }

    fn wait_until(&self, question: &str, phrase: &str) {
        wait_for(phrase, || self.query::<String>(question).contains(phrase).then_some(()));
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
        self.process =
            wait_for("Redis to restart", || launch(&self.sandbox, &self.arguments, self.port));
    }

    pub fn query<T: redis::FromRedisValue>(&self, words: &str) -> T {
        self.command(&words.split(' ').collect::<Vec<_>>())
    }

    pub fn command<T: redis::FromRedisValue>(&self, words: &[&str]) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::Cmd::new().arg(words).query(&mut connection).unwrap()
    }
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn launch(sandbox: &Sandbox, arguments: &str, port: u16) -> Option<Process> {
    let mut command = sandbox.program("redis-server");
    let ready = if sandbox.path(SENTINEL_FILE).exists() {
        command.arg(SENTINEL_FILE);
        "+monitor"
    } else {
        command.args(["--appendonly", "yes", "--save", ""]);
        "eady to accept connections"
    };
    let arguments =
        arguments.replace("{port}", &port.to_string()).replace("{spare}", &free_port().to_string());
    let mut process =
        Process::spawn(command.args(["--bind", "127.0.0.1"]).args(arguments.split(' ')));
    process.try_line_after(ready).map(|_| process)
}
