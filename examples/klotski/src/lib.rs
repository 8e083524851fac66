//! Klotski. Blocks slide in a tray until the first stands at the bottom, in the middle. A move is
//! any run of steps by one block.

use std::fmt;

use levelmill::{Colour, Game, Invalid, Picture, Range, Rng, Shape, Tile, kit::Cells};
use serde::{Deserialize, Serialize};

type Pair = (u8, u8);

#[derive(Clone, Serialize, Deserialize)]
pub struct Klotski {
    size: Pair,
    blocks: Vec<Block>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Block {
    /// Its top left cell.
    at: Pair,
    size: Pair,
}

/// Where a block ends up, in cells to the right and down.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Slide {
    block: u8,
    dx: i8,
    dy: i8,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    size: Pair,
    /// How many cells are empty.
    gaps: Range,
}

impl Default for Settings {
    fn default() -> Self {
        Self { size: (4, 5), gaps: Range::new(2, 3) }
    }
}

/// `B ld` takes block B one cell left and one down.
impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = |by: i8, back, forth| {
            str::repeat(if by < 0 { back } else { forth }, by.unsigned_abs().into())
        };
        write!(
            f,
            "{} {}{}",
            char::from(b'A' + self.block),
            steps(self.dx, "l", "r"),
            steps(self.dy, "u", "d")
        )
    }
}

fn cells((x, y): Pair, (width, height): Pair) -> Cells {
    Cells::rectangle(x, y, width, height)
}

fn require(holds: bool, key: &'static str, cause: &str) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid::new(key, cause)) }
}

impl Klotski {
    fn goal(&self) -> Pair {
        let (width, height) = self.blocks[0].size;
        ((self.size.0 - width) / 2, self.size.1 - height)
    }

    fn gaps(&self, state: &[Pair]) -> Cells {
        let blocks = self.blocks.iter().zip(state);
        blocks.fold(cells((0, 0), self.size), |free, (block, &at)| free & !cells(at, block.size))
    }
}

impl Game for Klotski {
    const NAME: &'static str = "klotski";
    const STARTER: Option<&'static str> = Some(include_str!("starter.toml"));
    const HOW_TO_PLAY: &'static str = "Drag the blocks until the red one, A, stands in the red frame. However far one block goes, it is one move.";

    /// Where each block is.
    type State = Vec<Pair>;
    type Move = Slide;
    type Settings = Settings;

    fn start(&self) -> Vec<Pair> {
        self.blocks.iter().map(|block| block.at).collect()
    }

    fn moves(&self, state: &Vec<Pair>) -> Vec<(Slide, Vec<Pair>)> {
        let (gaps, mut moves) = (self.gaps(state), Vec::new());
        for (block, (&Block { size, .. }, &(x, y))) in (0..).zip(self.blocks.iter().zip(state)) {
            let places = (gaps | cells((x, y), size)).corners(size.0, size.1);
            let mut reached = Cells::at(x, y);
            while reached.grown() & places != reached {
                reached = reached.grown() & places;
            }
            for to in (reached & !Cells::at(x, y)).iter() {
                let mut next = state.clone();
                next[usize::from(block)] = to;
                moves.push((
                    Slide { block, dx: to.0 as i8 - x as i8, dy: to.1 as i8 - y as i8 },
                    next,
                ));
            }
        }
        moves
    }

    fn is_won(&self, state: &Vec<Pair>) -> bool {
        state[0] == self.goal()
    }

    /// A tray that is already won. `starting_from` lets the search find a start far from that.
    fn random(settings: &Settings, rng: &mut Rng) -> Option<Self> {
        let mut tray =
            Self { size: settings.size, blocks: vec![Block { at: (0, 0), size: (2, 2) }] };
        tray.blocks[0].at = tray.goal();
        let mut free = tray.gaps(&tray.start());
        for _ in 0..settings.gaps.draw(rng) {
            free = free & !Cells::from_bits(1 << rng.bit_of(free.bits())?);
        }
        while let Some(at) = free.iter().next() {
            let wanted = *rng.pick(&[(1, 1), (1, 2), (1, 2), (2, 1), (2, 1)])?;
            let fits = free.corners(wanted.0, wanted.1).meets(Cells::at(at.0, at.1));
            let size = if fits { wanted } else { (1, 1) };
            tray.blocks.push(Block { at, size });
            free = free & !cells(at, size);
        }
        Some(tray)
    }

