//! Each track's ramp: a bar for every slot, in a band for every chapter.
//!
//! Only the bars are SVG, stretched to fit. The labels are HTML, so they keep their size on a phone.

use levelmill_campaign::Level;
use levelmill_family::search::DEPTH;
use levelmill_kit::text::grouped;
use levelmill_registry::Registry;
use maud::{Markup, html};

use super::stretch;
use crate::{
    outline::{Entry, Section},
    page::depth_text,
};

/// How many `.hueN` classes the style sheet has.
const HUES: usize = 6;
/// With more slots than this, the spaces between bars would be thinner than a pixel.
const SPACED_SLOTS: u64 = 200;
/// About how many bars the charts of a large campaign have together.
const STRETCHES: u64 = 500;

/// The address of a slot's card, or of one near it, in a report that leaves cards out.
pub type Link<'a> = &'a dyn Fn(&Section, u64) -> String;

pub fn hue(section: &Section) -> String {
    format!("hue{}", (section.position - 1) % HUES)
}

/// "6 to 11 moves", or "difficulty 40 to 90".
pub fn span(section: &Section, registry: Registry) -> Option<String> {
    let (least, most) = (values(section).min()?, values(section).max()?);
    let from = if least == most { String::new() } else { format!("{} to ", grouped(least)) };
    Some(match (section.order_by(), registry.get(&section.chapter.family)) {
        (DEPTH, Ok(family)) => from + &family.about().depth_text(most),
        (metric, _) => format!("{} {from}{}", metric.replace('_', " "), grouped(most)),
    })
}

fn values(section: &Section) -> impl Iterator<Item = u64> {
    let levels = section.chapter.levels.iter().filter(|level| !level.breather);
    levels.filter_map(|level| level.value(section.order_by()))
}

/// With a `link`, a bar stands for a stretch of slots.
pub fn charts(sections: &[Section], link: Option<Link>, registry: Registry) -> Markup {
    let mut tracks: Vec<Vec<&Section>> = Vec::new();
    for section in sections {
        match tracks.iter_mut().find(|track| track[0].track() == section.track()) {
            Some(track) => track.push(section),
            None => tracks.push(vec![section]),
        }
    }
    html! { div.ramps { @for track in &tracks { (chart(track, tracks.len(), link, registry)) } } }
}

fn chart(track: &[&Section], tracks: usize, link: Option<Link>, registry: Registry) -> Markup {
    let top = round_up(track.iter().flat_map(|section| values(section)).max().unwrap_or(0));
    let slots: u64 = track.iter().map(|section| section.slots()).sum();
    let width = slots.div_ceil(STRETCHES.div_ceil(tracks as u64));
    let unit = match (track[0].order_by(), registry.get(&track[0].chapter.family)) {
        (DEPTH, Ok(family)) => format!("depth in {}", family.about().depth_unit[1]),
        (metric, _) => metric.replace('_', " "),
    };
    html! {
        figure.ramp.card {
            figcaption {
                strong { @if tracks > 1 { "Track " bdi { (track[0].track()) } } @else { "The ramp" } }
                span { (unit) }
            }
            div.plot {
                div.axis { @for mark in [top, top / 2, 0] { span { (grouped(mark)) } } }
                @for section in track {
                    div.band.(hue(section)) style={ "flex-grow:" (section.slots()) } {
                        @match link {
                            Some(link) => (stretch::bars(section, top, width, |at| link(section, at))),
                            None => (bars(section, top, slots <= SPACED_SLOTS, registry)),
                        }
                        a href={ "#chapter-" (section.position) } title=(section.chapter.name) {
                            b { (section.position) } " " bdi { (section.chapter.name) }
                        }
                    }
                }
            }
        }
    }
}

fn bars(section: &Section, top: u64, is_spaced: bool, registry: Registry) -> Markup {
    let margin = if is_spaced { 1 } else { 0 };
    let placed = section.entries.iter().scan(0, |before, &entry| {
        let x = *before * 10 + margin;
        *before += entry.slots();
        Some((entry, x, entry.slots() * 10 - 2 * margin))
    });
    let height = |level: &Level| bar_height(level.value(section.order_by()).unwrap_or(0), top);
    let about = registry.get(&section.chapter.family).map(|family| family.about());
    let label = |level: &Level| match (section.order_by(), &about) {
        (DEPTH, Ok(about)) => depth_text(about, level),
        (metric, _) => format!("{metric} {}", level.value(metric).unwrap_or(0)),
    };
    html! {
        svg viewBox={ "0 0 " (section.slots() * 10) " 1000" } preserveAspectRatio="none" {
            @for (entry, x, width) in placed {
                @match entry {
                    Entry::Level(level) => a href={ "#level-" (level.number) } tabindex="-1" {
                        rect.unproven[!level.proven].breather[level.breather] x=(x) y=(1000 - height(level)) width=(width)
                            height=(height(level)) {
                            title { "Level " (level.number) ": " (label(level)) }
                        }
                    },
                    Entry::Gap { first, .. } => a href={ "#level-" (first) } tabindex="-1" {
                        rect.missing x=(x) y="5" width=(width) height="990" { title { "Gap" } }
                    },
                }
            }
        }
    }
}

/// In thousandths of the chart's.
pub fn bar_height(value: u64, top: u64) -> u128 {
    (u128::from(value) * 1000 / u128::from(top)).clamp(8, 1000)
}

/// A round number, at least `value`, whose half is whole too.
fn round_up(value: u64) -> u64 {
    let step = (10u64.pow(value.max(1).ilog10()) / 2).max(1);
    let step = if step % 2 == 1 { step * 2 } else { step };
    value.max(1).div_ceil(step).saturating_mul(step)
}

#[cfg(test)]
mod tests {
    use super::round_up;

    #[test]
    fn the_axis_ends_on_a_round_number() {
        assert_eq!([0, 5, 13, 48, 101, 2600].map(round_up), [2, 6, 20, 50, 150, 3000]);
        assert_eq!(round_up(u64::MAX), u64::MAX);
    }
}
