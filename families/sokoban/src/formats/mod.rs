//! Collections as the Sokoban community keeps them: XSB and SOK text, and SLC XML.

mod rows;
mod slc;
mod titles;
mod xsb;

use levelmill_family::{Export, Formats, Found, Reading};
use levelmill_kit::limits;

use crate::{
    Sokoban,
    puzzle::{Flaw, Puzzle},
};

impl Formats for Sokoban {
    const TELLTALE: &'static str = "rows with `#` walls";
    const KEEPS_TITLES: bool = true;
    const EXPORTS: &'static [Export] = &[
        Export { name: "xsb", help: "Sokoban levels as one text collection", options: &[] },
        Export { name: "slc", help: "Sokoban levels as one XML collection", options: &[] },
    ];

    fn recognise(text: &str) -> usize {
        if slc::is_xml(text) { slc::recognise(text) } else { xsb::recognise(text) }
    }

    fn read_each(text: &str, found: Found<'_, Puzzle>) {
        if slc::is_xml(text) { slc::read(text, found) } else { xsb::read(text, found) }
    }

    fn write(puzzle: &Puzzle) -> Option<String> {
        Some(puzzle.encode() + "\n")
    }

    fn cropped(puzzle: &Puzzle) -> Option<Puzzle> {
        let [(left, top), (right, bottom)] = puzzle.bounds().map(|(x, y)| (x as usize, y as usize));
        let cut = |row: &String| String::from_iter(row.chars().take(right + 2).skip(left - 1));
        Puzzle::new(&Vec::from_iter(puzzle.rows()[top - 1..=bottom + 1].iter().map(cut))).ok()
    }

    fn notation(_: &Puzzle, solution: &String, _: &[String]) -> String {
        solution.clone()
    }

    fn export(
        format: &str,
        levels: &[(&str, &Puzzle)],
        _: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        let text = match format {
            "xsb" => xsb::write(levels),
            "slc" => slc::write(levels),
            _ => return Err(format!("Sokoban levels have no format {format:?}; use xsb or slc")),
        };
        Ok(vec![(format!("sokoban.{format}"), text.into_bytes())])
    }
}

/// The levels of one file so far.
struct Collection<'a> {
    found: Found<'a, Puzzle>,
    levels: usize,
    /// A few bytes of run lengths make a huge board, so what a file unpacks to is bounded.
    cells_left: usize,
}

impl<'a> Collection<'a> {
    fn of(text: &str, found: Found<'a, Puzzle>) -> Self {
        let cells_left = text.len().saturating_mul(32).clamp(1 << 23, limits::FILE_BYTES);
        Self { found, levels: 0, cells_left }
    }

    /// Adds a level from its lines, each with its number in the file.
    fn add(
        &mut self,
        title: Option<&str>,
        start: usize,
        lines: &[(usize, &str)],
        note: Option<String>,
    ) {
        self.levels += 1;
        let name = title.map_or_else(|| self.levels.to_string(), str::to_owned);
        let (line, puzzle) = match self.level(lines) {
            Ok(puzzle) => (start, Ok(puzzle)),
            Err(Flaw { row, cause }) => (lines.get(row).map_or(start, |line| line.0), Err(cause)),
        };
        (self.found)(Reading { note, ..Reading::new(name, line, puzzle) });
    }

    /// A flaw's row is a place in `lines`.
    fn level(&mut self, lines: &[(usize, &str)]) -> Result<Puzzle, Flaw> {
        if self.cells_left == 0 {
            return Err(Flaw::new(0, "the collection is too large to hold; split the file"));
        }
        let (origins, rows): (Vec<_>, Vec<_>) =
            rows::unpack(lines, &mut self.cells_left)?.into_iter().unzip();
        let origin = |row: usize| origins.get(row).copied().unwrap_or(0);
        Puzzle::new(&rows).map_err(|flaw| Flaw { row: origin(flaw.row), ..flaw })
    }
}
