//! Every search reports progress and can be stopped. The `stopping` benchmark says how soon.

use std::{sync::Arc, thread, time::Duration};

use levelmill_kit::{budget::CancelToken, watch};
use levelmill_testkit as testkit;
use serde_json::{Value, json};

use crate::{
    REGISTRY, SHORT_SPEC, flawed,
    support::{Sandbox, cluster::Cluster, huge, wait_for},
};

#[test]
fn huge_proofs_and_checks_of_every_family_show_progress_and_stop() {
    for (what, search) in huge::searches(*REGISTRY) {
        let token = &Arc::new(CancelToken::default());
        let ended = thread::scope(|threads| {
            let search = threads.spawn(|| {
                let mut has_ended = false;
                watch::run(
                    token,
                    || true,
                    || {
                        search();
                        has_ended = true;
                    },
                );
                has_ended
            });
            wait_for(&what, || (token.ticks() > 100 || search.is_finished()).then_some(()));
            token.cancel();
            search.join().unwrap()
        });
        assert!(!ended, "{what} ran to its end");
    }
}

#[test]
fn a_unit_that_is_stopped_anywhere_leaves_no_trace_in_the_next() {
    for family in REGISTRY.all().map(|family| family.about().name) {
        let mut spec =
            testkit::chapter_spec(&format!("family = '{family}'; levels = 1; depth = 'deepest'"));
        if family == "puzzlescript" {
            spec += &format!("game = '''\n{}'''", include_str!("../../../examples/frostbite.txt"));
        }
        let chapter = testkit::spec(*REGISTRY, &spec).chapters.remove(0);
        let unit = || testkit::unit(*REGISTRY, &chapter, 0, 1, 40);
        let whole = unit();
        for mut pulses in [0u32, 3, 11, 20] {
            let go_on = move || pulses.checked_sub(1).map(|left| pulses = left).is_some();
            assert_eq!(watch::run(&Arc::default(), go_on, unit), None, "{family}");
            assert_eq!(unit(), whole, "{family}");
        }
    }
}

#[test]
fn cancel_frees_a_worker_from_a_huge_search() {
    let sandbox = Sandbox::with_spec(huge::GATES_SPEC);
    sandbox.write("short.toml", SHORT_SPEC);
    let cluster = Cluster::start(&sandbox, "--data data");
    let id = cluster.submit("spec.toml");
    let worker = cluster.worker("only");
    wait_for("a huge search", || (worker.mib("VmRSS") > 200.0).then_some(()));
    cluster.spawn(&format!("cancel {id}")).wait().exits(0);
    cluster.spawn("submit short.toml --out out").wait().exits(0);
    // Its table would have grown to a gigabyte.
    let (now, peak) = (worker.mib("VmRSS"), worker.mib("VmHWM"));
    assert!(now < 150.0 && peak < 900.0, "{now} MiB, and {peak} at most");
}

#[test]
fn a_long_search_is_not_taken_for_a_hang() {
    let sandbox = flawed("endless", 1);
    let cluster = Cluster::start(&sandbox, "--data data");
    let id = cluster.submit("spec.toml");
    let _worker = cluster.worker("patient");
    cluster.wait_until("a unit", |status| status.workers.iter().any(|it| it.units_held > 0));
    // Past the time without progress after which a unit is taken away.
    thread::sleep(Duration::from_secs(17));
    assert!(!cluster.coordinator.stderr().contains("makes no progress"));
    cluster.spawn(&format!("cancel {id}")).wait().exits(0);
    cluster.spawn("submit sound.toml --out out").wait().exits(0);
}

#[test]
fn cancel_ends_a_jobs_proofs_wherever_they_run() {
    for proofs in ["local", "workers"] {
        let sandbox = flawed("endless_proof", 200);
        let cluster = Cluster::start(&sandbox, &format!("--data data --proofs {proofs}"));
        let _workers = ["a", "b"].map(|name| cluster.worker(name));
        cluster.wait_until("both workers", |status| status.workers_connected == 2);
        let id = cluster.submit("spec.toml");
        cluster.wait_until("candidates", |status| status.jobs[0].chapters[0].units > 2);
        // Time for every prover to be given one.
        thread::sleep(Duration::from_secs(4));
        cluster.spawn(&format!("cancel {id}")).wait().exits(0);
        cluster.spawn("submit sound.toml --out out").wait().exits(0);
    }
}

#[test]
fn verify_shows_progress_and_ends_in_unknown_within_its_budgets() {
    let sandbox = Sandbox::new();
    sandbox.write("easy.txt", huge::EASY_GATES);
    sandbox.run("solve easy.txt --max-states 1000 --campaign small.json").exits(0);
    sandbox.run("verify small.json --time-limit 1h").exits(0);
    let mut campaign = sandbox.json("small.json");
    campaign["chapters"][0]["requirements"]["max_states"] = 50_000_000.into();
    sandbox.write("huge.json", campaign.to_string());

    let timed = sandbox.run("verify huge.json --time-limit 6s").exits(3);
    timed.says(&["s: checked 0 of 1 level", "unknown: its search was stopped", "1 unknown"]);
    let mapped = sandbox.run("solve easy.txt --map --max-states 50000000 --memory 100MiB");
    mapped.exits(3).says(&["unknown", "more than 100 MiB"]);
    let cramped = sandbox.run("verify huge.json --memory 100MiB --json").exits(3);
    let answer: Value = serde_json::from_str(&cramped.stdout).unwrap();
    assert_eq!((&answer["ok"], &answer["failures"]), (&json!(false), &json!([])));
    assert!(answer["unknown"][0]["detail"].as_str().unwrap().contains("more than 100 MiB"));

    campaign["chapters"][0]["levels"][0]["depth"] = 99.into();
    sandbox.write("false.json", campaign.to_string());
    sandbox.run("verify false.json --time-limit 1s").exits(1).says(&["states 99", "1 unknown"]);
}
