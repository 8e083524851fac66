use levelmill_family::{Formats, replay};
use levelmill_kit::{budget::Budget, json::to_text, text::decode_collection};
use levelmill_testkit::{mangle, property};

use super::*;
use crate::{checks, likeness::canonical};

fn as_text(picture: &str) -> String {
    layers(picture).iter().map(|rows| rows.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn as_xml(puzzle: &Puzzle) -> String {
    let files = Interlock::export("xmpuzzle", &[("cube", puzzle)], &[]).unwrap();
    decode_collection(&files[0].1).unwrap().into()
}

fn read(text: &str) -> Vec<(String, Result<Puzzle, String>)> {
    let described = |reading: levelmill_family::Reading<Puzzle>| {
        (reading.name, reading.puzzle.map_err(|cause| format!("line {}: {cause}", reading.line)))
    };
    Interlock::read(text).into_iter().map(described).collect()
}

#[test]
fn layers_may_be_untidy() {
    let tidy = as_text(THREE_PIECES);
    for text in [
        tidy.replace('\n', " \t\n").replace('0', "."),
        format!("\n\n# a comment\n{}\n\n", tidy.replace("\n\n", "\n\n\n")),
        tidy.chars().flat_map(|mark| [mark, ' ']).collect(),
        format!("Layer 1:\n{}", tidy.replace("\n\n", "\nLayer 2:\n")),
        tidy.replace("\n\n", "\n\n; the next layer\n"),
    ] {
        assert_eq!(read(&text), [("1".into(), Ok(puzzle(THREE_PIECES)))], "{text}");
        assert_eq!(Interlock::recognise(&text), 16);
    }
}

#[test]
fn titles_or_comments_part_puzzles() {
    let [three, four] = [THREE_PIECES, FOUR_PIECES].map(as_text);
    let both =
        [("Куб".into(), Ok(puzzle(THREE_PIECES))), ("4x4x4".into(), Ok(puzzle(FOUR_PIECES)))];
    assert_eq!(read(&format!("Куб\n{three}4x4x4\n\n{four}")), both);
    assert_eq!(read(&format!("# Куб\n{three}\n# 4x4x4\n{four}")), both);
    let unclear = read("12\n\n12\n\n# more\n12\n\n12").remove(0).1.unwrap_err();
    assert!(unclear.starts_with("line 5: this comment could begin a new puzzle"), "{unclear}");
}

#[test]
fn broken_layers_name_the_line_and_the_cause() {
    for (text, expected) in [
        ("112\n122\n\n112\n12", "line 5: row 2 of layer 2 is 2 long"),
        ("112\n122\n\n112", "line 4: layer 2 is 1 high"),
        ("112\n1x2", "line 2: row 2 of layer 1 has 'x'"),
        ("112\n221", "line 2: row 2 of layer 1 has a voxel of piece 1 in column 3"),
        ("110\n110", "line 1: a puzzle has 2 to 9 pieces, not 1"),
        (&format!("{}2", "1".repeat(32)), "line 1: the box is 33×1×1"),
    ] {
        let cause = read(text).remove(0).1.unwrap_err();
        assert!(cause.starts_with(expected), "{cause}");
    }
}

#[test]
fn solutions_keep_the_digits_of_the_file() {
    let reading = Interlock::read("444\n474").remove(0);
    let puzzle = reading.puzzle.unwrap();
    assert_eq!(Interlock::notation(&puzzle, &witness(&puzzle), &reading.labels), "1: 7+y out");
    let json = Interlock::labelled(&witness(&puzzle), &reading.labels).unwrap();
    assert_eq!(json.to_string(), r#"[{"pieces":[7],"direction":"+y"}]"#);
}

#[test]
fn the_json_form_and_the_id_encoding_are_pinned() {
    let puzzle = puzzle("112 102\n122 222");
    assert_eq!(to_text(&puzzle), r#"{"layers":[["112","122"],["102","222"]]}"#);
    assert_eq!(puzzle.encode(), "112,122/102,222");
    assert!(serde_json::from_str::<Puzzle>(r#"{"layers":[["13"]]}"#).is_err());
}

#[test]
fn a_burrtools_export_reads_back_as_the_same_puzzle() {
    for puzzle in [THREE_PIECES, FIVE_PIECES, CAGED].map(puzzle) {
        assert!(Interlock::recognise(&as_xml(&puzzle)) > 0);
        assert_eq!(read(&as_xml(&puzzle)), [("1".into(), Ok(puzzle))]);
    }
}

#[test]
fn loose_burrtools_pieces_are_assembled() {
    let original = puzzle(FOUR_PIECES);
    let turned = original.pieces().iter().zip(Symmetry::turns().step_by(5));
    let loose = Puzzle::of([4; 3], turned.map(|(piece, turn)| piece.image(turn, [4; 3])).collect());
    let result =
        |xml: &str| xml.lines().find(|line| line.contains("Assembled")).unwrap().to_owned();
    let xml = as_xml(&loose).replace(&result(&as_xml(&loose)), &result(&as_xml(&original)));
    let assembled = read(&xml).remove(0).1.unwrap();
    assert_eq!(canonical(&assembled), canonical(&original));
}

#[test]
fn broken_burrtools_files_name_the_cause() {
    let xml = as_xml(&puzzle(THREE_PIECES));
    for (text, expected) in [
        (xml.replace("gridType type=\"0\"", "gridType type=\"2\""), "grid of cubes"),
        (xml.replace("count=\"1\"", "count=\"40\""), "more than 64 pieces"),
        (xml.replace("count=\"1\"", "count=\"2\""), "do not go together"),
        (xml.replace("count=\"1\"", "min=\"3\" max=\"2\""), "above its `max`"),
        (xml.replace("count=", "group=\"64\" count="), "a group from 1 to 63"),
        (xml.replace("result id=\"3\"", "result id=\"7\""), "no shape has the id 7"),
        (xml.replacen("x=\"4\"", "x=\"5\"", 1), "shape S1: 64 voxels do not make 5×4×4"),
        (xml.replace("</shapes>", ""), "its XML is broken"),
        ("<puzzle>".repeat(100_000), "never closed"),
    ] {
        let cause = read(&text).remove(0).1.unwrap_err();
        assert!(cause.contains(expected), "{cause}");
    }
}

/// What a damaged file may have in place of a character.
const SCRAPS: &[&str] = &[
    "0", "1", "2", "9", "#", "+", "_", "-", "\n", " ", ",", "\"", "<", ">", "/", "[", "]", "x",
    "é", "٣",
];

#[test]
fn damaged_input_is_refused_or_is_a_valid_puzzle() {
    let original = puzzle(THREE_PIECES);
    let (json, solution) = (to_text(&original), to_text(&witness(&original)));
    let (mut accepted, mut replayed) = (0, 0);
    property(500, |rng| {
        let texts =
            [as_text(THREE_PIECES), as_xml(&original)].map(|text| mangle(&text, SCRAPS, rng));
        let from_files =
            texts.iter().flat_map(|text| read(text)).filter_map(|(_, puzzle)| puzzle.ok());
        for puzzle in from_files.chain(serde_json::from_str(&mangle(&json, SCRAPS, rng))) {
            assert_eq!(serde_json::from_str(&to_text(&puzzle)).ok().as_ref(), Some(&puzzle));
            let config =
                ChapterConfig { authored: rng.chance(1, 2), ..config(Settings::default()) };
            if let Ok(level) = checks::appraise(&puzzle, &config, &mut Budget::unlimited()) {
                assert!(replay::<Interlock>(&puzzle, &level.solution).is_ok());
                accepted += 1;
            }
        }
        let renumbered = solution.replacen('1', &rng.below(300).to_string(), rng.index(3));
        let texts = [mangle(&solution, SCRAPS, rng), renumbered];
        for moves in texts.iter().filter_map(|text| serde_json::from_str(text).ok()) {
            assert!(replay::<Interlock>(&original, &moves).ok().is_none_or(|depth| depth >= 14));
            replayed += 1;
        }
    });
    assert!(accepted > 20 && replayed > 100, "{accepted} {replayed}");
}

#[test]
fn a_burrtools_file_may_start_with_blank_lines() {
    let xml = as_xml(&puzzle(THREE_PIECES));
    assert_eq!(read(&format!("\n\n\t{xml}")), read(&xml));
}

#[test]
fn many_problems_cannot_multiply_a_huge_shape_or_name() {
    let shape = format!("<voxel x='200' y='200' z='50'>#{}</voxel>", "_".repeat(1_999_999));
    let (pieces, name) = ("<shape id='0' count='1'/>".repeat(9), "a".repeat(1000));
    let problem =
        format!("<problem name='{name}'><shapes>{pieces}</shapes><result id='0'/></problem>");
    let problems = problem.repeat(100);
    let readings =
        read(&format!("<puzzle><shapes>{shape}</shapes><problems>{problems}</problems></puzzle>"));
    assert_eq!((readings.len(), readings[0].0.len()), (100, 200));
}
