//! Breathers, the designer's own levels, editions that change their chapters, and `diff`.

use serde_json::{Value, json};

use crate::{
    SHORT_SPEC,
    editions::{column, made},
    support::{Sandbox, redis::Redis},
};

/// Four moves, in a style that no chapter here would make.
const OWN: &str = "Boss\n..B..x\n..B.C.\nAAB.C.\n....C.\n..DD..\n......\n";

fn ids(levels: &[Value]) -> Vec<&str> {
    levels.iter().map(|level| level["id"].as_str().unwrap()).collect()
}

/// An edition of `first`, and what `run` said before its work.
fn edition(sandbox: &Sandbox, folder: &str, spec: &str) -> (Vec<Value>, String) {
    let levels = made(sandbox, folder, &format!("keep = 'first'\n{spec}"));
    (levels, sandbox.run(&format!("run {folder}.toml --out {folder}")).exits(0).stderr)
}

#[test]
fn breathers_climb_a_ramp_of_their_own() {
    let (sandbox, redis) = (Sandbox::new(), Redis::start());
    let spec =
        "[[chapter]]\nlevels = 13\ndepth = [10, 19]\nbreathers = { every = 4, depth = [3, 5] }";
    let levels = made(&sandbox, "out", spec);
    let (easy, hard): (Vec<_>, Vec<_>) = levels.into_iter().partition(|it| it["breather"] == true);
    assert_eq!(column(&easy, "/number"), [4, 8, 12]);
    for (levels, least, most) in [(&easy, 3, 5), (&hard, 10, 19)] {
        let depths = column(levels, "/depth");
        assert!(
            depths.is_sorted() && depths[0] >= least && depths.ends_with(&[most]),
            "{depths:?}"
        );
    }
    sandbox.run(&format!("run out.toml --out stored --redis {}", redis.url())).exits(0);
    assert_eq!(sandbox.read("stored/campaign.json"), sandbox.read("out/campaign.json"));

    for (a, b, phrase) in [
        (3, 11, "the breathers' ramp drops"),
        (0, 12, "track \"panels\" drops"),
        (2, 3, "breather's"),
    ] {
        let mut campaign = sandbox.json("out/campaign.json");
        let levels = campaign["chapters"][0]["levels"].as_array_mut().unwrap();
        levels.swap(a, b);
        levels.iter_mut().zip(1..).for_each(|(level, number)| level["number"] = json!(number));
        sandbox.write("swapped.json", campaign.to_string());
        sandbox.run("verify swapped.json").exits(1).says(&[phrase]);
    }
    for (old, new, phrase) in [
        ("every = 4", "every = 1", "2 or more"),
        ("[3, 5]", "[3, 25]", "no easy levels"),
        ("[10, 19]", "'deepest'", "a hunt"),
    ] {
        sandbox.write("wrong.toml", spec.replace(old, new));
        sandbox.run("run wrong.toml --out wrong").exits(2).says(&["line 4", phrase]);
    }
}

#[test]
fn an_own_puzzle_takes_any_slot_and_the_others_fit_around_it() {
    let sandbox = Sandbox::new();
    sandbox.write("boss.txt", OWN);
    let spec = |keys: &str| format!("[[chapter]]\nlevels = 5\npins = 1\n{keys}");
    let levels = made(&sandbox, "first", &spec("depth = [3, 12]\nown = { 4 = 'boss.txt' }"));
    assert_eq!((&levels[3]["name"], &levels[3]["own"]), (&json!("Boss"), &json!(true)));
    assert_eq!(column(&levels, "/depth")[2..], [4, 4, 12], "the third gives way");
    let remade = edition(&sandbox, "second", &spec("depth = [3, 12]\nwalls = 1")).0;
    assert_eq!(
        Vec::from_iter(ids(&remade).into_iter().filter(|id| ids(&levels).contains(id))),
        [ids(&levels)[3]]
    );
    let hunted =
        made(&sandbox, "hunt", &spec("depth = 'deepest'\neffort = 600\nown = { 5 = 'boss.txt' }"));
    assert_eq!(hunted[0]["name"], "Boss", "a hunt rises in depth");

    sandbox.write("two.txt", format!("{OWN}\n{OWN}"));
    for (keys, phrase) in [
        ("depth = [6, 12]\nown = { 4 = 'boss.txt' }", "leaves no room on the ramp for level 1"),
        ("depth = [3, 12]\nown = { 6 = 'boss.txt' }", "no place in a chapter of 5 levels"),
        ("depth = [3, 12]\nown = { 1 = 'two.txt' }", "2 puzzles"),
        ("depth = [3, 12]\nown = { 1 = 'boss.txt', 2 = 'boss.txt' }", "duplicate of level 1"),
    ] {
        sandbox.write("wrong.toml", spec(keys));
        sandbox.run("run wrong.toml --out wrong").exits(2).says(&["line 5", phrase]);
    }
}

