//! One slot of the report.

use levelmill_campaign::Level;
use levelmill_kit::text::count;
use levelmill_registry::Registry;
use maud::{Markup, PreEscaped, html};

use super::Home;
use crate::{
    outline::Entry,
    page::{depth_text, metrics, reject_button},
};

#[derive(Clone, Copy)]
pub enum Card<'a> {
    Level(&'a Level),
    /// Of the slots from `first` to `last`, `missing` have no level.
    Gaps {
        first: u64,
        last: u64,
        missing: u64,
    },
}

impl<'a> From<Entry<'a>> for Card<'a> {
    fn from(entry: Entry<'a>) -> Self {
        match entry {
            Entry::Level(level) => Self::Level(level),
            Entry::Gap { first, count } => {
                Self::Gaps { first, last: first + count - 1, missing: count }
            }
        }
    }
}

impl<'a> Card<'a> {
    pub fn level(self) -> Option<&'a Level> {
        if let Self::Level(level) = self { Some(level) } else { None }
    }

    /// The number in its anchor.
    pub fn number(self) -> u64 {
        match self {
            Self::Level(level) => level.number.into(),
            Self::Gaps { first, .. } => first,
        }
    }

    /// Pictures past level `drawn` wait as text until they are scrolled to, which spares a browser
    /// most of its work.
    pub fn render(self, drawn: u32, registry: Registry, home: Home) -> Markup {
        match self {
            Self::Level(own) => level(own, drawn, registry, home),
            Self::Gaps { first, last, missing } => gaps(first, last, missing),
        }
    }
}

fn level(level: &Level, drawn: u32, registry: Registry, home: Home) -> Markup {
    let number = level.number;
    let puzzle = match registry.puzzle(&level.puzzle) {
        Ok(puzzle) => puzzle,
        Err(cause) => return broken(level, &cause),
    };
    let picture = html! {
        @if number <= drawn {
            (PreEscaped(puzzle.play().picture()))
        } @else {
            noscript { (PreEscaped(puzzle.play().picture())) }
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
            @if let Some(name) = level.title() { p.name { bdi { (name) } } }
            @let kinds = [("a breather", level.breather), ("your own", level.own), ("locked", level.locked)];
            @let kinds = Vec::from_iter(kinds.into_iter().filter_map(|(kind, is)| is.then_some(kind)));
            @if !kinds.is_empty() { p.note { (kinds.join(", ")) } }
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

fn gaps(first: u64, last: u64, missing: u64) -> Markup {
    html! {
        article.card.gap id={ "level-" (first) } {
            h3 { (first) @if last > first { " to " (last) } }
            p {
                @if first + missing > last {
                    strong { "Gap." } " No level was found."
                } @else {
                    strong { (count(missing, "gap")) } " among these levels."
                }
                " Allow more time or effort, or ask for less."
            }
        }
    }
}
