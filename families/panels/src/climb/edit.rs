//! The small changes that boxes are built and mutated with. Each keeps a box valid, and gives
//! `None` if it cannot be made.

use levelmill_kit::{grid::Cells, rng::Rng};

use crate::puzzle::{Axis, Form, LID, MOST_PANELS, Panel, Pin, Puzzle};

pub fn any_cell(cells: Cells, rng: &mut Rng) -> Option<(u8, u8)> {
    cells.iter().nth(rng.below(cells.count()) as usize)
}

impl Puzzle {
    /// One of the panels that `wanted` holds for.
    pub fn any_panel(
        &self,
        rng: &mut Rng,
        wanted: impl Fn(usize, &Panel) -> bool,
    ) -> Option<usize> {
        let panels = self.panels.iter().enumerate();
        let bits = panels.map(|(index, panel)| u64::from(wanted(index, panel)) << index).sum();
        rng.bit_of(bits).map(|index| index as usize)
    }

    /// The cells from the lid to the exit. A wall or a horizontal panel there would shut the box
    /// for good.
    fn lid_path(&self) -> Cells {
        let lid = &self.panels[LID];
        Cells::rectangle(lid.stop, lid.lane, self.width - lid.stop, 1)
    }

    /// The corners at which a panel of this form fits on `empty` cells.
    pub fn places(&self, form: Form, empty: Cells) -> Cells {
        let (w, h) = form.size();
        let empty = if form.axis == Axis::X { empty & !self.lid_path() } else { empty };
        empty.corners(w, h)
    }

    /// A new panel on `empty` cells, of a form that is drawn until one fits.
    pub fn new_panel(&self, forms: &[Form], empty: Cells, rng: &mut Rng) -> Option<Panel> {
        (0..12).find_map(|_| {
            let form = *rng.pick(forms)?;
            let (x, y) = any_cell(self.places(form, empty), rng)?;
            Some(self.plain_panel(form, x, y))
        })
    }

    pub fn add_panel(&mut self, forms: &[Form], rng: &mut Rng) -> Option<()> {
        let panel = self.new_panel(forms, self.empty_cells(), rng)?;
        (self.panels.len() < MOST_PANELS).then(|| self.panels.push(panel))
    }

    /// Substitutes a panel that is drawn to fit.
    pub fn replace_panel(&mut self, index: usize, forms: &[Form], rng: &mut Rng) -> Option<()> {
        let old = self.panels[index];
        let empty = self.empty_cells() | old.cells(old.stop);
        let new = self.new_panel(forms, empty, rng)?;
        // If the old panel could slide there, the new box would have the same map.
        let between = new.stop.min(old.stop)..new.stop.max(old.stop);
        if (new.form, new.lane) == (old.form, old.lane)
            && between.into_iter().all(|stop| !old.cells(stop).meets(!empty))
        {
            return None;
        }
        self.substitute(index, new, rng);
        Some(())
    }

    /// Replaces a panel. The new one keeps its pin, and is the key of the same panels.
    pub fn substitute(&mut self, index: usize, new: Panel, rng: &mut Rng) {
        self.panels[index] = Panel { pin: self.panels[index].pin, ..new };
        for panel in 0..self.panels.len() {
            if self.panels[panel].pin.is_some_and(|pin| pin.key == index) {
                self.pin_to(panel, index, rng);
            }
        }
    }

    pub fn wall_places(&self) -> Cells {
        self.empty_cells() & !self.lid_path()
    }

    /// Moves one end of a groove. It keeps two stops, its panel's and every ring.
    pub fn regroove(&mut self, index: usize, rng: &mut Rng) -> Option<()> {
        let panel = self.panels[index];
        let least = self.rings_of(index).fold(panel.stop, u8::min);
        let most = self.rings_of(index).fold(panel.stop, u8::max);
        let mut groove = panel.groove;
        if index == LID || rng.chance(1, 2) {
            groove.first = rng.between(0, least.into()) as u8;
        } else {
            groove.last = rng.between(most.into(), self.full_groove(panel.form).last.into()) as u8;
        }
        (groove != panel.groove && groove.first < groove.last)
            .then(|| self.panels[index].groove = groove)
    }

    pub fn lengthen_groove(&mut self, rng: &mut Rng) -> Option<()> {
        let index = self.any_panel(rng, |_, panel| self.has_short_groove(panel))?;
        self.panels[index].groove = self.full_groove(self.panels[index].form);
        Some(())
    }

    /// Half of all rings are where the key stands, which it is sure to reach.
    pub fn pin_to(&mut self, panel: usize, key: usize, rng: &mut Rng) {
        let Panel { stop, groove, .. } = self.panels[key];
        let anywhere = rng.between(groove.first.into(), groove.last.into()) as u8;
        let ring = if rng.chance(1, 2) { stop } else { anywhere };
        self.panels[panel].pin = Some(Pin { key, ring });
    }

    /// Gives a panel any key that makes no loop.
    pub fn pin(&mut self, panel: usize, rng: &mut Rng) -> Option<()> {
        let fits = |key, _: &Panel| key != panel && self.keys_of(key).all(|next| next != panel);
        let key = self.any_panel(rng, fits)?;
        self.pin_to(panel, key, rng);
        Some(())
    }

    /// Makes two panels trade places among the pins and keys, which keeps every chain's length.
    pub fn trade_roles(&mut self, a: usize, b: usize, rng: &mut Rng) {
        (self.panels[a].pin, self.panels[b].pin) = (self.panels[b].pin, self.panels[a].pin);
        for panel in 0..self.panels.len() {
            match self.panels[panel].pin {
                Some(pin) if pin.key == a => self.pin_to(panel, b, rng),
                Some(pin) if pin.key == b => self.pin_to(panel, a, rng),
                _ => {}
            }
        }
    }
}
