//! A first board, built backwards so that even a crowded one can be cleared.

use levelmill_kit::{budget::Budget, grid::Cells, rng::Rng};

use super::parts;
use crate::{
    core::Shape,
    grid::Colour,
    puzzle::{Brick, Setup},
    settings::Resolved,
};

/// The colours and shapes tried for each brick.
const TRIES: u32 = 12;
const TRY_TICKS: u64 = 50;

/// A board without mechanics that can be cleared within `most_moves`.
pub fn plain(
    settings: &Resolved,
    bricks: u32,
    most_moves: u32,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Option<Setup> {
    let [width, height] = settings.size;
    let (walls, gates, generators) = Default::default();
    let mut setup = Setup { width, height, walls, bricks: Vec::new(), gates, generators };
    let mut palette = Colour::ALL;
    rng.shuffle(&mut palette[..settings.colours.max.max(5) as usize]);
    let most_colours = bricks.min(settings.gates.max as u32);
    let palette = &palette[..settings.colours.draw(rng).min(most_colours) as usize];
    for &colour in palette.iter().cycle().take(palette.len().max(settings.gates.min as usize)) {
        let gate = parts::gate(&setup, settings, colour, rng)?;
        setup.gates.push(gate);
    }
    let room = (settings.cells() as u32).saturating_sub(3 * bricks).max(settings.walls.min as u32);
    for _ in 0..settings.walls.draw(rng).min(room) {
        let wall = parts::wall(&setup, rng)?;
        setup.walls.push(wall);
    }
    let mut spare_moves = most_moves.checked_sub(bricks)?;
    for number in 0..bricks as usize {
        let (brick, glides) = (0..TRIES).find_map(|_| {
            budget.charge(TRY_TICKS);
            let colour = palette.get(number).or(rng.pick(palette))?;
            first_to_leave(&setup, *colour, parts::sides(settings, rng)?, 1 + spare_moves, rng)
        })?;
        spare_moves -= glides - 1;
        setup.bricks.push(brick);
    }
    Some(setup)
}

/// A brick that can leave while all the others stand still, from as far off as it may.
fn first_to_leave(
    setup: &Setup,
    colour: Colour,
    [w, h]: [u8; 2],
    most_glides: u32,
    rng: &mut Rng,
) -> Option<(Brick, u32)> {
    let shape = Shape::new(setup, w, h);
    let glides = shape.lone_glides(parts::covered(setup).bits(), shape.lanes_for(setup, colour));
    let most = glides.into_iter().filter(|&own| u32::from(own) <= most_glides).max()?;
    let farthest = (0..64).filter(|&cell| most > 0 && glides[cell] == most);
    let [x, y] =
        parts::cell_of(Cells::from_bits(farthest.fold(0, |all, cell| all | 1 << cell)), rng)?;
    Some((Brick { colour, x, y, w, h, ice: 0 }, most.into()))
}
