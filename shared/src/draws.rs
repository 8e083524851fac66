//! Random draws that are the same on every machine and with every version of `rand`.
//!
//! Only the raw PCG stream comes from the library: `rand` has changed its range and shuffle
//! results between versions.

use rand::Rng;
use rand_pcg::Pcg64Mcg;

#[derive(Clone, Debug)]
pub struct Draws(Pcg64Mcg);

impl Draws {
    pub fn new(seed: u64) -> Self {
        let spread =
            (u128::from(seed) * 2 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        Self(Pcg64Mcg::new(spread))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`, or 0 if that is empty.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u32
    }

    /// A number in `low..=high`, or `low` if that is empty.
    #[inline]
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.below(high.saturating_sub(low).saturating_add(1))
    }

    /// A position in a list of `len` items.
    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u32) as usize
    }

    /// True `times` out of `of`.
    #[inline]
    pub fn chance(&mut self, times: u32, of: u32) -> bool {
        self.below(of) < times
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// The position of one of the set bits.
    #[inline]
    pub fn bit_of(&mut self, mut bits: u64) -> Option<u32> {
        for _ in 0..self.below(bits.count_ones()) {
            bits &= bits - 1;
        }
        (bits != 0).then(|| bits.trailing_zeros())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// A draw that halves in likelihood with every `half_life`: how much worse a step annealing
    /// lets through.
    #[inline]
    pub fn decay(&mut self, half_life: u32) -> i64 {
        let halvings = 32 * 256 - log2((self.word() >> 32) + 1);
        (halvings * i64::from(half_life)) >> 8
    }
}

/// 256 times the binary logarithm, linear between powers of two. Scores may use no floats.
#[inline]
pub const fn log2(value: u64) -> i64 {
    let value = if value == 0 { 1 } else { value };
    let whole = value.ilog2();
    let fraction = (value << (63 - whole) >> 55) & 255;
    whole as i64 * 256 + fraction as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_are_pinned() {
        let mut draws = Draws::new(7);
        let mut order = [0, 1, 2, 3, 4];
        draws.shuffle(&mut order);
        let rest = (draws.word(), draws.between(10, 99), draws.decay(1000), draws.bit_of(0xf0f0));
        assert_eq!(
            format!("{order:?} {rest:?}"),
            "[0, 3, 4, 1, 2] (8969067151942948420, 14, 1007, Some(15))"
        );
    }

    #[test]
    fn half_of_the_decays_pass_the_half_life() {
        let mut draws = Draws::new(1);
        let past = (0..10_000).filter(|_| draws.decay(1000) > 1000).count();
        assert!((4_800..5_200).contains(&past), "{past}");
    }

    #[test]
    fn logarithms_are_exact_at_powers_of_two() {
        assert_eq!([log2(1), log2(2), log2(3), log2(1 << 40)], [0, 256, 384, 40 * 256]);
    }
}
