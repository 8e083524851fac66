//! Duplicates and likeness, under every symmetry.

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_same_puzzle, property};

use super::{level, random_puzzle};
use crate::{
    Sokoban,
    likeness::{canonical, sketch},
    puzzle::Puzzle,
};

#[test]
fn mirrors_turns_and_margins_make_no_other_level() {
    let mut duplicates = 0;
    property(200, |rng| {
        let (puzzle, unrelated) = (random_puzzle(rng), random_puzzle(rng));
        let original = ErasedPuzzle::<Sokoban>(puzzle.clone());
        let mut rows: Vec<Vec<char>> =
            puzzle.rows().iter().map(|row| row.chars().collect()).collect();
        let other = sketch(&unrelated);
        for turn in 0..8 {
            if turn % 2 == 0 {
                rows.reverse();
            } else {
                rows =
                    (0..rows[0].len()).map(|x| rows.iter().map(|row| row[x]).collect()).collect();
            }
            let shifted: Vec<_> =
                rows.iter().map(|row| "#".repeat(turn) + &String::from_iter(row)).collect();
            let image = Puzzle::new(&shifted).unwrap();
            assert_eq!(sketch(&image).likeness(&other), other.likeness(&sketch(&puzzle)));
            assert_same_puzzle(&original, &ErasedPuzzle::<Sokoban>(image), 0);
        }
        // Two of the smallest rooms can be the same by chance.
        if canonical(&unrelated) == canonical(&puzzle) {
            assert_eq!(other, sketch(&puzzle));
            duplicates += 1;
        }
    });
    assert!(duplicates <= 1, "{duplicates}");
}

#[test]
fn only_the_players_side_of_a_box_tells_levels_apart() {
    let key = |row: &str| canonical(&level(&format!("#######\n{row}\n#######")));
    assert_eq!(key("#@ $ .#"), key("# @$ .#"));
    assert_ne!(key("#@ $ .#"), key("#  $@.#"));
}
