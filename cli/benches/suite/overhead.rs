//! What the coordinator costs beside its workers.

use crate::{
    Options,
    measure::{cost_of, cpu_so_far},
    support::{Sandbox, cluster::Cluster},
};

const CHEAP: &str = "levels = 100\ndepth = [4, 8]\ncandidates = 1000\nprefer = [\"states\"]";
const BOXES: &str = "levels = 2000\ndepth = [18, 24]\npins = [1, 2]\nshort_grooves = [0, 3]";

pub fn run(_: &Options) {
    for (name, keys, proofs) in
        [("best of 1,000", CHEAP, "local"), ("boxes", BOXES, "local"), ("boxes", BOXES, "workers")]
    {
        let sandbox = Sandbox::with_spec(&format!("[[chapter]]\npolish = false\n{keys}"));
        let cluster = Cluster::start(&sandbox, &format!("--data data --proofs {proofs}"));
        let workers = ["a", "b"].map(|name| cluster.worker(name));
        cluster.wait_until("both workers", |status| status.workers_connected == 2);
        let cpu = || [&cluster.coordinator, &workers[0], &workers[1]].map(cpu_so_far);
        let before = cpu();
        cost_of(&sandbox, &format!("submit spec.toml --out out --coordinator {}", cluster.url));
        let after = cpu();
        let [coordinator, a, b] = [0, 1, 2].map(|at| after[at] - before[at]);
        cost_of(&sandbox, "verify out");
        println!(
            "overhead, {name}, proofs {proofs}: the workers took {:.2} CPU s and the coordinator {coordinator:.2}, a ratio of {:.1}",
            a + b,
            (a + b) / coordinator
        );
    }
    println!();
}
