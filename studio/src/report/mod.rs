//! A whole campaign on one page.

mod card;
mod ramp;

use levelmill_campaign::Campaign;
use levelmill_kit::text::count;
use levelmill_registry::Registry;
use maud::{Markup, PreEscaped, html};
use rayon::prelude::*;

use crate::{
    outline::{Entry, Section, outline},
    page::{page, reject_bar},
};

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

/// The text of `report.html`, which needs no other file and no network.
pub fn report(campaign: &Campaign, registry: Registry) -> String {
    render(campaign, registry, Home::File)
}

pub(crate) fn render(campaign: &Campaign, registry: Registry, home: Home) -> String {
    let sections = outline(campaign);
    let body = html! {
        main {
            (masthead(campaign, &sections, home))
            (ramp::charts(&sections, registry))
            @for section in &sections { (chapter(section, registry, home)) }
            (glossary(campaign, registry))
        }
        (reject_bar(campaign))
        @for (name, text) in [PICTURES_SCRIPT, REJECT_SCRIPT] {
            @match home {
                Home::File => script type="module" { (PreEscaped(text)) },
                Home::Server => script type="module" src={ "/assets/" (name) } {},
            }
        }
    };
    page(&campaign.name, include_str!("../assets/report.css"), body)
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
                a.button.primary href={ "/play/" (level.number) } { "Play from the start" }
            } @else if home == Home::File {
                p.aside { "To play these levels, run " code { "levelmill view" } " on this folder." }
            }
        }
    }
}

fn chapter(section: &Section, registry: Registry, home: Home) -> Markup {
    let chapter = section.chapter;
    let card = |entry: &Entry| match *entry {
        Entry::Level(level) => card::level(level, registry, home),
        Entry::Gap { first, count } => card::gap(first, count),
    };
    let cards: Vec<_> = section.entries.par_iter().map(card).collect();
    html! {
        section.chapter.(ramp::hue(section)) id={ "chapter-" (section.position) } {
            header {
                h2 { span.ordinal { (section.position) } bdi { (chapter.name) } }
                ul.tags {
                    li { (chapter.family) }
                    @if section.track() != chapter.family { li { "track " bdi { (section.track()) } } }
                    li { (count(chapter.levels.len(), "level")) }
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
