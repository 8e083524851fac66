//! The additions that one sweep evaluates, and how to make the one that it picks.

use levelmill_kit::{grid::Cells, rng::Rng};

use super::generator::Generator;
use crate::{
    core::{Finding, Map, Trials, WORDS},
    puzzle::{Axis, Form, Groove, LID, MOST_PANELS, Panel, Pin, Puzzle},
};

/// What the 64 trials of one word add.
enum Word {
    /// A panel, by its top left cell. Its lanes are cut into grooves before each stop in `cuts`.
    Panels {
        form: Form,
        cuts: u8,
    },
    Walls,
    Limits(Vec<Limit>),
}

/// Something that holds back a panel which is already there.
#[derive(Clone, Copy)]
enum Limit {
    Groove(usize, Groove),
    Pin(usize, Pin),
}

pub struct Additions(Vec<Word>);

impl Additions {
    /// Picks among what the settings allow. If the box lacks something, only that is on trial.
    pub fn draw(puzzle: &Puzzle, map: &Map, generator: &Generator, rng: &mut Rng) -> Self {
        let settings = generator.settings;
        let spans = map.spans();
        let mut words = Vec::new();
        let limits = |mut all: Vec<Limit>, most_words: usize, rng: &mut Rng| {
            if all.len() > 64 * most_words {
                rng.shuffle(&mut all);
            }
            all.chunks(64)
                .take(most_words)
                .map(|some| Word::Limits(some.to_vec()))
                .collect::<Vec<_>>()
        };
        let pins = puzzle.pins() as u64;
        let lacks_lid_pin = settings.pinned_lid == Some(true) && puzzle.panels[LID].pin.is_none();
        if pins < settings.pins.min
            || lacks_lid_pin
            || (puzzle.chain() as u64) < settings.chain_range().min
        {
            return Self(limits(pin_limits(puzzle, &spans, generator), WORDS, rng));
        }
        let may_shorten = (puzzle.short_grooves() as u64) < settings.short_grooves.max;
        let lacking = settings.new_shapes().find(|&shape| !puzzle.has_shape(shape));
        if lacking.is_none() && puzzle.panels.len() as u64 >= settings.panel_range().min {
            if settings.short_grooves.max > 0 && rng.chance(6, 10) {
                words.extend(limits(groove_limits(puzzle, &spans, may_shorten), 1, rng));
            }
            if pins < settings.pins.max && rng.chance(7, 10) {
                words.extend(limits(pin_limits(puzzle, &spans, generator), 2, rng));
            }
            if u64::from(puzzle.walls.count()) < settings.walls.max && settings.symmetry.is_none() {
                words.push(Word::Walls);
            }
        }
        let forms = lacking.map(|shape| settings.forms_of(shape, 1).collect::<Vec<_>>());
        let has_room = (puzzle.panels.len() as u64) < settings.panel_range().max;
        for _ in 0..if has_room { 6 * WORDS } else { 0 } {
            let Some(&form) = rng.pick(forms.as_ref().unwrap_or(&generator.forms)) else { break };
            let cut = may_shorten && rng.chance(1, 2);
            let cuts = if cut { draw_cuts(puzzle.full_groove(form).last, rng) } else { 0 };
            let is_there = |word: &Word| matches!(*word, Word::Panels { form: f, cuts: c } if (f, c) == (form, cuts));
            if words.len() < WORDS && !words.iter().any(is_there) {
                words.push(Word::Panels { form, cuts });
            }
        }
        Self(words)
    }

