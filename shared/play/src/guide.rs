//! Knows how far a state is from the end, and a path there.

use levelmill_campaign::Level;
use levelmill_family::{Family, Play};
use levelmill_kit::verdict::Verdict;
use rustc_hash::FxHashMap;

use crate::Outlook;

/// A move is judged while the player waits, so its search is kept short. A hint may take longer.
const MOST_STATES_TO_JUDGE: u64 = 400_000;
/// Past this many states, the guide forgets them and starts again.
const MOST_REMEMBERED: usize = 100_000;

pub(crate) struct Guide<F: Play> {
    /// By normalised state.
    outlooks: FxHashMap<F::State, Outlook>,
    /// The last solution found, with the state before each move, so that hints keep to one solution.
    course: Vec<(F::State, F::Move)>,
    /// Where the level's own depth is not proven, neither is any path that the family finds in it.
    proven: bool,
    max_states: u64,
}

impl<F: Family + Play> Guide<F> {
    pub fn new(puzzle: &F::Puzzle, witness: &[F::Move], level: &Level, max_states: u64) -> Self {
        let Level { depth, proven, .. } = *level;
        let mut guide =
            Self { outlooks: FxHashMap::default(), course: Vec::new(), proven, max_states };
        // Without a witness, the level's word is taken for it.
        let outlook = if proven { Outlook::Exactly(depth) } else { Outlook::AtMost(depth) };
        guide.outlooks.insert(F::normalise(puzzle, &F::start(puzzle)), outlook);
        guide.follow(puzzle, F::start(puzzle), witness);
        guide
    }

    /// What is known without a search.
    pub fn recall(&self, puzzle: &F::Puzzle, state: &F::State) -> Option<Outlook> {
        if F::is_solved(puzzle, state) {
            return Some(Outlook::Solved);
        }
        self.outlooks.get(&F::normalise(puzzle, state)).copied()
    }

    pub fn judge(&mut self, puzzle: &F::Puzzle, state: &F::State) -> Outlook {
        let max_states = self.max_states.min(MOST_STATES_TO_JUDGE);
        self.recall(puzzle, state).unwrap_or_else(|| self.search(puzzle, state, max_states))
    }

    /// The best path that can be found from a state; empty if there is none.
    pub fn path(&mut self, puzzle: &F::Puzzle, state: &F::State) -> Vec<F::Move> {
        let is_on_course = self.course.iter().any(|(on, _)| on == state);
        let is_over = matches!(self.recall(puzzle, state), Some(Outlook::Solved | Outlook::Lost));
        if !is_on_course && !is_over {
            self.search(puzzle, state, self.max_states.max(F::ABOUT.solve_states));
        }
        let from = self.course.iter().rposition(|(on, _)| on == state);
        let ahead = &self.course[from.unwrap_or(self.course.len())..];
        ahead.iter().map(|(_, chosen)| chosen.clone()).collect()
    }

    fn search(&mut self, puzzle: &F::Puzzle, state: &F::State, max_states: u64) -> Outlook {
        if self.max_states == 0 {
            return Outlook::Unknown;
        }
        if self.outlooks.len() > MOST_REMEMBERED {
            self.outlooks.clear();
        }
        let outlook = match (F::ENGINE.solve_from)(puzzle, state, max_states) {
            Verdict::Solved(path) => self.follow(puzzle, state.clone(), &path),
            Verdict::Unsolvable => Outlook::Lost,
            Verdict::Unknown => Outlook::Unknown,
        };
        self.outlooks.insert(F::normalise(puzzle, state), outlook);
        outlook
    }

    /// Records the distances along a path, and gives the first. Any tail of a shortest path is one too.
    fn follow(&mut self, puzzle: &F::Puzzle, mut state: F::State, path: &[F::Move]) -> Outlook {
        let (mut course, mut costs) = (Vec::new(), Vec::new());
        for chosen in path {
            let Ok(step) = F::apply(puzzle, &state, chosen) else { return Outlook::Unknown };
            course.push((std::mem::replace(&mut state, step.state), chosen.clone()));
            costs.push(step.cost);
        }
        let (mut left, mut outlook) = (0, Outlook::Unknown);
        for ((state, _), cost) in course.iter().zip(costs).rev() {
            left += cost;
            outlook = if self.proven { Outlook::Exactly(left) } else { Outlook::AtMost(left) };
            self.outlooks.insert(F::normalise(puzzle, state), outlook);
        }
        self.course = course;
        outlook
    }
}

impl Outlook {
    /// The fewest moves that are left, where that is known.
    pub(crate) fn distance(self) -> Option<u32> {
        match self {
            Self::Solved => Some(0),
            Self::Exactly(left) => Some(left),
            _ => None,
        }
    }
}
