//! Lays out and mutates the boxes of one restart. Each restart draws its own mix of panels, since
//! boxes of one mix soon resemble each other.

use levelmill_kit::{grid::Cells, rng::Rng};

use super::edit::any_cell;
use crate::{
    checks::miscount,
    puzzle::{Form, LID, Puzzle, Shape},
    settings::Settings,
};

pub struct Generator<'a> {
    pub settings: &'a Settings,
    /// Each form as often as it should be drawn.
    pub forms: Vec<Form>,
}

impl<'a> Generator<'a> {
    /// Long panels keep maps small and quick to climb, but `deep` boxes are mostly short ones.
    pub fn new(settings: &'a Settings, deep: bool, rng: &mut Rng) -> Self {
        let forms_with = |play, rng: &mut Rng| {
            let mut forms = Vec::new();
            for &shape in &settings.shapes {
                let weight = match shape {
                    Shape::Short => rng.between(4, 10),
                    Shape::Long if deep => rng.between(1, 5),
                    Shape::Long => rng.between(3, 5),
                    _ => 1,
                };
                forms.extend((0..weight).flat_map(|_| settings.forms_of(shape, play)));
            }
            forms
        };
        // A panel as long as the board is only a wall, so it is the last resort.
        let forms = Some(forms_with(1, rng)).filter(|forms| !forms.is_empty());
        Self { settings, forms: forms.unwrap_or_else(|| forms_with(0, rng)) }
    }

    /// A box with about `percent` of its cells taken, as far as the settings allow. Without a
    /// template it is open, so its map is sure to have an open arrangement.
    pub fn lay_out(&self, percent: u32, rng: &mut Rng) -> Option<Puzzle> {
        let settings = self.settings;
        let range = settings.panel_range();
        let mut puzzle = self.first_panels(rng)?;
        let area = settings.area() as u32;
        let walls = settings.walls.draw(rng).min((area / 8).max(settings.walls.min as u32));
        while puzzle.walls.count() < walls {
            self.add_wall(&mut puzzle, rng)?;
        }
        // What a template leaves empty is walled off while the box is filled.
        let kept_empty = puzzle.empty_cells() & !settings.open_cells();
        puzzle.walls |= kept_empty;
        for shape in settings.new_shapes() {
            if !puzzle.has_shape(shape) {
                puzzle.add_panel(&settings.forms_of(shape, 1).collect::<Vec<_>>(), rng)?;
            }
        }
        let bare = puzzle.clone();
        let fewest = range.min.max(settings.fewest_pins() + 1).max(settings.short_grooves.min);
        while (puzzle.panels.len() as u64) < range.max
            && ((puzzle.panels.len() as u64) < fewest
                || puzzle.empty_cells().count() * 100 > area * (100 - percent))
            && puzzle.add_panel(&self.forms, rng).is_some()
        {}
        if (puzzle.panels.len() as u64) < fewest {
            puzzle = self.pack(bare, fewest as u32, rng)?;
        }
        puzzle.walls = puzzle.walls & !kept_empty;
        if puzzle.pins() == 0 {
            self.build_chain(&mut puzzle, rng)?;
        }
        let grooves = settings.short_grooves.draw(rng).min(puzzle.panels.len() as u32 / 2);
        self.top_up(&mut puzzle, settings.pins.draw(rng).min(4).into(), grooves.into(), rng);
        self.mend(&mut puzzle, rng).map(|()| puzzle)
    }

    /// The lid, and whatever the template has.
    fn first_panels(&self, rng: &mut Rng) -> Option<Puzzle> {
        let Some(template) = &self.settings.drawn else {
            let (width, height) = self.settings.sides();
            let mut puzzle = Puzzle { width, height, walls: Cells::NONE, panels: Vec::new() };
            let row = (height - 1 + rng.below(2) as u8) / 2;
            puzzle.panels.push(puzzle.plain_panel(Form::LID, puzzle.open_stop(), row));
            return Some(puzzle);
        };
        let mut puzzle = template.puzzle.clone();
        if !template.has_lid {
            let (x, y) = any_cell(template.lid_places(self.settings), rng)?;
            puzzle.panels[LID] = puzzle.plain_panel(Form::LID, x, y);
        }
        Some(puzzle)
    }

    /// Adds a wall with its twin.
    pub fn add_wall(&self, puzzle: &mut Puzzle, rng: &mut Rng) -> Option<()> {
        let room = puzzle.wall_places() & self.settings.open_cells();
        let wall = Cells::from_iter([any_cell(room & self.settings.twins(room), rng)?]);
        puzzle.walls |= wall | self.settings.twins(wall);
        Some(())
    }

