//! One unit of search: what it is told, how it counts its work, and what it returns.

mod climb;
mod fingerprint;
mod meter;
mod quest;
mod unit;

pub use self::{
    climb::{Climber, Height, Pace, climb},
    fingerprint::fingerprint,
    meter::{Meter, TICKS_PER_EFFORT, Watch},
    quest::{Offer, Quest},
    unit::{Candidate, DEPTH, DISAGREEMENT, Elite, Goal, Order, Outcome, Tally},
};
