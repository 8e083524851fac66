//! The plain rules. They look at voxels one by one, and share nothing with the core.

use std::fmt;

use levelmill_family::{Rules, Step};
use levelmill_kit::text::count;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    Interlock,
    moves::{Group, Move},
    puzzle::{MOST_PIECES, Puzzle},
    space::{Direction, Point, minus, plus},
};

/// Sliding the pieces in turn can move a whole puzzle without end. This bounds its offsets.
const FARTHEST: i32 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct State {
    /// How far each piece has slid.
    pub offsets: Vec<Point>,
    /// In the order in which they came off. Pieces of different parts never meet again.
    pub parts: Vec<Part>,
}

/// Pieces that have not been separated from one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Part {
    pub pieces: Group,
    /// The direction in which it was removed; none for what stayed.
    pub left_by: Option<Direction>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoSuchPiece(u8),
    NoMove,
    Apart,
    WholePart(Group),
    Blocked(Collision),
}

/// The first collision of a slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Collision {
    /// The voxels that the group can go before it.
    pub room: i32,
    pub piece: usize,
    pub by: usize,
}

impl State {
    /// Every voxel of some pieces where it now is, with its piece.
    pub fn voxels(&self, puzzle: &Puzzle, group: Group) -> Vec<(Point, usize)> {
        let placed = |piece: usize| {
            puzzle.pieces()[piece].points().map(move |at| (plus(at, self.offsets[piece]), piece))
        };
        group.pieces().flat_map(placed).collect()
    }

    fn slid(&self, group: Group, shift: Point) -> Self {
        let mut next = self.clone();
        for piece in group.pieces() {
            next.offsets[piece] = plus(next.offsets[piece], shift);
        }
        next
    }

    fn without(&self, part: usize, group: Group, direction: Direction) -> Self {
        let mut next = self.clone();
        next.parts[part].pieces = self.parts[part].pieces - group;
        next.parts.push(Part { pieces: group, left_by: Some(direction) });
        next
    }
}

/// For each piece of a part, the others that it faces in one direction, nearest first.
pub struct Gaps(Vec<Collision>);

impl Gaps {
    pub fn new(puzzle: &Puzzle, state: &State, part: Group, direction: Direction) -> Self {
        let (axis, sign) = (direction.axis(), if direction.is_rising() { 1 } else { -1 });
        let in_lane = |(at, piece): (Point, usize)| {
            ([at[(axis + 1) % 3], at[(axis + 2) % 3]], sign * at[axis], piece)
        };
        let mut voxels: Vec<_> = state.voxels(puzzle, part).into_iter().map(in_lane).collect();
        voxels.sort_unstable();
        let mut rooms = [[i32::MAX; MOST_PIECES]; MOST_PIECES];
        for (&(lane, behind, piece), &(next_lane, ahead, by)) in voxels.iter().zip(&voxels[1..]) {
            if lane == next_lane && piece != by {
                rooms[piece][by] = rooms[piece][by].min(ahead - behind - 1);
            }
        }
        let pairs = part.pieces().flat_map(|piece| part.pieces().map(move |by| (piece, by)));
        let mut collisions: Vec<_> = pairs
            .map(|(piece, by)| Collision { room: rooms[piece][by], piece, by })
            .filter(|collision| collision.room < i32::MAX)
            .collect();
        collisions.sort_by_key(|collision| collision.room);
        Self(collisions)
    }

    /// What stops a group; nothing if it can slide for ever.
    pub fn collision(&self, group: Group) -> Option<Collision> {
        self.0.iter().copied().find(|b| group.contains(b.piece) && !group.contains(b.by))
    }
}

/// The group that a move names.
pub fn group_of(puzzle: &Puzzle, chosen: &Move) -> Result<Group, Refusal> {
    let piece = |&digit: &u8| match usize::from(digit).checked_sub(1) {
        Some(piece) if piece < puzzle.pieces().len() => Ok(piece),
        _ => Err(Refusal::NoSuchPiece(digit)),
    };
    chosen.pieces.iter().map(piece).collect()
}

impl Rules for Interlock {
    type Puzzle = Puzzle;
    type State = State;
    type Move = Move;
    type Solution = Vec<Move>;
    type Refusal = Refusal;

