//! One rule as it is written.

use std::sync::Arc;

use levelmill_kit::grid::Direction::{self, Down, Left, Right, Up};

use super::{
    Commands, Motion, folded,
    legend::Names,
    source::{MESSAGE, message_start},
};

const MOST_WORDS: usize = 2_000;

/// The word before a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Modifier {
    Plain,
    No,
    Stationary,
    Is(Motion),
    /// So many quarter turns to the right of the rule's direction.
    Turned(u8),
    /// Any of several motions, for each of which there is a rule.
    Any(Motions),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motions {
    Moving,
    Orthogonal,
    Horizontal,
    Vertical,
    Parallel,
    Perpendicular,
}

/// A name, by its position in [`Names::all`].
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub modifier: Modifier,
    pub name: usize,
}

/// The cells between two brackets. `None` is an ellipsis.
pub type Row = Vec<Option<Vec<Word>>>;

#[derive(Debug, Default)]
pub struct Written {
    pub joins_group: bool,
    pub is_late: bool,
    pub is_rigid: bool,
    pub directions: Vec<Direction>,
    pub left: Vec<Row>,
    /// Empty for a rule that only has commands.
    pub right: Vec<Row>,
    pub commands: Commands,
    pub message: Option<Arc<str>>,
}

fn modifier(word: &str) -> Option<Modifier> {
    Some(match word {
        "no" => Modifier::No,
        "stationary" => Modifier::Stationary,
        "action" => Modifier::Is(Motion::Action),
        ">" => Modifier::Turned(0),
        "v" => Modifier::Turned(1),
        "<" => Modifier::Turned(2),
        "^" => Modifier::Turned(3),
        "moving" => Modifier::Any(Motions::Moving),
        "orthogonal" => Modifier::Any(Motions::Orthogonal),
        "horizontal" => Modifier::Any(Motions::Horizontal),
        "vertical" => Modifier::Any(Motions::Vertical),
        "parallel" => Modifier::Any(Motions::Parallel),
        "perpendicular" => Modifier::Any(Motions::Perpendicular),
        _ => Modifier::Is(Motion::towards(direction(word)?)),
    })
}

fn direction(word: &str) -> Option<Direction> {
    Direction::ALL.into_iter().find(|it| it.name() == word)
}

fn command(word: &str) -> Option<Commands> {
    Some(match word {
        "again" => Commands::AGAIN,
        "cancel" => Commands::CANCEL,
        "checkpoint" => Commands::CHECKPOINT,
        "restart" => Commands::RESTART,
        "win" => Commands::WIN,
        _ => word
            .strip_prefix("sfx")?
            .parse()
            .ok()
            .filter(|&it: &u8| it <= 10)
            .map(|_| Commands(0))?,
    })
}

impl Written {
    /// Nothing for a rule with a stray `[` before its arrow. Published games have those, and the
    /// original engine leaves them out.
    pub fn read(code: &str, names: &Names) -> Result<Option<Self>, String> {
        let mut rule = Self::default();
        let (code, message) = code.split_at(message_start(code).unwrap_or(code.len()));
        rule.message = message.get(MESSAGE.len()..).map(|text| text.trim().into());
        rule.joins_group = code.starts_with('+');
        let spaced = ["[", "]", "|", "->"]
            .iter()
            .fold(code.strip_prefix('+').unwrap_or(code).to_owned(), |code, mark| {
                code.replace(mark, &format!(" {mark} "))
            });
        let words = Vec::from_iter(spaced.split_whitespace());
        if let Some(word) = words.iter().find(|it| ["random", "randomdir"].contains(&&*folded(it)))
        {
            return Err(format!(
                "`{word}` leaves the game to chance, so no solution could be proven"
            ));
        }
        if words.len() > MOST_WORDS {
            return Err(format!("a rule has at most {MOST_WORDS} words and brackets"));
        }
        let arrow = words.iter().position(|&word| word == "->");
        let arrow = arrow.ok_or("the rule has no `->`; it has to stand on one line")?;
        if words[..arrow].ends_with(&["]", "["]) {
            return Ok(None);
        }
        let first = words[..arrow].iter().position(|&word| word == "[");
        let first = first.ok_or("the rule has no `[ ]` before its `->`")?;
        words[..first].iter().try_for_each(|word| rule.read_prefix(word))?;
        rule.left = Side::read(&words[first..arrow], names, None)?;
        let mut commands = Vec::new();
        rule.right = Side::read(&words[arrow + 1..], names, Some(&mut commands))?;
        commands.iter().for_each(|&command| rule.commands.add(command));
        if !rule.right.is_empty() || (commands.is_empty() && rule.message.is_none()) {
            rule.check_sides()?;
        }
        rule.check_left()?;
        rule.settle_directions();
        Ok(Some(rule))
    }

