//! A validated level, and its form in JSON.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The most rows, and the most columns, of any board.
pub(crate) const MOST_SIDE: usize = 100;

/// A square of the board, counted row by row.
pub(crate) type Cell = u16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Left,
    Up,
    Right,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    pub const fn offset(self) -> (i32, i32) {
        [(-1, 0), (0, -1), (1, 0), (0, 1)][self as usize]
    }

    /// The direction of a LURD letter in either case.
    pub fn of_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|way| way.letter(false) == letter.to_ascii_lowercase())
    }

    pub const fn letter(self, push: bool) -> char {
        (if push { ['L', 'U', 'R', 'D'] } else { ['l', 'u', 'r', 'd'] })[self as usize]
    }
}

/// One push: the cell that the box leaves, and which way it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Push {
    pub from: Cell,
    pub way: Direction,
}

/// A Sokoban level.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rows {
    /// The board from the top: `#` wall, space floor, `.` goal, `$` box, `*` box on a goal,
    /// `@` player, `+` player on a goal.
    rows: Vec<String>,
}

/// An enclosed room with one player, and as many boxes as goals. No floor lies on the border, so
/// every floor cell has four neighbours.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Rows", into = "Rows")]
pub(crate) struct Puzzle {
    rows: Vec<String>,
    width: usize,
    floor: Vec<bool>,
    goals: Vec<Cell>,
    boxes: Vec<Cell>,
    player: Cell,
}

/// Why some rows are no level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Flaw {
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
pub(crate) fn usual_symbol(symbol: char) -> Option<char> {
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
pub(crate) fn floor_symbol(goal: bool, has_box: bool, player: bool) -> char {
    let [plain, on_goal] = match (has_box, player) {
        (true, _) => ['$', '*'],
        (_, true) => ['@', '+'],
        _ => [' ', '.'],
    };
    if goal { on_goal } else { plain }
}

impl Puzzle {
    pub fn new(rows: &[impl AsRef<str>]) -> Result<Self, Flaw> {
        let rows = usual_rows(rows)?;
        let grid = Grid::of(&rows);
        let player = grid.player()?;
        let room = grid.spread(vec![player]);
        if let Some(gap) = grid.border().find(|&cell| room[cell]) {
            let (x, y) = (gap % grid.width, gap / grid.width);
            let cause =
                format!("the room is open: the player can walk off the board at ({x}, {y})");
            return Err(Flaw::new(y, cause));
        }
        // What lies outside the wall is decoration. So is a sealed pocket, except for a box or a
        // goal there that waits for its partner, and makes the level unsolvable.
        let outside = grid.spread(grid.border().collect());
        let stranded = |cell: usize| !outside[cell] && b"$.".contains(&grid.symbols[cell]);
        let floor: Vec<_> = (0..room.len()).map(|cell| room[cell] || stranded(cell)).collect();
        let holding = |symbols: &[u8]| -> Vec<Cell> {
            let holds = |&cell: &usize| floor[cell] && symbols.contains(&grid.symbols[cell]);
            (0..floor.len()).filter(holds).map(|cell| cell as Cell).collect()
        };
        let (boxes, goals) = (holding(b"$*"), holding(b".*+"));
        if boxes.len() != goals.len() {
            let (boxes, goals) = (boxes.len(), goals.len());
            return Err(Flaw::new(0, format!("boxes and goals do not match: {boxes} to {goals}")));
        }
        if boxes.is_empty() {
            return Err(Flaw::new(0, "the room has no boxes and no goals"));
        }
        Ok(Self { rows, width: grid.width, floor, goals, boxes, player: player as Cell })
    }

    pub fn rows(&self) -> &[String] {
        &self.rows
    }

    /// The width and the height, with the outer wall.
    pub fn size(&self) -> [usize; 2] {
        [self.width, self.rows.len()]
    }

    /// How many cells the board has, walls and all.
    pub fn area(&self) -> usize {
        self.floor.len()
    }

    pub fn floor(&self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.area() as Cell).filter(|&cell| self.is_floor(cell))
    }

    /// In rising order.
    pub fn goals(&self) -> &[Cell] {
        &self.goals
    }

    /// In rising order.
    pub fn boxes(&self) -> &[Cell] {
        &self.boxes
    }

    pub fn player(&self) -> Cell {
        self.player
    }

    #[inline]
    pub fn is_floor(&self, cell: Cell) -> bool {
        self.floor.get(usize::from(cell)) == Some(&true)
    }

    pub fn is_goal(&self, cell: Cell) -> bool {
        self.goals.binary_search(&cell).is_ok()
    }

    /// The neighbour of a floor cell.
    #[inline]
    pub fn beside(&self, cell: Cell, way: Direction) -> Cell {
        let (dx, dy) = way.offset();
        (i32::from(cell) + dx + dy * self.width as i32) as Cell
    }

    pub fn place(&self, cell: Cell) -> (i32, i32) {
        ((usize::from(cell) % self.width) as i32, (usize::from(cell) / self.width) as i32)
    }

    pub fn floor_at(&self, x: i32, y: i32) -> Option<Cell> {
        let [width, height] = self.size().map(|side| side as i32);
        let on_board = (0..width).contains(&x) && (0..height).contains(&y);
        on_board.then(|| (y * width + x) as Cell).filter(|&cell| self.is_floor(cell))
    }

    /// The top left and the bottom right corner of the rectangle that holds the floor.
    pub fn bounds(&self) -> [(i32, i32); 2] {
        let first = self.place(self.player);
        self.floor().map(|cell| self.place(cell)).fold([first; 2], |[low, high], (x, y)| {
            [(low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))]
        })
    }

    pub fn encode(&self) -> String {
        self.rows.join("\n")
    }
}

fn usual_rows(rows: &[impl AsRef<str>]) -> Result<Vec<String>, Flaw> {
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

/// Rows padded to a rectangle, before they are known to be a level.
struct Grid {
    symbols: Vec<u8>,
    width: usize,
}

impl Grid {
    fn of(rows: &[String]) -> Self {
        let width = rows.iter().map(String::len).max().unwrap_or(0).max(1);
        let padded = rows.iter().flat_map(|row| row.bytes().chain([b' '; MOST_SIDE]).take(width));
        Self { symbols: padded.collect(), width }
    }

    fn player(&self) -> Result<usize, Flaw> {
        let mut players = (0..self.symbols.len()).filter(|&at| b"@+".contains(&self.symbols[at]));
        match (players.next(), players.next()) {
            (Some(only), None) => Ok(only),
            (_, Some(second)) => Err(Flaw::new(second / self.width, "there are two players")),
            _ => Err(Flaw::new(0, "there is no player")),
        }
    }

    fn border(&self) -> impl Iterator<Item = usize> {
        let (width, area) = (self.width, self.symbols.len());
        (0..area).filter(move |at| {
            *at < width || at + width >= area || at % width == 0 || at % width == width - 1
        })
    }

    /// What can be reached from these cells without crossing a wall.
    fn spread(&self, mut pending: Vec<usize>) -> Vec<bool> {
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

impl TryFrom<Rows> for Puzzle {
    type Error = String;

    fn try_from(Rows { rows }: Rows) -> Result<Self, String> {
        Self::new(&rows).map_err(|Flaw { row, cause }| format!("rows[{row}]: {cause}"))
    }
}

impl From<Puzzle> for Rows {
    fn from(puzzle: Puzzle) -> Self {
        Self { rows: puzzle.rows }
    }
}
