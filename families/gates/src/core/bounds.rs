//! What a search that may be cut short tells of a board's depth.

use levelmill_kit::verdict::Verdict;

use super::SearchResult;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: u32,
    pub most: u32,
}

impl Bounds {
    /// Stands for a board that cannot be cleared, and as `most` for no known path.
    pub const NEVER: u32 = u32::MAX;

    pub const fn exactly(depth: u32) -> Self {
        Self { least: depth, most: depth }
    }

    pub fn of_exact(result: &SearchResult) -> Self {
        match &result.verdict {
            Verdict::Solved(path) => Self::exactly(path.len() as u32),
            Verdict::Unsolvable => Self::exactly(Self::NEVER),
            Verdict::Unknown => Self { least: result.rank, most: Self::NEVER },
        }
    }

    pub const fn is_exact(self) -> bool {
        self.least == self.most
    }

    /// Whether the two depths are sure to differ.
    pub const fn is_apart_from(self, other: Self) -> bool {
        self.most < other.least || other.most < self.least
    }
}