    fn read_prefix(&mut self, word: &str) -> Result<(), String> {
        match folded(word).as_str() {
            "late" => self.is_late = true,
            "rigid" => self.is_rigid = true,
            "horizontal" => self.directions.extend([Left, Right]),
            "vertical" => self.directions.extend([Up, Down]),
            "orthogonal" => self.directions.extend(Direction::ALL),
            other => self.directions.push(direction(other).ok_or_else(|| {
                format!(
                    "`{word}` cannot stand before a rule; `late`, `rigid` and `up` or the like can"
                )
            })?),
        }
        Ok(())
    }

    fn check_sides(&self) -> Result<(), &'static str> {
        let pairs = || self.left.iter().zip(&self.right);
        let gaps = |row: &Row| Vec::from_iter(row.iter().map(Option::is_none));
        if self.left.len() != self.right.len() {
            Err("the two sides of `->` differ in their number of `[ ]`")
        } else if pairs().any(|(left, right)| left.len() != right.len()) {
            Err("a `[ ]` has another number of cells on the right of `->` than on the left")
        } else if pairs().any(|(left, right)| gaps(left) != gaps(right)) {
            Err("a `...` has to stand in the same place on both sides of `->`")
        } else {
            Ok(())
        }
    }

    fn check_left(&self) -> Result<(), &'static str> {
        let is_open = |row: &Row| matches!(row[..], [None, ..] | [.., None]);
        let moves = |word: &Word| ![Modifier::Plain, Modifier::No].contains(&word.modifier);
        if self.left.iter().any(is_open) {
            Err("a `...` has to stand between two cells")
        } else if self.left.iter().any(|row| row.iter().filter(|it| it.is_none()).count() > 2) {
            Err("a `[ ]` can have `...` only twice")
        } else if self.is_late && (self.is_rigid || self.words().any(moves)) {
            Err("a `late` rule runs when the moves are over, so it can have no movement or `rigid`")
        } else {
            Ok(())
        }
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.left.iter().chain(&self.right).flatten().flatten().flatten()
    }

    fn settle_directions(&mut self) {
        if self.directions.is_empty() {
            self.directions.extend(Direction::ALL);
        }
        let is_relative = |word: &Word| {
            use Motions::{Parallel, Perpendicular};
            matches!(word.modifier, Modifier::Turned(_) | Modifier::Any(Parallel | Perpendicular))
        };
        if self.left.iter().all(|row| row.len() == 1) && !self.words().any(is_relative) {
            self.directions.truncate(1);
        }
    }
}

/// What stands on one side of the arrow, as far as it has been read.
#[derive(Default)]
struct Side {
    rows: Vec<Row>,
    /// Between brackets.
    row: Option<Row>,
    cell: Vec<Word>,
    is_ellipsis: bool,
    modifier: Option<Modifier>,
}

impl Side {
    fn read(
        words: &[&str],
        names: &Names,
        mut commands: Option<&mut Vec<Commands>>,
    ) -> Result<Vec<Row>, String> {
        let mut side = Self::default();
        for &word in words {
            let (lower, is_inside) = (folded(word), side.row.is_some());
            match (word, modifier(&lower), names.position(word)) {
                ("[", ..) if !is_inside => side.row = Some(Row::new()),
                ("|", ..) if is_inside => side.end_cell()?,
                ("]", ..) if is_inside => {
                    side.end_cell()?;
                    side.rows.extend(side.row.take());
                }
                ("[" | "]" | "->", ..) => return Err(format!("there is a `{word}` too many")),
                // The language passes over these between two pairs of brackets.
                ("|" | "...", ..) | (_, Some(_), _) | (.., Some(_)) if !is_inside => {}
                ("...", ..) => side.is_ellipsis = true,
                (_, Some(modifier), _) if side.modifier.is_none() => side.modifier = Some(modifier),
                (_, Some(_), _) => {
                    return Err(format!("`{word}` follows another direction or `no`"));
                }
                (.., Some(name)) => side.add(name, word)?,
                _ => match (command(&lower), &mut commands) {
                    (Some(command), Some(commands)) => commands.push(command),
                    (Some(_), None) => {
                        return Err(format!("`{word}` belongs at the end of the rule"));
                    }
                    (None, _) => return Err(Names::unknown(word)),
                },
            }
        }
        if side.row.is_some() { Err("a `[` has no `]`".into()) } else { Ok(side.rows) }
    }

    fn add(&mut self, name: usize, spelling: &str) -> Result<(), String> {
        let modifier = self.modifier.take().unwrap_or(Modifier::Plain);
        match self.cell.iter().find(|word| word.name == name) {
            None => self.cell.push(Word { modifier, name }),
            Some(first) if [first.modifier, modifier] == [Modifier::No; 2] => {}
            Some(_) => return Err(format!("`{spelling}` stands twice in one cell")),
        }
        Ok(())
    }

    fn end_cell(&mut self) -> Result<(), &'static str> {
        if self.modifier.is_some() {
            return Err("a direction or `no` needs an object after it");
        } else if self.is_ellipsis && !self.cell.is_empty() {
            return Err("a `...` needs a cell of its own");
        }
        let cell = (!std::mem::take(&mut self.is_ellipsis)).then(|| std::mem::take(&mut self.cell));
        self.row.get_or_insert_default().push(cell);
        Ok(())
    }
}
