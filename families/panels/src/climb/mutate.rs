//! The climb's short step: one change at random.

use levelmill_kit::rng::Rng;

use super::generator::Generator;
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

impl Generator<'_> {
    /// The mutations that the settings allow, each as often as it should be drawn.
    pub fn mutations(&self, hunt: bool) -> Vec<Mutation> {
        let settings = self.settings;
        let when = |wanted: bool, weight: usize| if wanted { weight } else { 0 };
        let (grooves, pins) = (settings.short_grooves.max > 0, settings.pins.max > 0);
        // Most changes to one pin break a long chain, which a trade of roles keeps whole.
        let chained = settings.chain_range().min > 1;
        let weights = [
            (Mutation::AddPanel, 5),
            (Mutation::RemovePanel, 4),
            (Mutation::ReplacePanel, 5),
            (Mutation::Refill, if hunt { 24 } else { 12 }),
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

    pub fn mutate(&self, puzzle: &mut Puzzle, mutation: Mutation, rng: &mut Rng) -> Option<()> {
        let fixed = self.settings.fixed_panels();
        let other = |puzzle: &Puzzle, rng: &mut Rng| puzzle.any_panel(rng, |it, _| it >= fixed);
        let pinned =
            |puzzle: &Puzzle, rng: &mut Rng| puzzle.any_panel(rng, |_, it| it.pin.is_some());
        match mutation {
            Mutation::AddPanel => puzzle.add_panel(&self.forms, rng)?,
            Mutation::RemovePanel => puzzle.remove(other(puzzle, rng)?),
            Mutation::ReplacePanel => {
                puzzle.replace_panel(other(puzzle, rng)?, &self.forms, rng)?
            }
            Mutation::Refill => self.refill(puzzle, rng)?,
            Mutation::Groove => {
                let panel = rng.index(puzzle.panels.len());
                let at_most = puzzle.short_grooves() as u64 >= self.settings.short_grooves.max;
                if at_most && !puzzle.has_short_groove(&puzzle.panels[panel]) {
                    puzzle.lengthen_groove(rng)?;
                }
                puzzle.regroove(panel, rng)?;
            }
            Mutation::LengthenGroove => puzzle.lengthen_groove(rng)?,
            Mutation::AddPin => self.add_pin(puzzle, rng)?,
            Mutation::RemovePin | Mutation::MovePin => {
                let panel = pinned(puzzle, rng)?;
                puzzle.panels[panel].pin = None;
                if matches!(mutation, Mutation::MovePin) {
                    self.add_pin(puzzle, rng)?;
                }
            }
            Mutation::Ring => {
                let panel = pinned(puzzle, rng)?;
                let old = puzzle.panels[panel].pin?;
                puzzle.pin_to(panel, old.key, rng);
                puzzle.panels[panel].pin.filter(|&new| new != old)?;
            }
            Mutation::Key => puzzle.pin(pinned(puzzle, rng)?, rng)?,
            Mutation::TradeRoles => self.reassign_role(puzzle, pinned(puzzle, rng)?, rng)?,
            Mutation::Wall => match rng.below(4) {
                0 => self.add_wall(puzzle, rng)?,
                1 => self.remove_wall(puzzle, rng)?,
                _ => self.remove_wall(puzzle, rng).and_then(|()| self.add_wall(puzzle, rng))?,
            },
        }
        self.mend(puzzle, rng)
    }

    /// Hands the role of a pinned panel, or of its key, to another panel.
    fn reassign_role(&self, puzzle: &mut Puzzle, pinned: usize, rng: &mut Rng) -> Option<()> {
        let role = if rng.chance(1, 2) { pinned } else { puzzle.panels[pinned].pin?.key };
        let other = puzzle.any_panel(rng, |index, _| index != role)?;
        puzzle.trade_roles(role, other, rng);
        Some(())
    }

    /// Changes the very thing that a check found idle.
    pub fn repair(&self, puzzle: &mut Puzzle, failed: Check, rng: &mut Rng) -> Option<()> {
        match failed {
            Check::Pin(panel) => match rng.below(4) {
                0 => puzzle.panels[panel].pin = None,
                1 => puzzle.pin_to(panel, puzzle.panels[panel].pin?.key, rng),
                _ => self.reassign_role(puzzle, panel, rng)?,
            },
            Check::ShortGrooves => return self.mutate(puzzle, Mutation::Groove, rng),
            Check::NewShape(shape) => {
                let panel =
                    puzzle.any_panel(rng, |index, it| index != LID && it.form.shape() == shape)?;
                let forms: Vec<_> = self.settings.forms_of(shape, 1).collect();
                puzzle.replace_panel(panel, &forms, rng)?;
            }
            Check::Panel(panel) if puzzle.panels.len() as u64 > self.settings.panel_range().min => {
                puzzle.remove(panel);
            }
            Check::Panel(panel) => puzzle.replace_panel(panel, &self.forms, rng)?,
        }
        self.mend(puzzle, rng)
    }
}
