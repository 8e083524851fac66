//! The seam's rules, from a game's list of moves.

use std::fmt;

use levelmill_family::{Refusal, Rules, Step};
use levelmill_kit::{digest::Digest, graph::StateTable, json::to_text, rng::Rng};

use super::{
    Defaults, guarded,
    puzzle::{Puzzle, Solution},
};
use crate::Game;

/// The puzzles that the rules' digest is made from, and the states of each.
const DIGEST_PUZZLES: usize = 8;
const DIGEST_STATES: usize = 200;

/// A move that the game does not list, as it reads.
pub struct Illegal(String);

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is no legal move here", self.0)
    }
}

impl Refusal for Illegal {
    fn reason(&self) -> &'static str {
        "illegal"
    }
}

impl<G: Game> Rules for Defaults<G> {
    type Puzzle = Puzzle<G>;
    type State = G::State;
    type Move = G::Move;
    type Solution = Solution<G::Move>;
    type Refusal = Illegal;

    fn start(puzzle: &Puzzle<G>) -> G::State {
        puzzle.game.start()
    }

    fn apply(
        Puzzle { game, .. }: &Puzzle<G>,
        state: &G::State,
        chosen: &G::Move,
    ) -> Result<Step<G::State>, Illegal> {
        // As JSON, since a game's `Display` need not cope with a move that it never makes.
        let next = guarded::<G, _>(|| after(game, state, chosen))
            .ok()
            .flatten()
            .ok_or_else(|| Illegal(to_text(chosen)))?;
        Ok(Step::new(next, game.cost(state, chosen)))
    }

    fn is_solved(puzzle: &Puzzle<G>, state: &G::State) -> bool {
        puzzle.game.is_won(state)
    }

    fn geometry(puzzle: &Puzzle<G>, state: &G::State) -> Result<(), String> {
        puzzle.game.picture(state).check()
    }

    fn moves_of(solution: &Self::Solution) -> Vec<G::Move> {
        solution.0.clone()
    }

    fn neighbours(puzzle: &Puzzle<G>, state: &G::State) -> Vec<G::State> {
        Self::edges(puzzle, state).into_iter().map(|(next, _)| next).collect()
    }

    fn edges(Puzzle { game, .. }: &Puzzle<G>, state: &G::State) -> Vec<(G::State, u32)> {
        if game.is_won(state) { Vec::new() } else { edges(game, state) }
    }

    fn normalise(puzzle: &Puzzle<G>, state: &G::State) -> G::State {
        puzzle.game.normalise(state.clone())
    }
}

/// Where a move leads, if it is legal. Play ends at a win.
pub fn after<G: Game>(game: &G, state: &G::State, chosen: &G::Move) -> Option<G::State> {
    let found = game.moves(state).into_iter().find(|(legal, _)| legal == chosen);
    found.filter(|_| !game.is_won(state)).map(|(_, next)| next)
}

/// The normalised state that each move leads to, with its cost.
pub fn edges<G: Game>(game: &G, state: &G::State) -> Vec<(G::State, u32)> {
    let moves = game.moves(state).into_iter();
    moves.map(|(chosen, next)| (game.normalise(next), game.cost(state, &chosen))).collect()
}

/// The cost of some moves from the start, if they are legal.
pub fn depth_of<G: Game>(game: &G, moves: &[G::Move]) -> Option<u32> {
    let step = |(state, depth): (G::State, u32), chosen| {
        Some((after(game, &state, chosen)?, depth.saturating_add(game.cost(&state, chosen))))
    };
    moves.iter().try_fold((game.start(), 0), step).map(|(_, depth)| depth)
}

/// A hash of some random puzzles and of the moves in them. It notices many changes to a game whose
/// author forgot to raise its version. Stored jobs hold it, so the recipe never changes.
pub fn digest<G: Game>() -> String {
    let (settings, mut rng) = (G::Settings::default(), Rng::new(0));
    let games = (0..1_000).filter_map(|_| G::random(&settings, &mut rng));
    let mut seen = vec![G::VERSION.to_string()];
    for game in games.filter(|game| game.validate().is_ok()).take(DIGEST_PUZZLES) {
        seen.push(to_text(&game));
        let (mut visited, mut stack) = (StateTable::default(), vec![game.start()]);
        // Depth first, to get far from the start.
        while let Some(state) = stack.pop().filter(|_| visited.len() < DIGEST_STATES) {
            if visited.insert(state.clone()).1 {
                let (moves, states): (Vec<_>, Vec<_>) = game.moves(&state).into_iter().unzip();
                let costs: Vec<_> = moves.iter().map(|chosen| game.cost(&state, chosen)).collect();
                seen.push(to_text(&(game.is_won(&state), moves, costs)));
                stack.extend(states);
            }
        }
    }
    Digest::of(&Vec::from_iter(seen.iter().map(String::as_bytes))).hex(16)
}
