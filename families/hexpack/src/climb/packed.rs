//! Packed boards, built backwards: each new piece could leave at once, so the reverse order
//! clears the board.

use levelmill_family::search::{AnnealingSchedule, Climber, Fitness};
use levelmill_kit::{budget::Budget, rng::Rng};

use super::Target;
use crate::{
    Hexpack,
    core::{Board, CellIndex, Cells, Lanes, Solver, run_bot},
    grid::Heading,
    puzzle::Puzzle,
    settings::MOST_BLIND_STREAK,
};

const PIECE_TICKS: u64 = 10;
const PER_TURN: i64 = 100;
/// Before each piece a build turns with odds of 1 to this many, out of this many.
const TURN_ODDS: u32 = 8;

/// A partly packed board. Its way out is the heading of its newest piece.
struct Build {
    board: Board,
    /// For each heading, the empty cells from which a piece with that heading could leave.
    open: [Cells; 6],
    order: Vec<(CellIndex, Heading)>,
}

impl Build {
    fn new(lanes: &'static Lanes) -> Self {
        Self { board: Board::empty(lanes), open: [lanes.interior; 6], order: Vec::new() }
    }

    fn add(&mut self, index: CellIndex, heading: Heading) {
        self.board.put(index, heading);
        self.board.way_out = heading;
        self.order.push((index, heading));
        for (open, heading) in self.open.iter_mut().zip(Heading::ALL) {
            *open = *open - Cells::only(index) - self.board.lanes.ahead(index, heading.turned(3));
        }
    }

    /// The cells with the fewest open headings but some, and of those the innermost.
    fn most_constrained(&self) -> Option<Cells> {
        let mut at_least = [Cells::NONE; 8];
        at_least[0] = self.board.lanes.interior;
        for open in self.open {
            for count in (1..=6).rev() {
                at_least[count] = at_least[count] | (at_least[count - 1] & open);
            }
        }
        let mut exactly = (1..=6).map(|count| at_least[count] - at_least[count + 1]);
        let fewest = exactly.find(|cells| !cells.is_empty())?;
        self.board.lanes.rings.iter().map(|&ring| ring & fewest).find(|cells| !cells.is_empty())
    }

    /// `None` if the open cells run out first.
    fn fill(mut self, pieces: usize, rng: &mut Rng) -> Option<Self> {
        let turn_odds = rng.between(1, TURN_ODDS);
        let mut spin = if rng.chance(1, 2) { 1 } else { -1 };
        while self.order.len() < pieces {
            let index = self.most_constrained()?.pick(rng)?;
            if rng.chance(1, 4) {
                spin = -spin;
            }
            let turns = i64::from(rng.chance(turn_odds, TURN_ODDS));
            let wished = self.board.way_out.turned(spin * turns);
            let mut nearest = [0, 1, -1, 2, -2, 3].into_iter().map(|by| wished.turned(spin * by));
            self.add(index, nearest.find(|heading| self.open[heading.index()].has(index))?);
        }
        Some(self)
    }
}

#[derive(Clone)]
pub struct Draft {
    board: Board,
    order: Vec<(CellIndex, Heading)>,
    fitness: Fitness,
}

/// Most chapters take the first build that the bot passes. For one that asks for a depth or a
/// metric, a step keeps the first pieces of a build and packs the rest anew.
pub struct PackClimber {
    target: Target,
    solver: Solver,
}

impl PackClimber {
    pub(super) fn new(target: Target) -> Self {
        Self { target, solver: Solver::default() }
    }

    fn pack(
        &mut self,
        kept: &[(CellIndex, Heading)],
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        let pieces = self.target.counts.draw(rng) as usize;
        budget.charge(PIECE_TICKS * pieces as u64);
        let mut build = Build::new(self.target.lanes);
        kept.iter().take(pieces).for_each(|&(index, heading)| build.add(index, heading));
        let Build { mut board, order, .. } = build.fill(pieces, rng)?;
        // Sometimes a last turn, so that not every level opens with a tap.
        board.way_out = board.way_out.turned(*rng.pick(&[0, 0, 1, -1])?);
        let run = run_bot(&board, |_, _| true);
        budget.charge(run.ticks(&board));
        if u64::from(run.blind_streak) > MOST_BLIND_STREAK {
            return None;
        }
        let verdict = self.solver.depth(&board, self.target.max_states);
        budget.charge(self.solver.ticks(&board));
        let depth = verdict.solved()?;
        let score = PER_TURN * i64::from(depth.min(self.target.enough));
        Some(Draft { board, order, fitness: Fitness { depth, score, ready: true } })
    }
}

impl Climber<Hexpack> for PackClimber {
    type Draft = Draft;

    fn schedule(&mut self, _resumed: bool, rng: &mut Rng) -> AnnealingSchedule {
        let patience = 1_000 * self.target.counts.max.pow(2);
        AnnealingSchedule { temperature: rng.between(10, 30), patience }
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        self.pack(&[], rng, budget)
    }

    /// A finished board does not tell the order that it was built in.
    fn adopt(&mut self, _: &Puzzle, _: &mut Rng, _: &mut Budget) -> Option<Draft> {
        None
    }

    fn step(&mut self, from: &Draft, _: i64, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        self.pack(&from.order[..rng.index(from.order.len())], rng, budget)
    }

    fn fitness(draft: &Draft) -> Fitness {
        draft.fitness
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        draft.board.puzzle()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Cell, Grid};

    #[test]
    fn each_piece_takes_a_most_constrained_cell_and_could_leave_at_once() {
        let mut rng = Rng::new(1);
        for grid in Grid::all() {
            let lanes = Lanes::of(grid);
            let full = grid.interior() as usize;
            let build = (0..100).find_map(|_| Build::new(lanes).fill(full, &mut rng)).unwrap();
            let mut taken: Vec<Cell> = Vec::new();
            for (index, heading) in build.order {
                let is_open =
                    |cell, heading| grid.lane(cell, heading).all(|next| !taken.contains(&next));
                let rank = |cell| {
                    let open = Heading::ALL.iter().filter(|&&other| is_open(cell, other)).count();
                    (open, grid.ring(cell))
                };
                let empty =
                    grid.cells().filter(|cell| !grid.on_rim(*cell) && !taken.contains(cell));
                let cell = lanes.cell(index);
                assert_eq!(Some(rank(cell)), empty.map(rank).min());
                assert!(is_open(cell, heading));
                taken.push(cell);
            }
            assert_eq!(taken.len(), full);
        }
    }
}
