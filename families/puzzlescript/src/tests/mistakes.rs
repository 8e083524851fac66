//! What is refused, and with which line and cause.

use levelmill_family::Formats;

use super::{CRATES, Sample};
use crate::PuzzleScript;

fn mistake(source: &str) -> (usize, String) {
    let mut readings = PuzzleScript::read(source).into_iter();
    readings.find_map(|it| Some((it.line, it.puzzle.err()?))).unwrap_or_else(|| panic!("{source}"))
}

#[test]
fn a_wrong_rule_gets_its_line_and_cause() {
    for (rules, words) in [
        ("[ > Player | Box ] -> [ > Player | > Box ]", "`Box` is not defined"),
        ("[ > Player | Crate ] -> [ > Player ]", "another number of cells"),
        ("[ Player ] [ Crate ] -> [ Player ]", "number of `[ ]`"),
        ("[ Player ] => [ ]", "no `->`"),
        ("[ Player ] (why) -> [ ]", "no `->`"),
        ("[ Player ] -> [ Player", "has no `]`"),
        ("[ Player ] ] -> [ ]", "`]` too many"),
        ("[ > | Crate ] -> [ | ]", "needs an object"),
        ("[ > < Player ] -> [ ]", "follows another"),
        ("[ Player Player ] -> [ ]", "twice"),
        ("[ Player Crate ] -> [ ]", "`Player` and `Crate` are on one layer"),
        ("[ Ice ] -> [ Ball Crate ]", "`Ball` and `Crate` are on one layer"),
        ("[ Player ] -> [ Thing ]", "`Thing` on the right"),
        ("[ Player ] -> [ moving Player ]", "such as `moving`"),
        ("[ no Both ] -> [ ]", "made with `and`"),
        ("[ ... | Player ] -> [ ... | ]", "between two cells"),
        ("[ Ball | ... | Player ] -> [ | | ]", "same place"),
        ("late [ > Player ] -> [ Player ]", "`late`"),
        ("sideways [ Player ] -> [ ]", "`sideways` cannot stand before"),
        ("[ Player ] win -> [ ]", "belongs at the end"),
        ("+ [ Player ] -> [ ]", "there is none"),
        ("startloop\n[ Player ] -> [ ]", "no `endloop`"),
        ("endloop", "no `startloop`"),
        ("( never closed", "never ends"),
        ("random [ Ball ] -> [ ]", "`random` leaves the game to chance"),
        ("[ Ball ] -> [ RandomDir Ball ]", "`RandomDir` leaves the game to chance"),
        ("[ Ball ] -> [ random Thing ]", "`random` leaves the game to chance"),
        (&format!("{}-> win", "[ moving Mixed ] ".repeat(40)), "passes 50000 rules"),
        (&format!("{}-> win", "[ ] ".repeat(1_000)), "at most 2000 words"),
    ] {
        let (line, cause) = mistake(&Sample { rules, ..CRATES }.source("Pco"));
        assert!(
            line == Sample::FIRST_RULE && cause.contains(words),
            "{rules}: line {line}: {cause}"
        );
    }
}

#[test]
fn so_does_a_mistake_anywhere_else() {
    for (right, wrong, words) in [
        ("title A", "realtime_interval 0.2", "go on by itself"),
        ("title A", "tittle A", "`tittle` is no option"),
        ("title A", "color_palette sepia", "no palette `sepia`"),
        ("yellow", "yelow", "`yelow` is no colour"),
        ("yellow", "yellow\n00100", "`1` is no pixel"),
        ("Mark m", "Crate m", "already defined, on line 11"),
        ("Ball and Mark", "Ball and Mark or Ice", "write `A = B`"),
        ("Ball and Mark", "Thing and Mark", "do not mix"),
        ("Ball and Mark", "Ball and Wall", "one layer"),
        ("Crate or Ball", "Crate or Bal", "`Bal` is not defined"),
        ("\nSOUNDS", "\nRULES", "the section SOUNDS is due"),
        ("Target, Ice", "Target, Background", "a layer of its own"),
        ("all Target on Crate", "all Target in Crate", "write `no A`"),
        ("Pco", "Pco\nP?o", "'?' is not in the LEGEND"),
        ("Pco", &"P".repeat(5_000), "5000×1"),
    ] {
        let source = Sample { prelude: "title A", ..CRATES }.source("Pco");
        let before = &source[..source.find(right).unwrap()];
        let expected = (before.to_owned() + wrong).lines().count();
        let (line, cause) = mistake(&source.replacen(right, wrong, 1));
        assert!(line == expected && cause.contains(words), "{wrong}: line {line}: {cause}");
    }
    let source = CRATES.source("Pco");
    assert_eq!(mistake(&source.replace("Target, Ice", "Target")).0, 7);
    assert!(mistake(&source.replace("Player", "Hero")).1.contains("`Player` is not defined"));
    assert!(mistake(&source.replace("LEVELS\n\nPco", "")).1.contains("no section LEVELS"));
    assert!(mistake(&(source + &"\n".repeat(600_000))).1.contains("at most 512 KiB"));
}

#[test]
fn a_legend_that_doubles_at_each_line_stays_small() {
    let doubling = (1..200).map(|at| format!("L{at} = L{0} or L{0}\n", at - 1));
    let legend = format!("L0 = Crate or Ball\n{}SOUNDS", String::from_iter(doubling));
    let source =
        Sample { rules: "[ L199 ] -> [ ]", ..CRATES }.source("Pco").replace("SOUNDS", &legend);
    assert_eq!(super::first_level(&source).game.rules().count(), 1);
}
