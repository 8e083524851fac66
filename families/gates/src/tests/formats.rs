use levelmill_family::{Formats, Highlight, Play, Rules, SolveOptions};
use levelmill_kit::{json::Json, rng::Rng};
use levelmill_testkit as testkit;
use levelmill_testkit::property;

use super::{EVERY_MECHANIC, NEEDS_A_STOP, REGISTRY, board, moves, random_board};
use crate::{FAMILY, Gates, solver};

#[test]
fn an_export_reads_back_as_the_same_boards() {
    property(20, |rng| {
        let puzzles: Vec<_> = (0..10).map(|_| random_board(rng, 26)).collect();
        let levels: Vec<_> = puzzles.iter().map(|puzzle| ("Лёд; 1", puzzle)).collect();
        let text =
            String::from_utf8(Gates::export("gates", &levels, &[]).unwrap().remove(0).1).unwrap();
        let readings = Gates::read(&text);
        assert!(readings.iter().all(|reading| reading.name == "Лёд; 1"));
        assert_eq!(
            readings.into_iter().map(|own| own.puzzle.unwrap()).collect::<Vec<_>>(),
            puzzles
        );
    });
}

#[test]
fn spacing_comments_and_titles_are_free() {
    let text = "# my boards\n\nFirst steps\n+----+ ; top\naQ...|\n\n|\t.\t.\t.\t.\t|  \n|..K.|\n+-b--+\n\
                // the legend\nK a = RED\nQ, b: Blue\n\n+-+\n|A|\n+-+\nTitle: last\n+-+\naA|\n+-+\nA a: red";
    let readings = Gates::read(text);
    let places: Vec<_> = readings.iter().map(|own| (own.name.as_str(), own.line)).collect();
    assert_eq!(places, [("First steps", 4), ("2", 15), ("last", 18)]);
    let puzzle = readings[0].puzzle.as_ref().unwrap();
    assert_eq!(puzzle, &board(NEEDS_A_STOP));
    assert_eq!(
        Gates::notation(puzzle, &moves(puzzle, "Au Br"), &readings[0].labels),
        "K up, Q right"
    );
    assert!(readings[1].puzzle.is_err() && readings[2].puzzle.is_ok());
}

#[test]
fn an_error_is_named_with_its_line() {
    for (old, new, line, cause) in [
        ("| . . B . # |", "| . B . # |", 4, "has 6 marks"),
        ("B . #", "B . x", 4, "'x' stands on the board"),
        ("| C . . D", "| C . . C", 6, "brick C is not one rectangle"),
        ("D . d", "D . c", 3, "gate c is not one stretch"),
        ("+ - - - - - +", "", 2, "no bottom"),
        ("C: green", "", 6, "C has no colour"),
        ("C: green", "C: gren", 10, "did you mean `green`"),
        ("C: green", "C green", 10, "no line of a legend"),
        ("C: green", "B C: green", 10, "line 9 already says"),
        ("key C", "key Z", 13, "the key Z"),
        ("green 1x1", "green", 12, "needs a size"),
        ("open 2 ", "", 15, "both `period` and `open`"),
        ("period 3", "period 7", 2, "common period is 14"),
        ("queue 3,3", "queue 4,1", 2, "brick E is on a wall"),
        ("3,3: E", "3,3: E E", 17, "already"),
        ("queue 3,3: E", "", 12, "neither in the picture nor in a queue"),
    ] {
        let reading = Gates::read(&EVERY_MECHANIC.replace(old, new)).remove(0);
        let found = reading.puzzle.unwrap_err();
        assert!(found.contains(cause) && reading.line == line, "line {}: {found}", reading.line);
    }
}

#[test]
fn other_families_files_are_not_claimed() {
    assert_eq!(Gates::recognise("#####\n#+$.#\n#####\n\nooAAoo\n\n1222\n3222"), 0);
    assert_eq!(Gates::recognise(NEEDS_A_STOP), 9);
}

/// Aims at the numbers, where a change most often leaves a board that still reads.
fn garbled(text: &str, rng: &mut Rng) -> String {
    let pieces =
        ["0", "1", "8", "9", "127", "255", "-", "+", "|", "A", "a", "é", ":", ",", "\n", "#", ""];
    let mut marks: Vec<String> = text.chars().map(String::from).collect();
    for _ in 0..rng.between(1, 3) {
        let is_digit = |&at: &usize| marks[at].parse::<u8>().is_ok();
        let at = (0..12).map(|_| rng.index(marks.len())).find(is_digit);
        let at = at.unwrap_or_else(|| rng.index(marks.len()));
        marks[at] = (*rng.pick(&pieces).unwrap()).to_owned();
    }
    marks.concat()
}

#[test]
fn garbled_input_never_panics() {
    let spec = "[[chapter]]\nfamily = 'gates'\nlevels = 1\ndepth = 9\nmax_states = 300\nsize = [5, 4]\n\
                introduces = ['key', 'ice', 'generator', 'cycling', 'timed']\nminimal = true";
    let chapter = &testkit::spec(REGISTRY, spec).chapters[0];
    let sound = FAMILY.read(EVERY_MECHANIC).remove(0).puzzle.unwrap();
    let witness =
        sound.solve(&SolveOptions::within(100_000), &[]).verdict.solved().unwrap().solution;
    let mut survivors = 0;
    property(3_000, |rng| {
        let text = garbled(EVERY_MECHANIC, rng);
        Gates::recognise(&text);
        for puzzle in Gates::read(&text).into_iter().filter_map(|reading| reading.puzzle.ok()) {
            solver::solve(&puzzle, &SolveOptions { map: true, ..SolveOptions::within(100) });
            Gates::draw(&puzzle, &Gates::start(&puzzle), Highlight::None);
        }
        let json = |text| serde_json::from_str::<Json>(&garbled(text, rng)).ok();
        let sound_json = sound.json();
        let [puzzle, solution] = [sound_json.text(), witness.text()].map(json);
        let _ = solution.map(|solution| sound.replay(&solution));
        if let Some(Ok(puzzle)) = puzzle.map(|json| FAMILY.puzzle(&json)) {
            let _ = (
                puzzle.replay(&witness),
                puzzle.appraise(chapter),
                puzzle.key(0),
                puzzle.play().picture(),
            );
            survivors += 1;
        }
    });
    assert!(survivors > 30, "{survivors}");
}
