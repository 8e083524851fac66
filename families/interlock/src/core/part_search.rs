//! Breadth-first search from an arrangement of one part to its first separation.
//!
//! A move is a bit: `axis << K | group`, for that group going up the axis. Each pair of pieces
//! forbids a set of moves, found by two lookups, and what no pair forbids is free. All stops of one
//! slide are one move apart, so each such line is walked once.

use std::array;

use levelmill_kit::{bits::ones, watch};

use super::{
    Slide,
    contacts::{self, Contacts, PLACE_STEPS, Place, SIDES, SITES},
};
use crate::{moves::Group, puzzle::MOST_PIECES};

/// A slide that gets this far is tested for going on for ever.
const LONG_SLIDE: u8 = 3;
const MOST_PAIRS: usize = contacts::pair_index(0, MOST_PIECES);

pub type Places = [Place; MOST_PIECES];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exit,
    Locked,
    CutShort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Separation {
    pub end: End,
    /// The moves to the exit, that one included, or to the farthest arrangement.
    pub depth: u32,
    /// The arrangements nearer than the exit.
    pub states: u32,
}

/// The search for parts of one number of pieces. It keeps its last map.
pub(super) trait PartSearch {
    fn search(&mut self, contacts: &Contacts, part: Group, from: &Places, cap: usize)
    -> Separation;

    /// What the last search cost, in ticks.
    fn ticks(&self) -> u64;

    /// How many moves separate the start at once.
    fn open_exits(&self, contacts: &Contacts) -> u32;

    /// Appends the path to the exit.
    fn trace(&self, slides: &mut Vec<Slide>);

    /// Marks every offset that the verdict depends on, and lists the new marks.
    fn mark(&self, contacts: &mut Contacts, states: u32, marked: &mut Vec<(u8, u16)>);
}

pub(super) fn for_pieces(pieces: usize) -> Box<dyn PartSearch> {
    match pieces {
        2 => Box::new(Map::<2, 1>::new()),
        3 => Box::new(Map::<3, 1>::new()),
        4 => Box::new(Map::<4, 1>::new()),
        5 => Box::new(Map::<5, 2>::new()),
        6 => Box::new(Map::<6, 3>::new()),
        7 => Box::new(Map::<7, 6>::new()),
        8 => Box::new(Map::<8, 12>::new()),
        _ => Box::new(Map::<9, 24>::new()),
    }
}

#[derive(Clone, Copy)]
struct Node<const K: usize, const W: usize> {
    places: [Place; K],
    /// The free moves whose lines have not been walked.
    moves: [u64; W],
    parent: u32,
    via: u16,
    distance: u8,
}

/// For `K` pieces, whose moves fill `W` words.
struct Map<const K: usize, const W: usize> {
    /// For each pair and each set of blocked sides, the moves that it allows.
    allowed: Vec<[[u64; W]; 64]>,
    /// What each move adds to the places. The first piece stays put.
    steps: Vec<[Place; K]>,
    part: Group,
    pieces: [usize; K],
    pairs: [usize; MOST_PAIRS],
    nodes: Vec<Node<K, W>>,
    /// Open addressing. An entry is `base` plus a node's index; lower ones are from old searches.
    /// A `StateTable` beside `nodes` would cost a hunt 2% more instructions.
    table: Vec<u32>,
    base: u32,
    exit: Option<(usize, usize)>,
    steps_taken: u64,
}

fn pairs<const K: usize>() -> impl Iterator<Item = (usize, usize)> {
    (1..K).flat_map(|later| (0..later).map(move |earlier| (earlier, later)))
}

impl<const K: usize, const W: usize> Map<K, W> {
    const ALL: usize = (1 << K) - 1;

    fn new() -> Self {
        let moves_where = |keep: &dyn Fn(usize, usize) -> bool| {
            let mut moves = [0u64; W];
            for bit in (0..3 << K).filter(|bit| keep(bit >> K, bit & Self::ALL)) {
                moves[bit / 64] |= 1 << (bit % 64);
            }
            moves
        };
        let proper = moves_where(&|_, group| group != 0 && group != Self::ALL);
        let allowed_by = |(earlier, later): (usize, usize)| {
            let mut allowed = [proper; 64];
            for side in 0..6 {
                let (mover, other) =
                    if side % 2 == 0 { (later, earlier) } else { (earlier, later) };
                let kept = moves_where(&|axis, group| {
                    axis != side / 2 || group >> mover & 1 <= group >> other & 1
                });
                for fewer in 0..1 << side {
                    allowed[fewer | 1 << side] = array::from_fn(|w| allowed[fewer][w] & kept[w]);
                }
            }
            allowed
        };
        let step = |bit: usize| {
            let shift = |piece: usize| (bit >> piece & 1) as Place * PLACE_STEPS[bit >> K];
            array::from_fn(|piece| shift(piece).wrapping_sub(shift(0)))
        };
        Self {
            allowed: pairs::<K>().map(allowed_by).collect(),
            steps: (0..3 << K).map(step).collect(),
            part: Group::default(),
            pieces: [0; K],
            pairs: [0; MOST_PAIRS],
            nodes: Vec::new(),
            table: vec![0; 1024],
            base: 1,
            exit: None,
            steps_taken: 0,
        }
    }

