//! Spells a rule out: once for each direction, each motion that a word such as `moving` allows, and
//! each object of a property that cannot be matched as a whole.
//!
//! The order of the results is the order in which they are tried, so it is part of the language.

use levelmill_kit::grid::Direction::{self, Down, Left, Right, Up};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Layer, MOST_LAYERS, MOST_MENTIONS, MOST_RULES, Motion, Object,
    legend::{Kind, Names},
    syntax::{Modifier, Motions, Row, Word, Written},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Object(Object),
    /// By its position in [`Names::all`].
    Property(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub modifier: Modifier,
    pub subject: Subject,
}

/// A cell of a rule, on both sides of the arrow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    pub pattern: usize,
    pub is_ellipsis: bool,
    pub left: Vec<Term>,
    pub right: Vec<Term>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub direction: Direction,
    pub cells: Vec<Pair>,
}

/// A term on the left: its cell, and its place there.
type Place = (usize, usize);

pub struct Expander<'a> {
    names: &'a Names,
    layer_of: &'a [Layer],
    layer_sizes: [usize; MOST_LAYERS],
    rules: usize,
    mentions: usize,
}

impl<'a> Expander<'a> {
    pub fn new(names: &'a Names, layer_of: &'a [Layer]) -> Self {
        let mut layer_sizes = [0; MOST_LAYERS];
        layer_of.iter().for_each(|&layer| layer_sizes[layer] += 1);
        Self { names, layer_of, layer_sizes, rules: 0, mentions: 0 }
    }

    pub fn expand(&mut self, rule: &Written) -> Result<Vec<Variant>, String> {
        let size = rule.words().map(|word| self.names.all[word.name].objects.len()).sum::<usize>();
        let mut variants = Vec::new();
        for &direction in &rule.directions {
            self.charge(0, size)?;
            let directed = self.directed(rule, direction)?;
            let (motions, properties) = (self.motions(&directed)?, self.properties(&directed)?);
            let count = motions.count().saturating_mul(properties.count());
            self.charge(count, count.saturating_mul(self.size(&directed, &properties)))?;
            for number in 0..count {
                let mut variant = directed.clone();
                let (high, low) = (number / properties.count(), number % properties.count());
                motions.fill(&mut variant, high, |term, it| term.modifier = Modifier::Is(it));
                properties.fill(&mut variant, low, |term, it| term.subject = Subject::Object(it));
                variants.push(variant);
            }
        }
        Ok(variants)
    }

    fn charge(&mut self, rules: usize, mentions: usize) -> Result<(), String> {
        self.rules = self.rules.saturating_add(rules);
        self.mentions = self.mentions.saturating_add(mentions);
        if self.rules > MOST_RULES || self.mentions > MOST_MENTIONS {
            return Err(format!(
                "with each direction and property spelled out, the game passes {MOST_RULES} rules \
                 or {MOST_MENTIONS} objects in them; use fewer properties in this one"
            ));
        }
        Ok(())
    }

    /// The cells of one variant, and the objects that they name.
    fn size(&self, variant: &Variant, split: &Choices<Object>) -> usize {
        let split = FxHashSet::from_iter(split.options.iter().map(|&(place, _)| place));
        let cell = |(at, cell): (usize, &Pair)| {
            let term = |(place, term): (usize, &Term)| match term.subject {
                Subject::Property(name) if !split.contains(&(at, place)) => {
                    self.names.all[name].objects.len()
                }
                _ => 1,
            };
            // An object that is put where anything could be takes out each other of its layer.
            let put = |term: &Term| match term.subject {
                Subject::Object(object)
                    if term.modifier != Modifier::No && !cell.left.contains(term) =>
                {
                    self.layer_sizes[self.layer_of[usize::from(object)]]
                }
                _ => 1,
            };
            let left = cell.left.iter().enumerate().map(term);
            1 + left.chain(cell.right.iter().map(put)).sum::<usize>()
        };
        variant.cells.iter().enumerate().map(cell).sum()
    }

