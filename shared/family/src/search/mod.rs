//! One unit of search: what it is asked, how it climbs, and what it returns.

mod climb;
mod context;
mod polish;
#[cfg(test)]
mod tests;
mod unit;

pub use self::{
    climb::{AnnealingSchedule, Climber, Fitness, climb},
    context::{Offer, SearchContext},
    polish::{Polisher, climb_and_polish},
    unit::{Candidate, DEPTH, Elite, Goal, LEAST_BUDGET, Outcome, Tally, WorkRequest},
};
