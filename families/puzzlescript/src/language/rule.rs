//! Rules as the engines see them.

use levelmill_kit::grid::Direction;

pub type Object = u16;
pub type Layer = usize;

/// In place of an object, on a layer of a cell that holds none.
pub const EMPTY: Object = Object::MAX;
/// A group is run again while it changes something, and so is a loop, but only this often.
pub const MOST_PASSES: u32 = 200;

/// A key, or what an object is about to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    Up,
    Down,
    Left,
    Right,
    Action,
}

impl Motion {
    pub const ALL: [Self; 5] = [Self::Up, Self::Down, Self::Left, Self::Right, Self::Action];

    pub const fn towards(direction: Direction) -> Self {
        Self::ALL[direction as usize]
    }

    pub fn direction(self) -> Option<Direction> {
        Direction::ALL.get(self as usize).copied()
    }

    pub const fn letter(self) -> char {
        ['U', 'D', 'L', 'R', 'X'][self as usize]
    }

    pub fn of_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.letter() == letter)
    }
}

/// Rules that are run together, until none of them changes anything.
#[derive(Debug)]
pub struct Group {
    pub rules: Vec<Rule>,
    /// Its number from 1 among the groups that have a rigid rule, or else 0.
    pub rigid: u8,
    /// For the last group of a loop, the position of the first.
    pub loops_to: Option<usize>,
}

#[derive(Debug)]
pub struct Rule {
    pub line: usize,
    pub direction: Direction,
    pub patterns: Vec<Pattern>,
    pub is_rigid: bool,
    pub commands: Commands,
    pub message: Option<std::sync::Arc<str>>,
}

/// What stands in one pair of brackets: runs of cells, with an ellipsis between each two.
pub type Pattern = Vec<Vec<Cell>>;

/// What a rule asks of one cell, and what it does to it.
#[derive(Debug, Default)]
pub struct Cell {
    pub needs: Vec<Need>,
    /// In rising order.
    pub absent: Vec<Object>,
    /// Taken out before the changes are made.
    pub removed: Vec<Object>,
    pub changes: Vec<Change>,
}

/// A layer holds one of these objects.
#[derive(Debug)]
pub struct Need {
    pub layer: Layer,
    pub objects: Vec<Object>,
    /// `Some(None)` for one that is stationary.
    pub motion: Option<Option<Motion>>,
}

#[derive(Debug)]
pub struct Change {
    pub layer: Layer,
    /// What the layer then holds, which may be [`EMPTY`].
    pub object: Option<Object>,
    pub steering: Steering,
}

/// A motion belongs to a layer of a cell, and stays when the object there is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    Keep,
    Set(Option<Motion>),
    /// Ends this motion, and leaves any other.
    End(Motion),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Commands(pub u8);

impl Commands {
    pub const AGAIN: Self = Self(1);
    pub const CANCEL: Self = Self(2);
    pub const CHECKPOINT: Self = Self(4);
    pub const RESTART: Self = Self(8);
    pub const WIN: Self = Self(16);

    pub const fn has(self, command: Self) -> bool {
        self.0 & command.0 != 0
    }

    pub const fn add(&mut self, more: Self) {
        self.0 |= more.0;
    }
}

impl Rule {
    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.patterns.iter().flatten().flatten()
    }

    pub fn needs(&self) -> impl Iterator<Item = &Need> {
        self.cells().flat_map(|cell| &cell.needs)
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.cells().flat_map(|cell| &cell.changes)
    }
}

impl Cell {
    pub fn need_on(&self, layer: Layer) -> Option<&Need> {
        self.needs.iter().find(|need| need.layer == layer)
    }

    /// The layers that a rigid rule answers for, if their moves fail.
    pub fn steered(&self) -> impl Iterator<Item = Layer> {
        let is_set = |change: &&Change| matches!(change.steering, Steering::Set(_));
        self.changes.iter().filter(is_set).map(|change| change.layer)
    }

    /// Every object that it names.
    pub fn mentions(&self) -> impl Iterator<Item = Object> {
        let named = self.needs.iter().flat_map(|need| &need.objects);
        let put = self.changes.iter().filter_map(|change| change.object.filter(|&it| it != EMPTY));
        named.chain(&self.absent).chain(&self.removed).copied().chain(put)
    }
}
