//! The family's tests, and the puzzles that they share.

mod chapters;
mod designs;
mod formats;
mod likeness;
mod looks;
mod meshes;
mod metrics;
mod play;
mod rules;
mod search;
mod solving;
mod templates;

use levelmill_family::{Family, Play, Rules, SolveOptions, chapter::ChapterConfig};
use levelmill_kit::{range::Range, rng::Rng};
use levelmill_registry::Registry;

use crate::{Interlock, moves::Move, puzzle::Puzzle, settings::Settings, solver, space::Symmetry};

const REGISTRY: Registry = Registry::new(&[crate::FAMILY]);

/// Level 14.
const THREE_PIECES: &str = "
    2113 2203 2033 2000
    2013 3311 3331 2111
    2010 1302 0100 2100
    1022 1002 1102 2222";

/// Level 17.
const FOUR_PIECES: &str = "
    3000 3022 3044 0333
    3002 0222 4440 4033
    3010 2211 1200 4003
    3333 1113 1233 4403";

/// Level 18, with one hole.
const FIVE_PIECES: &str = "
    233322 215552 211122 222122 522122 552222
    233335 334455 114452 255552 445522 455222
    113333 111553 133455 134442 145552 115222
    111133 113353 133443 134552 144502 155522
    113333 111333 113343 334355 134425 334522
    111111 111135 111355 134355 334555 344455";

/// Piece 2 has room for one step in its cage, and never gets out.
const CAGED: &str = "
    1111 1111 1111
    1111 1201 1111
    1111 1111 1111";

/// Layers side by side.
fn layers(picture: &str) -> Vec<Vec<String>> {
    let rows: Vec<Vec<_>> =
        picture.trim().lines().map(|row| row.split_whitespace().collect()).collect();
    (0..rows[0].len()).map(|z| rows.iter().map(|row| row[z].to_owned()).collect()).collect()
}

fn puzzle(picture: &str) -> Puzzle {
    Puzzle::from_layers(&layers(picture)).unwrap().0
}

impl Puzzle {
    fn image(&self, symmetry: Symmetry) -> Self {
        let pieces = self.pieces().iter().map(|piece| piece.image(symmetry, self.size()));
        Self::of(symmetry.size(self.size()), pieces.collect())
    }
}

fn witness(puzzle: &Puzzle) -> Vec<Move> {
    solver::solve(puzzle, &SolveOptions::within(100_000)).verdict.solved().unwrap()
}

pub fn config(settings: Settings) -> ChapterConfig<Settings> {
    ChapterConfig {
        settings,
        levels: 1,
        depth: Range::new(1, 1000),
        hunt: true,
        order_by: "depth".into(),
        require: Default::default(),
        prefer: Vec::new(),
        max_states: 10_000,
        minimal: false,
        authored: false,
    }
}

/// One of the puzzles above, turned, with a few voxels changed. Some of them make new pieces.
fn variation(rng: &mut Rng) -> Puzzle {
    let picture = rng.pick(&[THREE_PIECES, FOUR_PIECES, FIVE_PIECES, CAGED]).unwrap();
    let mut varied = puzzle(picture).image(Symmetry::all().nth(rng.index(48)).unwrap());
    for _ in 0..rng.below(14) {
        let mut layers = varied.layers();
        let [x, y, z] = varied.size().map(|side| rng.index(side as usize));
        layers[z][y].replace_range(x..=x, &rng.below(10).to_string());
        varied = Puzzle::from_layers(&layers).map_or(varied, |(changed, _)| changed);
    }
    varied
}

fn typed(puzzle: &Puzzle, line: &str) -> Result<Vec<Move>, String> {
    Interlock::parse_moves(puzzle, &Interlock::start(puzzle), line)
}
