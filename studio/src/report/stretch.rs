//! The ramp of a large campaign, in which one bar stands for a stretch of slots.

use levelmill_kit::text::{count, grouped};
use maud::{Markup, html};

use super::ramp::bar_height;
use crate::outline::{Entry, Section};

/// Bars of about `width` slots. `link` gives the address of a slot's card, or of one near it.
pub fn bars(section: &Section, top: u64, width: u64, link: impl Fn(u64) -> String) -> Markup {
    let placed = stretches(&section.entries, width).scan(0, |before, stretch| {
        let (x, slots) = (*before, stretch.iter().map(|entry| entry.slots()).sum::<u64>());
        *before += slots;
        Some((stretch, x, slots))
    });
    html! {
        svg.stretches viewBox={ "0 0 " (section.slots()) " 1000" } preserveAspectRatio="none" {
            @for (stretch, x, slots) in placed {
                a href=(link(stretch[0].number())) tabindex="-1" {
                    (bar(stretch, section.order_by(), top, x, slots))
                }
            }
        }
    }
}

/// A long gap stands alone, so that no bar rises over it.
fn stretches<'a>(mut rest: &'a [Entry<'a>], width: u64) -> impl Iterator<Item = &'a [Entry<'a>]> {
    std::iter::from_fn(move || {
        let mut slots = rest.first()?.slots();
        let fits = |entry: &&Entry| {
            slots += entry.slots();
            slots <= width
        };
        let length = 1 + rest[1..].iter().take_while(fits).count();
        rest.split_off(..length)
    })
}

fn bar(stretch: &[Entry], metric: &str, top: u64, x: u64, slots: u64) -> Markup {
    let levels = || stretch.iter().filter_map(|entry| entry.level());
    let highest = levels().map(|level| level.value(metric).unwrap_or(0)).max();
    let (first, missing) = (stretch[0].number(), slots - levels().count() as u64);
    html! {
        title {
            @if slots == 1 { "Level " (first) } @else { "Levels " (first) " to " (first + slots - 1) }
            @if let Some(value) = highest { ", " (metric.replace('_', " ")) " up to " (grouped(value)) }
            @if missing > 0 { ", " (count(missing, "gap")) }
        }
        @if let Some(height) = highest.map(|value| bar_height(value, top)) {
            rect.unproven[levels().any(|level| !level.proven)] x=(x) y=(1000 - height) width=(slots)
                height=(height) {}
        }
        @if missing > 0 { rect.missing x=(x) y="5" width=(slots) height="990" {} }
    }
}
