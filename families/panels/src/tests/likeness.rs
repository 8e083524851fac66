//! Duplicates and likeness, under every symmetry.

use levelmill_shared::{
    draws::Draws,
    family::{Family, Verdict},
};

use super::{CAP, chart, drawn, pinned, random_box};
use crate::{
    Panels,
    likeness::Symmetry,
    puzzle::{Pin, Puzzle},
};

#[test]
fn likeness_and_the_key_are_the_same_for_every_image_start_and_order() {
    let mut draws = Draws::new(3);
    for _ in 0..150 {
        let puzzle = random_box(&mut draws);
        let (map, verdict) = chart(&puzzle);
        let mut other = puzzle.clone();
        let (a, b) = (draws.index(other.panels.len()), draws.index(other.panels.len()));
        other.panels.swap(a, b);
        for Pin { key, .. } in other.panels.iter_mut().filter_map(|panel| panel.pin.as_mut()) {
            *key = if *key == a {
                b
            } else if *key == b {
                a
            } else {
                *key
            };
        }
        let mut elsewhere = puzzle.clone();
        if verdict != Verdict::Unknown {
            elsewhere.arrange(map.arrangement(draws.index(map.states())));
        }
        let key = Panels::canonical(&puzzle, CAP);
        for symmetry in Symmetry::all(&puzzle) {
            assert_eq!(Panels::sketch(&symmetry.image(&other)), Panels::sketch(&puzzle));
            assert_eq!(Panels::canonical(&symmetry.image(&other), CAP), key);
            assert_eq!(Panels::canonical(&symmetry.image(&elsewhere), CAP), key);
        }
    }
}

#[test]
fn other_maps_and_other_pins_are_no_duplicates() {
    let key = |puzzle: &Puzzle| Panels::canonical(puzzle, CAP);
    // The same panels in the same lanes, but B can never let the lid past.
    let (left, right) = (drawn("..B... AAB... ..B..."), drawn("..B... ..BAA. ..B..."));
    assert_ne!(key(&left), key(&right));
    let plain = drawn("...B AA.B .... ....");
    assert_ne!(key(&pinned(plain.clone(), 1, 0, 0)), key(&pinned(plain, 1, 0, 1)));
}

#[test]
fn likeness_is_the_share_of_panels_in_common() {
    let sketch = |rows| Panels::sketch(&drawn(rows));
    let (one, mirrored) = (sketch("CC.B AA.B .... DD.."), sketch(".... .... B.AA B.CC"));
    assert_eq!(one.likeness(&mirrored), 750);
}
