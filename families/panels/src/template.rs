//! A designer's sketch of a box, and whether a box keeps to it.

use levelmill_family::chapter::{
    ChapterConfig, Defect,
    template::{dedented, surplus_defect, template_defect},
};
use levelmill_kit::{budget::Budget, grid::Cells, range::Range, text::count, verdict::Verdict};

use crate::{
    core::Scratch,
    formats,
    puzzle::{Arrangement, Axis, Form, LID, MOST_PANELS, Panel, Puzzle},
    settings::{Settings, Size},
};

/// The most arrangements searched to refuse a template that cannot open.
const TRIAL_STATES: u64 = 20_000;

#[derive(Clone, Debug)]
pub struct Template {
    /// What is drawn. Without a lid of its own, panel 0 only holds the place.
    pub puzzle: Puzzle,
    pub has_lid: bool,
    /// The `?` cells.
    pub open: Cells,
}

/// For each panel of one box, a bit for each stop that it may start on.
pub struct Starts([u8; MOST_PANELS], usize);

impl Starts {
    pub fn allow(&self, arrangement: Arrangement) -> bool {
        (0..self.1).all(|panel| self.0[panel] >> arrangement.stop(panel) & 1 == 1)
    }
}

impl Template {
    fn drawn(&self, index: usize) -> Option<&Panel> {
        self.puzzle.panels.get(index).filter(|_| index != LID || self.has_lid)
    }

    /// A cell where a box of the template's size differs from it, whatever its start.
    pub fn departure(&self, puzzle: &Puzzle) -> Option<(u8, u8)> {
        let (walls, own) = (puzzle.walls & !self.open, self.puzzle.walls);
        let changed = |index| {
            let drawn = self.drawn(index)?;
            let is_kept = puzzle.panels.get(index).is_some_and(|panel| {
                (panel.form, panel.lane) == (drawn.form, drawn.lane)
                    && (panel.groove == drawn.groove || !self.puzzle.has_short_groove(drawn))
                    && (panel.pin == drawn.pin || drawn.pin.is_none())
            });
            (!is_kept).then(|| drawn.corner(drawn.stop))
        };
        let wall = ((walls | own) & !(walls & own)).iter().next();
        wall.or_else(|| (0..self.puzzle.panels.len()).find_map(changed))
    }

    /// Drawn panels start where they are drawn, and the others on `?` cells.
    pub fn starts(&self, puzzle: &Puzzle) -> Starts {
        let mut stops = [0; MOST_PANELS];
        for (index, panel) in puzzle.panels.iter().enumerate() {
            let fits = |&stop: &u8| match self.drawn(index) {
                Some(drawn) => stop == drawn.stop,
                None => !panel.cells(stop).meets(!self.open),
            };
            let groove = panel.groove.first..=panel.groove.last;
            stops[index] = groove.filter(fits).map(|stop| 1 << stop).sum();
        }
        Starts(stops, puzzle.panels.len())
    }

    /// The corner of a panel that starts where the template does not let it.
    pub fn misplaced(&self, puzzle: &Puzzle) -> Option<(u8, u8)> {
        let Starts(stops, _) = self.starts(puzzle);
        let mut panels = puzzle.panels.iter().zip(stops);
        panels.find(|(it, stops)| stops >> it.stop & 1 == 0).map(|(it, _)| it.corner(it.stop))
    }

    /// The corners on which a lid of the search's own may start, with a clear way to the exit.
    pub fn lid_places(&self, settings: &Settings) -> Cells {
        let middle = |(_, y): &(u8, u8)| settings.middle_rows().contains(y);
        let places = self.open.corners(Form::LID.length, 1).iter().filter(middle);
        places.filter(|&(x, y)| x < self.puzzle.open_stop() && self.bar(x, y).is_none()).collect()
    }

