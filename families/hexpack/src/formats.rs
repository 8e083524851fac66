//! Boards as text: a line for each row, and in it a dot or a heading for each cell.

use levelmill_family::{Export, Formats, Found, Reading};
use levelmill_kit::text::printable;

use crate::{
    Hexpack,
    grid::{Cell, Grid, Heading},
    puzzle::{Piece, Puzzle},
    rules::Move,
};

const DOTS: [char; 2] = ['.', '·'];

/// The words of a row. Dots and arrows need no space between them.
fn words(row: &str) -> impl Iterator<Item = &str> {
    let stands_alone =
        |c| DOTS.contains(&c) || Heading::ALL.iter().any(|heading| heading.arrow() == c);
    // Editors add variation selectors to arrows.
    row.split(|c: char| c.is_whitespace() || matches!(c, '\u{fe0e}' | '\u{fe0f}'))
        .flat_map(move |word| word.split_inclusive(stands_alone))
        .flat_map(move |part| {
            let (letters, mark) = part.split_at(part.find(stands_alone).unwrap_or(part.len()));
            [letters, mark]
        })
        .filter(|word| !word.is_empty())
}

/// What a word puts on its cell, if it is a cell at all.
fn content(word: &str) -> Option<Option<Heading>> {
    if word.starts_with(DOTS) {
        return Some(None);
    }
    let means = |heading: &Heading| {
        word.eq_ignore_ascii_case(heading.name()) || word.starts_with(heading.arrow())
    };
    Heading::ALL.into_iter().find(means).map(Some)
}

/// A row with a typo still counts as one, so that the error can name it.
fn looks_like_row(line: &str) -> bool {
    let cells = words(line).filter(|word| content(word).is_some()).count();
    let opens_well = words(line).next().and_then(content).is_some();
    cells >= 2 && opens_well && 2 * cells > words(line).count()
}

/// The lines that make one board, with their numbers.
#[derive(Default)]
struct Block<'a> {
    title: Option<&'a str>,
    rows: Vec<(usize, &'a str)>,
    /// The cells in the first row.
    side: usize,
}

impl Block<'_> {
    fn is_complete(&self) -> bool {
        self.rows.len() + 1 == 2 * self.side
            && self.rows.last().is_some_and(|(_, row)| words(row).count() == self.side)
    }

    fn puzzle(&self) -> Result<Puzzle, (usize, String)> {
        let (first, side) = (self.rows[0].0, self.side);
        let grid = Grid::new(side as u64 - 1).ok_or_else(|| {
            (first, format!("a board's first row has 3 to 7 cells, rim included, not {side}"))
        })?;
        let mut pieces = Vec::new();
        for (cells, &(line, row)) in grid.rows().zip(&self.rows) {
            if let Some(word) = words(row).find(|word| content(word).is_none()) {
                let word = printable(&word.chars().take(20).collect::<String>());
                let known = "a dot, an arrow, or E, SE, SW, W, NW or NE with a space between";
                return Err((line, format!("`{word}` is no cell; write {known}")));
            }
            let (has, needs) = (words(row).count(), cells.clone().count());
            if has != needs {
                let cause = format!(
                    "this row has {has} cells; under a first row of {side} it needs {needs}"
                );
                return Err((line, cause));
            }
            let piece = |(cell, word)| Some(Piece { cell, heading: content(word)?? });
            pieces.extend(cells.zip(words(row)).filter_map(piece));
        }
        let (has, needs) = (self.rows.len(), 2 * side - 1);
        if has != needs {
            let cause =
                format!("a board with {side} cells in its first row has {needs} rows, not {has}");
            return Err((first, cause));
        }
        Puzzle::new(grid, pieces).map_err(|cause| (first, cause))
    }
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut block) = (Vec::new(), Block::default());
    let mut after_blank = false;
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.starts_with(['#', ';']) {
            continue;
        }
        let row = line.split(['#', ';']).next().unwrap_or_default();
        let unfinished = !block.rows.is_empty() && block.rows.len() + 1 < 2 * block.side;
        let is_row =
            looks_like_row(row) || (unfinished && words(row).any(|word| content(word).is_some()));
        if !block.rows.is_empty() && (!is_row || block.is_complete()) {
            blocks.push(std::mem::take(&mut block));
        }
        if is_row {
            if block.rows.is_empty() {
                block.side = words(row).count();
            }
            block.rows.push((number, row));
        } else if !line.is_empty() {
            let labelled =
                line.split_once(':').filter(|(key, _)| key.eq_ignore_ascii_case("title"));
            // Else the first line of the nearest paragraph, so a file's heading names no board.
            let earlier = block.title.filter(|_| !after_blank);
            block.title = labelled.map(|(_, title)| title.trim()).or(earlier).or(Some(line));
        }
        after_blank = line.is_empty();
    }
    blocks.extend((!block.rows.is_empty()).then_some(block));
    blocks
}

