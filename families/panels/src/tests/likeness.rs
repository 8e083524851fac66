//! Duplicates and likeness, under every symmetry.

use levelmill_kit::verdict::Verdict;
use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_same_puzzle, property};

use super::{CAP, drawn, mapped, pinned, random_box};
use crate::{
    Panels,
    likeness::{canonical, image, sketch, symmetries},
    puzzle::{Pin, Puzzle},
};

#[test]
fn likeness_and_the_key_are_the_same_for_every_image_start_and_order() {
    property(150, |rng| {
        let puzzle = random_box(rng);
        let (map, verdict) = mapped(&puzzle);
        let mut other = puzzle.clone();
        let mut any = || (1 + rng.index(other.panels.len())).min(other.panels.len() - 1);
        let (a, b) = (any(), any());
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
            elsewhere.arrange(map.arrangement(rng.index(map.states())));
        }
        let (key, original) = (canonical(&puzzle, CAP), ErasedPuzzle::<Panels>(puzzle.clone()));
        for symmetry in symmetries(&puzzle) {
            assert_same_puzzle(&original, &ErasedPuzzle::<Panels>(image(symmetry, &other)), CAP);
            assert_eq!(canonical(&image(symmetry, &elsewhere), CAP), key);
        }
    });
}

#[test]
fn other_maps_and_other_pins_are_no_duplicates() {
    let key = |puzzle: &Puzzle| canonical(puzzle, CAP);
    // The same panels in the same lanes, but B can never let the lid past.
    let (left, right) = (drawn("..B... AAB... ..B..."), drawn("..B... ..BAA. ..B..."));
    assert_ne!(key(&left), key(&right));
    assert_ne!(key(&drawn("AAx. ...C BB.C")), key(&drawn("BBx. ...C AA.C")), "another lid");
    let plain = drawn("...B AA.B .... ....");
    assert_ne!(key(&pinned(plain.clone(), 1, 0, 0)), key(&pinned(plain, 1, 0, 1)));
}

#[test]
fn likeness_is_the_share_of_panels_in_common() {
    let sketch = |rows| sketch(&drawn(rows));
    let (one, mirrored) = (sketch("CC.B AA.B .... DD.."), sketch(".... .... B.AA B.CC"));
    assert_eq!(one.likeness(&mirrored), 750);
}
