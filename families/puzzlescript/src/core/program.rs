//! A game as operations on bitboards, for levels that start with certain objects.
//!
//! Each object has a plane, and so has each motion of each layer. Each key has its own list of
//! rules, without those that it can never set off.

use levelmill_kit::grid::Direction;

use super::{
    compile::Compiler,
    reach::{Motions, Reach},
};
use crate::language::{Commands, Game, Layer, Motion, Object, Quantifier, Selector};

pub type Plane = u32;

/// One bit stands for several planes, and is clear only if they are all empty.
pub type Summary = u64;
pub const OBJECT_BITS: u32 = 32;

#[inline(always)]
pub fn object_summary(plane: Plane) -> Summary {
    1 << (plane % OBJECT_BITS)
}

pub struct Program {
    pub layout: Layout,
    /// For each key, and last for a turn without one.
    pub turns: Vec<Turn>,
    pub late: Vec<Group>,
    pub player: Selection,
    /// The planes that vary, without the player's.
    pub others: Vec<Plane>,
    pub conditions: Vec<(Quantifier, Selection, Selection)>,
    pub keys: &'static [Motion],
    pub layers: usize,
    pub runs_rules_on_start: bool,
    pub requires_movement: bool,
    pub is_rigid: bool,
}

/// First come the objects that vary, then perhaps their checkpoint, then the other objects, then
/// the motions.
pub struct Layout {
    pub planes: Vec<Option<Plane>>,
    pub layer_of: Vec<Layer>,
    pub varying: usize,
    /// How many planes make a state.
    pub state: usize,
    pub first_motion: usize,
}

pub struct Selection {
    pub planes: Vec<Plane>,
    pub needs_all: bool,
}

pub struct Turn {
    /// The plane of each of the player's objects, and that of the key's motion on its layer.
    pub steering: Vec<(Plane, Plane)>,
    pub groups: Vec<Group>,
    pub tracks: Vec<Track>,
    /// The planes of `action`, which moves nothing.
    pub actions: Vec<Plane>,
}

/// A layer on which things can move.
pub struct Track {
    pub layer: Layer,
    pub objects: Vec<Plane>,
    pub headings: Vec<(Direction, Plane)>,
}

pub struct Group {
    pub rules: Vec<Rule>,
    pub rigid: u8,
    pub loops_to: Option<usize>,
}

pub struct Rule {
    pub needs: Summary,
    pub fills: Summary,
    pub alters: Summary,
    /// All that it reads or writes.
    pub touches: Summary,
    /// A bit of its own for one of the first late rules, and else 0.
    pub badge: u64,
    pub direction: Direction,
    pub patterns: Vec<Vec<Vec<Cell>>>,
    pub commands: Commands,
    /// It changes nothing that it reads, so its matches can all be replaced at once, and once is
    /// enough.
    pub commutes: bool,
    pub writes: bool,
    /// Its group's number, if it is rigid.
    pub rigid: u8,
    pub cost: u64,
}

#[derive(Default)]
pub struct Cell {
    /// Each plane with a mask that turns it over, or does not.
    pub tests: Vec<(Plane, u64)>,
    /// Of each list, one plane has to have the cell.
    pub unions: Vec<Vec<Plane>>,
    /// Each plane with a mask that sets the cell, or does not.
    pub writes: Vec<(Plane, u64)>,
    /// The layers that a rigid rule answers for.
    pub steered: Vec<Layer>,
}

impl Cell {
    pub fn reads(&self) -> impl Iterator<Item = Plane> {
        self.tests.iter().map(|&(plane, _)| plane).chain(self.unions.iter().flatten().copied())
    }
}

impl Layout {
    fn new(game: &Game, reach: &Reach<'_>, keeps_checkpoints: bool) -> Self {
        let objects = || 0..game.looks.len();
        let varying = reach.varies.iter().filter(|&&it| it).count();
        let state = if keeps_checkpoints { 2 * varying } else { varying };
        let (mut planes, mut next) = (vec![None; game.looks.len()], [state, 0]);
        for object in objects().filter(|&object| reach.occurs[object]) {
            let next = &mut next[usize::from(reach.varies[object])];
            planes[object] = Some(*next as Plane);
            *next += 1;
        }
        Self { planes, layer_of: game.layer_of.clone(), varying, state, first_motion: next[0] }
    }

