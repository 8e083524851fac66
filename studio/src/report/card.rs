//! One slot of the report.

use levelmill_campaign::Level;
use levelmill_kit::text::grouped;
use levelmill_registry::Registry;
use maud::{Markup, PreEscaped, html};

use super::Home;
use crate::page::{depth_text, metrics, own_name, reject_button};

/// Later pictures wait as text until they are scrolled to, which spares a browser most of its work.
const DRAWN_AT_ONCE: u32 = 200;
/// With more pictures than this, the file would be too big for a browser.
const DRAWN_AT_ALL: u32 = 10_000;

pub fn level(level: &Level, registry: Registry, home: Home) -> Markup {
    let number = level.number;
    let puzzle = match registry.puzzle(&level.puzzle) {
        Ok(puzzle) => puzzle,
        Err(cause) => return broken(level, &cause),
    };
    let picture = html! {
        @if number <= DRAWN_AT_ONCE {
            (PreEscaped(puzzle.play().picture()))
        } @else if number <= DRAWN_AT_ALL {
            noscript { (PreEscaped(puzzle.play().picture())) }
        } @else {
            p.aside { "Only the first " (grouped(DRAWN_AT_ALL.into())) " levels are drawn here." }
        }
    };
    html! {
        article.card.level id={ "level-" (number) } {
            header { h3 { (number) } strong { (depth_text(puzzle.about(), level)) } }
            @match home {
                Home::File => div.picture { (picture) },
                Home::Server => {
                    a.picture href={ "/play/" (number) } aria-label={ "Play level " (number) } {
                        (picture)
                    }
                }
            }
            @if let Some(name) = own_name(level) { p.name { bdi { (name) } } }
            @if !level.proven { p.note.warn { "Not proven: a shorter way may exist." } }
            @if let Some(old) = &level.replaces { p.note { "replaces " code { (old) } } }
            p.par { span { i { "★★★" } (level.stars.three) } span { i { "★★" } (level.stars.two) } }
            (metrics(puzzle.about(), level))
            details {
                summary { "Solution" }
                @match puzzle.notation(&level.solution) {
                    Some(moves) => code { (moves) },
                    None => p.note.bad { "The solution in the file does not solve this puzzle." },
                }
            }
            footer { code.id { (level.id) } (reject_button(level)) }
        }
    }
}

fn broken(level: &Level, cause: &str) -> Markup {
    html! {
        article.card.gap id={ "level-" (level.number) } {
            h3 { (level.number) }
            p { "This puzzle is invalid: " (cause) }
        }
    }
}

pub fn gap(first: u64, count: u64) -> Markup {
    html! {
        article.card.gap id={ "level-" (first) } {
            h3 { (first) @if count > 1 { " to " (first + count - 1) } }
            p { strong { "Gap." } " No level was found. Allow more time or effort, or ask for less." }
        }
    }
}
