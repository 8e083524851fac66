//! A level's map as a picture: a column for each distance, with the solution along the middle.
//!
//! A small map shows every state and move. A big one shows a bar for each distance.

use std::fmt::Write;

use levelmill_campaign::Level;
use levelmill_family::About;
use levelmill_kit::text::grouped;
use levelmill_play::Map;
use maud::{Markup, html};

const WIDTH: f64 = 460.0;
const HEIGHT: f64 = 170.0;
const MIDDLE: f64 = HEIGHT / 2.0;
const MARGIN: f64 = 12.0;
/// The room on the left for the states that are lost.
const LOST_WIDTH: f64 = 62.0;
/// Past these, dots would run together.
const MOST_DOTS: usize = 900;
const MOST_DOTS_IN_A_COLUMN: usize = 48;
const SWEEPS: usize = 6;

struct Chart<'a> {
    map: &'a Map,
    left: f64,
    /// From one column to the next.
    pitch: f64,
    widest: usize,
    /// For each state, its layer.
    layer_of: Vec<Option<usize>>,
}

pub fn render(map: &Map, about: &About, level: &Level) -> Markup {
    let chart = Chart::new(map);
    let has_dots = map.is_whole
        && map.spots.len() - map.lost.len() <= MOST_DOTS
        && chart.widest <= MOST_DOTS_IN_A_COLUMN;
    let units = about.depth_unit[1];
    let states = map.layers.iter().map(Vec::len).sum::<usize>() + map.lost.len();
    // A whole map is proof enough, whatever the file says.
    let is_shortest =
        if map.is_whole { chart.layer_of[0] == Some(level.depth as usize) } else { level.proven };
    html! {
        svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT + 20.0) } role="img" aria-label="The level's map" {
            @if has_dots { (chart.dots()) } @else { (chart.bars()) }
            @if !map.lost.is_empty() { (lost(map.lost.len())) }
            (chart.way())
            (chart.axis())
            circle #here r="7" visibility="hidden" {}
        }
        p {
            @if map.is_whole {
                (grouped(states as u64)) " positions, by " (units) " to go. "
            } @else {
                "Too big to chart in full: these are the nearest " (grouped(states as u64))
                " positions, by " (units) " from the start. "
            }
            @if !has_dots { "The tallest bar holds " (grouped(chart.widest as u64)) ". " }
        }
        p.legend {
            span.key.way { @if is_shortest { "shortest way" } @else { "the solution" } }
            " " span.key.here { "you" }
        }
    }
}

impl<'a> Chart<'a> {
    fn new(map: &'a Map) -> Self {
        let left = MARGIN + if map.lost.is_empty() { 0.0 } else { LOST_WIDTH };
        let mut layer_of = vec![None; map.spots.len()];
        for (distance, layer) in map.layers.iter().enumerate() {
            layer.iter().for_each(|&state| layer_of[state as usize] = Some(distance));
        }
        let pitch = (WIDTH - MARGIN - left) / map.layers.len().max(1) as f64;
        let widest = map.layers.iter().map(Vec::len).max().unwrap_or(1);
        Self { map, left, pitch, widest, layer_of }
    }

    /// Play runs from left to right.
    fn x(&self, layer: usize) -> f64 {
        let column = if self.map.is_whole { self.map.layers.len() - 1 - layer } else { layer };
        tenths(self.left + self.pitch * (column as f64 + 0.5))
    }

    fn bars(&self) -> Markup {
        let width = tenths((self.pitch * 0.8).min(26.0));
        // By the square root, so that narrow passages still show beside the wide parts.
        let height = |states: usize| {
            tenths(((states as f64 / self.widest as f64).sqrt() * (HEIGHT - 8.0)).max(2.0))
        };
        html! {
            @for (distance, layer) in self.map.layers.iter().enumerate() {
                @let height = height(layer.len());
                rect.bar x=(tenths(self.x(distance) - width / 2.0)) y=(tenths(MIDDLE - height / 2.0))
                    width=(width) height=(height) rx=(tenths(width.min(8.0) / 2.0))
                    data-distance=[self.map.is_whole.then_some(distance)] {
                    title { (grouped(layer.len() as u64)) " at " (distance) }
                }
            }
        }
    }

