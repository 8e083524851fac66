//! What the last searches depended on, so that a climb can evaluate most changes without another.

use super::{
    SEEN, SWEPT, Site, Solver,
    contacts::{self, ORIGIN},
};
use crate::{moves::Group, puzzle::MOST_PIECES};

#[derive(Default)]
pub struct Dependencies {
    seen: Vec<(u8, Site)>,
    swept: Vec<(u8, Site)>,
    /// For each piece, what a voxel of it passes over early in the witness: the shift from that
    /// voxel, and the piece that must not be there.
    passes: [Vec<(Site, u8)>; MOST_PIECES],
}

impl Dependencies {
    /// For when the solver's pieces have been replaced, which drops its marks.
    pub fn forget(&mut self) {
        self.seen.clear();
        self.swept.clear();
        self.passes.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub fn passes(&self, piece: usize) -> &[(Site, u8)] {
        &self.passes[piece]
    }

    /// Moves the [`SEEN`] marks to the last search of the whole puzzle.
    pub fn note_search(&mut self, solver: &mut Solver, whole: Group, states: u32) {
        for (pair, offset) in self.seen.drain(..) {
            solver.contacts.unmark(pair.into(), offset.into(), SEEN);
        }
        if let Some(searcher) = &solver.searchers[whole.len()] {
            searcher.mark(&mut solver.contacts, states, &mut self.seen);
        }
        solver.ticks += 5 + u64::from(states) * contacts::pair_index(0, whole.len()) as u64 / 4;
    }

    /// Moves the [`SWEPT`] marks to the last disassembly, and lists what its first moves pass.
    pub fn note_witness(&mut self, solver: &mut Solver, early_moves: usize) {
        for (pair, offset) in self.swept.drain(..) {
            solver.contacts.unmark(pair.into(), offset.into(), SWEPT);
        }
        self.passes.iter_mut().for_each(Vec::clear);
        let mut places = [0; MOST_PIECES];
        for (index, slide) in solver.slides.iter().enumerate() {
            let rest = slide.part - slide.group;
            for (mover, other) in
                slide.group.pieces().flat_map(|a| rest.pieces().map(move |b| (a, b)))
            {
                let (earlier, later) = (mover.min(other), mover.max(other));
                let pair = contacts::pair_index(earlier, later);
                let mut sweep = |offset: usize| {
                    if !solver.contacts.mark(pair, offset, SWEPT) {
                        return;
                    }
                    let offset = offset as Site;
                    self.swept.push((pair as u8, offset));
                    if index < early_moves && offset != 0 {
                        self.passes[later].push((offset.wrapping_sub(ORIGIN), earlier as u8));
                        self.passes[earlier].push((ORIGIN.wrapping_sub(offset), later as u8));
                    }
                };
                let (from, to, rising) = (places[earlier], places[later], mover == later);
                let step = contacts::PLACE_STEPS[slide.axis];
                let step = if rising { step } else { step.wrapping_neg() };
                match slide.distance {
                    Some(distance) => (1..=u32::from(distance))
                        .map(|far| contacts::offset(from, to.wrapping_add(step.wrapping_mul(far))))
                        .for_each(&mut sweep),
                    None => contacts::ray(from, to, slide.axis, rising).for_each(&mut sweep),
                }
                solver.ticks += 2;
            }
            slide.apply(&mut places, slide.distance.unwrap_or(0));
        }
        solver.ticks += self.swept.len() as u64 / 2;
    }
}
