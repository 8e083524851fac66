//! A campaign on one page of bounded size: all of it, or a sample of a large one.

mod card;
pub(crate) mod pages;
mod ramp;
mod sample;
mod stretch;

use levelmill_campaign::Campaign;
use levelmill_kit::{
    limits,
    text::{count, grouped},
};
use levelmill_registry::Registry;
use maud::{Markup, PreEscaped, html};
use rayon::prelude::*;

use self::card::Card;
use crate::{
    outline::{Section, outline},
    page::{page, reject_bar},
};

/// What a browser opens at once, and a mail can carry.
const MOST_BYTES: usize = 24 << 20;
/// The cards of a report that shows everything.
const MOST_CARDS: usize = 5_000;
/// The levels in a sample, unless there are more chapters.
const SAMPLED_LEVELS: usize = 1_000;
/// The pictures that do not wait to be scrolled to.
const DRAWN_AT_ONCE: u32 = 200;

const LARGE_STYLE: &str = include_str!("../assets/large.css");

/// The report's scripts, by name.
pub(crate) const PICTURES_SCRIPT: (&str, &str) =
    ("pictures.js", include_str!("../assets/pictures.js"));
pub(crate) const REJECT_SCRIPT: (&str, &str) = ("reject.js", include_str!("../assets/reject.js"));

/// Where a report will be opened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    /// From a disk, with nothing beside it.
    File,
    /// From `view`, where its levels can be played.
    Server,
}

pub(crate) struct Report {
    pub text: String,
    /// Whether every level has its card.
    pub is_whole: bool,
}

/// The text of `report.html`, which needs no other file and no network.
pub fn report(campaign: &Campaign, registry: Registry) -> String {
    render(campaign, registry, Home::File).text
}

pub(crate) fn render(campaign: &Campaign, registry: Registry, home: Home) -> Report {
    let sections = outline(campaign);
    let cards: usize = sections.iter().map(|section| section.entries.len()).sum();
    if cards <= MOST_CARDS {
        let text = whole(campaign, &sections, registry, home);
        if text.len() <= MOST_BYTES {
            return Report { text, is_whole: true };
        }
    }
    let mut levels = sections.len().clamp(SAMPLED_LEVELS, limits::CHAPTERS).min(cards);
    loop {
        let text = sampled(campaign, &sections, levels, registry, home);
        if text.len() <= MOST_BYTES || levels == 0 {
            return Report { text, is_whole: false };
        }
        // A little under what should fit, since cards differ in size.
        levels = levels * (MOST_BYTES / 10 * 9) / text.len();
    }
}

fn whole(campaign: &Campaign, sections: &[Section], registry: Registry, home: Home) -> String {
    let content = html! {
        (ramp::charts(sections, None, registry))
        @for section in sections {
            @let cards = Vec::from_iter(section.entries.iter().map(|&entry| Card::from(entry)));
            (chapter(section, &cards, DRAWN_AT_ONCE, registry, home))
        }
    };
    document(campaign, sections, content, "", registry, home)
}

fn sampled(
    campaign: &Campaign,
    sections: &[Section],
    most: usize,
    registry: Registry,
    home: Home,
) -> String {
    let cards = sample::sample(sections, most);
    let shown = || cards.iter().flatten().filter_map(|card| card.level());
    let drawn = shown().take(DRAWN_AT_ONCE as usize).last().map_or(0, |level| level.number);
    let link = |section: &Section, number| {
        let own = &cards[section.position - 1];
        let next = own.partition_point(|card| card.number() < number);
        match (home, own.get(next).or(own.last())) {
            (Home::Server, _) => pages::link(number),
            (Home::File, Some(card)) => format!("#level-{}", card.number()),
            (Home::File, None) => format!("#chapter-{}", section.position),
        }
    };
    let content = html! {
        (sample_note(shown().count(), campaign.levels().count(), home))
        (ramp::charts(sections, Some(&link), registry))
        @for (section, cards) in sections.iter().zip(&cards) {
            (chapter(section, cards, drawn, registry, home))
        }
    };
    document(campaign, sections, content, LARGE_STYLE, registry, home)
}

