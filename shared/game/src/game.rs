//! The one trait of a designer's game.

use std::{fmt::Display, hash::Hash};

use levelmill_family::Metric;
use levelmill_kit::{grid::Symmetry, rng::Rng, verdict::Verdict};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Invalid, Picture, StateBudget, defaults};

/// A puzzle game. A value of the type is one puzzle, and its serde form is that puzzle in files.
///
/// A game needs a name, three types and five methods. The rest have defaults.
///
/// Every method must give the same result for the same arguments, on every machine: no clock, no
/// random numbers but the [`Rng`] that it is handed, and no order that comes from a `HashMap`,
/// in the puzzle's own fields either.
pub trait Game: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The `family` in specs and campaign files: lower-case letters, digits and `-`.
    const NAME: &'static str;
    /// Raise it when the rules or the generator change, so that no stored work outlives them.
    const VERSION: u8 = 1;
    /// The spec that `init` prints. By default its depths are those of some random puzzles.
    const STARTER: Option<&'static str> = None;
    /// How to play on the page, in a sentence or two.
    const HOW_TO_PLAY: &'static str = "Tap or drag to move. Ask for a hint to see a move.";
    /// What depth counts, in the singular and the plural.
    const DEPTH_UNIT: [&'static str; 2] = ["move", "moves"];
    /// The game's own metrics, which [`measure`](Self::measure) gives the values of.
    const METRICS: &'static [Metric] = &[];

    /// All that changes in play. Searches keep many, so small is fast.
    type State: Clone + Eq + Hash + Serialize + Send;
    /// One move. Its serde form is in a level's `solution`, and its `Display` form is what a
    /// player types, so no two moves of one state may read alike.
    type Move: Clone + PartialEq + Display + Serialize + DeserializeOwned + Send;
    /// The game's own chapter keys, as a struct, or `()` for none. A key that a chapter leaves out
    /// has its value from `Default`, which has to serialise every key.
    type Settings: Default + Serialize + DeserializeOwned;

    /// The state in which play begins.
    fn start(&self) -> Self::State;

    /// Every legal move, with the state that it leads to.
    fn moves(&self, state: &Self::State) -> Vec<(Self::Move, Self::State)>;

    /// Whether play is over and won.
    fn is_won(&self, state: &Self::State) -> bool;

    /// A random puzzle, or `None` if this try came to nothing. It need not be solvable.
    fn random(settings: &Self::Settings, rng: &mut Rng) -> Option<Self>;

    /// The state as tiles. Pictures, text, gestures and likeness all come from it by default.
    fn picture(&self, state: &Self::State) -> Picture;

    /// Refuses a puzzle that the other methods cannot take. Puzzles also come from files and from
    /// workers, and each is put to this first.
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }

    /// Refuses settings that no puzzle can meet. The error is shown at its key in the spec.
    fn validate_settings(_settings: &Self::Settings) -> Result<(), Invalid> {
        Ok(())
    }

    /// Refuses a puzzle that a chapter with these settings does not want. `verify` asks it too.
    fn check(&self, _settings: &Self::Settings) -> Result<(), Invalid> {
        Ok(())
    }

    /// What a move adds to the depth. It may be 0.
    fn cost(&self, _state: &Self::State, _chosen: &Self::Move) -> u32 {
        1
    }

    /// A cost that no solution from this state can be below. A good bound spares the search most
    /// states; one that is too high makes stated depths wrong.
    fn lower_bound(&self, _state: &Self::State) -> u32 {
        0
    }

    /// The one state that stands for all that play alike, such as those in which identical pieces
    /// have changed places. Searches then see each only once.
    fn normalise(&self, state: Self::State) -> Self::State {
        state
    }

    /// A cheapest solution from a state. The default is A* over [`moves`](Self::moves).
    ///
    /// An override must answer [`Verdict::Unknown`] once the budget refuses. Each level's depth is
    /// then confirmed by the default search, which has to finish within `max_states` too.
    fn solve(&self, from: &Self::State, budget: &mut StateBudget<'_>) -> Verdict<Vec<Self::Move>> {
        defaults::search(self, from, budget)
    }

    /// The same puzzle with another start, for a game in which any state is a fair one. The climb
    /// then maps a random puzzle, and starts it as far from the end as the level asks.
    fn starting_from(&self, _state: &Self::State) -> Option<Self> {
        None
    }

    /// A puzzle near this one, for the climb. On `None`, the climb runs [`random`](Self::random)
    /// again with a few of its draws changed, if that is where this puzzle came from.
    fn mutate(&self, _settings: &Self::Settings, _rng: &mut Rng) -> Option<Self> {
        None
    }

    /// What the climb raises. It takes a step that loses 30 about half of the time.
    fn fitness(&self, depth: u32) -> i64 {
        100 * i64::from(depth)
    }

    /// A guess at the milliseconds of one core that a level of this depth takes to find. Unless a
    /// chapter sets `effort`, a level is given up after 40 times that, within 10 to 120 seconds.
    fn effort(_settings: &Self::Settings, depth: u32) -> u64 {
        u64::from(depth).pow(2)
    }

    /// A metric's value for this puzzle and a cheapest solution. It is asked for each of
    /// [`METRICS`](Self::METRICS), and for those from the map, which it may replace.
    fn measure(&self, _metric: &str, _solution: &[Self::Move]) -> Option<u64> {
        None
    }

    /// The parts of the puzzle as numbers, once it is mirrored or turned. Likeness is the share of
    /// them that two puzzles have in common, and two with all the same are duplicates.
    ///
    /// The default is each tile of the start's picture, less a background and a frame. A game that
    /// is not played on a board may ignore the symmetry.
    fn features(&self, symmetry: Symmetry) -> Vec<u64> {
        defaults::tile_features(&self.picture(&self.start()), symmetry)
    }

    /// Other puzzles that are this one in disguise, such as with its colours swapped. They count
    /// as its duplicates. List every one that [`features`](Self::features) could tell from it.
    fn symmetries(&self) -> Vec<Self> {
        Vec::new()
    }

    /// The board for a terminal.
    fn text(&self, state: &Self::State) -> String {
        self.picture(state).text()
    }

    /// The board for a page, as one `<svg xmlns=…>` element with no `id`, `<style>` or `<defs>`.
    /// Gestures and hints expect a cell of the picture to be [`Picture::CELL`] units wide. Text from
    /// a puzzle file has to be escaped.
    fn svg(&self, state: &Self::State) -> String {
        self.picture(state).svg()
    }

    /// What a player does on the page to make a move. On `None` it is worked out from how the move
    /// changes the picture. A move that ends up with no gesture of its own gets a button.
    fn gesture(&self, _state: &Self::State, _chosen: &Self::Move) -> Option<Gesture> {
        None
    }
}

/// What a player does to make a move, in cells `(x, y)` of the picture. Any cell of a piece stands
/// for the whole piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gesture {
    /// A click or a touch.
    Tap((usize, usize)),
    /// A drag from one cell to another. Two taps, or an arrow key, do the same.
    Drag((usize, usize), (usize, usize)),
}
