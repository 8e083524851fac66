//! The workbench's page for one slot: its marks, the levels that it can have, and the editor.

use std::{slice, sync::Arc};

use axum::{
    extract::{Path, State},
    response::{Html, IntoResponse, Response},
};
use levelmill_campaign::Level;
use levelmill_registry::AnyPuzzle;
use maud::{Markup, html};

use super::{
    Site, not_found, play,
    sheet::{STYLE, tags},
};
use crate::{
    page::{depth_text, metrics, page},
    workbench::{Mark, NOTE_CHARS, Remark, Slot, Tone, Workbench},
};

pub async fn render(State(site): State<Arc<Site>>, Path(name): Path<String>) -> Response {
    match site.bench.slot(&name) {
        Ok(slot) => Html(document(&site, slot)).into_response(),
        Err(cause) => play::missing(not_found(cause)).into_response(),
    }
}

fn document(Site { bench, playtest, .. }: &Site, slot: &Slot) -> String {
    let marks = bench.marks();
    let mark = marks.of(slot);
    let current = bench.current(slot, mark);
    let beside = |position: Option<usize>, label: &str| {
        html! {
            @match position.and_then(|position| bench.slots.get(position)) {
                Some(slot) => a.button href={ "/slot/" (slot.number) } { (label) },
                None => button type="button" disabled { (label) },
            }
        }
    };
    // A gap has nothing to begin from but its chapter's other levels.
    let model = current.or(slot.alternatives.first()).or(bench.chapter(slot).levels.last());
    let puzzle = model.and_then(|level| bench.registry.puzzle(&level.puzzle).ok());
    let body = html! {
        main #slot data-key=(slot.key) data-current=[current.map(|level| &level.id)] {
            nav.head {
                a.back href={ "/sheet#slot-" (slot.number) } { "← " bdi { (bench.campaign.name) } }
                (beside(slot.position.checked_sub(1), "‹ Previous"))
                (beside(Some(slot.position + 1), "Next ›"))
            }
            (heading(bench, slot, mark))
            p #problem .note.bad role="alert" hidden {}
            @if let Some(figures) = playtest.levels.iter().find(|figures| figures.id == slot.key) {
                section #playtest .card { strong { "Play-test" } (super::playtest::table(slice::from_ref(figures), false)) }
            }
            (options(bench, slot, mark))
            (editor(puzzle.as_deref()))
        }
        script type="module" src="/assets/slot.js" {}
    };
    page(&format!("Level {} · {}", slot.number, bench.campaign.name), STYLE, body)
}

fn heading(bench: &Workbench, slot: &Slot, mark: &Mark) -> Markup {
    let is_gap = bench.current(slot, mark).is_none();
    let is_shown = |tag: &&str| !["locked", "rejected", "noted"].contains(tag);
    html! {
        header.head {
            div {
                p.eyebrow { bdi { (bench.chapter(slot).name) } }
                h1 { "Level " (slot.number) }
                ul.tags { @for tag in tags(bench, slot, mark).into_iter().filter(is_shown) { li { (tag) } } }
            }
            input #note value=(mark.note) maxlength=(NOTE_CHARS) placeholder="A note" aria-label="A note";
            @if bench.original(slot).is_some() && mark.chosen.is_none() {
                a.button href={ "/play/" (slot.number) } { "Play" }
            }
            button #lock type="button" aria-pressed=(bench.is_locked(slot, mark)) disabled[is_gap] { "Lock" }
            button #reject type="button" aria-pressed=(mark.rejected) disabled[is_gap] { "Reject" }
        }
    }
}

fn options(bench: &Workbench, slot: &Slot, mark: &Mark) -> Markup {
    let label = |level: &Level| match slot.alternatives.iter().position(|it| it.id == level.id) {
        Some(rank) => format!("Alternative {}", rank + 1),
        None if level.id == slot.key => "This edition's".into(),
        None => "Your edit".into(),
    };
    html! {
        div #options .options {
            @for level in bench.options(slot, mark) {
                (option(bench, level, &label(level), Some(level) == bench.current(slot, mark)))
            }
            @if slot.alternatives.is_empty() {
                p.aside {
                    "This slot has no alternatives. Ask for more like it below, or put "
                    code { "alternatives = 3" } " in its chapter."
                }
            }
        }
    }
}

/// A level to play, with the button that puts it in the slot.
pub fn option(bench: &Workbench, level: &Level, label: &str, is_current: bool) -> Markup {
    let puzzle = bench.registry.puzzle(&level.puzzle);
    html! {
        article.card.option.current[is_current] data-id=(level.id) {
            @match puzzle {
                Ok(puzzle) => {
                    header { span { (label) } strong { (depth_text(puzzle.about(), level)) } }
                    iframe src={ "/try/" (level.id) } title={ "Play: " (label) } loading="lazy" {}
                    div.row {
                        @if is_current {
                            button type="button" disabled { "In the slot" }
                        } @else {
                            button.primary type="button" data-choose=(level.id) { "Use this" }
                        }
                        button type="button" data-edit=(puzzle.source()) { "Edit" }
                    }
                    (metrics(puzzle.about(), level))
                }
                Err(cause) => p.note.bad { "This puzzle is invalid: " (cause) },
            }
            code.id { (level.id) }
        }
    }
}

fn editor(puzzle: Option<&dyn AnyPuzzle>) -> Markup {
    let tools = puzzle.map_or(&[][..], AnyPuzzle::tools);
    html! {
        section #editor .card aria-busy="true" data-source=[puzzle.map(AnyPuzzle::source)] {
            h2 { "Edit" }
            div.drawing {
                div #tools .row {
                    @for tool in tools {
                        button type="button" data-tool=(tool.name) data-help=(tool.help) { (tool.name) }
                    }
                }
                div #canvas .drawable[!tools.is_empty()] {}
                p #advice role="status" { @if tools.is_empty() { "This kind of puzzle is edited as text." } }
            }
            div.text {
                textarea #text rows="10" wrap="off" spellcheck="false" autocapitalize="off"
                    aria-label="The puzzle as text" {}
                div.row {
                    button #undo type="button" disabled { "Undo" }
                    button #reset type="button" { "Start over" }
                }
            }
            div.findings {
                div #remarks role="status" {}
                div.row {
                    button #keep .primary type="button" disabled { "Use this edit" }
                    button #vary type="button" { "More like this" }
                    button #cancel type="button" hidden { "Cancel the search" }
                    button #again type="button" hidden { "Check again" }
                }
            }
        }
        p #varied role="status" {}
        div #variants .options {}
    }
}

pub fn remarks(remarks: &[Remark]) -> Markup {
    html! {
        dl.remarks {
            @for Remark { topic, tone, text } in remarks {
                @let class = match tone { Tone::Good => "good", Tone::Doubt => "doubt", Tone::Bad => "bad" };
                dt.(class) { (topic) }
                dd { (text) }
            }
        }
    }
}
