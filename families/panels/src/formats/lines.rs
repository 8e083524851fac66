//! Sorts the lines of a file into boards, with their titles and legends.

use std::{collections::VecDeque, iter::Peekable};

use super::{
    Flaw, board, grid, legend,
    row::{Line, MOST_PARTS, Row, classify, is_cell, uncommented},
    table,
};
use crate::puzzle::SIDES;

/// One board of a file: the rows of a grid, or a single row that holds a whole square.
#[derive(Default)]
pub struct Entry {
    pub title: Option<String>,
    /// Never empty.
    pub rows: Vec<Row>,
    /// The lines about its panels.
    pub legend: Vec<Row>,
    /// The letter that the file gives for its lids.
    pub lid: Option<char>,
    /// For a list of vehicles: what it calls the panels, how it was read, and what is wrong.
    pub names: Vec<String>,
    pub note: Option<String>,
    pub flaw: Option<Flaw>,
}

/// A board that can be read counts with its frame, which other families' boards have too.
pub fn recognise(text: &str) -> usize {
    let looks_right = |row: &&Row| {
        row.cells.len() >= usize::from(*SIDES.start())
            && row.inner.is_none()
            && row.cells.iter().copied().all(is_cell)
    };
    let lines = |entry: Entry| match (board::read(&entry), &entry.rows[..]) {
        (Ok(_), [first, .., last]) => (last.line - first.line + 1).max(entry.rows.len()) + 2,
        (Ok(_), _) => 1,
        _ => entry.rows.iter().filter(looks_right).count() + usize::from(entry.flaw.is_some()),
    };
    entries(text).map(lines).sum()
}

pub fn entries(text: &str) -> impl Iterator<Item = Entry> {
    Entries {
        lines: text.lines().zip(1..).peekable(),
        waiting: VecDeque::new(),
        header: None,
        lid: None,
    }
}

struct Entries<'a, Lines: Iterator> {
    lines: Peekable<Lines>,
    /// The further boards of a line.
    waiting: VecDeque<(&'a str, usize)>,
    /// The heads of the columns of a table of boards.
    header: Option<&'a str>,
    lid: Option<char>,
}

impl<'a, Lines: Iterator<Item = (&'a str, usize)> + Clone> Iterator for Entries<'a, Lines> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let mut title = None;
        loop {
            if let Some((board, line)) = self.waiting.pop_front() {
                return Some(self.entry(None, vec![Row::of(board, line)]));
            }
            let &(text, line) = self.lines.peek()?;
            if let Some(columns) = table::vehicle_columns(text) {
                // A row of a spreadsheet is no title.
                let title =
                    title.filter(|it: &&str| !it.contains(table::SEPARATORS)).map(str::to_owned);
                return Some(Entry {
                    title,
                    ..table::vehicles(&mut self.lines, columns, self.lid)
                });
            }
            self.lines.next();
            match classify(text, false) {
                _ if named_lid(text).is_some() => self.lid = named_lid(text),
                Line::Blank | Line::Comment => {}
                Line::Title(text) => title = Some(text),
                Line::Row(first) => {
                    let rows = self.grid(Row { line, ..first });
                    if let Some(word) = rows.first().filter(|_| self.is_lone_title(&rows)) {
                        title = Some(uncommented(text)).filter(|_| word.line == line).or(title);
                    } else if !rows.is_empty() {
                        let mut entry = self.entry(title.map(str::to_owned), rows);
                        entry.lift_title();
                        return Some(entry);
                    }
                }
                Line::Boards(boards) => match boards[..] {
                    [board] => return Some(self.on_one_line(text, Row::of(board, line), title)),
                    _ => self.waiting.extend(boards.into_iter().map(|board| (board, line))),
                },
            }
        }
    }
}

impl<'a, Lines: Iterator<Item = (&'a str, usize)> + Clone> Entries<'a, Lines> {
    fn entry(&mut self, title: Option<String>, rows: Vec<Row>) -> Entry {
        let legend =
            if self.waiting.is_empty() { take_legend(&mut self.lines, &rows) } else { Vec::new() };
        Entry { title, legend, rows, lid: self.lid, ..Entry::default() }
    }

    fn grid(&mut self, first: Row) -> Vec<Row> {
        let mut rows = vec![first];
        while let Some(&(text, line)) = self.lines.peek() {
            match classify(text, true) {
                _ if legend::is_note(text) || named_lid(text).is_some() => break,
                Line::Row(row) if rows.len() < MOST_PARTS => rows.push(Row { line, ..row }),
                Line::Row(_) | Line::Comment => {}
                _ => break,
            }
            self.lines.next();
        }
        grid::settled(rows)
    }

    fn is_board_next(&self) -> bool {
        let mut lines = self.lines.clone().map(|(text, _)| classify(text, false));
        matches!(lines.find(|it| !matches!(it, Line::Blank | Line::Comment)), Some(Line::Boards(_)))
    }

    /// Whether what could be a row is one word above a board on one line.
    fn is_lone_title(&self, rows: &[Row]) -> bool {
        matches!(rows, [only] if only.cells.iter().all(|it| it.is_alphabetic()))
            && self.is_board_next()
    }

    /// Above a list of lines, a title is the file's own, or the heads of its columns.
    fn on_one_line(&mut self, text: &str, row: Row, title: Option<&'a str>) -> Entry {
        if title.is_some() {
            self.header = title.filter(|title| table::is_header(title));
        }
        let name = table::name(uncommented(text), &String::from_iter(&row.cells), self.header);
        let mut entry = self.entry(name, vec![row]);
        if entry.title.is_none() && self.header.is_none() && !self.is_board_next() {
            entry.title = title.map(str::to_owned);
        }
        entry
    }
}

/// The letter of a line such as `lid: X`.
fn named_lid(text: &str) -> Option<char> {
    let (key, value) = text.split_once(':')?;
    let letter = key.trim().eq_ignore_ascii_case("lid").then(|| uncommented(value).parse().ok())?;
    letter.filter(char::is_ascii_alphabetic)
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
            is_apart || matches!(below, Some(Line::Row(_) | Line::Boards(_)))
        };
        if text.is_empty() {
            is_apart |= whole.trim().is_empty();
        } else if legend::is_note(text) || (names_a_panel && !is_title()) {
            is_apart = false;
            legend.extend((legend.len() < MOST_PARTS).then(|| Row::of(text, line)));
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
    let row =
        |&(text, line): &(&str, usize)| Row::of(&String::from_iter(text.split_whitespace()), line);
    let note = |&(text, line): &(&str, usize)| Row::of(uncommented(text), line);
    let (rows, legend) = (Vec::from_iter(rows.iter().map(row)), legend.iter().map(note).collect());
    (!rows.is_empty()).then_some(Entry { rows, legend, ..Entry::default() })
}

impl Entry {
    pub fn broken(flaw: Flaw) -> Self {
        Self { rows: vec![Row::of("", flaw.0)], flaw: Some(flaw), ..Self::default() }
    }

    /// A word that could be a row is a title after all, if it stands above a square of another width.
    fn lift_title(&mut self) {
        let [first, rest @ ..] = &self.rows[..] else { return };
        let is_square = rest.len() >= 3 && rest.iter().all(|row| row.cells.len() == rest.len());
        if is_square && first.cells.len() != rest.len() && !first.cells.contains(&'.') {
            self.title = Some(self.rows.remove(0).cells.into_iter().collect());
        }
    }
}
