//! What a chapter's keys refuse, and what its checks turn away.

use levelmill_kit::json::Json;
use levelmill_testkit::{assert_refused, chapter, template};

use super::{CRATES, REGISTRY, Sample, erased};
use crate::{language::Source, style::Style};

pub const ROOMS: &str = "#######/#P.c.o#/#..#..#/#.c.o.#/#######//\
    ..######/###....#/#.c...o#/#P#.c.o#/#..c..o#/########";

#[test]
fn a_chapter_that_nothing_can_meet_is_refused() {
    let game = CRATES.key(ROOMS);
    for (keys, words) in [
        ("size = [0, 9]", "cannot be 0×9"),
        ("counts = { Box = 2 }", "`Box` is not defined"),
        ("counts = { Crate = 20 }; size = [4, 4]", "do not fit"),
        ("start_from = 3", "has 2 levels"),
        ("start_from = 1; size = [9, 9]", "brings its own board"),
        ("must_matter = [32]", "the nearest is on line 33"),
        ("must_matter = [true]", "an object's name in quotes"),
        ("minimal = true; idle_objects = 1", "no idle objects"),
        ("require = { changes = [9, 20] }", "at most 5"),
        (&template("P??/?q?"), "at (1, 1), 'q' is not in the LEGEND"),
        (&template("P??/??"), "row 2 is not as long"),
        (&template("Pco"), "leaves no cell open"),
        (&format!("counts = {{ Crate = 1 }}; {}", template("cc?")), "already has 2"),
    ] {
        assert_refused(REGISTRY, &format!("levels = 1; depth = 5; {keys}; {game}"), words);
    }
    for (game, words) in [
        (String::new(), "has no `game`"),
        ("game = 'other.txt'".into(), "`other.txt` was not sent"),
        (CRATES.key("..."), "no level with a player"),
        (CRATES.key("P?"), "line 38: '?' is not"),
        (Sample { wins: "", ..CRATES }.key(ROOMS), "cannot be won"),
        (
            Sample { prelude: &format!("({})", "long ".repeat(20_000)), ..CRATES }.key(ROOMS),
            "96 KiB",
        ),
    ] {
        assert_refused(REGISTRY, &format!("levels = 1; depth = 5; {game}"), words);
    }
}

#[test]
fn a_level_is_held_to_the_keys_and_the_checks() {
    let plain = "#######/#P.c.o#/#######";
    for (keys, level, failed) in [
        ("", plain, None),
        ("", "#######/#P.c.o#/#....b#/#######", Some("no idle object")),
        ("idle_objects = 1", "#######/#P.c.o#/#....b#/#######", None),
        ("", "#######/#P.c.o#/#@....#/#######", Some("no idle object")),
        ("", "#######/#P.c.o#/#.....#/#######", Some("no unused margin")),
        ("", "########/#P.c.o##/########", Some("no unused margin")),
        ("margin = true", "########/#P.c.o##/########", None),
        ("size = [8, 3]", "########/#P.c.o##/########", None),
        ("size = [8, 3]", plain, Some("size")),
        ("counts = { Thing = [2, 3] }", plain, Some("counts")),
        ("must_matter = ['Crate', 33]", plain, None),
        ("must_matter = ['Wall']", plain, Some("must_matter")),
        ("must_matter = ['Ice']", plain, Some("must_matter")),
        (&template("#######/#??c??#/#######"), plain, None),
        (&template("#######/#?c???#/#######"), plain, Some("template")),
        ("", "#######/#Po..c#/#######", Some("unsolvable")),
        ("max_states = 2", plain, Some("max_states")),
    ] {
        let chapter = chapter(
            REGISTRY,
            &format!("levels = 1; depth = [1, 9]; {keys}; {}", CRATES.key(ROOMS)),
        );
        let found = erased(CRATES.level(level)).appraise(&chapter).err();
        assert_eq!(found.as_ref().map(|it| it.name), failed, "{keys} {level}: {found:?}");
    }
    let chapter = chapter(REGISTRY, &format!("levels = 1; depth = 3; {}", CRATES.key(ROOMS)));
    let foreign = erased(Sample { prelude: "noaction", ..CRATES }.level(plain));
    assert_eq!(foreign.appraise(&chapter).unwrap_err().name, "game");
    let level = erased(CRATES.level(plain)).appraise(&chapter).unwrap();
    assert_eq!(level.solution, Json::of(&"RRR"));
    let metrics =
        ["changes", "states", "cells", "forced_moves", "difficulty"].map(|it| level.metrics[it]);
    assert_eq!(metrics, [2, 3, 21, 66, 10]);
}

#[test]
fn floor_wall_frame_and_pieces_are_learned() {
    for (rules, levels, expected) in [
        (CRATES.rules, ROOMS, ". # # Pco 5×3, tied"),
        (CRATES.rules, "Pc.o/.c..", ". - - Pco 4×2"),
        (CRATES.rules, "#####/#Pco#/#####", ". - # Pco 3×1, tied"),
        ("[ Player Ice ] -> cancel", "iiiiii/i#P..i/i###.i/i.@b.i/iiiiii", ". # i P@ 4×3, tied"),
    ] {
        let source = Sample { rules, ..CRATES }.source(levels);
        let game = super::first_level(&source).game;
        let levels =
            Vec::from_iter(Source::read(&source).unwrap().levels(&game).map(|it| it.unwrap().1));
        let Style { themes, ties } = Style::learn(&game, &levels);
        let (theme, symbol) =
            (&themes[0], |tile: Option<_>| tile.map_or('-', |it| game.tile(it).symbol));
        let [floor, wall, frame] = [Some(theme.floor), theme.wall, theme.frame].map(symbol);
        let pieces = String::from_iter(theme.pieces.iter().map(|&it| symbol(Some(it))));
        let ([width, height], tied) = (theme.room, if ties.is_empty() { "" } else { ", tied" });
        assert_eq!(format!("{floor} {wall} {frame} {pieces} {width}×{height}{tied}"), expected);
    }
}
