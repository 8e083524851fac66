//! A start for large printable puzzles, which hardly ever get past depth 1 from cuboids.
//!
//! Puzzles in a small box do, so one is climbed there and stretched. Doubling some of its slices
//! keeps the pieces connected and printable, and lets none out on the first move.

use levelmill_family::{
    chapter::ChapterConfig,
    search::{self, Climber, Goal},
};
use levelmill_kit::{
    budget::{Budget, TICKS_PER_EFFORT},
    range::Range,
    rng::Rng,
};

use super::{Draft, VoxelClimber, layout};
use crate::{
    puzzle::Puzzle,
    settings::Settings,
    space::{self, Point},
    voxels::Voxels,
};

const SIDE: u32 = 4;
/// Deep enough not to fall back to depth 1.
const DEPTH: u64 = 3;
const MOST_TICKS: u64 = 400 * TICKS_PER_EFFORT;
/// How many stretchings are tried, since many of them lock the puzzle.
const STRETCHES: u32 = 24;

impl VoxelClimber<'_> {
    pub(super) fn needs_small_start(&self) -> bool {
        let settings = &self.config.settings;
        settings.printable
            && settings.drawn.is_none()
            && self.target.depths.max > 1
            && settings.size.iter().any(|&side| side > SIDE)
    }

    pub(super) fn start_from_small(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        let small = climb_small(self.config, DEPTH.min(self.target.depths.max), rng, budget)?;
        let size = self.config.settings.size();
        for _ in 0..STRETCHES {
            self.grid.load(&stretched(&small, size, rng));
            let is_mended = layout::mend(&mut self.grid, size, rng);
            self.charge(budget);
            let draft = if is_mended { self.begin(budget) } else { None };
            if draft.is_some() || budget.is_spent() {
                return draft;
            }
        }
        None
    }
}

/// Climbs in a small box with the same share of holes.
fn climb_small(
    config: &ChapterConfig<Settings>,
    depth: u64,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Option<Puzzle> {
    let large = &config.settings;
    let size: Vec<_> = large.size.iter().map(|&side| side.min(SIDE)).collect();
    let (volume, large_volume) = (size.iter().product::<u32>(), space::volume(large.size()));
    let scaled =
        |holes: u64| holes.min(large_volume.into()) * u64::from(volume) / u64::from(large_volume);
    let holes = large.holes.map(|holes| Range::new(scaled(holes.min), scaled(holes.max).max(1)));
    let settings = Settings { size, holes, min_piece: None, ..large.clone() };
    let (prefer, require) = Default::default();
    let config = ChapterConfig {
        settings,
        prefer,
        require,
        order_by: search::DEPTH.into(),
        ..config.clone()
    };
    let window = Range::new(depth, 4 * depth);
    let mut climber = VoxelClimber::new(&config, Goal { window, hunt: false }, window);
    let (schedule, end) = (climber.cooling.schedule(), budget.ticks() + MOST_TICKS);
    while !budget.is_spent() && budget.ticks() < end {
        let Some(mut draft) = climber.lay_out(rng, budget) else { continue };
        climber.moved_to(&draft);
        while !budget.is_spent() && budget.ticks() < climber.began + schedule.patience {
            let floor = draft.fitness.score - rng.decay(schedule.temperature);
            let Some(next) = climber.step(&draft, floor, rng, budget) else { continue };
            if u64::from(next.separation.depth) >= depth {
                return Some(next.puzzle);
            }
            climber.moved_to(&next);
            draft = next;
        }
    }
    None
}

fn stretched(small: &Puzzle, size: Point, rng: &mut Rng) -> Vec<Voxels> {
    let sources = [0, 1, 2].map(|axis| {
        let side = small.size()[axis];
        let doubled = (side..size[axis]).map(|_| rng.below(side as u32) as i32);
        let mut slices: Vec<_> = (0..side).chain(doubled).collect();
        slices.sort_unstable();
        slices
    });
    let source = |point: Point| [0, 1, 2].map(|axis| sources[axis][point[axis] as usize]);
    let stretch =
        |piece: &Voxels| space::points(size).filter(|&at| piece.contains(source(at))).collect();
    small.pieces().iter().map(stretch).collect()
}
