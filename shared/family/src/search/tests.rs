//! The climb, on a line of numbers. A puzzle is a number, and as deep as that.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc};

use levelmill_kit::{
    budget::{Budget, CancelToken, TICKS_PER_EFFORT},
    range::Range,
    rng::Rng,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::*;
use crate::{
    About, Appraisal, Engine, Failure, Family, Refusal, Rules, Step, chapter::Chapter, metrics_of,
};

/// It fails its check.
const UNLUCKY: u32 = 13;
const STEP_TICKS: u64 = 100;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Count {
    from: u32,
}

impl Refusal for Infallible {
    fn reason(&self) -> &'static str {
        match *self {}
    }
}

impl Rules for Count {
    type Puzzle = Self;
    type State = u32;
    type Move = ();
    type Solution = Vec<()>;
    type Refusal = Infallible;

    fn start(puzzle: &Self) -> u32 {
        puzzle.from
    }

    fn apply(_: &Self, left: &u32, (): &()) -> Result<Step<u32>, Infallible> {
        Ok(Step::new(left - 1, 1))
    }

    fn is_solved(_: &Self, left: &u32) -> bool {
        *left == 0
    }

    fn geometry(_: &Self, _: &u32) -> Result<(), String> {
        Ok(())
    }

    fn moves_of(solution: &Vec<()>) -> Vec<()> {
        solution.clone()
    }

    fn neighbours(_: &Self, left: &u32) -> Vec<u32> {
        Vec::from_iter(left.checked_sub(1))
    }
}

impl Family for Count {
    const ABOUT: &'static About = &About {
        name: "count",
        summary: "",
        search_version: 1,
        is_built_in: false,
        depth_unit: [""; 2],
        metrics: &[],
        max_states: 1,
        solve_states: 1,
        max_similarity: 0,
    };

    const ENGINE: Engine<Self> = Engine {
        appraise: |&Self { from }, _, _| match from {
            UNLUCKY => Err(Failure::check("luck", "")),
            _ => Ok(Appraisal {
                solution: vec![(); from as usize],
                proven: true,
                metrics: metrics_of([("double", 2 * u64::from(from))]),
            }),
        },
        // The climb needs nothing else.
        starter: || unreachable!(),
        resolve: |_| unreachable!(),
        typical_effort: |_, _| unreachable!(),
        search: |_| unreachable!(),
        solve: |_, _| unreachable!(),
        solve_from: |_, _, _| unreachable!(),
        reference_depth: |_, _| unreachable!(),
        sketch: |_| unreachable!(),
        canonical: |_, _| unreachable!(),
        encode: |_| unreachable!(),
    };

    type Settings = ();
}

/// Starts at 0 and proposes the next number, as far as there are scores.
struct Walker {
    scores: Vec<i64>,
    temperature: u32,
    restarts: u32,
}

impl Walker {
    fn over(scores: impl IntoIterator<Item = i64>) -> Self {
        Self { scores: Vec::from_iter(scores), temperature: 0, restarts: 0 }
    }

    fn at(&self, depth: u32) -> Option<Fitness> {
        Some(Fitness { depth, score: *self.scores.get(depth as usize)?, ready: true })
    }

    /// One unit, for a chapter with these keys.
    fn unit(&mut self, keys: serde_json::Value, parent: Option<u32>) -> Outcome {
        let mut asked = json!({
            "levels": 1, "track": "", "order_by": "depth", "candidates": 1, "max_states": 1,
            "max_similarity": 0, "minimal": false, "settings": {},
        });
        asked.as_object_mut().unwrap().append(&mut serde_json::from_value(keys).unwrap());
        let requirements = serde_json::from_value(asked).unwrap();
        let chapter =
            Arc::new(Chapter { name: String::new(), family: String::new(), requirements });
        let goal = Goal { window: chapter.depths(), hunt: chapter.is_hunt() };
        let (config, token) = (chapter.config(()), CancelToken::default());
        let request = WorkRequest {
            chapter,
            goal,
            seed: 1,
            budget: 1,
            wanted: 1,
            surplus: 0,
            concessions: 0,
            parent: None,
        };
        let mut context =
            SearchContext::new(&request, &config, parent.map(|from| Count { from }), &token);
        climb(&mut context, self);
        context.into_outcome()
    }
}

