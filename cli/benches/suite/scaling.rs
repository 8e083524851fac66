//! How time and memory go with threads, workers and the size of a campaign.

use crate::{
    Options,
    measure::{cost_of, cost_on_one_core, median},
    support::{Sandbox, cluster::Cluster, redis::Redis},
};

/// Deep enough that the search, and not the start of a process, is what is timed.
const DEEP: &str = "[[chapter]]\npolish = false\nlevels = 200\ndepth = [35, 45]\nsize = [7, 7]\npins = [1, 3]\nshort_grooves = [0, 6]";

pub fn threads(options: &Options) {
    let (mut speed_ups, mut over_helped, mut cluster_shares) = (Vec::new(), Vec::new(), Vec::new());
    for seed in 0..options.seeds {
        let (sandbox, redis) =
            (Sandbox::with_spec(&format!("seed = {seed}\n{DEEP}")), Redis::start());
        // Proofs have threads of their own, so one search thread is helped by any second core.
        let alone = cost_on_one_core(&sandbox, "run spec.toml --out alone --threads 1").wall;
        let [one, two] = [1, 2].map(|count| {
            cost_of(&sandbox, &format!("run spec.toml --out {count} --threads {count}")).wall
        });
        let cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
        let _workers = ["a", "b"].map(|name| cluster.worker(name));
        cluster.wait_until("both workers", |status| status.workers_connected == 2);
        let remote = cost_of(
            &sandbox,
            &format!("submit spec.toml --out remote --coordinator {}", cluster.url),
        )
        .wall;
        assert!(
            ["alone", "2", "remote"]
                .iter()
                .all(|out| sandbox.read(&format!("{out}/campaign.json"))
                    == sandbox.read("1/campaign.json"))
        );
        println!(
            "threads, seed {seed}: one on one core {alone:.2} s, one {one:.2} s, two {two:.2} s, two workers {remote:.2} s"
        );
        speed_ups.push(alone / two);
        over_helped.push(one / two);
        cluster_shares.push(two / remote);
    }
    let [speed_up, helped, share] = [speed_ups, over_helped, cluster_shares].map(median);
    println!(
        "threads: two are {speed_up:.2} times as fast as one on one core, and {helped:.2} times as fast as one on two; two workers are {share:.2} times as fast as two threads\n"
    );
}

pub fn growth(_: &Options) {
    for levels in [500, 5_000] {
        let sandbox = Sandbox::with_spec(&format!(
            "[[chapter]]\npolish = false\nlevels = {levels}\ndepth = [10, 24]\nsize = [7, 7]\npins = [0, 2]"
        ));
        let run = cost_of(&sandbox, "run spec.toml --out out --threads 2");
        println!("growth, {levels} levels: {run}; verify {}", cost_of(&sandbox, "verify out"));
    }
    let [few, many] = [2_000, 20_000].map(|levels| {
        let keys =
            "kind = \"packed\"\nradius = 4\norder_by = \"density\"\nrequire = { density = 59 }";
        let spec =
            format!("[[chapter]]\npolish = false\nfamily = \"hexpack\"\nlevels = {levels}\n{keys}");
        let run = cost_of(&Sandbox::with_spec(&spec), "run spec.toml --out out --threads 2");
        println!("growth, {levels} hexpack levels: {run}");
        run.cpu
    });
    println!("growth: ten times the hexpack levels take {:.1} times the CPU", many / few);
    println!();
}

/// The peak of a whole worker process with one thread, hunting on each family's roomiest boards.
pub fn memory(options: &Options) {
    for (family, keys) in [
        ("panels", "size = [8, 8]"),
        ("sokoban", "size = [16, 16]\nboxes = 6"),
        ("interlock", "size = [8, 8, 8]\npieces = 9"),
        ("gates", "size = [8, 8]\nbricks = 10"),
        ("hexpack", "radius = 6"),
    ] {
        let sandbox = Sandbox::with_spec(&format!(
            "[[chapter]]\nfamily = \"{family}\"\nlevels = 1\ndepth = \"deepest\"\n{keys}"
        ));
        let cluster = Cluster::start(&sandbox, "--data data");
        let worker = cluster.worker("measured");
        cluster.submit(&format!("spec.toml --time-limit {}s", options.seconds.unwrap_or(10)));
        cluster.wait_until("the time limit", |status| status.jobs[0].state != "running");
        println!("memory, {family}: {:.0} MiB", worker.mib("VmHWM"));
    }
    println!();
}
