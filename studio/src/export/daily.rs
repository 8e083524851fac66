//! A level for each date.
//!
//! Slots take their dates in the campaign's order, gaps included, and a slot's date depends only on
//! the slots before it.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    io::ErrorKind,
};

use jiff::{ToSpan, civil::Date};
use levelmill_campaign::{Campaign, CampaignChapter, Level};
use levelmill_kit::{
    json, limits,
    text::{count, printable},
};
use serde::{Deserialize, Serialize};

use super::{DAILY, Error, Exporter};
use crate::outline::{Section, outline};

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Serialize)]
pub struct Daily<'a> {
    pub date: String,
    weekday: &'static str,
    chapter: &'a str,
    pub level: &'a Level,
}

/// The days from the start, and which of them are taken.
struct Calendar {
    /// For each weekday, its first day that is free. Days are taken in order.
    free: [u64; 7],
    has_track: [bool; 7],
}

impl Calendar {
    fn new(first_weekday: usize) -> Self {
        let free = std::array::from_fn(|weekday| ((weekday + 7 - first_weekday) % 7) as u64);
        Self { free, has_track: [false; 7] }
    }

    /// The next day for a slot of this track. There is none once every weekday has another track.
    fn take(&mut self, track: &str) -> Option<u64> {
        let names = |weekday: &&str| {
            [*weekday, &weekday[..3]].iter().any(|name| track.trim().eq_ignore_ascii_case(name))
        };
        let own = WEEKDAYS.iter().position(names).inspect(|&it| self.has_track[it] = true);
        let open = (0..7).filter(|&weekday| !self.has_track[weekday]);
        let weekday = own.or_else(|| open.min_by_key(|&weekday| self.free[weekday]))?;
        self.free[weekday] += 7;
        Some(self.free[weekday] - 7)
    }
}

/// Each level with its day from the start, which is on this weekday. Monday is 0.
pub fn days(
    campaign: &Campaign,
    first_weekday: usize,
) -> impl Iterator<Item = (&CampaignChapter, &Level, Option<u64>)> {
    let (mut calendar, mut days) = (Calendar::new(first_weekday), Vec::new());
    for section in outline(campaign) {
        for &entry in &section.entries {
            let day = (0..entry.slots()).fold(None, |_, _| calendar.take(section.track()));
            days.extend(entry.level().map(|level| (section.chapter, level, day)));
        }
    }
    days.into_iter()
}

/// Returns the rejected levels that keep their dates, by the numbers of their replacements.
pub(super) fn write(
    campaign: &Campaign,
    all: &[Daily],
    exporter: &mut Exporter,
) -> Result<HashMap<u32, Level>, Error> {
    let (mut dailies, mut published) = (Vec::new(), HashMap::new());
    let rejected: HashMap<_, _> = campaign.rejected.iter().map(|it| (&it.id, &it.puzzle)).collect();
    for daily in all {
        let name = format!("{}.json", daily.date);
        match given(exporter, &name)? {
            None => dailies.push((name, daily)),
            Some(old) if old.id == daily.level.id => dailies.push((name, daily)),
            Some(old) if rejected.contains_key(&old.id) => {
                exporter.summary.notes.push(format!(
                    "{DAILY}/{name} keeps level {}, which was rejected since; \
                     delete the file and export again to give that date its replacement",
                    printable(&old.id)
                ));
                // The file's own may be turned.
                let (number, puzzle) =
                    (daily.level.number, rejected[&old.id].clone().unwrap_or(old.puzzle));
                published.insert(number, Level { number, puzzle, ..old });
            }
            Some(Level { id, .. }) => {
                return Err(Error::Input(format!(
                    "{DAILY}/{name} already gives its date to level {}, and this export would give \
                     it to {}; use the same --start and an edition that keeps the earlier one, \
                     or another --out, or delete the file if nobody has seen it",
                    printable(&id),
                    printable(&daily.level.id)
                )));
            }
        }
    }
    let file = |(name, daily): &(String, &Daily)| {
        Some((name.clone(), (json::to_text(daily) + "\n").into_bytes()))
    };
    exporter.each(DAILY, &dailies, file).map(|()| published)
}

/// The dates from `start`, up to `until` if there is one.
pub fn schedule<'a>(
    campaign: &'a Campaign,
    (start, until): (Date, Option<Date>),
    notes: &mut Vec<String>,
) -> Result<Vec<Daily<'a>>, String> {
    if outline(campaign).iter().map(Section::slots).sum::<u64>() > limits::LEVELS.into() {
        return Err(format!("the campaign asks for more than {} levels", limits::LEVELS));
    }
    let date = |day: u64| {
        let date = start.checked_add((day as i64).days());
        date.map_err(|_| format!("from {start}, the dates run past the year 9999"))
    };
    let first_weekday = start.weekday().to_monday_zero_offset() as usize;
    let (mut dailies, mut taken, mut undated) = (Vec::new(), BTreeSet::new(), 0);
    for (chapter, level, day) in days(campaign, first_weekday) {
        let Some(day) = day else {
            undated += 1;
            continue;
        };
        if until.is_some_and(|until| date(day).is_ok_and(|date| date > until)) {
            continue;
        }
        let (date, weekday) =
            (date(day)?.to_string(), WEEKDAYS[(first_weekday + day as usize) % 7]);
        dailies.push(Daily { date, weekday, chapter: &chapter.name, level });
        taken.insert(day);
    }
    let last = taken.last().copied().unwrap_or(0);
    if let Some(first) = (0..last).find(|day| !taken.contains(day)) {
        notes.push(format!(
            "{} up to {} got no level, from a gap or a track that ran out; the first is {}",
            count(last + 1 - taken.len() as u64, "date"),
            date(last)?,
            date(first)?
        ));
    }
    if undated > 0 {
        let levels = count(undated, "level");
        notes.push(format!("{levels} got no date, as every weekday has a track of its own"));
    }
    Ok(dailies)
}

/// The level that an earlier export gave to a date.
fn given(exporter: &Exporter, name: &str) -> Result<Option<Level>, Error> {
    #[derive(Deserialize)]
    struct Given {
        level: Level,
    }
    let path = exporter.folder.join(DAILY).join(name);
    match fs::read(&path) {
        Ok(bytes) => match serde_json::from_slice::<Given>(&bytes) {
            Ok(given) => Ok(Some(given.level)),
            Err(_) => Err(Error::Input(format!(
                "{DAILY}/{name} is there already and is no daily puzzle; move it, or use another --out"
            ))),
        },
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::Disk(format!("cannot read {}: {error}", path.display()))),
    }
}
