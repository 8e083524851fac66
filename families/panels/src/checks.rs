//! Checks a box against its chapter: the settings, then the checks that solve it again with
//! something removed.

use levelmill_family::{
    Appraisal, Failure, OrFail,
    chapter::{
        ChapterConfig,
        template::{WallSymmetry, template_failure},
    },
};
use levelmill_kit::{budget::Budget, range::Range};

use crate::{
    core::{Map, START, Scratch},
    metrics,
    puzzle::{Groove, LID, Puzzle, Shape},
    rules::{Move, Named},
    settings::Settings,
};

/// Something that has to matter to a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Pin(usize),
    ShortGrooves,
    NewShape(Shape),
    Panel(usize),
}

impl Check {
    /// The checks that a chapter applies to this box.
    pub fn all(puzzle: &Puzzle, config: &ChapterConfig<Settings>) -> Vec<Self> {
        let panels = 0..puzzle.panels.len();
        let pinned = panels.clone().filter(|&panel| puzzle.panels[panel].pin.is_some());
        let mut checks: Vec<_> = pinned.map(Self::Pin).collect();
        checks.extend(config.settings.introduces_short_groove().then_some(Self::ShortGrooves));
        checks.extend(config.settings.new_shapes().map(Self::NewShape));
        checks.extend(panels.filter(|&panel| config.minimal && panel != LID).map(Self::Panel));
        checks
    }

    /// Whether a box of this depth passes, or `None` if the search was cut short.
    pub fn passes(
        self,
        puzzle: &Puzzle,
        depth: u32,
        max_states: u64,
        map: &mut Map,
        budget: &mut Budget,
    ) -> Option<bool> {
        // With a shape frozen no path this short may remain. With anything else removed, a shorter
        // path must appear.
        let must_open = !matches!(self, Self::NewShape(_));
        let most_moves = depth.saturating_sub(must_open.into());
        let opens = map.opens_within(&self.taken_from(puzzle), most_moves, max_states, budget);
        opens.map(|opens| opens == must_open)
    }

    fn taken_from(self, puzzle: &Puzzle) -> Puzzle {
        let mut changed = puzzle.clone();
        match self {
            Self::Pin(panel) => changed.panels[panel].pin = None,
            Self::Panel(panel) => changed.remove(panel),
            Self::ShortGrooves => {
                for panel in &mut changed.panels {
                    panel.groove = puzzle.full_groove(panel.form);
                }
            }
            Self::NewShape(shape) => {
                for panel in changed.panels[1..].iter_mut().filter(|it| it.form.shape() == shape) {
                    panel.groove = Groove { first: panel.stop, last: panel.stop };
                }
            }
        }
        changed
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Pin(_) => "every pin matters",
            Self::ShortGrooves => "short grooves matter",
            Self::NewShape(_) => "the new shape is used",
            Self::Panel(_) => "every panel matters",
        }
    }

    fn failure(self) -> Failure {
        let detail = match self {
            Self::Pin(panel) => format!("it is no shorter without the pin of {}", Named(panel)),
            Self::ShortGrooves => "it is no shorter with every groove at full length".into(),
            Self::NewShape(shape) => {
                format!("it is no longer with every {} panel held still", shape.name())
            }
            Self::Panel(panel) => format!("it is no shorter without {}", Named(panel)),
        };
        Failure::check(self.name(), detail)
    }
}

/// The first count that is outside the chapter's range for it: its key, the count and the range.
pub fn miscount(puzzle: &Puzzle, settings: &Settings) -> Option<(&'static str, u64, Range)> {
    let counts = [
        ("panels", puzzle.panels.len() as u64, settings.panel_range()),
        ("walls", puzzle.walls.count().into(), settings.walls),
        ("short_grooves", puzzle.short_grooves() as u64, settings.short_grooves),
        ("pins", puzzle.pins() as u64, settings.pins),
        ("chain", puzzle.chain() as u64, settings.chain_range()),
    ];
    counts.into_iter().find(|(_, count, range)| !range.contains(*count))
}

pub fn meets_settings(puzzle: &Puzzle, settings: &Settings) -> Result<(), Failure> {
    let unmet = |key, has: String, asked: String| Err(Failure::unmet(key, has, asked));
    let ((width, height), lid) = (settings.sides(), &puzzle.panels[LID]);
    if (puzzle.width, puzzle.height) != (width, height) {
        let has = format!("its size is {}×{}", puzzle.width, puzzle.height);
        return unmet("size", has, format!("{width}×{height}"));
    }
    if let Some((key, count, range)) = miscount(puzzle, settings) {
        return unmet(key, format!("its `{key}` is {count}"), range.to_string());
    }
    let mut shapes = puzzle
        .panels
        .iter()
        .map(|panel| panel.form.shape())
        .enumerate()
        .skip(settings.fixed_panels());
    if let Some((panel, shape)) = shapes.find(|(_, shape)| !settings.shapes.contains(shape)) {
        let allowed: Vec<_> = settings.shapes.iter().map(|shape| shape.name()).collect();
        let has = format!("the shape of {} is {}", Named(panel), shape.name());
        return unmet("shapes", has, allowed.join(" or "));
    }
    if let Some(pinned) = settings.pinned_lid.filter(|&pinned| pinned != lid.pin.is_some()) {
        let word = |pinned| if pinned { "pinned" } else { "not pinned" };
        let has = format!("its lid is {}", word(!pinned));
        return unmet("pinned_lid", has, format!("one that is {}", word(pinned)));
    }
    let template = settings.drawn.as_ref();
    if !template.is_some_and(|it| it.has_lid) && !settings.middle_rows().contains(&lid.lane) {
        return unmet("lid", format!("its lid is in row {}", lid.lane), "a middle row".into());
    }
    if let Some(cell) = template.and_then(|it| it.departure(puzzle).or(it.misplaced(puzzle))) {
        return Err(template_failure(format_args!("{cell:?}")));
    }
    if settings.twins(puzzle.walls) != puzzle.walls {
        return Err(WallSymmetry::failure());
    }
    Ok(())
}

pub fn appraise(
    puzzle: &Puzzle,
    config: &ChapterConfig<Settings>,
    budget: &mut Budget,
) -> Result<Appraisal<Vec<Move>>, Failure> {
    if !config.authored {
        meets_settings(puzzle, &config.settings)?;
    }
    let mut map = Scratch::take();
    let deepest = map.build(puzzle, config.max_states, budget).or_fail(config.max_states)?;
    let depth = map.distance(START);
    let (solution, metrics) = metrics::measure(puzzle, &map, budget);
    if !config.authored {
        for check in Check::all(puzzle, config) {
            match check.passes(puzzle, depth, config.max_states, &mut map, budget) {
                Some(true) => {}
                Some(false) => return Err(check.failure()),
                None => return Err(Failure::unknown(config.max_states)),
            }
        }
        // A template has its say in the start.
        if depth < deepest && config.settings.drawn.is_none() {
            let detail = format!("its start is {depth} from open, and its map reaches {deepest}");
            return Err(Failure::check("the start is farthest from open", detail));
        }
    }
    Ok(Appraisal { solution, proven: true, metrics })
}
