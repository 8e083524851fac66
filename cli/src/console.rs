//! Standard output and standard error. A reader that has gone away (`| head`) is no error.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
};

use crate::exit::{Failure, Result};

/// Prints a result and a line end. Returns whether anybody is still reading.
pub fn say(text: impl Display) -> Result<bool> {
    match io::stdout().write_all(format!("{text}\n").as_bytes()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        Err(error) => {
            Err(Failure::surroundings(format!("cannot write to standard output: {error}")))
        }
    }
}

/// Prints progress or an error.
pub fn note(text: impl Display) {
    // With standard error gone, there is nowhere to say so.
    _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}
