use levelmill_shared::{
    draws::Draws,
    family::{AnyPuzzle, Family, Formats, Held, Rules, Verdict, breadth_first, replay},
    json::Json,
    play::Play,
    spec::Spec,
    testkit,
};

use super::{BLOCKED, board, chapter, moves, registry, spec_text};
use crate::{
    FAMILY, Hexpack,
    grid::{Grid, Heading, Symmetry, Turn},
    metrics::bot_moves,
    puzzle::{Piece, Puzzle},
    rules::{Move, free_pieces, tap_all},
};

/// Any cells, the rim too. Most pieces could leave as they are added, so many boards can be cleared.
fn any_board(draws: &mut Draws) -> Puzzle {
    let grid = Grid::new(draws.between(2, 6).into()).unwrap();
    let mut cells: Vec<_> = grid.cells().collect();
    draws.shuffle(&mut cells);
    let mut pieces: Vec<Piece> = Vec::new();
    for &cell in &cells[..=draws.index(cells.len())] {
        let heading = *draws.pick(&Heading::ALL).unwrap();
        let mut lane = grid.lane(cell, heading).peekable();
        let is_open = lane.peek().is_some()
            && lane.all(|ahead| pieces.iter().all(|piece| piece.cell != ahead));
        if is_open || pieces.is_empty() || draws.chance(1, 12) {
            pieces.push(Piece { cell, heading });
        }
    }
    Puzzle::new(grid, pieces).unwrap()
}

#[test]
fn the_core_the_reference_and_a_search_of_every_state_agree() {
    let (mut draws, mut solved) = (Draws::new(1), 0);
    for _ in 0..400 {
        let puzzle = any_board(&mut draws);
        let core = |max_states| {
            let way = Hexpack::finish(&puzzle, &Hexpack::start(&puzzle), max_states);
            way.map(|moves| replay::<Hexpack>(&puzzle, &moves).unwrap())
        };
        assert_eq!(core(1 << 20), breadth_first::<Hexpack>(&puzzle, 1 << 20), "{puzzle:?}");
        for max_states in [draws.between(1, 40).into(), 1 << 20] {
            assert_eq!(core(max_states), Hexpack::reference_depth(&puzzle, max_states));
        }
        solved += usize::from(matches!(core(1 << 20), Verdict::Solved(_)));
    }
    assert!((80..320).contains(&solved), "both verdicts must occur: {solved}");
}

#[test]
fn the_bot_follows_its_rule() {
    let mut draws = Draws::new(2);
    for _ in 0..400 {
        let puzzle = any_board(&mut draws);
        let (mut state, mut direction) = (Hexpack::start(&puzzle), Turn::Right);
        for chosen in bot_moves(&puzzle) {
            if let Move::Turn(turn) = chosen {
                assert_eq!(tap_all(&puzzle, &mut state), [0usize; 0]);
                let frees = |turn| free_pieces(&puzzle, &state.after(turn)).count();
                let better = Turn::BOTH.into_iter().find(|&other| frees(other) > frees(direction));
                direction = better.unwrap_or(direction);
                assert_eq!(turn, direction);
            }
            state = Hexpack::apply(&puzzle, &state, &chosen).unwrap().state;
        }
        let solvable = Hexpack::reference_depth(&puzzle, 1 << 20) != Verdict::Unsolvable;
        assert_eq!(Hexpack::is_solved(&puzzle, &state), solvable);
    }
}

#[test]
fn every_image_of_a_board_is_its_duplicate() {
    let mut draws = Draws::new(3);
    for _ in 0..60 {
        let (puzzle, other) = (any_board(&mut draws), any_board(&mut draws));
        let (grid, theirs) = (puzzle.grid(), Hexpack::sketch(&other));
        assert_ne!(Hexpack::canonical(&puzzle, 1), Hexpack::canonical(&other, 1));
        for symmetry in Symmetry::all() {
            let Piece { cell, heading } = puzzle.pieces()[0];
            let ahead = symmetry.cell(grid, cell).next(symmetry.heading(heading));
            assert_eq!(symmetry.cell(grid, cell.next(heading)), ahead);

            let pieces = puzzle.pieces().iter().rev().map(|piece| piece.under(symmetry, grid));
            let image = Puzzle::new(grid, pieces.collect()).unwrap();
            assert_eq!(Hexpack::canonical(&image, 1), Hexpack::canonical(&puzzle, 1));
            let likeness = |puzzle| Hexpack::sketch(puzzle).likeness(&theirs);
            assert_eq!(likeness(&image), likeness(&puzzle));
        }
    }
}

