//! What one line of a file is: a row in any of its spellings, whole boards, a title or a comment.

use super::table;
use crate::puzzle::SIDES;

/// Far more words of a line, and rows of a grid, than any board has. Further ones are not kept.
pub const MOST_PARTS: usize = 1_000;
pub const WALL: char = '#';
pub const EMPTY: &str = ".0_-";
const BARS: [char; 3] = ['|', '│', '║'];
const RULES: &str = "+-=_|─═│║┌┐└┘╔╗╚╝├┤┬┴┼ \t";
const EXIT_MARKS: [&str; 11] = ["exit", "==>", "-->", "<--", "=>", "->", "<=", "<-", ">", "→", "←"];

#[derive(Default)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<char>,
    /// A mark, or a gap in the frame, stands at its right end.
    pub has_exit: bool,
    /// What stands within its frame, if it has one. There a space may be an empty cell.
    pub inner: Option<Vec<char>>,
}

impl Row {
    pub fn of(text: &str, line: usize) -> Self {
        Self { line, cells: text.chars().collect(), ..Self::default() }
    }
}

pub enum Line<'a> {
    Blank,
    /// Or a line of a frame.
    Comment,
    Title(&'a str),
    Row(Row),
    Boards(Vec<&'a str>),
}

pub fn is_cell(cell: char) -> bool {
    cell.is_ascii_alphabetic() || cell == '.'
}

fn may_be_cell(cell: char) -> bool {
    is_cell(cell) || cell == WALL || EMPTY.contains(cell)
}

/// A word of another script, or one like "Easy", whose small letters make no panels.
fn is_word(text: &str) -> bool {
    let is_lone =
        |&letter: &char| !matches!(letter, 'o' | 'x') && text.matches(letter).count() == 1;
    let rest = text.chars().skip(1).take(64);
    let capitalised = text.starts_with(char::is_uppercase) && rest.clone().all(char::is_lowercase);
    !text.contains(is_cell) || (capitalised && rest.filter(is_lone).count() >= 2)
}

/// Longer than a row with its frame, or a square of 3×3, and with the runs of equal letters that
/// panels and empty cells make.
pub fn is_board(word: &str) -> bool {
    let runs = word.as_bytes().windows(2).filter(|it| it[0] == it[1] && may_be_cell(it[0].into()));
    let is_square = || SIDES.into_iter().any(|side| usize::from(side * side) == word.len());
    word.chars().count() > usize::from(*SIDES.end())
        && runs.count() >= 2
        && !is_word(word)
        && (is_square() || !word.starts_with(WALL))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| it.is_whitespace() || table::MARKS.contains(it))
        .filter(|it| !it.is_empty())
}

/// A comment, a fence of Markdown, or the line by which a spreadsheet names its separator.
fn is_aside(line: &str) -> bool {
    [";", "```", "sep="].iter().any(|start| line.starts_with(start))
}

/// A `#` that begins a word begins a comment, unless it can be a wall.
pub fn uncommented(line: &str) -> &str {
    let line = line.trim();
    let line = if is_aside(line) { "" } else { line.split("//").next().unwrap_or(line) };
    let offset = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    let (mut lone_wall, mut is_spaced) = (None, true);
    for (word, number) in words(line).zip(0..) {
        let is_mark = EXIT_MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(word));
        is_spaced &= word.chars().count() == 1 || (is_mark && number >= 3);
        let foreign = word.chars().filter(|&it| !may_be_cell(it) && it != '>').count();
        let is_row = number == 0 && word.len() >= 3 && foreign <= usize::from(word.contains(".."));
        let start = match lone_wall {
            _ if is_spaced => None,
            Some(start) => Some(start),
            None => (word.starts_with(WALL) && !is_row && !is_board(word)).then(|| offset(word)),
        };
        if let Some(start) = start {
            return line[..start].trim_end();
        } else if word == "#" && lone_wall != Some(0) {
            lone_wall = Some(offset(word));
        }
    }
    if is_spaced && words(line).count() < 3 {
        &line[..lone_wall.unwrap_or(line.len())]
    } else {
        line
    }
    .trim_end()
}

fn without_exit(mut text: &str) -> (&str, bool) {
    let whole = text.len();
    for mark in EXIT_MARKS {
        let start = text.len().saturating_sub(mark.len());
        if start > 0 && text.get(start..).is_some_and(|end| end.eq_ignore_ascii_case(mark)) {
            text = text[..start].trim_end();
        }
    }
    (text, text.len() < whole)
}

fn row(text: &str, in_grid: bool) -> Option<Row> {
    let (text, has_exit) = without_exit(text);
    if let Some(inner) = text.strip_prefix(BARS) {
        let (inner, is_open) = inner.strip_suffix(BARS).map_or((inner, true), |it| (it, false));
        let inner = Vec::from_iter(inner.replace(BARS, " ").chars().take(MOST_PARTS));
        let cells = inner.iter().copied().filter(|it| !it.is_whitespace()).collect();
        return Some(Row { line: 0, cells, has_exit: has_exit || is_open, inner: Some(inner) });
    }
    let words = Vec::from_iter(words(text).take(MOST_PARTS));
    let is_bare =
        |word: &str| word.len() >= 3 && word.chars().all(|it| it == WALL || EMPTY.contains(it));
    let is_heading = |word: &str| {
        let stem = word.trim_end_matches('0');
        is_word(stem) || stem.ends_with(|it: char| it == ':' || it.is_ascii_digit())
    };
    let is_row = match words[..] {
        [word] => in_grid || is_bare(word) || !is_heading(word),
        [_, _, _, ..] => {
            words.iter().all(|word| word.len() == 1)
                && (text.contains(is_cell) || is_bare(&words.concat()))
        }
        _ => false,
    };
    is_row.then(|| Row { cells: words.concat().chars().collect(), has_exit, ..Row::default() })
}

pub fn classify(line: &str, in_grid: bool) -> Line<'_> {
    let (line, text) = (line.trim(), uncommented(line));
    let is_rule = text.chars().all(|it| RULES.contains(it))
        && text.contains(|it: char| !"-_ \t".contains(it) && !BARS.contains(&it));
    if words(text).next().is_none() || is_rule {
        return if is_rule || line.starts_with(['#', '/']) || is_aside(line) {
            Line::Comment
        } else {
            Line::Blank
        };
    }
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let boards = match Vec::from_iter(words(text).take(4))[..] {
        _ if text.starts_with(BARS) && words(text).all(|word| word.len() < 16) => Vec::new(),
        [moves, board, states]
            if is_number(moves) && is_number(states) && board.contains(is_cell) =>
        {
            vec![board]
        }
        _ => words(text).filter(|word| is_board(word)).collect(),
    };
    if boards.is_empty() {
        return row(text, in_grid).map_or(Line::Title(text.trim_end_matches(':')), Line::Row);
    }
    // Beside a board, a long name with double letters is no second one.
    let is_square =
        |word: &&str| SIDES.into_iter().any(|side| usize::from(side * side) == word.len());
    let longest = boards.iter().map(|word| word.len()).max().unwrap_or(0);
    let is_like_it =
        |word: &&str| 4 * word.len() >= 3 * longest || (is_square(word) && word.contains("AA"));
    Line::Boards(boards.into_iter().filter(is_like_it).collect())
}
