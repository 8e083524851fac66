//! Playing a box, on the page and in a terminal.

use std::fmt::Write;

use levelmill_shared::{
    family::Verdict,
    json::Json,
    play::{Accent, Gesture, Play},
    search::Meter,
    text::printable,
};

use crate::{
    Panels,
    core::Scratch,
    draw::{self, CELL},
    puzzle::{Arrangement, Axis, Groove, LID, Panel, Puzzle, letter},
    rules::{Direction, Move, Obstacle, Position},
};

impl Play for Panels {
    const HOW_TO_PLAY: &'static str = "Drag the panels along their grooves until the lid, A, \
        reaches the gap on the right. A pinned panel moves only while the key with the same mark \
        stands on its ring.";
    const HOW_TO_TYPE: &'static str = "Type a panel's letter and how far it slides: B+2 is two \
        cells right or down, and C-1 one left or up. A+ slides as far as it can.";

    fn draw(puzzle: &Puzzle, state: &Arrangement, accent: Accent<'_, Self>) -> String {
        draw::picture(puzzle, *state, &accent)
    }

    fn listed(puzzle: &Puzzle, state: &Arrangement) -> Json {
        Json::of(&(0..puzzle.panels.len()).map(|panel| state.stop(panel)).collect::<Vec<_>>())
    }

    fn text(puzzle: &Puzzle, state: &Arrangement) -> String {
        let mut text = String::new();
        for (row, y) in grid(puzzle, *state, '.', '#').iter().zip(0..) {
            text.extend(row.chars().flat_map(|cell| [' ', cell]));
            text += if y == puzzle.panels[LID].lane { " >\n" } else { "\n" };
        }
        for (index, panel) in puzzle.panels.iter().enumerate() {
            let name = letter(index);
            if puzzle.has_short_groove(panel) || panel.form.breadth > 1 {
                let way = panel.form.axis.orient("left and right", "up and down").0;
                let Groove { first, last } = panel.groove;
                let _ = writeln!(text, "{name} slides {way} in {}", span(panel, first, last));
            }
            if let Some(pin) = panel.pin {
                let ring = span(&puzzle.panels[pin.key], pin.ring, pin.ring);
                let now = match i32::from(pin.ring) - i32::from(state.stop(pin.key)) {
                    0 => "as now".into(),
                    by => format!("after {}{by:+}", letter(pin.key)),
                };
                let _ = writeln!(
                    text,
                    "{name} moves only while {} is on {ring} ({now})",
                    letter(pin.key)
                );
            }
        }
        text
    }

    fn interpret(puzzle: &Puzzle, state: &Arrangement, gesture: &Gesture) -> Vec<Move> {
        let (panel, dx, dy) = match *gesture {
            Gesture::Drag { piece, dx, dy } => (piece, dx / f64::from(CELL), dy / f64::from(CELL)),
            Gesture::Arrow { piece: Some(piece), dx, dy } => (piece, dx.into(), dy.into()),
            _ => return Vec::new(),
        };
        let Some(moved) = puzzle.panels.get(panel) else { return Vec::new() };
        let by = moved.form.axis.orient(dx, dy).0.round().clamp(-8.0, 8.0) as i64;
        let free = free_stops(puzzle, *state, panel, by);
        let stop = i64::from(state.stop(panel));
        let slide = (free != 0 && by != 0).then(|| stop + by.signum() * free.min(by.abs()));
        let refused = (by.abs() > free).then(|| stop + by.signum() * (free + 1));
        slide.into_iter().chain(refused).map(|to| Move { panel, to }).collect()
    }

    fn parse_moves(puzzle: &Puzzle, state: &Arrangement, line: &str) -> Result<Vec<Move>, String> {
        let (mut moves, mut state) = (Vec::new(), *state);
        for word in line.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
            let (panel, by) = parse_move(puzzle, state, word)
                .map_err(|cause| format!("`{}`: {cause}", printable(word)))?;
            let to = i64::from(state.stop(panel)) + by;
            moves.push(Move { panel, to });
            if by.abs() > free_stops(puzzle, state, panel, by) {
                break;
            }
            state = state.with(panel, to as u8);
        }
        Ok(moves)
    }

    fn describe(_: &Puzzle, state: &Arrangement, &Move { panel, to }: &Move) -> String {
        format!("{}{:+}", letter(panel), to.saturating_sub(state.stop(panel).into()))
    }

    fn merge(before: &Arrangement, first: &Move, second: &Move) -> Option<Move> {
        let onward = first.to.cmp(&before.stop(first.panel).into()) == second.to.cmp(&first.to);
        (first.panel == second.panel && onward).then_some(*second)
    }

    fn finish(puzzle: &Puzzle, state: &Arrangement, max_states: u64) -> Verdict<Vec<Move>> {
        let mut from_here = puzzle.clone();
        from_here.arrange(*state);
        Scratch::take().way_within(&from_here, u32::MAX, max_states, &mut Meter::unlimited())
    }
}

/// The board as rows of letters.
pub fn grid(puzzle: &Puzzle, state: Arrangement, empty: char, wall: char) -> Vec<String> {
    let position = Position::new(puzzle, state);
    let cell = |x, y| match position.at(x, y) {
        Some(Obstacle::Panel(panel)) => letter(panel.into()),
        Some(Obstacle::Wall { .. }) => wall,
        None => empty,
    };
    (0..puzzle.height).map(|y| (0..puzzle.width).map(|x| cell(x, y)).collect()).collect()
}

/// The rows or columns that a panel covers between two stops, counted from 0.
fn span(panel: &Panel, first: u8, last: u8) -> String {
    let unit = panel.form.axis.orient("columns", "rows").0;
    format!("{unit} {first} to {}", last + panel.form.length - 1)
}

/// How many stops a panel can go in the direction of `by`.
fn free_stops(puzzle: &Puzzle, state: Arrangement, panel: usize, by: i64) -> i64 {
    let direction = if by < 0 { Direction::Back } else { Direction::Forth };
    Position::new(puzzle, state).reach(panel, direction).count() as i64
}

fn parse_move(puzzle: &Puzzle, state: Arrangement, word: &str) -> Result<(usize, i64), String> {
    let mut rest = word.chars();
    let named = |name| (0..puzzle.panels.len()).find(|&panel| Some(letter(panel)) == name);
    let name = rest.next();
    let panel = named(name).or(named(name.map(|name| name.to_ascii_uppercase())));
    let last = letter(puzzle.panels.len() - 1);
    let panel = panel.ok_or(format!("begin with a panel's letter, from A to {last}"))?;
    let axis = puzzle.panels[panel].form.axis;
    let sign = match (rest.next().map(|way| way.to_ascii_lowercase()), axis) {
        (Some('+'), _) | (Some('r'), Axis::X) | (Some('d'), Axis::Y) => 1,
        (Some('-'), _) | (Some('l'), Axis::X) | (Some('u'), Axis::Y) => -1,
        _ => {
            let ways = axis.orient("- for left or + for right", "- for up or + for down").0;
            return Err(format!("after the letter, write {ways}"));
        }
    };
    let cells = match rest.as_str() {
        "" => free_stops(puzzle, state, panel, sign).max(1),
        digits => digits.parse::<u8>().map_err(|_| "end with a number of cells")?.into(),
    };
    Ok((panel, sign * cells))
}
