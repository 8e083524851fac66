//! Likeness from tiles.

use levelmill_game::{Game, erase};
use levelmill_kit::grid::{Cells, Symmetry};
use levelmill_testkit::{assert_same_puzzle, property};

use crate::games::{Lights, Pegs};

fn image(cells: Cells, symmetry: Symmetry) -> Cells {
    let moved = |(x, y): (u8, u8)| symmetry.rectangle([x.into(), y.into(), 1, 1], (4, 4));
    cells.iter().map(moved).map(|[x, y, ..]| (x as u8, y as u8)).collect()
}

#[test]
fn mirrors_and_turns_are_duplicates_and_nothing_else_is() {
    property(300, |rng| {
        let mut any = || {
            let density = rng.below(17);
            Cells::from_iter(
                Cells::rectangle(0, 0, 4, 4).iter().filter(|_| rng.chance(density, 16)),
            )
        };
        let (one, other) = (any(), any());
        let puzzle = |cells: Cells| erase(Lights(cells.bits())).unwrap();
        for symmetry in Symmetry::all() {
            assert_same_puzzle(&*puzzle(one), &*puzzle(image(one, symmetry)), 1);
        }
        let is_image = Symmetry::all().any(|symmetry| image(one, symmetry) == other);
        assert_eq!(puzzle(one).key(1) == puzzle(other).key(1), is_image, "{one:?} {other:?}");
    });
}

#[test]
fn the_floor_does_not_make_puzzles_alike() {
    let pegs = |pegs: &[(u8, u8)]| Pegs { pegs: pegs.into() };
    let (row, bend) = (pegs(&[(0, 0), (1, 0), (2, 0)]), pegs(&[(0, 0), (1, 0), (1, 1)]));
    assert_eq!(row.features(Symmetry::default()).len(), 4, "three pegs and the size");
    assert_eq!(erase(row).unwrap().sketch().likeness(&erase(bend).unwrap().sketch()), 750);
}
