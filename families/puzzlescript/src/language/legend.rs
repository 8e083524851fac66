//! What names stand for, and the sections that only list names: the layers and the win conditions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    EMPTY, Game, Layer, MOST_LAYERS, MOST_MENTIONS, Mistake, Object, folded, objects::Look,
    source::Line,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Object,
    /// Any one of its objects.
    Property,
    /// All of its objects in one cell.
    Aggregate,
}

#[derive(Debug)]
pub struct Name {
    pub spelling: String,
    pub line: usize,
    pub kind: Kind,
    pub objects: Vec<Object>,
}

/// The cells that hold any of some objects, or all of them.
#[derive(Clone, Debug)]
pub struct Selector {
    pub objects: Vec<Object>,
    pub needs_all: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    No,
    Some,
    All,
}

#[derive(Debug)]
pub struct Condition {
    pub quantifier: Quantifier,
    pub subject: Selector,
    /// Left out, it is any object at all.
    pub on: Option<Selector>,
}

#[derive(Debug, Default)]
pub struct Names {
    pub all: Vec<Name>,
    positions: FxHashMap<String, usize>,
    /// The position of each object's first name.
    objects: Vec<usize>,
    mentions: usize,
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl Selector {
    /// Whether it takes a cell, given as what each layer holds.
    pub fn takes(&self, game: &Game, cell: &[Object]) -> bool {
        self.is_met(|object| cell[game.layer(object)] == object)
    }

    pub fn is_met(&self, has: impl Fn(Object) -> bool) -> bool {
        let mut objects = self.objects.iter().copied();
        if self.needs_all { objects.all(has) } else { objects.any(has) }
    }
}

impl Condition {
    pub fn is_on(&self, game: &Game, cell: &[Object]) -> bool {
        self.on
            .as_ref()
            .map_or_else(|| cell.iter().any(|&it| it != EMPTY), |on| on.takes(game, cell))
    }
}

impl Name {
    pub fn selector(&self) -> Selector {
        Selector { objects: self.objects.clone(), needs_all: self.kind == Kind::Aggregate }
    }
}

impl Names {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(&folded(name)).copied()
    }

    pub fn get(&self, name: &str) -> Option<&Name> {
        self.position(name).map(|at| &self.all[at])
    }

    pub fn of_object(&self, object: Object) -> &Name {
        &self.all[self.objects[usize::from(object)]]
    }

    pub fn unknown(name: &str) -> String {
        format!("`{name}` is not defined in OBJECTS or the LEGEND")
    }

    fn known(&self, name: &str, line: &Line) -> Result<&Name, Mistake> {
        self.get(name).ok_or_else(|| line.mistake(Self::unknown(name)))
    }

    pub fn define_object(
        &mut self,
        name: &str,
        object: Object,
        line: &Line,
    ) -> Result<(), Mistake> {
        self.objects.resize(usize::from(object) + 1, self.all.len());
        self.define(name, Kind::Object, vec![object], line)
    }

    fn define(
        &mut self,
        name: &str,
        kind: Kind,
        objects: Vec<Object>,
        line: &Line,
    ) -> Result<(), Mistake> {
        if let Some(first) = self.get(name) {
            return Err(
                line.mistake(format!("`{name}` is already defined, on line {}", first.line))
            );
        }
        self.positions.insert(folded(name), self.all.len());
        self.all.push(Name { spelling: name.into(), line: line.number, kind, objects });
        Ok(())
    }

    /// A name where it is used, which counts towards the size of the game.
    fn mention(&mut self, name: &str, line: &Line) -> Result<&Name, Mistake> {
        self.mentions += self.known(name, line)?.objects.len();
        if self.mentions > MOST_MENTIONS {
            return Err(
                line.mistake(format!("names here stand for over {MOST_MENTIONS} objects in all"))
            );
        }
        self.known(name, line)
    }

