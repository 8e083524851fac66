//! Sorts the lines of a file into boards, titles and comments.

use crate::puzzle::SIDES;

/// One board of a file: the rows of a grid, or a single row that holds a whole square.
pub struct Entry<'a> {
    pub title: Option<&'a str>,
    /// Never empty.
    pub rows: Vec<Row>,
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

/// Boards repeat themselves and keep to one case, beside `o` and `x`. Words do neither.
fn is_word(text: &str) -> bool {
    let small = |letter: char| letter.is_lowercase() && !matches!(letter, 'o' | 'x');
    let capitalised =
        text.starts_with(char::is_uppercase) && text.chars().skip(1).all(char::is_lowercase);
    let lone = |&letter: &char| small(letter) && !text.contains(&format!("{letter}{letter}"));
    let has_empty_cells = text.contains("oo") || text.contains("..");
    let lone_letters = text.chars().take(64).filter(lone).count();
    !text.chars().any(is_cell)
        || (capitalised && lone_letters >= 2 - usize::from(!has_empty_cells && text.len() < 4))
}

fn classify(line: &str, in_grid: bool) -> Line<'_> {
    let line = line.trim();
    let comment = [line.find('#'), line.find(';'), line.find("//")].into_iter().flatten().min();
    let text = line[..comment.unwrap_or(line.len())].trim_end();
    let words: Vec<&str> = text.split([' ', '\t', ',']).filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let longest_row = usize::from(*SIDES.end());
    let is_board = |word: &str| {
        let doubled =
            word.as_bytes().windows(2).filter(|it| it[0] == it[1] && is_cell(it[0].into()));
        word.chars().count() > longest_row && doubled.count() >= 2 && !is_word(word)
    };
    match words[..] {
        [] if line.is_empty() => Line::Blank,
        [] => Line::Comment,
        [word] if in_grid && word.chars().count() <= longest_row => {
            Line::Row(word.chars().collect())
        }
        [word]
            if !is_word(word)
                && !is_board(word)
                && !word.ends_with(':')
                && !word.ends_with(|it: char| it.is_ascii_digit()) =>
        {
            Line::Row(word.chars().collect())
        }
        [_, _, _, ..] if words.iter().all(|word| word.len() == 1) && text.contains(is_cell) => {
            Line::Row(words.concat().chars().collect())
        }
        [moves, board] | [moves, board, _]
            if is_number(moves) && board.len() > longest_row && !is_word(board) =>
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

pub fn entries(text: &str) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    let (mut title, mut in_grid) = (None, false);
    for (text, line) in text.lines().zip(1..) {
        let kind = classify(text, in_grid);
        let was_in_grid = in_grid;
        in_grid = matches!(kind, Line::Row(_)) || (in_grid && matches!(kind, Line::Comment));
        match (kind, entries.last_mut()) {
            (Line::Blank | Line::Comment, _) => {}
            (Line::Title(text), _) => title = Some(text),
            (Line::Row(cells), Some(grid)) if was_in_grid => grid.rows.push(Row { line, cells }),
            (Line::Row(cells), _) => {
                entries.push(Entry { title: title.take(), rows: vec![Row { line, cells }] });
            }
            // Above a list of lines, a title is the file's own, or the heads of its columns.
            (Line::Board(cells), _) => {
                title = None;
                entries.push(Entry { title, rows: vec![Row { line, cells }] });
            }
        }
    }
    entries
}
