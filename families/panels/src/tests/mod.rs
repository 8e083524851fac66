//! The family's tests, and the puzzles that they share.

mod chapters;
mod conventions;
mod editing;
mod formats;
mod likeness;
mod looks;
mod metrics;
mod play;
mod rules;
mod search;
mod solving;
mod templates;

use levelmill_family::{Formats, chapter::Chapter};
use levelmill_kit::{budget::Budget, grid::Cells, rng::Rng, verdict::Verdict};
use levelmill_registry::{AnyPuzzle, ErasedPuzzle, Registry};
use levelmill_testkit as testkit;

use crate::{
    FAMILY, Panels,
    core::Map,
    puzzle::{Form, Pin, Puzzle, Shape},
};

const REGISTRY: Registry = Registry::new(&[FAMILY]);

/// A box from a grid with its rows side by side. `A` is panel 0, `B` panel 1, and so on.
fn drawn(rows: &str) -> Puzzle {
    Panels::read(&rows.replace(' ', "\n")).remove(0).puzzle.unwrap()
}

fn pinned(mut puzzle: Puzzle, panel: usize, key: usize, ring: u8) -> Puzzle {
    puzzle.panels[panel].pin = Some(Pin { key, ring });
    puzzle
}

/// A box of any size, with any shapes, walls, grooves and pins. It need not open.
pub fn random_box(rng: &mut Rng) -> Puzzle {
    let (width, height) = (rng.between(3, 8) as u8, rng.between(3, 8) as u8);
    let mut puzzle = Puzzle { width, height, walls: Cells::NONE, panels: Vec::new() };
    let (x, y) = (rng.below(u32::from(width) - 1), rng.below(height.into()));
    puzzle.panels.push(puzzle.plain_panel(Form::LID, x as u8, y as u8));
    let shapes = std::iter::repeat_n(Shape::Short, rng.index(40)).chain(Shape::ALL);
    let forms: Vec<_> = shapes.flat_map(Shape::forms).collect();
    for _ in 0..rng.below(3) {
        puzzle.walls |=
            Cells::from_bits(rng.bit_of(puzzle.wall_places().bits()).map_or(0, |it| 1 << it));
    }
    for _ in 0..rng.below(u32::from(width * height) * 2 / 3) {
        puzzle.add_panel(&forms, rng);
    }
    for _ in 0..rng.below(6) {
        puzzle.regroove(rng.index(puzzle.panels.len()), rng);
    }
    for _ in 0..rng.below(5) {
        puzzle.pin(rng.index(puzzle.panels.len()), rng);
    }
    puzzle
}

fn chapter(keys: &str) -> Chapter {
    testkit::chapter(REGISTRY, &format!("levels = 1; {keys}"))
}

/// The name of the key or check that turns a box away.
fn verdict(puzzle: &Puzzle, chapter: &Chapter) -> Result<(), &'static str> {
    ErasedPuzzle::<Panels>(puzzle.clone())
        .appraise(chapter)
        .map(drop)
        .map_err(|failure| failure.name)
}

const CAP: u64 = 1500;

fn mapped(puzzle: &Puzzle) -> (Map, Verdict<u32>) {
    let mut map = Map::default();
    let verdict = map.build(puzzle, CAP, &mut Budget::unlimited());
    (map, verdict)
}
