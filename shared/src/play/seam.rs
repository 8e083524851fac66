//! What a family supplies to be looked at and played.

use serde::Deserialize;

use crate::{
    family::{Rules, Verdict},
    json::Json,
};

/// What a picture draws attention to.
pub enum Accent<'a, R: Rules> {
    None,
    /// The move was refused in the state drawn: light the reason.
    Refused(&'a R::Move, &'a R::Refusal),
    /// These moves are the next of a shortest way.
    Hint(&'a [R::Move]),
}

/// Something that a player did on the page. Lengths are in the SVG's units.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Gesture {
    /// A piece was dragged this far and let go.
    Drag { piece: usize, dx: f64, dy: f64 },
    /// A click or a touch, or Enter on the piece in focus.
    Tap { piece: Option<usize>, x: f64, y: f64 },
    /// An arrow key, with the piece in focus. One of `dx` and `dy` is ±1.
    Arrow { piece: Option<usize>, dx: i32, dy: i32 },
    /// One of the family's [`Control`]s.
    Control { name: String },
}

/// A button beside the board.
#[derive(Debug)]
pub struct Control {
    pub name: &'static str,
    pub label: &'static str,
}

/// The words of a typed line, which spaces or commas part.
pub fn typed_words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|mark: char| mark.is_whitespace() || mark == ',').filter(|word| !word.is_empty())
}

pub trait Play: Rules {
    /// How to play on the page, in a sentence or two.
    const HOW_TO_PLAY: &'static str;
    /// How to type a move in the terminal, with an example.
    const HOW_TO_TYPE: &'static str;
    const CONTROLS: &'static [Control] = &[];
    /// ES modules that show the board in place of the SVG, as names and texts. They import each
    /// other as `./NAME`. `board.js` exports `mount(element, { send })`, which returns
    /// `{ show(scene) }`. `show` gets what [`Self::scene`] returns, and `send(moves)` plays an
    /// array of moves.
    const BOARD_SCRIPTS: &'static [(&'static str, &'static str)] = &[];

    /// One `<svg>` element, as [`Svg`](super::svg::Svg) makes it. Thousands share
    /// one page, so it is small and has no `id`, `<style>` or `<defs>`.
    ///
    /// The page animates every `<g data-piece="N" transform="…">` from its last transform to its
    /// next, and fades one out that is gone. A piece with `data-reach="LEFT RIGHT UP DOWN"` follows
    /// a drag that far. A `<g data-part="NAME" transform="…">` is animated but cannot be picked.
    fn draw(puzzle: &Self::Puzzle, state: &Self::State, accent: Accent<'_, Self>) -> String;

    /// The data for [`Self::BOARD_SCRIPTS`].
    fn scene(_: &Self::Puzzle, _: &Self::State, _: Accent<'_, Self>) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// A folded state as a table of distances lists it.
    fn listed(puzzle: &Self::Puzzle, state: &Self::State) -> Json;

    /// The board for a terminal, with a legend of whatever it cannot show.
    fn text(puzzle: &Self::Puzzle, state: &Self::State) -> String;

    /// The moves that a gesture asks for. They are made in turn until one is refused, so a drag
    /// past an obstacle is the slide up to it and then the step that it refuses.
    fn interpret(puzzle: &Self::Puzzle, state: &Self::State, gesture: &Gesture) -> Vec<Self::Move>;

    /// The moves that a line typed in the terminal asks for.
    fn parse_moves(
        puzzle: &Self::Puzzle,
        state: &Self::State,
        line: &str,
    ) -> Result<Vec<Self::Move>, String>;

    /// A move as it would be typed in this state.
    fn describe(puzzle: &Self::Puzzle, state: &Self::State, chosen: &Self::Move) -> String;

    /// The one move that two key presses in a row amount to, such as two steps of one slide.
    /// `before` is the state before the first.
    fn merge(
        _before: &Self::State,
        _first: &Self::Move,
        _second: &Self::Move,
    ) -> Option<Self::Move> {
        None
    }

    /// A shortest way from any state of play to the end, for hints.
    fn finish(
        puzzle: &Self::Puzzle,
        state: &Self::State,
        max_states: u64,
    ) -> Verdict<Vec<Self::Move>>;
}
