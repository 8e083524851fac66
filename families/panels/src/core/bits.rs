//! 256 flags that are worked on together. The compiler makes vector instructions of them.

use std::{
    array::from_fn,
    ops::{BitAnd, BitOr, Not},
};

pub const WORDS: usize = 4;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Bits(pub [u64; WORDS]);

impl Bits {
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.into_iter().fold(0, |all, word| all | word) != 0
    }

    /// Shifts each word by its own count.
    #[inline(always)]
    pub fn up(self, by: Self) -> Self {
        Self(from_fn(|word| self.0[word] << (by.0[word] % 64)))
    }

    #[inline(always)]
    pub fn down(self, by: Self) -> Self {
        Self(from_fn(|word| self.0[word] >> (by.0[word] % 64)))
    }
}

impl BitAnd for Bits {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl BitOr for Bits {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Not for Bits {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
