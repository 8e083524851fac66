//! A game's reason to refuse a puzzle or a chapter.

/// Why a puzzle or a chapter's settings are refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}`: {cause}")]
pub struct Invalid {
    pub(crate) key: &'static str,
    pub(crate) cause: String,
}

impl Invalid {
    /// `key` is the chapter key or the puzzle's field at fault, and `cause` says what is wrong.
    pub fn new(key: &'static str, cause: impl Into<String>) -> Self {
        Self { key, cause: cause.into() }
    }
}
