//! The contract of a designer's game.

use std::collections::HashSet;

use levelmill_campaign::Level;
use levelmill_family::{SolveOptions, search::Candidate};
use levelmill_game::{Game, downcast, erase, family};
use levelmill_kit::{graph::Graph, json::to_text, rng::Rng, verdict::Verdict};
use levelmill_planner::plan::Files;
use levelmill_registry::Registry;
use levelmill_spec::{Fingerprints, check_definitions};

use crate::{
    assert_same_puzzle, assert_sound, contract::assert_shares_a_page, mill_verified, property,
};

const RANDOM_PUZZLES: u64 = 40;
const WALK_STEPS: usize = 30;
/// Depths are compared with the whole map where that is no larger.
const MAP_STATES: u64 = 5_000;

/// Panics unless a game keeps all that levelmill relies on, and says on which puzzle.
///
/// It tries random puzzles, and shrinks one that fails. Then it makes the starter's campaign,
/// verifies it, and plays each level by its hints. On both kinds of puzzle it checks that:
///
/// - the rules give the same answers twice, and JSON loses nothing;
/// - no two moves read alike, and every picture can be drawn;
/// - `normalise` and `starting_from` change nothing about play;
/// - `lower_bound` is never too high, and `solve` finds the least depth;
/// - each of `symmetries` is as deep, wholly alike, and a duplicate.
pub fn assert_contract<G: Game>() {
    let registry = Registry::new(vec![family::<G>()].leak());
    check_definitions(registry).unwrap_or_else(|error| panic!("{error}"));
    let settings = G::Settings::default();
    G::validate_settings(&settings)
        .unwrap_or_else(|error| panic!("the default settings are refused: {error}"));

    let mut usable = 0;
    property(RANDOM_PUZZLES, |rng| {
        let mut twin = rng.clone();
        let game = G::random(&settings, rng);
        assert_eq!(
            to_text(&game),
            to_text(&G::random(&settings, &mut twin)),
            "`random` depends on more than its `Rng`"
        );
        let Some(game) = game.filter(|game| game.validate().is_ok()) else { return };
        usable += 1;
        assert_puzzle(&game, rng);
        if let Some(mutant) = game.mutate(&settings, rng).filter(|mutant| mutant.validate().is_ok())
        {
            assert_puzzle(&mutant, rng);
        }
    });
    assert!(usable > 0, "`random` gave no valid puzzle in {RANDOM_PUZZLES} tries");

    let fingerprints = || Fingerprints::of(registry).unwrap_or_else(|error| panic!("{error}"));
    assert!(fingerprints() == fingerprints(), "the same search gave two outcomes");
    let campaign = mill_verified(registry, &family::<G>().starter(), &Files::new());
    for (written, level) in campaign.levels() {
        let chapter = written.chapter().expect("it was just made");
        let Level { depth, proven, puzzle, solution, metrics, .. } = level.clone();
        assert_sound(registry, &chapter, &Candidate { depth, proven, puzzle, solution, metrics });
        let puzzle = registry.puzzle(&level.puzzle).expect("it verifies");
        let game: &G = downcast(&*puzzle).expect("it is of this family");
        assert_puzzle(game, &mut Rng::new(level.number.into()));
    }
}

fn assert_puzzle<G: Game>(game: &G, rng: &mut Rng) {
    let shown = to_text(game);
    let puzzle = erase(game.clone()).unwrap_or_else(|cause| panic!("{cause}: {shown}"));
    let read: G = serde_json::from_str(&shown).unwrap_or_else(|error| panic!("{error}: {shown}"));
    assert!(to_text(&read) == shown && read.start() == game.start(), "JSON changes {shown}");

    let mut state = game.start();
    for _ in 0..WALK_STEPS {
        assert_state(game, &state);
        let Some((_, next)) = rng.pick(&game.moves(&state)).cloned() else { break };
        state = next;
    }

    let solve = |game: G| {
        let puzzle =
            erase(game).unwrap_or_else(|cause| panic!("a symmetry of {shown} is invalid: {cause}"));
        (
            puzzle.solve(&SolveOptions::within(MAP_STATES), &[]).verdict.map(|found| found.depth),
            puzzle,
        )
    };
    let (depth, _) = solve(game.clone());
    let is_same =
        |a: &Verdict<u32>, b: &Verdict<u32>| a == b || [a, b].contains(&&Verdict::Unknown);
    if let Some(least) = least_depth(game) {
        assert!(
            is_same(&depth, &least),
            "`solve` gives {depth:?}, and the whole map {least:?}: {shown}"
        );
    }
    for image in game.symmetries() {
        let (theirs, image) = solve(image);
        assert!(
            is_same(&depth, &theirs),
            "{shown} is {depth:?}, and its symmetry {} is {theirs:?}",
            image.json().text()
        );
        assert_same_puzzle(&*puzzle, &*image, MAP_STATES);
    }
}

fn assert_state<G: Game>(game: &G, state: &G::State) {
    let shown = || format!("in the state {} of {}", to_text(state), to_text(game));
    let moves = game.moves(state);
    assert!(moves == game.moves(state), "`moves` gives two answers {}", shown());
    let mut texts = HashSet::new();
    for (chosen, _) in &moves {
        let text = chosen.to_string();
        assert!(
            !text.trim().is_empty() && texts.insert(text),
            "`{chosen}` names no one move {}",
            shown()
        );
        let read = serde_json::from_str::<G::Move>(&to_text(chosen)).ok();
        assert!(read.as_ref() == Some(chosen), "JSON changes the move `{chosen}` {}", shown());
    }
    assert_shares_a_page(game.svg(state).trim());
    assert!(!game.text(state).trim().is_empty(), "the text is empty {}", shown());

    let normal = game.normalise(state.clone());
    let outlook =
        |game: &G, state| (game.is_won(state), HashSet::<_>::from_iter(edges(game, state)));
    assert!(
        game.normalise(normal.clone()) == normal && outlook(game, &normal) == outlook(game, state),
        "`normalise` changes how play can go on {}",
        shown()
    );
    if let Some(restarted) = game.starting_from(&normal) {
        let start = restarted.start();
        let outlooks = [(game, state), (&restarted, &start)]
            .map(|(game, state)| (game.is_won(state), game.moves(state).len()));
        assert!(outlooks[0] == outlooks[1], "`starting_from` gives another puzzle {}", shown());
    }
}

fn edges<G: Game>(game: &G, state: &G::State) -> Vec<(G::State, u32)> {
    let moves = game.moves(state).into_iter();
    moves.map(|(chosen, next)| (game.normalise(next), game.cost(state, &chosen))).collect()
}

/// By the whole map, which needs no lower bound and so can check it. `None` if the map is too big.
fn least_depth<G: Game>(game: &G) -> Option<Verdict<u32>> {
    let graph = Graph::explore(game.normalise(game.start()), MAP_STATES, |state| {
        Some(if game.is_won(state) { Vec::new() } else { edges(game, state) })
    });
    let distances = graph.is_whole.then(|| graph.distances(|state| game.is_won(state)))?;
    for &(state, distance) in &distances {
        let state = &graph.states[state as usize];
        let bound = game.lower_bound(state);
        assert!(
            bound <= distance || game.is_won(state),
            "`lower_bound` is {bound}, but {distance} will do, in the state {} of {}",
            to_text(state),
            to_text(game)
        );
    }
    let from_start = distances.iter().find(|(state, _)| *state == 0);
    Some(from_start.map_or(Verdict::Unsolvable, |&(_, distance)| Verdict::Solved(distance)))
}
