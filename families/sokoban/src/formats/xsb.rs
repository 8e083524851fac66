//! XSB and SOK: boards with free text between them.

use std::ops::Range;

use levelmill_family::Found;

use super::{Collection, titles};
use crate::puzzle::{Puzzle, usual_symbol};

/// A line with more foreign symbols than this is text, not a row with a typo.
const MOST_TYPOS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Walls and other board symbols.
    Row,
    /// Part of a board if it touches one: a row with a wrong symbol.
    Typo,
    /// Part of a board if it lies within one.
    Filler,
    Text,
}

fn without_comment(line: &str) -> &str {
    line.split_once(';').map_or(line, |(row, _)| row)
}

fn kind(line: &str) -> Kind {
    let line = without_comment(line).trim();
    let is_foreign = |symbol: &char| {
        usual_symbol(*symbol).is_none() && !matches!(symbol, '0'..='9' | '(' | ')' | '|' | '\t')
    };
    let (typos, walls) = (line.chars().filter(is_foreign).count(), line.matches('#').count());
    let walled = line.starts_with('#') && line.ends_with('#');
    // "#12" and "#3 (b)" are titles, while "12#" and "#2-#|4#" are rows.
    let is_number = line.ends_with(|last: char| last.is_ascii_digit())
        || (walls == 1 && line.starts_with('#') && line.contains(|it: char| it.is_ascii_digit()));
    match typos {
        _ if line.is_empty() => Kind::Text,
        0 if walls > 0 && !is_number => Kind::Row,
        0 if !is_number => Kind::Filler,
        1..=MOST_TYPOS if walled => Kind::Typo,
        _ if walls > 3 && typos * 8 <= line.len() && line.contains('|') => Kind::Row,
        _ if walled => Kind::Filler,
        _ => Kind::Text,
    }
}

/// The lines, with those from `Comment:` to `Comment-End:` blank: they may look like anything.
fn lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    let mut opened = None;
    for at in 0..lines.len() {
        match titles::field(lines[at]).map(|(key, _)| key.to_ascii_lowercase()).as_deref() {
            Some("comment") => opened = Some(at),
            Some("comment-end" | "comment_end") => {
                lines[opened.take().unwrap_or(at)..at].fill("Comment:")
            }
            _ => {}
        }
    }
    lines
}

fn has_pieces(line: &str) -> bool {
    without_comment(line).chars().filter_map(usual_symbol).any(|symbol| !"# ".contains(symbol))
}

/// The lines of each board.
fn boards(lines: &[&str]) -> Vec<Range<usize>> {
    let kinds: Vec<_> = lines.iter().map(|line| kind(line)).collect();
    let (mut boards, mut start) = (Vec::new(), 0);
    for run in kinds.split(|&kind| kind == Kind::Text) {
        let mut rows =
            (start..).zip(run).filter(|(_, kind)| **kind != Kind::Filler).map(|(at, _)| at);
        start += run.len() + 1;
        let Some(mut first) = rows.next() else { continue };
        let mut last = rows.last().unwrap_or(first);
        // A first or last row that has a typo and is mostly not wall is a title, such as "# A #".
        let is_title = |at: usize| {
            kinds[at] == Kind::Typo && lines[at].matches('#').count() * 2 < lines[at].trim().len()
        };
        first += usize::from(is_title(first));
        last -= usize::from(last > first && is_title(last));
        let board = first..last + 1;
        let is_board = board.len() > 2
            || lines[board.clone()].iter().any(|line| line.contains(['|', '@', '$']));
        // Rules and banners drawn in `#` have no pieces.
        if is_board && board.clone().any(|at| kinds[at] != Kind::Filler && has_pieces(lines[at])) {
            boards.push(board);
        }
    }
    boards
}

pub(super) fn recognise(text: &str) -> usize {
    let lines = lines(text);
    let rows = |board: Range<usize>| board.len() + lines[board.start].matches('|').count();
    boards(&lines).into_iter().map(rows).sum()
}

pub(super) fn read(text: &str, found: Found<'_, Puzzle>) {
    let (lines, mut collection) = (lines(text), Collection::of(text, found));
    let boards = boards(&lines);
    for (board, title) in boards.iter().zip(titles::of(&lines, &boards)) {
        let rows: Vec<_> = board.clone().map(|at| (at + 1, without_comment(lines[at]))).collect();
        collection.add(title, board.start + 1, &rows);
    }
}

pub(super) fn write(levels: &[(&str, &Puzzle)]) -> String {
    let level = |(title, puzzle): &(&str, &Puzzle)| {
        // A blank row would end the board.
        let rows = puzzle.rows().iter().map(|row| if row.is_empty() { "-" } else { row });
        let board = rows.collect::<Vec<_>>().join("\n");
        format!("; {title}\n\n{board}\nTitle: {title}\n\n")
    };
    levels.iter().map(level).collect()
}
