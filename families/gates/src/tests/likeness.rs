//! Duplicates and likeness, under every symmetry.

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_same_puzzle, property};

use super::{EVERY_MECHANIC, board, random_board};
use crate::{
    Gates,
    grid::{Colour, Side},
    likeness::{canonical, sketch},
    puzzle::Setup,
};

/// A quarter turn is a mirror and a transposition, so the two make every symmetry.
fn transposed(mut setup: Setup) -> Setup {
    (setup.width, setup.height) = (setup.height, setup.width);
    setup.walls.iter_mut().for_each(|wall| wall.reverse());
    for brick in &mut setup.bricks {
        (brick.x, brick.y, brick.w, brick.h) = (brick.y, brick.x, brick.h, brick.w);
    }
    for generator in &mut setup.generators {
        (generator.x, generator.y) = (generator.y, generator.x);
        generator.queue.iter_mut().for_each(|brick| (brick.w, brick.h) = (brick.h, brick.w));
    }
    setup.gates.iter_mut().for_each(|gate| gate.side = Side::ALL[gate.side as usize ^ 2]);
    setup
}

fn mirrored(mut setup: Setup) -> Setup {
    let width = setup.width;
    setup.walls.iter_mut().for_each(|[x, _]| *x = width - 1 - *x);
    setup.bricks.iter_mut().for_each(|brick| brick.x = width - brick.x - brick.w);
    setup.generators.iter_mut().for_each(|own| own.x = width - own.x - own.queue[0].w);
    for gate in &mut setup.gates {
        if gate.side.runs_along_x() {
            gate.at = width - gate.at - gate.length;
        } else {
            gate.side = Side::ALL[gate.side as usize ^ 1];
        }
    }
    setup
}

fn recoloured_and_renumbered(mut setup: Setup) -> Setup {
    let other = |colour: &mut Colour| *colour = Colour::ALL[(*colour as usize * 5 + 7) % 8];
    let last = setup.bricks.len() as u8 - 1;
    setup.bricks.reverse();
    setup.gates.reverse();
    setup.bricks.iter_mut().for_each(|brick| other(&mut brick.colour));
    setup.generators.iter_mut().flat_map(|own| &mut own.queue).for_each(|b| other(&mut b.colour));
    for gate in &mut setup.gates {
        gate.colours.iter_mut().for_each(other);
        gate.key = gate.key.map(|key| last.checked_sub(key).unwrap_or(key));
    }
    setup
}

#[test]
fn no_symmetry_or_recolouring_makes_a_new_board() {
    property(200, |rng| {
        // A queue of mixed sizes lines up at a corner, so the file cannot hold its mirror image.
        let mut setup = Setup::from(random_board(rng, 8));
        for generator in &mut setup.generators {
            let w = generator.queue[0].w;
            generator.queue.iter_mut().for_each(|brick| brick.w = w);
        }
        let erased = |setup: &Setup| ErasedPuzzle::<Gates>(setup.clone().try_into().unwrap());
        let puzzle = erased(&setup);
        for change in [mirrored, transposed].repeat(4) {
            setup = recoloured_and_renumbered(change(setup));
            assert_same_puzzle(&puzzle, &erased(&setup), 0);
        }
    });
}

#[test]
fn every_mechanic_makes_another_board_that_is_still_alike() {
    let puzzle = board(EVERY_MECHANIC);
    for (old, new) in [
        ("ice 1", "ice 2"),
        ("key C", "key D"),
        ("blue green", "green blue"),
        ("offset 1", "offset 2"),
        ("E: green", "E: blue"),
        ("D: blue", "D: red"),
    ] {
        let other = board(&EVERY_MECHANIC.replace(old, new));
        assert_ne!(canonical(&other), canonical(&puzzle), "{new}");
        assert_ne!(other.encode(), puzzle.encode(), "{new}");
        assert_eq!(sketch(&other).likeness(&sketch(&puzzle)), 1000);
    }
    let moved = board(&EVERY_MECHANIC.replace("B . #", "B # ."));
    assert_eq!(sketch(&moved).likeness(&sketch(&puzzle)), 900);
}

#[test]
fn the_encoding_behind_ids_never_changes() {
    assert_eq!(
        board(EVERY_MECHANIC).encode(),
        "5x4;w4,1;bred,0,0,2,1,0;bblue,2,1,1,1,1;bgreen,0,3,1,1,0;bblue,3,3,1,1,0;\
         gtop,0,2,red,k2;gleft,2,1,blue+green;gright,0,1,green,t3/2/1;gright,3,1,blue;\
         s3,3;qgreen,1,1,0"
    );
}
