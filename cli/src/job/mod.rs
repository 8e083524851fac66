//! A job from the designer's side, the same for `run`, `submit` and `fetch`.

mod folder;
mod follow;
mod progress;
mod submission;
mod summary;

pub use self::{
    folder::Folder,
    follow::{Fetched, Follower, fetch},
    submission::{SpecArgs, Submission},
    summary::{chapter_line, conclude, estimate, time_left},
};