    fn start(puzzle: &Puzzle) -> State {
        State {
            offsets: vec![[0; 3]; puzzle.pieces().len()],
            parts: vec![Part { pieces: puzzle.everything(), left_by: None }],
        }
    }

    fn apply(puzzle: &Puzzle, state: &State, chosen: &Move) -> Result<Step<State>, Refusal> {
        let group = group_of(puzzle, chosen)?;
        if group.len() == 0 || chosen.distance == Some(0) {
            return Err(Refusal::NoMove);
        }
        let holds_group = |part: &Part| (group - part.pieces).len() == 0;
        let part = state.parts.iter().position(holds_group).ok_or(Refusal::Apart)?;
        let pieces = state.parts[part].pieces;
        if group == pieces {
            return Err(Refusal::WholePart(group));
        }
        let cost = u32::from(!Self::is_goal(puzzle, state));
        let collision = Gaps::new(puzzle, state, pieces, chosen.direction).collision(group);
        match (collision, chosen.distance.map(i32::from)) {
            (None, _) => {
                let mut step = Step::new(state.without(part, group, chosen.direction), cost);
                step.events.push(format!("{group} came out"));
                Ok(step)
            }
            (Some(collision), Some(distance)) if distance <= collision.room => {
                Ok(Step::new(state.slid(group, chosen.direction.times(distance)), cost))
            }
            (Some(collision), _) => Err(Refusal::Blocked(collision)),
        }
    }

    fn is_solved(puzzle: &Puzzle, state: &State) -> bool {
        state.parts.len() == puzzle.pieces().len()
    }

    fn is_goal(_: &Puzzle, state: &State) -> bool {
        state.parts.len() > 1
    }

    fn geometry(puzzle: &Puzzle, state: &State) -> Result<(), String> {
        let is_far = |offset: &Point| offset.iter().any(|c| c.abs() > FARTHEST);
        if let Some(piece) = state.offsets.iter().position(is_far) {
            return Err(format!("piece {} is off the board", piece + 1));
        }
        for part in &state.parts {
            let mut owners = FxHashMap::default();
            for (at, piece) in state.voxels(puzzle, part.pieces) {
                if let Some(other) = owners.insert(at, piece) {
                    return Err(format!(
                        "{} share the voxel {at:?}",
                        Group::from_iter([other, piece])
                    ));
                }
            }
        }
        Ok(())
    }

    fn moves_of(solution: &Vec<Move>) -> Vec<Move> {
        solution.clone()
    }

    fn neighbours(puzzle: &Puzzle, state: &State) -> Vec<State> {
        let mut neighbours = Vec::new();
        for (index, part) in state.parts.iter().enumerate() {
            // Sliding a group is sliding the rest the opposite way, so three directions do.
            for direction in Direction::ALL.into_iter().filter(|it| it.is_rising()) {
                let gaps = Gaps::new(puzzle, state, part.pieces, direction);
                for group in part.pieces.subgroups() {
                    match gaps.collision(group) {
                        None => neighbours.push(state.without(index, group, direction)),
                        Some(collision) => neighbours.extend(
                            (1..=collision.room).map(|far| state.slid(group, direction.times(far))),
                        ),
                    }
                }
            }
        }
        neighbours.iter().map(|next| Self::normalise(puzzle, next)).collect()
    }

    fn normalise(_: &Puzzle, state: &State) -> State {
        state.parts.iter().fold(state.clone(), |normalised, part| {
            normalised.slid(part.pieces, minus([0; 3], state.offsets[part.pieces.first()]))
        })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchPiece(digit) => write!(f, "there is no piece {digit}"),
            Self::NoMove => f.write_str("a move slides at least one piece by at least one voxel"),
            Self::Apart => f.write_str("those pieces have already been separated"),
            Self::WholePart(group) => write!(f, "nothing is left for {group} to slide against"),
            Self::Blocked(Collision { room, piece, by }) => {
                write!(f, "piece {} is in the way of piece {}", by + 1, piece + 1)?;
                match room {
                    0 => Ok(()),
                    _ => write!(f, " after {}", count(*room, "voxel")),
                }
            }
        }
    }
}

impl levelmill_family::Refusal for Refusal {
    fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchPiece(_) => "no_such_piece",
            Self::NoMove => "no_move",
            Self::Apart => "apart",
            Self::WholePart(_) => "whole_part",
            Self::Blocked(_) => "blocked",
        }
    }
}
