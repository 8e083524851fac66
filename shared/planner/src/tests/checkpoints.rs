//! Long searches through restarts, with a store that keeps only what a real one does.

use levelmill_family::search::WorkRequest;
use levelmill_kit::{json::to_text, rng::Rng};

use super::*;

/// About 600 units each. The slot wants more unlike levels than the search comes upon.
const LONG_HUNT: &str = "levels = 3; depth = 'deepest'; size = 5; effort = 900000; hunt_width = 32";
const LONG_SLOT: &str = "levels = 1; depth = 9; size = 5; candidates = 10000; effort = 900000";

#[derive(Default)]
struct Store {
    checkpoint: Option<String>,
    results: Vec<(u32, String)>,
    most_results: usize,
}

impl Store {
    /// Runs units in any order, each for a sliver of its budget, and says whether there were any.
    fn work(&mut self, planner: &mut Planner, rng: &mut Rng) -> bool {
        let mut units = Vec::from_iter(
            (0..rng.between(1, 20)).map_while(|_| planner.next_unit(Urgency::Spare, |_| true)),
        );
        rng.shuffle(&mut units);
        for &unit in &units {
            let Some(Work { request, stamp }) = planner.work(unit) else { continue };
            let (family, request) =
                (REGISTRY.get("panels").unwrap(), WorkRequest { budget: 1, ..request });
            let outcome = family.search(&request, &CancelToken::default()).unwrap();
            let report = Report::new(unit, stamp, "worker".into(), outcome);
            let (arrival, record) = Arrival::admit_new(report, &planner.plan, REGISTRY).unwrap();
            assert!(planner.on_arrival(arrival));
            self.results.push((unit.index, record));
        }
        planner.prove_all();
        for checkpoint in planner.take_checkpoints() {
            self.results.retain(|(index, _)| *index >= checkpoint.unit().index);
            self.checkpoint = Some(to_text(&checkpoint));
        }
        self.most_results = self.most_results.max(self.results.len());
        !units.is_empty()
    }

    fn load(&self, plan: &Arc<Plan>) -> Planner {
        let mut planner = Planner::new(plan.clone(), REGISTRY).unwrap();
        for record in self.results.iter().map(|(_, record)| record).chain(&self.checkpoint) {
            Stored::read(record, plan, REGISTRY)
                .unwrap()
                .into_iter()
                .for_each(|it| _ = planner.on_stored(it));
        }
        planner
    }
}

#[test]
fn a_long_search_keeps_few_results_and_ends_alike_through_restarts() {
    for keys in [LONG_HUNT, LONG_SLOT] {
        let run = |seed| {
            let (mut planner, mut store, mut rng) =
                (planner(&[keys]), Store::default(), Rng::new(seed));
            while store.work(&mut planner, &mut rng) {
                if seed > 0 && rng.chance(1, 6) && !planner.is_finished() {
                    store.results.retain(|_| rng.chance(9, 10));
                    planner = store.load(&planner.plan);
                }
            }
            let units = planner.progress()[0].stats.units;
            assert!(planner.is_finished() && units > 400, "{units} units of {keys}");
            (planner.snapshot().assemble(), units, store.most_results)
        };
        let (calm, units, most_results) = run(0);
        assert!(calm.complete && (most_results as u64) < units, "{most_results} of {units}");
        assert!(keys != LONG_HUNT || most_results < 100, "{most_results}");
        for seed in 1..4 {
            let (campaign, counted, _) = run(seed);
            assert!(campaign == calm && counted == units, "seed {seed} of {keys}");
        }
    }
}

#[test]
fn a_hunt_of_another_version_keeps_its_levels_and_goes_on_and_a_slot_starts_again() {
    for (keys, is_kept) in [(LONG_HUNT, true), (LONG_SLOT, false)] {
        let (mut planner, mut store, mut rng) = (planner(&[keys]), Store::default(), Rng::new(1));
        while store.checkpoint.is_none() {
            store.work(&mut planner, &mut rng);
        }
        let version = format!("\"search\":{}", planner.plan.search_version(0, REGISTRY));
        for record in
            store.results.iter_mut().map(|(_, record)| record).chain(&mut store.checkpoint)
        {
            *record = record.replace(&version, "\"search\":1");
        }
        let mut upgraded = store.load(&planner.plan);
        let units = |planner: &Planner| planner.progress()[0].stats.units;
        assert_eq!(units(&upgraded), if is_kept { units(&planner) } else { 0 });
        if is_kept {
            assert!(upgraded.snapshot().assemble() == planner.snapshot().assemble());
            let next = upgraded.hand_out(Urgency::Spare, &["panels"]);
            assert!(next.iter().any(|&unit| upgraded.work(unit).unwrap().request.parent.is_some()));
        }
    }
}

#[test]
fn a_hunts_ranking_is_that_of_comparing_every_pair() {
    let (mut planner, mut store, mut rng) = (planner(&[LONG_HUNT]), Store::default(), Rng::new(1));
    let mut results = BTreeMap::new();
    while store.work(&mut planner, &mut rng) {
        results.extend(store.results.iter().cloned());
        // Those that a checkpoint covers at once would be missed.
        assert!(store.results.len() >= 32.min(results.len()));
    }
    let most_alike = planner.plan.chapters[0].requirements.max_similarity.0;
    let mut best: Vec<(u32, String, levelmill_family::likeness::Sketch)> = Vec::new();
    for record in results.values() {
        for candidate in serde_json::from_str::<Report>(record).unwrap().outcome.candidates {
            let sketch = REGISTRY.puzzle(&candidate.puzzle).unwrap().sketch();
            let is_alike = |other: &(_, _, levelmill_family::likeness::Sketch)| {
                other.2.likeness(&sketch) > most_alike
            };
            let place = best.partition_point(|other| other.0 >= candidate.depth);
            if !best[..place].iter().any(is_alike) {
                best.retain(|other| !is_alike(other));
                best.insert(place, (candidate.depth, candidate.puzzle.text().into(), sketch));
                best.truncate(2 * 3 + 32);
            }
        }
    }
    let ranked = planner.open[&0].stream.entries().map(|entry| entry.candidate().puzzle.text());
    assert_eq!(Vec::from_iter(ranked), Vec::from_iter(best.iter().map(|it| &*it.1)));
    assert!(best.len() > 30);
}
