//! Layers of digit rows, with blank lines between them and a title before each further puzzle.

use std::collections::BTreeMap;

use levelmill_family::{Found, Reading, chapter::template::OPEN};

use crate::{
    design::{self, Design, Piece},
    puzzle::{Puzzle, measure},
    space, voxels,
};

/// Far more than any box has. Further rows of one puzzle are not kept.
const MOST_ROWS: usize = 2_000;

enum Line<'a> {
    /// A blank line, or a label such as "Layer 2".
    Break,
    Comment(&'a str),
    Title(&'a str),
    Row(String),
}

fn is_voxel(mark: char) -> bool {
    mark.is_ascii_digit() || mark == '.'
}

fn classify(line: &str, is_voxel: impl Fn(char) -> bool) -> Line<'_> {
    let start = ["#", ";", "//"].into_iter().filter_map(|mark| line.find(mark)).min();
    let (content, comment) = line.split_at(start.unwrap_or(line.len()));
    let marks = || content.chars().filter(|mark| !mark.is_whitespace() && *mark != ',');
    let voxels = marks().filter(|&mark| is_voxel(mark)).count();
    let others: String = marks().filter(|&mark| !is_voxel(mark)).collect();
    let is_label = ["layer", "z="].contains(&others.trim_end_matches(':').to_lowercase().as_str());
    match (voxels, others.chars().count()) {
        (0, 0) if !comment.is_empty() => {
            Line::Comment(comment.trim_start_matches(['#', ';', '/']).trim())
        }
        (0, 0) => Line::Break,
        _ if is_label => Line::Break,
        // One stray character among digits is a typo in a row, which has to be reported.
        (_, 0) | (2.., 1) => {
            Line::Row(marks().map(|mark| if mark == '.' { '0' } else { mark }).collect())
        }
        _ => Line::Title(line.trim()),
    }
}

pub(super) fn count_rows(text: &str) -> usize {
    let is_row = |line: &&str| matches!(classify(line, is_voxel), Line::Row(row) if row.len() > 1 && row.chars().all(is_voxel));
    text.lines().filter(is_row).count()
}

/// The rows of a template, layer by layer. A line of other text is kept as a row, to be reported.
pub fn template_layers(text: &str) -> Vec<Vec<String>> {
    let mut layers = vec![Vec::new()];
    for line in text.lines() {
        let last = layers.len() - 1;
        match classify(line, |mark| mark == OPEN || is_voxel(mark)) {
            Line::Break => layers.push(Vec::new()),
            Line::Row(row) => layers[last].push(row),
            Line::Title(words) if layers.iter().any(|rows| !rows.is_empty()) => {
                layers[last].push(words.into())
            }
            Line::Title(_) | Line::Comment(_) => {}
        }
    }
    layers.retain(|rows| !rows.is_empty());
    layers
}

struct Layer<'a> {
    /// The comment just above it, with its line.
    comment: Option<(usize, &'a str)>,
    rows: Vec<(usize, String)>,
}

pub(super) fn read(text: &str, found: Found<'_, Puzzle>) {
    let mut before = 0;
    let mut hand_on = |title, layers: &[Layer]| {
        let readings = close(title, layers, before);
        before += readings.len();
        readings.into_iter().for_each(&mut *found);
    };
    let (mut title, mut comment) = (None, None);
    let mut layers: Vec<Layer> = Vec::new();
    let (mut in_layer, mut rows) = (false, 0);
    for (number, line) in (1..).zip(text.lines()) {
        match classify(line, is_voxel) {
            Line::Break => in_layer = false,
            Line::Comment(words) => comment = comment.or(Some((number, words))),
            Line::Title(words) => {
                if !layers.is_empty() {
                    hand_on(title.take(), &std::mem::take(&mut layers));
                }
                (title, in_layer, rows) = (title.or(Some(words)), false, 0);
            }
            Line::Row(_) if rows >= MOST_ROWS => {}
            Line::Row(row) => {
                let comment = comment.take();
                match layers.last_mut().filter(|_| in_layer) {
                    Some(layer) => layer.rows.push((number, row)),
                    None => layers.push(Layer { comment, rows: vec![(number, row)] }),
                }
                (in_layer, rows) = (true, rows + 1);
            }
        }
    }
    if !layers.is_empty() {
        hand_on(title, &layers);
    }
}

/// The puzzle under one title, or the puzzles, if comments stand in for their titles.
fn close(title: Option<&str>, layers: &[Layer], before: usize) -> Vec<Reading<Puzzle>> {
    let mut whole = reading(title, layers, before);
    let runs: Vec<_> = layers.chunk_by(|_, next| next.comment.is_none()).collect();
    if runs.len() > 1 && runs.iter().all(|run| run.len() > 1) {
        let named = |(index, run): (usize, &&[Layer])| {
            let words = run[0].comment.map(|(_, words)| words).filter(|words| !words.is_empty());
            reading(words, run, before + index)
        };
        let split: Vec<_> = runs.iter().enumerate().map(named).collect();
        if split.iter().all(|reading| reading.puzzle.is_ok()) {
            if whole.puzzle.is_err() {
                return split;
            }
            whole.line = runs[1][0].comment.map_or(whole.line, |(line, _)| line);
            whole.puzzle = Err("this comment could begin a new puzzle or stand within one; \
                                make it a title, or remove it"
                .into());
        }
    }
    vec![whole]
}

fn reading(title: Option<&str>, layers: &[Layer], before: usize) -> Reading<Puzzle> {
    let name = title.map_or_else(|| (before + 1).to_string(), str::to_owned);
    let rows_of = |layer: &Layer| layer.rows.iter().map(|(_, row)| row.clone()).collect();
    let line = |(layer, row): (usize, usize)| layers[layer].rows[row].0;
    let layers = Vec::from_iter(layers.iter().map(rows_of));
    match (Puzzle::from_layers(&layers), large(&layers)) {
        (Ok((puzzle, digits)), _) => {
            let labels = digits.iter().map(u32::to_string).collect();
            Reading { labels, ..Reading::new(name, line((0, 0)), Ok(puzzle)) }
        }
        (_, Some((design, digits))) => design.into_reading(name, line((0, 0)), digits),
        (Err(flaw), _) => Reading::new(name, line(flaw.place), Err(flaw.cause)),
    }
}

/// Layers of two pieces or more in a box that is too large for a level, with each piece's digit.
fn large(layers: &[Vec<String>]) -> Option<(Design, Vec<u8>)> {
    let size = measure(layers, design::MOST_SIDE)
        .ok()
        .filter(|it| it.iter().any(|&side| side > voxels::MOST_SIDE))?;
    // Layers of one row are far more likely a double-spaced file.
    if size[1] == 1 && size[2] > 1 {
        return None;
    }
    let mut pieces = BTreeMap::<u8, Vec<_>>::new();
    for (at, mark) in space::points(size).zip(layers.iter().flatten().flat_map(|row| row.chars())) {
        pieces.entry(mark.to_digit(10)? as u8).or_default().push(at);
    }
    pieces.remove(&0);
    let digits = Vec::from_iter(pieces.keys().copied());
    let pieces = Vec::from_iter(pieces.into_values().map(|voxels| Piece { voxels, groups: 0 }));
    (pieces.len() > 1 && pieces.iter().all(Piece::is_joined))
        .then_some((Design { size, pieces }, digits))
}
