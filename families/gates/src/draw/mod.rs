//! A board as SVG.

mod gate;
mod marks;

use levelmill_family::{
    Highlight,
    svg::{GROUND, HINT, INK, REFUSAL, Svg},
};
use levelmill_kit::grid::Direction;

use self::marks::shades;
use crate::{
    Gates,
    grid::Rect,
    puzzle::{Brick, Puzzle, letter},
    rules::{Move, Obstacle, Place, Refusal, State, glide},
};

pub const CELL: i32 = 40;
const FRAME: i32 = 18;
/// The height of a queue's row under the board.
const QUEUE_ROW: i32 = 38;

/// A rectangle of cells in the picture's units, shrunk by `inset`.
fn bounds(rect: Rect, inset: i32) -> [i32; 4] {
    let [x, y, w, h] = [rect.x, rect.y, rect.w, rect.h].map(|cells| CELL * i32::from(cells));
    [x + inset, y + inset, w - 2 * inset, h - 2 * inset]
}

fn centre(rect: Rect) -> [i32; 2] {
    let [x, y, w, h] = bounds(rect, 0);
    [x + w / 2, y + h / 2]
}

pub fn picture(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Gates>) -> String {
    let [.., width, height] = bounds(puzzle.area(), 0);
    let margin = FRAME + if puzzle.gates.iter().any(gate::has_clock) { gate::FORECAST } else { 2 };
    let (across, down) =
        (width + 2 * margin, height + 2 * margin + QUEUE_ROW * puzzle.generators.len() as i32);
    let mut svg =
        Svg::new([-margin, -margin, across, down], r#"font-weight="700" text-anchor="middle""#);
    floor(&mut svg, puzzle);
    for (row, (_, numbers)) in puzzle.queues().enumerate() {
        let waiting: Vec<_> =
            numbers.filter(|&number| state.places[number] == Place::Queued).collect();
        queue(&mut svg, puzzle, &waiting, row, height + margin + QUEUE_ROW * row as i32);
    }
    for own in &puzzle.gates {
        gate::draw(&mut svg, puzzle, state, own);
    }
    for number in 0..state.places.len() {
        brick(&mut svg, puzzle, state, number);
    }
    for (row, (generator, numbers)) in puzzle.queues().enumerate() {
        if state.places[numbers.end - 1] == Place::Queued {
            let [x, y, _, h] = bounds(Rect::new(generator.x, generator.y, 1, 1), 9);
            badge(&mut svg, [x, y + h], row);
        }
    }
    match highlight {
        Highlight::Refused(chosen, refusal) => refused(&mut svg, puzzle, state, *chosen, *refusal),
        Highlight::Hint(&[chosen, ..]) => hint(&mut svg, puzzle, state, chosen),
        _ => {}
    }
    svg.finish()
}

fn floor(svg: &mut Svg, puzzle: &Puzzle) {
    let whole @ [.., width, height] = bounds(puzzle.area(), 0);
    marks::filled(svg, bounds(puzzle.area(), -FRAME), 14, INK);
    marks::filled(svg, whole, 4, GROUND);
    let columns = (1..puzzle.width).map(|x| format!("M{} 0v{height}", CELL * i32::from(x)));
    let rows = (1..puzzle.height).map(|y| format!("M0 {}h{width}", CELL * i32::from(y)));
    write!(svg, r##"<path d="{}" stroke="#e4dccd"/>"##, columns.chain(rows).collect::<String>());
    let square = |&[x, y]: &[u8; 2]| {
        let [x, y, side, _] = bounds(Rect::new(x, y, 1, 1), 3);
        format!("M{x} {y}h{side}v{side}h-{side}z")
    };
    let walls: String = puzzle.walls.iter().map(square).collect();
    write!(
        svg,
        r#"<path d="{walls}" fill="{INK}" stroke="{INK}" stroke-width="8" stroke-linejoin="round"/>"#
    );
}

/// The number that ties a spot to its row under the board.
fn badge(svg: &mut Svg, at: [i32; 2], row: usize) {
    write!(svg, r#"<g pointer-events="none">"#);
    marks::disc(svg, at, 8, INK);
    marks::label(svg, at, 11, "#fff", row + 1);
    write!(svg, "</g>");
}

/// The outline of the next brick on its spot, and under the board every brick that still waits.
fn queue(svg: &mut Svg, puzzle: &Puzzle, waiting: &[usize], row: usize, top: i32) {
    let Some(&next) = waiting.first().map(|&number| &puzzle.numbered()[number]) else { return };
    let fill = shades(next.colour)[0];
    let paint = format_args!(
        r#"fill="{fill}" fill-opacity=".13" stroke="{fill}" stroke-width="2" stroke-dasharray="5 4""#
    );
    marks::rect(svg, bounds(next.rect(), 2), 7, paint);
    marks::symbol(svg, next.colour, centre(next.rect()), 8, fill);
    let middle = top + QUEUE_ROW / 2;
    badge(svg, [0, middle], row);
    let room = CELL * i32::from(puzzle.width) / waiting.len() as i32;
    for (&number, place) in waiting.iter().zip(0..) {
        let Brick { colour, w, h, ice, .. } = puzzle.numbered()[number];
        let pitch = room.min(CELL + 4);
        let unit = ((pitch.min(QUEUE_ROW) - 4) / i32::from(w.max(h))).clamp(1, 16);
        let ([w, h], x) =
            ([w, h].map(|side| unit * i32::from(side)), 14 + pitch * place + pitch / 2);
        marks::filled(svg, [x - w / 2, middle - h / 2, w, h], 3, shades(colour)[0]);
        marks::symbol(svg, colour, [x, middle], unit / 2, "#fff");
        if ice > 0 {
            marks::label(svg, [x + w / 2 + 2, middle - 9], 10, "#2b7ba3", format_args!("❄{ice}"));
        }
        if puzzle.is_key(number) {
            marks::label(svg, [x + w / 2 + 4, middle + 9], 10, INK, letter(number));
        }
    }
}

fn brick(svg: &mut Svg, puzzle: &Puzzle, state: &State, number: usize) {
    let Some(rect) = state.rect(puzzle, number) else { return };
    let (colour, ice) = (puzzle.numbered()[number].colour, state.places[number].ice());
    let [left, right, up, down] =
        [Direction::Left, Direction::Right, Direction::Up, Direction::Down].map(|direction| {
            let (to, end) = glide(puzzle, state, rect, Move { brick: number, direction });
            let cells = i32::from((to.x - rect.x + to.y - rect.y).abs()) + i32::from(end.is_ok());
            if ice > 0 { 0 } else { CELL * cells }
        });
    let [x, y, w, h] = bounds(rect, 0);
    write!(
        svg,
        r#"<g data-piece="{number}" data-reach="{left} {right} {up} {down}" transform="translate({x} {y})">"#
    );
    let [fill, edge] = shades(colour);
    marks::filled(svg, [3, 3, w - 6, h - 6], 7, edge);
    marks::filled(svg, [3, 3, w - 6, h - 9], 7, fill);
    marks::symbol(svg, colour, [w / 2, h / 2], if w.min(h) > CELL { 17 } else { 11 }, "#fff");
    if ice > 0 {
        let paint = format_args!(
            r##"fill="#dff3ff" fill-opacity=".55" stroke="#8fcdec" stroke-width="2""##
        );
        marks::rect(svg, [2, 2, w - 4, h - 4], 4, paint);
        write!(svg, r##"<path d="M5 {}l12-12m-8 15l7-7" stroke="#fff" stroke-width="2"/>"##, h - 8);
        marks::filled(svg, [w - 25, h - 16, 24, 15], 7, "#2b7ba3");
        marks::label(svg, [w - 13, h - 9], 11, "#fff", format_args!("❄{ice}"));
    }
    marks::label(svg, [10, 11], 10, if ice > 0 { INK } else { "#fff" }, letter(number));
    if puzzle.is_key(number) {
        marks::key(svg, [w - 10, 10]);
    }
    write!(svg, "</g>");
}

fn refused(svg: &mut Svg, puzzle: &Puzzle, state: &State, chosen: Move, refusal: Refusal) {
    let Some(rect) = state.rect(puzzle, chosen.brick) else { return };
    let around = |brick| state.rect(puzzle, brick).map(|rect| bounds(rect, 1));
    let lit = match refusal {
        Refusal::Blocked(_, Obstacle::Wall([x, y])) => {
            [Some(bounds(Rect::new(x, y, 1, 1), 1)), None]
        }
        Refusal::Blocked(_, Obstacle::Brick(other)) => [around(other), None],
        Refusal::Blocked(_, Obstacle::Gate(number, _)) => {
            let own = &puzzle.gates[number];
            [Some(gate::bounds(puzzle, own)), state.missing_key(own).and_then(around)]
        }
        Refusal::Blocked(_, Obstacle::Border) => {
            let ([x, y, w, h], (dx, dy)) = (bounds(rect, 2), chosen.direction.offset());
            let beyond = |at, length, step| match step {
                0 => [at, length],
                1 => [at + length + 4, 6],
                _ => [at - 10, 6],
            };
            let ([x, w], [y, h]) = (beyond(x, w, dx), beyond(y, h, dy));
            [Some([x, y, w, h]), None]
        }
        _ => [around(chosen.brick), None],
    };
    lit.into_iter().flatten().for_each(|bounds| marks::ring(svg, bounds, REFUSAL));
}

/// A ring round the brick, and an arrow to where it will stop.
fn hint(svg: &mut Svg, puzzle: &Puzzle, state: &State, chosen: Move) {
    let Some(rect) = state.rect(puzzle, chosen.brick) else { return };
    marks::ring(svg, bounds(rect, 1), HINT);
    let (to, end) = glide(puzzle, state, rect, chosen);
    let (dx, dy) = chosen.direction.offset();
    let [x, y] = centre(rect.ahead(chosen.direction));
    let cells = i32::from((to.x - rect.x + to.y - rect.y).abs());
    let tip = CELL * cells - CELL / 2 + if end.is_ok() { FRAME - 4 } else { -8 };
    let turn = format_args!("matrix({dx} {dy} {} {dx} {x} {y})", -dy);
    write!(
        svg,
        r#"<path transform="{turn}" d="M-18 0H{tip}m-9-8l9 8-9 8" fill="none" stroke="{HINT}" "#
    );
    write!(
        svg,
        r#"stroke-width="5" stroke-linecap="round" stroke-linejoin="round" pointer-events="none"/>"#
    );
}
