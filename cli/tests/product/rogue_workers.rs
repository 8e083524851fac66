//! Workers that hang, lie, fail, or run another build.

use levelmill_kit::json::{Json, to_text};
use levelmill_proto::{StatusReply, unit_result};
use serde_json::{Value, json};
use tonic::Code;

use crate::{
    SHORT_SPEC,
    impostor::{Impostor, honest_outcome},
    support::{Sandbox, cluster::Cluster, redis::Redis, wait_for},
};

/// Lets a rogue at the short job first, then an honest worker, and compares with a local run.
fn does_no_harm(rogue: impl FnOnce(&mut Cluster)) {
    does_no_harm_to(SHORT_SPEC, rogue);
}

fn does_no_harm_to(spec: &str, rogue: impl FnOnce(&mut Cluster)) {
    let (sandbox, redis) = (Sandbox::with_spec(spec), Redis::start());
    let mut cluster = Cluster::start(&sandbox, &format!("--redis {}", redis.url()));
    cluster.submit("spec.toml");
    rogue(&mut cluster);
    let _honest = cluster.worker("honest");
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
    sandbox.run("run spec.toml --out calm").exits(0);
    assert_eq!(sandbox.read("out/campaign.json"), sandbox.read("calm/campaign.json"));
}

#[test]
fn a_worker_that_hangs_with_a_heartbeat_loses_its_units_and_may_still_report() {
    does_no_harm(|cluster| {
        let hung = Impostor::join(cluster, "hung").unwrap();
        let units = hung.lease(4);
        wait_for("the hang to be noticed", || {
            hung.heartbeat(&units);
            cluster.status().filter(|status| status.workers[0].state == "hung")
        });
        assert_eq!(hung.lease(1), []);
        let other = Impostor::join(cluster, "other").unwrap();
        let again = other.lease(4);
        assert_eq!(
            again.iter().map(|unit| &unit.key).collect::<Vec<_>>(),
            units.iter().map(|unit| &unit.key).collect::<Vec<_>>()
        );
        for unit in &units {
            other.report(unit, to_text(&honest_outcome(unit))).unwrap();
            hung.report(unit, to_text(&honest_outcome(unit))).unwrap();
        }
    });
}

#[test]
fn malformed_results_shut_their_worker_out_once_a_rerun_gives_a_sound_one() {
    let spoilers: [fn(&mut Value); 6] = [
        |outcome| *outcome = json!("rubbish"),
        |outcome| outcome["candidates"][0]["depth"] = json!(4_000_000_000u32),
        |outcome| outcome["candidates"][0]["solution"] = json!([]),
        |outcome| outcome["candidates"][0]["puzzle"]["width"] = json!(200),
        |outcome| outcome["elite"] = json!({"score": 1, "puzzle": {"family": "panels"}}),
        |outcome| outcome["turned_away"] = json!({"\u{1b}[2J": 1}),
    ];
    does_no_harm(|cluster| {
        for (spoil, number) in spoilers.iter().zip(0..) {
            let name = format!("rogue-{number}");
            let rogue = Impostor::join(cluster, &name).unwrap();
            let unit = rogue.lease(1).remove(0);
            let mut outcome = Json::of(&honest_outcome(&unit)).parse().unwrap();
            spoil(&mut outcome);
            rogue.report(&unit, outcome.to_string()).unwrap();
            cluster.wait_until("the rerun", |status| status.workers_connected == 0);
            assert_eq!(
                Impostor::join(cluster, &name).err().unwrap().code(),
                Code::PermissionDenied
            );
        }
        cluster.spawn("status").wait().exits(0).says(&["rogue-0: shut out", "rogue-5: shut out"]);
    });
}

#[test]
fn a_false_candidate_that_replays_is_invalidated_with_all_that_its_worker_sent() {
    does_no_harm(|cluster| {
        let liar = Impostor::join(cluster, "liar").unwrap();
        let units = liar.lease(3);
        // Withholding cannot be told from bad luck, and would change the level if it stood.
        liar.report(&units[2], to_text(&levelmill_family::search::Outcome::default())).unwrap();
        let mut outcome = honest_outcome(&units[0]);
        outcome.candidates[0].metrics.insert("states".into(), 1);
        liar.report(&units[0], to_text(&outcome)).unwrap();
        let is_named = |status: &levelmill_proto::StatusReply| {
            status.workers.iter().any(|worker| worker.state == "shut_out")
        };
        let status = cluster.wait_until("the lie to be found", is_named);
        assert!(status.workers[0].reason.as_ref().unwrap().contains("false candidate"));
        cluster.wait_until("its results to be invalidated", |status| {
            status.jobs[0].chapters[0].units == 0
        });

        cluster.restart();
        cluster.worker("liar").wait().exits(4).says(&["shut out", "readmit"]);
    });
}

