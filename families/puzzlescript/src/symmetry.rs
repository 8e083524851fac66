//! The mirrors and turns under which a game's rules stay the same.
//!
//! An image may also swap objects, as a left-facing laser for a right-facing one. Such objects are
//! found by the parts that they play in the rules, and each guess is then checked.

use std::collections::{BTreeMap, VecDeque};

use levelmill_kit::grid::{Direction, Symmetry};

use crate::language::{Cell, Game, Motion, Object, Rule, Selector, Steering};

/// How far apart in the rules two objects can first differ, and still be told apart.
const ROUNDS: usize = 3;

pub struct Image {
    pub symmetry: Symmetry,
    /// What each object turns into.
    pub objects: Vec<Object>,
}

/// Any two numbers as one. It is fixed, since canonical keys depend on it.
pub fn mix(first: u64, second: u64) -> u64 {
    let stir = |it: u64| (it ^ it >> 31).wrapping_mul(0xd6e8_feb8_6659_fd93);
    stir(stir(first.wrapping_add(0x9e37_79b9_7f4a_7c15)) ^ stir(stir(second)).rotate_left(23))
}

fn in_order(items: impl IntoIterator<Item = u64>) -> u64 {
    items.into_iter().fold(1, mix)
}

fn in_any_order(items: impl IntoIterator<Item = u64>) -> u64 {
    items.into_iter().fold(2, |sum, item| sum.wrapping_add(mix(3, item)))
}

impl Game {
    /// The first changes nothing.
    pub fn images(&self) -> &[Image] {
        self.images.get_or_init(|| {
            let objects = || 0..self.looks.len() as Object;
            let (parts, plain) = (self.parts(Symmetry::default()), self.digest());
            let image = |symmetry: Symmetry| {
                let guesses = [Some(objects().collect()), paired(&self.parts(symmetry), &parts)];
                let holds = |guess: &Vec<Object>| {
                    View::new(self, symmetry, guess.iter().map(|&it| it.into()).collect()).digest()
                        == plain
                };
                guesses.into_iter().flatten().find(holds).map(|objects| Image { symmetry, objects })
            };
            Symmetry::all().filter_map(image).collect()
        })
    }

    /// The same for two games that differ only in looks, comments and the order of their rules.
    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            View::new(self, Symmetry::default(), (0..self.looks.len() as u64).collect()).digest()
        })
    }

    /// For each object, a hash of the part that it plays in the image of the rules.
    fn parts(&self, symmetry: Symmetry) -> Vec<u64> {
        let first = View::new(self, symmetry, vec![0; self.looks.len()]);
        (0..ROUNDS).fold(first, |view, _| View::new(self, symmetry, view.refined())).colours
    }
}

/// Gives each object one whose part is its own, itself if it can.
fn paired(parts: &[u64], plain: &[u64]) -> Option<Vec<Object>> {
    let mut free: BTreeMap<u64, VecDeque<Object>> = BTreeMap::new();
    for object in (0..parts.len()).filter(|&object| parts[object] != plain[object]) {
        free.entry(plain[object]).or_default().push_back(object as Object);
    }
    let partner = |object: usize| match parts[object] == plain[object] {
        true => Some(object as Object),
        false => free.get_mut(&parts[object])?.pop_front(),
    };
    (0..parts.len()).map(partner).collect()
}

/// A game under a symmetry, where objects are known only by their colours.
struct View<'a> {
    game: &'a Game,
    symmetry: Symmetry,
    colours: Vec<u64>,
    layers: Vec<u64>,
}

impl<'a> View<'a> {
    fn new(game: &'a Game, symmetry: Symmetry, colours: Vec<u64>) -> Self {
        let mut view = Self { game, symmetry, colours, layers: Vec::new() };
        view.layers = game.layers.iter().map(|objects| view.set(objects)).collect();
        view
    }

    fn colour(&self, object: Object) -> u64 {
        self.colours.get(usize::from(object)).copied().unwrap_or(u64::MAX)
    }

    fn set(&self, objects: &[Object]) -> u64 {
        in_any_order(objects.iter().map(|&object| self.colour(object)))
    }

    fn direction(&self, direction: Direction) -> u64 {
        let image = self.symmetry.offset(direction.offset());
        Direction::ALL.iter().position(|it| it.offset() == image).unwrap_or(0) as u64
    }

    fn motion(&self, motion: Option<Motion>) -> u64 {
        motion.map_or(5, |motion| motion.direction().map_or(4, |it| self.direction(it)))
    }

