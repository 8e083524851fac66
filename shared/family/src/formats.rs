//! The files that a family's own community reads and writes.

use std::{fmt, sync::Arc};

use levelmill_kit::grid::Direction;

use crate::{About, Rules, Search, Solved};

/// One puzzle of a file. A broken one does not stop the rest.
#[derive(Clone, Debug)]
pub struct Reading<P> {
    /// Its title in the file, or else its position from 1.
    pub name: String,
    /// The line where it starts, or where it is broken, from 1.
    pub line: usize,
    pub puzzle: Result<P, String>,
    /// What the file calls each piece; empty if it has no names for them.
    pub labels: Vec<String>,
    /// What its reader should know of how it was read.
    pub note: Option<String>,
    /// For one that cannot be a level, as `puzzle` says, and can still be solved.
    pub solver: Option<Solver>,
}

#[derive(Clone)]
pub struct Solver {
    pub about: &'static About,
    pub solve: Arc<dyn Fn(u64) -> Search<Solved> + Send + Sync>,
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.about.name)
    }
}

impl<P> Reading<P> {
    pub fn new(name: String, line: usize, puzzle: Result<P, String>) -> Self {
        Self { name, line, puzzle, labels: Vec::new(), note: None, solver: None }
    }

    pub fn map<Q>(self, change: impl FnOnce(P) -> Q) -> Reading<Q> {
        let Self { name, line, puzzle, labels, note, solver } = self;
        Reading { name, line, puzzle: puzzle.map(change), labels, note, solver }
    }
}

/// What takes the puzzles of a file, in order.
pub type Found<'a, P> = &'a mut dyn FnMut(Reading<P>);

/// A format that `export` can write.
#[derive(Debug)]
pub struct Export {
    pub name: &'static str,
    pub help: &'static str,
    pub options: &'static [ExportOption],
}

/// A number that `export` takes as `--NAME`.
#[derive(Debug)]
pub struct ExportOption {
    pub name: &'static str,
    pub help: &'static str,
    pub default: f64,
}

/// By default a family has no format but its JSON.
pub trait Formats: Rules {
    const EXPORTS: &'static [Export] = &[];
    /// What [`Self::recognise`] goes by, to follow "it has".
    const TELLTALE: &'static str = "";
    /// Whether [`Self::export`] gets a level's own title where it has one. That is no file's name.
    const KEEPS_TITLES: bool = false;

    /// How sure the family is that the text is its own, as the number of lines that look so.
    /// The highest count wins. The text has `\n` line ends and no byte order mark.
    fn recognise(_text: &str) -> usize {
        0
    }

    /// Hands on each puzzle as it is read, since it takes far more memory than its text.
    fn read_each(_text: &str, _found: Found<'_, Self::Puzzle>) {}

    /// All the puzzles of a short text.
    fn read(text: &str) -> Vec<Reading<Self::Puzzle>> {
        let mut readings = Vec::new();
        Self::read_each(text, &mut |reading| readings.push(reading));
        readings
    }

    /// One puzzle as text that reads back as the same, for a designer to edit.
    fn write(_puzzle: &Self::Puzzle) -> Option<String> {
        None
    }

    /// The same puzzle without the margin that play never touches. Its solution stays as it is.
    fn cropped(_puzzle: &Self::Puzzle) -> Option<Self::Puzzle> {
        None
    }

    /// A level turned so that its exit is on another side. It is only for writing, since the rules
    /// have the exit on the right.
    fn turned(
        _: &Self::Puzzle,
        _: &Self::Solution,
        _exit: Direction,
    ) -> Option<(Self::Puzzle, Self::Solution)> {
        None
    }

    /// A solution on one line, for people. `labels` come from [`Reading`] and may be empty.
    fn notation(puzzle: &Self::Puzzle, solution: &Self::Solution, labels: &[String]) -> String;

    /// A solution for `solve --json`, where a file's own labels change it.
    fn labelled(_solution: &Self::Solution, _labels: &[String]) -> Option<serde_json::Value> {
        None
    }

    /// The files of one of the [`Self::EXPORTS`], as names and contents. Each level comes with a
    /// title that is safe in a file name. `options` are in the order of the format's own.
    /// Levels that the format cannot hold are left out.
    fn export(
        _format: &str,
        _levels: &[(&str, &Self::Puzzle)],
        _options: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        Ok(Vec::new())
    }
}
