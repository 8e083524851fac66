//! Templates, symmetry, and the text form that templates are written in.

use levelmill_family::{Formats, tagged};
use levelmill_testkit::{
    assert_any_template_is_safe, assert_templates_refused, levels, property, template,
};

use super::{REGISTRY, chapter, drawn, random_box, verdict};
use crate::{Panels, draw::grid, puzzle::Puzzle};

const SKETCH: &str = "x????x/??B???/AAB???/??????/.?????/x??CCx/C: groove 2 to 3";

fn boxes(keys: &str) -> Vec<Puzzle> {
    let read =
        |level: levelmill_testkit::Level| tagged::from_json::<Panels>(&level.puzzle).unwrap();
    levels(REGISTRY, keys).into_iter().map(read).collect()
}

#[test]
fn every_cell_but_the_open_ones_stays_as_drawn() {
    for puzzle in boxes(&format!("levels = 4; depth = [6, 14]; {}", template(SKETCH))) {
        let rows = grid(&puzzle, puzzle.start(), '.', 'x').concat();
        for (drawn, found) in SKETCH.replace('/', "").chars().zip(rows.chars()) {
            assert!(drawn == found || (drawn == '?' && found != 'x'), "{rows}");
        }
        assert_eq!((puzzle.panels[2].groove.first, puzzle.panels[2].groove.last), (2, 3));
    }
}

#[test]
fn a_template_may_leave_the_lid_and_the_pins_to_the_search() {
    let key = template("x???x/?????/?????/?????/x???x");
    for puzzle in boxes(&format!("levels = 3; depth = [5, 9]; pins = 1; {key}")) {
        assert_eq!((puzzle.width, puzzle.walls.count(), puzzle.pins()), (5, 4, 1));
    }
}

#[test]
fn walls_come_with_their_twins() {
    for (symmetry, flip) in [("mirror", false), ("turn", true)] {
        for puzzle in
            boxes(&format!("levels = 3; depth = [6, 12]; walls = [2, 6]; symmetry = '{symmetry}'"))
        {
            let twins = puzzle.walls.iter().map(|(x, y)| (5 - x, if flip { 5 - y } else { y }));
            assert_eq!(puzzle.walls, twins.collect());
        }
    }
    let lopsided = drawn("x.B. AAB. .... ....");
    assert_eq!(
        verdict(&lopsided, &chapter("depth = 2; size = 4; walls = [0, 2]; symmetry = 'turn'")),
        Err("symmetry")
    );
}

#[test]
fn a_box_that_departs_from_its_template_is_turned_away() {
    let chapter = chapter(&format!("depth = 2; {}", template("..?./AA??/????/????")));
    assert_eq!(verdict(&drawn("..B. AAB. .... ...."), &chapter), Ok(()));
    assert_eq!(verdict(&drawn("...B AA.B .... ...."), &chapter), Err("template"));
}

#[test]
fn a_template_that_nothing_can_meet_is_refused_with_the_cell() {
    let cases = [
        ("????/AA?x/????/????", "", "(3, 1) can never leave the lid's way"),
        ("????/??AA/????/????", "", "the lid at (2, 1) is open already"),
        ("??B?/AAB?/??x?/????", "", "the lid at (0, 1) cannot get out"),
        ("????/..../..../????", "", "no middle row"),
        ("????/AA?/????/????", "", "line 2"),
        ("x??./AA??/????/????", "symmetry = 'mirror'", "the wall at (0, 0) needs one at (3, 0)"),
        ("x??x/AA??/????/????", "walls = 1", "the template already has 2"),
    ];
    assert_templates_refused(REGISTRY, &cases);
}

#[test]
fn any_template_is_refused_or_searched() {
    let more =
        ["", "pins = 1", "symmetry = 'turn'", "walls = [0, 9]", "panels = 3", "minimal = true"];
    assert_any_template_is_safe(REGISTRY, SKETCH, &["?", ".", "x", "A", "D", "/", "é", "9"], &more);
}

#[test]
fn any_box_is_written_as_text_and_read_back() {
    property(300, |rng| {
        let puzzle = random_box(rng);
        let (_, bytes) = Panels::export("panels", &[("One", &puzzle)], &[]).unwrap().remove(0);
        let text = String::from_utf8(bytes).unwrap();
        let read = Vec::from_iter(Panels::read(&text).into_iter().map(|it| it.puzzle));
        assert_eq!(read, [Ok(puzzle)], "{text}");
    });
}

#[test]
fn a_wrong_line_under_a_grid_is_named() {
    for (note, words) in [
        ("B: grove 0 to 2", "did you mean `groove`"),
        ("B: groove 1 to 2", "stands outside it"),
        ("B: key A", "both its `key` and its `ring`"),
        ("B: key B, ring 0", "loop of keys"),
        ("Z: axis x", "no panel 'Z'"),
    ] {
        let reading = Panels::read(&format!("..B.\nAAB.\n....\n....\n{note}\n")).remove(0);
        assert_eq!(reading.line, 5, "{note}");
        assert!(reading.puzzle.unwrap_err().contains(words), "{note}");
    }
}