#[test]
fn a_unit_that_fails_on_three_workers_is_run_by_the_coordinator() {
    does_no_harm(|cluster| {
        let workers = ["a", "b", "c", "d"].map(|name| Impostor::join(cluster, name).unwrap());
        let failed = workers[..3].iter().map(|worker| {
            let unit = worker.lease(1).remove(0);
            worker.send(&unit, unit_result::Result::Failure("bad memory".into())).unwrap();
            unit.key
        });
        let failed = Vec::from_iter(failed);
        assert!(failed.iter().all(|key| *key == failed[0]));
        cluster.wait_for_levels(1);
        assert!(!cluster.coordinator.stderr().contains("a bug in the family"));
    });
}

#[test]
fn readmit_lifts_a_ban_for_good_and_on_every_coordinator() {
    let redis = Redis::start();
    for store in ["--data data".into(), format!("--redis {}", redis.url())] {
        let sandbox = Sandbox::with_spec(SHORT_SPEC);
        let mut cluster = Cluster::start(&sandbox, &store);
        let twin = store.contains("redis").then(|| Cluster::start(&sandbox, &store));
        let is_shut_out =
            |status: &StatusReply| status.workers.iter().any(|it| it.reason.is_some());
        cluster.submit("spec.toml");
        for _ in 0..2 {
            let rogue = Impostor::join(&cluster, "mended").unwrap();
            rogue.report(&rogue.lease(1)[0], "rubbish".into()).unwrap();
            let all = || twin.iter().chain([&cluster]);
            all().for_each(|it| drop(it.wait_until("the ban", is_shut_out)));
            all().next().unwrap().spawn("readmit mended").wait().exits(0);
            all().for_each(|it| drop(it.wait_until("its end", |status| !is_shut_out(status))));
        }
        cluster.spawn("readmit nobody").wait().exits(2).says(&["no worker `nobody` is shut out"]);
        cluster.restart();
        let _mended = cluster.worker("mended");
        cluster.spawn("submit spec.toml --out out").wait().exits(0);
    }
}

#[test]
fn a_worker_of_another_build_is_refused_with_the_remedy() {
    let sandbox = Sandbox::new();
    let cluster = Cluster::start(&sandbox, "--data data");
    let refusal =
        Impostor::join_as(&cluster, "old", "0-0123456789abcdef".into(), [].into()).err().unwrap();
    assert!(!levelmill_proto::is_passing(&refusal));
    assert!(
        refusal.message().contains(concat!("install levelmill ", env!("CARGO_PKG_VERSION"))),
        "{refusal}"
    );
    assert_eq!(cluster.status().unwrap().workers, []);
}

#[test]
fn a_lie_in_a_hunt_is_invalidated_too() {
    does_no_harm_to("[[chapter]]\nlevels = 1\ndepth = \"deepest\"\neffort = 100", |cluster| {
        let liar = Impostor::join(cluster, "liar").unwrap();
        let unit = liar.lease(1).remove(0);
        let mut outcome = honest_outcome(&unit);
        outcome.candidates[0].metrics.insert("states".into(), 1);
        liar.report(&unit, to_text(&outcome)).unwrap();
        cluster.wait_until("the lie to be found", |status| status.workers[0].state == "shut_out");
    });
}

#[test]
fn a_stopped_hunt_keeps_the_work_of_a_worker_that_is_shut_out_later() {
    let sandbox = Sandbox::with_spec(SHORT_SPEC);
    sandbox.write("hunt.toml", "[[chapter]]\nlevels = 1\ndepth = \"deepest\"");
    let mut cluster = Cluster::start(&sandbox, "--data data");
    let id = cluster.submit("hunt.toml");
    let worker = Impostor::join(&cluster, "sound-at-first").unwrap();
    let unit = worker.lease(1).remove(0);
    worker.report(&unit, to_text(&honest_outcome(&unit))).unwrap();
    cluster.spawn(&format!("cancel {id}")).wait().exits(0);
    cluster.spawn(&format!("fetch {id} --out before")).wait().exits(0);

    cluster.submit("spec.toml");
    worker.report(&worker.lease(1)[0], "rubbish".into()).unwrap();
    cluster.wait_until("the ban", |status| status.workers_connected == 0);
    cluster.coordinator.terminate();
    cluster.restart();
    cluster.spawn(&format!("fetch {id} --out after")).wait().exits(0);
    assert_eq!(sandbox.read("after/campaign.json"), sandbox.read("before/campaign.json"));
}
