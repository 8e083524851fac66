//! `coordinator --proofs workers`.

use levelmill_kit::json::to_text;
use levelmill_proto::{Unit, unit_result};
use tonic::Code;

use crate::{
    LONG_SPEC, assert_calm,
    impostor::{Impostor, honest_outcome},
    support::{Sandbox, cluster::Cluster, wait_for},
};

const ONE_LEVEL: &str = "[[chapter]]\nlevels = 1\ndepth = 4\neffort = 20";

#[test]
fn workers_that_prove_write_the_same_bytes_through_a_crash() {
    let sandbox = Sandbox::with_spec(LONG_SPEC);
    let mut cluster = Cluster::start(&sandbox, "--data data --proofs workers");
    let mut workers = ["a", "b", "c"].map(|name| cluster.worker(name));
    let follower = cluster.spawn("submit spec.toml --out out");
    cluster.wait_for_levels(20);
    workers[0].kill();
    cluster.restart();
    follower.wait().exits(0);
    assert_calm(&sandbox, "out");
}

#[test]
fn a_real_worker_finds_a_false_candidate_and_its_finder_is_shut_out() {
    let sandbox = Sandbox::with_spec(ONE_LEVEL);
    let cluster = Cluster::start(&sandbox, "--data data --proofs workers");
    cluster.submit("spec.toml");
    let liar = Impostor::join(&cluster, "liar").unwrap();
    let unit = liar.lease(1).remove(0);
    let _honest = cluster.worker("honest");
    cluster.wait_until("both workers", |status| status.workers_connected == 2);
    let mut outcome = honest_outcome(&unit);
    outcome.candidates[0].metrics.insert("states".into(), 1);
    liar.report(&unit, to_text(&outcome)).unwrap();
    cluster.spawn("submit spec.toml --out out").wait().exits(0);
    sandbox.run("verify out").exits(0);
    cluster.spawn("status").wait().exits(0).says(&["liar: shut out", "honest: idle"]);
}

#[test]
fn a_prover_cannot_frame_the_finder_or_spoil_a_level_by_a_bad_answer() {
    let answers: [fn(&Impostor, &Unit); 2] = [
        |prover, proof| {
            prover.send(proof, unit_result::Result::Failure("it is false".into())).unwrap()
        },
        |prover, proof| {
            assert_eq!(
                prover.report(proof, "no key".into()).unwrap_err().code(),
                Code::PermissionDenied
            )
        },
    ];
    for answer in answers {
        let sandbox = Sandbox::with_spec(ONE_LEVEL);
        let cluster = Cluster::start(&sandbox, "--data data --proofs workers");
        cluster.submit("spec.toml");
        let [finder, prover] =
            ["finder", "prover"].map(|name| Impostor::join(&cluster, name).unwrap());
        let unit = finder.lease(1).remove(0);
        finder.report(&unit, to_text(&honest_outcome(&unit))).unwrap();
        assert_eq!(finder.lease(1), []);
        let proof = wait_for("the proof", || prover.lease(1).pop());
        assert!(proof.is_proof);
        answer(&prover, &proof);
        cluster.spawn("submit spec.toml --out out").wait().exits(0);
        sandbox.run("verify out").exits(0);
        finder.heartbeat(&[]);
    }
}
