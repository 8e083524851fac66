//! Recorded games, which `scripts/conformance` puts to both engines.

use serde::Deserialize;

use super::engines::{ENGINES, Engine, Opener};
use crate::language::{Board, EMPTY, Game, Motion, Source};

#[derive(Deserialize)]
struct Replay {
    name: String,
    source: String,
    /// A number, which some records write in quotes.
    level: serde_json::Value,
    inputs: Vec<String>,
    board: Expected,
}

#[derive(Deserialize)]
struct Expected {
    cells: Vec<String>,
    rows: Vec<Vec<usize>>,
}

/// A whole game in play, with the keys that a solution never needs.
struct Sitting<'a> {
    game: &'a Game,
    /// A message has no board.
    levels: &'a [Option<Board>],
    open: Opener,
    engine: Box<dyn Engine + 'a>,
    /// The level that is in play. Nothing is won behind a message, or after the last.
    level: Option<usize>,
    past: Vec<Board>,
}

impl Sitting<'_> {
    fn load(&mut self, level: usize) -> Option<()> {
        self.level = None;
        let Some(Some(board)) = self.levels.get(level) else { return Some(()) };
        (self.engine, self.level) = ((self.open)(self.game, board.clone()), Some(level));
        self.past.clear();
        let is_won = self.engine.start()?;
        self.go_on(is_won)
    }

    fn go_on(&mut self, is_won: bool) -> Option<()> {
        self.level.filter(|_| is_won).map_or(Some(()), |level| self.load(level + 1))
    }

    fn input(&mut self, input: &str, is_barred: bool) -> Option<()> {
        let before = self.engine.board();
        let is_won = match input {
            _ if is_barred => return Some(()),
            "undo" => {
                while self.past.pop_if(|last| *last == before).is_some() {}
                self.past.pop().into_iter().for_each(|board| self.engine.set_board(&board));
                return Some(());
            }
            "restart" => self.engine.restart()?,
            _ => {
                let names = ["up", "down", "left", "right", "action"];
                self.engine.press(Motion::ALL[names.iter().position(|&it| it == input)?])?
            }
        };
        self.past.push(before);
        self.go_on(is_won)
    }
}

fn check(replay: &Replay, open: Opener) -> Result<(), String> {
    let source = Source::read(&replay.source).map_err(|it| it.to_string())?;
    let game = Game::of(&source.head()).map_err(|it| it.to_string())?;
    let board = |rows: &[&str]| game.grid(rows).ok().map(|grid| game.board(&grid));
    let levels = Vec::from_iter(source.entries().iter().map(|entry| board(&entry.rows)));
    let level =
        replay.level.to_string().trim_matches('"').parse().map_err(|_| "it names no level")?;
    let first = levels.get::<usize>(level).cloned().flatten().ok_or("it has no such level")?;
    let engine = open(&game, first);
    let mut sitting =
        Sitting { game: &game, levels: &levels, open, engine, level: None, past: Vec::new() };
    sitting.load(level).ok_or("its start does not end")?;
    for input in &replay.inputs {
        let is_off = |line: &str| line.trim().eq_ignore_ascii_case(&format!("no{input}"));
        let is_barred = input != "action" && replay.source.lines().any(is_off);
        sitting.input(input, is_barred).ok_or("a turn does not end")?;
    }
    let board = sitting.engine.board();
    if (board.width, board.height) != (replay.board.rows[0].len(), replay.board.rows.len()) {
        return Err("it ends on another level".into());
    }
    for (cell, objects) in board.cells().enumerate() {
        let objects = objects.iter().filter(|&&object| object != EMPTY);
        let mut names = Vec::from_iter(objects.map(|&object| game.name(object).to_lowercase()));
        names.sort();
        let ((x, y), found) = (board.place(cell), names.join(" "));
        let expected = &replay.board.cells[replay.board.rows[y][x]];
        if found != *expected {
            return Err(format!("({x}, {y}) has \"{found}\", not \"{expected}\""));
        }
    }
    Ok(())
}

#[test]
#[ignore = "it needs the conformance data"]
fn recorded_games_end_on_their_boards() {
    let path = std::env::var("LEVELMILL_REPLAYS").expect("LEVELMILL_REPLAYS names replays.jsonl");
    let text = std::fs::read_to_string(path).unwrap();
    let replays =
        Vec::from_iter(text.lines().map(|it| serde_json::from_str::<Replay>(it).unwrap()));
    let mut wrong = 0;
    for (name, open) in ENGINES {
        let failures = replays.iter().filter_map(|it| Some((&it.name, check(it, open).err()?)));
        let failed = failures.inspect(|(game, cause)| println!("  {game}: {cause}")).count();
        println!(
            "puzzlescript replays on the {name}: {} of {} agree",
            replays.len() - failed,
            replays.len()
        );
        wrong += failed;
    }
    assert!(!replays.is_empty() && wrong == 0);
}
