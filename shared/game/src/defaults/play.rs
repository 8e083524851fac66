//! Showing and playing a game, on the page and in a terminal.

use levelmill_family::{Formats, Highlight, Input, Play, Stroke, Tool, typed_words};
use levelmill_kit::{json::Json, text::printable};

use super::{
    Defaults,
    gestures::Bindings,
    puzzle::{Puzzle, Solution},
    rules::after,
};
use crate::Game;

/// The legal moves that the terminal lists.
const MOST_LISTED: usize = 40;

impl<G: Game> Play for Defaults<G> {
    const HOW_TO_PLAY: &'static str = G::HOW_TO_PLAY;
    const HOW_TO_TYPE: &'static str =
        "Type one of the moves that are listed under the board, or several.";

    fn draw(
        Puzzle { game, .. }: &Puzzle<G>,
        state: &G::State,
        highlight: Highlight<'_, Self>,
    ) -> String {
        let marks = match highlight {
            Highlight::Hint([first, ..]) => Bindings::of(game, state).hint(first),
            Highlight::Selected(point) => Bindings::of(game, state).selection(point),
            _ => String::new(),
        };
        let svg = game.svg(state).trim().replacen('>', r#" data-free="">"#, 1);
        format!("{}{marks}</svg>", svg.strip_suffix("</svg>").unwrap_or(&svg))
    }

    fn tools(Puzzle { game, .. }: &Puzzle<G>) -> &'static [Tool] {
        const MOVE: Tool =
            Tool { name: "Move", help: "Make a move. The level then starts from there." };
        if game.starting_from(&game.start()).is_some() { &[MOVE] } else { &[] }
    }

    fn edit(puzzle: &Puzzle<G>, _: &str, Stroke { from, to }: Stroke) -> Result<Puzzle<G>, String> {
        let (game, start) = (&puzzle.game, puzzle.game.start());
        let tap = Input::Tap { piece: None, x: to[0], y: to[1] };
        let input = if from == to { tap } else { Input::Swipe { from, to } };
        let chosen = Self::interpret(puzzle, &start, &input).pop();
        let moved = chosen.and_then(|chosen| game.starting_from(&after(game, &start, &chosen)?));
        moved.map(Puzzle::new).ok_or_else(|| "that is no legal move".into())
    }

    fn listed(_: &Puzzle<G>, state: &G::State) -> Json {
        Json::of(state)
    }

    fn text(Puzzle { game, .. }: &Puzzle<G>, state: &G::State) -> String {
        let board = game.text(state);
        if game.is_won(state) {
            board
        } else {
            format!("{}\nMoves: {}", board.trim_end(), legal_moves(game, state))
        }
    }

    fn offered(puzzle: &Puzzle<G>, state: &G::State) -> Vec<G::Move> {
        puzzle.game.moves(state).into_iter().map(|(chosen, _)| chosen).collect()
    }

    fn interpret(puzzle: &Puzzle<G>, state: &G::State, input: &Input) -> Vec<G::Move> {
        Vec::from_iter(
            Bindings::of(&puzzle.game, state).asked_for(input).map(|it| it.chosen.clone()),
        )
    }

    fn select(puzzle: &Puzzle<G>, state: &G::State, input: &Input) -> Option<[f64; 2]> {
        Bindings::of(&puzzle.game, state).selected_by(input)
    }

    fn buttons(puzzle: &Puzzle<G>, state: &G::State) -> Vec<G::Move> {
        Bindings::of(&puzzle.game, state).unbound
    }

    /// Takes the legal move that spells the most of the next words, in its own case if it can.
    fn parse_moves(
        Puzzle { game, .. }: &Puzzle<G>,
        state: &G::State,
        line: &str,
    ) -> Result<Vec<G::Move>, String> {
        let words: Vec<_> = typed_words(line).collect();
        let (mut rest, mut state, mut moves) = (&words[..], state.clone(), Vec::new());
        while !rest.is_empty() && !game.is_won(&state) {
            let fit = |(chosen, next): (G::Move, G::State)| {
                let text = chosen.to_string();
                let own: Vec<_> = typed_words(&text).collect();
                let typed = rest.get(..own.len()).filter(|typed| !typed.is_empty())?;
                let fits = own.iter().zip(typed).all(|(a, b)| a.to_lowercase() == b.to_lowercase());
                fits.then(|| ((own.len(), own == typed), chosen, next))
            };
            let best =
                game.moves(&state).into_iter().filter_map(fit).max_by_key(|(rank, ..)| *rank);
            let Some(((length, _), chosen, next)) = best else {
                let (typed, legal) = (printable(&rest.join(" ")), legal_moves(game, &state));
                return Err(format!("`{typed}` is no legal move here; there are {legal}"));
            };
            moves.push(chosen);
            (rest, state) = (&rest[length..], next);
        }
        Ok(moves)
    }

    fn describe(_: &Puzzle<G>, _: &G::State, chosen: &G::Move) -> String {
        printable(&chosen.to_string())
    }

    /// The cheapest single move that does what the two do.
    fn merge(
        Puzzle { game, .. }: &Puzzle<G>,
        before: &G::State,
        first: &G::Move,
        second: &G::Move,
    ) -> Option<G::Move> {
        let between = after(game, before, first)?;
        let (end, both) = (
            after(game, &between, second)?,
            game.cost(before, first).saturating_add(game.cost(&between, second)),
        );
        let same = game
            .moves(before)
            .into_iter()
            .filter(|(_, next)| *next == end)
            .map(|(chosen, _)| chosen);
        same.min_by_key(|chosen| game.cost(before, chosen))
            .filter(|chosen| game.cost(before, chosen) < both)
    }
}

/// A game's only format is its JSON, which the registry reads.
impl<G: Game> Formats for Defaults<G> {
    fn notation(_: &Puzzle<G>, solution: &Solution<G::Move>, _: &[String]) -> String {
        joined(solution.0.iter())
    }
}

fn legal_moves<G: Game>(game: &G, state: &G::State) -> String {
    let moves = game.moves(state);
    match moves.len() {
        0 => "none".into(),
        1..=MOST_LISTED => joined(moves.iter().map(|(chosen, _)| chosen)),
        _ => joined(moves[..MOST_LISTED].iter().map(|(chosen, _)| chosen)) + ", …",
    }
}

fn joined(moves: impl Iterator<Item = impl ToString>) -> String {
    printable(&moves.map(|chosen| chosen.to_string()).collect::<Vec<_>>().join(", "))
}
