//! From the lines of a board to its rows: run lengths, groups, `|` and indentation.

use crate::puzzle::{Flaw, MOST_SIDE};

/// The most symbols that one line can stand for: a whole board, and as much again of padding.
const MOST_SYMBOLS: usize = 2 * MOST_SIDE * (MOST_SIDE + 1);

/// Each row, with the place in `lines` that it comes from. The work is taken off `cells_left`,
/// even for a board that turns out to be broken.
pub(super) fn unpack(
    lines: &[(usize, &str)],
    cells_left: &mut usize,
) -> Result<Vec<(usize, String)>, Flaw> {
    // Tabs that indent every line alike say nothing about the board.
    let tabs = |line: &str| line.len() - line.trim_start_matches('\t').len();
    let indent = lines.iter().map(|(_, line)| tabs(line)).min().unwrap_or(0);
    let mut rows = Vec::new();
    for (origin, (_, line)) in lines.iter().enumerate() {
        let line = expand(line[indent..].trim_end(), cells_left)
            .map_err(|cause| Flaw::new(origin, cause))?;
        let line = line.strip_suffix('|').unwrap_or(&line);
        rows.extend(line.split('|').map(|row| (origin, row.to_owned())));
        if rows.len() > MOST_SIDE {
            break;
        }
    }
    // Short rows are padded to the longest.
    let width = rows.iter().map(|(_, row)| row.len()).max().unwrap_or(0);
    *cells_left = cells_left.saturating_sub(width.min(MOST_SIDE) * rows.len().min(MOST_SIDE));
    Ok(rows)
}

/// `3#2($-)` is `###$-$-`.
fn expand(line: &str, cells_left: &mut usize) -> Result<String, String> {
    let too_large = || format!("the board is larger than {MOST_SIDE}×{MOST_SIDE}");
    let (mut symbols, mut groups, mut count) = (Vec::new(), Vec::new(), None);
    for symbol in line.chars() {
        if let Some(digit) = symbol.to_digit(10) {
            count = Some(count.unwrap_or(0usize).saturating_mul(10).saturating_add(digit as usize));
            continue;
        }
        let (start, times) = match (symbol, count.take()) {
            (_, Some(0)) => return Err("a run length is 0".into()),
            (')', Some(_)) => return Err("a run length has no symbol after it".into()),
            (')', None) => groups.pop().ok_or("a `)` closes no group")?,
            ('(', _) if groups.len() >= MOST_SIDE => return Err("groups nest too deeply".into()),
            ('(', times) => {
                groups.push((symbols.len(), times.unwrap_or(1)));
                continue;
            }
            (_, times) => {
                symbols.push(symbol);
                (symbols.len() - 1, times.unwrap_or(1))
            }
        };
        let run = symbols.len() - start;
        let end = run.saturating_mul(times).saturating_add(start);
        if end > MOST_SYMBOLS {
            return Err(too_large());
        }
        *cells_left = cells_left.saturating_sub(end - symbols.len());
        while symbols.len() < end {
            symbols.extend_from_within(start..start + run);
        }
    }
    match (count, groups.is_empty()) {
        (Some(_), _) => Err("a run length has no symbol after it".into()),
        (_, false) => Err("a `(` is never closed".into()),
        _ => Ok(symbols.into_iter().collect()),
    }
}
