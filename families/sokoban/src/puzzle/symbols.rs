//! Rows of symbols, before they are known to be a level.

use super::MOST_SIDE;

/// Why some rows are no level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// The row to blame, from 0.
    pub row: usize,
    pub cause: String,
}

impl Flaw {
    pub fn new(row: usize, cause: impl Into<String>) -> Self {
        Self { row, cause: cause.into() }
    }
}

/// The usual symbol for one that collections use.
pub fn usual_symbol(symbol: char) -> Option<char> {
    match symbol {
        '#' | ' ' | '.' | '$' | '*' | '@' | '+' => Some(symbol),
        '-' | '_' | '\u{a0}' => Some(' '),
        'p' => Some('@'),
        'P' => Some('+'),
        'b' => Some('$'),
        'B' => Some('*'),
        _ => None,
    }
}

/// The symbol for a floor cell and what it holds.
pub fn floor_symbol(goal: bool, has_box: bool, player: bool) -> char {
    let [plain, on_goal] = match (has_box, player) {
        (true, _) => ['$', '*'],
        (_, true) => ['@', '+'],
        _ => [' ', '.'],
    };
    if goal { on_goal } else { plain }
}

pub fn usual_rows(rows: &[impl AsRef<str>]) -> Result<Vec<String>, Flaw> {
    if rows.len() > MOST_SIDE {
        return Err(Flaw::new(MOST_SIDE, format!("the board has more than {MOST_SIDE} rows")));
    }
    let usual_row = |(y, row): (usize, &str)| {
        let usual = |symbol| {
            usual_symbol(symbol).ok_or_else(|| match symbol {
                '\t' => Flaw::new(y, "a tab in a row has no sure width; write spaces"),
                _ => Flaw::new(y, format!("{symbol:?} is no Sokoban symbol")),
            })
        };
        let mut row = row.trim_end().chars().map(usual).collect::<Result<String, _>>()?;
        row.truncate(row.trim_end().len());
        if row.len() > MOST_SIDE {
            return Err(Flaw::new(y, format!("the board has more than {MOST_SIDE} columns")));
        }
        Ok(row)
    };
    rows.iter().map(AsRef::as_ref).enumerate().map(usual_row).collect()
}

/// Rows padded to a rectangle.
pub struct Grid {
    pub symbols: Vec<u8>,
    pub width: usize,
}

impl Grid {
    pub fn of(rows: &[String]) -> Self {
        let width = rows.iter().map(String::len).max().unwrap_or(0).max(1);
        let padded = rows.iter().flat_map(|row| row.bytes().chain([b' '; MOST_SIDE]).take(width));
        Self { symbols: padded.collect(), width }
    }

    pub fn player(&self) -> Result<usize, Flaw> {
        let mut players = (0..self.symbols.len()).filter(|&at| b"@+".contains(&self.symbols[at]));
        match (players.next(), players.next()) {
            (Some(only), None) => Ok(only),
            (_, Some(second)) => Err(Flaw::new(second / self.width, "there are two players")),
            _ => Err(Flaw::new(0, "there is no player")),
        }
    }

    pub fn border(&self) -> impl Iterator<Item = usize> {
        let (width, area) = (self.width, self.symbols.len());
        (0..area).filter(move |at| {
            *at < width || at + width >= area || at % width == 0 || at % width == width - 1
        })
    }

    /// What can be reached from these cells without crossing a wall.
    pub fn spread(&self, mut pending: Vec<usize>) -> Vec<bool> {
        let mut reached = vec![false; self.symbols.len()];
        while let Some(at) = pending.pop() {
            if self.symbols.get(at).is_none_or(|&symbol| symbol == b'#') || reached[at] {
                continue;
            }
            reached[at] = true;
            let x = at % self.width;
            pending.extend([at.wrapping_sub(self.width), at + self.width]);
            pending.extend((x > 0).then(|| at - 1));
            pending.extend((x + 1 < self.width).then_some(at + 1));
        }
        reached
    }
}
