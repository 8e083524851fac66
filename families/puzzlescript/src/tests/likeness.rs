//! Each game's symmetries, and the duplicates that follow from them.

use levelmill_testkit::assert_same_puzzle;

use super::{CRATES, PUSH, Sample, erased, first_level};

const FALL: &str = "[ stationary Crate ] -> [ down Crate ]";
/// Balls only go sideways, and crates only up and down.
const RAILS: &str = "horizontal [ > Player | Ball ] -> [ > Player | > Ball ]\n\
    vertical [ > Player | Crate ] -> [ > Player | > Crate ]";

fn are_duplicates(game: Sample, first: &str, second: &str) -> bool {
    erased(game.level(first)).key(0) == erased(game.level(second)).key(0)
}

#[test]
fn symmetries_follow_from_the_rules() {
    for (rules, wins, count) in [
        (PUSH, "no Crate", 8),
        (&format!("{PUSH}\n{FALL}"), "no Crate", 2),
        (&format!("horizontal {PUSH}"), "no Crate", 4),
        ("[ > Player | Crate ] -> [ Player | ^ Crate ]", "no Crate", 4),
        (&format!("up {PUSH}\nleft {PUSH}"), "no Crate", 2),
        (&format!("up {PUSH}\nleft [ Ball | Ice ] -> [ | ]"), "no Crate", 1),
        ("[ > Player | ... | Ball ] -> [ | ... | Player ]", "no Ball", 8),
        (RAILS, "all Target on Thing", 8),
        (RAILS, "all Target on Crate", 4),
    ] {
        assert_eq!(
            Sample { prelude: "", rules, wins }.level("P").game.images().len(),
            count,
            "{rules}"
        );
    }
}

#[test]
fn only_the_games_own_images_are_duplicates() {
    let (level, mirrored, upside_down, turned) =
        ("Pc.o/..#.", "o.cP/.#..", "..#./Pc.o", "P./c./.#/o.");
    for image in [mirrored, upside_down, turned] {
        assert_same_puzzle(&*erased(CRATES.level(level)), &*erased(CRATES.level(image)), 0);
    }
    assert!(!are_duplicates(CRATES, level, "Pc.o/.#.."));
    let gravity = Sample { rules: &format!("{PUSH}\n{FALL}"), ..CRATES };
    let found = [mirrored, upside_down, turned].map(|image| are_duplicates(gravity, level, image));
    assert_eq!(found, [true, false, false]);
}

#[test]
fn a_turn_can_swap_objects() {
    let game = Sample { prelude: "", rules: RAILS, wins: "all Target on Thing" };
    assert_same_puzzle(&*erased(game.level("Pb.o")), &*erased(game.level("P/c/./o")), 0);
    assert!(!are_duplicates(game, "Pb.o", "P/b/./o"));
}

#[test]
fn other_looks_make_no_other_game_but_other_rules_do() {
    let (source, key) = (CRATES.source("Pc.o"), |source: &str| erased(first_level(source)).key(0));
    assert_eq!(key(&source), key(&source.replace("orange", "green (a comment)")));
    assert_ne!(key(&source), key(&source.replace("> Crate", "< Crate")));
    let likeness = |other| {
        erased(CRATES.level("Pc.o/#..b")).sketch().likeness(&erased(CRATES.level(other)).sketch())
    };
    assert_eq!([likeness("Pc.o/#.b."), likeness("iiiiii/iPiiii")], [800, 83]);
}
