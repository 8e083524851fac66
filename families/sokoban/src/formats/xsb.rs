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

/// The lines, with those from `Comment:` to `Comment-End:` blank: they may look like anything. It
/// also gives the first line of each such comment that has a board in it.
fn lines(text: &str) -> (Vec<&str>, Vec<usize>) {
    let (mut lines, mut hidden) = (Vec::from_iter(text.lines()), Vec::new());
    let mut opened = None;
    for at in 0..lines.len() {
        let Some((key, value)) = titles::field(lines[at]) else { continue };
        match key.to_ascii_lowercase().replace(['_', ' '], "-").replace("ts", "t").as_str() {
            "comment" => opened = Some((at, value.is_empty())),
            "comment-end" => {
                let (start, is_block) = opened.take().unwrap_or((at, true));
                let has_board = !boards(&lines[start..at]).is_empty();
                // A comment with text on its first line may well have ended there.
                if is_block || !has_board {
                    hidden.extend(has_board.then_some(start));
                    lines[start..at].fill("Comment:");
                }
            }
            _ => {}
        }
    }
    (lines, hidden)
}

fn has_pieces(line: &str) -> bool {
    without_comment(line).chars().filter_map(usual_symbol).any(|symbol| !"# ".contains(symbol))
}

fn has_player(line: &str) -> bool {
    without_comment(line).chars().filter_map(usual_symbol).any(|symbol| "@+".contains(symbol))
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
            // With `|` for the ends of rows, each line may be a level of its own.
            let is_whole = |line: &&str| without_comment(line).matches('|').count() >= 2;
            let players = lines[board.clone()].iter().filter(|line| has_player(line)).count();
            if players > 1 && lines[board.clone()].iter().all(is_whole) {
                boards.extend(board.map(|at| at..at + 1));
            } else {
                boards.push(board);
            }
        }
    }
    boards
}

pub(super) fn recognise(text: &str) -> usize {
    let (lines, _) = lines(text);
    let rows = |board: Range<usize>| board.len() + lines[board.start].matches('|').count();
    boards(&lines).into_iter().map(rows).sum()
}

pub(super) fn read(text: &str, found: Found<'_, Puzzle>) {
    let ((lines, hidden), mut collection) = (lines(text), Collection::of(text, found));
    let (boards, mut hidden) = (boards(&lines), hidden.into_iter().peekable());
    for (number, title) in titles::of(&lines, &boards).into_iter().enumerate() {
        let (board, next) = (boards[number].clone(), boards.get(number + 1));
        let rows: Vec<_> = board.clone().map(|at| (at + 1, without_comment(lines[at]))).collect();
        let near = std::iter::from_fn(|| hidden.next_if(|&at| next.is_none_or(|it| at < it.start)));
        let note =
            near.min().map(|at| format!("a board in the comment from line {} is left out", at + 1));
        collection.add(title, board.start + 1, &rows, note);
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
