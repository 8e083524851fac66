//! What a cluster far larger than this machine would make of a job.
//!
//! The job's units are run once and timed. The real scheduler then deals them to simulated workers
//! on a virtual clock, and has to end in the same campaign.

mod machine;
mod tape;
mod world;

use std::time::{Duration, Instant};

use levelmill_coordinator::Proofs;
use nix::sys::signal::Signal;

use self::{
    tape::Tape,
    world::{Ending, Setup, simulate},
};
use crate::{
    Options,
    measure::{median, plain},
    support::{Sandbox, cluster::Cluster},
};

const LONG_CLIMB: &str = include_str!("../../../../examples/long-climb.toml");
const DAILY_SOKOBAN: &str = include_str!("../../../../examples/daily-sokoban.toml");
const BOXES: &str =
    "[[chapter]]\nlevels = 1500\ndepth = [18, 40]\npins = [1, 2]\nshort_grooves = [0, 3]";
const THOUSAND: Setup =
    Setup { workers: 64, threads_each: 16, proofs: Proofs::Workers, time_limit: Duration::MAX };
const LONG_JOB: Duration = Duration::from_secs(2 * 3_600);

fn to_the_end(tape: &Tape, setup: Setup) -> Ending {
    let ending = simulate(tape, setup);
    assert!(ending.campaign == tape.campaign, "the campaign differs from that of one thread");
    ending
}

/// Prints how a job goes, and returns the speed-up.
fn show(name: &str, tape: &Tape, setup: Setup) -> f64 {
    let Ending { wall, worked, serial, .. } = to_the_end(tape, setup);
    let speed_up = tape.cpu().div_duration_f64(wall);
    println!(
        "{name}, {} threads, proofs {:?}: {:.1?} of CPU in {wall:.2?}, {speed_up:.0} times as fast; {:.0}% of the workers' {worked:.1?} needed; {serial:.2?} under the lock",
        setup.workers * setup.threads_each,
        setup.proofs,
        tape.cpu(),
        100.0 * tape.cpu().div_duration_f64(worked).min(1.0),
    );
    speed_up
}

pub fn speed_ups(options: &Options) {
    for (name, spec) in [
        ("cluster-boxes", BOXES),
        ("cluster-daily-sokoban", DAILY_SOKOBAN),
        ("cluster-long-climb", LONG_CLIMB),
    ] {
        if !options.wants(name) {
            continue;
        }
        let of_seed = |seed| {
            let tape = Tape::record(&plain(spec), seed);
            show(name, &tape, Setup { workers: 4, proofs: Proofs::Local, ..THOUSAND });
            show(name, &tape, Setup { proofs: Proofs::Local, ..THOUSAND });
            show(name, &tape, THOUSAND)
        };
        println!("{name}: median {:.0}\n", median((0..options.seeds).map(of_seed).collect()));
    }
}

/// Two CPU hours are too long to record, so the job is `long-climb` many times over: cheap levels,
/// each of which takes as many units, and as long, as one of that spec's.
pub fn long_job(_: &Options) {
    let pace = Tape::record(&plain(LONG_CLIMB), 0);
    // Cheap levels are quicker to prove, so the job needs a margin.
    let times = (1.05 * LONG_JOB.div_duration_f64(pace.cpu())).ceil() as usize;
    let levels = times * pace.plan.slots.len();
    let bank = format!(
        "[[chapter]]\npolish = false\nlevels = {levels}\ndepth = 10\nsize = [7, 7]\neffort = 100000000"
    );
    show(
        &format!("long-job of {levels} levels"),
        &Tape::record(&bank, 0).paced_as(&pace),
        THOUSAND,
    );
    println!();
}

/// How deep a hunt is on fewer threads when 256 have spent its effort.
pub fn hunt(options: &Options) {
    let effort = 1_000 * options.seconds.unwrap_or(1_600);
    let spec = format!("{}\neffort = {effort}", include_str!("../../specs/panels-hunt-pins.toml"));
    for seed in 0..options.seeds {
        let tape = Tape::record(&spec, seed);
        let widest = Setup { workers: 16, proofs: Proofs::Local, ..THOUSAND };
        let time_limit = to_the_end(&tape, widest).wall;
        let depths = [(1, 2), (1, 16), (16, 16)].map(|(workers, threads_each)| {
            let ending = simulate(&tape, Setup { workers, threads_each, time_limit, ..widest });
            ending.campaign.chapters[0].levels.last().unwrap().depth
        });
        println!(
            "wide-hunt, seed {seed}: in {time_limit:.1?}, 2, 16 and 256 threads reach {depths:?}"
        );
    }
    println!();
}

/// The virtual clock against real workers, each stopped for all but a share of the time.
pub fn throttled(_: &Options) {
    const WORKERS: usize = 32;
    /// They run one at a time, which leaves a core to the coordinator.
    const TURN: Duration = Duration::from_millis(5);
    let spec = plain(&BOXES.replace("1500", "600"));
    let tape = Tape::record(&spec, 0);
    let setup = Setup { workers: WORKERS, threads_each: 1, proofs: Proofs::Workers, ..THOUSAND };
    let foreseen = show("throttled", &tape, setup);

    let sandbox = Sandbox::with_spec(&spec);
    let cluster = Cluster::start(&sandbox, "--data data --proofs workers");
    let mut workers = Vec::from_iter((0..WORKERS).map(|at| cluster.worker(&format!("w{at}"))));
    cluster.wait_until("every worker", |status| status.workers_connected as usize == WORKERS);
    workers.iter_mut().for_each(|worker| worker.signal(Signal::SIGSTOP));
    let (mut follower, began) = (cluster.spawn("submit spec.toml --out out"), Instant::now());
    for turn in (0..).take_while(|_| follower.is_running()) {
        let worker = &mut workers[turn % WORKERS];
        worker.signal(Signal::SIGCONT);
        std::thread::sleep(TURN);
        worker.signal(Signal::SIGSTOP);
    }
    let wall = began.elapsed();
    assert!(sandbox.read("out/campaign.json").as_bytes() == tape.campaign.to_bytes());
    let real = tape.cpu().div_duration_f64(wall) * WORKERS as f64;
    println!(
        "throttled: real workers took {wall:.1?}, {real:.1} times as fast as one; the virtual clock says {foreseen:.1}\n"
    );
}
