//! A tester's log, replayed through the rules.

use std::collections::HashMap;

use levelmill_campaign::Campaign;
use levelmill_kit::{
    json::{self, Json},
    text::{self, printable, shortened},
};
use levelmill_play::{Action, AnySession, Outlook};
use levelmill_registry::Registry;
use serde::Deserialize;

use super::{NOTE_CHARS, edition};

const FORMAT: u32 = 1;
/// A day.
const MOST_SECONDS: f64 = 86_400.0;

#[derive(Deserialize)]
struct Log {
    format: u32,
    campaign: String,
    edition: String,
    tester: String,
    #[serde(default)]
    revision: u64,
    attempts: Vec<Logged>,
}

#[derive(Deserialize)]
struct Logged {
    level: String,
    seconds: f64,
    /// Each is the moves of one action, or the name of another action.
    steps: Vec<Json>,
    end: End,
    rating: Option<u32>,
    #[serde(default)]
    note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Solved,
    GaveUp,
    Left,
}

pub struct Tester {
    pub name: String,
    /// It rises with every change to the log.
    pub revision: u64,
    /// In the order in which they were begun.
    pub attempts: Vec<Attempt>,
}

/// One visit to a level, with counts that come from its replay.
pub struct Attempt {
    /// A position among the campaign's levels.
    pub level: usize,
    pub seconds: f64,
    /// Those that stood at its end.
    pub moves: u32,
    pub steps: usize,
    pub undos: u32,
    pub restarts: u32,
    pub hints: u32,
    pub end: End,
    pub rating: Option<u32>,
    pub note: String,
}

pub fn read(bytes: &[u8], campaign: &Campaign, registry: Registry) -> Result<Tester, String> {
    let log: Log = json::parse(&text::decode(bytes)?)
        .map_err(|cause| format!("it is no play-test log: {cause}"))?;
    if log.format != FORMAT {
        return Err(format!(
            "it has format {}, and this levelmill reads format {FORMAT}",
            log.format
        ));
    } else if log.edition != edition(campaign) {
        return Err(format!(
            "it is from another edition or campaign, \"{}\"",
            shortened(&log.campaign)
        ));
    }
    let levels: HashMap<_, _> =
        campaign.levels().enumerate().map(|(at, (_, level))| (&level.id, (at, level))).collect();
    let replay = |logged: Logged| {
        let &(position, level) =
            levels.get(&logged.level).ok_or("the campaign has no such level")?;
        let session = registry.puzzle(&level.puzzle)?.play().session(level, 0);
        logged
            .replay(position, &mut *session?)
            .map_err(|cause| format!("level {}: {cause}", level.number))
    };
    // A daily site goes on showing a level that was rejected after its day.
    let is_rejected = |id: &String| campaign.rejected.iter().any(|rejected| rejected.id == *id);
    let attempts = log.attempts.into_iter().zip(1..);
    let attempts =
        attempts.filter(|(it, _)| levels.contains_key(&it.level) || !is_rejected(&it.level));
    let attempts = attempts.map(|(logged, place)| {
        replay(logged).map_err(|cause: String| format!("attempt {place}: {cause}"))
    });
    Ok(Tester {
        name: log.tester,
        revision: log.revision,
        attempts: attempts.collect::<Result<_, _>>()?,
    })
}

impl Logged {
    fn replay(self, level: usize, game: &mut dyn AnySession) -> Result<Attempt, String> {
        let Self { seconds, steps, end, rating, note, .. } = self;
        if !(0.0..=MOST_SECONDS).contains(&seconds) {
            return Err(format!("it cannot have taken {seconds} seconds"));
        } else if rating.is_some_and(|rating| !(1..=5).contains(&rating)) {
            return Err("a rating is from 1 to 5".into());
        } else if note.chars().count() > NOTE_CHARS {
            return Err(format!("a note has at most {NOTE_CHARS} characters"));
        }
        let (mut undos, mut restarts, mut hints) = (0, 0, 0);
        for (step, place) in steps.iter().zip(1..) {
            let blame = |cause| format!("step {place}: {cause}");
            let action = match step.parse::<String>().as_deref() {
                Ok("hint") => {
                    hints += 1;
                    continue;
                }
                Ok("undo" | "restart") if !game.view().can_undo => continue,
                Ok("undo") => {
                    undos += 1;
                    Action::Undo
                }
                Ok("restart") => {
                    restarts += 1;
                    Action::Restart
                }
                _ => Action::Play(step.clone()),
            };
            game.act(&action).map_err(blame)?;
            if let Some(refused) = game.view().refused {
                return Err(blame(format!("the rules refuse it: {}", refused.sentence)));
            }
        }
        let view = game.view();
        if (view.outlook == Outlook::Solved) != (end == End::Solved) {
            return Err("its moves do not end as it says".into());
        }
        let note = printable(&Vec::from_iter(note.split_whitespace()).join(" "));
        Ok(Attempt {
            level,
            seconds,
            moves: view.moves,
            steps: steps.len(),
            undos,
            restarts,
            hints,
            end,
            rating,
            note,
        })
    }
}
