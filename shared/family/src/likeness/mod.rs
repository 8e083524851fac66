//! How alike two puzzles are, and an index that finds a puzzle's lookalikes.

mod holders;

use std::sync::Arc;

use levelmill_kit::digest::Digest;
use rustc_hash::FxHashMap;

use self::holders::{Holders, find_in_most};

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

    /// Only what an index reads of the puzzles in it, for one that will never be looked up itself.
    pub fn for_index(self) -> Self {
        Self { images: self.images[..1].to_vec(), ..self }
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
    pub likeness: u32,
}

/// An inverted index over features, with the canonical keys beside it.
#[derive(Clone, Debug, Default)]
pub struct LikenessIndex {
    entries: Vec<(Arc<Sketch>, Standing)>,
    classes: FxHashMap<u64, Class>,
    keys: FxHashMap<String, u32>,
    /// For each `max_similarity` in use, the highest number that has it.
    last_with_limit: FxHashMap<u32, u32>,
}

/// The puzzles that can be like each other.
#[derive(Clone, Debug, Default)]
struct Class {
    /// The position of each, and how many features it has.
    members: Vec<(u32, u32)>,
    holders: FxHashMap<u32, Holders>,
}

impl LikenessIndex {
    pub fn insert(&mut self, sketch: Arc<Sketch>, key: &str, standing: Standing) {
        let (class, features) = (self.classes.entry(sketch.class).or_default(), &sketch.images[0]);
        for &feature in features {
            class.holders.entry(feature).or_default().add(class.members.len());
        }
        class.members.push((self.entries.len() as u32, features.len() as u32));
        self.entries.push((sketch, standing));
        self.keys.entry(key.to_owned()).or_insert(standing.number);
        let last = self.last_with_limit.entry(standing.max_similarity).or_default();
        *last = standing.number.max(*last);
    }

    /// The number of the level with this canonical key.
    pub fn duplicate(&self, key: &str) -> Option<u32> {
        self.keys.get(key).copied()
    }

    /// A puzzle that is too like this one. Of a pair, the later one's limit holds.
    pub fn lookalike(&self, sketch: &Sketch, standing: Standing) -> Option<Lookalike> {
        self.find_lookalike(sketch, standing, 0, |_| true)
    }

    /// Shows `is_wanted` the position of each lookalike from `since` on, perhaps more than once,
    /// until it says yes. Positions count the puzzles inserted before.
    pub fn find_lookalike(
        &self,
        sketch: &Sketch,
        standing: Standing,
        since: u32,
        mut is_wanted: impl FnMut(u32) -> bool,
    ) -> Option<Lookalike> {
        let later = self.last_with_limit.iter().filter(|(_, last)| **last > standing.number);
        let strictest = later.map(|(limit, _)| *limit).fold(standing.max_similarity, u32::min);
        let class = self.classes.get(&sketch.class)?;
        let least_shared = |features: usize| ((strictest as usize + 1) * features).div_ceil(1000);
        let first = class.members.partition_point(|&(position, _)| position < since);
        let mut sets = Vec::new();
        sketch.images.iter().find_map(|image| {
            let needed = least_shared(image.len());
            if needed > image.len() {
                return None;
            }
            sets.clear();
            sets.extend(image.iter().filter_map(|feature| class.holders.get(feature)));
            find_in_most(&mut sets, needed, first, |member| {
                let (position, features) = class.members[member];
                // A far larger puzzle can hold all of this one, and still be unlike it.
                if least_shared(features as usize) > image.len() {
                    return None;
                }
                let (other, theirs) = &self.entries[position as usize];
                let later = if theirs.number > standing.number { theirs } else { &standing };
                let is_alike = share(image, &other.images[0]) > later.max_similarity;
                (is_alike && is_wanted(position))
                    .then(|| Lookalike { number: theirs.number, likeness: sketch.likeness(other) })
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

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
        for size in [50; 40].into_iter().chain([1_200]) {
            let mut index = LikenessIndex::default();
            let mut all: Vec<(Sketch, Standing)> = Vec::new();
            for _ in 0..size {
                let sketch = mirrored(&mut rng);
                let max_similarity = *rng.pick(&[300, 500, 666, 700, 1000]).unwrap();
                let standing = Standing { number: rng.below(1000), max_similarity };
                let is_alike = |&position: &u32| {
                    let (other, theirs) = &all[position as usize];
                    let later = if theirs.number > standing.number { theirs } else { &standing };
                    sketch.likeness(other) > later.max_similarity
                };
                let expected = BTreeSet::from_iter((0..all.len() as u32).filter(is_alike));
                let mut shown = BTreeSet::new();
                index.find_lookalike(&sketch, standing, 0, |position| {
                    shown.insert(position);
                    false
                });
                assert_eq!(shown, expected);
                assert_eq!(index.lookalike(&sketch, standing).is_none(), expected.is_empty());
                found += usize::from(!expected.is_empty());
                index.insert(Arc::new(sketch.clone()), "", standing);
                all.push((sketch, standing));
            }
        }
        assert!((200..3000).contains(&found), "both answers must occur: {found}");
    }

    #[test]
    fn likeness_divides_by_the_larger_puzzle() {
        let small = Sketch::new(0, vec![vec![1, 2]]);
        let large = Sketch::new(0, vec![vec![1, 2, 3]]);
        assert_eq!((small.likeness(&large), large.likeness(&small)), (666, 666));
    }
}
