//! The page on which a level is played. `play.js` brings it to life.

use axum::{http::StatusCode, response::Html};
use levelmill_campaign::{Campaign, Level};
use maud::{Markup, PreEscaped, html};

use super::Refusal;
use crate::{
    page::{depth_text, metrics, page, reject_bar, reject_button},
    pick::Pick,
    player::{self, STYLE, bell, score},
    report::Home,
    workbench::Workbench,
};

/// `card` is the address of the level's card.
pub fn render(bench: &Workbench, position: usize, pick: &Pick, card: &str) -> String {
    let (Pick { chapter, level, .. }, campaign) = (pick, &bench.campaign);
    let at = |position: usize| campaign.levels().nth(position).map(|(_, level)| level);
    let (previous, next) = (position.checked_sub(1).and_then(at), at(position + 1));
    let is_replaced =
        bench.slot(&level.id).is_ok_and(|slot| bench.marks().of(slot).chosen.is_some());
    let content = html! {
        header.title {
            p.eyebrow { bdi { (chapter.name) } }
            h1 { "Level " (level.number) @if let Some(name) = level.title() { ": " bdi { (name) } } }
        }
        (score())
        (stage(pick, next))
        (tools())
        section #map .card { h2 { "Map" } div #chart { p.waiting { "Charting…" } } }
        (facts(campaign, pick, is_replaced))
    };
    let body = html! {
        nav.top {
            a.back href=(card) { "← " bdi { (campaign.name) } }
            (neighbour(previous, "prev", "‹ Previous"))
            (neighbour(next, "next", "Next ›"))
            (bell())
        }
        (game(&level.number.to_string(), false, content))
        script type="module" src="/assets/reject.js" {}
    };
    page(&format!("Level {} · {}", level.number, campaign.name), STYLE, body)
}

/// The board and its buttons alone, for a frame in the workbench.
pub fn embedded(pick: &Pick) -> String {
    let content = html! { (stage(pick, None)) (score()) (tools()) div #chart hidden {} };
    page(&pick.level.id, STYLE, game(&pick.level.id, true, content))
}

/// `name` is what the server knows the level by.
fn game(name: &str, is_embedded: bool, content: Markup) -> Markup {
    html! {
        main #play .embedded[is_embedded] aria-busy="true" data-level=(name) { (content) }
        script type="module" src="/assets/play.js" {}
    }
}

fn neighbour(level: Option<&Level>, relation: &str, label: &str) -> Markup {
    html! {
        @match level {
            Some(level) => a.button rel=(relation) href={ "/play/" (level.number) } { (label) },
            None => button type="button" disabled { (label) },
        }
    }
}

fn stage(Pick { puzzle, .. }: &Pick, next: Option<&Level>) -> Markup {
    let play = puzzle.play();
    let picture =
        html! { @if play.manual().board_scripts.is_empty() { (PreEscaped(play.picture())) } };
    let onward = html! {
        @match next {
            Some(next) => a.button.primary href={ "/play/" (next.number) } { "Next level" },
            None => a.button.primary href="/" { "All levels" },
        }
    };
    player::stage(picture, onward)
}

fn tools() -> Markup {
    player::tools(html! {
        div.playback {
            button #watch type="button" { "Play solution" }
            input #step type="range" min="0" max="1" value="0" aria-label="Step of the solution";
            output #steps for="step" {}
        }
    })
}

fn facts(campaign: &Campaign, Pick { level, puzzle, .. }: &Pick, is_replaced: bool) -> Markup {
    html! {
        section.facts.card {
            header {
                h2 { (depth_text(puzzle.about(), level)) @if level.proven { ", the fewest" } }
                code.id { (level.id) }
                (reject_button(level))
            }
            (reject_bar(campaign, Home::Server))
            @if is_replaced { p.note.warn { "In the workbench, you have chosen another level for this slot." } }
            a.button href={ "/slot/" (level.number) } { "Lock, swap or edit it" }
            @if !level.proven { p.note.warn { "Not proven: a shorter way may exist." } }
            @if let Some(old) = &level.replaces { p.note { "replaces " code { (old) } } }
            (metrics(puzzle.about(), level))
            @if puzzle.play().manual().board_scripts.is_empty() {
                p.keys { kbd { "Tab" } " picks a piece; the arrow keys and " kbd { "Enter" } " move." }
            }
        }
    }
}

pub fn missing((status, cause): Refusal) -> (StatusCode, Html<String>) {
    let body = html! {
        div.missing.card {
            h1 { "Nothing to play here" }
            p { (cause) }
            a.button.primary href="/" { "All levels" }
        }
    };
    (status, Html(page("Nothing to play here", STYLE, body)))
}
