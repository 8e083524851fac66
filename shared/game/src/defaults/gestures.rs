//! The gesture of each legal move, worked out from how the move changes the picture.

use std::collections::BTreeSet;

use crate::{
    Game, Gesture, Picture, Tile,
    picture::{Cell, Look},
};

/// A state's picture, and the gestures that make its moves.
pub struct Bindings<M> {
    pub picture: Picture,
    pub bound: Vec<Binding<M>>,
    /// Moves that have no gesture, or the same as another move.
    pub unbound: Vec<M>,
}

pub struct Binding<M> {
    pub chosen: M,
    pub from: Cell,
    /// `None` for a tap.
    pub to: Option<Cell>,
    /// The piece at `from`.
    pub piece: Option<usize>,
    /// Another piece, at `to`.
    pub onto: Option<usize>,
}

impl<M> Binding<M> {
    fn new(chosen: M, gesture: Gesture, picture: &Picture) -> Self {
        let (from, to) = match gesture {
            Gesture::Tap(cell) => (cell, None),
            Gesture::Drag(from, to) => (from, Some(to)),
        };
        let piece = picture.piece_at(from);
        let onto = to.and_then(|to| picture.piece_at(to)).filter(|&other| Some(other) != piece);
        Self { chosen, from, to, piece, onto }
    }

    /// In cells; nothing for a tap.
    pub fn shift(&self) -> [f64; 2] {
        let (x, y) = self.to.unwrap_or(self.from);
        [x as f64 - self.from.0 as f64, y as f64 - self.from.1 as f64]
    }

    fn clashes_with(&self, other: &Self) -> bool {
        let is_drag = self.to.is_some();
        let same_start = self.from == other.from
            || (is_drag && self.piece.is_some() && self.piece == other.piece);
        let same_end = if self.onto.is_some() {
            self.onto == other.onto
        } else {
            self.shift() == other.shift()
        };
        same_start && same_end
    }
}

impl<M: Clone> Bindings<M> {
    pub fn of<G: Game<Move = M>>(game: &G, state: &G::State) -> Self {
        let picture = game.picture(state);
        let moves = if game.is_won(state) { Vec::new() } else { game.moves(state) };
        let changes: Vec<_> =
            moves.iter().map(|(_, next)| Change::new(&picture, game.picture(next))).collect();
        // In a game of taps, one move may look like a carry by chance, but not all of them.
        let all_carry = changes.iter().all(|change| change.carry().is_some());
        let (mut all, mut unbound) = (Vec::new(), Vec::new());
        for ((chosen, _), change) in moves.into_iter().zip(&changes) {
            let inferred = || {
                change
                    .of_piece()
                    .or_else(|| if all_carry { change.carry() } else { change.middle() })
            };
            match game.gesture(state, &chosen).or_else(inferred) {
                Some(gesture) => all.push(Binding::new(chosen, gesture, &picture)),
                None => unbound.push(chosen),
            }
        }
        let clashes = |binding| all.iter().filter(|other| other.clashes_with(binding)).count() > 1;
        let mut clashing = Vec::from_iter(all.iter().map(clashes)).into_iter();
        unbound.extend(
            all.extract_if(.., |_| clashing.next() == Some(true)).map(|binding| binding.chosen),
        );
        Self { picture, bound: all, unbound }
    }
}

/// How one move changes the picture.
struct Change<'a> {
    before: &'a Picture,
    after: Picture,
    lost: Vec<Tile>,
    gained: Vec<Tile>,
}

impl<'a> Change<'a> {
    fn new(before: &'a Picture, after: Picture) -> Self {
        let only_in = |own: &Picture, other: &Picture| {
            let theirs = BTreeSet::from_iter(&other.tiles);
            let mut tiles: Vec<_> =
                own.tiles.iter().filter(|tile| !theirs.contains(tile)).cloned().collect();
            tiles.sort();
            tiles
        };
        Self { lost: only_in(before, &after), gained: only_in(&after, before), before, after }
    }

    /// A drag of the first piece that moves, or else a tap on the first that vanishes.
    fn of_piece(&self) -> Option<Gesture> {
        let (before, after) = (self.before.pieces(), self.after.pieces());
        let cell = |piece| Some(self.before.tiles_of(piece).next()?.area.corner());
        let drag = before.iter().find_map(|(&piece, old)| {
            let new = after.get(&piece).filter(|new| new.corner() != old.corner())?;
            let (x, y) = cell(piece)?;
            Some(Gesture::Drag((x, y), (x - old.x + new.x, y - old.y + new.y)))
        });
        drag.or_else(|| {
            cell(*before.keys().find(|piece| !after.contains_key(piece))?).map(Gesture::Tap)
        })
    }

    /// A drag, if tiles left one place and came to another. One that jumps may take others off.
    fn carry(&self) -> Option<Gesture> {
        fn looks(tiles: &[Tile]) -> impl Iterator<Item = &Look> {
            tiles.iter().map(|tile| &tile.look)
        }
        let landed = self.gained.first()?;
        if self.gained.len() > 1 && !looks(&self.lost).eq(looks(&self.gained)) {
            return None;
        }
        let to = landed.area.corner();
        let sources =
            self.lost.iter().filter(|tile| tile.look == landed.look).map(|tile| tile.area.corner());
        Some(Gesture::Drag(sources.max_by_key(|&(x, y)| x.abs_diff(to.0) + y.abs_diff(to.1))?, to))
    }

    /// A tap on the changed cell that is nearest the middle of all of them.
    fn middle(&self) -> Option<Gesture> {
        let cells: BTreeSet<_> =
            self.lost.iter().chain(&self.gained).flat_map(|tile| tile.area.cells()).collect();
        let (count, sum_x, sum_y) =
            cells.iter().fold((0, 0, 0), |(n, sx, sy), (x, y)| (n + 1, sx + x, sy + y));
        let spread = |&(x, y): &Cell| {
            (count * x).abs_diff(sum_x).pow(2) + (count * y).abs_diff(sum_y).pow(2)
        };
        cells.iter().copied().min_by_key(spread).map(Gesture::Tap)
    }
}
