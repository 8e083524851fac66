//! Templates.

use levelmill_family::tagged;
use levelmill_registry::{AnyPuzzle, ErasedPuzzle};
use levelmill_testkit::{assert_any_template_is_safe, assert_refused, chapter, levels, template};

use super::{REGISTRY, THREE_PIECES, puzzle};
use crate::Interlock;

/// A cube without its corners, and with a handle of piece 1.
const SKETCH: &str =
    "0??0/?11?/????/0??0//????/????/????/????//????/????/????/????//0??0/????/????/0??0";

#[test]
fn puzzles_have_the_shape_and_the_voxels_that_are_drawn() {
    let apart =
        "1???/????/????/???2//????/????/????/????//????/????/????/????//2???/????/????/???1";
    for lines in [SKETCH, apart] {
        for level in levels(REGISTRY, &format!("levels = 3; depth = [2, 5]; {}", template(lines))) {
            let found =
                tagged::from_json::<Interlock>(&level.puzzle).unwrap().layers().concat().concat();
            for (at, (drawn, own)) in lines.replace('/', "").chars().zip(found.chars()).enumerate()
            {
                let is_inside = [at % 4, at / 4 % 4, at / 16].iter().all(|it| (1..3).contains(it));
                assert!(own == drawn || (drawn == '?' && (own != '0' || is_inside)), "{found}");
            }
        }
    }
}

#[test]
fn a_puzzle_that_departs_from_its_template_is_turned_away() {
    let verdict = |first: &str, more: &str| {
        let lines = format!("{first}/????/????/????{}", "//????/????/????/????".repeat(3));
        let chapter =
            chapter(REGISTRY, &format!("levels = 1; depth = 14; {more}; {}", template(&lines)));
        ErasedPuzzle::<Interlock>(puzzle(THREE_PIECES))
            .appraise(&chapter)
            .map(drop)
            .map_err(|it| it.name)
    };
    assert_eq!(verdict("2???", "closed_skin = false"), Ok(()));
    assert_eq!(verdict("2???", ""), Err("closed_skin"));
    assert_eq!(verdict("1???", "closed_skin = false"), Err("template"));
    assert_eq!(verdict("0???", "closed_skin = false"), Err("template"));
}

#[test]
fn a_template_that_nothing_can_meet_is_refused_with_the_voxel() {
    for (first, more, words) in [
        ("?0?/0??/???//0??/???/???", "", "no face joins the voxel in layer 1, row 1, column 3"),
        ("12?/2??/??1//2??/???/???", "", "piece 1 in layer 1, row 3, column 3"),
        ("?x?/???/???//???/???/???", "", "row 1 of layer 1 has 'x'"),
        ("000/000/000//???/???/???", "", "fills only 3×3×2"),
        ("5??/???/???//???/???/???", "", "the template already has 5"),
        ("0?0/???/???//???/???/???", "holes = 1", "the template already has 2"),
        ("???/???/???", "", "it is 3×3×2"),
    ] {
        let key = template(&format!("{first}//???/???/???"));
        assert_refused(REGISTRY, &format!("levels = 1; depth = 2; {more}; {key}"), words);
    }
}

#[test]
fn any_template_is_refused_or_searched() {
    let more = [
        "",
        "closed_skin = false",
        "printable = true",
        "holes = [9, 12]",
        "pieces = 9",
        "min_piece = 12",
    ];
    assert_any_template_is_safe(REGISTRY, SKETCH, &["?", "0", "1", "2", "3", ".", "/", "é"], &more);
}
