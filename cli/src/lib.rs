mod commands;
mod connection;
mod console;
mod exit;
mod families;
mod files;
mod job;
mod logging;
mod mill;
mod program;
mod signals;

pub use self::mill::Mill;
