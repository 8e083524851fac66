//! From the two sides of a spelled-out rule to what it needs and changes on each layer.

use super::{
    Cell, Change, EMPTY, Layer, Need, Object, Pattern, Steering,
    expand::{Pair, Subject, Term, Variant},
    legend::Names,
    syntax::Modifier,
};

pub enum Lowered {
    Patterns(Vec<Pattern>),
    /// It asks for an object and for its absence.
    Contradiction,
    /// It asks for these two in one cell, and they are of one layer.
    Overlap([String; 2]),
}

#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    pub names: &'a Names,
    pub layer_of: &'a [Layer],
}

impl Lowering<'_> {
    /// A rule that only has commands does not `replace` anything.
    pub fn lower(self, variant: &Variant, replaces: bool) -> Result<Lowered, String> {
        if let Some(both) = variant.cells.iter().find_map(|cell| self.overlap(&cell.left)) {
            return Ok(Lowered::Overlap(both));
        }
        let mut patterns = Vec::new();
        for pairs in variant.cells.chunk_by(|a, b| a.pattern == b.pattern) {
            let runs = pairs.split(|pair| pair.is_ellipsis).filter(|run| !run.is_empty());
            let cells = |run: &[Pair]| run.iter().map(|pair| self.cell(pair, replaces)).collect();
            patterns.push(runs.map(cells).collect::<Result<Pattern, String>>()?);
        }
        let is_barred = |cell: &Cell| {
            cell.needs
                .iter()
                .any(|need| need.objects.iter().all(|it| cell.absent.binary_search(it).is_ok()))
        };
        let never_matches = patterns.iter().flatten().flatten().any(is_barred);
        Ok(if never_matches { Lowered::Contradiction } else { Lowered::Patterns(patterns) })
    }

    fn objects(self, term: &Term) -> Vec<Object> {
        match term.subject {
            Subject::Object(object) => vec![object],
            Subject::Property(name) => self.names.all[name].objects.clone(),
        }
    }

    /// A property that is left here has one layer.
    fn layer(self, term: &Term) -> Layer {
        self.layer_of[usize::from(match term.subject {
            Subject::Object(object) => object,
            Subject::Property(name) => self.names.all[name].objects[0],
        })]
    }

    fn spelling(self, term: &Term) -> String {
        let name = match term.subject {
            Subject::Object(object) => self.names.of_object(object),
            Subject::Property(name) => &self.names.all[name],
        };
        name.spelling.clone()
    }

    fn overlap(self, terms: &[Term]) -> Option<[String; 2]> {
        let mut seen: Vec<&Term> = Vec::new();
        for term in present(terms) {
            if let Some(first) = seen.iter().find(|it| self.layer(it) == self.layer(term)) {
                return Some([self.spelling(first), self.spelling(term)]);
            }
            seen.push(term);
        }
        None
    }

    fn cell(self, pair: &Pair, replaces: bool) -> Result<Cell, String> {
        let denied = |terms: &[Term]| {
            let terms = terms.iter().filter(|term| term.modifier == Modifier::No);
            let mut objects = Vec::from_iter(terms.flat_map(|term| self.objects(term)));
            objects.sort_unstable();
            objects.dedup();
            objects
        };
        let need = |term: &Term| Need {
            layer: self.layer(term),
            objects: self.objects(term),
            motion: match term.modifier {
                Modifier::Is(motion) => Some(Some(motion)),
                Modifier::Stationary => Some(None),
                _ => None,
            },
        };
        let needs = present(&pair.left).map(need).collect();
        let mut cell = Cell { needs, absent: denied(&pair.left), ..Cell::default() };
        if !replaces {
            return Ok(cell);
        }
        if let Some(both) = self.overlap(&pair.right) {
            return Err(never_together(both));
        }
        cell.removed = denied(&pair.right);
        cell.changes = present(&pair.right).map(|term| self.change(term, pair, &cell)).collect();
        let is_gone = |need: &&Need| present(&pair.right).all(|it| self.layer(it) != need.layer);
        cell.changes.extend(cell.needs.iter().filter(is_gone).map(|need| Change {
            layer: need.layer,
            object: Some(EMPTY),
            steering: Steering::Set(None),
        }));
        Ok(cell)
    }

    fn change(self, term: &Term, pair: &Pair, cell: &Cell) -> Change {
        let layer = self.layer(term);
        let steering = match (term.modifier, cell.need_on(layer).and_then(|need| need.motion)) {
            (Modifier::Is(motion), _) => Steering::Set(Some(motion)),
            (Modifier::Stationary, _) => Steering::Set(None),
            (_, Some(Some(motion))) => Steering::End(motion),
            // An object on a layer that the left side does not speak of starts at rest.
            _ if pair.left.iter().all(|it| self.layer(it) != layer) => Steering::Set(None),
            _ => Steering::Keep,
        };
        let object = match term.subject {
            Subject::Object(object) => Some(object),
            Subject::Property(_) => None,
        };
        Change { layer, object, steering }
    }
}

fn present(terms: &[Term]) -> impl Iterator<Item = &Term> {
    terms.iter().filter(|term| term.modifier != Modifier::No)
}

pub fn never_together([first, second]: [String; 2]) -> String {
    format!("`{first}` and `{second}` are on one layer, so they never share a cell")
}
