mod engines;
mod replays;
