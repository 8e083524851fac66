use crate::{SPEC, browser::Browser, start, support::Sandbox};

#[test]
fn the_page_follows_a_campaign_without_being_reloaded() {
    let (sandbox, browser) = (Sandbox::with_spec(SPEC), Browser::start());
    let (mut cluster, url) = start(&sandbox, "");
    browser.visit(&url);
    browser.wait_for("$('#contact').innerText === 'live'");
    assert!(browser.text("#campaigns").contains("None yet"));
    assert_eq!(browser.count("#problems[hidden]"), 1);

    let id = cluster.submit("spec.toml");
    browser.wait_for("$('article')");
    assert_eq!(browser.count(".ramp .open"), 5);
    assert!(browser.text("#problems").contains("no worker is connected"));
    browser.eval("getSelection().selectAllChildren($('.id'))");

    let _worker = cluster.worker("<i>lab</i>");
    browser.wait_for("$('article .tag').innerText === 'finished with gaps'");
    assert_eq!(
        ["found", "gap", "open"].map(|fill| browser.count(&format!(".ramp .{fill}"))),
        [4, 1, 0]
    );
    let heights = "[...document.querySelectorAll('.found')].map((bar) => bar.getBBox().height)";
    let heights: Vec<f64> = serde_json::from_value(browser.eval(heights)).unwrap();
    assert!(heights.is_sorted() && heights[0] < heights[3], "{heights:?}");
    assert_eq!(browser.text(".tally"), "4 of 5 levels");
    assert_eq!(browser.count("#problems[hidden]"), 1);
    assert_eq!(browser.eval("getSelection().toString()"), id);
    browser.wait_for("[...$('#throughput polyline').points].length > 0");

    assert_eq!(browser.text("h3"), r#"<img src=x onerror="alert(1)"> \ Zoë"#);
    assert_eq!(browser.text(".chapters b"), "</title><script>alert(2)</script>");
    assert_eq!(browser.text("#workers b"), "<i>lab</i>");
    assert_eq!(browser.count("main img, main script, main i"), 0);

    browser.resize(340, 700);
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 340);
    assert_eq!(browser.errors(), Vec::<String>::new());

    cluster.coordinator.kill();
    browser.wait_for("$('#contact').innerText.startsWith('No answer') && $('.stale')");
    let address = url.trim_start_matches("http://");
    let _again = sandbox.spawn(&format!("coordinator --listen 127.0.0.1:0 --http {address}"));
    browser.wait_for("$('#contact').innerText === 'live' && !$('.stale')");
}
