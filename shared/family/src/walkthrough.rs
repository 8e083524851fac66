//! The metrics that come of following a solution move by move, which every family has.

use std::collections::BTreeSet;

use levelmill_kit::{budget::Budget, rng::log2};

use crate::{Metric, Rules};

pub const FORCED_MOVES: Metric =
    Metric::later("forced_moves", "percent of the solution's moves that leave no other way on");
pub const REPEATED_MOVES: Metric =
    Metric::later("repeated_moves", "percent of the solution's moves that it has made before");
pub const IDLE_PIECES: Metric =
    Metric::later("idle_pieces", "pieces that the solution never moves");
pub const SAFE_MOVES: Metric = Metric::later(
    "safe_moves",
    "moves from the start, up to the depth, that cannot lose the level",
);
pub const DIFFICULTY: Metric =
    Metric::later("difficulty", "tenths of a bit that a simulated player has to guess right");

/// What looking at one move costs.
const CHOICE_TICKS: u64 = 10;

/// How a move looks to a player who does not plan. The value is how likely it is to be tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appeal {
    /// It plainly loses.
    Losing = 0,
    Plain = 1,
    Promising = 8,
}

impl Appeal {
    pub fn of(is_promising: bool) -> Self {
        if is_promising { Self::Promising } else { Self::Plain }
    }
}

/// A move that is open at one step of a solution. Taking the last one back is none.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub appeal: Appeal,
    /// It is as good as the solution's own.
    pub is_right: bool,
}

/// One of a solution's moves that count toward its depth.
pub struct Turn<R: Rules> {
    pub before: R::State,
    pub chosen: R::Move,
    pub after: R::State,
}

/// The moves of a solution that count, as far as it is legal.
pub fn turns<R: Rules>(
    puzzle: &R::Puzzle,
    solution: &R::Solution,
) -> impl Iterator<Item = Turn<R>> {
    let played = R::moves_of(solution).into_iter().scan(R::start(puzzle), |state, chosen| {
        let step = R::apply(puzzle, state, &chosen).ok()?;
        let before = std::mem::replace(state, step.state.clone());
        Some((step.cost > 0).then_some(Turn { before, chosen, after: step.state }))
    });
    played.flatten()
}

/// A solution so far. Two moves with the same `Action` repeat each other.
pub struct Walkthrough<Action> {
    moves: u64,
    forced: u64,
    actions: BTreeSet<Action>,
    /// In 256ths of a bit.
    information: i64,
}

impl<Action> Default for Walkthrough<Action> {
    fn default() -> Self {
        Self { moves: 0, forced: 0, actions: BTreeSet::new(), information: 0 }
    }
}

impl<Action: Ord> Walkthrough<Action> {
    /// Adds a move, with all that were open in its place, itself included.
    pub fn add(
        &mut self,
        action: Action,
        choices: impl IntoIterator<Item = Choice>,
        budget: &mut Budget,
    ) {
        let (mut count, mut all, mut right) = (0, 0, 0);
        for Choice { appeal, is_right } in choices {
            count += 1;
            all += appeal as u64;
            right += if is_right { appeal as u64 } else { 0 };
        }
        budget.charge_gently(count * CHOICE_TICKS);
        self.moves += 1;
        self.forced += u64::from(count <= 1);
        self.actions.insert(action);
        self.information += log2((all.max(1) << 16) / right.max(1)) - log2(1 << 16);
    }

    /// What a player who picks moves by their appeal has to guess right, in tenths of a bit.
    fn difficulty(&self) -> u64 {
        (self.information as u64 * 10).div_ceil(256)
    }

    /// The forced and the repeated moves.
    pub fn shares(&self) -> [(&'static str, u64); 2] {
        let percent = |moves: u64| 100 * moves / self.moves.max(1);
        let repeated = self.moves - self.actions.len() as u64;
        [(FORCED_MOVES.name, percent(self.forced)), (REPEATED_MOVES.name, percent(repeated))]
    }

    /// Those, and the difficulty.
    pub fn metrics(&self) -> [(&'static str, u64); 3] {
        let [forced, repeated] = self.shares();
        [forced, repeated, (DIFFICULTY.name, self.difficulty())]
    }
}

#[cfg(test)]
mod tests {
    use super::{Appeal::*, *};

    fn walked(steps: &[(char, &[(Appeal, bool)])]) -> [u64; 3] {
        let mut walkthrough = Walkthrough::default();
        for &(action, choices) in steps {
            let choices = choices.iter().map(|&(appeal, is_right)| Choice { appeal, is_right });
            walkthrough.add(action, choices, &mut Budget::unlimited());
        }
        walkthrough.metrics().map(|(_, value)| value)
    }

    #[test]
    fn a_corridor_is_forced_and_takes_no_guess() {
        let only: &[_] = &[(Plain, true)];
        assert_eq!(walked(&[('a', only), ('b', only), ('a', only), ('a', only)]), [100, 50, 0]);
        assert_eq!(walked(&[]), [0, 0, 0]);
    }

    #[test]
    fn a_right_move_that_looks_wrong_is_the_hardest() {
        let difficulty = |choices| walked(&[('a', choices)])[2];
        assert_eq!(difficulty(&[(Plain, true), (Losing, false)]), 0);
        assert_eq!(difficulty(&[(Promising, true), (Plain, false)]), 2);
        assert_eq!(difficulty(&[(Plain, true), (Plain, false)]), 10);
        assert_eq!(difficulty(&[(Plain, true), (Promising, false)]), 32);
        assert_eq!(difficulty(&[(Plain, true), (Promising, true)]), 0);
    }
}
