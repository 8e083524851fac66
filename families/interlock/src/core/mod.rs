//! The fast solver: the level, and a disassembly down to single pieces.

mod contacts;
mod dependencies;
mod part_search;

use levelmill_kit::verdict::Verdict;

use self::part_search::{PartSearch, Places};
pub use self::{
    contacts::{Contacts, SEEN, SITE_STEPS, SITES, SWEPT, Site, point, site},
    dependencies::Dependencies,
    part_search::{End, Separation},
};
use crate::{
    moves::{Group, Move},
    puzzle::{MOST_PIECES, Puzzle},
    space::{Direction, Point},
};

/// A group of one part going up an axis.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    part: Group,
    group: Group,
    axis: usize,
    /// None for a separation.
    distance: Option<u8>,
}

impl Slide {
    fn apply(self, places: &mut Places, distance: u8) {
        let shift = contacts::PLACE_STEPS[self.axis] * u32::from(distance);
        for piece in self.group.pieces() {
            places[piece] = places[piece].wrapping_add(shift);
        }
    }

    /// The side that a player would move: the one with fewer pieces, or else without the first.
    fn handled(self) -> (Group, Direction) {
        let sides = [(self.group, true), (self.part - self.group, false)];
        let rank = |side: Group| (side.len(), side.contains(self.part.first()));
        let (group, rising) = sides[usize::from(rank(sides[1].0) < rank(sides[0].0))];
        (group, Direction::along(self.axis, rising))
    }

    fn to_move(self) -> Move {
        let (group, direction) = self.handled();
        Move { pieces: group.into(), direction, distance: self.distance }
    }
}

pub struct Solver {
    pub contacts: Contacts,
    searchers: [Option<Box<dyn PartSearch>>; MOST_PIECES + 1],
    /// The disassembly that was last worked out.
    slides: Vec<Slide>,
    ticks: u64,
}

impl Solver {
    pub fn new() -> Self {
        Self {
            contacts: Contacts::new(),
            searchers: Default::default(),
            slides: Vec::new(),
            ticks: 0,
        }
    }

    pub fn of(puzzle: &Puzzle) -> Self {
        let mut solver = Self::new();
        solver.contacts.load(puzzle.pieces());
        solver
    }

    /// The work done since the last call.
    pub fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks) + std::mem::take(&mut self.contacts.work) / 5
    }

    /// Searches from the assembled position to the first separation.
    pub fn separate(&mut self, part: Group, max_states: u64) -> Separation {
        self.search(part, &[0; MOST_PIECES], max_states)
    }

    /// After [`Self::separate`]: how many moves separate the part at once.
    pub fn open_exits(&mut self, part: Group) -> u32 {
        let exits = self.searcher(part).open_exits(&self.contacts);
        self.ticks += 4 + u64::from(exits) * 3 * part.len() as u64;
        exits
    }

    /// After [`Self::separate`] found an exit: goes on down to single pieces, and counts all moves.
    ///
    /// Which exit is taken cannot decide whether that works. Moves can be undone, and any
    /// disassembly of the whole also takes each of its parts apart.
    pub fn disassemble(&mut self, part: Group, max_states: u64) -> Verdict<u32> {
        self.slides.clear();
        let end = self.follow(part, [0; MOST_PIECES], max_states);
        verdict(end).map(|()| self.slides.len() as u32)
    }

    /// The first separation, and the whole disassembly.
    pub fn solve(&mut self, whole: Group, max_states: u64) -> (Separation, Verdict<Vec<Move>>) {
        let separation = self.separate(whole, max_states);
        let verdict = match verdict(separation.end) {
            Verdict::Solved(()) => self.disassemble(whole, max_states).map(|_| self.witness()),
            failed => failed.map(|()| Vec::new()),
        };
        (separation, verdict)
    }

    /// The moves of the last disassembly.
    fn witness(&self) -> Vec<Move> {
        self.slides.iter().map(|slide| slide.to_move()).collect()
    }

    /// Takes apart parts whose pieces stand at these offsets, each within ±127 of its part's first.
    pub fn finish(
        &mut self,
        parts: &[Group],
        offsets: &[Point],
        max_states: u64,
    ) -> Verdict<Vec<Move>> {
        let mut places = [0; MOST_PIECES];
        places.iter_mut().zip(offsets).for_each(|(place, &at)| *place = contacts::place(at));
        self.slides.clear();
        verdict(self.take_apart(parts, places, max_states)).map(|()| self.witness())
    }

    fn searcher(&self, part: Group) -> &dyn PartSearch {
        self.searchers[part.len()].as_deref().expect("the part has been searched")
    }

    fn search(&mut self, part: Group, from: &Places, max_states: u64) -> Separation {
        let searcher = self.searchers[part.len()].get_or_insert_with(|| {
            self.ticks += (part.len() as u64).pow(2) << part.len();
            part_search::for_pieces(part.len())
        });
        let cap = max_states.min(levelmill_kit::limits::STATES) as usize;
        let separation = searcher.search(&self.contacts, part, from, cap);
        self.ticks += searcher.ticks();
        separation
    }

    fn take_apart(&mut self, parts: &[Group], places: Places, max_states: u64) -> End {
        for &part in parts.iter().filter(|part| part.len() > 1) {
            let end = match self.search(part, &places, max_states).end {
                End::Exit => self.follow(part, places, max_states),
                end => end,
            };
            if end != End::Exit {
                return end;
            }
        }
        End::Exit
    }

    /// Takes the exit that the part's search found, then takes both sides apart.
    fn follow(&mut self, part: Group, mut places: Places, max_states: u64) -> End {
        let start = self.slides.len();
        self.trace(part);
        for slide in &self.slides[start..] {
            slide.apply(&mut places, slide.distance.unwrap_or(0));
        }
        let (removed, _) = self.slides[self.slides.len() - 1].handled();
        self.take_apart(&[removed, part - removed], places, max_states)
    }

    fn trace(&mut self, part: Group) {
        let mut slides = std::mem::take(&mut self.slides);
        self.searcher(part).trace(&mut slides);
        self.ticks += 2 * slides.len() as u64;
        self.slides = slides;
    }
}

fn verdict(end: End) -> Verdict<()> {
    match end {
        End::Exit => Verdict::Solved(()),
        End::Locked => Verdict::Unsolvable,
        End::CutShort => Verdict::Unknown,
    }
}
