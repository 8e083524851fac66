//! Which move a tap, a drag or a key asks for.

use levelmill_family::Input;

use super::gestures::{Binding, Bindings};
use crate::{
    Picture,
    picture::{Area, Cell},
};

/// A shorter drag, in cells, is a slip of the hand.
const LEAST_DRAG: f64 = 0.3;
/// The cosine of the widest angle between a flick and the move that it asks for.
const ALIGNED: f64 = 0.9;

impl<M> Bindings<M> {
    pub fn asked_for(&self, input: &Input) -> Option<&Binding<M>> {
        match *input {
            Input::Tap { piece, x, y } => self.tapped(self.cell(piece, [x, y])?),
            Input::SecondTap { selected, piece, x, y } => {
                let (from, to) = (self.cell(None, selected)?, self.cell(piece, [x, y])?);
                self.landing(self.drags_from(from), to).or_else(|| self.tapped(to))
            }
            Input::Swipe { from, to } => self.swiped(from, to),
            // A box that cannot move by itself may have the focus while the player walks.
            Input::Arrow { piece, dx, dy }
                if piece.is_none() || self.drags().all(|it| it.piece != piece) =>
            {
                only(self.drags().filter(|it| is_aligned(it.shift(), [dx.into(), dy.into()])))
            }
            Input::Arrow { piece, dx, dy } => {
                let own = self.drags().filter(|it| it.piece == piece);
                nearest(own.filter(|it| is_aligned(it.shift(), [dx.into(), dy.into()])), [0.0; 2])
            }
            Input::Drag { .. } | Input::Control { .. } => None,
        }
    }

    /// One point for all taps on the same thing, if a drag can start there.
    pub fn selected_by(&self, input: &Input) -> Option<[f64; 2]> {
        let (Input::Tap { piece, x, y } | Input::SecondTap { piece, x, y, .. }) = *input else {
            return None;
        };
        self.drags_from(self.cell(piece, [x, y])?)
            .next()
            .map(|binding| Area::of(binding.from).centre())
    }

    /// The cell under a point. Enter gives the middle of a piece, which an L does not cover.
    pub fn cell(&self, piece: Option<usize>, point: [f64; 2]) -> Option<Cell> {
        let [x, y] = point.map(|length| length / Picture::CELL as f64);
        let under = (x >= 0.0 && y >= 0.0).then_some((x as usize, y as usize));
        match piece {
            Some(piece) if under.and_then(|cell| self.picture.piece_at(cell)) != Some(piece) => {
                self.picture.tiles_of(piece).next().map(|tile| tile.area.corner())
            }
            _ => under,
        }
    }

    fn drags(&self) -> impl Iterator<Item = &Binding<M>> {
        self.bound.iter().filter(|binding| binding.to.is_some())
    }

    fn starts_at(&self, cell: Cell) -> impl Fn(&&Binding<M>) -> bool + use<M> {
        let piece = self.picture.piece_at(cell);
        move |binding| binding.from == cell || (piece.is_some() && binding.piece == piece)
    }

    fn drags_from(&self, cell: Cell) -> impl Iterator<Item = &Binding<M>> {
        self.drags().filter(self.starts_at(cell))
    }

    /// A tap's own move; the one move of a piece; or the one move of all that ends on an empty cell.
    fn tapped(&self, cell: Cell) -> Option<&Binding<M>> {
        let taps = || self.bound.iter().filter(|binding| binding.to.is_none());
        let tap = taps()
            .find(|binding| binding.from == cell)
            .or_else(|| only(taps().filter(self.starts_at(cell))));
        tap.or_else(|| match self.picture.piece_at(cell) {
            Some(_) => only(self.drags_from(cell)).filter(|binding| binding.onto.is_none()),
            None if self.drags_from(cell).next().is_some() => None,
            None => only(self.drags().filter(|binding| self.lands_on(binding, cell))),
        })
    }

    fn landing<'a>(
        &self,
        drags: impl Iterator<Item = &'a Binding<M>>,
        cell: Cell,
    ) -> Option<&'a Binding<M>> {
        nearest(drags.filter(|binding| self.lands_on(binding, cell)), [0.0; 2])
    }

    /// Whether a drag ends on a cell, or brings its piece onto it.
    fn lands_on(&self, binding: &Binding<M>, cell: Cell) -> bool {
        let there = self.picture.piece_at(cell);
        match (binding.onto, binding.piece, binding.to) {
            (Some(onto), ..) => there == Some(onto),
            (None, Some(piece), Some((x, y))) => {
                let back = (
                    (cell.0.wrapping_add(binding.from.0)).wrapping_sub(x),
                    (cell.1.wrapping_add(binding.from.1)).wrapping_sub(y),
                );
                there != Some(piece)
                    && self.picture.tiles_of(piece).any(|tile| tile.area.covers(back))
            }
            (.., to) => to == Some(cell),
        }
    }

    fn swiped(&self, from: [f64; 2], to: [f64; 2]) -> Option<&Binding<M>> {
        let drag = [0, 1].map(|axis| (to[axis] - from[axis]) / Picture::CELL as f64);
        let start = self.cell(None, from).filter(|_| length(drag) >= LEAST_DRAG)?;
        let is_flick = |binding: &&Binding<M>| is_aligned(binding.shift(), drag);
        if self.picture.piece_at(start).is_none() && self.drags_from(start).next().is_none() {
            return only(self.drags().filter(is_flick));
        }
        let onto = self.cell(None, to).and_then(|cell| self.picture.piece_at(cell));
        let free = || self.drags_from(start).filter(|binding| binding.onto.is_none());
        let dropped = self.drags_from(start).find(|binding| onto.is_some() && binding.onto == onto);
        // Let go nearer to its new place than to its old one, or else flicked that way.
        let placed = || nearest(free(), drag).filter(|it| apart(it.shift(), drag) < length(drag));
        dropped.or_else(placed).or_else(|| nearest(free().filter(is_flick), drag))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn nearest<'a, M>(
    bindings: impl Iterator<Item = &'a Binding<M>>,
    shift: [f64; 2],
) -> Option<&'a Binding<M>> {
    bindings.min_by(|a, b| apart(a.shift(), shift).total_cmp(&apart(b.shift(), shift)))
}

fn length([x, y]: [f64; 2]) -> f64 {
    x.hypot(y)
}

fn apart(a: [f64; 2], b: [f64; 2]) -> f64 {
    length([a[0] - b[0], a[1] - b[1]])
}

fn is_aligned(a: [f64; 2], b: [f64; 2]) -> bool {
    a[0] * b[0] + a[1] * b[1] > ALIGNED * length(a) * length(b)
}
