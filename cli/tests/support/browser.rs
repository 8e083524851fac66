//! Headless Chromium, driven through chromedriver.

// Each test binary uses its own share of this.
#![allow(dead_code)]

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    time::Duration,
};

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

const FRAME: &str = "new Promise(requestAnimationFrame)";

/// A place on the page, in CSS pixels.
pub type Point = (f64, f64);

pub struct Browser {
    agent: Agent,
    session: String,
    driver: Child,
    /// Chromium's profile and temporary files.
    _scratch: TempDir,
}

/// An HTTP client for loopback, to which every status is an answer.
pub fn agent() -> Agent {
    let config = Agent::config_builder().proxy(None).http_status_as_error(false);
    config.timeout_global(Some(2 * PATIENCE)).build().into()
}

fn start_driver(scratch: &TempDir) -> Option<(Child, u16)> {
    let mut driver = Command::new("chromedriver")
        .arg("--port=0")
        .env("TMPDIR", scratch.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .expect("this test needs Chromium and chromedriver (Debian: chromium-driver)");
    let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
    let port = |line: String| {
        line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()
    };
    let Some(port) = lines.find_map(port) else {
        driver.wait().unwrap();
        return None;
    };
    std::thread::spawn(move || lines.for_each(drop));
    Some((driver, port))
}

impl Browser {
    /// Panics if there is no browser: a page that was not tested has not passed.
    pub fn start() -> Self {
        let scratch = TempDir::new().unwrap();
        // It picks a port that is free for IPv6, and gives up if that is taken for IPv4.
        let (driver, port) =
            (0..5).find_map(|_| start_driver(&scratch)).expect("chromedriver does not start");
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { agent: agent(), session, driver, _scratch: scratch };
        // The sandbox does not start as root, as in a container.
        let flags = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--no-proxy-server",
            "--hide-scrollbars",
        ];
        let capabilities = json!({
            "goog:chromeOptions": {"args": flags},
            "goog:loggingPrefs": {"browser": "SEVERE"},
            "timeouts": {"script": PATIENCE.as_millis()},
        });
        let opened = browser.post("", json!({"capabilities": {"alwaysMatch": capabilities}}));
        browser.session += &format!("/{}", opened["sessionId"].as_str().unwrap());
        browser.resize(1280, 800);
        browser
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let request = self.agent.post(format!("{}{path}", self.session));
        let mut response = request.send(body.to_string()).expect("chromedriver answers");
        let mut answer: Value = serde_json::from_reader(response.body_mut().as_reader()).unwrap();
        assert!(response.status().is_success(), "{path} {body}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    pub fn visit(&self, url: &str) {
        self.post("/url", json!({"url": url}));
        // What is laid out only on the screen has no text before the first frames.
        self.eval(&format!("{FRAME}.then(() => {FRAME})"));
    }

    /// Sets the size of the page itself.
    pub fn resize(&self, width: u32, height: u32) {
        let params =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", params);
    }

    /// A command of Chromium's own protocol.
    pub fn devtools(&self, command: &str, params: Value) {
        self.post("/goog/cdp/execute", json!({"cmd": command, "params": params}));
    }

    /// The value of a JavaScript expression, in which `$` is `querySelector`. A promise is awaited.
    pub fn eval(&self, expression: &str) -> Value {
        let script =
            format!("const $ = (css) => document.querySelector(css); return {expression};");
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }

    /// Waits until an expression is true.
    pub fn wait_for(&self, condition: &str) {
        self.eval(&format!(
            "(async () => {{
                while (!({condition})) await new Promise((done) => setTimeout(done, 20));
            }})()"
        ));
    }

    pub fn text(&self, css: &str) -> String {
        self.eval(&format!("$({}).innerText", json!(css))).as_str().unwrap().into()
    }

    pub fn count(&self, css: &str) -> u64 {
        self.eval(&format!("document.querySelectorAll({}).length", json!(css))).as_u64().unwrap()
    }

    /// Scrolls an element into view, and gives its middle once that has stopped moving.
    pub fn centre(&self, css: &str) -> Point {
        let centre = self.eval(&format!(
            "(async (element) => {{
                for (let last; ; await {FRAME}, await {FRAME}) {{
                    element.scrollIntoView({{ block: 'nearest' }});
                    const {{ x, y, width, height }} = element.getBoundingClientRect();
                    const middle = [x + width / 2, y + height / 2];
                    if (String(middle) === last) return middle;
                    last = String(middle);
                }}
            }})($({}))",
            json!(css)
        ));
        serde_json::from_value(centre).unwrap()
    }

    pub fn click(&self, css: &str) {
        let centre = self.centre(css);
        self.drag("mouse", centre, centre);
    }

    /// Presses, moves and lets go a `mouse` or a `touch`.
    pub fn drag(&self, pointer: &str, from: Point, to: Point) {
        let along = |share: f64| {
            let [x, y] =
                [(from.0, to.0), (from.1, to.1)].map(|(a, b)| (a + (b - a) * share).round() as i64);
            json!({"type": "pointerMove", "x": x, "y": y, "duration": 0})
        };
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({"type": kind, "button": 0}));
        self.perform(json!({
            "type": "pointer",
            "id": pointer,
            "parameters": {"pointerType": pointer},
            "actions": [along(0.0), down, along(0.5), along(1.0), up],
        }));
    }

    /// Presses each key in turn. WebDriver's own characters stand for keys such as Tab.
    pub fn press(&self, keys: &str) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions: Vec<_> = keys.chars().flat_map(stroke).collect();
        self.perform(json!({"type": "key", "id": "keys", "actions": actions}));
    }

    fn perform(&self, source: Value) {
        self.post("/actions", json!({"actions": [source]}));
    }

    /// The errors that pages have logged since the last call: exceptions, and loads that failed.
    pub fn errors(&self) -> Vec<String> {
        let log = self.post("/se/log", json!({"type": "browser"}));
        log.as_array().unwrap().iter().map(|entry| entry["message"].to_string()).collect()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Ending the session ends Chromium. Whatever fails here has ended already.
        _ = self.agent.delete(&self.session).call();
        _ = self.driver.kill();
        _ = self.driver.wait();
    }
}
