//! Editing a puzzle on its picture.

use std::sync::Arc;

use levelmill_family::Stroke;
use levelmill_kit::rng::Rng;
use levelmill_registry::{AnyPuzzle, Registry, collection};

/// The side of a cell in the pictures of square boards.
const CELL: f64 = 40.0;

fn read(registry: Registry, family: &str, text: &str) -> Arc<dyn AnyPuzzle> {
    let mut all = Vec::new();
    collection::read_each(text.as_bytes(), registry.get(family).ok(), registry, |it| all.push(it))
        .expect(text);
    assert_eq!(all.len(), 1, "{text}");
    all.remove(0).puzzle.expect(text)
}

/// The text of a puzzle of the default family after a stroke from one cell to another, or why there
/// is none.
pub fn edited(
    registry: Registry,
    text: &str,
    tool: &str,
    ends: [(i32, i32); 2],
) -> Result<String, String> {
    let [from, to] = ends.map(|(x, y)| [x, y].map(|cell| (f64::from(cell) + 0.5) * CELL));
    let puzzle = read(registry, registry.default_name(), text);
    puzzle.edit(tool, Stroke { from, to }).map(|edited| edited.source())
}

/// Asserts that a puzzle's text is in its family's own form and reads back, and that this lasts
/// through strokes anywhere with any tool.
pub fn assert_editable(registry: Registry, mut puzzle: Arc<dyn AnyPuzzle>, rng: &mut Rng) {
    for _ in 0..30 {
        let text = puzzle.source();
        assert!(!text.starts_with('{'), "it is edited as JSON: {text}");
        assert_eq!(read(registry, puzzle.about().name, &text).id(), puzzle.id());
        let Some(tool) = rng.pick(puzzle.tools()) else { return };
        let mut length = || match rng.below(40) {
            0 => f64::MAX,
            1 => f64::NAN,
            _ => f64::from(rng.below(400)) - 80.0,
        };
        let (from, to) = ([length(), length()], [length(), length()]);
        let stroke = Stroke { from, to: if rng.chance(1, 2) { from } else { to } };
        puzzle = puzzle.edit(tool.name, stroke).unwrap_or(puzzle);
    }
}