#[test]
fn kept_chapters_are_grown_renamed_inserted_and_reordered() {
    let sandbox = Sandbox::new();
    let first = made(&sandbox, "first", SHORT_SPEC);
    let (grown, said) =
        edition(&sandbox, "grown", &SHORT_SPEC.replacen("levels = 5", "levels = 6", 1));
    assert!(grown.len() == 11 && ids(&first).iter().all(|id| ids(&grown).contains(id)));
    for phrase in ["\"Plain\" goes from 5 to 6 levels", "to 10 will be ", "would get another date"]
    {
        assert!(said.contains(phrase), "{said}");
    }
    let longer = SHORT_SPEC.replace("levels = 5\ndepth = [9, 14]", "levels = 9\ndepth = [9, 18]");
    let (longer, said) = edition(&sandbox, "longer", &longer);
    assert!(
        ids(&first).iter().all(|id| ids(&longer).contains(id)) && longer[13]["depth"] == 18,
        "{said}"
    );

    let (renamed, said) = edition(&sandbox, "renamed", &SHORT_SPEC.replace("Plain", "Easy"));
    assert!(
        renamed == first && said.contains("is now \"Easy\"") && !said.contains("date"),
        "{said}"
    );

    let [top, plain, pinned] = SHORT_SPEC.split("[[chapter]]").collect::<Vec<_>>()[..] else {
        panic!()
    };
    let new = "\nfamily = 'sokoban'\nlevels = 2\ndepth = 5\n";
    let shuffled = [top, &format!("{pinned}track = 'pins'\n"), new, plain].join("[[chapter]]");
    let (shuffled, said) = edition(&sandbox, "shuffled", &shuffled);
    assert_eq!((ids(&shuffled[..5]), ids(&shuffled[7..])), (ids(&first[5..]), ids(&first[..5])));
    assert!(
        said.contains("levels 1 to 5 will be 8 to 12, levels 6 to 10 will be 1 to 5"),
        "{said}"
    );
}

#[test]
fn chapters_without_names_are_known_by_their_keys() {
    let sandbox = Sandbox::new();
    let chapter = |depth| format!("[[chapter]]\nlevels = 2\ndepth = {depth}\n");
    let first = made(&sandbox, "first", &(chapter(6) + &chapter(8)));
    let second = edition(&sandbox, "second", &[4, 6, 7, 8].map(chapter).concat()).0;
    assert_eq!([ids(&second[2..4]), ids(&second[6..])].concat(), ids(&first));
}

#[test]
fn a_changed_chapter_is_made_again_around_its_locked_levels() {
    let sandbox = Sandbox::new();
    let first = made(&sandbox, "first", SHORT_SPEC);
    let (lock, changed) =
        (format!("lock = [{}]\n", first[7]["id"]), SHORT_SPEC.replace("pins = 1", "pins = 2"));
    let (second, said) = edition(
        &sandbox,
        "second",
        &(lock.clone() + &changed.replace("\"Pinned\"", "'Two'\nwas = 'Pinned'")),
    );
    let stayed = second.iter().filter(|level| ids(&first).contains(&level["id"].as_str().unwrap()));
    assert_eq!(column(&Vec::from_iter(stayed.cloned()), "/number"), [1, 2, 3, 4, 5, 8]);
    assert_eq!((&second[7]["locked"], &second[7]["carried"]), (&json!(true), &json!(true)));
    assert!(
        said.contains("another `pins`") && said.contains("Not kept: levels 6 to 7, levels 9 to 10"),
        "{said}"
    );

    let without = &SHORT_SPEC[..SHORT_SPEC.rfind("[[chapter]]").unwrap()];
    sandbox.write("third.toml", format!("keep = 'second'\n{without}"));
    sandbox.run("run third.toml --out third").exits(2).says(&[
        ids(&first)[7],
        "is locked",
        "`unlock`",
    ]);
    assert_eq!(made(&sandbox, "third", &format!("keep = 'second'\nun{lock}{without}")), first[..5]);
    sandbox.write("loose.toml", lock + SHORT_SPEC);
    sandbox.run("run loose.toml --out loose").exits(2).says(&["line 1", "add `keep`"]);
}

