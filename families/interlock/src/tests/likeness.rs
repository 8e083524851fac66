//! Duplicates and likeness, under every symmetry.

use super::*;

#[test]
fn images_and_renumberings_are_duplicates() {
    let mut rng = Rng::new(2);
    for _ in 0..12 {
        let puzzle = variation(&mut rng);
        let (key, sketch) =
            ((Interlock::ENGINE.canonical)(&puzzle, 0), (Interlock::ENGINE.sketch)(&puzzle));
        for symmetry in Symmetry::all() {
            let image = puzzle.image(symmetry);
            let mut pieces = image.pieces().to_vec();
            rng.shuffle(&mut pieces);
            let image = Puzzle::of(image.size(), pieces);
            assert_eq!((Interlock::ENGINE.canonical)(&image, 0), key);
            assert_eq!((Interlock::ENGINE.sketch)(&image), sketch);
        }
    }
}

#[test]
fn one_flip_makes_a_lookalike_but_no_duplicate() {
    let [first, flipped, other] =
        [THREE_PIECES, &THREE_PIECES.replacen("2013", "2213", 1), FOUR_PIECES].map(puzzle);
    let likeness =
        |other| (Interlock::ENGINE.sketch)(&first).likeness(&(Interlock::ENGINE.sketch)(other));
    assert_ne!(
        (Interlock::ENGINE.canonical)(&first, 0),
        (Interlock::ENGINE.canonical)(&flipped, 0)
    );
    assert!(likeness(&flipped) > Interlock::ABOUT.max_similarity);
    assert!(likeness(&other) < Interlock::ABOUT.max_similarity);
}
