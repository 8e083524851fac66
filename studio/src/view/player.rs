//! The page on which a level is played. `play.js` brings it to life.

use axum::{http::StatusCode, response::Html};
use levelmill_campaign::{Campaign, Level};
use maud::{Markup, PreEscaped, html};

use super::Refusal;
use crate::{
    page::{depth_text, metrics, page, reject_bar, reject_button},
    pick::Pick,
    report::Home,
    workbench::Workbench,
};

const STYLE: &str = include_str!("../assets/play.css");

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
        (score(pick))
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
        }
        (game(pick, &level.number.to_string(), false, content))
        script type="module" src="/assets/reject.js" {}
    };
    page(&format!("Level {} · {}", level.number, campaign.name), STYLE, body)
}

/// The board and its buttons alone, for a frame in the workbench.
pub fn embedded(pick: &Pick) -> String {
    let content = html! { (stage(pick, None)) (score(pick)) (tools()) div #chart hidden {} };
    page(&pick.level.id, STYLE, game(pick, &pick.level.id, true, content))
}

/// `name` is what the server knows the level by.
fn game(
    Pick { level, puzzle, .. }: &Pick,
    name: &str,
    is_embedded: bool,
    content: Markup,
) -> Markup {
    let [unit, units] = puzzle.about().depth_unit;
    html! {
        main #play .embedded[is_embedded] aria-busy="true" data-level=(name) data-unit=(unit)
            data-units=(units) data-three=(level.stars.three) data-two=(level.stars.two)
            data-scripted[!puzzle.play().manual().board_scripts.is_empty()] { (content) }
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

fn score(Pick { level, puzzle, .. }: &Pick) -> Markup {
    html! {
        section.score.card {
            p.count { b #moves { "0" } " " span #unit { (puzzle.about().depth_unit[1]) } }
            p #streak {}
            div.goal {
                p #stars .stars role="img" { @for _ in 0..3 { i.lit { "★" } } }
                p { "three up to " (level.stars.three) ", two up to " (level.stars.two) }
            }
        }
    }
}

fn stage(Pick { puzzle, .. }: &Pick, next: Option<&Level>) -> Markup {
    let manual = puzzle.play().manual();
    html! {
        section.stage {
            div.table {
                div #board { @if manual.board_scripts.is_empty() { (PreEscaped(puzzle.play().picture())) } }
                p #toast aria-hidden="true" {}
                div #victory .card hidden {
                    p #earned .stars role="img" { @for _ in 0..3 { i { "★" } } }
                    p #verdict {}
                    div.row {
                        button type="button" data-action="restart" { "Play again" }
                        @match next {
                            Some(next) => a.button.primary href={ "/play/" (next.number) } { "Next level" },
                            None => a.button.primary href="/" { "All levels" },
                        }
                    }
                }
            }
            @if !manual.controls.is_empty() {
                div.row {
                    @for control in manual.controls {
                        button type="button" data-control=(control.name) { (control.label) }
                    }
                }
            }
            div #move-buttons .row {}
            p #message role="status" { (manual.how_to_play) }
            @if !manual.mechanics.is_empty() {
                ul.mechanics { @for help in &manual.mechanics { li { (help) } } }
            }
        }
    }
}

fn tools() -> Markup {
    html! {
        section.tools {
            div.row {
                button #undo type="button" data-action="undo" disabled { "Undo" kbd { "U" } }
                button #restart type="button" data-action="restart" disabled { "Restart" kbd { "R" } }
                button #hint type="button" data-action="hint" { "Hint" kbd { "H" } }
            }
            div.playback {
                button #watch type="button" { "Play solution" }
                input #step type="range" min="0" max="1" value="0" aria-label="Step of the solution";
                output #steps for="step" {}
            }
        }
    }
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
