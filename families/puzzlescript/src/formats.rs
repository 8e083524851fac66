//! A game's source: its levels are read from it, and a campaign is written as one.

use levelmill_family::{Export, Formats, Found, Reading};

use crate::{
    PuzzleScript,
    language::{Game, Grid, Mistake, Source},
    puzzle::Puzzle,
};

const FORMAT: &str = "puzzlescript";
/// No other format has this many of the headings, and a game with a mistake still does.
const LEAST_HEADINGS: usize = 3;

impl Formats for PuzzleScript {
    const TELLTALE: &'static str = "headings such as OBJECTS and RULES";
    const EXPORTS: &'static [Export] = &[Export {
        name: FORMAT,
        help: "a PuzzleScript game, with the campaign as its levels",
        options: &[],
    }];

    fn recognise(text: &str) -> usize {
        if Source::headings_in(text) >= LEAST_HEADINGS { usize::MAX } else { 0 }
    }

    fn read_each(text: &str, found: Found<'_, Puzzle>) {
        let reading = |name: String, level: Result<(usize, Puzzle), Mistake>| {
            let line = level.as_ref().map_or_else(|mistake| mistake.line, |(line, _)| *line);
            let puzzle = level.map(|(_, puzzle)| puzzle).map_err(|mistake| mistake.cause);
            Reading::new(name, line, puzzle)
        };
        let read = Source::read(text).and_then(|source| Ok((Game::of(&source.head())?, source)));
        let (game, source) = match read {
            Ok(both) => both,
            Err(mistake) => return found(reading("game".into(), Err(mistake))),
        };
        for (level, number) in source.levels(&game).zip(1usize..) {
            let puzzle = |(line, grid): (usize, Grid)| (line, Puzzle { game: game.clone(), grid });
            found(reading(number.to_string(), level.map(puzzle)));
        }
    }

    fn write(puzzle: &Puzzle) -> Option<String> {
        Some(puzzle.encode())
    }

    fn notation(_: &Puzzle, solution: &String, _: &[String]) -> String {
        solution.clone()
    }

    /// A file for each game, in the order in which they first come.
    fn export(
        _: &str,
        levels: &[(&str, &Puzzle)],
        _: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        let mut games: Vec<(&str, String)> = Vec::new();
        for (_, puzzle) in levels {
            match games.iter_mut().rfind(|(game, _)| *game == puzzle.game.text) {
                Some((_, source)) => source.extend(["\n", &puzzle.level_text()]),
                None => games.push((&puzzle.game.text, puzzle.encode())),
            }
        }
        let name =
            |at: usize| if at == 0 { "game.txt".into() } else { format!("game-{}.txt", at + 1) };
        Ok(games
            .into_iter()
            .enumerate()
            .map(|(at, (_, source))| (name(at), source.into_bytes()))
            .collect())
    }
}