    /// A rule without an ellipsis is read downwards or to the right, whichever way it points.
    fn directed(&self, rule: &Written, direction: Direction) -> Result<Variant, String> {
        let has_ellipsis = rule.left.iter().flatten().any(Option::is_none);
        let is_reversed = matches!(direction, Up | Left) && !has_ellipsis;
        let mut cells = Vec::new();
        for (pattern, left) in rule.left.iter().enumerate() {
            let first = cells.len();
            for (at, words) in left.iter().enumerate() {
                let before = words.as_deref().unwrap_or_default();
                let after = rule.right.get(pattern).and_then(|row: &Row| row[at].as_deref());
                // `no` on both sides only says that nothing changes.
                let is_news = |word: &&Word| {
                    let is_same = |it: &Word| (it.modifier, it.name) == (Modifier::No, word.name);
                    word.modifier != Modifier::No || !before.iter().any(is_same)
                };
                cells.push(Pair {
                    pattern,
                    is_ellipsis: words.is_none(),
                    left: self.terms(before.iter(), direction)?,
                    right: self
                        .terms(after.unwrap_or_default().iter().filter(is_news), direction)?,
                });
            }
            if is_reversed {
                cells[first..].reverse();
            }
        }
        Ok(Variant { direction: if is_reversed { direction.opposite() } else { direction }, cells })
    }

    fn terms<'w>(
        &self,
        words: impl Iterator<Item = &'w Word>,
        direction: Direction,
    ) -> Result<Vec<Term>, String> {
        let mut terms = Vec::new();
        for word in words {
            let name = &self.names.all[word.name];
            let modifier = match word.modifier {
                Modifier::Turned(quarters) => {
                    Modifier::Is(Motion::towards(turned(direction, quarters)))
                }
                modifier => modifier,
            };
            if name.kind == Kind::Aggregate && modifier == Modifier::No {
                return Err(format!(
                    "`{}` is made with `and`, so `no` cannot stand before it",
                    name.spelling
                ));
            } else if name.kind == Kind::Property && modifier != Modifier::No {
                terms.push(Term { modifier, subject: Subject::Property(word.name) });
            } else {
                terms.extend(
                    name.objects.iter().map(|&it| Term { modifier, subject: Subject::Object(it) }),
                );
            }
        }
        let mut seen = FxHashSet::default();
        terms.retain(|&term| term.modifier != Modifier::No || seen.insert(term.subject));
        Ok(terms)
    }

    /// A word on the right takes after the same on the left: on the same name in its own cell, or
    /// else the only one on that name, or else the only one.
    fn motions(&self, variant: &Variant) -> Result<Choices<Motion>, String> {
        let mut choices = Choices::default();
        let mut by_word: FxHashMap<Modifier, Vec<(usize, Subject)>> = FxHashMap::default();
        for (at, cell) in variant.cells.iter().enumerate().rev() {
            for (place, term) in cell.left.iter().enumerate() {
                let Modifier::Any(motions) = term.modifier else { continue };
                by_word
                    .entry(term.modifier)
                    .or_default()
                    .push((choices.options.len(), term.subject));
                choices.options.push(((at, place), allowed(motions, variant.direction)));
            }
        }
        if choices.count() > MOST_RULES {
            return Ok(choices);
        }
        for (place, term) in
            variant.right().filter(|(_, it)| matches!(it.modifier, Modifier::Any(_)))
        {
            let all = by_word.get(&term.modifier).map_or(&[][..], Vec::as_slice);
            let same = || all.iter().filter(|(_, subject)| *subject == term.subject).map(|it| it.0);
            let leader = (same().find(|&choice| choices.options[choice].0.0 == place.0))
                .or_else(|| only(same()))
                .or_else(|| only(all.iter().map(|it| it.0)))
                .ok_or("a word such as `moving` on the right needs just one like it on the left")?;
            choices.followers.push((place, leader));
        }
        Ok(choices)
    }

    /// A property of one layer is matched as a whole, unless another cell is to get its object.
    fn properties(&self, variant: &Variant) -> Result<Choices<Object>, String> {
        let stays = |at: usize, term: &Term| {
            variant.cells[at].left.iter().any(|it| it.subject == term.subject)
        };
        let properties =
            variant.right().filter(|(_, it)| matches!(it.subject, Subject::Property(_)));
        let moved = properties.filter(|&((at, _), term)| !stays(at, term));
        let moved = FxHashSet::from_iter(moved.map(|(_, term)| term.subject));
        let (mut choices, mut names) = (Choices::default(), Vec::new());
        for (at, cell) in variant.cells.iter().enumerate() {
            for (place, term) in cell.left.iter().enumerate() {
                let Subject::Property(name) = term.subject else { continue };
                let objects = &self.names.all[name].objects;
                let layer = |object: &Object| self.layer_of[usize::from(*object)];
                if moved.contains(&term.subject)
                    || objects.iter().any(|it| layer(it) != layer(&objects[0]))
                {
                    choices.options.push(((at, place), objects.clone()));
                    names.push(name);
                }
            }
        }
        if choices.count() > MOST_RULES {
            return Ok(choices);
        }
        for (place, term) in variant.right() {
            let Subject::Property(name) = term.subject else { continue };
            let same = || (0..names.len()).filter(|&choice| names[choice] == name);
            let own = same().find(|&choice| choices.options[choice].0.0 == place.0);
            match own.or_else(|| only(same())) {
                Some(leader) => choices.followers.push((place, leader)),
                None if stays(place.0, term) => {}
                None => {
                    return Err(format!(
                        "`{}` on the right could be any of several objects; it has to stand in the \
                         same cell on the left, or just once there",
                        self.names.all[name].spelling
                    ));
                }
            }
        }
        Ok(choices)
    }
}

