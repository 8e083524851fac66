//! A level, with the game that it belongs to.

use std::{borrow::Cow, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::language::{Board, Game, Grid};

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Puzzle {
    pub game: Arc<Game>,
    pub grid: Grid,
}

/// A level of a game that is written in PuzzleScript.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Written {
    /// The level in the symbols of the game's legend, from the top.
    rows: Vec<String>,
    /// The game's source, up to the heading of its levels.
    game: String,
}

impl Puzzle {
    pub fn board(&self) -> Board {
        self.game.board(&self.grid)
    }

    pub fn rows(&self) -> Vec<String> {
        self.game.rows(&self.grid)
    }

    /// The rows, each with a line end.
    pub fn level_text(&self) -> String {
        self.rows().join("\n") + "\n"
    }

    /// The game with this as its only level.
    pub fn encode(&self) -> String {
        format!("{}\n{}", self.game.text, self.level_text())
    }

    /// The first row, from 0, that the language would take for something else.
    pub fn unwritable_row(&self) -> Option<usize> {
        self.rows().iter().position(|row| !Game::can_write(row))
    }
}

impl TryFrom<Written> for Puzzle {
    type Error = String;

    fn try_from(Written { rows, game }: Written) -> Result<Self, String> {
        let game = Game::of(&game).map_err(|mistake| format!("in its game, {mistake}"))?;
        let grid = game.grid(&rows).map_err(|(row, cause)| format!("row {}: {cause}", row + 1))?;
        if let Some(row) = rows.iter().position(|row| row.chars().count() != grid.width) {
            return Err(format!("row {} is not as long as the first", row + 1));
        }
        let puzzle = Self { game, grid };
        match puzzle.unwritable_row() {
            Some(row) => {
                Err(format!("row {} would be read as a message or a line of `=`", row + 1))
            }
            None => Ok(puzzle),
        }
    }
}

impl From<Puzzle> for Written {
    fn from(puzzle: Puzzle) -> Self {
        Self { rows: puzzle.rows(), game: puzzle.game.text.clone() }
    }
}

impl JsonSchema for Puzzle {
    fn schema_name() -> Cow<'static, str> {
        "PuzzleScriptLevel".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Written::json_schema(generator)
    }
}
