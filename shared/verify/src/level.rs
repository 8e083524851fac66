//! The promises that one level keeps by itself.

use std::sync::Arc;

use levelmill_campaign::{Level, Stars};
use levelmill_family::{
    BreakKind, FailureKind, chapter::Chapter, likeness::Sketch, search::Candidate,
};
use levelmill_kit::{budget::CancelToken, verdict::Verdict};
use levelmill_memory::run;
use levelmill_registry::{AnyPuzzle, Registry};

use crate::{Finding, Scope};

const FEWEST: &str = "fewest moves";

/// A level's sketch and canonical key, if its puzzle is valid and its searches ended.
pub struct Examined(pub Option<(Arc<Sketch>, String)>);

pub(crate) fn examine(
    level: &Level,
    family: &str,
    chapter: Option<&Chapter>,
    registry: Registry,
    scope: Scope,
    token: &Arc<CancelToken>,
) -> (Vec<Finding>, Examined) {
    let puzzle = match registry.puzzle(&level.puzzle) {
        Ok(puzzle) => puzzle,
        Err(cause) => {
            let invalid =
                Finding::new(BreakKind::Geometry.name(), format!("the puzzle is invalid: {cause}"));
            return (vec![invalid], Examined(None));
        }
    };
    let mut findings = Vec::from_iter(witness(level, &*puzzle));
    if scope == Scope::Replay {
        return (findings, Examined(None));
    }
    let about = puzzle.about();
    if puzzle.id() != level.id {
        findings.push(Finding::new("id", format!("the puzzle's id is {}", puzzle.id())));
    }
    let stars = Stars::at(level.depth);
    if level.stars != stars {
        let detail = format!("three stars go up to {} and two up to {}", stars.three, stars.two);
        findings.push(Finding::new("stars", detail));
    }
    if about.name != family {
        findings.push(Finding::new(
            "requirement",
            format!("it is a {} puzzle in a {family} chapter", about.name),
        ));
    }
    let max_states = chapter.map_or(about.max_states, |chapter| chapter.requirements.max_states);
    let own_chapter = chapter.filter(|_| about.name == family);
    // One after another, so that a search that is stopped loses no defect of those before it.
    let mut search = || {
        if level.proven {
            let confirmed = run(token, || confirm_depth(&*puzzle, level.depth, max_states))?;
            findings.extend(confirmed.err().map(|cause| Finding::new(FEWEST, cause)));
        }
        if let Some(chapter) = own_chapter {
            findings.extend(run(token, || against_chapter(level, &*puzzle, chapter))?);
        }
        run(token, || puzzle.key(max_states))
    };
    let key = search().map_err(|stopped| findings.push(Finding::unknown(stopped))).ok();
    (findings, Examined(key.map(|key| (Arc::new(puzzle.sketch()), key))))
}

fn witness(level: &Level, puzzle: &dyn AnyPuzzle) -> Option<Finding> {
    match puzzle.replay(&level.solution) {
        Ok(depth) if depth == level.depth => None,
        Ok(depth) => {
            let taken = puzzle.about().depth_text(depth.into());
            Some(Finding::new(
                "depth",
                format!("the witness takes {taken}, but the level states {}", level.depth),
            ))
        }
        Err(broken) => Some(Finding {
            at_move: Some(broken.at).filter(|&at| at > 0),
            ..Finding::new(broken.kind.name(), broken.detail)
        }),
    }
}

/// Asks the reference search whether `depth` is the fewest.
pub fn confirm_depth(puzzle: &dyn AnyPuzzle, depth: u32, max_states: u64) -> Result<(), String> {
    match puzzle.reference_depth(max_states) {
        Verdict::Solved(fewest) if fewest == depth => Ok(()),
        Verdict::Solved(fewest) => Err(format!(
            "it can be solved in {}, but states {depth}",
            puzzle.about().depth_text(fewest.into())
        )),
        Verdict::Unsolvable => Err("it cannot be solved".into()),
        Verdict::Unknown => {
            Err(format!("unknown: the search was cut short at {max_states} states"))
        }
    }
}

/// Whether a level that is sound in one chapter is so in this one too.
pub fn meets(level: &Level, puzzle: &dyn AnyPuzzle, chapter: &Chapter) -> bool {
    against_chapter(level, puzzle, chapter).is_empty()
}

fn against_chapter(level: &Level, puzzle: &dyn AnyPuzzle, chapter: &Chapter) -> Vec<Finding> {
    let fresh = match puzzle.appraise(chapter) {
        Ok(fresh) => fresh,
        Err(failure) => {
            let kind = match failure.kind {
                FailureKind::Check => "check",
                FailureKind::Unsolvable => FEWEST,
                FailureKind::Requirement | FailureKind::Unknown => "requirement",
            };
            return vec![Finding::new(kind, format!("{}: {}", failure.name, failure.detail))];
        }
    };
    let mut findings = Vec::new();
    if fresh.proven && !level.proven {
        findings.push(Finding::new(
            FEWEST,
            "the level says that it is not proven, but its chapter proves it",
        ));
    }
    // Without a proof, another witness than the level's own may have been measured.
    if fresh.proven || fresh.depth == level.depth {
        // Any more would only be unknown ones, and a file can have millions of those.
        for (name, stated) in level.metrics.iter().take(fresh.metrics.len() + 1) {
            match fresh.metrics.get(name) {
                Some(measured) if measured == stated => {}
                Some(measured) => findings.push(Finding::new(
                    "metrics",
                    format!("its {name} is {measured}, not {stated}"),
                )),
                None => {
                    findings.push(Finding::new("metrics", format!("it has no metric `{name}`")))
                }
            }
        }
    }
    let depth = if fresh.proven { fresh.depth } else { level.depth };
    findings.extend(
        chapter
            .breach(&Candidate { depth, ..fresh })
            .map(|cause| Finding::new("requirement", cause)),
    );
    findings
}
