//! A puzzle behind a trait object.

use std::any::Any;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{
    About, Break, BreakKind, Brief, Failure, Family, Formats, Rules, Search, SolveOptions, Verdict,
    erased::{brief, causes},
    replay,
};
use crate::{
    digest::{Digest, level_id},
    json::Json,
    likeness::Sketch,
    play::{AnyPlay, Play},
    search::{Candidate, Meter},
    spec::Chapter,
};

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

/// A family's puzzle on its way to being an [`AnyPuzzle`].
pub struct Held<F: Rules>(pub F::Puzzle);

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
