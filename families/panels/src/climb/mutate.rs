//! The climb's short step: one change at random.

use levelmill_shared::draws::Draws;

use super::recipe::Recipe;
use crate::{
    checks::Check,
    puzzle::{LID, Puzzle},
};

#[derive(Clone, Copy, Debug)]
pub enum Mutation {
    AddPanel,
    RemovePanel,
    ReplacePanel,
    Refill,
    Groove,
    LengthenGroove,
    AddPin,
    MovePin,
    RemovePin,
    Ring,
    Key,
    TradeRoles,
    Wall,
}

impl Recipe<'_> {
    /// The mutations that the settings give any scope, each as often as it should be drawn.
    pub fn mutations(&self) -> Vec<Mutation> {
        let settings = self.settings;
        let when = |wanted: bool, weight: usize| if wanted { weight } else { 0 };
        let (grooves, pins) = (settings.short_grooves.max > 0, settings.pins.max > 0);
        // Most changes to one pin break a long chain, which a trade of roles keeps whole.
        let chained = settings.chain_range().min > 1;
        let weights = [
            (Mutation::AddPanel, 7),
            (Mutation::RemovePanel, 1),
            (Mutation::ReplacePanel, 6),
            (Mutation::Refill, 14),
            (Mutation::Groove, when(grooves, 3)),
            (Mutation::LengthenGroove, when(grooves, 1)),
            (Mutation::AddPin, when(settings.pins.min < settings.pins.max, 2)),
            (Mutation::RemovePin, when(settings.pins.min < settings.pins.max, 1)),
            (Mutation::MovePin, when(pins, 1)),
            (Mutation::Ring, when(pins, 1)),
            (Mutation::Key, when(pins, 1)),
            (Mutation::TradeRoles, when(pins, if chained { 8 } else { 2 })),
            (Mutation::Wall, when(settings.walls.max > 0, 4)),
        ];
        weights.into_iter().flat_map(|(it, weight)| std::iter::repeat_n(it, weight)).collect()
    }

    pub fn mutate(&self, puzzle: &mut Puzzle, mutation: Mutation, draws: &mut Draws) -> Option<()> {
        let other = |puzzle: &Puzzle, draws: &mut Draws| puzzle.any_panel(draws, |it, _| it != LID);
        let pinned =
            |puzzle: &Puzzle, draws: &mut Draws| puzzle.any_panel(draws, |_, it| it.pin.is_some());
        match mutation {
            Mutation::AddPanel => puzzle.add_panel(&self.forms, draws)?,
            Mutation::RemovePanel => puzzle.remove(other(puzzle, draws)?),
            Mutation::ReplacePanel => {
                puzzle.replace_panel(other(puzzle, draws)?, &self.forms, draws)?
            }
            Mutation::Refill => self.refill(puzzle, draws)?,
            Mutation::Groove => {
                let panel = draws.index(puzzle.panels.len());
                let at_most = puzzle.short_grooves() as u64 >= self.settings.short_grooves.max;
                if at_most && !puzzle.has_short_groove(&puzzle.panels[panel]) {
                    puzzle.lengthen_groove(draws)?;
                }
                puzzle.regroove(panel, draws)?;
            }
            Mutation::LengthenGroove => puzzle.lengthen_groove(draws)?,
            Mutation::AddPin => self.add_pin(puzzle, draws)?,
            Mutation::RemovePin | Mutation::MovePin => {
                let panel = pinned(puzzle, draws)?;
                puzzle.panels[panel].pin = None;
                if matches!(mutation, Mutation::MovePin) {
                    self.add_pin(puzzle, draws)?;
                }
            }
            Mutation::Ring => {
                let panel = pinned(puzzle, draws)?;
                let old = puzzle.panels[panel].pin?;
                puzzle.pin_to(panel, old.key, draws);
                puzzle.panels[panel].pin.filter(|&new| new != old)?;
            }
            Mutation::Key => puzzle.pin(pinned(puzzle, draws)?, draws)?,
            Mutation::TradeRoles => self.recast(puzzle, pinned(puzzle, draws)?, draws)?,
            Mutation::Wall => match draws.below(4) {
                0 => puzzle.add_wall(draws)?,
                1 => puzzle.remove_wall(draws)?,
                _ => puzzle.remove_wall(draws).and_then(|()| puzzle.add_wall(draws))?,
            },
        }
        self.mend(puzzle, draws)
    }

    /// Hands the role of a pinned panel, or of its key, to another panel.
    fn recast(&self, puzzle: &mut Puzzle, pinned: usize, draws: &mut Draws) -> Option<()> {
        let role = if draws.chance(1, 2) { pinned } else { puzzle.panels[pinned].pin?.key };
        let understudy = puzzle.any_panel(draws, |index, _| index != role)?;
        puzzle.trade_roles(role, understudy, draws);
        Some(())
    }

    /// Changes the very thing that a check found idle.
    pub fn repair(&self, puzzle: &mut Puzzle, failed: Check, draws: &mut Draws) -> Option<()> {
        match failed {
            Check::Pin(panel) => match draws.below(4) {
                0 => puzzle.panels[panel].pin = None,
                1 => puzzle.pin_to(panel, puzzle.panels[panel].pin?.key, draws),
                _ => self.recast(puzzle, panel, draws)?,
            },
            Check::ShortGrooves => return self.mutate(puzzle, Mutation::Groove, draws),
            Check::NewShape(shape) => {
                let panel = puzzle
                    .any_panel(draws, |index, it| index != LID && it.form.shape() == shape)?;
                let forms: Vec<_> = self.settings.forms_of(shape, 1).collect();
                puzzle.replace_panel(panel, &forms, draws)?;
            }
            Check::Panel(panel) if puzzle.panels.len() as u64 > self.settings.panel_range().min => {
                puzzle.remove(panel);
            }
            Check::Panel(panel) => puzzle.replace_panel(panel, &self.forms, draws)?,
        }
        self.mend(puzzle, draws)
    }
}
