//! How alike two puzzles are, and an index that finds a puzzle's lookalikes.

use std::sync::Arc;

use levelmill_kit::digest::Digest;
use rustc_hash::FxHashMap;

/// Counting a hit costs far less than comparing two puzzles, so it pays to ask for several.
const MOST_HITS_NEEDED: usize = 8;

/// A puzzle as a set of features, once under each of its symmetries.
///
/// The likeness of two puzzles of one class is the features that they share, divided by the
/// larger number of features, under the symmetry that makes it highest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sketch {
    class: u64,
    images: Vec<Vec<u32>>,
}

impl Sketch {
    /// Puzzles of different `class` (the board's size, say) are never alike. The `images` may
    /// come in any order, and must be the same list for a puzzle and for its mirror image.
    pub fn new(class: u64, mut images: Vec<Vec<u32>>) -> Self {
        for image in &mut images {
            image.sort_unstable();
            image.dedup();
        }
        images.sort_unstable();
        images.dedup();
        if images.is_empty() {
            images.push(Vec::new());
        }
        Self { class, images }
    }

    pub fn of_family(self, family: &str) -> Self {
        let class = Digest::of(&[family.as_bytes(), &self.class.to_le_bytes()]).number();
        Self { class, ..self }
    }

    /// In whole thousandths.
    pub fn likeness(&self, other: &Self) -> u32 {
        if self.class != other.class {
            return 0;
        }
        self.images.iter().map(|image| share(image, &other.images[0])).max().unwrap_or(0)
    }
}

fn share(a: &[u32], b: &[u32]) -> u32 {
    let (mut i, mut j, mut common) = (0, 0, 0);
    while i < a.len() && j < b.len() {
        let (x, y) = (a[i], b[j]);
        common += usize::from(x == y);
        i += usize::from(x <= y);
        j += usize::from(y <= x);
    }
    (common * 1000 / a.len().max(b.len()).max(1)) as u32
}

/// Where a puzzle stands in a campaign, and how alike it may be to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// The level's number; 0 for a puzzle that is only avoided.
    pub number: u32,
    /// In thousandths.
    pub max_similarity: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookalike {
    pub number: u32,
    /// How many puzzles were inserted before it.
    pub position: u32,
    pub likeness: u32,
}

/// An inverted index over features, with the canonical keys beside it.
#[derive(Clone, Debug, Default)]
pub struct LikenessIndex {
    entries: Vec<(Arc<Sketch>, Standing)>,
    postings: FxHashMap<(u64, u32), Vec<u32>>,
    keys: FxHashMap<String, u32>,
    /// For each `max_similarity` in use, the highest number that has it.
    last_with_limit: FxHashMap<u32, u32>,
}

impl LikenessIndex {
    pub fn insert(&mut self, sketch: Arc<Sketch>, key: &str, standing: Standing) {
        let position = self.entries.len() as u32;
        for &feature in &sketch.images[0] {
            self.postings.entry((sketch.class, feature)).or_default().push(position);
        }
        self.entries.push((sketch, standing));
        self.keys.entry(key.to_owned()).or_insert(standing.number);
        let last = self.last_with_limit.entry(standing.max_similarity).or_default();
        *last = standing.number.max(*last);
    }

    /// How many puzzles have been inserted.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// The number of the level with this canonical key.
    pub fn duplicate(&self, key: &str) -> Option<u32> {
        self.keys.get(key).copied()
    }

    /// A puzzle that is too like this one. Of a pair, the later one's limit holds.
    pub fn lookalike(&self, sketch: &Sketch, standing: Standing) -> Option<Lookalike> {
        self.find_lookalike(sketch, standing, |_| true)
    }

    /// Shows `is_wanted` the position of each lookalike, perhaps more than once, until it says yes.
    pub fn find_lookalike(
        &self,
        sketch: &Sketch,
        standing: Standing,
        mut is_wanted: impl FnMut(u32) -> bool,
    ) -> Option<Lookalike> {
        let later = self.last_with_limit.iter().filter(|(_, last)| **last > standing.number);
        let strictest = later.map(|(limit, _)| *limit).fold(standing.max_similarity, u32::min);
        let mut hits = vec![0u8; self.entries.len()];
        let mut lists: Vec<&[u32]> = Vec::new();
        for image in &sketch.images {
            let least_shared = ((strictest as usize + 1) * image.len()).div_ceil(1000);
            let Some(may_miss) = image.len().checked_sub(least_shared) else { continue };
            lists.clear();
            lists.extend(image.iter().map(|&feature| self.holders(sketch.class, feature)));
            lists.sort_unstable_by_key(|list| list.len());
            // A lookalike misses few features, so it has some of the rarest. Those lists are short.
            lists.truncate(may_miss + MOST_HITS_NEEDED);
            let needed = (lists.len() - may_miss) as u8;
            hits.fill(0);
            for &position in lists.iter().copied().flatten() {
                let seen = &mut hits[position as usize];
                *seen = seen.saturating_add(1);
                if *seen != needed {
                    continue;
                }
                let (other, theirs) = &self.entries[position as usize];
                let later = if theirs.number > standing.number { theirs } else { &standing };
                if share(image, &other.images[0]) > later.max_similarity && is_wanted(position) {
                    return Some(Lookalike {
                        position,
                        number: theirs.number,
                        likeness: sketch.likeness(other),
                    });
                }
            }
        }
        None
    }

    fn holders(&self, class: u64, feature: u32) -> &[u32] {
        self.postings.get(&(class, feature)).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use levelmill_kit::rng::Rng;

    fn mirrored(rng: &mut Rng) -> Sketch {
        let features: Vec<u32> = (0..rng.between(1, 14)).map(|_| rng.below(24)).collect();
        let mirror = features.iter().map(|feature| 23 - feature).collect();
        Sketch::new(u64::from(rng.below(2)), vec![features, mirror])
    }

    #[test]
    fn the_index_agrees_with_comparing_every_pair() {
        let mut rng = Rng::new(3);
        let mut found = 0;
        for _ in 0..40 {
            let mut index = LikenessIndex::default();
            let mut all: Vec<(Sketch, Standing)> = Vec::new();
            for _ in 0..50 {
                let sketch = mirrored(&mut rng);
                let max_similarity = *rng.pick(&[300, 500, 666, 700, 1000]).unwrap();
                let standing = Standing { number: rng.below(1000), max_similarity };
                let expected = all.iter().any(|(other, theirs)| {
                    let later = if theirs.number > standing.number { theirs } else { &standing };
                    sketch.likeness(other) > later.max_similarity
                });
                assert_eq!(index.lookalike(&sketch, standing).is_some(), expected);
                found += usize::from(expected);
                index.insert(Arc::new(sketch.clone()), "", standing);
                all.push((sketch, standing));
            }
        }
        assert!((200..1800).contains(&found), "both answers must occur: {found}");
    }

    #[test]
    fn likeness_divides_by_the_larger_puzzle() {
        let small = Sketch::new(0, vec![vec![1, 2]]);
        let large = Sketch::new(0, vec![vec![1, 2, 3]]);
        assert_eq!((small.likeness(&large), large.likeness(&small)), (666, 666));
    }
}
