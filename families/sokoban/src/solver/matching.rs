//! The lower bound: the cheapest way to give every box a goal of its own.
//!
//! This is the Hungarian method. After a push only one box has to be placed again.

use std::rc::Rc;

use super::distances::{Distances, NEVER};
use crate::puzzle::Cell;

const FAR: i32 = i32::MAX / 2;
const NOBODY: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Goal {
    /// The box that has it, by its place in the list.
    owner: usize,
    price: i32,
}

/// A goal while a box looks for the cheapest chain of swaps that frees one.
#[derive(Clone, Copy)]
struct Label {
    cost: i32,
    /// The goal whose owner would move here.
    via: usize,
    settled: bool,
}

pub(super) struct Matching {
    pub distances: Rc<Distances>,
    goals: Vec<Goal>,
    trial: Vec<Goal>,
    labels: Vec<Label>,
    total: u32,
    /// The steps taken so far.
    pub work: u64,
}

impl Matching {
    pub fn new(distances: Rc<Distances>) -> Self {
        Self {
            distances,
            goals: Vec::new(),
            trial: Vec::new(),
            labels: Vec::new(),
            total: 0,
            work: 0,
        }
    }

    /// The bound for boxes on live cells, or `None` if they cannot all have a goal.
    pub fn assign(&mut self, boxes: &[Cell]) -> Option<u32> {
        if self.distances.matched == 0 {
            self.total = boxes.iter().map(|&cell| self.nearest(cell)).sum();
            return Some(self.total);
        }
        self.trial.clear();
        self.trial.resize(boxes.len(), Goal { owner: NOBODY, price: 0 });
        for moved in 0..boxes.len() {
            self.place(boxes, moved)?;
        }
        self.goals.clone_from(&self.trial);
        Some(self.cost(boxes))
    }

    /// The bound for the boxes last assigned, after one of them has left the cell `from`.
    pub fn after_push(&mut self, boxes: &[Cell], moved: usize, from: Cell) -> Option<u32> {
        if self.distances.matched == 0 {
            return Some(self.total - self.nearest(from) + self.nearest(boxes[moved]));
        }
        self.trial.clone_from(&self.goals);
        self.trial.iter_mut().find(|goal| goal.owner == moved)?.owner = NOBODY;
        self.place(boxes, moved)?;
        Some(self.cost(boxes))
    }

    fn nearest(&self, cell: Cell) -> u32 {
        self.distances.nearest[usize::from(cell)].into()
    }

    fn cost(&self, boxes: &[Cell]) -> u32 {
        let pushes =
            |(at, goal): (usize, &Goal)| self.distances.to_each_goal(boxes[goal.owner])[at];
        self.trial.iter().enumerate().map(pushes).map(u32::from).sum()
    }

    /// Gives a goal to a box that has none, by Dijkstra's search over costs less prices.
    fn place(&mut self, boxes: &[Cell], newcomer: usize) -> Option<()> {
        let (goals, labels) = (&mut self.trial, &mut self.labels);
        labels.clear();
        labels.resize(goals.len(), Label { cost: FAR, via: NOBODY, settled: false });
        let (mut mover, mut via, mut base) = (newcomer, NOBODY, 0);
        let total = loop {
            self.work += goals.len() as u64;
            let pushes = self.distances.to_each_goal(boxes[mover]);
            let (mut least, mut next) = (FAR, NOBODY);
            for (at, ((label, goal), &pushes)) in
                labels.iter_mut().zip(&*goals).zip(pushes).enumerate()
            {
                if label.settled {
                    continue;
                }
                let cost = base + i32::from(pushes) - goal.price;
                if pushes != NEVER && cost < label.cost {
                    (label.cost, label.via) = (cost, via);
                }
                if label.cost < least {
                    (least, next) = (label.cost, at);
                }
            }
            labels.get_mut(next)?.settled = true;
            (mover, via) = (goals[next].owner, next);
            if mover == NOBODY {
                break least;
            }
            base = least - i32::from(self.distances.to_each_goal(boxes[mover])[via])
                + goals[via].price;
        };
        for (goal, label) in goals.iter_mut().zip(&*labels).filter(|(_, label)| label.settled) {
            goal.price += label.cost - total;
        }
        while via != NOBODY {
            let earlier = labels[via].via;
            goals[via].owner = goals.get(earlier).map_or(newcomer, |goal| goal.owner);
            via = earlier;
        }
        Some(())
    }
}