    pub fn remove_wall(&self, puzzle: &mut Puzzle, rng: &mut Rng) -> Option<()> {
        let wall = Cells::from_iter([any_cell(puzzle.walls & self.settings.open_cells(), rng)?]);
        puzzle.walls = puzzle.walls & !(wall | self.settings.twins(wall));
        Some(())
    }

    /// Fills the board cell by cell, for chapters too crowded for panels dropped at random.
    fn pack(&self, mut puzzle: Puzzle, panels: u32, rng: &mut Rng) -> Option<Puzzle> {
        let smallest = self.forms.iter().map(|form| form.area()).min()?;
        let mut left = puzzle.empty_cells();
        while let missing @ 1.. = panels.saturating_sub(puzzle.panels.len() as u32) {
            let (x, y) = left.iter().next()?;
            let spare = left.count().checked_sub(missing * smallest)?;
            let fits = |form: &&Form| {
                form.area() <= smallest + spare / 2
                    && puzzle.places(**form, left).meets(Cells::at(x, y))
            };
            let forms: Vec<_> = self.forms.iter().filter(fits).collect();
            if let Some(&&form) = rng.pick(&forms).filter(|_| !rng.chance(spare, 2 * left.count()))
            {
                let panel = puzzle.plain_panel(form, x, y);
                left = left & !panel.cells(panel.stop);
                puzzle.panels.push(panel);
            }
            left = left & !Cells::at(x, y);
        }
        Some(puzzle)
    }

    fn build_chain(&self, puzzle: &mut Puzzle, rng: &mut Rng) -> Option<()> {
        let pinned_lid = self.settings.pinned_lid;
        let links = self.settings.chain_range().min.max((pinned_lid == Some(true)).into()) as usize;
        let mut order: Vec<usize> = (0..puzzle.panels.len()).collect();
        rng.shuffle(&mut order);
        let lid = order.iter().position(|&panel| panel == LID)?;
        let last = order.len() - 1;
        match pinned_lid {
            Some(true) => order.swap(lid, 0),
            Some(false) => order.swap(lid, last),
            None => {}
        }
        for pair in order.get(..=links)?.windows(2) {
            puzzle.pin_to(pair[0], pair[1], rng);
        }
        Some(())
    }

    pub fn add_pin(&self, puzzle: &mut Puzzle, rng: &mut Rng) -> Option<()> {
        let lid_too = self.settings.pinned_lid != Some(false);
        let panel =
            puzzle.any_panel(rng, |index, it| it.pin.is_none() && (lid_too || index != LID))?;
        puzzle.pin(panel, rng)?;
        if puzzle.chain() as u64 > self.settings.chain_range().max {
            puzzle.panels[panel].pin = None;
            return None;
        }
        Some(())
    }

    /// Tries to reach these numbers of pins and short grooves, or the chapter's least if higher.
    fn top_up(&self, puzzle: &mut Puzzle, pins: u64, grooves: u64, rng: &mut Rng) {
        let settings = self.settings;
        let pins = pins.max(settings.pins.min);
        for _ in 0..8 * pins {
            if puzzle.pins() as u64 >= pins {
                break;
            }
            self.add_pin(puzzle, rng);
        }
        let grooves = grooves.max(settings.short_grooves.min);
        let grooves = grooves.max(settings.introduces_short_groove().into());
        for _ in 0..8 * grooves {
            if puzzle.short_grooves() as u64 >= grooves {
                break;
            }
            let full = puzzle.any_panel(rng, |_, panel| !puzzle.has_short_groove(panel));
            full.and_then(|panel| puzzle.regroove(panel, rng));
        }
    }

    /// Brings a changed box back within the settings, if that is easy.
    pub fn mend(&self, puzzle: &mut Puzzle, rng: &mut Rng) -> Option<()> {
        let settings = self.settings;
        if settings.pinned_lid == Some(true) && puzzle.panels[LID].pin.is_none() {
            puzzle.pin(LID, rng)?;
        }
        self.top_up(puzzle, 0, 0, rng);
        self.allows(puzzle).then_some(())
    }

    pub fn allows(&self, puzzle: &Puzzle) -> bool {
        let settings = self.settings;
        miscount(puzzle, settings).is_none()
            && settings.pinned_lid.is_none_or(|pinned| pinned == puzzle.panels[LID].pin.is_some())
            && settings.new_shapes().all(|shape| puzzle.has_shape(shape))
            && settings.drawn.as_ref().is_none_or(|template| template.departure(puzzle).is_none())
            && settings.twins(puzzle.walls) == puzzle.walls
    }
}