    /// All that a cell says: a hash of each statement, with the objects that it is about.
    fn statements<'c>(&self, cell: &'c Cell) -> impl Iterator<Item = (u64, &'c [Object])> {
        let needs = cell
            .needs
            .iter()
            .map(|it| (it.motion.map_or(6, |it| self.motion(it)), &it.objects[..]));
        let changes = cell.changes.iter().map(|change| {
            let steering = match change.steering {
                Steering::Keep => 10,
                Steering::Set(motion) => 20 + self.motion(motion),
                Steering::End(motion) => 30 + self.motion(Some(motion)),
            };
            (mix(steering, self.layers[change.layer]), change.object.as_slice())
        });
        let all = needs.chain(changes).chain([(7, &cell.absent[..]), (8, &cell.removed[..])]);
        all.map(|(kind, objects)| (mix(kind, self.set(objects)), objects))
    }

    /// A rule says the same when it is read from its other end, so both readings count. Each comes
    /// with its cells in order, and equal ones are given once.
    fn readings(&self) -> BTreeMap<u64, Vec<Vec<&'a Cell>>> {
        let mut readings: BTreeMap<u64, Vec<_>> = BTreeMap::new();
        for (is_late, groups) in [&self.game.early, &self.game.late].into_iter().enumerate() {
            for rule in groups.iter().flat_map(|group| &group.rules) {
                for is_backwards in [false, true] {
                    let (hash, cells) = self.reading(rule, is_backwards);
                    readings.entry(mix(hash, is_late as u64)).or_default().push(cells);
                }
            }
        }
        readings
    }

    fn reading(&self, rule: &'a Rule, is_backwards: bool) -> (u64, Vec<&'a Cell>) {
        let (mut shape, mut cells) = (Vec::new(), Vec::new());
        for runs in &rule.patterns {
            let (first_run, first_cell) = (shape.len(), cells.len());
            shape.extend(runs.iter().map(|run| run.len() as u64));
            cells.extend(runs.iter().flatten());
            if is_backwards {
                shape[first_run..].reverse();
                cells[first_cell..].reverse();
            }
            shape.push(0);
        }
        let direction = if is_backwards { rule.direction.opposite() } else { rule.direction };
        let heading = if cells.len() > rule.patterns.len() { self.direction(direction) } else { 4 };
        let says = cells.iter().map(|cell| in_any_order(self.statements(cell).map(|it| it.0)));
        let marks = [heading, rule.commands.0.into(), rule.is_rigid.into()];
        (in_order(marks.into_iter().chain(shape).chain(says)), cells)
    }

    /// The player, and both halves of each win condition, each with a hash of its part.
    fn roles(&self) -> Vec<(u64, &'a Selector)> {
        let hash = |it: &Selector| mix(it.needs_all.into(), self.set(&it.objects));
        let mut roles = vec![(hash(&self.game.player), &self.game.player)];
        for it in &self.game.conditions {
            let whole =
                in_order([it.quantifier as u64, hash(&it.subject), it.on.as_ref().map_or(0, hash)]);
            roles.push((mix(whole, 0), &it.subject));
            roles.extend(it.on.iter().map(|on| (mix(whole, 1), on)));
        }
        roles
    }

    fn digest(&self) -> u64 {
        let prelude = &self.game.prelude;
        let flags = [prelude.runs_rules_on_start, prelude.requires_movement, prelude.has_no_action];
        in_order([
            in_order(self.readings().into_keys()),
            in_any_order(self.roles().into_iter().map(|(hash, _)| hash)),
            in_any_order(self.layers.iter().copied()),
            in_order(flags.map(u64::from)),
        ])
    }

    /// Colours that also say where each object stands among the present ones.
    fn refined(&self) -> Vec<u64> {
        let mut uses = Vec::from_iter(self.game.layer_of.iter().map(|&it| vec![self.layers[it]]));
        let mut note = |hash: u64, objects: &[Object]| {
            for &object in objects {
                uses.get_mut(usize::from(object)).into_iter().for_each(|uses| uses.push(hash));
            }
        };
        self.roles().into_iter().for_each(|(hash, selector)| note(hash, &selector.objects));
        for (reading, rules) in self.readings() {
            for (cell, at) in rules.iter().flat_map(|cells| cells.iter().zip(0..)) {
                self.statements(cell)
                    .for_each(|(hash, objects)| note(in_order([reading, at, hash]), objects));
            }
        }
        let colour = |(mut uses, &old): (Vec<u64>, &u64)| {
            uses.sort_unstable();
            uses.dedup();
            mix(old, in_order(uses))
        };
        uses.into_iter().zip(&self.colours).map(colour).collect()
    }
}
