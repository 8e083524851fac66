//! Random parts of a board, for laying out and for mutating.

use levelmill_kit::{
    grid::{Cells, Direction},
    rng::Rng,
};

use crate::{
    core::Shape,
    grid::{Colour, Side},
    mechanic::Mechanic,
    puzzle::{Brick, Gate, Generator, Queued, Setup, Timer},
    settings::Resolved,
};

/// Any mix of these has a common period of 12 at most.
const PERIODS: [u8; 6] = [2, 3, 3, 4, 4, 6];

pub fn small(rng: &mut Rng, low: u8, high: u8) -> u8 {
    rng.between(low.into(), high.into()) as u8
}

pub fn pick_mut<'a, T>(items: impl Iterator<Item = &'a mut T>, rng: &mut Rng) -> Option<&'a mut T> {
    items
        .zip(1..)
        .fold(None, |kept, (item, seen)| if rng.below(seen) == 0 { Some(item) } else { kept })
}

pub fn cell_of(cells: Cells, rng: &mut Rng) -> Option<[u8; 2]> {
    rng.bit_of(cells.bits()).map(|cell| [cell as u8 % 8, cell as u8 / 8])
}

/// The width and height of one of the chapter's shapes.
pub fn sides(settings: &Resolved, rng: &mut Rng) -> Option<[u8; 2]> {
    let [long, short] = rng.pick(&settings.shapes)?.sides();
    let sides = if rng.chance(1, 2) { [long, short] } else { [short, long] };
    (sides[0] <= settings.size[0] && sides[1] <= settings.size[1]).then_some(sides)
}

/// The colour of one of the gates.
pub fn colour(setup: &Setup, rng: &mut Rng) -> Option<Colour> {
    let gate = rng.pick(&setup.gates)?;
    rng.pick(&gate.colours).copied()
}

/// The cells under walls and bricks.
pub fn covered(setup: &Setup) -> Cells {
    setup.bricks.iter().fold(setup.wall_cells(), |cells, brick| cells | brick.rect().cells())
}

/// The cells where the search may put something.
pub fn room(setup: &Setup, settings: &Resolved) -> Cells {
    settings.open_cells() & !covered(setup)
}

/// The cells in front of gates, where a wall would look like a mistake.
pub fn gate_fronts(setup: &Setup) -> Cells {
    setup.gates.iter().fold(Cells::NONE, |cells, gate| {
        let inwards = Direction::ALL[gate.side as usize].opposite();
        cells | setup.gate_rect(gate).shifted(inwards).cells()
    })
}

/// Adds a wall on one of these cells, with its twin.
pub fn add_wall(setup: &mut Setup, settings: &Resolved, cells: Cells, rng: &mut Rng) -> Option<()> {
    let room = room(setup, settings) & !gate_fronts(setup);
    let [x, y] = cell_of(cells & room & settings.twins(room), rng)?;
    let walls = Cells::at(x, y) | settings.twins(Cells::at(x, y));
    setup.walls.extend(walls.iter().map(<[u8; 2]>::from));
    Some(())
}

