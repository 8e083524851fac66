//! A validated level, and its form in JSON.

mod direction;
mod symbols;

use levelmill_kit::grid::Direction;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::symbols::{Grid, usual_rows};
pub use self::{
    direction::{DIRECTIONS, Push, direction_of, letter_of},
    symbols::{Flaw, floor_symbol, usual_symbol},
};

/// The most rows, and the most columns, of any board.
pub const MOST_SIDE: usize = 100;

/// A square of the board, counted row by row.
pub type Cell = u16;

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
pub struct Puzzle {
    rows: Vec<String>,
    width: usize,
    floor: Vec<bool>,
    goals: Vec<Cell>,
    boxes: Vec<Cell>,
    player: Cell,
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
        // What lies outside the wall is decoration. So is a sealed pocket, except for a box off a
        // goal or an empty goal there, which makes the level unsolvable.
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
    pub fn beside(&self, cell: Cell, direction: Direction) -> Cell {
        let (dx, dy) = direction.offset();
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