    /// A wall or a lengthwise panel between a lid at this corner and the exit.
    fn bar(&self, x: u8, y: u8) -> Option<(u8, u8)> {
        let Puzzle { width, walls, ref panels, .. } = self.puzzle;
        let lengthwise = panels[1..].iter().filter(|panel| panel.form.axis == Axis::X);
        let bars = lengthwise.fold(walls, |bars, panel| bars | panel.cells(panel.stop));
        (bars & Cells::rectangle(x, y, width - x, 1)).iter().next()
    }
}

/// Reads the template, and makes the other keys agree with it.
pub fn resolve(config: &mut ChapterConfig<Settings>) -> Result<(), Defect> {
    let settings = &mut config.settings;
    let Some(text) = settings.template.as_deref().map(dedented) else { return Ok(()) };
    let mut template = formats::read_template(&text).map_err(|(line, cause)| {
        template_defect(format!("line {line}: {cause}"), "correct the template")
    })?;
    let drawn = &mut template.puzzle;
    settings.size = Size([drawn.width.into(), drawn.height.into()]);
    if let Some(symmetry) = settings.symmetry {
        drawn.walls = symmetry.complete(drawn.walls, template.open, settings.sides())?;
        template.open = template.open & !drawn.walls;
    }
    for (key, range, drawn) in [
        ("walls", &mut settings.walls, drawn.walls.count().into()),
        ("short_grooves", &mut settings.short_grooves, drawn.short_grooves() as u64),
        ("pins", &mut settings.pins, drawn.pins() as u64),
    ] {
        // These are 0 by default, which here means none beyond those drawn.
        let most = if range.max == 0 { drawn } else { range.max };
        surplus_defect(key, drawn, Range { max: most, ..*range }).map_or(Ok(()), Err)?;
        *range = Range::new(range.min.max(drawn), most);
    }
    let surplus = surplus_defect("panels", drawn.panels.len() as u64, settings.panel_range())
        .or_else(|| surplus_defect("chain", drawn.chain() as u64, settings.chain_range()));
    let defect = surplus.or_else(|| obstacle(&template, config));
    (config.settings.template, config.settings.drawn) = (Some(text), Some(template));
    defect.map_or(Ok(()), Err)
}

/// What keeps every box of the template from the chapter. Filling cells only lengthens a box.
fn obstacle(template: &Template, config: &ChapterConfig<Settings>) -> Option<Defect> {
    let (puzzle, settings) = (&template.puzzle, &config.settings);
    if u64::from((template.open | puzzle.walls).count()) < settings.walls.min {
        let cause = format!("its `?` cells leave no room for {} walls", settings.walls.min);
        return Some(template_defect(cause, "lower `walls`, or write more `?`"));
    }
    if !template.has_lid {
        return (template.lid_places(settings) == Cells::NONE).then(|| {
            let row = settings.middle_rows().min().unwrap_or(0);
            let cause = format!(
                "no middle row, such as row {row}, has `??` for the lid and a way on to the exit"
            );
            template_defect(cause, "draw the lid as `AA`, or leave room for it")
        });
    }
    let lid = &puzzle.panels[LID];
    let corner = lid.corner(lid.stop);
    let most = config.first_depths().max;
    let (map, budget) = (&mut Scratch::take(), &mut Budget::unlimited());
    let cause = if let Some(bar) = template.bar(lid.stop, lid.lane) {
        format!("what stands at {bar:?} can never leave the lid's way")
    } else if lid.stop == puzzle.open_stop() {
        format!("the lid at {corner:?} is open already")
    } else if lid.pin.is_some() && settings.pinned_lid == Some(false) {
        format!("the lid at {corner:?} is pinned, and `pinned_lid` is false")
    } else if map.path_within(puzzle, most as u32, TRIAL_STATES, budget) == Verdict::Unsolvable {
        let most = count(most, "move");
        format!("the lid at {corner:?} cannot get out in {most}, even with every `?` empty")
    } else {
        return None;
    };
    Some(template_defect(cause, "move or take out what is drawn there, or change the other keys"))
}
