//! What a search for a solution can end in.
#![warn(missing_docs)]

/// What a search for a solution ended in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<T> {
    /// A solution, or its depth.
    Solved(T),
    /// Every reachable state was seen, and none is won.
    Unsolvable,
    /// A budget ran out. This neither passes a check nor shows that anything is impossible.
    Unknown,
}

impl<T> Verdict<T> {
    /// Changes what was found, if anything was.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Verdict<U> {
        match self {
            Self::Solved(found) => Verdict::Solved(change(found)),
            Self::Unsolvable => Verdict::Unsolvable,
            Self::Unknown => Verdict::Unknown,
        }
    }

    /// What was found.
    pub fn solved(self) -> Option<T> {
        match self {
            Self::Solved(found) => Some(found),
            _ => None,
        }
    }
}