    pub fn plane(&self, object: Object) -> Option<Plane> {
        self.planes.get(usize::from(object)).copied().flatten()
    }

    pub fn varying(&self, object: Object) -> Option<Plane> {
        self.plane(object).filter(|&plane| (plane as usize) < self.varying)
    }

    pub fn motion(&self, layer: Layer, motion: Motion) -> Plane {
        (self.first_motion + 5 * layer + motion as usize) as Plane
    }

    #[inline]
    pub fn summary(&self, plane: Plane) -> Summary {
        match plane.checked_sub(self.first_motion as Plane) {
            Some(motion) => 1 << (OBJECT_BITS + motion % (64 - OBJECT_BITS)),
            None => object_summary(plane),
        }
    }

    fn selection(&self, selector: &Selector) -> Selection {
        let planes = Vec::from_iter(selector.objects.iter().filter_map(|&it| self.plane(it)));
        if selector.needs_all && planes.len() < selector.objects.len() {
            return Selection { planes: Vec::new(), needs_all: false };
        }
        Selection { planes, needs_all: selector.needs_all }
    }
}

impl Program {
    /// The rule on the `skipped` line is left out.
    pub fn new(
        game: &Game,
        placed: impl IntoIterator<Item = Object>,
        skipped: Option<usize>,
    ) -> Self {
        Self::of(game, &Reach::new(game, placed, skipped), game.returns_to_checkpoints)
    }

    pub fn of(game: &Game, reach: &Reach<'_>, keeps_checkpoints: bool) -> Self {
        let layout = Layout::new(game, reach, keeps_checkpoints);
        let compiler = |motions| Compiler { game, reach, layout: &layout, motions };
        let turn = |key: Option<Motion>| {
            let motions = reach.motions(key);
            let steered = |&object: &Object| {
                Some((layout.plane(object)?, layout.motion(game.layer(object), key?)))
            };
            let acting = (0..motions.len()).filter(|&it| motions[it][Motion::Action as usize]);
            Turn {
                steering: game.player.objects.iter().filter_map(steered).collect(),
                tracks: tracks(game, &layout, &motions),
                actions: acting.map(|layer| layout.motion(layer, Motion::Action)).collect(),
                groups: compiler(motions).groups(&game.early),
            }
        };
        let anything =
            Selector { objects: (0..game.looks.len() as Object).collect(), needs_all: false };
        let conditions = game.conditions.iter().map(|it| {
            let on = layout.selection(it.on.as_ref().unwrap_or(&anything));
            (it.quantifier, layout.selection(&it.subject), on)
        });
        let player = layout.selection(&game.player);
        let mut late = compiler(vec![[false; 5]; game.layers.len()]).groups(&game.late);
        let quiet =
            late.iter_mut().flat_map(|group| &mut group.rules).filter(|it| it.commands.0 == 0);
        quiet.zip(0..64).for_each(|(rule, bit)| rule.badge = 1 << bit);
        Self {
            turns: Motion::ALL.map(Some).into_iter().chain([None]).map(turn).collect(),
            late,
            others: (0..layout.varying as Plane).filter(|it| !player.planes.contains(it)).collect(),
            player,
            conditions: conditions.collect(),
            keys: game.keys(),
            layers: game.layers.len(),
            runs_rules_on_start: game.prelude.runs_rules_on_start,
            requires_movement: game.prelude.requires_movement,
            is_rigid: game.early.iter().any(|group| group.rigid > 0),
            layout,
        }
    }
}

fn tracks(game: &Game, layout: &Layout, motions: &Motions) -> Vec<Track> {
    let track = |(layer, objects): (Layer, &Vec<Object>)| {
        let headings = Direction::ALL.into_iter().filter(|&it| motions[layer][it as usize]);
        Track {
            layer,
            objects: objects.iter().filter_map(|&object| layout.varying(object)).collect(),
            headings: headings.map(|it| (it, layout.motion(layer, Motion::towards(it)))).collect(),
        }
    };
    game.layers.iter().enumerate().map(track).filter(|it| !it.headings.is_empty()).collect()
}
