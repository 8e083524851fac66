//! One small change to a board. The result may be illegal, which the climb then finds.

use levelmill_kit::{
    grid::{Cells, Direction},
    rng::Rng,
};

use super::parts::{self, pick_mut};
use crate::{
    mechanic::Mechanic,
    puzzle::{Brick, Gate, Setup},
    settings::Resolved,
};

type Mutation = fn(&mut Setup, &Resolved, &mut Rng) -> Option<()>;

const MUTATIONS: [(u32, Mutation); 15] = [
    (8, add_wall),
    (4, remove_wall),
    (8, move_wall),
    (6, move_brick),
    (6, nudge_brick),
    (8, reshape_brick),
    (6, recolour_brick),
    (8, move_gate),
    (6, nudge_gate),
    (2, swap_gates),
    (1, add_gate),
    (2, remove_gate),
    (16, alter_mechanic),
    (6, add_brick),
    (1, remove_brick),
];
/// The last ones change the number of bricks. A climb for depth alone would drift to the fewest.
const RECOUNTS: usize = 2;

pub fn mutate(
    setup: &mut Setup,
    settings: &Resolved,
    may_recount: bool,
    rng: &mut Rng,
) -> Option<()> {
    let mutations = &MUTATIONS[..MUTATIONS.len() - if may_recount { 0 } else { RECOUNTS }];
    let mut drawn = rng.below(mutations.iter().map(|(weight, _)| weight).sum());
    for &(weight, mutation) in mutations {
        if drawn < weight {
            return mutation(setup, settings, rng);
        }
        drawn -= weight;
    }
    None
}

fn take<T>(items: &mut Vec<T>, rng: &mut Rng) -> Option<T> {
    (!items.is_empty()).then(|| items.swap_remove(rng.index(items.len())))
}

fn add_wall(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    parts::add_wall(setup, settings, !Cells::NONE, rng)
}

fn remove_wall(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    parts::remove_wall(setup, settings, rng).map(drop)
}

fn move_wall(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    let left = parts::remove_wall(setup, settings, rng)?;
    let cells = if rng.chance(1, 2) { left.grown() & !left } else { !left };
    parts::add_wall(setup, settings, cells, rng)
}

/// A brick takes a wall's place, or an empty one.
fn add_brick(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    ((setup.bricks.len() as u64) < settings.bricks.max).then_some(())?;
    if rng.chance(1, 2) {
        parts::remove_wall(setup, settings, rng);
    }
    let ([w, h], colour) = (parts::sides(settings, rng)?, parts::colour(setup, rng)?);
    let brick = parts::relocated(setup, settings, Brick { colour, x: 0, y: 0, w, h, ice: 0 }, rng)?;
    setup.bricks.push(brick);
    Some(())
}

fn remove_brick(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    let number = any_brick(setup, settings, rng).filter(|&number| !setup.is_key(number))?;
    setup.bricks.remove(number);
    for key in setup.gates.iter_mut().filter_map(|gate| gate.key.as_mut()) {
        *key -= u8::from(usize::from(*key) > number);
    }
    Some(())
}

/// One of the bricks that the template has not drawn.
fn any_brick(setup: &Setup, settings: &Resolved, rng: &mut Rng) -> Option<usize> {
    let drawn = settings.drawn_bricks().len();
    (drawn < setup.bricks.len()).then(|| drawn + rng.index(setup.bricks.len() - drawn))
}

/// Lifts a brick off the board, and puts back what `change` makes of it.
fn change_brick(
    setup: &mut Setup,
    settings: &Resolved,
    rng: &mut Rng,
    change: impl FnOnce(&mut Setup, Brick, &mut Rng) -> Option<Brick>,
) -> Option<()> {
    let number = any_brick(setup, settings, rng)?;
    let old = setup.bricks.remove(number);
    let new = change(setup, old, rng)?;
    setup.bricks.insert(number, new);
    Some(())
}

fn move_brick(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    change_brick(setup, settings, rng, |setup, brick, rng| {
        parts::relocated(setup, settings, brick, rng)
    })
}

fn nudge_brick(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    change_brick(setup, settings, rng, |_, brick, rng| {
        let (dx, dy) = rng.pick(&Direction::ALL)?.offset();
        Some(Brick {
            x: brick.x.checked_add_signed(dx as i8)?,
            y: brick.y.checked_add_signed(dy as i8)?,
            ..brick
        })
    })
}

