//! Drawing and playing a puzzle of any family.

mod seam;

pub use self::seam::{Accent, Control, Gesture, Play};
use crate::family::{Family, Held};

/// What can be done with a puzzle on a screen, whatever its family.
pub trait AnyPlay {
    /// The start, as a standalone SVG.
    fn picture(&self) -> String;
}

impl<F: Family + Play> AnyPlay for Held<F> {
    fn picture(&self) -> String {
        F::draw(&self.0, &F::start(&self.0), Accent::None)
    }
}
