//! One contract, held against both stores.

mod redis_setups;

use levelmill_coordinator::store::{
    Batch, Cursor, EmbeddedStore, Fill, PAGE, RedisStore, Rung, Store, Written,
};
use levelmill_planner::UnitId;

use crate::support::{Sandbox, redis::Redis};

fn rung(key: &str, track: u32, number: u32, value: u64) -> Rung {
    Rung { key: key.into(), track, number, value }
}

/// Fills slot `base`, whose chain is the slot's own number.
fn fill(base: u32, rung: Option<Rung>) -> Batch {
    let fills = vec![Fill { chain: base.to_string(), record: format!("slot {base}"), rung }];
    Batch { base, base_chain: base.saturating_sub(1).to_string(), fills, ..Batch::default() }
}

fn results(units: impl IntoIterator<Item = (u32, u32)>) -> Batch {
    let result = |(slot, index)| (UnitId { slot, index }, format!("{slot}.{index}"));
    Batch { results: units.into_iter().map(result).collect(), ..Batch::default() }
}

async fn contract(store: &dyn Store) {
    let write = async |batch| store.write("job", batch).await.unwrap();
    let read = async |from| store.read("job", from).await.unwrap();
    assert_eq!(write(fill(0, None)).await, Written::Missing);
    store.create("job", "plan", &[rung("kept", 0, 5, 20)]).await.unwrap();
    store.create("job", "another plan", &[]).await.unwrap();
    store.create("neighbour", "its plan", &[rung("a", 0, 9, 1)]).await.unwrap();
    assert_eq!(store.plan("job").await.unwrap().unwrap(), "plan");

    write(results([(0, 0), (1, 0), (1, 1)])).await;
    write(results([(1, 0)])).await;
    assert_eq!(
        read(Cursor::default()).await.results,
        ["0.0", "1.1", "1.0"],
        "a result is kept once"
    );

    for _twice in 0..2 {
        let written = write(fill(0, Some(rung("a", 0, 1, 10)))).await;
        assert!(
            matches!(written, Written::Done { after: Cursor { settled: 1, arrivals: 4 }, .. }),
            "{written:?}"
        );
    }
    write(results([(0, 7)])).await;
    let page = read(Cursor::default()).await;
    assert_eq!(
        (page.settlements, page.results),
        (vec!["slot 0".to_owned()], vec!["1.1".to_owned(), "1.0".to_owned()])
    );

    for unfit in
        [rung("a", 0, 2, 12), rung("kept", 1, 2, 12), rung("b", 0, 2, 9), rung("b", 0, 2, 21)]
    {
        assert!(
            matches!(write(fill(1, Some(unfit.clone()))).await, Written::Refused(_)),
            "{unfit:?}"
        );
    }
    let mut rival = fill(0, Some(rung("b", 0, 1, 10)));
    rival.fills[0].chain = "other".into();
    assert_eq!(write(rival).await, Written::Diverged, "a slot fills once");
    assert_eq!(write(fill(2, None)).await, Written::Diverged, "the store lacks slot 1");
    assert_eq!(
        write(Batch { base_chain: "other".into(), ..fill(1, None) }).await,
        Written::Diverged
    );
    for (slot, rung) in [(1, Some(rung("b", 0, 2, 20))), (2, None), (3, Some(rung("c", 1, 4, 3)))] {
        assert!(matches!(write(fill(slot, rung)).await, Written::Done { .. }));
    }

    let known = read(Cursor::default()).await.next;
    assert_eq!((known, read(known).await.next), (Cursor { settled: 4, arrivals: 4 }, known));
    write(results((0..PAGE as u32 + 3).map(|index| (9, index)))).await;
    let first = read(known).await;
    assert_eq!((first.results.len(), read(first.next).await.results.len()), (PAGE, 3));

    let checkpoint = |index| {
        let checkpoints = vec![(UnitId { slot: 9, index }, format!("up to {index}"))];
        Batch { checkpoints, ..results([(9, 3), (9, 300)]) }
    };
    store.set_summary("job", "in short").await.unwrap();
    write(Batch::default()).await;
    assert_eq!(store.summary("job").await.unwrap().unwrap(), "in short");
    for index in [100, 257, 200] {
        write(checkpoint(index)).await;
    }
    assert_eq!(read(known).await.results, ["9.257", "9.258", "up to 257", "9.300"]);
    assert_eq!(store.summary("job").await.unwrap(), None, "the job has changed");

    store.set_summary("job", "in short").await.unwrap();
    store.set_control("job", "go").await.unwrap();
    store.shut_out("liar", "it erred").await.unwrap();
    store.shut_out("liar", "it lied").await.unwrap();
    store.clear("job").await.unwrap();
    let catalog = store.catalog().await.unwrap();
    assert_eq!(
        (catalog.jobs, catalog.shut_out),
        (vec![("job".into(), "go".into())], vec![("liar".into(), "it lied".into())])
    );
    assert_eq!(
        (store.plan("job").await.unwrap(), read(Cursor::default()).await),
        Default::default()
    );
    store.shut_out("liar", "").await.unwrap();
    store.probe().await.unwrap();
    assert_eq!(store.catalog().await.unwrap().shut_out, [("liar".into(), String::new())]);
    assert!(store.plan("neighbour").await.unwrap().is_some());
    store.create("job", "plan", &[]).await.unwrap();
    assert!(
        matches!(write(fill(0, Some(rung("kept", 0, 1, 99)))).await, Written::Done { .. }),
        "nothing is left over"
    );
    write(results([(9, 0)])).await;
    assert_eq!(read(Cursor::default()).await.results, ["9.0"], "nor is a checkpoint");
}

#[tokio::test]
async fn the_embedded_store_keeps_the_contract() {
    let sandbox = Sandbox::new();
    contract(&EmbeddedStore::open(&sandbox.path("data")).await.unwrap()).await;
}

#[tokio::test]
async fn redis_keeps_the_contract_and_gives_each_unit_to_one_coordinator() {
    let redis = Redis::start();
    let store = RedisStore::new(&redis.url()).unwrap();
    contract(&store).await;
    let units = [0, 1, 2].map(|index| UnitId { slot: 0, index });
    assert_eq!(store.claim("job", "left", &units[..2]).await.unwrap(), []);
    assert_eq!(store.claim("job", "right", &units[1..]).await.unwrap(), [units[1]]);
    assert_eq!(store.claim("job", "left", &units).await.unwrap(), [units[2]]);
}