    pub fn trials(&self, puzzle: &Puzzle) -> Trials {
        let mut trials = Trials::default();
        for (at, word) in self.0.iter().enumerate() {
            let (w, h) = match *word {
                Word::Panels { form, cuts } => {
                    let (pitch, joined) = joints(form.axis, cuts);
                    (trials.pitch.0[at], trials.joined.0[at]) = (pitch, joined);
                    form.size()
                }
                Word::Walls => (1, 1),
                Word::Limits(ref limits) => {
                    limits
                        .iter()
                        .zip(0..)
                        .for_each(|(limit, bit)| limit.enter(&mut trials, at, 1 << bit));
                    continue;
                }
            };
            let floor = Cells::rectangle(0, 0, puzzle.width, puzzle.height) & !puzzle.walls;
            trials.present.0[at] = floor.corners(w, h).bits();
            for (panel, barred) in puzzle.panels.iter().zip(&mut trials.barred) {
                for stop in panel.groove.first..=panel.groove.last {
                    barred[usize::from(stop)].0[at] = overlapping(panel, stop, w, h).bits();
                }
            }
        }
        trials
    }

    /// The box with a finding's addition, started from the finding's arrangement.
    pub fn make(&self, puzzle: &Puzzle, map: &Map, finding: Finding) -> Option<Puzzle> {
        let mut made = puzzle.clone();
        made.arrange(map.arrangement(finding.state));
        let (x, y) = (finding.bit % 8, finding.bit / 8);
        match self.0[finding.word] {
            Word::Panels { form, cuts } => {
                let mut panel = made.plain_panel(form, x, y);
                let is_cut = |stop: u8| cuts >> stop & 1 == 1;
                let last = panel.groove.last;
                panel.groove.first = (0..=panel.stop).rfind(|&stop| is_cut(stop)).unwrap_or(0);
                panel.groove.last =
                    (panel.stop..last).find(|&stop| is_cut(stop + 1)).unwrap_or(last);
                if cuts != 0 && panel.groove.first == panel.groove.last {
                    return None;
                }
                made.panels.push(panel);
            }
            Word::Walls => made.walls |= Cells::at(x, y),
            Word::Limits(ref limits) => match limits[usize::from(finding.bit)] {
                Limit::Groove(panel, groove) => made.panels[panel].groove = groove,
                Limit::Pin(panel, pin) => made.panels[panel].pin = Some(pin),
            },
        }
        Some(made)
    }
}

impl Limit {
    fn enter(self, trials: &mut Trials, word: usize, bit: u64) {
        trials.present.0[word] |= bit;
        let (constrained, allowed) = match self {
            Self::Groove(panel, groove) => (panel, groove),
            Self::Pin(panel, Pin { key, ring }) => {
                trials.pinning[panel].0[word] |= bit;
                (key, Groove { first: ring, last: ring })
            }
        };
        for (barred, stop) in trials.barred[constrained].iter_mut().zip(0..) {
            barred.0[word] |= if allowed.contains(stop) { 0 } else { bit };
        }
    }
}

/// Cuts a lane with stops up to `last` into grooves of two to four stops.
fn draw_cuts(last: u8, rng: &mut Rng) -> u8 {
    let (mut cuts, mut stop) = (0, rng.between(1, 4));
    while stop <= last.into() {
        cuts |= 1 << stop;
        stop += rng.between(2, 4);
    }
    cuts
}

/// How many bits apart the stops on an axis are, and which of them follow on from the one before.
fn joints(axis: Axis, cuts: u8) -> (u64, u64) {
    let joined = (1..8).filter(|stop| cuts >> stop & 1 == 0).fold(Cells::NONE, |all, stop| {
        let ((x, y), (w, h)) = (axis.orient(stop, 0), axis.orient(1, 8));
        all | Cells::rectangle(x, y, w, h)
    });
    (axis.orient(1, 8).0, joined.bits())
}

/// The top left cells at which a `w`×`h` rectangle overlaps a panel on this stop.
fn overlapping(panel: &Panel, stop: u8, w: u8, h: u8) -> Cells {
    let ((x, y), (width, height)) = (panel.corner(stop), panel.form.size());
    let (left, top) = (x.saturating_sub(w - 1), y.saturating_sub(h - 1));
    Cells::rectangle(left, top, x + width - left, y + height - top)
}