    fn picture(&self, state: &Vec<Pair>) -> Picture {
        let tile = |shape, colour, (x, y): Pair, (width, height): Pair| {
            Tile::new(shape, colour, (x.into(), y.into())).size(width.into(), height.into())
        };
        let mut picture = Picture::new(self.size.0.into(), self.size.1.into());
        picture.add(tile(Shape::Flat, Colour::Light, (0, 0), self.size));
        picture.add(tile(Shape::Outline, Colour::Red, self.goal(), self.blocks[0].size));
        for (number, (block, &at)) in self.blocks.iter().zip(state).enumerate() {
            let colour = match block.size {
                _ if number == 0 => Colour::Red,
                (1, 1) => Colour::Yellow,
                _ => Colour::Blue,
            };
            picture.add(tile(Shape::Block, colour, at, block.size).piece(number));
        }
        picture
    }

    fn validate(&self) -> Result<(), Invalid> {
        Self::validate_settings(&Settings { size: self.size, gaps: Range::exactly(1) })?;
        require((1..=26).contains(&self.blocks.len()), "blocks", "a tray has 1 to 26")?;
        let mut taken = Cells::NONE;
        for &Block { at, size } in &self.blocks {
            let fits = |at: u8, length, side| length > 0 && at.saturating_add(length) <= side;
            let is_inside = fits(at.0, size.0, self.size.0) && fits(at.1, size.1, self.size.1);
            if !is_inside || taken.meets(cells(at, size)) {
                return Err(Invalid::new(
                    "blocks",
                    format!("the one at {at:?} does not fit there"),
                ));
            }
            taken |= cells(at, size);
        }
        Ok(())
    }

    fn validate_settings(
        &Settings { size: (width, height), gaps }: &Settings,
    ) -> Result<(), Invalid> {
        require(
            (3..=6).contains(&width) && (3..=6).contains(&height),
            "size",
            "a side is 3 to 6 cells",
        )?;
        require(
            gaps.min > 0 && gaps.max <= u64::from(width * height - 4),
            "gaps",
            "a tray needs one, and room for the red block",
        )
    }

    fn check(&self, settings: &Settings) -> Result<(), Invalid> {
        require(self.size == settings.size, "size", "the tray has another size")?;
        let gaps = self.gaps(&self.start()).count();
        require(settings.gaps.contains(gaps.into()), "gaps", "the tray has more or fewer")
    }

    /// Blocks of one size are put in order, since it does not matter which is which.
    fn normalise(&self, mut state: Vec<Pair>) -> Vec<Pair> {
        for later in 2..state.len() {
            for earlier in 1..later {
                if state[later] < state[earlier]
                    && self.blocks[later].size == self.blocks[earlier].size
                {
                    state.swap(earlier, later);
                }
            }
        }
        state
    }

    fn starting_from(&self, state: &Vec<Pair>) -> Option<Self> {
        let blocks = self.blocks.iter().zip(state).map(|(&block, &at)| Block { at, ..block });
        Some(Self { size: self.size, blocks: blocks.collect() })
    }

    /// The mirror image, if the goal is its own.
    fn symmetries(&self) -> Vec<Self> {
        let mirrored = |block: &Block| (self.size.0 - block.size.0 - block.at.0, block.at.1);
        let image = self.starting_from(&self.blocks.iter().map(mirrored).collect());
        Vec::from_iter(image.filter(|_| (self.size.0 - self.blocks[0].size.0).is_multiple_of(2)))
    }
}
