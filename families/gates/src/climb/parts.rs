//! Random parts of a board, for laying out and for mutating.

use levelmill_shared::draws::Draws;

use crate::{
    core::Shape,
    grid::{Cells, Colour, Direction, Side},
    mechanic::Mechanic,
    puzzle::{Brick, Gate, Generator, Queued, Setup, Timer},
    settings::Asked,
};

/// Any mix of these has a common period of 12 at most.
const PERIODS: [u8; 6] = [2, 3, 3, 4, 4, 6];

pub fn small(draws: &mut Draws, low: u8, high: u8) -> u8 {
    draws.between(low.into(), high.into()) as u8
}

pub fn pick_mut<'a, T>(
    items: impl Iterator<Item = &'a mut T>,
    draws: &mut Draws,
) -> Option<&'a mut T> {
    items
        .zip(1..)
        .fold(None, |kept, (item, seen)| if draws.below(seen) == 0 { Some(item) } else { kept })
}

pub fn cell_of(cells: Cells, draws: &mut Draws) -> Option<[u8; 2]> {
    draws.bit_of(cells.0).map(|cell| [cell as u8 % 8, cell as u8 / 8])
}

/// The width and height of one of the chapter's shapes.
pub fn sides(asked: &Asked, draws: &mut Draws) -> Option<[u8; 2]> {
    let [long, short] = draws.pick(&asked.shapes)?.sides();
    let sides = if draws.chance(1, 2) { [long, short] } else { [short, long] };
    (sides[0] <= asked.size[0] && sides[1] <= asked.size[1]).then_some(sides)
}

/// The colour of one of the gates.
pub fn colour(setup: &Setup, draws: &mut Draws) -> Option<Colour> {
    let gate = draws.pick(&setup.gates)?;
    draws.pick(&gate.colours).copied()
}

/// The cells under walls and bricks.
pub fn covered(setup: &Setup) -> Cells {
    setup.bricks.iter().fold(setup.wall_cells(), |cells, brick| cells.with(brick.rect().cells()))
}

/// The cells in front of gates, where a wall would look like a mistake.
pub fn doorsteps(setup: &Setup) -> Cells {
    setup.gates.iter().fold(Cells::default(), |cells, gate| {
        let inwards = Direction::ALL[gate.side as usize ^ 1];
        cells.with(setup.gate_rect(gate).shifted(inwards).cells())
    })
}

pub fn wall(setup: &Setup, draws: &mut Draws) -> Option<[u8; 2]> {
    cell_of(setup.area().cells().without(covered(setup)).without(doorsteps(setup)), draws)
}

/// The brick somewhere that it fits.
pub fn rehomed(setup: &Setup, brick: Brick, draws: &mut Draws) -> Option<Brick> {
    let [x, y] = cell_of(Shape::new(setup, brick.w, brick.h).fits(covered(setup).0), draws)?;
    Some(Brick { x, y, ..brick })
}

/// A plain gate on a free stretch of the border.
pub fn gate(setup: &Setup, asked: &Asked, colour: Colour, draws: &mut Draws) -> Option<Gate> {
    (0..8).find_map(|_| {
        let side = *draws.pick(&Side::ALL)?;
        let length = sides(asked, draws)?[usize::from(!side.runs_along_x())];
        let at = small(draws, 0, setup.side_length(side) - length);
        let gate = Gate { side, at, length, colours: vec![colour], key: None, timer: None };
        let rect = setup.gate_rect(&gate);
        setup.gates.iter().all(|other| !setup.gate_rect(other).overlaps(rect)).then_some(gate)
    })
}

pub fn timer(draws: &mut Draws) -> Option<Timer> {
    let period = *draws.pick(&PERIODS)?;
    let open = small(draws, 1, period.div_ceil(2));
    Some(Timer { period, open, offset: small(draws, 0, period - 1) })
}

/// Two or three of the board's colours, `kept` among them.
pub fn cycle(setup: &Setup, kept: Colour, draws: &mut Draws) -> Option<Vec<Colour>> {
    let mut colours = vec![kept];
    for _ in 0..draws.between(1, 3) {
        let other = draws.pick(&setup.bricks)?.colour;
        if colours.len() < 3 && !colours.contains(&other) {
            colours.push(other);
        }
    }
    draws.shuffle(&mut colours);
    (colours.len() > 1).then_some(colours)
}

pub fn queued(setup: &Setup, asked: &Asked, draws: &mut Draws) -> Option<Queued> {
    let model = *draws.pick(&setup.bricks)?;
    let [w, h] = if draws.chance(2, 3) { [model.w, model.h] } else { sides(asked, draws)? };
    Some(Queued { colour: model.colour, w, h, ice: 0 })
}

/// Puts one more of a mechanic on the board.
pub fn add(mechanic: Mechanic, setup: &mut Setup, asked: &Asked, draws: &mut Draws) -> Option<()> {
    match mechanic {
        Mechanic::Key => {
            let key = draws.index(setup.bricks.len()) as u8;
            pick_mut(setup.gates.iter_mut().filter(|g| g.key.is_none()), draws)?.key = Some(key);
        }
        Mechanic::Ice => {
            let layers = asked.ice_layers.draw(draws) as u8;
            if let Some(brick) = pick_mut(setup.bricks.iter_mut().filter(|b| b.ice == 0), draws) {
                brick.ice = layers;
            }
        }
        Mechanic::Generator => {
            let length = asked.queue.draw(draws).min(asked.queue.draw(draws));
            let queue =
                (0..length).map(|_| queued(setup, asked, draws)).collect::<Option<Vec<_>>>()?;
            let fits =
                |brick: &Queued| Shape::new(setup, brick.w, brick.h).fits(setup.wall_cells().0);
            let [x, y] = cell_of(queue.iter().map(fits).reduce(Cells::and)?, draws)?;
            setup.generators.push(Generator { x, y, queue });
        }
        Mechanic::CyclingGate => {
            let number = draws.index(setup.gates.len());
            let gate = setup.gates.get(number).filter(|gate| !gate.is_cycling())?;
            setup.gates[number].colours = cycle(setup, gate.colours[0], draws)?;
        }
        Mechanic::TimedGate => {
            pick_mut(setup.gates.iter_mut().filter(|g| g.timer.is_none()), draws)?.timer =
                timer(draws);
        }
    }
    Some(())
}

/// Takes one of a mechanic off the board.
pub fn remove(mechanic: Mechanic, setup: &mut Setup, draws: &mut Draws) -> Option<()> {
    let gates = setup.gates.iter_mut();
    match mechanic {
        Mechanic::Key => pick_mut(gates.filter(|gate| gate.key.is_some()), draws)?.key = None,
        Mechanic::Ice => pick_mut(setup.bricks.iter_mut().filter(|b| b.ice > 0), draws)?.ice = 0,
        Mechanic::Generator => {
            let number = draws.index(setup.generators.len());
            setup.generators.get(number)?;
            setup.generators.remove(number);
        }
        Mechanic::CyclingGate => {
            pick_mut(gates.filter(|g| g.is_cycling()), draws)?.colours.truncate(1)
        }
        Mechanic::TimedGate => pick_mut(gates.filter(|g| g.timer.is_some()), draws)?.timer = None,
    }
    Some(())
}
