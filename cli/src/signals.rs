//! Ctrl-C and SIGTERM, as a request to stop.

use levelmill_worker::Stop;
use tokio::sync::watch;

use crate::exit::{Exit, Failure, Result};

/// The first Ctrl-C says [`Stop::Soon`]; the second, or SIGTERM, says [`Stop::Now`]. Any signal
/// after that ends the process.
pub fn listen() -> Result<watch::Receiver<Stop>> {
    let mut signals = Signals::new()
        .map_err(|error| Failure::surroundings(format!("cannot listen for signals: {error}")))?;
    let (sender, receiver) = watch::channel(Stop::No);
    tokio::spawn(async move {
        if signals.next().await == Stop::Soon {
            sender.send_replace(Stop::Soon);
            signals.next().await;
        }
        sender.send_replace(Stop::Now);
        signals.next().await;
        std::process::exit(Exit::Incomplete as i32);
    });
    Ok(receiver)
}

/// Waits for either kind of stop.
pub async fn stopped(mut stop: watch::Receiver<Stop>) {
    // An error means that the runtime is ending, which is a stop too.
    _ = stop.wait_for(|stop| *stop != Stop::No).await;
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) -> Stop {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => Stop::Soon,
            _ = terminate.recv() => Stop::Now,
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) -> Stop {
        self.0.recv().await;
        Stop::Soon
    }
}
