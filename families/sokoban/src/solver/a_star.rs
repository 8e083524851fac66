//! A* itself. A state that is reached again by a shorter path is expanded again.

use std::collections::BTreeMap;

use levelmill_kit::{grid::Direction, verdict::Verdict, watch};

use super::{
    board::{BOX, Board, REGION},
    corral::Corrals,
    distances::DistanceCache,
    matching::Matching,
    table::KeyTable,
};
use crate::{
    puzzle::{Cell, DIRECTIONS, Push, Puzzle},
    rules::State,
    stats::{Link, SolutionStats},
};

/// The work allowed for each state, on average. On huge boards this runs out before `max_states`.
const WORK_PER_STATE: u64 = 1_500;
const LEAST_WORK: u64 = 20_000_000;
/// The most memory for stored keys, which matters for levels with very many boxes.
const MOST_KEY_BYTES: u64 = 1 << 30;
/// The bound of a state whose boxes cannot all have a goal.
const LOST: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    push: Push,
    depth: u32,
    bound: u32,
}

pub(super) struct AStar<'a> {
    board: Board,
    distances: DistanceCache<'a>,
    frozen: Vec<Cell>,
    matching: Matching,
    corrals: Corrals,
    /// A key is the boxes in rising order, and then the corner of the player's region.
    table: KeyTable,
    key: Vec<Cell>,
    nodes: Vec<Node>,
    /// Nodes by depth plus bound, and then by bound.
    open: BTreeMap<(u32, u32), Vec<u32>>,
    most_states: usize,
    most_work: u64,
}

impl<'a> AStar<'a> {
    pub fn new(puzzle: &'a Puzzle, max_states: u64) -> Self {
        let distances = DistanceCache::new(puzzle);
        let length = puzzle.boxes().len() + 1;
        let most_states = max_states.min(MOST_KEY_BYTES / (2 * length as u64));
        Self {
            board: Board::new(puzzle, &distances.plain.nearest),
            matching: Matching::new(distances.plain.clone()),
            distances,
            frozen: Vec::new(),
            corrals: Corrals::default(),
            table: KeyTable::new(length),
            key: Vec::new(),
            nodes: Vec::new(),
            open: BTreeMap::new(),
            most_states: most_states as usize,
            most_work: most_states * WORK_PER_STATE + LEAST_WORK,
        }
    }

    pub fn shortest(mut self, start: &State) -> Verdict<Vec<Push>> {
        self.run(start, false).map(|mut number| {
            let mut pushes = Vec::new();
            while number != 0 {
                pushes.push(self.nodes[number as usize].push);
                number = self.nodes[number as usize].parent;
            }
            pushes.reverse();
            pushes
        })
    }

    pub fn all_shortest(mut self, start: &State) -> Verdict<SolutionStats> {
        self.run(start, true).map(|solved| {
            let depth = self.nodes[solved as usize].depth;
            let useful = |node: &Node| node.depth.saturating_add(node.bound) <= depth;
            let mut layers = vec![Vec::new(); depth as usize + 1];
            for (number, node) in (0..).zip(&self.nodes) {
                watch::pulse_at(number as usize);
                if useful(node) {
                    layers[node.depth as usize].push(number);
                }
            }
            let (mut links, mut pushes) = (Vec::new(), Vec::new());
            for before in layers.into_iter().flatten() {
                let node = self.nodes[before as usize];
                self.load(before, &mut pushes);
                for &push in &pushes {
                    let found = self.try_push(push, |search, _| search.table.find(&search.key));
                    let Some(after) = found.flatten() else { continue };
                    let next = &self.nodes[after as usize];
                    if next.depth == node.depth + 1 && useful(next) {
                        links.push(Link {
                            before,
                            after,
                            push,
                            to: self.board.beside(push.from, push.direction),
                        });
                    }
                }
            }
            SolutionStats::with_alternatives(&links, self.nodes.len(), |node| {
                self.nodes[node as usize].bound == 0
            })
        })
    }

