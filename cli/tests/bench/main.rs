//! The designer's bench, as a designer meets it: the report, `view`, `play`, `export` and `schema`.

#[path = "../support/browser.rs"]
mod browser;
mod compatibility;
mod daily;
mod export;
mod host;
#[path = "../../examples/ice.rs"]
#[expect(dead_code, reason = "it is here for its test, and its `main` is run as a program")]
mod ice;
mod large;
mod own_games;
mod page;
mod playtest;
mod project;
mod report;
mod rules;
mod schema;
mod server;
mod site;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod workbench;
mod workbench_api;
