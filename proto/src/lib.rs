//! The gRPC protocol, and what its clients have in common.
//!
//! This crate is internal to the `levelmill` binary and has no stable interface. The protocol
//! itself, in `levelmill.proto`, is stable.

mod client;
mod retry;

pub use self::{
    client::{Bearer, Link},
    generated::*,
    retry::{Backoff, cause_of, is_passing},
};

mod generated {
    tonic::include_proto!("levelmill.v1");
}

/// For server reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The largest submission: a spec and the files that it names.
pub const SUBMIT_BYTES: usize = 128 << 20;
/// The largest message to or from a worker.
pub const WORK_BYTES: usize = 4 << 20;

/// The values of [`JobStatus::state`].
pub mod state {
    pub const RUNNING: &str = "running";
    pub const FINISHED: &str = "finished";
    pub const OUT_OF_TIME: &str = "out_of_time";
    pub const CANCELLED: &str = "cancelled";
    pub const DAMAGED: &str = "damaged";
}