#[test]
fn diff_lists_what_changed_by_id() {
    let sandbox = Sandbox::new();
    let first = made(&sandbox, "first", SHORT_SPEC);
    let spec =
        SHORT_SPEC.replacen("[[chapter]]", "[[chapter]]\nlevels = 1\ndepth = 3\n[[chapter]]", 1);
    let spec = spec.replace("levels = 5\ndepth = [9, 14]", "levels = 4\ndepth = [9, 14]");
    let second = edition(&sandbox, "second", &format!("reject = [{}]\n{spec}", first[1]["id"])).0;
    let diff: Value =
        serde_json::from_str(&sandbox.run("diff first second --json").exits(0).stdout).unwrap();
    assert_eq!(
        diff["added"],
        json!([{"id": second[0]["id"], "number": 1, "chapter": "Chapter 1", "depth": 3}])
    );
    assert_eq!(
        (&diff["replaced"][0]["old"]["id"], &diff["replaced"][0]["new"]["id"]),
        (&first[1]["id"], &second[2]["id"])
    );
    assert_eq!(
        (&diff["moved"][0]["old"]["number"], &diff["moved"][0]["new"]["number"]),
        (&json!(1), &json!(2))
    );
    assert!(!ids(&second).contains(&diff["removed"][0]["id"].as_str().unwrap()));
    sandbox.run("diff first second").exits(0).says(&[
        &format!("moved    {}  level 1 in \"Plain\", now level 2", ids(&first)[0]),
        "1 added, 1 removed, 1 replaced, 7 moved, 1 unchanged",
    ]);
    sandbox.run("diff first first").exits(0).says(&["0 moved, 10 unchanged"]);
    sandbox.run("diff first first.toml").exits(2).says(&["this is a spec"]);
}

#[test]
fn solve_leaves_out_and_names_what_cannot_be_a_level() {
    let sandbox = Sandbox::new();
    let boards = [
        "ooooooooooooAAoBoooooBoooooooooooooo",
        "ooooooooooooAAoxoooooooooooooooooooo",
        "ooooooooooooAAoBoooooooooooooooooooo",
        "oooBoooooBooAAoooooooooooooooooooooo",
        "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM",
        "ooooooooooooAAoooooooooooooooooooooo",
    ];
    sandbox.write("mine.txt", boards.join("\n"));
    let solve =
        |flag| sandbox.run(&format!("solve mine.txt --max-states 200 --campaign out.json {flag}"));
    solve("").exits(2).says(&["puzzle 2", "--skip"]);
    assert!(!sandbox.path("out.json").exists());
    solve("--skip").exits(0).says(&[
        "puzzle 2 (line 2): it cannot be solved",
        "puzzle 3 (line 3): `B` is a single cell",
        "puzzle 4 (line 4): it is a duplicate of puzzle 1",
        "puzzle 5 (line 5): its search is cut short",
        "2 levels, 4 left out",
    ]);
    sandbox.run("verify out.json").exits(0);
}

#[test]
fn a_spec_that_is_copied_for_the_next_edition_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("boss.txt", OWN);
    let spec = |levels| {
        format!(
            "[[chapter]]\nname = 'A'\nlevels = {levels}\ndepth = [2, 4]\nown = {{ 3 = 'boss.txt' }}\n\
             [[chapter]]\nname = 'B'\nlevels = 2\ndepth = 6\n"
        )
    };
    let first = made(&sandbox, "first", &spec(3));
    let grown = edition(&sandbox, "grown", &spec(9)).0;
    assert!(ids(&first).iter().all(|id| ids(&grown).contains(id)) && grown[2]["name"] == "Boss");

    let renamed =
        spec(3).replace("'B'", "'C'\nwas = 'B'") + "[[chapter]]\nname = 'B'\nlevels = 1\ndepth = 7";
    let second = edition(&sandbox, "second", &renamed).0;
    assert_eq!(made(&sandbox, "third", &format!("keep = 'second'\n{renamed}")), second);

    let hunt = "[[chapter]]\nlevels = 3\ndepth = 'deepest'\neffort = 600\nown = { 3 = 'boss.txt' }";
    let hunted = made(&sandbox, "hunt", hunt);
    assert_eq!(made(&sandbox, "again", &format!("keep = 'hunt'\n{hunt}")), hunted);
}

#[test]
fn a_chapter_that_is_made_again_has_new_levels_but_for_those_that_are_picked() {
    let sandbox = Sandbox::new();
    let spec = "[[chapter]]\nlevels = 5\nalternatives = 1\ndepth = ";
    let first = made(&sandbox, "first", &format!("{spec}[6, 12]"));
    let picked = &sandbox.json("first/alternatives.json")["chapters"][0]["levels"][1]["id"];
    let second = edition(&sandbox, "second", &format!("pick = [{picked}]\n{spec}[6, 11]")).0;
    assert!(second[1]["id"] == *picked && ids(&second).iter().all(|id| !ids(&first).contains(id)));
}
