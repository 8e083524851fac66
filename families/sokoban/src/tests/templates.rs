//! Templates and symmetry.

use levelmill_family::tagged;
use levelmill_registry::{AnyPuzzle, ErasedPuzzle};
use levelmill_testkit::{assert_any_template_is_safe, assert_templates_refused, levels, template};

use super::{REGISTRY, chapter, level};
use crate::Sokoban;

const SKETCH: &str = "#########/#???#???#/#???-???#/#??#.#??#/#???.???#/#???????#/#########";

fn rooms(keys: &str) -> Vec<Vec<String>> {
    let rows = |json| tagged::from_json::<Sokoban>(json).unwrap().rows().to_vec();
    levels(REGISTRY, keys).iter().map(|level| rows(&level.puzzle)).collect()
}

#[test]
fn levels_come_out_in_the_frame_with_what_is_drawn() {
    for (lines, more) in [
        (SKETCH, "boxes = [2, 3]"),
        ("########/#------#/#-#--#-#/#--..--#/#------#/#------#/#------#/########", ""),
        ("########/#@?????#/#?$????#/#??????#/#????.?#/########", "boxes = 2"),
    ] {
        for rows in rooms(&format!("levels = 4; depth = [5, 6]; {more}; {}", template(lines))) {
            let text = rows.join("/");
            assert_eq!(text.len(), lines.len(), "{text}");
            for (drawn, found) in lines.chars().zip(text.chars()) {
                let allowed = match drawn {
                    '?' => "# .$*@+",
                    '-' => " $@",
                    '.' => ".*+",
                    _ => &drawn.to_string(),
                };
                assert!(allowed.contains(found), "{text}");
            }
        }
    }
}

#[test]
fn walls_come_with_their_twins() {
    for symmetry in ["mirror", "turn"] {
        for rows in
            rooms(&format!("levels = 3; depth = [10, 20]; size = [9, 8]; symmetry = '{symmetry}'"))
        {
            let walls = Vec::from_iter(
                rows.iter().map(|row| Vec::from_iter(row.chars().map(|it| it == '#'))),
            );
            let mut image = walls.clone();
            image.iter_mut().for_each(|row| row.reverse());
            if symmetry == "turn" {
                image.reverse();
            }
            assert_eq!(walls, image, "{rows:#?}");
        }
    }
}

#[test]
fn a_room_that_departs_from_its_template_is_turned_away() {
    let chapter =
        chapter(&format!("levels = 1; depth = [1, 3]; {}", template("#######/#????.#/#######")));
    let verdict = |row| {
        let puzzle = level(&format!("#######\n{row}\n#######"));
        ErasedPuzzle::<Sokoban>(puzzle).appraise(&chapter).map(drop).map_err(|failure| failure.name)
    };
    assert_eq!((verdict("#@$  .#"), verdict("#.  $@#")), (Ok(()), Err("template")));
}

#[test]
fn a_template_that_nothing_can_meet_is_refused_with_the_cell() {
    let cases = [
        ("######/#????-/#????#/######", "", "walk off the board at (5, 1)"),
        ("######/#$???#/#????#/######", "", "the box at (1, 1) is in a corner"),
        ("######/#-.--#/#----#/######", "boxes = 2", "it has room for 1 goal"),
        ("######/#.?#?#/##???#/######", "", "onto the goal at (1, 1)"),
        ("#######/#-?#?-#/#??#??#/#######", "", "(5, 1)"),
        ("######/#?%??#/#????#/######", "", "'%' at (2, 1)"),
        (
            "######/##??-#/#????#/######",
            "symmetry = 'mirror'",
            "the wall at (1, 1) needs one at (4, 1)",
        ),
        ("#######/#?..??#/#?????#/#######", "boxes = 1", "the template already has 2"),
    ];
    assert_templates_refused(REGISTRY, &cases);
}

#[test]
fn any_template_is_refused_or_searched() {
    let more = ["", "boxes = 3", "symmetry = 'mirror'", "symmetry = 'turn'", "spare_floor = 3"];
    assert_any_template_is_safe(
        REGISTRY,
        SKETCH,
        &["?", "#", " ", ".", "$", "*", "@", "/", "é"],
        &more,
    );
}
