//! A program built for WebAssembly: the rules of its families, for `rules.js` to call.
//!
//! `rules.js` runs `main`, writes a request into the buffer, and reads the reply from it.
#![expect(unsafe_code, reason = "an export needs `no_mangle`")]

use std::{cell::RefCell, process::ExitCode};

use levelmill_game::Game;
use levelmill_play::{Opener, Service};

thread_local! {
    static SERVICE: RefCell<Service> = RefCell::new(Service::new(Vec::new()));
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// The rules of the built-in families, and of games of your own.
#[derive(Default)]
#[must_use]
pub struct Mill {
    games: Vec<Opener>,
}

impl Mill {
    /// The built-in families alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game.
    pub fn game<G: Game>(mut self) -> Self {
        self.games.push(levelmill_game::rules::<G>());
        self
    }

    /// Makes the module ready for requests. Return its exit status from `main`.
    pub fn run(mut self) -> ExitCode {
        self.games.extend(levelmill_built_in::RULES);
        SERVICE.set(Service::new(self.games));
        ExitCode::SUCCESS
    }
}

/// Gives the buffer this length, and returns where it is.
#[unsafe(no_mangle)]
extern "C" fn levelmill_buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer by its reply, and returns the length of that.
#[unsafe(no_mangle)]
extern "C" fn levelmill_answer() -> usize {
    let request = BUFFER.take();
    let reply =
        SERVICE.with_borrow_mut(|service| service.answer(&String::from_utf8_lossy(&request)));
    let length = reply.len();
    BUFFER.set(reply.into_bytes());
    length
}
