//! What can ever happen in levels that start with certain objects.

use crate::language::{EMPTY, Game, Motion, Need, Object, Rule, Steering};

/// For each layer, which of the five motions it can have.
pub type Motions = Vec<[bool; 5]>;

pub struct Reach<'a> {
    game: &'a Game,
    /// The rule on this line is left out.
    skipped: Option<usize>,
    /// The objects that can be on the board.
    pub occurs: Vec<bool>,
    /// Those that can come, go or move. All others stay out of the state.
    pub varies: Vec<bool>,
    pub moves: Vec<bool>,
}

impl<'a> Reach<'a> {
    pub fn new(
        game: &'a Game,
        placed: impl IntoIterator<Item = Object>,
        skipped: Option<usize>,
    ) -> Self {
        let none = vec![false; game.looks.len()];
        let mut reach =
            Self { game, skipped, occurs: none.clone(), varies: none.clone(), moves: none };
        for object in placed.into_iter().chain([game.background]).filter(|&it| it != EMPTY) {
            reach.occurs[usize::from(object)] = true;
        }
        while reach.spread() {}
        game.player.objects.iter().for_each(|&it| reach.moves[usize::from(it)] = true);
        for rule in game.rules() {
            if reach.is_viable(rule) {
                reach.note_changes(rule);
            }
        }
        for object in 0..game.looks.len() {
            reach.varies[object] =
                reach.occurs[object] && (reach.varies[object] || reach.moves[object]);
        }
        reach
    }

    pub fn has(&self, object: Object) -> bool {
        self.occurs[usize::from(object)]
    }

    pub fn is_viable(&self, rule: &Rule) -> bool {
        Some(rule.line) != self.skipped
            && rule.needs().all(|need| need.objects.iter().any(|&object| self.has(object)))
    }

    fn spread(&mut self) -> bool {
        let mut has_grown = false;
        for rule in self.game.rules() {
            if self.is_viable(rule) {
                for object in rule.changes().filter_map(|it| it.object).filter(|&it| it != EMPTY) {
                    has_grown |= !std::mem::replace(&mut self.occurs[usize::from(object)], true);
                }
            }
        }
        has_grown
    }

    fn note_changes(&mut self, rule: &Rule) {
        for cell in rule.cells() {
            cell.removed.iter().for_each(|&object| self.varies[usize::from(object)] = true);
            for change in &cell.changes {
                let need = cell.need_on(change.layer);
                let there = need.map_or(&self.game.layers[change.layer], |need| &need.objects);
                let there =
                    || there.iter().copied().filter(|it| cell.absent.binary_search(it).is_err());
                let put = change.object.filter(|&it| it != EMPTY);
                let is_kept = |new| need.is_some_and(|need| need.objects == [new]);
                if change.object.is_some_and(|new| !is_kept(new)) {
                    there().chain(put).for_each(|object| self.varies[usize::from(object)] = true);
                }
                if matches!(change.steering, Steering::Set(Some(_))) {
                    let steered = put.map_or_else(|| Vec::from_iter(there()), |it| vec![it]);
                    steered.into_iter().for_each(|object| self.moves[usize::from(object)] = true);
                }
            }
        }
    }

    /// The motions of a turn that begins with this key, or with none.
    pub fn motions(&self, key: Option<Motion>) -> Motions {
        let mut motions = vec![[false; 5]; self.game.layers.len()];
        for &object in self.game.player.objects.iter().filter(|&&it| self.has(it)) {
            key.into_iter().for_each(|key| motions[self.game.layer(object)][key as usize] = true);
        }
        let rules = self.game.early.iter().flat_map(|group| &group.rules);
        let mut waiting = Vec::from_iter(rules.filter(|rule| self.is_viable(rule)));
        loop {
            let before = waiting.len();
            waiting.retain(|rule| {
                let can_match = can_move(rule, &motions);
                for change in rule.changes().filter(|_| can_match) {
                    if let Steering::Set(Some(motion)) = change.steering {
                        motions[change.layer][motion as usize] = true;
                    }
                }
                !can_match
            });
            if waiting.len() == before {
                return motions;
            }
        }
    }
}

/// Whether all the motions that a rule looks for can occur.
pub fn can_move(rule: &Rule, motions: &Motions) -> bool {
    let occurs =
        |need: &Need| need.motion.flatten().is_none_or(|it| motions[need.layer][it as usize]);
    rule.needs().all(occurs)
}
