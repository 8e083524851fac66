//! Damaged input of every kind gets an answer, and no panic.

use levelmill_shared::{
    draws::Draws,
    family::{Formats, SolveOptions},
    json::Json,
};

use super::{chapter, random_puzzles};
use crate::{FAMILY, Sokoban};

fn damage(text: &str, draws: &mut Draws) -> String {
    let scraps: Vec<_> =
        "#| |.|$|*|@|+|-|\n|\n\n|\t|(|)|9|99|;|Title:|Comment:|Comment-End:|é|倉|<|>|\""
            .split('|')
            .chain(["|"])
            .collect();
    let mut pieces: Vec<_> = text.chars().map(String::from).collect();
    for _ in 0..draws.between(1, 4) {
        let (at, scrap) = (draws.index(pieces.len()), *draws.pick(&scraps).unwrap());
        match draws.below(3) {
            0 => pieces[at].clear(),
            1 => pieces[at] = scrap.into(),
            _ => pieces[at] += scrap,
        }
    }
    pieces.concat()
}

#[test]
fn damaged_collections_puzzles_and_solutions_get_answers() {
    let (mut draws, mut sound, mut broken) = (Draws::new(6), 0, 0);
    let strict = chapter("levels = 1\ndepth = 5\nsize = [7, 6]\nboxes = [1, 4]");
    let mut authored = strict.clone();
    authored.requirements.authored = true;
    for puzzle in random_puzzles(7, 1500) {
        let export = draws.pick(Sokoban::EXPORTS).unwrap().name;
        let (_, bytes) = Sokoban::export(export, &[("1", &puzzle)], &[]).unwrap().remove(0);
        let text = damage(str::from_utf8(&bytes).unwrap(), &mut draws);
        let object = format!(r#"{{"family":"sokoban","rows":{:?}}}"#, puzzle.rows());
        let json = serde_json::from_str::<Json>(&damage(&object, &mut draws));
        FAMILY.recognise(&text);
        let read = FAMILY.read(&text).into_iter().map(|reading| reading.puzzle);
        for result in read.chain(json.map(|json| FAMILY.puzzle(&json))) {
            let Ok(puzzle) = result else {
                broken += 1;
                continue;
            };
            sound += 1;
            let solved = puzzle.solve(&SolveOptions::within(100_000), &[]).verdict.solved();
            let depth = |chapter| puzzle.appraise(chapter).ok().map(|made| made.depth);
            assert_eq!(depth(&authored), solved.as_ref().map(|found| found.depth));
            assert!(depth(&strict).is_none() || depth(&strict) == depth(&authored));
            let moves =
                damage(&solved.map_or("rRuU".into(), |found| found.notation + "l"), &mut draws);
            let pushes = moves.chars().filter(char::is_ascii_uppercase).count() as u32;
            assert!(puzzle.replay(&Json::of(&moves)).ok().is_none_or(|depth| depth == pushes));
            assert_eq!(puzzle.sketch().likeness(&puzzle.sketch()), 1000);
            assert!(puzzle.picture().ends_with("</svg>"));
        }
    }
    assert!(sound > 300 && broken > 300, "{sound} sound, {broken} broken");
}
