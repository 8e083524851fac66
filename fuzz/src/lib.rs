//! One target for each kind of input, through the code that reads it. Each returns whether the
//! input was taken. Refusing is fine; a panic is the finding.

use std::sync::{Arc, LazyLock};

use levelmill_campaign::{Campaign, Level};
use levelmill_family::{SolveOptions, search::WorkRequest};
use levelmill_kit::{json::Json, verdict::Verdict};
use levelmill_planner::{
    Arrival, Planner, Report, Urgency,
    plan::{Files, Plan},
};
use levelmill_play::{Action, AnySession};
use levelmill_registry::{AnyFamily, Registry, collection};
use levelmill_spec::Spec;
use levelmill_testkit as testkit;
use levelmill_verify::{Scope, verify};

/// Small enough for thousands of inputs a minute.
const MAX_STATES: u64 = 20_000;

pub const GAME: &str = include_str!("../../examples/frostbite.txt");

pub static REGISTRY: Registry = Registry::new(&[
    levelmill_panels::FAMILY,
    levelmill_interlock::FAMILY,
    levelmill_gates::FAMILY,
    levelmill_hexpack::FAMILY,
    levelmill_sokoban::FAMILY,
    levelmill_puzzlescript::FAMILY,
    levelmill_game::family::<klotski::Klotski>(),
    levelmill_game::family::<water_sort::WaterSort>(),
]);

/// One for each family of the registry.
pub static SAMPLES: LazyLock<Vec<Sample>> =
    LazyLock::new(|| REGISTRY.all().map(Sample::of).collect());

/// Valid inputs to start from: a family's starter, an honest report for its first level, and the
/// campaign of that level.
pub struct Sample {
    pub starter: String,
    pub report: Report,
    pub campaign: Campaign,
    plan: Arc<Plan>,
}

pub fn spec(bytes: &[u8]) -> bool {
    let plan = Spec::parse("spec.toml", bytes, REGISTRY)
        .and_then(|spec| Plan::build(&spec, &Files::new(), REGISTRY));
    let Ok(plan) = plan else { return false };
    let mut planner = Planner::new(Arc::new(plan), REGISTRY).unwrap();
    let unit = planner.next_unit(Urgency::Spare, |_| true).unwrap();
    testkit::search(REGISTRY, &WorkRequest { budget: 1, ..planner.work(unit).unwrap().request });
    true
}

pub fn campaign(bytes: &[u8]) -> bool {
    let Ok(campaign) = Campaign::parse(bytes) else { return false };
    assert!(levelmill_studio::report(&campaign, REGISTRY).contains("</html>"));
    verify(&campaign, REGISTRY, Scope::Everything, &|| ()).is_empty()
}

/// A puzzle file of any format.
pub fn puzzles(bytes: &[u8]) -> bool {
    let mut is_solved = false;
    _ = collection::read_each(bytes, None, REGISTRY, |reading| {
        if let (false, Ok(puzzle)) = (is_solved, reading.puzzle) {
            let search = puzzle.solve(&SolveOptions::within(MAX_STATES), &[]);
            is_solved = search.verdict.solved().is_some();
        }
    });
    is_solved
}

/// A PuzzleScript source. Where both solvers reach a verdict on its first level, they have to agree.
pub fn game(bytes: &[u8]) -> bool {
    const STATES: u64 = 50;
    let mut first = None;
    let family = REGISTRY.get("puzzlescript").ok();
    _ = collection::read_each(bytes, family, REGISTRY, |it| _ = first.get_or_insert(it.puzzle));
    let Some(Ok(puzzle)) = first else { return false };
    let found = puzzle.solve(&SolveOptions::within(STATES), &[]).verdict.map(|it| it.depth);
    if found != Verdict::Unknown {
        assert!([found, Verdict::Unknown].contains(&puzzle.reference_depth(STATES)));
    }
    assert_eq!(REGISTRY.puzzle(&puzzle.json()).map(|it| it.key(STATES)), Ok(puzzle.key(STATES)));
    assert!(puzzle.play().picture().ends_with("</svg>"));
    true
}

/// The sample that an input's first byte picks, and the rest of the input.
pub fn pick(bytes: &[u8]) -> (&'static Sample, &[u8]) {
    let (&first, rest) = bytes.split_first().unwrap_or((&0, bytes));
    (&SAMPLES[usize::from(first) % SAMPLES.len()], rest)
}

impl Sample {
    fn of(family: &dyn AnyFamily) -> Self {
        let starter = family.starter();
        let mut spec = testkit::spec(REGISTRY, &starter);
        spec.chapters.truncate(1);
        spec.chapters[0].requirements.max_states = MAX_STATES;
        let plan = Arc::new(Plan::build(&spec, &Files::new(), REGISTRY).unwrap());
        let mut planner = Planner::new(plan.clone(), REGISTRY).unwrap();
        let unit = planner.next_unit(Urgency::Needed, |_| true).unwrap();
        let report = testkit::report(REGISTRY, &planner, unit);
        planner.on_arrival(Arrival::admit(report.clone(), &plan, REGISTRY).unwrap());
        Self { starter, report, campaign: planner.snapshot().assemble(), plan }
    }

    fn level(&self) -> &Level {
        &self.campaign.chapters[0].levels[0]
    }

    pub fn puzzle(&self) -> &Json {
        &self.level().puzzle
    }

    fn session(&self) -> Box<dyn AnySession> {
        REGISTRY.puzzle(self.puzzle()).unwrap().play().session(self.level(), MAX_STATES).unwrap()
    }

    /// As it would be typed.
    pub fn first_move(&self) -> String {
        let mut session = self.session();
        session.act(&Action::Hint).unwrap();
        session.view().hint.unwrap().moves.join(" ")
    }

    /// A worker's outcome for the first level. Whatever is taken, the campaign has to verify.
    pub fn takes(&self, outcome: &[u8]) -> bool {
        let Ok(outcome) = serde_json::from_slice(outcome) else { return false };
        let report = Report { outcome, ..self.report.clone() };
        let Ok(arrival) = Arrival::admit(report, &self.plan, REGISTRY) else { return false };
        let mut planner = Planner::new(self.plan.clone(), REGISTRY).unwrap();
        planner.on_arrival(arrival);
        assert!(!planner.progress().is_empty());
        testkit::assert_verifies(REGISTRY, &planner.snapshot().assemble());
        true
    }

    /// An action of the play page as JSON, or else a typed line.
    pub fn plays(&self, bytes: &[u8]) -> bool {
        let typed = |_| Action::Typed(String::from_utf8_lossy(bytes).into());
        let mut session = self.session();
        let is_taken = session.act(&serde_json::from_slice(bytes).unwrap_or_else(typed)).is_ok();
        assert!(session.picture().ends_with("</svg>"));
        is_taken
    }
}
