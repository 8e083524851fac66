//! Exit statuses, and the errors that lead to them.

use std::fmt::{self, Display};

use levelmill_coordinator::store::StoreError;
use levelmill_kit::text::printable;
use levelmill_spec::SpecError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
    Incomplete = 3,
    /// The network, the store, the disk or a refused token.
    Surroundings = 4,
}

pub type Result<T = Exit> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    message: String,
}

impl Failure {
    pub fn input(cause: impl Display) -> Self {
        Self::new(Exit::BadInput, cause)
    }

    pub fn surroundings(cause: impl Display) -> Self {
        Self::new(Exit::Surroundings, cause)
    }

    fn new(exit: Exit, cause: impl Display) -> Self {
        let lines: Vec<_> = cause.to_string().lines().map(printable).collect();
        Self { exit, message: lines.join("\n") }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", self.message.strip_prefix("error: ").unwrap_or(&self.message))
    }
}

impl From<SpecError> for Failure {
    fn from(error: SpecError) -> Self {
        Self::input(error)
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::surroundings(error)
    }
}
