//! Writes a valid input of each family for each target, into the folder that it is given.

use std::{env, fs, io, path::PathBuf};

use levelmill_fuzz::{GAME, SAMPLES};
use levelmill_kit::json::to_text;

fn main() -> io::Result<()> {
    let corpus = PathBuf::from(env::args_os().nth(1).ok_or(io::Error::other("name a folder"))?);
    for (sample, number) in SAMPLES.iter().zip(0u8..) {
        let picked = |text: String| [vec![number], text.into_bytes()].concat();
        for (target, bytes) in [
            ("spec", sample.starter.clone().into_bytes()),
            ("campaign", sample.campaign.to_bytes()),
            ("puzzles", sample.puzzle().text().into()),
            ("game", GAME.into()),
            ("outcome", picked(to_text(&sample.report.outcome))),
            ("play", picked(sample.first_move())),
        ] {
            fs::create_dir_all(corpus.join(target))?;
            fs::write(corpus.join(target).join(format!("seed-{number}")), bytes)?;
        }
    }
    Ok(())
}
