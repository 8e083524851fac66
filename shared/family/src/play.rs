//! What a family supplies to be looked at and played.

use levelmill_kit::json::Json;
use serde::{Deserialize, Serialize};

use crate::{Rules, Stroke, Tool};

/// What a picture draws attention to.
pub enum Highlight<'a, R: Rules> {
    None,
    /// The move was refused in the state drawn: light the reason.
    Refused(&'a R::Move, &'a R::Refusal),
    /// These moves are the next of a shortest way.
    Hint(&'a [R::Move]),
    /// A first tap has selected what is at this point.
    Selected([f64; 2]),
}

/// Something that a player did on the page. Lengths are in the SVG's units.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Input {
    /// A piece was dragged this far and let go.
    Drag { piece: usize, dx: f64, dy: f64 },
    /// A click or a touch, or Enter on the piece in focus.
    Tap { piece: Option<usize>, x: f64, y: f64 },
    /// An arrow key, with the piece in focus. One of `dx` and `dy` is ±1.
    Arrow { piece: Option<usize>, dx: i32, dy: i32 },
    /// One of the family's [`Control`]s.
    Control { name: String },
    /// A drag from anywhere to anywhere. A picture whose root has `data-free` gets these for drags.
    Swipe { from: [f64; 2], to: [f64; 2] },
    /// A tap that follows one which [`Play::select`] took.
    #[serde(skip)]
    SecondTap { selected: [f64; 2], piece: Option<usize>, x: f64, y: f64 },
}

/// A button beside the board.
#[derive(Debug, Serialize)]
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

    /// One `<svg>` element, as [`Svg`](crate::svg::Svg) makes it. Thousands share
    /// one page, so it is small and has no `id`, `<style>` or `<defs>`.
    ///
    /// The page animates every `<g data-piece="N" transform="…">` from its last transform to its
    /// next, and fades one out that is gone. A piece with `data-reach="LEFT RIGHT UP DOWN"` follows
    /// a drag that far. A `<g data-part="NAME" transform="…">` is animated but cannot be picked.
    fn draw(puzzle: &Self::Puzzle, state: &Self::State, highlight: Highlight<'_, Self>) -> String;

    /// A sentence or two on each mechanic that this puzzle has and others may lack.
    fn mechanics(_: &Self::Puzzle) -> Vec<&'static str> {
        Vec::new()
    }

    /// The tools that edit a puzzle on its picture. Without any, it is edited only as text.
    fn tools(_: &Self::Puzzle) -> &'static [Tool] {
        &[]
    }

    /// The puzzle after a stroke with one of its [`Self::tools`], or why that does nothing.
    fn edit(_: &Self::Puzzle, _tool: &str, _: Stroke) -> Result<Self::Puzzle, String> {
        Err("this puzzle is edited as text".into())
    }

    /// The data for [`Self::BOARD_SCRIPTS`].
    fn scene(_: &Self::Puzzle, _: &Self::State, _: Highlight<'_, Self>) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// A normalised state as a table of distances lists it.
    fn listed(puzzle: &Self::Puzzle, state: &Self::State) -> Json;

    /// The board for a terminal, with a legend of whatever it cannot show.
    fn text(puzzle: &Self::Puzzle, state: &Self::State) -> String;

    /// Moves that include every legal one, or of those with the same result at least one.
    fn offered(puzzle: &Self::Puzzle, state: &Self::State) -> Vec<Self::Move>;

    /// The moves that a gesture asks for. They are made in turn until one is refused, so a drag
    /// past an obstacle is the slide up to it and then the step that it refuses.
    fn interpret(puzzle: &Self::Puzzle, state: &Self::State, gesture: &Input) -> Vec<Self::Move>;

    /// The point that an input selects, when it asks for no move by itself.
    fn select(_: &Self::Puzzle, _: &Self::State, _: &Input) -> Option<[f64; 2]> {
        None
    }

    /// Legal moves that no gesture asks for. The page gives each a button.
    fn buttons(_: &Self::Puzzle, _: &Self::State) -> Vec<Self::Move> {
        Vec::new()
    }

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
        _puzzle: &Self::Puzzle,
        _before: &Self::State,
        _first: &Self::Move,
        _second: &Self::Move,
    ) -> Option<Self::Move> {
        None
    }
}
