//! The contract that every family's tests hold it to.

use levelmill_campaign::{Campaign, Level};
use levelmill_family::{
    SolveOptions,
    chapter::Chapter,
    search::{Candidate, Outcome},
};
use levelmill_kit::verdict::Verdict;
use levelmill_planner::plan::Files;
use levelmill_play::{Action, Outlook};
use levelmill_registry::{AnyPuzzle, Registry};
use levelmill_verify::{Scope, verify};

use crate::{chapter, mill_with, try_chapter, unit};

/// Asserts that a chapter is refused with these words.
pub fn assert_refused(registry: Registry, keys: &str, words: &str) {
    let error = try_chapter(registry, keys).expect_err(keys);
    assert!(error.contains(words), "{keys}: {error}");
}

/// A spec's campaign, which has to be complete and to verify.
pub fn mill_verified(registry: Registry, text: &str, files: &Files) -> Campaign {
    let (campaign, progress) = mill_with(registry, text, files);
    assert!(campaign.complete, "{text}\n{progress:?}");
    assert_verifies(registry, &campaign);
    campaign
}

/// A unit for a chapter's last level. It need find nothing, but what it finds has to be sound,
/// and resolving the chapter again must change nothing.
pub fn sound_unit(registry: Registry, chapter: &Chapter, seed: u64, budget: u64) -> Outcome {
    let mut again = chapter.clone();
    assert_eq!((registry.resolve(&mut again), &again), (Ok(()), chapter));
    let outcome = unit(registry, chapter, chapter.requirements.levels - 1, seed, budget);
    for candidate in &outcome.candidates {
        assert_sound(registry, chapter, candidate);
    }
    outcome
}

/// The level that a unit has to find for a chapter, and to find again.
pub fn sound_level(registry: Registry, keys: &str, budget: u64) -> Candidate {
    let chapter = chapter(registry, keys);
    let outcome = sound_unit(registry, &chapter, 1, budget);
    assert_eq!(
        unit(registry, &chapter, chapter.requirements.levels - 1, 1, budget),
        outcome,
        "{keys}"
    );
    outcome.candidates.first().unwrap_or_else(|| panic!("{keys}: {outcome:?}")).clone()
}

/// Asserts that `verify` finds nothing.
pub fn assert_verifies(registry: Registry, campaign: &Campaign) {
    assert_eq!(verify(campaign, registry, Scope::Everything, &|| ()), []);
}

/// Asserts what the seam relies on, for a candidate that a search returned.
pub fn assert_sound(registry: Registry, chapter: &Chapter, candidate: &Candidate) {
    let shown = candidate.puzzle.text();
    let puzzle = registry.puzzle(&candidate.puzzle).expect("a candidate is a valid puzzle");
    assert_eq!(puzzle.json(), candidate.puzzle, "reading and writing change nothing");
    assert_eq!(puzzle.replay(&candidate.solution), Ok(candidate.depth), "{shown}");
    assert_eq!(puzzle.appraise(chapter).as_ref(), Ok(candidate), "appraisal is pure: {shown}");
    assert_eq!(chapter.breach(candidate), None, "{shown}");

    for name in candidate.metrics.keys() {
        assert!(
            puzzle.about().metrics().any(|metric| metric.name == name),
            "{name} is not declared"
        );
    }
    let max_states = chapter.requirements.max_states;
    if candidate.proven {
        assert_eq!(puzzle.reference_depth(max_states), Verdict::Solved(candidate.depth), "{shown}");
        let solved = puzzle.solve(&SolveOptions::within(puzzle.about().solve_states), &[]).verdict;
        assert_eq!(solved.map(|found| found.depth), Verdict::Solved(candidate.depth), "{shown}");
    }
    assert_shares_a_page(&puzzle.play().picture());
    assert_hints_win(&*puzzle, candidate, max_states);
}

pub(crate) fn assert_shares_a_page(picture: &str) {
    assert!(
        picture.starts_with("<svg xmlns=") && picture.ends_with("</svg>"),
        "it is not one <svg xmlns=…> element: {picture}"
    );
    assert!(
        ![" id=", "<style", "<defs"].iter().any(|it| picture.contains(it)),
        "an id, <style> or <defs> would clash on a page of many: {picture}"
    );
}

/// Typing each hint as it is shown solves the level in its depth.
fn assert_hints_win(puzzle: &dyn AnyPuzzle, candidate: &Candidate, max_states: u64) {
    let shown = candidate.puzzle.text();
    let level = Level::new(puzzle.id(), 1, candidate.clone());
    let mut game = puzzle.play().session(&level, max_states).expect(shown);
    for _ in 0..game.view().steps {
        assert_eq!(
            game.legal_moves().is_empty(),
            game.view().outlook == Outlook::Solved,
            "{shown}"
        );
        game.act(&Action::Hint).expect(shown);
        for typed in game.view().hint.into_iter().flat_map(|hint| hint.moves) {
            game.act(&Action::Typed(typed)).expect(shown);
        }
    }
    let end = game.view();
    assert_eq!(
        (end.outlook, end.moves, end.stars),
        (Outlook::Solved, level.depth, Some(3)),
        "{shown}"
    );
}

/// Asserts that a puzzle and its image under a symmetry are duplicates, and wholly alike.
pub fn assert_same_puzzle(puzzle: &dyn AnyPuzzle, image: &dyn AnyPuzzle, max_states: u64) {
    let shown = || format!("{}\nand its image\n{}", puzzle.json().text(), image.json().text());
    assert!(puzzle.sketch() == image.sketch(), "the features differ between\n{}", shown());
    assert!(puzzle.key(max_states) == image.key(max_states), "no duplicates:\n{}", shown());
}
