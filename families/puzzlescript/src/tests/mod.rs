//! The family's tests, and the games that they share.

mod chapters;
mod engines;
mod formats;
mod language;
mod likeness;
mod mistakes;
mod play;
mod random;
mod replays;
mod search;

use std::sync::Arc;

use levelmill_family::Formats;
use levelmill_registry::{AnyPuzzle, ErasedPuzzle, Registry};

use crate::{PuzzleScript, puzzle::Puzzle};

const REGISTRY: Registry = Registry::new(&[crate::FAMILY]);
const PUSH: &str = "[ > Player | Crate ] -> [ > Player | > Crate ]";

/// A game of plain objects, whose first rule is on line [`Sample::FIRST_RULE`].
#[derive(Clone, Copy)]
struct Sample<'a> {
    prelude: &'a str,
    rules: &'a str,
    wins: &'a str,
}

const CRATES: Sample = Sample { prelude: "", rules: PUSH, wins: "all Target on Crate" };

impl Sample<'_> {
    const FIRST_RULE: usize = 33;

    /// Rows are parted by `/`, and levels by `//`.
    fn source(self, levels: &str) -> String {
        let Self { prelude, rules, wins } = self;
        let objects = "Background .\nblack\nTarget o\nyellow\nIce i\nblue\nPlayer P\nwhite\n\
            Crate c\norange\nBall b\nred\nWall #\nbrown\nMark m\npink";
        let legend = "@ = Crate and Target\n& = Player and Target\nThing = Crate or Ball\n\
            Mixed = Crate or Mark\nBoth = Ball and Mark\nx = Both";
        let layers = "Background\nTarget, Ice\nPlayer, Thing, Wall\nMark";
        format!(
            "{prelude}\nOBJECTS\n{objects}\nLEGEND\n{legend}\nSOUNDS\nCOLLISIONLAYERS\n{layers}\nRULES\n\
             {rules}\nWINCONDITIONS\n{wins}\nLEVELS\n\n{}\n",
            levels.replace('/', "\n")
        )
    }

    fn level(self, rows: &str) -> Puzzle {
        first_level(&self.source(rows))
    }

    /// The key `game`, with the source in it.
    fn key(self, levels: &str) -> String {
        format!("game = '''\n{}'''", self.source(levels))
    }
}

fn first_level(source: &str) -> Puzzle {
    let reading = PuzzleScript::read(source).remove(0);
    reading.puzzle.unwrap_or_else(|cause| panic!("line {}: {cause}\n{source}", reading.line))
}

fn erased(puzzle: Puzzle) -> Arc<dyn AnyPuzzle> {
    Arc::new(ErasedPuzzle::<PuzzleScript>(puzzle))
}