    #[inline]
    fn free_moves(&self, sides: &[&[u8; SITES]; MOST_PAIRS], places: &[Place; K]) -> [u64; W] {
        let allowed = &self.allowed[..contacts::pair_index(0, K)];
        let mut moves = [!0; W];
        for later in 1..K {
            for earlier in 0..later {
                let pair = contacts::pair_index(earlier, later);
                let blocked = sides[pair][contacts::offset(places[earlier], places[later])] & SIDES;
                let allowed = &allowed[pair][usize::from(blocked)];
                moves = array::from_fn(|word| moves[word] & allowed[word]);
            }
        }
        moves
    }

    fn sides<'a>(&self, contacts: &'a Contacts) -> [&'a [u8; SITES]; MOST_PAIRS] {
        let mut sides = [contacts.sides(0); MOST_PAIRS];
        for (table, &pair) in sides.iter_mut().zip(&self.pairs[..contacts::pair_index(0, K)]) {
            *table = contacts.sides(pair);
        }
        sides
    }

    /// The node with these places, or the slot of the table where it belongs.
    #[inline]
    fn find(&self, places: &[Place; K]) -> Result<usize, usize> {
        let mix = |hash: u64, &place| (hash ^ u64::from(place)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut slot = (places[1..].iter().fold(0, mix) >> 36) as usize;
        loop {
            slot &= self.table.len() - 1;
            match self.table[slot].checked_sub(self.base) {
                None => return Err(slot),
                Some(node) if self.nodes[node as usize].places == *places => {
                    return Ok(node as usize);
                }
                Some(_) => slot += 1,
            }
        }
    }

    fn index_again(&mut self, slots: usize) {
        (self.table, self.base) = (watch::filled(0, slots), 1);
        for node in 0..self.nodes.len() {
            watch::pulse_at(node);
            if let Err(slot) = self.find(&self.nodes[node].places) {
                self.table[slot] = self.base + node as u32;
            }
        }
    }

    #[inline]
    fn insert(&mut self, slot: usize, node: Node<K, W>) -> usize {
        let index = self.nodes.len();
        self.table[slot] = self.base + index as u32;
        self.nodes.push(node);
        if index * 4 > self.table.len() {
            self.index_again(self.table.len() * 2);
        }
        index
    }

    /// The pairs and offsets that a move passes if it goes on for ever.
    fn rays(&self, places: [Place; K], bit: usize) -> impl Iterator<Item = (usize, usize)> {
        let parted =
            move |&(earlier, later): &(usize, usize)| (bit >> earlier ^ bit >> later) & 1 == 1;
        pairs::<K>().filter(parted).flat_map(move |(earlier, later)| {
            let pair = self.pairs[contacts::pair_index(earlier, later)];
            contacts::ray(places[earlier], places[later], bit >> K, bit >> later & 1 == 1)
                .map(move |offset| (pair, offset))
        })
    }

    fn is_endless(&self, contacts: &Contacts, places: [Place; K], bit: usize) -> bool {
        !self.rays(places, bit).any(|(pair, offset)| contacts.overlap(pair, offset))
    }

    /// Walks one move as far as it goes. Returns whether that is for ever.
    #[inline]
    fn slide(
        &mut self,
        contacts: &Contacts,
        sides: &[&[u8; SITES]; MOST_PAIRS],
        from: usize,
        bit: usize,
    ) -> bool {
        let (step, back) = (self.steps[bit], bit ^ Self::ALL);
        let mut places = self.nodes[from].places;
        let mut distance = 0u8;
        loop {
            distance = distance.saturating_add(1);
            if distance == LONG_SLIDE {
                self.steps_taken += K as u64;
                if self.is_endless(contacts, places, bit) {
                    return true;
                }
            }
            self.steps_taken += 1;
            places = array::from_fn(|piece| places[piece].wrapping_add(step[piece]));
            let node = self.find(&places).unwrap_or_else(|slot| {
                let moves = self.free_moves(sides, &places);
                let (parent, via) = (from as u32, bit as u16);
                self.insert(slot, Node { places, moves, parent, via, distance })
            });
            let moves = &mut self.nodes[node].moves;
            let goes_on = moves[bit / 64 % W] >> (bit % 64) & 1 == 1;
            moves[bit / 64 % W] &= !(1 << (bit % 64));
            moves[back / 64 % W] &= !(1 << (back % 64));
            if !goes_on {
                return false;
            }
        }
    }

    fn reset(&mut self, part: Group) {
        self.base += self.nodes.len() as u32;
        self.nodes.clear();
        if self.base > u32::MAX / 2 {
            self.index_again(self.table.len());
        }
        (self.exit, self.steps_taken) = (None, 0);
        if part != self.part {
            self.part = part;
            self.pieces.iter_mut().zip(part.pieces()).for_each(|(own, piece)| *own = piece);
            for (pair, (earlier, later)) in self.pairs.iter_mut().zip(pairs::<K>()) {
                *pair = contacts::pair_index(self.pieces[earlier], self.pieces[later]);
            }
        }
    }

    fn named(&self, bit: usize, distance: Option<u8>) -> Slide {
        let group = (0..K).filter(|own| bit >> own & 1 == 1).map(|own| self.pieces[own]).collect();
        Slide { part: self.part, group, axis: bit >> K, distance }
    }
}