/// Each groove that moving one end gives, with that end inside its panel's span.
fn groove_limits(puzzle: &Puzzle, spans: &[Groove; MOST_PANELS], may_shorten: bool) -> Vec<Limit> {
    let mut limits = Vec::new();
    for (index, (panel, span)) in puzzle.panels.iter().zip(spans).enumerate() {
        if !may_shorten && !puzzle.has_short_groove(panel) {
            continue;
        }
        let firsts = (span.first + 1..=span.last).map(|first| Groove { first, ..panel.groove });
        let lasts = (span.first..span.last).map(|last| Groove { last, ..panel.groove });
        let keeps_rings = |groove: Groove| puzzle.rings_of(index).all(|ring| groove.contains(ring));
        let grooves = firsts.chain(lasts.filter(|_| index != LID));
        let sound = grooves.filter(|&groove| groove.first < groove.last && keeps_rings(groove));
        limits.extend(sound.map(|groove| Limit::Groove(index, groove)));
    }
    limits
}

/// Each pin between panels that move which leaves the chain and the lid as the chapter asks.
fn pin_limits(puzzle: &Puzzle, spans: &[Groove; MOST_PANELS], generator: &Generator) -> Vec<Limit> {
    let (settings, panels) = (generator.settings, 0..puzzle.panels.len());
    // For each panel, the pins on the longest path that ends at it, and on the one that starts there.
    let (mut before, mut after) = ([0; MOST_PANELS], [0; MOST_PANELS]);
    let mut last_key: [usize; MOST_PANELS] = std::array::from_fn(|panel| panel);
    for panel in panels.clone() {
        for (key, pins) in puzzle.keys_of(panel).zip(1..) {
            (before[key], after[panel], last_key[panel]) = (before[key].max(pins), pins, key);
        }
    }
    let chain = after.into_iter().max().unwrap_or(0);
    let moving = panels.filter(|&panel| spans[panel].first < spans[panel].last);
    let may_pin = |&panel: &usize| match settings.pinned_lid {
        Some(true) if puzzle.panels[LID].pin.is_none() => panel == LID,
        Some(false) if panel == LID => false,
        _ => puzzle.panels[panel].pin.is_none(),
    };
    let mut limits = Vec::new();
    for panel in moving.clone().filter(may_pin) {
        for key in moving.clone().filter(|&key| last_key[key] != panel) {
            if settings.chain_range().contains(chain.max(before[panel] + 1 + after[key])) {
                let rings = spans[key].first..=spans[key].last;
                limits.extend(rings.map(|ring| Limit::Pin(panel, Pin { key, ring })));
            }
        }
    }
    limits
}

#[cfg(test)]
mod tests {
    use levelmill_kit::{budget::Budget, range::Range, verdict::Verdict};
    use levelmill_testkit::property;

    use super::*;
    use crate::{
        core::{START, Sweep},
        puzzle::Shape,
        settings::Settings,
        tests::random_box,
    };

    #[test]
    fn a_sweep_finds_the_distances_that_mapping_each_addition_would() {
        let some = Range::new(0, 30);
        let shapes = Shape::ALL.into();
        let settings = Settings {
            shapes,
            walls: some,
            short_grooves: some,
            pins: some,
            ..Settings::default()
        };
        let budget = &mut Budget::unlimited();
        let (mut base, mut map, mut sweep) = (Map::default(), Map::default(), Sweep::default());
        let mut deep = 0;
        property(400, |rng| {
            let puzzle = random_box(rng);
            if puzzle.width.min(puzzle.height) < 4 || !base.discover(&puzzle, 500.into(), budget) {
                return;
            }
            let additions =
                Additions::draw(&puzzle, &base, &Generator::new(&settings, false, rng), rng);
            sweep.run(&base, &additions.trials(&puzzle), puzzle.open_stop(), u32::MAX, budget);
            for &finding in &sweep.findings {
                let Some(made) = additions.make(&puzzle, &base, finding) else { continue };
                let depth = map.build(&made, 5000, budget).map(|_| map.distance(START));
                assert_eq!(depth, Verdict::Solved(finding.depth), "{}", made.encode());
                deep += usize::from(finding.depth > 3);
            }
        });
        assert!(deep > 200, "{deep}");
    }
}