/// Rows of cells that are each `width` characters wide, set off as on the board.
pub fn lay_out(grid: Grid, width: usize, show: impl Fn(Cell) -> String) -> Vec<String> {
    let line = |(y, cells): (i32, _)| {
        let indent = " ".repeat(y.abs_diff(grid.radius()) as usize * width / 2);
        Iterator::fold(cells, indent, |line, cell| line + &format!("{:width$}", show(cell)))
    };
    (0..).zip(grid.rows()).map(line).collect()
}

fn write(puzzle: &Puzzle) -> String {
    let show = |cell| match puzzle.piece_at(cell) {
        Some(piece) => puzzle.pieces()[piece].heading.name().to_uppercase(),
        None => ".".into(),
    };
    lay_out(puzzle.grid(), 4, show).iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

impl Formats for Hexpack {
    const TELLTALE: &'static str = "rows that grow or shrink by one cell";
    const EXPORTS: &'static [Export] = &[Export {
        name: "hexpack",
        help: "Hexpack boards as rows of headings, which `solve` and authored chapters read",
        options: &[],
    }];

    /// No other family's rows grow or shrink by one cell each.
    fn recognise(text: &str) -> usize {
        let is_hexagonal = |block: &&Block<'_>| {
            let widths: Vec<_> = block.rows.iter().map(|(_, row)| words(row).count()).collect();
            let stepped = widths.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) == 1).count();
            let spaced = block
                .rows
                .iter()
                .any(|(_, row)| !row.is_ascii() || row.trim().contains([' ', '\t']));
            stepped > 0 && (spaced || block.puzzle().is_ok())
        };
        blocks(text).iter().filter(is_hexagonal).map(|block| block.rows.len()).sum()
    }

    fn read_each(text: &str, found: Found<'_, Puzzle>) {
        let reading = |(block, position): (&Block<'_>, usize)| {
            let title = block.title.filter(|title| !title.is_empty());
            let puzzle = block.puzzle();
            Reading::new(
                title.map_or_else(|| position.to_string(), str::to_owned),
                puzzle.as_ref().err().map_or(block.rows[0].0, |(line, _)| *line),
                puzzle.map_err(|(_, cause)| cause),
            )
        };
        blocks(text).iter().zip(1..).map(reading).for_each(found);
    }

    fn write(puzzle: &Puzzle) -> Option<String> {
        Some(write(puzzle))
    }

    fn notation(_: &Puzzle, solution: &Vec<Move>, _: &[String]) -> String {
        solution.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
    }

    fn export(
        format: &str,
        levels: &[(&str, &Puzzle)],
        _: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        if format != Self::EXPORTS[0].name {
            return Err(format!("hexpack has no format `{}`", printable(format)));
        }
        let board =
            |(title, puzzle): &(&str, &Puzzle)| format!("Title: {title}\n{}", write(puzzle));
        let boards: Vec<_> = levels.iter().map(board).collect();
        Ok(vec![("hexpack.txt".into(), boards.join("\n").into_bytes())])
    }
}
