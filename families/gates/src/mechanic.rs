//! The mechanics that a chapter can introduce.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::puzzle::Setup;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Mechanic {
    #[serde(alias = "keys", alias = "lock", alias = "locks", alias = "locked_gate")]
    Key,
    Ice,
    #[serde(alias = "generators", alias = "queue")]
    Generator,
    #[serde(alias = "cycling", alias = "cycling_gates")]
    CyclingGate,
    #[serde(alias = "timed", alias = "timed_gates")]
    TimedGate,
}

impl Mechanic {
    pub const ALL: [Self; 5] =
        [Self::Key, Self::Ice, Self::Generator, Self::CyclingGate, Self::TimedGate];
    /// Those that can make a level longer without making it harder.
    pub const PADDING: [Self; 4] = [Self::Key, Self::Ice, Self::CyclingGate, Self::TimedGate];

    /// The chapter key that counts it.
    pub const fn key(self) -> &'static str {
        ["locks", "ice", "generators", "cycling_gates", "timed_gates"][self as usize]
    }

    pub const fn noun(self) -> &'static str {
        ["locks", "ice", "queues", "cycling", "timers"][self as usize]
    }

    /// For a player.
    pub const fn help(self) -> &'static str {
        match self {
            Self::Key => {
                "A padlocked gate opens for good once its key has left: the brick that has the padlock's letter."
            }
            Self::Ice => {
                "An iced brick cannot move. Each brick that is stopped by it breaks one layer, and ❄ counts those left."
            }
            Self::Generator => {
                "The bricks under the board wait their turn. After each move, the next appears on its dashed spot if that is clear."
            }
            Self::CyclingGate => {
                "A gate with a row of colours beside it takes the next colour after every move. The ring marks this move's."
            }
            Self::TimedGate => {
                "A gate with crosses in the row beside it is shut on those moves. The ring marks this move, and there is no passing."
            }
        }
    }

    pub fn count(self, setup: &Setup) -> usize {
        let gates = setup.gates.iter();
        match self {
            Self::Key => gates.filter(|gate| gate.key.is_some()).count(),
            Self::Ice => setup.all_bricks().filter(|brick| brick.ice > 0).count(),
            Self::Generator => setup.generators.len(),
            Self::CyclingGate => gates.filter(|gate| gate.is_cycling()).count(),
            Self::TimedGate => gates.filter(|gate| gate.timer.is_some()).count(),
        }
    }
}
