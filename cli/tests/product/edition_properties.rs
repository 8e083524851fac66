//! Whatever an edition changes, it is refused, or it verifies and loses no level that it should keep.

use levelmill_campaign::{Alternatives, Campaign, Level};
use levelmill_kit::{json::to_text, rng::Rng};
use levelmill_planner::plan::{Files, Plan, alternatives_key};
use levelmill_testkit::{self as testkit, property};
use levelmill_verify::{Scope, examine};

use crate::REGISTRY;

#[derive(Clone, PartialEq)]
struct Chapter {
    name: u32,
    levels: u32,
    depth: Option<[u32; 2]>,
    keys: String,
}

type Edition = (Campaign, Alternatives);

fn chapter(rng: &mut Rng, name: u32) -> Chapter {
    let least = rng.between(3, 7);
    let depth = (!rng.chance(1, 6)).then(|| [least, least + rng.below(5)]);
    let mut keys = format!("walls = {}\nalternatives = {}\n", rng.below(2), rng.below(3));
    keys += match depth {
        None => "effort = 150\n",
        Some(_) if rng.chance(1, 3) => "breathers = { every = 3, depth = [2, 3] }\n",
        Some(_) => "",
    };
    Chapter { name, levels: rng.between(1, 7), depth, keys }
}

fn text(chapter: &Chapter, own: &str) -> String {
    let Chapter { name, levels, depth, keys } = chapter;
    let depth = depth.map_or("'deepest'".into(), |depth| to_text(&depth));
    format!(
        "[[chapter]]\nname = '{name}'\ntrack = '{name}'\npolish = false\nlevels = {levels}\ndepth = {depth}\n{keys}{own}"
    )
}

fn made(text: &str, files: &Files) -> Option<Edition> {
    let plan = Plan::build(&testkit::spec(*REGISTRY, text), files, *REGISTRY).ok()?;
    let snapshot = testkit::finished(*REGISTRY, plan).snapshot();
    let (campaign, others) = snapshot.assemble_until(&Default::default()).unwrap();
    let (findings, _) =
        examine(&campaign, &others, *REGISTRY, Scope::Everything, &Default::default(), &|| ());
    assert_eq!(findings, [], "{text}");
    Some((campaign, others))
}

/// The next edition's spec, and the ids that it has to have.
fn next(
    chapters: &mut Vec<Chapter>,
    (old, others): &Edition,
    files: &mut Files,
    rng: &mut Rng,
) -> (String, Vec<String>) {
    let id = |level: &Level| level.id.clone();
    let (mut lock, mut reject, mut pick, mut stay) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (chapter, kept) in chapters.iter_mut().zip(&old.chapters) {
        let before = chapter.clone();
        match rng.below(6) {
            0 => chapter.levels += rng.between(1, 4),
            1 => chapter.levels = rng.between(1, chapter.levels),
            2 => *chapter = self::chapter(rng, chapter.name),
            _ => {}
        }
        let keeps_all =
            Chapter { levels: before.levels.min(chapter.levels), ..chapter.clone() } == before;
        for level in &kept.levels {
            let other = others.levels().find(|other| other.number == level.number);
            match rng.below(8) {
                _ if level.locked => stay.push(id(level)),
                0 => lock.push(id(level)),
                1 => reject.push(id(level)),
                2 => pick.extend(other.map(id)),
                _ => stay.extend(keeps_all.then(|| id(level))),
            }
        }
    }
    if rng.chance(1, 2) {
        let name = chapters.len() as u32;
        chapters.push(chapter(rng, name));
    }
    rng.shuffle(chapters);
    let mut spec = format!("keep = 'old'\nlock = {lock:?}\nreject = {reject:?}\npick = {pick:?}\n");
    for chapter in chapters.iter() {
        let (mut own, place) = (String::new(), rng.between(1, chapter.levels));
        if rng.chance(1, 6) {
            let keys = format!("levels = 1; depth = {}; size = 5", rng.between(3, 9));
            let found =
                testkit::unit(*REGISTRY, &testkit::chapter(*REGISTRY, &keys), 0, rng.word(), 500);
            let name = chapter.name.to_string();
            files.insert(name.clone(), found.candidates[0].puzzle.text().into());
            own = format!("own = {{ {place} = '{name}' }}\n");
            // It ousts whichever level has its slot.
            let kept = old.levels().filter(|(kept, level)| kept.name == name && !level.locked);
            kept.for_each(|(_, level)| stay.retain(|id| *id != level.id));
        }
        spec += &text(chapter, &own);
    }
    (spec, [stay, lock].concat())
}

#[test]
fn any_edition_verifies_and_keeps_what_it_should() {
    let mut editions = 0;
    property(60, |rng| {
        let mut chapters = vec![chapter(rng, 0), chapter(rng, 1)];
        let mut edition =
            made(&String::from_iter(chapters.iter().map(|it| text(it, ""))), &Files::new())
                .unwrap();
        for _ in 0..3 {
            let mut files = Files::from([("old".into(), edition.0.to_bytes())]);
            files.extend(
                (!edition.1.chapters.is_empty())
                    .then(|| (alternatives_key("old"), edition.1.to_bytes())),
            );
            let (spec, stay) = next(&mut chapters, &edition, &mut files, rng);
            let Some(new) = made(&spec, &files) else { return };
            let lost = stay.iter().find(|&id| new.0.levels().all(|(_, level)| level.id != *id));
            assert_eq!(lost, None, "{spec}");
            (edition, editions) = (new, editions + 1);
        }
    });
    assert!(editions >= 80, "only {editions} editions were not refused");
}
