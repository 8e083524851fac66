//! Each level's figures over all testers, and whether it stands out from its neighbours.

use std::collections::{BTreeMap, HashMap};

use levelmill_campaign::Campaign;
use serde::Serialize;

use super::log::{Attempt, End, Tester};
use crate::outline::track;

/// How many played levels on each side a level is compared with, and how many it takes in all.
const NEIGHBOURS: usize = 3;
const FEWEST_NEIGHBOURS: usize = 2;
/// A level stands out at this many times the expected time, or this share of it, and only by so
/// many seconds.
const FACTOR: f64 = 2.5;
const LEAST_SECONDS: f64 = 10.0;
/// A level that was looked at for this long counts as played, even with no move.
const LOOKING_SECONDS: f64 = 5.0;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Figures {
    pub number: u32,
    pub id: String,
    pub chapter: String,
    pub depth: u32,
    pub players: usize,
    pub solved: usize,
    pub gave_up: usize,
    /// The testers whose log ends here, with levels left that they never solved.
    pub quit: usize,
    /// Medians over its players, each up to their first win; `moves` is that of the win.
    pub seconds: f64,
    pub moves: Option<f64>,
    /// At the pace of its neighbours on its track.
    #[serde(rename = "expected")]
    pub expected_seconds: Option<f64>,
    /// Means over its players.
    pub undos: f64,
    pub restarts: f64,
    pub hints: f64,
    pub rating: Option<f64>,
    /// `spike`, `easy` and `quit`.
    pub flags: Vec<&'static str>,
    pub notes: Vec<String>,
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(values[last / 2].midpoint(values[last.div_ceil(2)]))
}

fn mean(values: impl Iterator<Item = u32>) -> Option<f64> {
    let (count, sum) =
        values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + f64::from(value)));
    (count > 0.0).then(|| tenths(sum / count))
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// A level that was only passed through was not played.
fn is_play(attempt: &&Attempt) -> bool {
    attempt.steps > 0
        || attempt.seconds >= LOOKING_SECONDS
        || attempt.end != End::Left
        || attempt.rating.is_some()
        || !attempt.note.is_empty()
}

pub fn of(campaign: &Campaign, testers: &[Tester]) -> Vec<Figures> {
    let levels = Vec::from_iter(campaign.levels());
    // For each level, each of its players' attempts.
    let (mut plays, mut quits) = (BTreeMap::<usize, Vec<Vec<&Attempt>>>::new(), HashMap::new());
    for tester in testers {
        let mut own: BTreeMap<usize, Vec<&Attempt>> = BTreeMap::new();
        tester
            .attempts
            .iter()
            .filter(is_play)
            .for_each(|it| own.entry(it.level).or_default().push(it));
        let is_won =
            |level| own.get(&level).is_some_and(|all| all.iter().any(|it| it.end == End::Solved));
        if let Some(last) =
            tester.attempts.iter().rfind(is_play).filter(|_| !is_won(levels.len() - 1))
        {
            *quits.entry(last.level).or_insert(0) += 1;
        }
        own.into_iter()
            .for_each(|(level, attempts)| plays.entry(level).or_default().push(attempts));
    }
    let (mut all, mut tracks) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for (position, players) in plays {
        let (chapter, level) = levels[position];
        tracks.entry(track(chapter)).or_default().push((all.len(), level.breather));
        let (number, id, chapter, depth) =
            (level.number, level.id.clone(), chapter.name.clone(), level.depth);
        let quit = quits.get(&position).copied().unwrap_or(0);
        all.push(Figures { number, id, chapter, depth, quit, ..count(&players) });
    }
    for track in tracks.values() {
        for (place, &(at, is_breather)) in track.iter().enumerate() {
            let near =
                &track[place.saturating_sub(NEIGHBOURS)..track.len().min(place + NEIGHBOURS + 1)];
            let near = Vec::from_iter(
                near.iter().filter(|(other, _)| *other != at).map(|&(other, _)| all[other].clone()),
            );
            all[at].compare(&near, is_breather);
        }
    }
    all
}

fn count(players: &[Vec<&Attempt>]) -> Figures {
    let win = |attempts: &[&Attempt]| attempts.iter().position(|it| it.end == End::Solved);
    let tries = || players.iter().map(|all| &all[..win(all).map_or(all.len(), |at| at + 1)]);
    let each = |part: fn(&Attempt) -> u32| {
        mean(tries().map(|all| all.iter().map(|it| part(it)).sum())).unwrap_or(0.0)
    };
    let wins = || players.iter().filter_map(|all| Some(all[win(all)?]));
    let has_given_up =
        |all: &&Vec<&Attempt>| win(all).is_none() && all.iter().any(|it| it.end == End::GaveUp);
    Figures {
        players: players.len(),
        solved: wins().count(),
        gave_up: players.iter().filter(has_given_up).count(),
        seconds: median(tries().map(|all| all.iter().map(|it| it.seconds).sum()))
            .map_or(0.0, tenths),
        moves: median(wins().map(|it| it.moves.into())),
        undos: each(|it| it.undos),
        restarts: each(|it| it.restarts),
        hints: each(|it| it.hints),
        rating: mean(players.iter().filter_map(|all| all.iter().rev().find_map(|it| it.rating))),
        notes: players
            .iter()
            .flatten()
            .map(|it| it.note.clone())
            .filter(|it| !it.is_empty())
            .collect(),
        ..Figures::default()
    }
}

impl Figures {
    fn solved_share(&self) -> f64 {
        self.solved as f64 / self.players as f64
    }

    fn compare(&mut self, near: &[Self], is_breather: bool) {
        let paces = near.iter().map(|other| other.seconds / f64::from(other.depth.max(1)));
        let pace = median(paces).filter(|_| near.len() >= FEWEST_NEIGHBOURS);
        self.expected_seconds = pace.map(|pace| tenths(pace * f64::from(self.depth.max(1))));
        if let Some(expected) = self.expected_seconds {
            let stands_out =
                |long: f64, short: f64| long >= FACTOR * short && long - short >= LEAST_SECONDS;
            let usual = median(near.iter().map(Self::solved_share)).unwrap_or(0.0);
            let is_wall = self.solved_share() <= 0.5 && usual >= 0.8 && self.gave_up > 0;
            let is_clean = self.solved == self.players && self.hints == 0.0 && !is_breather;
            self.flags.extend((is_wall || stands_out(self.seconds, expected)).then_some("spike"));
            self.flags.extend((is_clean && stands_out(expected, self.seconds)).then_some("easy"));
        }
        self.flags.extend((self.quit > 0).then_some("quit"));
    }
}