    pub fn read_legend(&mut self, lines: &[Line]) -> Result<(), Mistake> {
        for line in lines.iter().filter(|line| !line.code.is_empty()) {
            let malformed = || line.mistake("write `A = B`, `A = B or C` or `A = B and C`");
            let (name, meaning) = line.code.split_once('=').ok_or_else(malformed)?;
            let (name, words) = (name.trim(), Vec::from_iter(meaning.split_whitespace()));
            let joints = Vec::from_iter(words.iter().skip(1).step_by(2).map(|word| folded(word)));
            if name.is_empty() || name.contains(char::is_whitespace) || words.len() % 2 == 0 {
                return Err(malformed());
            }
            let kind = match joints.first().map(String::as_str) {
                None => self.known(words[0], line)?.kind,
                Some(first) if joints.iter().any(|it| it != first) => return Err(malformed()),
                Some("or") => Kind::Property,
                Some("and") => Kind::Aggregate,
                Some(_) => return Err(malformed()),
            };
            let mut objects = Vec::new();
            for word in words.iter().step_by(2) {
                let part = self.mention(word, line)?;
                if ![kind, Kind::Object].contains(&part.kind) {
                    let cause = format!(
                        "`{word}` is made with the other of `and` and `or`, and they do not mix"
                    );
                    return Err(line.mistake(cause));
                }
                objects.extend(&part.objects);
            }
            let mut seen = FxHashSet::default();
            objects.retain(|&object| seen.insert(object));
            self.define(name, kind, objects, line)?;
        }
        Ok(())
    }

    /// The layer of each object. Of several, its last counts.
    pub fn read_layers(&mut self, lines: &[Line], looks: &[Look]) -> Result<Vec<Layer>, Mistake> {
        let mut layers = vec![None; looks.len()];
        for (layer, line) in lines.iter().filter(|line| !line.code.is_empty()).enumerate() {
            if layer == MOST_LAYERS {
                return Err(line.mistake(format!("a game has at most {MOST_LAYERS} layers")));
            }
            let words = Vec::from_iter(levelmill_family::typed_words(&line.code));
            if words.len() > 1 && words.iter().any(|word| folded(word) == "background") {
                return Err(line.mistake("Background needs a layer of its own"));
            }
            for word in words {
                let name = self.mention(word, line)?;
                if name.kind == Kind::Aggregate {
                    let cause =
                        format!("`{word}` is made with `and`, so it cannot lie on one layer");
                    return Err(line.mistake(cause));
                }
                name.objects.iter().for_each(|&it| layers[usize::from(it)] = Some(layer));
            }
        }
        let placed = |(layer, look): (Option<Layer>, &Look)| {
            let cause = || format!("`{}` is on no layer; add it to COLLISIONLAYERS", look.name);
            layer.ok_or_else(|| Mistake::at(look.line, cause()))
        };
        layers.into_iter().zip(looks).map(placed).collect()
    }

    fn required(&self, name: &str) -> Result<&Name, Mistake> {
        self.get(name)
            .ok_or_else(|| Mistake::at(0, Self::unknown(name) + ", and every game needs it"))
    }

    pub fn player(&self) -> Result<Selector, Mistake> {
        self.required("Player").map(Name::selector)
    }

    pub fn background(&self, layer_of: &[Layer]) -> Result<Object, Mistake> {
        let name = self.required("Background")?;
        let layer = |object: &Object| layer_of[usize::from(*object)];
        let first = name.objects[0];
        if name.kind == Kind::Aggregate || name.objects.iter().any(|it| layer(it) != layer(&first))
        {
            return Err(Mistake::at(
                name.line,
                "Background has to be one object, or any of one layer",
            ));
        }
        Ok(first)
    }

    pub fn read_conditions(&mut self, lines: &[Line]) -> Result<Vec<Condition>, Mistake> {
        let mut conditions = Vec::new();
        for line in lines.iter().filter(|line| !line.code.is_empty()) {
            let malformed = || line.mistake("write `no A`, `some A`, `all A on B` or the like");
            let (quantifier, subject, on) = match Vec::from_iter(line.code.split_whitespace())[..] {
                [quantifier, subject] => (quantifier, subject, None),
                [quantifier, subject, word, on] if folded(word) == "on" => {
                    (quantifier, subject, Some(self.mention(on, line)?.selector()))
                }
                _ => return Err(malformed()),
            };
            let quantifier = match folded(quantifier).as_str() {
                "no" => Quantifier::No,
                "some" | "any" => Quantifier::Some,
                "all" => Quantifier::All,
                _ => return Err(malformed()),
            };
            conditions.push(Condition {
                quantifier,
                subject: self.mention(subject, line)?.selector(),
                on,
            });
        }
        Ok(conditions)
    }
}
