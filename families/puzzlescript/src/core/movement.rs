//! Making the moves of a turn, layer by layer.

use levelmill_kit::grid::Direction;

use super::{
    bits::Bits,
    machine::Machine,
    program::{OBJECT_BITS, Track, Turn, object_summary},
};

impl<const N: usize> Machine<N> {
    /// Leaves every plane of motions empty, and bans the rigid groups whose moves failed.
    #[inline(always)]
    pub(super) fn make_moves(&mut self, turn: &Turn) {
        if self.summary >> OBJECT_BITS == 0 {
            return;
        }
        for track in &turn.tracks {
            let (mut movers, mut heading, mut headings) = ([0; N], (Direction::Up, 0), 0);
            for &(direction, plane) in &track.headings {
                let cells = self.planes[plane as usize];
                if cells.any() {
                    (movers, heading, headings) =
                        (movers.or(cells), (direction, plane), headings + 1);
                }
            }
            if headings == 0 {
                continue;
            }
            self.work += 10 + 2 * track.objects.len() as u64;
            let taken = self.union(&track.objects).or(self.fixed[track.layer]);
            // A motion can outlast its object, and then carries off the next that comes by.
            let failed = if headings == 1 && !movers.without(taken).any() {
                self.planes[heading.1 as usize] = [0; N];
                self.move_together(track, movers, taken, heading.0)
            } else {
                self.move_in_turn(track, movers, taken)
            };
            if !self.rigid.is_empty() {
                self.ban(track, failed);
            }
        }
        turn.actions.iter().for_each(|&plane| self.planes[plane as usize] = [0; N]);
    }

    /// Things that all go one way never compete for a cell. Returns those that are blocked.
    #[inline(always)]
    fn move_together(
        &mut self,
        track: &Track,
        movers: [u64; N],
        taken: [u64; N],
        direction: Direction,
    ) -> [u64; N] {
        let (mut blocked, mut freed) = (movers, self.frame.all.without(taken));
        loop {
            freed = blocked.and(self.frame.step(freed, direction.opposite()));
            blocked = blocked.without(freed);
            if !freed.any() || !blocked.any() {
                break;
            }
        }
        let moving = movers.without(blocked);
        for &plane in &track.objects {
            let cells = self.planes[plane as usize];
            let gone = cells.and(moving);
            if gone.any() {
                self.planes[plane as usize] = cells.xor(gone).or(self.frame.step(gone, direction));
                self.altered |= object_summary(plane);
            }
        }
        blocked
    }

    /// Column by column, until nothing more can move. Returns what is left.
    #[inline(never)]
    fn move_in_turn(
        &mut self,
        track: &Track,
        mut movers: [u64; N],
        mut taken: [u64; N],
    ) -> [u64; N] {
        loop {
            let waiting = movers;
            for cell in waiting.cells() {
                self.work += 4;
                let heading = track.headings.iter().find(|it| self.planes[it.1 as usize].has(cell));
                let target = heading.and_then(|&(direction, _)| self.frame.beside(cell, direction));
                let Some(target) = target.filter(|&target| !taken.has(target)) else { continue };
                movers.flip(cell);
                if let Some(&plane) =
                    track.objects.iter().find(|&&it| self.planes[it as usize].has(cell))
                {
                    self.altered |= object_summary(plane);
                    for cells in [&mut self.planes[plane as usize], &mut taken] {
                        cells.flip(cell);
                        cells.flip(target);
                    }
                }
            }
            if !movers.xor(waiting).any() {
                break;
            }
        }
        track.headings.iter().for_each(|&(_, plane)| self.planes[plane as usize] = [0; N]);
        movers
    }

    #[inline(never)]
    fn ban(&mut self, track: &Track, failed: [u64; N]) {
        for cell in failed.without(self.blamed).cells() {
            let group = self.rigid[cell * self.fixed.len() + track.layer];
            if group > 0 {
                self.banned |= 1 << group;
                self.blamed.flip(cell);
            }
        }
    }
}
