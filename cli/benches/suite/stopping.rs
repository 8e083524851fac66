//! How soon a search that is told to stop has ended and given its memory back.

use std::{
    cell::Cell,
    rc::Rc,
    sync::Arc,
    time::{Duration, Instant},
};

use levelmill_built_in::BUILT_IN;
use levelmill_kit::watch;

use crate::{
    Options,
    support::{Sandbox, cluster::Cluster, huge, wait_for},
};

pub fn run(options: &Options) {
    let length = Duration::from_secs(options.seconds.unwrap_or(20));
    for (name, search) in huge::searches(BUILT_IN) {
        let began = Instant::now();
        let pulses = Rc::new(Cell::new((began, Duration::ZERO)));
        let noted = pulses.clone();
        let go_on = move || {
            let (last, longest) = noted.get();
            noted.set((Instant::now(), longest.max(last.elapsed())));
            began.elapsed() < length
        };
        watch::run(&Arc::default(), go_on, search);
        let (last, longest) = pulses.get();
        println!(
            "stopping: {name}, for {:.0?}: {longest:.0?} between two pulses at most, {:.0?} from the last to its end",
            last - began,
            last.elapsed()
        );
    }
    let waits = Vec::from_iter((0..options.seeds).map(|_| from_cancel_to_free()));
    println!("stopping: from `cancel` until a worker of 700 MiB has given them back: {waits:.0?}");
}

fn from_cancel_to_free() -> Duration {
    let sandbox = Sandbox::with_spec(huge::GATES_SPEC);
    let cluster = Cluster::start(&sandbox, "--data data");
    let id = cluster.submit("spec.toml");
    let worker = cluster.worker("only");
    wait_for("a huge search", || (worker.mib("VmRSS") > 700.0).then_some(()));
    let began = Instant::now();
    cluster.spawn(&format!("cancel {id}")).wait().exits(0);
    wait_for("it to end", || (worker.mib("VmRSS") < 100.0).then(|| began.elapsed()))
}
