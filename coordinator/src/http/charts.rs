//! The dashboard's two pictures: a track's ramp, and the throughput.

use levelmill_kit::text::grouped;
use levelmill_proto::ChapterStatus;
use maud::{Markup, html};

use super::history::{SAMPLES, STEP};
use crate::scheduler::{Fill, RampPoint, Track};

/// A short ramp keeps this many places, so that its bars stay slim.
const LEAST_BARS: usize = 12;
pub const HUES: usize = 6;

pub fn ramp(track: &Track, chapters: &[ChapterStatus]) -> Markup {
    let bars = &track.bars;
    let top = bars.iter().filter_map(|bar| bar.depth).max().unwrap_or(0).max(1);
    let width = 100.0 / bars.len().max(LEAST_BARS) as f64;
    let summary = format!("{} of {} levels", track.found, track.levels);
    html! {
        figure.ramp {
            figcaption { b { (track.name) } span { "depth, up to " (top) } }
            svg role="img" aria-label=(summary) {
                @for (at, bar) in bars.iter().enumerate() {
                    @let share = bar.depth.map_or(100.0, |depth| 100.0 * f64::from(depth) / f64::from(top));
                    @let height = share.max(2.0);
                    @let (class, story) = story(bar);
                    rect class={ (class) " hue" (bar.chapter % HUES) } rx="2"
                        x=(percent((at as f64 + 0.12) * width)) width=(percent(0.76 * width))
                        y=(percent(100.0 - height)) height=(percent(height)) {
                        title { (chapters[bar.chapter].name) ", level " (bar.number) ": " (story) }
                    }
                }
            }
        }
    }
}

fn story(point: &RampPoint) -> (&'static str, String) {
    match (point.fill, point.depth) {
        (Fill::Found, depth) => ("found", format!("depth {}", depth.unwrap_or(0))),
        (Fill::Gap, _) => ("gap", "the effort ran out".into()),
        (Fill::Open, Some(depth)) => ("open", format!("wants depth {depth}")),
        (Fill::Open, None) => ("open", "not found yet".into()),
    }
}

fn percent(share: f64) -> String {
    format!("{share:.2}%")
}

pub fn throughput(samples: &[f64]) -> Markup {
    let peak = samples.iter().copied().fold(0.0, f64::max);
    let first = SAMPLES - samples.len();
    let line: String = (first..)
        .zip(samples)
        .map(|(x, rate)| format!("{x},{:.1} ", 99.0 - 94.0 * rate / peak.max(1.0)))
        .collect();
    let span = format!("last {} minutes", STEP.as_secs() * SAMPLES as u64 / 60);
    html! {
        figure #throughput .card {
            figcaption { b { "Throughput" } span { (span) ", peak " (grouped(peak as u64)) " effort/s" } }
            svg role="img" aria-label={ "Effort per second in the " (span) }
                viewBox={ "0 0 " (SAMPLES - 1) " 100" } preserveAspectRatio="none" {
                polygon points={ (first) ",100 " (line) (SAMPLES - 1) ",100" } {}
                polyline points=(line) {}
            }
        }
    }
}
