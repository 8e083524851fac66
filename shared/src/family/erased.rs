//! A family behind trait objects. Dispatch happens once per unit or puzzle, never in a hot loop.

use std::{any::Any, marker::PhantomData, sync::Arc};

use schemars::{Schema, SchemaGenerator};
use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    About, Break, BreakKind, Brief, Defect, Export, Failure, Family, Formats, Reading, Rules,
    Search, SolveOptions, Verdict, replay,
};
use crate::{
    digest::{Digest, level_id},
    json::Json,
    likeness::Sketch,
    play::{AnyPlay, Play},
    search::{Candidate, Goal, Meter, Order, Outcome, Quest, Watch},
    spec::{Chapter, read_keys},
};

pub trait AnyFamily: Send + Sync {
    fn about(&self) -> &'static About;
    fn exports(&self) -> &'static [Export];
    /// The schemas of the family's chapter keys, its puzzle and its solution.
    fn schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 3];
    /// The chapter's own keys with every default filled in.
    fn settle(&self, chapter: &Chapter) -> Result<Map<String, Value>, Vec<Defect>>;
    fn typical_effort(&self, chapter: &Chapter, goal: Goal) -> u64;
    /// Runs one unit. It fails only if the order makes no sense to this build.
    fn search(&self, order: &Order, watch: &Watch) -> Result<Outcome, String>;
    fn puzzle(&self, json: &Json) -> Result<Arc<dyn AnyPuzzle>, String>;
    fn recognise(&self, text: &str) -> usize;
    fn read(&self, text: &str) -> Vec<Reading<Arc<dyn AnyPuzzle>>>;
    /// Puzzles of other families are passed over.
    fn export(
        &self,
        format: &str,
        levels: &[(&str, &dyn AnyPuzzle)],
        options: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String>;
}

/// A valid puzzle of some family.
pub trait AnyPuzzle: AnyPlay + Any + Send + Sync {
    fn about(&self) -> &'static About;
    fn json(&self) -> Json;
    fn id(&self) -> String;
    fn sketch(&self) -> Sketch;
    /// The same for two puzzles exactly when they are duplicates.
    fn key(&self, max_states: u64) -> String;
    fn replay(&self, solution: &Json) -> Result<u32, Break>;
    fn solve(&self, options: &SolveOptions, labels: &[String]) -> Search<Solved>;
    fn reference_depth(&self, max_states: u64) -> Verdict<u32>;
    /// The level that the puzzle makes in this chapter, its `depth` and `require` aside.
    fn appraise(&self, chapter: &Chapter) -> Result<Candidate, Failure>;
    fn notation(&self, solution: &Json) -> Option<String>;
}

/// A witness that has been replayed, ready to print.
#[derive(Clone, Debug)]
pub struct Solved {
    pub depth: u32,
    pub solution: Json,
    pub notation: String,
}

pub struct Erased<F>(PhantomData<F>);

impl<F> Erased<F> {
    pub const FAMILY: Self = Self(PhantomData);
}

/// A family's puzzle on its way to being an [`AnyPuzzle`].
pub struct Held<F: Rules>(pub F::Puzzle);

fn brief<F: Family>(chapter: &Chapter) -> Result<Brief<F::Settings>, Vec<Defect>> {
    let mut brief = chapter.brief(read_keys(&chapter.requirements.settings)?);
    let defects = if brief.authored { Vec::new() } else { F::settle(&mut brief) };
    if defects.is_empty() { Ok(brief) } else { Err(defects) }
}

fn causes(defects: Vec<Defect>) -> String {
    defects.into_iter().map(|defect| defect.cause).collect::<Vec<_>>().join("; ")
}

impl<F: Family> Held<F> {
    pub(crate) fn parse(json: &Json) -> Result<F::Puzzle, String> {
        let mut object: Map<String, Value> = json.parse()?;
        if object.shift_remove("family").as_ref().and_then(Value::as_str) != Some(F::ABOUT.name) {
            return Err(format!("its family is not `{}`", F::ABOUT.name));
        }
        serde_json::from_value(object.into()).map_err(|error| error.to_string())
    }

    pub(crate) fn tagged(puzzle: &F::Puzzle) -> Json {
        #[derive(Serialize)]
        struct Tagged<'a, P> {
            family: &'static str,
            #[serde(flatten)]
            puzzle: &'a P,
        }
        Json::of(&Tagged { family: F::ABOUT.name, puzzle })
    }

    pub(crate) fn candidate(
        puzzle: &F::Puzzle,
        brief: &Brief<F::Settings>,
        meter: &mut Meter,
    ) -> Result<Candidate, Failure> {
        let appraisal = F::appraise(puzzle, brief, meter)?;
        let depth = replay::<F>(puzzle, &appraisal.solution).map_err(|broken| {
            Failure::check(
                crate::search::DISAGREEMENT,
                format!("the core's witness fails at {broken}"),
            )
        })?;
        Ok(Candidate {
            depth,
            proven: appraisal.proven,
            puzzle: Self::tagged(puzzle),
            solution: Json::of(&appraisal.solution),
            metrics: appraisal.metrics,
        })
    }
}

