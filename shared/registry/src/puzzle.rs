//! A puzzle behind a trait object.

use std::{any::Any, sync::Arc};

use levelmill_family::{
    About, Break, BreakKind, Failure, Family, Formats, Play, Rules, Search, SolveOptions, Solved,
    Stroke, Tool, chapter::Chapter, likeness::Sketch, replay, search::Candidate, tagged,
};
use levelmill_kit::{
    budget::Budget,
    digest::{Digest, level_id},
    grid::Direction,
    json::{Json, to_text},
    verdict::Verdict,
};
use levelmill_play::{AnyPlay, Playable};
use serde_json::{Map, Value};

use crate::config::{causes, config};

/// A valid puzzle of some family.
pub trait AnyPuzzle: Any + Send + Sync {
    fn about(&self) -> &'static About;
    fn json(&self) -> Json;
    /// As text to edit: in its family's own form if there is one, and else as JSON.
    fn source(&self) -> String;
    fn tools(&self) -> &'static [Tool];
    fn edit(&self, tool: &str, stroke: Stroke) -> Result<Arc<dyn AnyPuzzle>, String>;
    /// Without its unused margin, in a family that has one.
    fn cropped(&self) -> Option<Json>;
    /// The puzzle and a solution with the exit on another side, in a family that has one exit.
    fn turned(&self, solution: &Json, exit: Direction) -> Option<[Json; 2]>;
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
    fn play(&self) -> Box<dyn AnyPlay + '_>;
}

/// A family's puzzle as an [`AnyPuzzle`].
pub struct ErasedPuzzle<F: Rules>(pub F::Puzzle);

impl<F: Family + Formats + Play> AnyPuzzle for ErasedPuzzle<F> {
    fn about(&self) -> &'static About {
        F::ABOUT
    }

    fn play(&self) -> Box<dyn AnyPlay + '_> {
        Box::new(Playable::<F>(&self.0))
    }

    fn json(&self) -> Json {
        tagged::to_json::<F>(&self.0)
    }

    fn source(&self) -> String {
        let is_same = |text: &String| match &F::read(text)[..] {
            [only] => only.puzzle.as_ref().is_ok_and(|it| Self(it.clone()).id() == self.id()),
            _ => false,
        };
        F::write(&self.0).filter(is_same).unwrap_or_else(|| spread_out(&self.json()))
    }

    fn tools(&self) -> &'static [Tool] {
        F::tools(&self.0)
    }

    fn edit(&self, tool: &str, stroke: Stroke) -> Result<Arc<dyn AnyPuzzle>, String> {
        let edited = tagged::to_json::<F>(&F::edit(&self.0, tool, stroke)?);
        // Reading is what validates a puzzle.
        Ok(Arc::new(Self(tagged::from_json::<F>(&edited)?)))
    }

    fn cropped(&self) -> Option<Json> {
        F::cropped(&self.0).as_ref().map(tagged::to_json::<F>)
    }

    fn turned(&self, solution: &Json, exit: Direction) -> Option<[Json; 2]> {
        let solution = solution.parse().ok()?;
        replay::<F>(&self.0, &solution).ok()?;
        let (puzzle, solution) = F::turned(&self.0, &solution, exit)?;
        Some([tagged::to_json::<F>(&puzzle), Json::of(&solution)])
    }

    fn id(&self) -> String {
        level_id(F::ABOUT.name, &(F::ENGINE.encode)(&self.0))
    }

    fn sketch(&self) -> Sketch {
        (F::ENGINE.sketch)(&self.0).of_family(F::ABOUT.name)
    }

    fn key(&self, max_states: u64) -> String {
        Digest::of(&[F::ABOUT.name.as_bytes(), &(F::ENGINE.canonical)(&self.0, max_states)]).hex(32)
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
        let Search { verdict, proven, mut facts } = (F::ENGINE.solve)(&self.0, options);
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
        (F::ENGINE.reference_depth)(&self.0, max_states)
    }

    fn appraise(&self, chapter: &Chapter) -> Result<Candidate, Failure> {
        let config = config::<F>(chapter)
            .map_err(|defects| Failure::requirement("settings", causes(defects)))?;
        Candidate::appraise::<F>(&self.0, &config, &mut Budget::unlimited())
    }

    fn notation(&self, solution: &Json) -> Option<String> {
        let solution = solution.parse().ok()?;
        replay::<F>(&self.0, &solution).ok()?;
        Some(F::notation(&self.0, &solution, &[]))
    }
}

/// JSON with a line for each key, and for each item of a list that holds more than numbers.
fn spread_out(json: &Json) -> String {
    let keys: Map<String, Value> = json.parse().unwrap_or_default();
    let line = |(key, value): (&String, &Value)| match value {
        Value::Array(items) if items.iter().any(|item| !item.is_number()) => {
            let items = Vec::from_iter(items.iter().map(|item| format!("    {item}")));
            format!("  {}: [\n{}\n  ]", to_text(key), items.join(",\n"))
        }
        _ => format!("  {}: {value}", to_text(key)),
    };
    format!("{{\n{}\n}}\n", Vec::from_iter(keys.iter().map(line)).join(",\n"))
}
