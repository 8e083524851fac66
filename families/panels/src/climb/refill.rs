//! The climb's main step: take out a few panels that touch, and fill the hole anew.
//!
//! A crowded box that loses one panel gains a huge, shallow map, and only that panel fits its
//! place. A larger hole can be filled in other ways, and leaves the box as crowded as it was.

use levelmill_kit::{grid::Cells, rng::Rng};

use super::generator::Generator;
use crate::puzzle::{MOST_PANELS, Puzzle};

const MOST_TAKEN_OUT: u32 = 4;

impl Generator<'_> {
    pub fn refill(&self, puzzle: &mut Puzzle, rng: &mut Rng) -> Option<()> {
        let (hole, mut vacant) = pick_hole(puzzle, self.settings.fixed_panels(), rng)?;
        let mut empty = puzzle.empty_cells();
        let most_empty = empty.count() + 1;
        empty |= hole;
        let mut added = Vec::new();
        while added.is_empty() || empty.count() > most_empty {
            let new = puzzle.new_panel(&self.forms, empty & hole.grown(), rng)?;
            empty = empty & !new.cells(new.stop);
            if let Some(index) = rng.bit_of(vacant) {
                vacant ^= 1 << index;
                puzzle.substitute(index as usize, new, rng);
                added.push(index as usize);
            } else {
                added.push(puzzle.panels.len());
                (puzzle.panels.len() < MOST_PANELS).then(|| puzzle.panels.push(new))?;
            }
        }
        for panel in added {
            let may_shorten = (puzzle.short_grooves() as u64) < self.settings.short_grooves.max;
            if may_shorten && rng.chance(3, 8) {
                puzzle.regroove(panel, rng);
            }
        }
        let left_over = (0..MOST_PANELS).rev().filter(|index| vacant >> index & 1 == 1);
        left_over.for_each(|index| puzzle.remove(index));
        Some(())
    }
}

/// Picks panels that touch each other. Returns their cells, and a bit for each of them.
fn pick_hole(puzzle: &Puzzle, fixed: usize, rng: &mut Rng) -> Option<(Cells, u64)> {
    let mut spared = (1u64 << fixed) - 1;
    // A pin seldom still matters once its panel or its key is another.
    if rng.chance(3, 4) {
        for (index, panel) in puzzle.panels.iter().enumerate() {
            spared |= panel.pin.map_or(0, |pin| 1 << index | 1 << pin.key);
        }
    }
    let (mut hole, mut picked) = (Cells::NONE, 0u64);
    for _ in 0..rng.between(2, MOST_TAKEN_OUT) {
        let near = if picked == 0 { !Cells::NONE } else { hole.grown() };
        let next = puzzle.any_panel(rng, |index, panel| {
            (picked | spared) >> index & 1 == 0 && panel.cells(panel.stop).meets(near)
        });
        let Some(next) = next else { break };
        hole |= puzzle.panels[next].cells(puzzle.panels[next].stop);
        picked |= 1 << next;
    }
    (picked != 0).then_some((hole, picked))
}
