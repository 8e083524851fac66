//! Making the moves that the key and the rules have asked for.

use levelmill_kit::grid::Direction;

use super::World;
use crate::language::EMPTY;

impl World<'_> {
    pub(super) fn beside(&self, cell: usize, direction: Direction) -> Option<usize> {
        let ((x, y), (dx, dy)) = (self.board.place(cell), direction.offset());
        let x = x.checked_add_signed(dx as isize).filter(|&x| x < self.board.width)?;
        let y = y.checked_add_signed(dy as isize).filter(|&y| y < self.board.height)?;
        Some(x * self.board.height + y)
    }

    /// Goes over the board until nothing more can move. The motions that are left have failed.
    pub(super) fn make_moves(&mut self) {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            self.work += self.motions.len() as u64;
            for slot in 0..self.motions.len() {
                has_moved |= self.motions[slot].is_some() && self.make_move(slot);
            }
        }
    }

    fn make_move(&mut self, slot: usize) -> bool {
        let (cell, layer) = (slot / self.board.layers, slot % self.board.layers);
        if let Some(direction) = self.motions[slot].and_then(|motion| motion.direction()) {
            let target = self.beside(cell, direction).map(|next| self.slot(next, layer));
            let Some(target) = target.filter(|&it| self.board.slots[it] == EMPTY) else {
                return false;
            };
            self.board.slots.swap(slot, target);
        }
        self.motions[slot] = None;
        true
    }

    /// For each cell where a rigid move has failed, the group of its lowest.
    pub(super) fn failed_groups(&self) -> impl Iterator<Item = u8> {
        let layers = self.board.layers;
        let has_rigid = self.game.early.iter().any(|group| group.rigid > 0);
        let cells = self.rigid.chunks(layers).zip(self.motions.chunks(layers));
        cells.take_while(move |_| has_rigid).filter_map(|(groups, motions)| {
            let failed = groups.iter().zip(motions).find(|(group, it)| **group > 0 && it.is_some());
            failed.map(|(&group, _)| group)
        })
    }
}
