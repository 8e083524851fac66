//! A first board, built backwards so that even a crowded one can be cleared.

use levelmill_kit::{budget::Budget, grid::Cells, range::Range, rng::Rng};

use super::parts;
use crate::{
    core::Shape,
    grid::Colour,
    puzzle::{Brick, Setup},
    settings::Resolved,
    template::Template,
};

/// The colours and shapes tried for each brick.
const TRIES: u32 = 12;
const TRY_TICKS: u64 = 50;

/// A board without mechanics that can be cleared within `most_moves`.
pub fn plain(
    settings: &Resolved,
    bricks: u32,
    walls_wanted: Range,
    most_moves: u32,
    rng: &mut Rng,
    budget: &mut Budget,
) -> Option<Setup> {
    let [width, height] = settings.size;
    let (walls, gates, generators) = Default::default();
    let empty = Setup { width, height, walls, bricks: Vec::new(), gates, generators };
    let template = settings.template.as_ref();
    let mut setup = template.map_or(empty, |template| template.setup.clone());
    let mut palette = Colour::ALL;
    rng.shuffle(&mut palette[..settings.colours.max.max(5) as usize]);
    let drawn = template.map(Template::colours).unwrap_or_default();
    palette.sort_by_key(|colour| !drawn.contains(colour));
    let most_colours = bricks.min(settings.gates.max as u32).max(drawn.len() as u32);
    let palette = &palette[..settings.colours.draw(rng).min(most_colours) as usize];
    for (turn, &colour) in
        palette.iter().cycle().take(palette.len() + settings.gates.min as usize).enumerate()
    {
        let lacks_one = setup.gates.iter().all(|gate| !gate.colours.contains(&colour));
        if lacks_one || (turn >= palette.len() && (setup.gates.len() as u64) < settings.gates.min) {
            let gate = parts::gate(&setup, settings, colour, rng)?;
            setup.gates.push(gate);
        }
    }
    let room = (settings.cells() as u32).saturating_sub(3 * bricks).max(settings.walls.min as u32);
    let walls = walls_wanted.draw(rng).min(room) as usize;
    while setup.walls.len() < walls {
        parts::add_wall(&mut setup, settings, !Cells::NONE, rng)?;
    }
    let mut spare_moves = most_moves.checked_sub(bricks)?;
    while setup.bricks.len() < bricks as usize {
        let unused =
            palette.iter().find(|&&colour| setup.bricks.iter().all(|it| it.colour != colour));
        let (brick, glides) = (0..TRIES).find_map(|_| {
            budget.charge(TRY_TICKS);
            let colour = unused.or(rng.pick(palette))?;
            first_to_leave(&setup, settings, *colour, 1 + spare_moves, rng)
        })?;
        spare_moves -= glides - 1;
        setup.bricks.push(brick);
    }
    Some(setup)
}

/// A brick that can leave while the search's others stand still, from as far off as it may. What a
/// template has drawn is taken to make way.
fn first_to_leave(
    setup: &Setup,
    settings: &Resolved,
    colour: Colour,
    most_glides: u32,
    rng: &mut Rng,
) -> Option<(Brick, u32)> {
    let [w, h] = parts::sides(settings, rng)?;
    let shape = Shape::new(setup, w, h);
    let obstacles = parts::covered(setup) & settings.open_cells() | setup.wall_cells();
    let glides = shape.lone_glides(obstacles.bits(), shape.lanes_for(setup, colour));
    let places = parts::room(setup, settings).corners(w, h);
    let glides_from = |(x, y): (u8, u8)| u32::from(glides[usize::from(8 * y + x)]);
    let most =
        places.iter().map(glides_from).filter(|own| (1..=most_glides).contains(own)).max()?;
    let [x, y] =
        parts::cell_of(places.iter().filter(|&cell| glides_from(cell) == most).collect(), rng)?;
    Some((Brick { colour, x, y, w, h, ice: 0 }, most))
}