impl Variant {
    fn right(&self) -> impl Iterator<Item = (Place, &Term)> {
        let terms = |(at, cell)| {
            let cell: &Pair = cell;
            cell.right.iter().enumerate().map(move |(place, term)| ((at, place), term))
        };
        self.cells.iter().enumerate().flat_map(terms)
    }
}

/// Terms on the left that each take one of several values, and terms on the right that follow them.
struct Choices<T> {
    /// The first changes the most slowly.
    options: Vec<(Place, Vec<T>)>,
    followers: Vec<(Place, usize)>,
}

impl<T> Default for Choices<T> {
    fn default() -> Self {
        Self { options: Vec::new(), followers: Vec::new() }
    }
}

impl<T: Copy> Choices<T> {
    fn count(&self) -> usize {
        self.options.iter().fold(1, |count, (_, values)| count.saturating_mul(values.len()))
    }

    fn fill(&self, variant: &mut Variant, mut number: usize, set: fn(&mut Term, T)) {
        let mut chosen = Vec::new();
        for &((cell, place), ref values) in self.options.iter().rev() {
            let value = values[number % values.len()];
            number /= values.len();
            set(&mut variant.cells[cell].left[place], value);
            chosen.push(value);
        }
        chosen.reverse();
        for &((cell, place), leader) in &self.followers {
            set(&mut variant.cells[cell].right[place], chosen[leader]);
        }
    }
}

fn only(mut items: impl Iterator<Item = usize>) -> Option<usize> {
    items.next().filter(|_| items.next().is_none())
}

fn turned(direction: Direction, quarters: u8) -> Direction {
    (0..quarters).fold(direction, |it, _| [Right, Left, Up, Down][it as usize])
}

fn allowed(motions: Motions, direction: Direction) -> Vec<Motion> {
    let is_level = matches!(direction, Left | Right);
    let range = match motions {
        Motions::Moving => 0..5,
        Motions::Orthogonal => 0..4,
        Motions::Vertical => 0..2,
        Motions::Horizontal => 2..4,
        _ if is_level == (motions == Motions::Parallel) => 2..4,
        _ => 0..2,
    };
    Motion::ALL[range].to_vec()
}