fn reshape_brick(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    change_brick(setup, settings, rng, |setup, old, rng| {
        let [w, h] = parts::sides(settings, rng)?;
        let x = old.x.saturating_sub(parts::small(rng, 0, w.saturating_sub(old.w)));
        let y = old.y.saturating_sub(parts::small(rng, 0, h.saturating_sub(old.h)));
        let brick = Brick { x, y, w, h, ..old };
        widen_gate(setup, brick, rng);
        if rng.chance(1, 4) { parts::relocated(setup, settings, brick, rng) } else { Some(brick) }
    })
}

/// Makes one of a brick's gates long enough for it, if none is.
fn widen_gate(setup: &mut Setup, brick: Brick, rng: &mut Rng) -> Option<()> {
    let face = |gate: &Gate| if gate.side.runs_along_x() { brick.w } else { brick.h };
    let is_own = |gate: &Gate| gate.colours.contains(&brick.colour);
    setup.gates.iter().all(|gate| !is_own(gate) || gate.length < face(gate)).then_some(())?;
    let gate = pick_mut(setup.gates.iter_mut().filter(|gate| is_own(gate)), rng)?;
    gate.at = gate.at.saturating_sub(parts::small(rng, 0, face(gate) - gate.length));
    gate.length = face(gate);
    Some(())
}

fn recolour_brick(setup: &mut Setup, _: &Resolved, rng: &mut Rng) -> Option<()> {
    let colour = parts::colour(setup, rng)?;
    let number = rng.index(setup.bricks.len());
    let old = std::mem::replace(&mut setup.bricks[number].colour, colour);
    if rng.chance(1, 2) {
        pick_mut(setup.bricks.iter_mut().filter(|brick| brick.colour == colour), rng)?.colour = old;
    }
    Some(())
}

fn move_gate(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    let old = take(&mut setup.gates, rng)?;
    let Gate { side, at, length, .. } = parts::gate(setup, settings, old.colours[0], rng)?;
    setup.gates.push(Gate { side, at, length, ..old });
    Some(())
}

/// Moves one end of a gate, or both.
fn nudge_gate(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    let gate = pick_mut(setup.gates.iter_mut(), rng)?;
    let &(shift, growth) = rng.pick(&[(-1, 0), (1, 0), (-1, 1), (0, 1), (1, -1), (0, -1)])?;
    let longest = settings.shapes.iter().map(|size| size.sides()[0]).max()?;
    gate.at = gate.at.checked_add_signed(shift)?;
    gate.length = gate.length.checked_add_signed(growth).filter(|&length| length <= longest)?;
    Some(())
}

fn swap_gates(setup: &mut Setup, _: &Resolved, rng: &mut Rng) -> Option<()> {
    let numbers = [(); 2].map(|()| rng.index(setup.gates.len()));
    let [first, second] = setup.gates.get_disjoint_mut(numbers).ok()?;
    std::mem::swap(&mut first.colours, &mut second.colours);
    Some(())
}

fn add_gate(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    let gate = parts::gate(setup, settings, parts::colour(setup, rng)?, rng)?;
    setup.gates.push(gate);
    Some(())
}

fn remove_gate(setup: &mut Setup, _: &Resolved, rng: &mut Rng) -> Option<()> {
    take(&mut setup.gates, rng).map(drop)
}

fn alter_mechanic(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    let present: Vec<_> = Mechanic::ALL.into_iter().filter(|kind| kind.count(setup) > 0).collect();
    let mechanic = *rng.pick(&present)?;
    if mechanic == Mechanic::Generator && rng.chance(3, 4) {
        return alter_generator(setup, settings, rng);
    }
    parts::remove(mechanic, setup, rng)?;
    parts::add(mechanic, setup, settings, rng)
}

fn alter_generator(setup: &mut Setup, settings: &Resolved, rng: &mut Rng) -> Option<()> {
    let brick = parts::queued(setup, settings, rng)?;
    let spot = parts::cell_of(setup.area().cells(), rng)?;
    let generator = pick_mut(setup.generators.iter_mut(), rng)?;
    match rng.below(5) {
        0 => [generator.x, generator.y] = spot,
        1 => generator.queue.insert(rng.index(generator.queue.len() + 1), brick),
        2 => drop(take(&mut generator.queue, rng)),
        _ => *pick_mut(generator.queue.iter_mut(), rng)? = brick,
    }
    Some(())
}
