//! Keeping a process within its memory budget, by running fewer searches at once or declining one.
//!
//! What counts is the process's resident size, so a game's own allocations count too. A search is
//! only ever run whole or not at all, so no answer depends on the budget.
//!
//! This crate is internal to levelmill and has no stable interface.

mod allowance;
mod gate;
mod size;
mod system;

use std::{
    fmt,
    sync::{Arc, LazyLock, OnceLock},
};

use levelmill_kit::budget::CancelToken;

use self::gate::Gate;
pub use self::size::Size;

static BUDGET: OnceLock<Size> = OnceLock::new();
static GATE: LazyLock<Gate> = LazyLock::new(|| Gate::new(budget(), system::resident));

/// Why a search gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stopped {
    Cancelled,
    /// It outgrew the budget even by itself.
    NoRoom,
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cancelled => f.write_str("its search was stopped before it ended"),
            Self::NoRoom => {
                write!(f, "its search needs more than {} of memory (--memory)", budget())
            }
        }
    }
}

/// It counts only before the first search.
pub fn set_budget(budget: Size) {
    BUDGET.get_or_init(|| budget);
}

/// Unless it was set, three quarters of what the process is allowed.
pub fn budget() -> Size {
    *BUDGET.get_or_init(|| Size(allowance::of_this_process() / 4 * 3))
}

/// Runs a search on this thread. It may have to wait for room, or give way to older ones and begin
/// again. It must not call this function itself.
pub fn run<T>(token: &Arc<CancelToken>, search: impl FnMut() -> T) -> Result<T, Stopped> {
    GATE.run(token, search)
}
