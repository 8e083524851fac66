//! Where each free step leads. Most of the time of a map goes into waiting for these, so a small
//! map keeps the links of an arrangement in one cache line.

use super::{board::STEPS, grow};

/// The most arrangements of a small map.
const SMALL: usize = 1 << 16;
/// The links in a cache line.
const LINE: usize = 32;

/// An arrangement and a step from it, as one number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lead<const WIDE: bool>(pub u32);

impl<const WIDE: bool> Lead<WIDE> {
    pub const STEPS: usize = if WIDE { STEPS } else { STEPS / 2 };

    #[inline(always)]
    pub fn new(from: usize, step: usize) -> Self {
        Self((from * Self::STEPS + step) as u32)
    }

    #[inline(always)]
    pub fn from(self) -> usize {
        self.0 as usize / Self::STEPS
    }

    #[inline(always)]
    pub fn step(self) -> usize {
        self.0 as usize % Self::STEPS
    }
}

/// The entries of steps that are not free mean nothing.
#[derive(Default)]
pub struct Links {
    /// By lead, from `offset` on, where a cache line begins.
    small: Vec<u16>,
    offset: usize,
    /// In rows of `stride`, once the map has outgrown `small`.
    large: Vec<u32>,
    stride: usize,
    is_large: bool,
}

/// The links, borrowed for a loop.
pub struct Rows<'a> {
    small: &'a mut [u16],
    large: &'a mut [u32],
    stride: usize,
    is_large: bool,
}

impl Links {
    pub fn begin(&mut self, panels: usize) {
        (self.stride, self.is_large) = (2 * panels, false);
    }

    /// Makes room for this many arrangements, and keeps the links of the first `kept`.
    #[inline(always)]
    pub fn make_room<const WIDE: bool>(&mut self, states: usize, kept: usize) {
        let width = Lead::<WIDE>::STEPS;
        if states > SMALL {
            self.enlarge(states, kept, width);
        } else if self.small.len() < states * width + LINE {
            self.lengthen(states * width + LINE, kept * width);
        }
    }

    #[cold]
    fn lengthen(&mut self, len: usize, kept: usize) {
        grow(&mut self.small, len);
        let offset = self.small.as_ptr().align_offset(2 * LINE) % LINE;
        self.small.copy_within(self.offset..self.offset + kept, offset);
        self.offset = offset;
    }

    fn enlarge(&mut self, states: usize, kept: usize, width: usize) {
        grow(&mut self.large, states * self.stride);
        if !std::mem::replace(&mut self.is_large, true) {
            let rows = self.small[self.offset..].chunks(width).take(kept);
            for (large, small) in self.large.chunks_mut(self.stride).zip(rows) {
                large.iter_mut().zip(small).for_each(|(large, &small)| *large = small.into());
            }
        }
    }

    pub fn bytes(&self) -> usize {
        2 * self.small.len() + 4 * self.large.len()
    }

    #[inline(always)]
    pub fn get(&self, wide: bool, from: usize, step: usize) -> usize {
        if self.is_large {
            self.large[from * self.stride + step] as usize
        } else {
            self.small[self.offset + (from << (5 + u32::from(wide))) + step].into()
        }
    }

    #[inline(always)]
    pub fn rows(&mut self) -> Rows<'_> {
        let (small, large) = (&mut self.small[self.offset..], &mut self.large[..]);
        Rows { small, large, stride: self.stride, is_large: self.is_large }
    }
}

impl Rows<'_> {
    #[inline(always)]
    pub fn get<const WIDE: bool>(&self, lead: Lead<WIDE>) -> usize {
        if self.is_large {
            self.large[lead.from() * self.stride + lead.step()] as usize
        } else {
            self.small[lead.0 as usize].into()
        }
    }

    /// Links both ways.
    #[inline(always)]
    pub fn join<const WIDE: bool>(&mut self, lead: Lead<WIDE>, to: usize) {
        let back = Lead::<WIDE>::new(to, lead.step() ^ 1);
        for (lead, to) in [(lead, to), (back, lead.from())] {
            if self.is_large {
                self.large[lead.from() * self.stride + lead.step()] = to as u32;
            } else {
                self.small[lead.0 as usize] = to as u16;
            }
        }
    }

    /// Where an arrangement's links begin, to fetch them ahead.
    #[inline(always)]
    pub fn address<const WIDE: bool>(&self, state: usize) -> *const u8 {
        if self.is_large {
            self.large.as_ptr().wrapping_add(state * self.stride).cast()
        } else {
            self.small.as_ptr().wrapping_add(state * Lead::<WIDE>::STEPS).cast()
        }
    }
}
