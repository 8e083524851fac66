//! A primary that becomes a replica, dies, or is replaced behind its address.

use std::{
    io,
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicU16, Ordering::SeqCst},
    },
    thread,
};

use super::{store_up, stored_levels, wait_for_no_problem, wait_for_problem};
use crate::{
    LONG_SPEC, SHORT_SPEC, assert_calm,
    support::{Sandbox, cluster::Cluster, redis::Redis, wait_for},
};

/// Like a name or a load balancer: it can be pointed elsewhere, and old connections stay as they are.
struct Front {
    url: String,
    target: Arc<AtomicU16>,
}

impl Front {
    fn of(redis: &Redis) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("redis://{}", listener.local_addr().unwrap());
        let target = Arc::new(AtomicU16::new(redis.port));
        let port = target.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(("127.0.0.1", port.load(SeqCst))) else {
                    continue;
                };
                for (from, to) in [(&client, &server), (&server, &client)] {
                    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                    thread::spawn(move || {
                        (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both))
                    });
                }
            }
        });
        Self { url, target }
    }

    fn point_to(&self, redis: &Redis) {
        self.target.store(redis.port, SeqCst);
    }
}

fn wait_for_levels(redis: &Redis, id: &str, least: u32) {
    wait_for("stored levels", || (stored_levels(redis, id) >= least).then_some(()));
}

/// Runs the long job at `url`, with a failover to `next` once it is under way.
fn survives(url: &str, next: &Redis, failover: impl FnOnce(&Cluster)) {
    let sandbox = Sandbox::with_spec(LONG_SPEC);
    let cluster = Cluster::start(&sandbox, &format!("--redis {url}"));
    let (id, mut worker) = (cluster.submit("spec.toml"), cluster.worker("one"));
    wait_for_levels(next, &id, 1);
    worker.terminate();
    failover(&cluster);
    let _worker = cluster.worker("two");
    cluster.wait_until("the end", |status| status.jobs[0].state == "finished");
    cluster.spawn(&format!("fetch {id} --out out")).wait().exits(0);
    assert_calm(&sandbox, "out");
    wait_for_levels(next, &id, 132);
    wait_for_no_problem(&cluster);
}

#[test]
fn a_replica_shows_with_nothing_to_write_and_serves_once_it_is_promoted() {
    let (sandbox, redis, other) = (Sandbox::with_spec(SHORT_SPEC), Redis::start(), Redis::start());
    let mut cluster =
        Cluster::start(&sandbox, &format!("--redis {} --http 127.0.0.1:0", redis.url()));
    other.query::<()>("SET levelmill:format 2");
    redis.follow(&other);
    wait_for_problem(&cluster, "is a replica");
    assert_eq!(store_up(&mut cluster), "0");
    cluster.restart();
    assert_eq!(store_up(&mut cluster), "0");
    cluster.spawn("submit spec.toml").wait().exits(4).says(&["is a replica", "primary's address"]);
    redis.query::<()>("REPLICAOF NO ONE");
    wait_for_no_problem(&cluster);
    assert_eq!(store_up(&mut cluster), "1");
    cluster.submit("spec.toml");
}

#[test]
fn a_demoted_primary_is_left_for_the_one_that_has_its_address() {
    let old = Redis::start();
    let (new, front) = (Redis::replica_of(&old), Front::of(&old));
    survives(&front.url, &new, |cluster| {
        new.query::<()>("REPLICAOF NO ONE");
        old.follow(&new);
        wait_for_problem(cluster, "is a replica");
        front.point_to(&new);
    });
}

#[test]
fn an_old_primary_that_still_takes_writes_is_left_and_the_new_one_gets_what_it_missed() {
    let (sandbox, old) = (Sandbox::with_spec(SHORT_SPEC), Redis::start());
    let (new, front) = (Redis::replica_of(&old), Front::of(&old));
    let cluster = Cluster::start(&sandbox, &format!("--redis {}", front.url));
    let id = cluster.submit("spec.toml");
    wait_for("the job", || new.query::<bool>("EXISTS levelmill:jobs").then_some(()));
    new.query::<()>("REPLICAOF NO ONE");
    let mut worker = cluster.worker("one");
    wait_for_levels(&old, &id, 10);
    worker.terminate();
    assert_eq!(stored_levels(&new, &id), 0);
    front.point_to(&new);
    wait_for_levels(&new, &id, 10);
}

#[test]
fn sentinels_lead_to_the_new_primary_when_the_old_one_dies() {
    let mut old = Redis::start();
    let new = Redis::replica_of(&old);
    // The first in the URL has gone, and the other has to do alone.
    let gone = Redis::sentinel_of(&old, "").port;
    let sentinel = Redis::sentinel_of(&old, "sentinel failover-timeout mill 10000");
    let url = format!("redis+sentinel://127.0.0.1:{gone},127.0.0.1:{}/mill", sentinel.port);
    survives(&url, &new, |_| {
        wait_for("the Sentinel to know the replica", || {
            sentinel.process.stdout().contains("+slave").then_some(())
        });
        old.process.kill();
        sentinel.query::<()>("SENTINEL SET mill down-after-milliseconds 3000");
    });
}

#[test]
fn a_sentinel_that_missed_a_failover_is_not_believed() {
    let (sandbox, old, new) = (Sandbox::with_spec(SHORT_SPEC), Redis::start(), Redis::start());
    let [stale, current] = [(&old, 1), (&new, 2)].map(|(primary, epoch)| {
        Redis::sentinel_of(primary, &format!("sentinel config-epoch mill {epoch}"))
    });
    let url = format!("redis+sentinel://127.0.0.1:{},127.0.0.1:{}/mill", stale.port, current.port);
    let cluster = Cluster::start(&sandbox, &format!("--redis {url}"));
    cluster.submit("spec.toml");
    wait_for("the job", || new.query::<bool>("EXISTS levelmill:jobs").then_some(()));
}