impl Climber<Count> for Walker {
    type Draft = Fitness;

    fn schedule(&mut self, _: bool, _: &mut Rng) -> AnnealingSchedule {
        self.restarts += 1;
        AnnealingSchedule { temperature: self.temperature, patience: 50 * STEP_TICKS }
    }

    fn lay_out(&mut self, _: &mut Rng, _: &mut Budget) -> Option<Fitness> {
        self.at(0)
    }

    fn adopt(&mut self, puzzle: &Count, _: &mut Rng, _: &mut Budget) -> Option<Fitness> {
        self.at(puzzle.from)
    }

    fn step(
        &mut self,
        from: &Fitness,
        _: i64,
        _: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Fitness> {
        budget.charge(STEP_TICKS);
        self.at(from.depth + 1)
    }

    fn fitness(draft: &Fitness) -> Fitness {
        *draft
    }

    fn puzzle(&self, draft: &Fitness) -> Count {
        Count { from: draft.depth }
    }
}

fn depths(outcome: &Outcome) -> Vec<u32> {
    outcome.candidates.iter().map(|candidate| candidate.depth).collect()
}

#[test]
fn a_slot_takes_the_first_draft_in_its_window_that_passes_and_leaves_no_elite() {
    let outcome = Walker::over(0..99).unit(json!({"depth": [UNLUCKY, 20]}), None);
    assert_eq!((depths(&outcome), outcome.turned_away.get("luck")), (vec![14], 1));
    assert!(outcome.elite.is_none() && outcome.ticks < TICKS_PER_EFFORT);
}

#[test]
fn equal_steps_are_taken() {
    assert_eq!(depths(&Walker::over([7; 9]).unit(json!({"depth": 8}), None)), [8]);
}

#[test]
fn only_heat_crosses_a_valley() {
    let valley = || Walker::over([0, 10, 5, 20]);
    let cold = valley().unit(json!({"depth": 3}), None);
    assert_eq!((depths(&cold), cold.deepest, cold.elite.unwrap().score), (vec![], 1, 10));
    assert_eq!(depths(&Walker { temperature: 5, ..valley() }.unit(json!({"depth": 3}), None)), [3]);
}

#[test]
fn a_stalled_climb_restarts_until_the_budget_is_spent() {
    let mut stalled = Walker::over([0]);
    let ticks = stalled.unit(json!({"depth": 3}), None).ticks;
    assert_eq!(stalled.restarts, 20);
    assert!((TICKS_PER_EFFORT..TICKS_PER_EFFORT + 2 * STEP_TICKS).contains(&ticks));
    assert!(Walker::over([]).unit(json!({"depth": 3}), None).ticks >= TICKS_PER_EFFORT);
}

#[test]
fn a_parent_is_climbed_on_from() {
    assert_eq!(depths(&Walker::over([0, -99, 5, 6]).unit(json!({"depth": 3}), Some(2))), [3]);
}

#[test]
fn nothing_past_the_window_is_visited() {
    let outcome = Walker::over(0..99).unit(json!({"depth": UNLUCKY}), Some(40));
    assert_eq!((depths(&outcome), outcome.deepest), (vec![], UNLUCKY));
}

#[test]
fn a_missed_metric_is_closed_in_on_whatever_the_score() {
    let require = BTreeMap::from([("double", Range::exactly(10))]);
    let outcome = Walker::over([0, 1, 2, -50, -60, -70])
        .unit(json!({"depth": [2, 9], "require": require}), None);
    assert_eq!((depths(&outcome), outcome.turned_away.get("double out of range")), (vec![5], 3));
}

#[test]
fn a_hunt_falls_back_on_its_last_record_that_passes_and_leaves_its_best() {
    let outcome = Walker::over(0..=UNLUCKY.into()).unit(json!({"depth": "deepest"}), None);
    assert_eq!(depths(&outcome), [UNLUCKY - 1]);
    assert_eq!(outcome.elite.unwrap().puzzle.text(), r#"{"family":"count","from":13}"#);
}