fn sample_note(shown: usize, levels: usize, home: Home) -> Markup {
    let [shown, levels] = [shown, levels].map(|number| grouped(number as u64));
    html! {
        section.card.part {
            p {
                strong { "This page shows " (shown) " of the " (levels) " levels," }
                " spread evenly over each chapter, and every gap. A bar of the ramp is the highest"
                " of several levels."
                @if home == Home::File {
                    " To see or reject any other, run " code { "levelmill view" } " on this folder."
                }
            }
            @if home == Home::Server {
                a.button href="/cards/1" { "All levels" }
                (pages::finder())
            }
        }
    }
}

/// What every page of cards has around its content.
fn document(
    campaign: &Campaign,
    sections: &[Section],
    content: Markup,
    more_style: &str,
    registry: Registry,
    home: Home,
) -> String {
    let body = html! {
        main { (masthead(campaign, sections, home)) (content) (glossary(campaign, registry)) }
        (reject_bar(campaign, home))
        @for (name, text) in [PICTURES_SCRIPT, REJECT_SCRIPT] {
            @match home {
                Home::File => script type="module" { (PreEscaped(text)) },
                Home::Server => script type="module" src={ "/assets/" (name) } {},
            }
        }
    };
    page(&campaign.name, &[include_str!("../assets/report.css"), more_style].concat(), body)
}

fn masthead(campaign: &Campaign, sections: &[Section], home: Home) -> Markup {
    let missing: u64 = sections.iter().map(Section::missing).sum();
    let unproven = campaign.levels().filter(|(_, level)| !level.proven).count();
    let first = campaign.levels().next().filter(|_| home == Home::Server);
    html! {
        header.masthead {
            div {
                p.eyebrow { "levelmill campaign" }
                h1 { bdi { (campaign.name) } }
                ul.tags {
                    li { (count(campaign.levels().count(), "level")) }
                    li { (count(sections.len(), "chapter")) }
                    @if !campaign.seed.is_empty() { li { "seed " (campaign.seed) } }
                    @if !campaign.rejected.is_empty() { li { (campaign.rejected.len()) " rejected" } }
                    @if missing > 0 { li.bad { "incomplete: " (count(missing, "gap")) } }
                    @if unproven > 0 { li.warn { (count(unproven, "depth")) " not proven" } }
                }
            }
            @if let Some((_, level)) = first {
                nav {
                    a.button href={ "/play/" (level.number) } { "Play from the start" }
                    a.button.primary href="/sheet" { "Open the workbench" }
                }
            } @else if home == Home::File {
                p.aside { "To play, sort and edit these levels, run " code { "levelmill view" } " on this folder." }
            }
        }
    }
}

fn chapter(
    section: &Section,
    cards: &[Card],
    drawn: u32,
    registry: Registry,
    home: Home,
) -> Markup {
    let chapter = section.chapter;
    let shown = cards.iter().filter_map(|card| card.level()).count();
    let cards: Vec<_> = cards.par_iter().map(|card| card.render(drawn, registry, home)).collect();
    html! {
        section.chapter.(ramp::hue(section)) id={ "chapter-" (section.position) } {
            header {
                h2 { span.ordinal { (section.position) } bdi { (chapter.name) } }
                ul.tags {
                    li { (chapter.family) }
                    @if section.track() != chapter.family { li { "track " bdi { (section.track()) } } }
                    li { (count(chapter.levels.len(), "level")) }
                    @if shown < chapter.levels.len() { li.warn { (shown) " shown here" } }
                    @if let Some(span) = ramp::span(section, registry) { li { (span) } }
                    @if chapter.requirements.as_ref().is_some_and(|asked| asked.authored) {
                        li { "your own puzzles" }
                    }
                    @if section.missing() > 0 { li.bad { (count(section.missing(), "gap")) } }
                }
            }
            div.cards { @for card in cards { (card) } }
        }
    }
}

fn glossary(campaign: &Campaign, registry: Registry) -> Markup {
    let is_used = |name| campaign.chapters.iter().any(|chapter| chapter.family == name);
    html! {
        footer.glossary {
            @for about in registry.all().map(|family| family.about()).filter(|it| is_used(it.name)) {
                section {
                    h3 { "The numbers of " (about.name) " levels" }
                    dl {
                        dt { "stars" }
                        dd { "the most " (about.depth_unit[1]) " that earn three, and two" }
                        @for metric in about.metrics() {
                            dt { (metric.name.replace('_', " ")) }
                            dd { (metric.meaning) }
                        }
                    }
                }
            }
        }
    }
}
