use levelmill::{Colour, Game, Mill, Picture, Rng, Shape, Tile, kit::Direction};
use serde::{Deserialize, Serialize};

const SIDE: u8 = 7;
type Cell = (u8, u8);

/// A puck slides until a rock or the edge stops it. It has to stop on the goal.
#[derive(Clone, Serialize, Deserialize)]
struct Ice {
    puck: Cell,
    goal: Cell,
    rocks: Vec<Cell>,
}

impl Game for Ice {
    const NAME: &'static str = "ice";

    type State = Cell;
    type Move = Direction;
    type Settings = ();

    fn start(&self) -> Cell {
        self.puck
    }

    fn moves(&self, &from: &Cell) -> Vec<(Direction, Cell)> {
        let slide = |direction: Direction| {
            let step = |&cell: &Cell| direction.step(cell, (SIDE, SIDE));
            let lane = std::iter::successors(step(&from), step);
            Some((direction, lane.take_while(|cell| !self.rocks.contains(cell)).last()?))
        };
        Direction::ALL.into_iter().filter_map(slide).collect()
    }

    fn is_won(&self, puck: &Cell) -> bool {
        *puck == self.goal
    }

    fn random(_: &(), rng: &mut Rng) -> Option<Self> {
        let mut cells: Vec<Cell> = (0..SIDE * SIDE).map(|n| (n % SIDE, n / SIDE)).collect();
        rng.shuffle(&mut cells);
        Some(Self { puck: cells[0], goal: cells[1], rocks: cells[2..11].to_vec() })
    }

    fn picture(&self, puck: &Cell) -> Picture {
        let tile = |shape, colour, (x, y): Cell| Tile::new(shape, colour, (x.into(), y.into()));
        let side = SIDE.into();
        let mut picture = Picture::new(side, side);
        picture.add(tile(Shape::Flat, Colour::Light, (0, 0)).size(side, side));
        for &rock in &self.rocks {
            picture.add(tile(Shape::Block, Colour::Dark, rock));
        }
        picture.add(tile(Shape::Outline, Colour::Red, self.goal));
        picture.add(tile(Shape::Disc, Colour::Blue, *puck).piece(0));
        picture
    }
}

fn main() -> std::process::ExitCode {
    Mill::new().game::<Ice>().run()
}

#[test]
fn it_keeps_the_contract() {
    levelmill::assert_contract::<Ice>();
}