impl<const K: usize, const W: usize> PartSearch for Map<K, W> {
    fn search(
        &mut self,
        contacts: &Contacts,
        part: Group,
        from: &Places,
        cap: usize,
    ) -> Separation {
        self.reset(part);
        let sides = self.sides(contacts);
        let places = self.pieces.map(|piece| from[piece].wrapping_sub(from[self.pieces[0]]));
        let moves = self.free_moves(&sides, &places);
        let slot = self.find(&places).unwrap_or_else(|slot| slot);
        self.insert(slot, Node { places, moves, parent: 0, via: 0, distance: 0 });
        let (mut next, mut layer_end, mut depth) = (0, 1, 0);
        while next < self.nodes.len() {
            watch::pulse_at(next);
            if next == layer_end {
                (layer_end, depth) = (self.nodes.len(), depth + 1);
            }
            if self.nodes.len() > cap {
                return Separation { end: End::CutShort, depth, states: layer_end as u32 };
            }
            for word in 0..W {
                for bit in ones(self.nodes[next].moves[word]) {
                    let bit = 64 * word + bit as usize;
                    if self.slide(contacts, &sides, next, bit) {
                        self.exit = Some((next, bit));
                        return Separation {
                            end: End::Exit,
                            depth: depth + 1,
                            states: layer_end as u32,
                        };
                    }
                }
            }
            next += 1;
        }
        Separation { end: End::Locked, depth, states: layer_end as u32 }
    }

    fn ticks(&self) -> u64 {
        let per_node = 4 + contacts::pair_index(0, K) * (4 + W) / 4;
        7 + (self.nodes.len() as u64 * per_node as u64 + self.steps_taken * 8) / 6
    }

    fn open_exits(&self, contacts: &Contacts) -> u32 {
        let places = self.nodes[0].places;
        let moves = self.free_moves(&self.sides(contacts), &places);
        let bits =
            (0..W).flat_map(|word| ones(moves[word]).map(move |bit| 64 * word + bit as usize));
        bits.filter(|&bit| self.is_endless(contacts, places, bit)).count() as u32
    }

    fn trace(&self, slides: &mut Vec<Slide>) {
        let start = slides.len();
        let Some((mut index, bit)) = self.exit else { return };
        slides.push(self.named(bit, None));
        while index != 0 {
            let node = &self.nodes[index];
            slides.push(self.named(node.via.into(), Some(node.distance)));
            index = node.parent as usize;
        }
        slides[start..].reverse();
    }

    fn mark(&self, contacts: &mut Contacts, states: u32, marked: &mut Vec<(u8, u16)>) {
        let mut mark = |pair: usize, offset: usize| {
            if contacts.mark(pair, offset, contacts::SEEN) {
                marked.push((pair as u8, offset as u16));
            }
        };
        for ((earlier, later), &pair) in pairs::<K>().zip(&self.pairs) {
            for part in watch::parts(0..states as usize) {
                for node in &self.nodes[part] {
                    mark(pair, contacts::offset(node.places[earlier], node.places[later]));
                }
            }
        }
        if let Some((node, bit)) = self.exit {
            self.rays(self.nodes[node].places, bit).for_each(|(pair, offset)| mark(pair, offset));
        }
    }
}
