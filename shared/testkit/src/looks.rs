//! Help for the tests of polishing, templates and metrics.

use std::collections::HashMap;

use levelmill_campaign::Level;
use levelmill_family::{Metrics, Rules, search::LEAST_BUDGET};
use levelmill_planner::plan::Files;
use levelmill_registry::{AnyPuzzle, Registry};
use levelmill_spec::authored_chapter;

use crate::{
    assert_refused, chapter_spec, mangle, mill_verified, property, sound_unit, try_chapter,
};

/// The levels of a [`chapter_spec`], whose campaign has to be complete and to verify.
pub fn levels(registry: Registry, keys: &str) -> Vec<Level> {
    let spec = format!("seed = 4071\n{}", chapter_spec(keys));
    mill_verified(registry, &spec, &Files::new()).chapters.remove(0).levels
}

/// The metrics that a puzzle has as a level of the designer's own, if it can be one.
pub fn metrics(puzzle: &dyn AnyPuzzle) -> Option<Metrics> {
    Some(puzzle.appraise(&authored_chapter(puzzle.about())).ok()?.metrics)
}

pub fn median(levels: &[Level], metric: &str) -> u64 {
    let mut values = Vec::from_iter(levels.iter().map(|level| level.metrics[metric]));
    values.sort_unstable();
    values[values.len() / 2]
}

pub fn percent<T>(items: &[T], holds: impl Fn(&T) -> bool) -> usize {
    100 * items.iter().filter(|item| holds(item)).count() / items.len()
}

/// The key for a template with `/` between its lines.
pub fn template(lines: &str) -> String {
    format!("template = '''\n{}\n'''", lines.replace('/', "\n"))
}

/// Asserts that each template, beside its further keys, is refused with its words.
pub fn assert_templates_refused(registry: Registry, cases: &[(&str, &str, &str)]) {
    for (lines, more, words) in cases {
        let keys = format!("levels = 1; depth = 5; {more}; {}", template(lines));
        assert_refused(registry, &keys, words);
    }
}

/// Asserts that a template with typos is refused or searched soundly, and that both happen.
pub fn assert_any_template_is_safe(
    registry: Registry,
    lines: &str,
    scraps: &[&str],
    more: &[&str],
) {
    let (mut refused, mut searched) = (0, 0);
    property(600, |rng| {
        let (key, more) = (template(&mangle(lines, scraps, rng)), rng.pick(more).unwrap_or(&""));
        match try_chapter(
            registry,
            &format!("levels = 1; depth = [2, 30]; max_states = 3000; {more}; {key}"),
        ) {
            Ok(chapter) => {
                let budget = if rng.chance(1, 4) { LEAST_BUDGET } else { 3 };
                sound_unit(registry, &chapter, rng.word(), budget);
                searched += 1;
            }
            Err(_) => refused += 1,
        }
    });
    assert!(refused > 20 && searched > 20, "{refused} refused, {searched} searched");
}

/// The most moves from the start that cannot lose, by the plain rules, if the map is small.
pub fn safe_moves<R: Rules>(puzzle: &R::Puzzle) -> Option<u64> {
    let start = R::normalise(puzzle, &R::start(puzzle));
    let (mut states, mut numbers) = (vec![(start.clone(), 0u64)], HashMap::from([(start, 0)]));
    let mut links = Vec::new();
    while let Some((state, moves)) = states.get(links.len()).cloned() {
        let number = |next: R::State| {
            *numbers.entry(next.clone()).or_insert_with(|| {
                states.push((next, moves + 1));
                states.len() - 1
            })
        };
        links.push(Vec::from_iter(R::neighbours(puzzle, &state).into_iter().map(number)));
        (states.len() < 2_000).then_some(())?;
    }
    let mut wins = Vec::from_iter(states.iter().map(|(state, _)| R::is_goal(puzzle, state)));
    while let Some(at) =
        (0..wins.len()).rfind(|&at| !wins[at] && links[at].iter().any(|&to| wins[to]))
    {
        wins[at] = true;
    }
    Some(
        wins.iter()
            .position(|wins| !wins)
            .map_or(u64::MAX, |lost| states[lost].1.saturating_sub(1)),
    )
}