    /// Finds a nearest solved node. To `exhaust` is to see every state of every shortest path.
    fn run(&mut self, start: &State, exhaust: bool) -> Verdict<u32> {
        if self.begin(start).is_none() {
            return Verdict::Unsolvable;
        }
        let (mut pushes, mut solved) = (Vec::new(), None);
        while let Some(mut entry) = self.open.first_entry() {
            let (total, bound) = *entry.key();
            let Some(number) = entry.get_mut().pop() else {
                entry.remove();
                continue;
            };
            let depth = self.nodes[number as usize].depth;
            match solved {
                Some((_, least)) if total > least => break,
                _ if depth + bound != total => continue,
                _ if bound == 0 && !exhaust => return Verdict::Solved(number),
                _ if bound == 0 => solved = Some((number, total)),
                _ => {
                    self.load(number, &mut pushes);
                    if !exhaust {
                        self.corrals.narrow(&mut self.board, &mut pushes);
                    }
                    if self.expand(number, &pushes).is_none() {
                        return Verdict::Unknown;
                    }
                }
            }
        }
        solved.map_or(Verdict::Unsolvable, |(number, _)| Verdict::Solved(number))
    }

    /// Enters the start, unless it is plainly lost.
    fn begin(&mut self, start: &State) -> Option<()> {
        let board = &mut self.board;
        board.set_boxes(&start.boxes);
        if start.boxes.iter().any(|&cell| !board.is_live(cell) || board.is_stuck(cell)) {
            return None;
        }
        let corner = board.set_player(start.player);
        self.write_key(corner);
        let bound = self.assign()?;
        self.table.add(&self.key);
        let push = Push { from: start.player, direction: Direction::Up };
        self.nodes.push(Node { parent: 0, push, depth: 0, bound });
        self.open.insert((bound, bound), vec![0]);
        Some(())
    }

    /// Puts a state on the board, and lists its pushes onto live cells.
    fn load(&mut self, number: u32, pushes: &mut Vec<Push>) {
        watch::pulse();
        let (board, key) = (&mut self.board, self.table.key(number));
        board.set_boxes(&key[..key.len() - 1]);
        board.set_player(key[key.len() - 1]);
        pushes.clear();
        for &from in &board.boxes {
            for direction in DIRECTIONS {
                let (stance, to) =
                    (board.beside(from, direction.opposite()), board.beside(from, direction));
                if board.has(stance, REGION) && board.is_live(to) && !board.has(to, BOX) {
                    pushes.push(Push { from, direction });
                }
            }
        }
    }

    /// Makes a push, looks at the state and its key unless it is jammed, and takes the push back.
    fn try_push<T>(&mut self, push: Push, look: impl FnOnce(&mut Self, usize) -> T) -> Option<T> {
        let moved = self.board.boxes.binary_search(&push.from).ok()?;
        let to = self.board.beside(push.from, push.direction);
        self.board.move_box(moved, to);
        let seen = (!self.board.jams(to)).then(|| {
            let corner = self.board.corner_after_push(push.from, to);
            self.write_key(corner);
            look(self, moved)
        });
        self.board.move_box(moved, push.from);
        seen
    }

    fn write_key(&mut self, corner: Cell) {
        self.key.clone_from(&self.board.boxes);
        self.key.sort_unstable();
        self.key.push(corner);
        self.board.work += self.key.len() as u64;
    }

    /// Matches the boxes on the board to goals, with the frozen ones as walls.
    fn assign(&mut self) -> Option<u32> {
        self.board.frozen_home(&mut self.frozen);
        self.matching.distances = self.distances.around(&self.frozen);
        self.matching.assign(&self.board.boxes)
    }

    /// `None` when the budget has run out.
    fn expand(&mut self, parent: u32, pushes: &[Push]) -> Option<()> {
        let depth = self.nodes[parent as usize].depth + 1;
        let mut assigned = false;
        for &push in pushes {
            let Some((known, moved)) =
                self.try_push(push, |search, moved| (search.table.find(&search.key), moved))
            else {
                continue;
            };
            let number = match known {
                Some(number) if self.nodes[number as usize].depth <= depth => continue,
                Some(number) => number,
                None if self.nodes.len() >= self.most_states => return None,
                None => {
                    if !std::mem::replace(&mut assigned, true) && self.assign().is_none() {
                        break;
                    }
                    self.board.boxes[moved] = self.board.beside(push.from, push.direction);
                    let bound = self.matching.after_push(&self.board.boxes, moved, push.from);
                    self.board.boxes[moved] = push.from;
                    self.nodes.push(Node { parent, push, depth, bound: bound.unwrap_or(LOST) });
                    self.table.add(&self.key)
                }
            };
            let bound = self.nodes[number as usize].bound;
            self.nodes[number as usize] = Node { parent, push, depth, bound };
            if bound != LOST {
                self.open.entry((depth + bound, bound)).or_default().push(number);
            }
        }
        (self.board.work + self.matching.work <= self.most_work).then_some(())
    }
}
