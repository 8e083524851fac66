//! Every card of a large campaign, a page at a time, for `view`.

use levelmill_campaign::Campaign;
use levelmill_kit::text::grouped;
use levelmill_registry::Registry;
use maud::{Markup, html};

use super::{Home, LARGE_STYLE, card::Card, chapter, document};
use crate::outline::{Entry, outline};

const CARDS: usize = 200;

/// Leads to the page that has this slot.
pub fn link(number: u64) -> String {
    format!("/cards?level={number}")
}

/// The address of the card for a level or a gap.
pub fn address(campaign: &Campaign, number: u64) -> Option<String> {
    let entries = outline(campaign).into_iter().flat_map(|section| section.entries);
    let holds = |entry: &Entry| (entry.number()..entry.number() + entry.slots()).contains(&number);
    let (at, entry) = entries.enumerate().find(|(_, entry)| holds(entry))?;
    Some(format!("/cards/{}#level-{}", at / CARDS + 1, entry.number()))
}

/// Pages count from 1.
pub fn render(campaign: &Campaign, registry: Registry, page: usize) -> Option<String> {
    let sections = outline(campaign);
    let pages = sections.iter().map(|section| section.entries.len()).sum::<usize>().div_ceil(CARDS);
    if !(1..=pages).contains(&page) {
        return None;
    }
    let (mut skip, mut room) = ((page - 1) * CARDS, CARDS);
    let shown = sections.iter().filter_map(|section| {
        let entries = section.entries.iter().skip(skip).take(room);
        let cards: Vec<_> = entries.map(|&entry| Card::from(entry)).collect();
        skip = skip.saturating_sub(section.entries.len());
        room -= cards.len();
        (!cards.is_empty()).then_some((section, cards))
    });
    let content = html! {
        (pager(page, pages))
        @for (section, cards) in shown { (chapter(section, &cards, u32::MAX, registry, Home::Server)) }
        (pager(page, pages))
    };
    Some(document(campaign, &sections, content, LARGE_STYLE, registry, Home::Server))
}

fn pager(page: usize, pages: usize) -> Markup {
    let turn = |to: usize, relation: &str, label: &str| {
        html! {
            @if (1..=pages).contains(&to) {
                a.button rel=(relation) href={ "/cards/" (to) } { (label) }
            } @else {
                button type="button" disabled { (label) }
            }
        }
    };
    html! {
        nav.card.part {
            p {
                strong { "Page " (grouped(page as u64)) " of " (grouped(pages as u64)) } " · "
                a href="/" { "Overview" }
            }
            div { (turn(page - 1, "prev", "‹ Previous")) (turn(page + 1, "next", "Next ›")) }
            (finder())
        }
    }
}

pub fn finder() -> Markup {
    html! {
        form action="/cards" {
            input name="level" required placeholder="Number or id" aria-label="A level's number or id";
            button { "Go to level" }
        }
    }
}
