//! Telling boards apart, under every mirror, turn and recolouring.

use levelmill_family::likeness::Sketch;
use levelmill_kit::grid::{Cells, Symmetry};

use crate::{
    grid::{Colour, Rect},
    puzzle::{Brick, MAX_PERIOD, Puzzle},
};

/// The symmetries that leave the board at least as wide as it is high.
fn symmetries(puzzle: &Puzzle) -> impl Iterator<Item = Symmetry> {
    let (width, height) = (puzzle.width, puzzle.height);
    Symmetry::all().filter(move |own| width == height || own.transpose == (height > width))
}

/// A rectangle's image. The border counts as row and column 0.
fn moved(puzzle: &Puzzle, symmetry: Symmetry, Rect { x, y, w, h }: Rect) -> [u8; 4] {
    let size = (puzzle.width.into(), puzzle.height.into());
    let [x, y, w, h] = symmetry.rectangle([x, y, w, h].map(i32::from), size);
    [x + 1, y + 1, w, h].map(|number| number as u8)
}

fn sides(puzzle: &Puzzle) -> [u8; 2] {
    [puzzle.width.max(puzzle.height), puzzle.width.min(puzzle.height)]
}

fn walls(puzzle: &Puzzle) -> impl Iterator<Item = Rect> {
    puzzle.walls.iter().map(|&[x, y]| Rect::new(x, y, 1, 1))
}

/// Walls, bricks, gates and the first brick of each queue, by the cells that they cover.
pub fn sketch(puzzle: &Puzzle) -> Sketch {
    let spots = puzzle.generators.iter().filter_map(|generator| generator.bricks().next());
    let parts: Vec<_> = (walls(puzzle).map(|rect| (0, rect)))
        .chain(puzzle.bricks.iter().map(|brick| (1, brick.rect())))
        .chain(puzzle.gates.iter().map(|gate| (2, puzzle.gate_rect(gate))))
        .chain(spots.map(|brick| (3, brick.rect())))
        .collect();
    let image = |symmetry: Symmetry| {
        let feature = |&(kind, rect)| {
            moved(puzzle, symmetry, rect).iter().fold(kind, |all, &n| all << 4 | u32::from(n))
        };
        parts.iter().map(feature).collect()
    };
    Sketch::new(u16::from_le_bytes(sides(puzzle)).into(), symmetries(puzzle).map(image).collect())
}

pub fn canonical(puzzle: &Puzzle) -> Vec<u8> {
    symmetries(puzzle).map(|symmetry| image(puzzle, symmetry)).min().unwrap_or_default()
}

/// The board in an order that depends only on where things are, with colours named as they come.
fn image(puzzle: &Puzzle, symmetry: Symmetry) -> Vec<u8> {
    const END: u8 = u8::MAX;
    let mut met: Vec<Colour> = Vec::new();
    let mut rename = |colour| {
        met.extend((!met.contains(&colour)).then_some(colour));
        met.iter().take_while(|&&other| other != colour).count() as u8
    };
    let moved = |rect| moved(puzzle, symmetry, rect);
    let place = |&number: &usize| moved(puzzle.numbered()[number].rect());
    let mut bytes = sides(puzzle).to_vec();
    let mut walls: Vec<_> = walls(puzzle).map(moved).collect();
    walls.sort_unstable();
    bytes.extend(walls.as_flattened());

    let mut groups: Vec<Vec<usize>> = vec![(0..puzzle.bricks.len()).collect()];
    groups[0].sort_by_key(place);
    groups.extend(puzzle.queues().map(|(_, numbers)| numbers.collect()));
    if !generators_compete(puzzle) {
        groups[1..].sort_by_key(|queue| place(&queue[0]));
    }
    for group in &groups {
        bytes.push(END);
        for number in group {
            let Brick { colour, ice, .. } = puzzle.numbered()[*number];
            bytes.extend(place(number).into_iter().chain([rename(colour), ice]));
        }
    }

    let mut gates: Vec<_> = puzzle.gates.iter().collect();
    gates.sort_by_key(|gate| moved(puzzle.gate_rect(gate)));
    bytes.extend([END, END]);
    for gate in gates {
        bytes.extend(moved(puzzle.gate_rect(gate)));
        let key = groups.iter().flatten().position(|&number| gate.key == Some(number as u8));
        bytes.push(key.map_or(END, |rank| rank as u8));
        // Two cycles that agree for the sum of their periods agree for ever.
        let shown = |clock| gate.is_on_time(clock).then(|| gate.colour(clock));
        bytes.extend((0..2 * MAX_PERIOD).map(|clock| shown(clock).map_or(END, &mut rename)));
    }
    bytes
}

/// Whether two generators need the same cell, which is when their order matters.
fn generators_compete(puzzle: &Puzzle) -> bool {
    let mut needed = Cells::NONE;
    puzzle.generators.iter().any(|generator| {
        let own = generator.bricks().fold(Cells::NONE, |all, b| all | b.rect().cells());
        let competes = needed.meets(own);
        needed |= own;
        competes
    })
}