impl<F: Family + Formats + Play> AnyFamily for Erased<F> {
    fn about(&self) -> &'static About {
        F::ABOUT
    }

    fn exports(&self) -> &'static [Export] {
        F::EXPORTS
    }

    fn schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 3] {
        use schemars::JsonSchema;
        [
            F::Settings::json_schema(generator),
            F::Puzzle::json_schema(generator),
            F::Solution::json_schema(generator),
        ]
    }

    fn settle(&self, chapter: &Chapter) -> Result<Map<String, Value>, Vec<Defect>> {
        let brief = brief::<F>(chapter)?;
        let mut settings = match serde_json::to_value(&brief.settings) {
            Ok(Value::Object(settings)) if !brief.authored => settings,
            _ => Map::new(),
        };
        settings.retain(|_, value| !value.is_null());
        Ok(settings)
    }

    fn typical_effort(&self, chapter: &Chapter, goal: Goal) -> u64 {
        brief::<F>(chapter).map_or(1, |brief| F::typical_effort(&brief, goal))
    }

    fn search(&self, order: &Order, watch: &Watch) -> Result<Outcome, String> {
        let brief = brief::<F>(&order.chapter).map_err(causes)?;
        let parent = order.parent.as_ref().map(Self::parse_parent).transpose()?;
        let mut quest = Quest::<F>::new(order, &brief, parent, watch);
        F::search(&mut quest);
        Ok(quest.into_outcome())
    }

    fn puzzle(&self, json: &Json) -> Result<Arc<dyn AnyPuzzle>, String> {
        Held::<F>::parse(json).map(Self::hold)
    }

    fn recognise(&self, text: &str) -> usize {
        F::recognise(text)
    }

    fn read(&self, text: &str) -> Vec<Reading<Arc<dyn AnyPuzzle>>> {
        let erase = |Reading { name, line, puzzle, labels }: Reading<F::Puzzle>| Reading {
            name,
            line,
            puzzle: puzzle.map(Self::hold),
            labels,
        };
        F::read(text).into_iter().map(erase).collect()
    }

    fn export(
        &self,
        format: &str,
        levels: &[(&str, &dyn AnyPuzzle)],
        options: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        let own: Vec<_> = levels
            .iter()
            .filter_map(|&(title, puzzle)| {
                Some((title, &(puzzle as &dyn Any).downcast_ref::<Held<F>>()?.0))
            })
            .collect();
        if own.is_empty() { Ok(Vec::new()) } else { F::export(format, &own, options) }
    }
}

impl<F: Family + Formats + Play> Erased<F> {
    fn hold(puzzle: F::Puzzle) -> Arc<dyn AnyPuzzle> {
        Arc::new(Held::<F>(puzzle))
    }

    fn parse_parent(json: &Json) -> Result<F::Puzzle, String> {
        Held::<F>::parse(json).map_err(|cause| format!("the parent is no puzzle: {cause}"))
    }
}

impl<F: Family + Formats + Play> AnyPuzzle for Held<F> {
    fn about(&self) -> &'static About {
        F::ABOUT
    }

    fn json(&self) -> Json {
        Self::tagged(&self.0)
    }

    fn id(&self) -> String {
        level_id(F::ABOUT.name, &F::encode(&self.0))
    }

    fn sketch(&self) -> Sketch {
        F::sketch(&self.0).of_family(F::ABOUT.name)
    }

    fn key(&self, max_states: u64) -> String {
        Digest::of(&[F::ABOUT.name.as_bytes(), &F::canonical(&self.0, max_states)]).hex(32)
    }

    fn replay(&self, solution: &Json) -> Result<u32, Break> {
        let solution = solution.parse().map_err(|cause| Break {
            at: 0,
            kind: BreakKind::Legality,
            detail: format!("the solution is no list of this family's moves: {cause}"),
        })?;
        replay::<F>(&self.0, &solution)
    }

    fn solve(&self, options: &SolveOptions, labels: &[String]) -> Search<Solved> {
        let Search { verdict, proven, mut facts } = F::solve(&self.0, options);
        let verdict = match verdict {
            Verdict::Solved(solution) => match replay::<F>(&self.0, &solution) {
                Ok(depth) => Verdict::Solved(Solved {
                    depth,
                    solution: F::labelled(&solution, labels)
                        .map_or_else(|| Json::of(&solution), |labelled| Json::of(&labelled)),
                    notation: F::notation(&self.0, &solution, labels),
                }),
                Err(broken) => {
                    facts.push(("reason", format!("a bug: the witness fails at {broken}").into()));
                    Verdict::Unknown
                }
            },
            Verdict::Unsolvable => Verdict::Unsolvable,
            Verdict::Unknown => Verdict::Unknown,
        };
        Search { verdict, proven, facts }
    }

    fn reference_depth(&self, max_states: u64) -> Verdict<u32> {
        F::reference_depth(&self.0, max_states)
    }

    fn appraise(&self, chapter: &Chapter) -> Result<Candidate, Failure> {
        let brief = brief::<F>(chapter)
            .map_err(|defects| Failure::requirement("settings", causes(defects)))?;
        Self::candidate(&self.0, &brief, &mut Meter::unlimited())
    }

    fn notation(&self, solution: &Json) -> Option<String> {
        let solution = solution.parse().ok()?;
        replay::<F>(&self.0, &solution).ok()?;
        Some(F::notation(&self.0, &solution, &[]))
    }
}
