//! The gRPC protocol, and what its clients have in common.
//!
//! This crate is internal to levelmill and has no stable interface. The protocol
//! itself, in `levelmill.proto`, is stable.

mod certificate;
mod client;
mod job;
mod retry;
mod web;

pub use self::{
    client::{Bearer, Link},
    generated::*,
    job::state,
    retry::{Backoff, cause_of, has_advice, is_passing},
};

mod generated {
    tonic::include_proto!("levelmill.v1");
}

/// For server reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The largest submission: a spec and the files that it names, which can be the largest campaign.
pub const SUBMIT_BYTES: usize = 514 << 20;
/// The largest message to or from a worker.
pub const WORK_BYTES: usize = 4 << 20;