#[test]
fn exported_boards_read_back() {
    let mut draws = Draws::new(4);
    for _ in 0..100 {
        let puzzle = any_board(&mut draws);
        let (_, bytes) = Hexpack::export("hexpack", &[("E", &puzzle)], &[]).unwrap().remove(0);
        let text = String::from_utf8(bytes).unwrap();
        assert!(Hexpack::recognise(&text) > 0);
        assert_eq!(board(&text).encode(), puzzle.encode());
    }
}

fn mangle(text: &str, draws: &mut Draws) -> String {
    let scraps =
        ["", "\n", " ", ".", "→", "↖", "é", "#", "0", "3", "-1", "255", "9223372036854775807"];
    let mut parts: Vec<String> = text.chars().map(String::from).collect();
    for _ in 0..draws.between(1, 3) {
        let at = draws.index(parts.len());
        parts[at] = (*draws.pick(&scraps).unwrap()).into();
    }
    parts.concat()
}

#[test]
fn mangled_boards_and_solutions_end_in_an_answer() {
    let (mut draws, mut valid) = (Draws::new(5), 0);
    let chapter = chapter("levels = 1; depth = 2; radius = 2; minimal = true");
    let object = Held::<Hexpack>(board(BLOCKED)).json();
    let solution = Json::of(&moves("r 1 l 0"));
    let json = |text: String| serde_json::from_str::<Json>(&text).ok();
    for _ in 0..6000 {
        let text = mangle(BLOCKED, &mut draws);
        FAMILY.recognise(&text);
        let read = FAMILY.read(&text).into_iter().map(|reading| reading.puzzle);
        let parsed = json(mangle(object.text(), &mut draws)).map(|json| FAMILY.puzzle(&json));
        for puzzle in read.chain(parsed).flatten() {
            valid += 1;
            assert!(puzzle.picture().ends_with("</svg>"));
            if let Ok(level) = puzzle.appraise(&chapter) {
                assert_eq!(puzzle.reference_depth(1000), Verdict::Solved(level.depth));
            }
            let replayed =
                json(mangle(solution.text(), &mut draws)).map(|json| puzzle.replay(&json));
            assert!(replayed.and_then(Result::ok).is_none_or(|depth| depth == 2));
        }
    }
    assert!(valid > 300, "{valid}");
}

#[test]
fn any_settings_are_refused_or_searched() {
    let (mut draws, mut found) = (Draws::new(6), 0);
    let metrics: Vec<_> = Hexpack::ABOUT.metrics.iter().map(|metric| metric.name).collect();
    for seed in 0..500 {
        let mut range = || {
            let mut ends =
                [0; 2].map(|_| *draws.pick(&[0, 1, 2, 3, 6, 19, 100, i64::MAX]).unwrap());
            ends.sort_unstable();
            format!("{ends:?}")
        };
        let (pieces, bounds) = (range(), range());
        let metric = draws.pick(&metrics).unwrap();
        let optional = [
            format!("pieces = {pieces}"),
            format!("radius = {}", draws.below(8)),
            format!("order_by = '{metric}'"),
            "kind = 'packed'".into(),
            "minimal = true".into(),
        ];
        let keys: Vec<_> = optional.into_iter().filter(|_| draws.chance(1, 3)).collect();
        let (levels, depth) = (draws.between(1, 3), draws.between(1, 12));
        let text = spec_text(&format!(
            "levels = {levels}; depth = [1, {depth}]; require = {{ {metric} = {bounds} }}; {}",
            keys.join(";")
        ));
        let Ok(spec) = Spec::parse("spec.toml", text.as_bytes(), registry()) else { continue };
        let chapter = &spec.chapters[0];
        assert_eq!(FAMILY.settle(chapter).as_ref(), Ok(&chapter.requirements.settings));
        for level in testkit::unit(registry(), chapter, levels - 1, seed, 2).candidates {
            testkit::assert_sound(registry(), chapter, &level);
            found += 1;
        }
    }
    assert!(found > 30, "{found}");
}
