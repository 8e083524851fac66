//! Sorts the lines of a file into boards, titles and comments.

use std::iter::Peekable;

use super::legend;
use crate::puzzle::SIDES;

/// Far more words of a line, and rows of a grid, than any board has. Further ones are not kept.
const MOST_PARTS: usize = 1_000;

/// One board of a file: the rows of a grid, or a single row that holds a whole square.
pub struct Entry {
    pub title: Option<String>,
    /// Never empty.
    pub rows: Vec<Row>,
    /// The lines about its panels.
    pub legend: Vec<Row>,
}

pub struct Row {
    pub line: usize,
    pub cells: Vec<char>,
}

enum Line<'a> {
    Blank,
    Comment,
    Title(&'a str),
    Row(Vec<char>),
    Board(Vec<char>),
}

fn is_cell(cell: char) -> bool {
    cell.is_ascii_alphabetic() || cell == '.'
}

/// A word of another script, or one like "Easy", whose small letters make no panels.
fn is_word(text: &str) -> bool {
    let is_lone =
        |&letter: &char| !matches!(letter, 'o' | 'x') && text.matches(letter).count() == 1;
    let rest = text.chars().skip(1).take(64);
    let capitalised = text.starts_with(char::is_uppercase) && rest.clone().all(char::is_lowercase);
    !text.contains(is_cell) || (capitalised && rest.filter(is_lone).count() >= 2)
}

fn is_longer_than_a_row(word: &str) -> bool {
    word.chars().count() > usize::from(*SIDES.end())
}

/// Long, and with the runs of equal letters that panels and empty cells make.
fn is_board(word: &str) -> bool {
    let runs = word.as_bytes().windows(2).filter(|it| it[0] == it[1] && is_cell(it[0].into()));
    is_longer_than_a_row(word) && runs.count() >= 2 && !is_word(word)
}

fn uncommented(line: &str) -> &str {
    let line = line.trim();
    let comment = [line.find('#'), line.find(';').filter(|&at| at == 0), line.find("//")];
    line[..comment.into_iter().flatten().min().unwrap_or(line.len())].trim_end()
}

fn classify(line: &str, in_grid: bool) -> Line<'_> {
    let (line, text) = (line.trim(), uncommented(line));
    let parts = text.split(|it: char| it.is_whitespace() || matches!(it, ',' | ';' | '"'));
    let words: Vec<&str> = parts.filter(|word| !word.is_empty()).take(MOST_PARTS).collect();
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_heading =
        |word: &str| is_word(word) || word.ends_with(|it: char| it == ':' || it.is_ascii_digit());
    match words[..] {
        [] if line.starts_with(['#', ';', '/']) => Line::Comment,
        [] => Line::Blank,
        [word] if is_board(word) => Line::Board(word.chars().collect()),
        [word] if in_grid || !is_heading(word) => Line::Row(word.chars().collect()),
        [_, _, _, ..] if words.iter().all(|word| word.len() == 1) && text.contains(is_cell) => {
            Line::Row(words.concat().chars().collect())
        }
        [moves, board, states]
            if is_number(moves) && is_number(states) && board.contains(is_cell) =>
        {
            Line::Board(board.chars().collect())
        }
        _ => match words.iter().find(|word| is_board(word)) {
            Some(board) => Line::Board(board.chars().collect()),
            None => Line::Title(text.trim_end_matches(':')),
        },
    }
}

pub fn recognise(text: &str) -> usize {
    let looks_right = |line: &&str| match classify(line, false) {
        Line::Row(cells) | Line::Board(cells) => {
            cells.len() >= usize::from(*SIDES.start()) && cells.into_iter().all(is_cell)
        }
        _ => false,
    };
    text.lines().filter(looks_right).count()
}

pub fn entries(text: &str) -> impl Iterator<Item = Entry> {
    let mut lines = text.lines().zip(1..).peekable();
    std::iter::from_fn(move || {
        let mut title = None;
        let mut rows = loop {
            let (text, line) = lines.next()?;
            match classify(text, false) {
                Line::Blank | Line::Comment => {}
                Line::Title(text) => title = Some(text.to_owned()),
                Line::Row(cells) => break vec![Row { line, cells }],
                // Above a list of lines, a title is the file's own, or the heads of its columns.
                Line::Board(cells) => {
                    let rows = vec![Row { line, cells }];
                    return Some(Entry {
                        title: None,
                        legend: take_legend(&mut lines, &rows),
                        rows,
                    });
                }
            }
        };
        while let Some(&(text, line)) = lines.peek() {
            match classify(text, true) {
                _ if legend::is_note(text) => break,
                Line::Row(cells) if rows.len() < MOST_PARTS => rows.push(Row { line, cells }),
                Line::Row(_) | Line::Comment => {}
                _ => break,
            }
            lines.next();
        }
        let mut entry = Entry { title, legend: take_legend(&mut lines, &rows), rows };
        entry.lift_title();
        Some(entry)
    })
}

/// A line that names one of the board's panels and has a typo is still taken, to be reported,
/// unless it stands apart from the board or above another: then it is a title.
fn take_legend<'a>(
    lines: &mut Peekable<impl Iterator<Item = (&'a str, usize)> + Clone>,
    rows: &[Row],
) -> Vec<Row> {
    let (mut legend, mut is_apart) = (Vec::new(), false);
    while let Some(&(whole, line)) = lines.peek() {
        let text = uncommented(whole);
        let names_a_panel = legend::split(text)
            .is_some_and(|(letter, _)| rows.iter().any(|row| row.cells.contains(&letter)));
        let is_title = || {
            let below = lines.clone().nth(1).map(|(below, _)| classify(below, false));
            is_apart || matches!(below, Some(Line::Row(_) | Line::Board(_)))
        };
        if text.is_empty() {
            is_apart |= whole.trim().is_empty();
        } else if legend::is_note(text) || (names_a_panel && !is_title()) {
            is_apart = false;
            legend.extend(
                (legend.len() < MOST_PARTS).then(|| Row { line, cells: text.chars().collect() }),
            );
        } else {
            break;
        }
        lines.next();
    }
    legend
}

/// A template is one board, so every line is a row or about a panel.
pub fn template(text: &str) -> Option<Entry> {
    let lines =
        text.lines().zip(1..).map(|(text, line)| (text.split("//").next().unwrap_or(text), line));
    let (legend, rows): (Vec<_>, Vec<_>) =
        lines.filter(|(text, _)| !text.trim().is_empty()).partition(|(text, _)| text.contains(':'));
    let row = |&(text, line): &(&str, usize)| Row {
        line,
        cells: text.split_whitespace().flat_map(str::chars).collect(),
    };
    let note =
        |&(text, line): &(&str, usize)| Row { line, cells: uncommented(text).chars().collect() };
    let (rows, legend) = (Vec::from_iter(rows.iter().map(row)), legend.iter().map(note).collect());
    (!rows.is_empty()).then_some(Entry { title: None, rows, legend })
}

impl Entry {
    /// A word that could be a row is a title after all, if it stands above a square of another width.
    fn lift_title(&mut self) {
        let [first, rest @ ..] = &self.rows[..] else { return };
        let is_square = rest.len() >= 3 && rest.iter().all(|row| row.cells.len() == rest.len());
        if is_square && first.cells.len() != rest.len() && !first.cells.contains(&'.') {
            self.title = Some(self.rows.remove(0).cells.into_iter().collect());
        }
    }
}
