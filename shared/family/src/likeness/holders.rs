//! Which puzzles hold a feature, as bits, so that misses are counted for hundreds at a time.

use std::array::from_fn;

use levelmill_kit::bits::ones;

const WORDS: usize = 8;
/// The puzzles in a block.
const BLOCK: usize = 64 * WORDS;

/// A bit for each puzzle of a block.
type Bits = [u64; WORDS];
const NONE: Bits = [0; WORDS];
const ALL: Bits = [!0; WORDS];
/// A block's number, and its bits.
type Block = (usize, Bits);

/// A set of puzzles. Empty blocks are left out, since a game can have millions of rare features.
#[derive(Clone, Debug, Default)]
pub struct Holders {
    blocks: Vec<Block>,
    count: usize,
}

impl Holders {
    /// Puzzles are added in rising order.
    pub fn add(&mut self, puzzle: usize) {
        let (block, word, bit) = (puzzle / BLOCK, puzzle % BLOCK / 64, 1 << (puzzle % 64));
        let fresh = (block, from_fn(|at| if at == word { bit } else { 0 }));
        match self.blocks.last_mut() {
            Some((last, bits)) if *last == block => bits[word] |= bit,
            Some(_) => self.blocks.push(fresh),
            // Pushing would make room for four.
            None => self.blocks = vec![fresh],
        }
        self.count += 1;
    }

    fn first_from(&self, block: usize) -> Option<&Block> {
        // A common feature lacks no block, and needs no search.
        let in_place = self.blocks.get(block).filter(|(at, _)| *at == block);
        in_place.or_else(|| self.blocks.get(self.blocks.partition_point(|(at, _)| *at < block)))
    }

    fn bits(&self, block: usize) -> &Bits {
        match self.first_from(block) {
            Some((at, bits)) if *at == block => bits,
            _ => &NONE,
        }
    }
}

/// Shows `visit` each puzzle from `first` on that is in at least `needed` of the sets, in rising
/// order, until it has an answer.
pub fn find_in_most<T>(
    sets: &mut [&Holders],
    needed: usize,
    first: usize,
    mut visit: impl FnMut(usize) -> Option<T>,
) -> Option<T> {
    let may_miss = sets.len().checked_sub(needed.max(1))?;
    // The smallest sets rule out a whole block soonest.
    sets.sort_unstable_by_key(|set| set.count);
    let (mut misses, mut from) = (Misses::new(may_miss), first / BLOCK);
    'blocks: loop {
        // No match can miss all of these, so blocks that they lack are never looked at.
        let block = next_block(&sets[..=may_miss], from)?;
        from = block + 1;
        misses.reset();
        for four in sets.chunks(4) {
            misses.count(from_fn(|at| four.get(at).map_or(&ALL, |set| set.bits(block))));
            if misses.too_many.iter().fold(!0, |all, word| all & word) == !0 {
                continue 'blocks;
            }
        }
        for (word, too_many) in misses.too_many.into_iter().enumerate() {
            let puzzles = ones(!too_many).map(|bit| block * BLOCK + word * 64 + bit as usize);
            if let Some(answer) = puzzles.filter(|&puzzle| puzzle >= first).find_map(&mut visit) {
                return Some(answer);
            }
        }
    }
}

/// The first block, `from` or later, that any of the sets has.
fn next_block(sets: &[&Holders], from: usize) -> Option<usize> {
    let firsts = sets.iter().filter_map(|set| Some(set.first_from(from)?.0));
    if firsts.clone().any(|first| first == from) { Some(from) } else { firsts.min() }
}

/// A binary counter for each puzzle of a block, which starts so that one miss too many overflows.
struct Misses {
    start: usize,
    /// The lowest first.
    digits: Vec<Bits>,
    too_many: Bits,
}

impl Misses {
    fn new(allowed: usize) -> Self {
        let overflow = (allowed + 1).next_power_of_two().max(4);
        let digits = vec![NONE; overflow.ilog2() as usize];
        Self { start: overflow - 1 - allowed, digits, too_many: NONE }
    }

    fn reset(&mut self) {
        for (place, digit) in self.digits.iter_mut().enumerate() {
            *digit = if self.start >> place & 1 == 1 { ALL } else { NONE };
        }
        self.too_many = NONE;
    }

    /// Four sets at once leave only one carry to take through the higher digits.
    fn count(&mut self, [a, b, c, d]: [&Bits; 4]) {
        let [units, twos, higher @ ..] = self.digits.as_mut_slice() else { return };
        let mut carry: Bits = from_fn(|at| {
            let first = add(&mut units[at], !a[at], !b[at]);
            let second = add(&mut units[at], !c[at], !d[at]);
            add(&mut twos[at], first, second)
        });
        for digit in higher {
            carry = from_fn(|at| add(&mut digit[at], carry[at], 0));
        }
        self.too_many = from_fn(|at| self.too_many[at] | carry[at]);
    }
}

/// Adds two bits to each of 64 digits, and returns the carries.
fn add(digit: &mut u64, a: u64, b: u64) -> u64 {
    let carry = a & b | *digit & (a ^ b);
    *digit ^= a ^ b;
    carry
}

#[cfg(test)]
mod tests {
    use super::*;
    use levelmill_kit::rng::Rng;

    #[test]
    fn it_visits_exactly_those_in_enough_sets() {
        let (mut rng, mut visited) = (Rng::new(1), 0);
        for _ in 0..200 {
            let puzzles = rng.below(8 * BLOCK as u32) as usize;
            let mut hits = vec![0; puzzles];
            let mut sets = vec![Holders::default(); 1 + rng.below(40) as usize];
            let commonest = *rng.pick(&[1, 4]).unwrap();
            for set in &mut sets {
                let thousandths = *rng.pick(&[1, 100, 500, 950][..commonest]).unwrap();
                for puzzle in (0..puzzles).filter(|_| rng.below(1000) < thousandths) {
                    set.add(puzzle);
                    hits[puzzle] += 1;
                }
            }
            let needed = 1 + rng.below(if commonest == 1 { 2 } else { sets.len() as u32 }) as usize;
            let (first, mut seen) = (rng.index(puzzles / 2 + 1), Vec::new());
            find_in_most(&mut Vec::from_iter(&sets), needed, first, |puzzle| {
                seen.push(puzzle);
                None::<()>
            });
            assert_eq!(seen, Vec::from_iter((first..puzzles).filter(|&at| hits[at] >= needed)));
            visited += seen.len();
        }
        assert!(visited > 10_000, "{visited}");
    }

    #[test]
    fn puzzles_without_the_features_cost_nothing() {
        // No walk over all the puzzles before this one would ever end.
        let (far, mut set) = (usize::MAX / 2, Holders::default());
        set.add(far);
        assert_eq!(find_in_most(&mut [&set, &set], 2, 0, Some), Some(far));
    }
}