    fn dots(&self) -> Markup {
        let rows = self.rows();
        let spacing = ((HEIGHT - 14.0) / (self.widest + 1) as f64).min(18.0);
        let radius = tenths((spacing.min(self.pitch) * 0.34).clamp(1.0, 3.5));
        let place = |state: u32| {
            let x = self.x(self.layer_of[state as usize]?);
            Some((x, tenths(MIDDLE + rows[state as usize] * spacing)))
        };
        let placed = || self.map.layers.iter().flatten().filter_map(|&it| Some((it, place(it)?)));
        let mut moves = String::new();
        for (state, (x1, y1)) in placed() {
            let is_drawn_back = |next| next < state && self.map.neighbours(next).contains(&state);
            let onward = self.map.neighbours(state).iter().filter(|&&next| !is_drawn_back(next));
            for (x2, y2) in onward.filter_map(|&next| place(next)) {
                // A move within a column bows out, or it would hide behind the dots.
                let bow =
                    if x1 == x2 { ((y2 - y1).abs() / 4.0).min(self.pitch / 2.0) } else { 0.0 };
                let (x, y) = ((x1 + x2) / 2.0 + bow, (y1 + y2) / 2.0);
                let _ = write!(moves, "M{x1} {y1}Q{x:.1} {y:.1} {x2} {y2}");
            }
        }
        html! {
            path.moves d=(moves) {}
            @for (state, (x, y)) in placed() {
                circle.dot.end[self.layer_of[state as usize] == Some(0)] cx=(x) cy=(y) r=(radius)
                    data-spot=(self.map.spots[state as usize].to_string()) {}
            }
        }
    }

    /// Each state's row, counted from the solution's. Sweeps draw it towards its neighbours.
    fn rows(&self) -> Vec<f64> {
        let mut rows = vec![0.0; self.map.spots.len()];
        for sweep in 0..SWEEPS {
            let mut layers: Vec<_> = self.map.layers.iter().collect();
            if sweep % 2 == 1 {
                layers.reverse();
            }
            for layer in layers {
                let pull = |&state: &u32| {
                    let neighbours = self.map.neighbours(state);
                    let sum: f64 = neighbours.iter().map(|&next| rows[next as usize]).sum();
                    (sum / neighbours.len().max(1) as f64, state)
                };
                let mut others: Vec<_> =
                    layer.iter().filter(|state| !self.map.path.contains(state)).map(pull).collect();
                others.sort_by(|a, b| a.0.total_cmp(&b.0));
                let (above, skips_middle) = (others.len() / 2, others.len() < layer.len());
                for (rank, (_, state)) in others.into_iter().enumerate() {
                    let skip = usize::from(skips_middle && rank >= above);
                    rows[state as usize] = (rank + skip) as f64 - above as f64;
                }
            }
        }
        rows
    }

    fn way(&self) -> Markup {
        let stop = |&state: &u32| Some((self.x(self.layer_of[state as usize]?), state));
        let stops: Vec<_> = self.map.path.iter().map_while(stop).collect();
        let radius = tenths((self.pitch * 0.3).clamp(1.2, 4.0));
        html! {
            g.way {
                @if let Some(((first, _), (last, _))) = stops.first().zip(stops.last()) {
                    path d={ "M" (first) " " (MIDDLE) "H" (last) } {}
                }
                @for &(x, state) in &stops {
                    circle cx=(x) cy=(MIDDLE) r=(radius)
                        data-spot=(self.map.spots[state as usize].to_string()) {}
                }
            }
        }
    }

    fn axis(&self) -> Markup {
        let is_wide = |step: &usize| *step as f64 * self.pitch >= 34.0;
        let step =
            (0..6).flat_map(|power| [1, 2, 5].map(|it| it * 10usize.pow(power))).find(is_wide);
        html! {
            @for layer in (0..self.map.layers.len()).step_by(step.unwrap_or(usize::MAX)) {
                text x=(self.x(layer)) y=(HEIGHT + 14.0) { (layer) }
            }
        }
    }
}

fn lost(states: usize) -> Markup {
    let x = LOST_WIDTH / 2.0;
    html! {
        rect.lost data-lost x="1" y="4" width=(LOST_WIDTH) height=(HEIGHT - 8.0) rx="8" {}
        text x=(x + 1.0) y=(MIDDLE - 16.0) { (grouped(states as u64)) }
        text x=(x + 1.0) y=(HEIGHT + 14.0) { "lost" }
    }
}

fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}
