//! The time and memory of a process.

use std::{
    fmt, fs,
    process::Command,
    time::{Duration, Instant},
};

use nix::{
    sys::resource::{UsageWho, getrusage},
    time::ClockId,
};
use serde_json::Value;

use crate::support::{BINARY, Sandbox, levels, process::Process};

pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub peak_mib: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} s, {:.2} CPU s, {:.0} MiB", self.wall, self.cpu, self.peak_mib)
    }
}

fn cpu_of_ended_children() -> f64 {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    [usage.user_time(), usage.system_time()]
        .iter()
        .map(|time| time.tv_sec() as f64 + time.tv_usec() as f64 / 1e6)
        .sum()
}

/// With the CPU time that it took of this thread.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let clock = || Duration::from(ClockId::CLOCK_THREAD_CPUTIME_ID.now().unwrap());
    let began = clock();
    (work(), clock() - began)
}

/// Of a process that is still running.
pub fn cpu_so_far(process: &Process) -> f64 {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.id())).unwrap();
    let user_and_system = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(2);
    user_and_system.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_PER_SECOND
}

/// Runs a command that must succeed.
pub fn cost_of(sandbox: &Sandbox, arguments: &str) -> Cost {
    cost_of_command(&mut sandbox.command(arguments))
}

/// The same, with all of its threads on the first core.
pub fn cost_on_one_core(sandbox: &Sandbox, arguments: &str) -> Cost {
    let mut taskset = sandbox.program("taskset");
    cost_of_command(taskset.args(["--cpu-list", "0", BINARY]).args(arguments.split_whitespace()))
}

fn cost_of_command(command: &mut Command) -> Cost {
    let (began, cpu_before) = (Instant::now(), cpu_of_ended_children());
    let (mut process, mut peak_mib) = (Process::spawn(command), 0.0);
    while process.is_running() {
        peak_mib = process.mib("VmHWM").max(peak_mib);
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let cost = Cost {
        wall: began.elapsed().as_secs_f64(),
        cpu: cpu_of_ended_children() - cpu_before,
        peak_mib,
    };
    process.wait().exits(0);
    cost
}

/// The levels in `out`, the deepest last.
pub fn levels_made(sandbox: &Sandbox) -> Vec<Value> {
    let mut made = levels(&sandbox.json("out/campaign.json"));
    made.sort_by_key(|level| level["depth"].as_u64());
    made
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

/// A spec with polishing turned off in every chapter.
pub fn plain(spec: &str) -> String {
    spec.replace("[[chapter]]", "[[chapter]]\npolish = false")
}