/// Takes a wall away with its twin, and returns its cell.
pub fn remove_wall(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<Cells> {
    let [x, y] = cell_of(setup.wall_cells() & settings.open_cells(), rng)?;
    let walls = Cells::at(x, y) | settings.twins(Cells::at(x, y));
    setup.walls.retain(|&[x, y]| !walls.meets(Cells::at(x, y)));
    Some(Cells::at(x, y))
}

/// The brick somewhere that it fits.
pub fn relocated(setup: &Setup, settings: &Resolved, brick: Brick, rng: &mut Rng) -> Option<Brick> {
    let [x, y] = cell_of(room(setup, settings).corners(brick.w, brick.h), rng)?;
    Some(Brick { x, y, ..brick })
}

/// A plain gate on a free stretch of the border.
pub fn gate(setup: &Setup, settings: &Resolved, colour: Colour, rng: &mut Rng) -> Option<Gate> {
    let template = settings.template.as_ref();
    (0..if template.is_some() { 32 } else { 8 }).find_map(|_| {
        let side = *rng.pick(&Side::ALL)?;
        let length = sides(settings, rng)?[usize::from(!side.runs_along_x())];
        let at = small(rng, 0, setup.side_length(side) - length);
        let gate = Gate { side, at, length, colours: vec![colour], key: None, timer: None };
        let rect = setup.gate_rect(&gate);
        let is_free = setup.gates.iter().all(|other| !setup.gate_rect(other).overlaps(rect));
        (is_free && template.is_none_or(|template| template.has_room_for(&gate))).then_some(gate)
    })
}

pub fn timer(rng: &mut Rng) -> Option<Timer> {
    let period = *rng.pick(&PERIODS)?;
    let open = small(rng, 1, period.div_ceil(2));
    Some(Timer { period, open, offset: small(rng, 0, period - 1) })
}

/// Two or three of the board's colours, `kept` among them.
pub fn cycle(setup: &Setup, kept: Colour, rng: &mut Rng) -> Option<Vec<Colour>> {
    let mut colours = vec![kept];
    for _ in 0..rng.between(1, 3) {
        let other = rng.pick(&setup.bricks)?.colour;
        if colours.len() < 3 && !colours.contains(&other) {
            colours.push(other);
        }
    }
    rng.shuffle(&mut colours);
    (colours.len() > 1).then_some(colours)
}

pub fn queued(setup: &Setup, settings: &Resolved, rng: &mut Rng) -> Option<Queued> {
    let model = *rng.pick(&setup.bricks)?;
    let [w, h] = if rng.chance(2, 3) { [model.w, model.h] } else { sides(settings, rng)? };
    Some(Queued { colour: model.colour, w, h, ice: 0 })
}

/// Puts one more of a mechanic on the board.
pub fn add(
    mechanic: Mechanic,
    setup: &mut Setup,
    settings: &Resolved,
    rng: &mut Rng,
) -> Option<()> {
    match mechanic {
        Mechanic::Key => {
            let key = rng.index(setup.bricks.len()) as u8;
            pick_mut(setup.gates.iter_mut().filter(|g| g.key.is_none()), rng)?.key = Some(key);
        }
        Mechanic::Ice => {
            let layers = settings.ice_layers.draw(rng) as u8;
            if let Some(brick) = pick_mut(setup.bricks.iter_mut().filter(|b| b.ice == 0), rng) {
                brick.ice = layers;
            }
        }
        Mechanic::Generator => {
            let length = settings.queue.draw(rng).min(settings.queue.draw(rng));
            let queue =
                (0..length).map(|_| queued(setup, settings, rng)).collect::<Option<Vec<_>>>()?;
            let fits = |brick: &Queued| {
                Shape::new(setup, brick.w, brick.h).fits(setup.wall_cells().bits())
            };
            let [x, y] = cell_of(queue.iter().map(fits).reduce(|a, b| a & b)?, rng)?;
            setup.generators.push(Generator { x, y, queue });
        }
        Mechanic::CyclingGate => {
            let number = rng.index(setup.gates.len());
            let gate = setup.gates.get(number).filter(|gate| !gate.is_cycling())?;
            setup.gates[number].colours = cycle(setup, gate.colours[0], rng)?;
        }
        Mechanic::TimedGate => {
            pick_mut(setup.gates.iter_mut().filter(|g| g.timer.is_none()), rng)?.timer = timer(rng);
        }
    }
    Some(())
}

/// Takes one of a mechanic off the board.
pub fn remove(mechanic: Mechanic, setup: &mut Setup, rng: &mut Rng) -> Option<()> {
    let gates = setup.gates.iter_mut();
    match mechanic {
        Mechanic::Key => pick_mut(gates.filter(|gate| gate.key.is_some()), rng)?.key = None,
        Mechanic::Ice => pick_mut(setup.bricks.iter_mut().filter(|b| b.ice > 0), rng)?.ice = 0,
        Mechanic::Generator => {
            let number = rng.index(setup.generators.len());
            setup.generators.get(number)?;
            setup.generators.remove(number);
        }
        Mechanic::CyclingGate => {
            pick_mut(gates.filter(|g| g.is_cycling()), rng)?.colours.truncate(1)
        }
        Mechanic::TimedGate => pick_mut(gates.filter(|g| g.timer.is_some()), rng)?.timer = None,
    }
    Some(())
}
