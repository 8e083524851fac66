//! Playing a box, on the page and in a terminal.

use levelmill_family::{Highlight, Input, Play, Stroke, Tool, typed_words};
use levelmill_kit::{json::Json, text::printable};

use crate::{
    Panels,
    draw::{self, CELL},
    edit,
    puzzle::{Arrangement, Axis, Panel, Puzzle, letter},
    rules::{Direction, Move, Position},
};

impl Play for Panels {
    const HOW_TO_PLAY: &'static str = "Drag the panels along their grooves until the lid, A, \
        reaches the gap on the right.";
    const HOW_TO_TYPE: &'static str = "Type a panel's letter and how far it slides: B+2 is two \
        cells right or down, and C-1 one left or up. A+ slides as far as it can.";

    fn draw(puzzle: &Puzzle, state: &Arrangement, highlight: Highlight<'_, Self>) -> String {
        draw::picture(puzzle, *state, highlight)
    }

    fn mechanics(puzzle: &Puzzle) -> Vec<&'static str> {
        let all = [
            (
                puzzle.pins() > 0,
                "A padlock holds its panel still until the disc with the same number, on another panel, stands in its ring.",
            ),
            (
                puzzle.short_grooves() > 0,
                "A dark line is a short groove. The panel on it stops at the bracket that has its letter.",
            ),
            (
                puzzle.panels.iter().any(|it| it.form.breadth > 1),
                "A block slides only the way that its arrows point.",
            ),
            (puzzle.walls.count() > 0, "A dark square is a wall."),
        ];
        all.into_iter().filter_map(|(has, help)| has.then_some(help)).collect()
    }

    fn tools(_: &Puzzle) -> &'static [Tool] {
        edit::TOOLS
    }

    fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
        edit::edit(puzzle, tool, stroke)
    }

    fn listed(puzzle: &Puzzle, state: &Arrangement) -> Json {
        Json::of(&(0..puzzle.panels.len()).map(|panel| state.stop(panel)).collect::<Vec<_>>())
    }

    fn text(puzzle: &Puzzle, state: &Arrangement) -> String {
        draw::text(puzzle, *state)
    }

    fn offered(puzzle: &Puzzle, _: &Arrangement) -> Vec<Move> {
        let stops = |(panel, own): (usize, &Panel)| {
            (own.groove.first..=own.groove.last).map(move |to| Move { panel, to: to.into() })
        };
        puzzle.panels.iter().enumerate().flat_map(stops).collect()
    }

    fn interpret(puzzle: &Puzzle, state: &Arrangement, gesture: &Input) -> Vec<Move> {
        let (panel, dx, dy) = match *gesture {
            Input::Drag { piece, dx, dy } => (piece, dx / f64::from(CELL), dy / f64::from(CELL)),
            Input::Arrow { piece: Some(piece), dx, dy } => (piece, dx.into(), dy.into()),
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
        for word in typed_words(line) {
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

    fn merge(_: &Puzzle, before: &Arrangement, first: &Move, second: &Move) -> Option<Move> {
        let onward = first.to.cmp(&before.stop(first.panel).into()) == second.to.cmp(&first.to);
        (first.panel == second.panel && onward).then_some(*second)
    }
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
    let sign = match (rest.next().map(|sign| sign.to_ascii_lowercase()), axis) {
        (Some('+'), _) | (Some('r'), Axis::X) | (Some('d'), Axis::Y) => 1,
        (Some('-'), _) | (Some('l'), Axis::X) | (Some('u'), Axis::Y) => -1,
        _ => {
            let signs = axis.orient("- for left or + for right", "- for up or + for down").0;
            return Err(format!("after the letter, write {signs}"));
        }
    };
    let cells = match rest.as_str() {
        "" => free_stops(puzzle, state, panel, sign).max(1),
        digits => digits.parse::<u8>().map_err(|_| "end with a number of cells")?.into(),
    };
    Ok((panel, sign * cells))
}
