//! Duplicates and likeness, under every symmetry.

use levelmill_family::Family;

use super::{level, random_puzzles};
use crate::{Sokoban, puzzle::Puzzle};

#[test]
fn mirrors_turns_and_margins_make_no_other_level() {
    let mut before = level("#####\n#@$.#\n#####");
    for puzzle in random_puzzles(4, 200) {
        let mut rows: Vec<Vec<char>> =
            puzzle.rows().iter().map(|row| row.chars().collect()).collect();
        let other = (Sokoban::ENGINE.sketch)(&before);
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
            assert_eq!((Sokoban::ENGINE.sketch)(&image), (Sokoban::ENGINE.sketch)(&puzzle));
            assert_eq!(
                (Sokoban::ENGINE.canonical)(&image, 0),
                (Sokoban::ENGINE.canonical)(&puzzle, 0)
            );
            assert_eq!(
                (Sokoban::ENGINE.sketch)(&image).likeness(&other),
                other.likeness(&(Sokoban::ENGINE.sketch)(&puzzle))
            );
        }
        assert_ne!(
            (Sokoban::ENGINE.canonical)(&before, 0),
            (Sokoban::ENGINE.canonical)(&puzzle, 0)
        );
        before = puzzle;
    }
}

#[test]
fn only_the_players_side_of_a_box_tells_levels_apart() {
    let key =
        |row: &str| (Sokoban::ENGINE.canonical)(&level(&format!("#######\n{row}\n#######")), 0);
    assert_eq!(key("#@ $ .#"), key("# @$ .#"));
    assert_ne!(key("#@ $ .#"), key("#  $@.#"));
}
