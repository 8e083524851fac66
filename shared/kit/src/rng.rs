//! Random numbers that are the same on every machine and with every version of `rand`.
//!
//! Only the raw PCG stream comes from the library: `rand` has changed its range and shuffle
//! results between versions.
#![warn(missing_docs)]

use rand::Rng as _;
use rand_pcg::Pcg64Mcg;

/// Random numbers that depend on the seed alone, on every machine and in every release.
#[derive(Clone, Debug)]
pub struct Rng {
    stream: Pcg64Mcg,
    tape: Option<Box<Tape>>,
}

#[derive(Clone, Debug)]
struct Tape {
    words: Vec<u64>,
    read: usize,
}

/// Runs `make` on the given words, then on the stream of `seed`, and returns the words that it took.
///
/// Running it again on an edited tape gives something near what it gave. That mutates or shrinks
/// a value with no knowledge of it.
pub fn replay<T>(words: Vec<u64>, seed: u64, make: impl FnOnce(&mut Rng) -> T) -> (T, Vec<u64>) {
    let mut rng = Rng { tape: Some(Box::new(Tape { words, read: 0 })), ..Rng::new(seed) };
    let made = make(&mut rng);
    (made, rng.tape.map(|tape| tape.words[..tape.read].to_vec()).unwrap_or_default())
}

impl Tape {
    #[cold]
    fn next(&mut self, fresh: u64) -> u64 {
        if self.read == self.words.len() {
            self.words.push(fresh);
        }
        self.read += 1;
        self.words[self.read - 1]
    }
}

impl Rng {
    /// The stream of this seed.
    pub fn new(seed: u64) -> Self {
        let spread =
            (u128::from(seed) * 2 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        Self { stream: Pcg64Mcg::new(spread), tape: None }
    }

    /// 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        let fresh = self.stream.next_u64();
        self.tape.as_mut().map_or(fresh, |tape| tape.next(fresh))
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

    /// One of the items, if there is any.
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

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// A draw that halves in likelihood with every `half_life`: how much worse a step annealing
    /// lets through.
    #[doc(hidden)]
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
        let mut rng = Rng::new(7);
        let mut order = [0, 1, 2, 3, 4];
        rng.shuffle(&mut order);
        let rest = (rng.word(), rng.between(10, 99), rng.decay(1000), rng.bit_of(0xf0f0));
        assert_eq!(
            format!("{order:?} {rest:?}"),
            "[0, 3, 4, 1, 2] (8969067151942948420, 14, 1007, Some(15))"
        );
    }

    #[test]
    fn an_edited_tape_changes_only_the_edited_draw() {
        let three = |rng: &mut Rng| [(); 3].map(|()| rng.below(1000));
        let (first, mut tape) = replay(Vec::new(), 1, three);
        assert_eq!(first, three(&mut Rng::new(1)));
        tape[1] = 0;
        assert_eq!(replay(tape, 2, three).0, [first[0], 0, first[2]]);
    }

    #[test]
    fn half_of_the_decays_pass_the_half_life() {
        let mut rng = Rng::new(1);
        let past = (0..10_000).filter(|_| rng.decay(1000) > 1000).count();
        assert!((4_800..5_200).contains(&past), "{past}");
    }

    #[test]
    fn logarithms_are_exact_at_powers_of_two() {
        assert_eq!([log2(1), log2(2), log2(3), log2(1 << 40)], [0, 256, 384, 40 * 256]);
    }
}
