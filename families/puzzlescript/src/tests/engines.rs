//! Both engines behind one trait, so that one test can be put to either.

use crate::{
    core::{Bits, Machine, Outcome, Program, Reach},
    interpreter::{End, World},
    language::{Board, EMPTY, Game, Motion},
};

pub trait Engine {
    /// Each returns whether the level is won, or nothing if the turn does not end.
    fn start(&mut self) -> Option<bool>;
    fn press(&mut self, key: Motion) -> Option<bool>;
    fn restart(&mut self) -> Option<bool>;
    fn board(&self) -> Board;
    /// Leaves the checkpoint as it is.
    fn set_board(&mut self, board: &Board);
}

pub type Opener = for<'a> fn(&'a Game, Board) -> Box<dyn Engine + 'a>;

pub const ENGINES: [(&str, Opener); 2] = [("interpreter", plain), ("core", fast)];

fn plain(game: &Game, board: Board) -> Box<dyn Engine + '_> {
    Box::new(World::new(game, board))
}

fn fast(game: &Game, board: Board) -> Box<dyn Engine + '_> {
    fn of<const N: usize>(program: Program, level: Board) -> Box<dyn Engine> {
        let mut machine = Machine::<N>::new();
        machine.load(&program, &level);
        Box::new(Core { program, machine, level })
    }
    let program = Program::of(game, &Reach::new(game, board.slots.iter().copied(), None), true);
    match board.width * board.height {
        ..=64 => of::<1>(program, board),
        65..=256 => of::<4>(program, board),
        _ => of::<64>(program, board),
    }
}

fn is_won(end: End) -> Option<bool> {
    (![End::Endless, End::TooLong].contains(&end)).then_some(end == End::Won)
}

impl Engine for World<'_> {
    fn start(&mut self) -> Option<bool> {
        is_won(self.start())
    }

    fn press(&mut self, key: Motion) -> Option<bool> {
        is_won(self.press(key))
    }

    fn restart(&mut self) -> Option<bool> {
        is_won(self.restart())
    }

    fn board(&self) -> Board {
        self.board.clone()
    }

    fn set_board(&mut self, board: &Board) {
        self.board = board.clone();
    }
}

struct Core<const N: usize> {
    program: Program,
    machine: Machine<N>,
    level: Board,
}

impl<const N: usize> Core<N> {
    fn state(&self) -> Vec<[u64; N]> {
        self.machine.planes[..self.program.layout.state].to_vec()
    }
}

fn has_won(outcome: Outcome) -> Option<bool> {
    (![Outcome::Endless, Outcome::TooLong].contains(&outcome)).then_some(outcome == Outcome::Won)
}

impl<const N: usize> Engine for Core<N> {
    fn start(&mut self) -> Option<bool> {
        has_won(self.machine.start(&self.program))
    }

    fn press(&mut self, key: Motion) -> Option<bool> {
        let state = self.state();
        self.machine.enter(&state);
        has_won(self.machine.press(&self.program, &state, key))
    }

    fn restart(&mut self) -> Option<bool> {
        has_won(self.machine.restart(&self.program))
    }

    fn board(&self) -> Board {
        let layout = &self.program.layout;
        let mut board = Board { slots: vec![EMPTY; self.level.slots.len()], ..self.level };
        for (object, &layer) in (0..).zip(&layout.layer_of) {
            for cell in
                layout.plane(object).iter().flat_map(|&it| self.machine.planes[it as usize].cells())
            {
                let old = std::mem::replace(&mut board.slots[cell * board.layers + layer], object);
                assert_eq!(old, EMPTY, "two objects share a layer");
            }
        }
        board
    }

    fn set_board(&mut self, board: &Board) {
        let (state, varying) = (self.state(), self.program.layout.varying);
        self.machine.resume(&self.program, [board, board]);
        self.machine.planes[varying..state.len()].copy_from_slice(&state[varying..]);
    }
}
