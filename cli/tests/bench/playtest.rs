//! Play-tests: the tester's mode of the site, and what `playtest` makes of its logs.

use serde_json::{Value, json};

use crate::{
    browser::Browser,
    project::{Project, assert_has},
    site::Site,
    support::wait_for,
};

fn figures(project: &Project, logs: &str, exit: i32) -> Value {
    serde_json::from_str(&project.run(&format!("playtest out {logs} --json")).exits(exit).stdout)
        .unwrap()
}

#[test]
fn a_testers_log_is_downloaded_and_read() {
    let site = Site::new(Project::with_pinned_box(), "--playtest");
    let (Site { project, page, .. }, browser) = (&site, &site.page.0);
    project.write("downloads/none", "");
    browser.devtools(
        "Browser.setDownloadBehavior",
        json!({"behavior": "allow", "downloadPath": project.path("downloads")}),
    );
    site.open("#/play/1");
    page.click("#hint");
    browser.wait_for("$('#message').innerText === 'Hint: follow the green marks.'");
    assert!(!browser.text("#play .score").contains(['★', '3']));
    // Two presses of one slide are one move, in the log too.
    for (panel, keys) in
        [(2, "\u{e014}"), (1, "\u{e015}\u{e015}"), (0, "\u{e014}u\u{e014}\u{e014}\u{e014}")]
    {
        browser.eval(&format!("$('[data-piece=\"{panel}\"]').focus()"));
        page.press(keys);
    }
    assert_eq!(
        (browser.text("#verdict").as_str(), browser.count("#earned[hidden]")),
        ("Solved in 3 moves, with 1 hint.", 1)
    );
    page.click("[name=rating][value='4']");
    page.click("#remark");
    page.press("=hurrah");
    site.open("#/play/2");
    page.click("#give-up");
    browser.click("#download");
    let name = wait_for("the download", || {
        project.list("downloads").into_iter().find(|it| it.ends_with(".json"))
    });

    let read = figures(project, &format!("downloads/{name}"), 0);
    let [first, second] = [0, 1].map(|at| &read["levels"][at]);
    let parts = ["solved", "moves", "undos", "hints", "rating", "notes"].map(|key| &first[key]);
    assert_eq!(json!(parts), json!([1, 3.0, 1.0, 1.0, 4.0, ["=hurrah"]]));
    assert!(first["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(
        json!([second["solved"], second["gave_up"], second["flags"]]),
        json!([0, 1, ["quit"]])
    );
    let csv = project.run(&format!("playtest out downloads/{name} --csv")).exits(0).stdout;
    assert_has(&csv, &["number,id,chapter,depth,", "\n1,", "\"'=../", ",'=hurrah\n2,"]);
    assert_eq!(browser.errors(), [""; 0]);
}

/// A log with an attempt for each time: a win, or for a negative one a level that is given up.
fn log(project: &Project, tester: &str, seconds: &[f64]) -> Value {
    let attempt = |(level, &seconds): (&Value, &f64)| {
        let (steps, end) = if seconds > 0.0 {
            (json!([level["solution"]]), "solved")
        } else {
            (json!([]), "gave_up")
        };
        json!({"level": level["id"], "seconds": seconds.abs(), "steps": steps, "end": end, "rating": null, "note": ""})
    };
    let attempts = Vec::from_iter(project.levels("out").iter().zip(seconds).map(attempt));
    let edition = &project.json("www/site/levels.json")["edition"];
    json!({"format": 1, "campaign": "Tin", "edition": edition, "tester": tester, "attempts": attempts})
}

#[test]
fn spikes_easy_levels_and_quitting_stand_out_and_bad_logs_are_named() {
    let project = Project::with("[[chapter]]\nlevels = 9\ndepth = 6");
    project.run("export out --out www --format site").exits(0);
    let sound = log(&project, "a", &[30.0, 35.0, 200.0, 30.0, 4.0, 40.0, 30.0, 35.0, 30.0]);
    project.write("a.json", sound.to_string());
    project.write("a-early.json", log(&project, "a", &[30.0]).to_string());
    project.write(
        "b.json",
        log(&project, "b", &[25.0, 30.0, 150.0, 45.0, 6.0, 30.0, -40.0]).to_string(),
    );
    let read = figures(&project, "a.json a-early.json b.json", 0);
    let flags =
        Vec::from_iter(read["levels"].as_array().unwrap().iter().map(|level| &level["flags"]));
    assert_eq!(
        (&read["testers"], json!(flags)),
        (&json!(2), json!([[], [], ["spike"], [], ["easy"], [], ["spike", "quit"], [], []]))
    );

    for (pointer, value, cause) in [
        ("/edition", json!("0"), "another edition"),
        ("/format", json!(2), "format 2"),
        (
            "/attempts/1/steps/0/0/panel",
            json!(31),
            "attempt 2: level 2: step 1: the rules refuse it",
        ),
        ("/attempts/1/steps", json!([]), "do not end as it says"),
        ("/attempts/0/seconds", json!(-1), "cannot have taken"),
        ("/attempts", json!("none"), "no play-test log"),
    ] {
        let mut damaged = sound.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        project.write("damaged.json", damaged.to_string());
        project.run("playtest out damaged.json b.json").exits(3).says(&[
            "damaged.json",
            cause,
            "1 tester played 7 levels",
        ]);
    }
    project
        .run("playtest out damaged.json nowhere.json")
        .exits(2)
        .says(&["nowhere.json", "none of the logs"]);

    let (served, browser) = (project.view("out --playtest a.json b.json"), Browser::start());
    browser.visit(&format!("{}/sheet", served.url));
    browser.wait_for("$('#slot-3.spike')");
    assert_has(&browser.text("#played-3"), &["spike", "175"]);
    browser.click("#played-3 button");
    browser.wait_for("$('#slot-3.rejected') && $('#played-3 [aria-pressed=true]')");
}
