//! The seam's traits for any [`Game`], from its few methods.

mod appraise;
mod chapter;
mod climb;
mod gestures;
mod likeness;
mod marks;
mod play;
mod pointer;
mod puzzle;
mod rules;
mod search;
mod walkthrough;

use std::{
    any::Any,
    marker::PhantomData,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use levelmill_family::{About, Engine, Failure, Family, Search};
use levelmill_kit::{json::to_text, verdict::Verdict};
use levelmill_registry::{AnyFamily, AnyPuzzle, ErasedFamily, ErasedPuzzle, Opener};

use self::puzzle::Puzzle;
use crate::{Game, StateBudget};

pub(crate) use self::{likeness::tile_features, search::search};

/// The version of the default search, climb and metrics. A game's own version is added to a
/// thousand times this.
const SEARCH_VERSION: u32 = 3;

struct Defaults<G>(PhantomData<G>);

/// Runs a game's code on a puzzle that it may never have been meant for.
fn guarded<G: Game, T>(run: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(run)).map_err(|_| format!("the rules of {} panic on it", G::NAME))
}

/// A game as a family of the registry.
pub const fn family<G: Game>() -> &'static dyn AnyFamily {
    &ErasedFamily::<Defaults<G>>::FAMILY
}

/// The same for play alone.
pub const fn rules<G: Game>() -> Opener {
    Opener::of::<Defaults<G>>()
}

/// A puzzle of that family, or the cause for which a file of it would be refused.
pub fn erase<G: Game>(game: G) -> Result<Arc<dyn AnyPuzzle>, String> {
    Ok(Arc::new(ErasedPuzzle::<Defaults<G>>(Puzzle::checked(game)?)))
}

/// The game behind a puzzle of its family.
pub fn downcast<G: Game>(puzzle: &dyn AnyPuzzle) -> Option<&G> {
    Some(&(puzzle as &dyn Any).downcast_ref::<ErasedPuzzle<Defaults<G>>>()?.0.game)
}

impl<G: Game> Family for Defaults<G> {
    const ABOUT: &'static About = &About {
        name: G::NAME,
        summary: "a game of this program's own",
        search_version: 1000 * SEARCH_VERSION + G::VERSION as u32,
        is_built_in: false,
        depth_unit: G::DEPTH_UNIT,
        metrics: &[appraise::METRICS, walkthrough::METRICS, G::METRICS],
        max_states: 100_000,
        solve_states: 2_000_000,
        max_similarity: 700,
    };

    const ENGINE: Engine<Self> = Engine {
        starter: chapter::starter::<G>,
        resolve: chapter::resolve::<G>,
        typical_effort: |config, goal| {
            G::effort(&config.settings.0, config.least_depth(goal) as u32).max(1)
        },
        search: climb::run::<G>,
        appraise: |puzzle, config, budget| {
            guarded::<G, _>(|| appraise::appraise(puzzle, config, budget))
                .map_err(|cause| Failure::check("panic", cause))?
        },
        solve: |puzzle, options| {
            let unknown =
                |cause: String| Search::exact(Verdict::Unknown, vec![("reason", cause.into())]);
            guarded::<G, _>(|| search::solve(puzzle, options)).unwrap_or_else(unknown)
        },
        solve_from: |puzzle, state, max_states| {
            let solve =
                || StateBudget::alone(max_states, |budget| puzzle.game.solve(state, budget));
            guarded::<G, _>(solve).unwrap_or(Verdict::Unknown)
        },
        reference_depth: |puzzle, max_states| {
            guarded::<G, _>(|| search::reference_depth(puzzle, max_states))
                .unwrap_or(Verdict::Unknown)
        },
        sketch: |puzzle| likeness::sketch(&puzzle.game),
        canonical: |puzzle, _| likeness::canonical(&puzzle.game),
        encode: |puzzle| to_text(&puzzle.game),
    };

    type Settings = chapter::Settings<G>;

    fn rules_digest() -> Option<String> {
        Some(rules::digest::<G>())
    }

    fn self_test() -> Result<(), String> {
        guarded::<G, _>(puzzle::try_random::<G>)
            .flatten()
            .map_err(|cause| format!("a random puzzle fails: {cause}"))
    }
}
