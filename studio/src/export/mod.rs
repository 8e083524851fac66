//! A campaign as files for a game, a spreadsheet or another tool.

mod daily;
mod game;
mod site;
pub(crate) mod table;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Mutex,
};

use levelmill_campaign::Campaign;
use levelmill_family::ExportOption;
use levelmill_kit::{
    grid::Direction,
    json::{self, Json},
    text::{count, printable},
};
use levelmill_registry::{AnyPuzzle, Registry};
use maud::html;
use rayon::prelude::*;
use serde::Serialize;

use self::site::Site;
use crate::{page::depth_text, pick::Pick};

pub(crate) use self::daily::days;
pub use self::game::{SIDES, is_module};
pub use jiff::civil::Date;

const SVG: &str = "svg";
const CSV: &str = "csv";
const DAILY: &str = "daily";
const SITE: &str = "site";
const GAME: &str = "game";
/// The states in a table of distances, unless its chapter allows more, and then at most.
const TABLE_STATES: (u64, u64) = (1_000_000, 5_000_000);

#[derive(Default)]
pub struct Request {
    /// None means all that the campaign has levels for, dailies only if there is a `start`.
    pub formats: Vec<String>,
    /// The date of the first daily puzzle.
    pub start: Option<Date>,
    /// That of the last one that is written.
    pub until: Option<Date>,
    pub distances: bool,
    pub crop: bool,
    pub exit: Option<Direction>,
    /// The site records play for the designer.
    pub playtest: bool,
    /// A module with the rules of a designer's game.
    pub rules: Option<Vec<u8>>,
    /// The families' [`options`], by name. One that is left out has its default.
    pub options: BTreeMap<String, f64>,
}

#[derive(Debug)]
pub enum Error {
    /// The campaign or the request is wrong.
    Input(String),
    Disk(String),
}

/// Puts a whole file in place, making its folder if need be.
pub type Writer<'a> = &'a (dyn Fn(&Path, &[u8]) -> Result<(), String> + Sync);

/// What an export wrote, and what it left out and why, as lines for the designer.
#[derive(Debug, Default)]
pub struct Summary {
    pub written: Vec<String>,
    pub notes: Vec<String>,
}

/// Every format's name and what it writes.
pub fn formats(registry: Registry) -> Vec<(&'static str, &'static str)> {
    let mut formats = vec![
        (SITE, "A site that plays the campaign, for any static host"),
        (GAME, "The levels for your game, and the rules as WebAssembly"),
        (SVG, "A picture of each level"),
        (CSV, "A table of every level's metrics"),
        (DAILY, "A file for each date from --start on"),
    ];
    for export in registry.all().flat_map(|family| family.exports()) {
        if formats.iter().all(|(name, _)| *name != export.name) {
            formats.push((export.name, export.help));
        }
    }
    formats
}

/// The numbers that the families' formats take, each once.
pub fn options(registry: Registry) -> Vec<&'static ExportOption> {
    let exports = registry.all().flat_map(|family| family.exports());
    let all = exports.flat_map(|export| export.options).map(|option| (option.name, option));
    all.collect::<BTreeMap<_, _>>().into_values().collect()
}

pub fn export(
    campaign: &Campaign,
    registry: Registry,
    request: &Request,
    folder: &Path,
    writer: Writer,
) -> Result<Summary, Error> {
    let cropped = request.crop.then(|| game::cropped(campaign, registry));
    let campaign = cropped.as_ref().unwrap_or(campaign);
    let levels: Vec<_> = campaign.levels().collect();
    let picks = levels.into_par_iter().map(|level| Pick::new(level, registry)).collect::<Vec<_>>();
    let picks = picks.into_iter().collect::<Result<Vec<_>, _>>().map_err(Error::Input)?;
    let chosen = request.chosen(registry, &picks).map_err(Error::Input)?;
    let module = game::module(request.rules.as_deref(), &picks);
    if let Some(cause) =
        module.as_ref().err().filter(|_| request.formats.iter().any(|it| it == SITE))
    {
        return Err(Error::Input(format!("there can be no site, as {cause}")));
    }
    let mut exporter = Exporter { folder, writer, summary: Summary::default() };
    let turned = game::turned(campaign, request.exit, registry);
    let schedule =
        |start| daily::schedule(&turned, (start, request.until), &mut exporter.summary.notes);
    let dailies = request.start.map(schedule).transpose().map_err(Error::Input)?;
    // First, since dates that clash with an earlier export stop it before anything is written.
    let published = dailies.as_ref().map(|dailies| daily::write(campaign, dailies, &mut exporter));
    let published = &published.transpose()?.unwrap_or_default();
    exporter.summary.notes.extend(request.idle_flags(&chosen));
    for format in chosen {
        match format {
            DAILY => {}
            SITE => match module {
                Ok(module) => {
                    // Testers play all days at once.
                    let is_playtest = request.playtest;
                    let dailies = dailies.as_deref().filter(|_| !is_playtest);
                    Site { campaign, picks: &picks, dailies, published, is_playtest, module }
                        .write(&mut exporter)?;
                }
                Err(ref cause) => {
                    exporter.summary.notes.push(format!("there is no site, as {cause}"))
                }
            },
            GAME if *turned == *campaign => game::write(campaign, module.clone(), &mut exporter)?,
            GAME => game::write(
                &turned,
                Err("no module plays boxes that are turned".into()),
                &mut exporter,
            )?,
            SVG => {
                exporter.each(SVG, &picks, |pick| Some((title(pick) + ".svg", picture(pick))))?
            }
            CSV => {
                exporter.put(&folder.join("metrics.csv"), &table::csv(&picks, registry))?;
                exporter
                    .summary
                    .written
                    .push(format!("metrics.csv: {}", count(picks.len(), "row")));
            }
            _ => exporter.family_format(format, &picks, registry, request)?,
        }
    }
    if request.distances {
        exporter.distances(&picks)?;
    }
    Ok(exporter.summary)
}

impl Request {
    /// A note for each flag that none of the formats reads.
    fn idle_flags(&self, chosen: &[&str]) -> impl Iterator<Item = String> {
        let turns = chosen.contains(&GAME) || self.start.is_some();
        let notes = [
            (self.exit.is_some() && !turns, "--exit turns only `game` and the daily files"),
            (self.playtest && !chosen.contains(&SITE), "--playtest changes only `site`"),
        ];
        notes.into_iter().filter(|(is_idle, _)| *is_idle).map(|(_, note)| note.into())
    }

    fn chosen(&self, registry: Registry, picks: &[Pick]) -> Result<Vec<&'static str>, String> {
        let known: Vec<_> = formats(registry).into_iter().map(|(name, _)| name).collect();
        let is_asked = |name: &str| self.formats.iter().any(|asked| asked == name);
        if is_asked(DAILY) && self.start.is_none() {
            return Err("daily puzzles need a first date; add `--start YYYY-MM-DD`".into());
        }
        if self.start.zip(self.until).is_some_and(|(start, until)| until < start) {
            return Err("--until is before --start".into());
        }
        if self.distances && self.exit.is_some_and(|exit| exit != Direction::Right) {
            return Err(
                "tables of distances have the exit on the right; leave out --exit or --distances"
                    .into(),
            );
        }
        if let Some((name, _)) = self.options.iter().find(|(_, value)| !value.is_finite()) {
            return Err(format!("--{name} is no finite number"));
        }
        let is_used = |name| picks.iter().any(|pick| pick.puzzle.about().name == name);
        let used = registry.all().filter(|family| is_used(family.about().name));
        let own = used.flat_map(|family| family.exports()).map(|export| export.name);
        let fitting: Vec<_> = [SITE, GAME, SVG, CSV, DAILY].into_iter().chain(own).collect();
        if let Some(unfit) = self.formats.iter().find(|name| !fitting.contains(&name.as_str())) {
            let fitting = fitting.join(", ");
            return Err(format!("the campaign has no levels for `{unfit}`; use {fitting}"));
        }
        let is_chosen =
            |name: &&str| fitting.contains(name) && (self.formats.is_empty() || is_asked(name));
        Ok(known.into_iter().filter(is_chosen).collect())
    }
}

struct Exporter<'a> {
    folder: &'a Path,
    writer: Writer<'a>,
    summary: Summary,
}

impl Exporter<'_> {
    fn put(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        (self.writer)(path, bytes).map_err(Error::Disk)
    }

    /// Writes the named file that `make` gives for each item, in a folder of their own.
    fn each<T: Sync>(
        &mut self,
        format: &str,
        items: &[T],
        make: impl Fn(&T) -> Option<(String, Vec<u8>)> + Sync,
    ) -> Result<(), Error> {
        let put = |(name, bytes): (String, Vec<u8>)| {
            self.put(&self.folder.join(format).join(name), &bytes).map(|()| 1)
        };
        let files = items.par_iter().filter_map(&make).map(put).sum::<Result<usize, _>>()?;
        self.summary.written.push(format!("{format}/: {}", count(files, "file")));
        Ok(())
    }

    fn family_format(
        &mut self,
        format: &str,
        picks: &[Pick],
        registry: Registry,
        request: &Request,
    ) -> Result<(), Error> {
        let mut files = Vec::new();
        for family in registry.all() {
            let Some(export) = family.exports().iter().find(|it| it.name == format) else {
                continue;
            };
            let own =
                |pick: &Pick| pick.level.title().filter(|_| family.keeps_titles()).map(printable);
            let titles =
                Vec::from_iter(picks.iter().map(|it| own(it).unwrap_or_else(|| title(it))));
            let levels: Vec<(&str, &dyn AnyPuzzle)> =
                titles.iter().zip(picks).map(|(title, it)| (title.as_str(), &*it.puzzle)).collect();
            let value = |it: &ExportOption| *request.options.get(it.name).unwrap_or(&it.default);
            let options: Vec<_> = export.options.iter().map(value).collect();
            files.extend(family.export(format, &levels, &options).map_err(Error::Input)?);
            if files.is_empty() {
                self.summary.notes.push(format!("no level fits `{format}`: {}", export.help));
            }
        }
        if files.is_empty() {
            return Ok(());
        }
        self.each(format, &files, |file| Some(file.clone()))
    }

    fn distances(&mut self, picks: &[Pick]) -> Result<(), Error> {
        let too_big = Mutex::new(BTreeSet::new());
        self.each("distances", picks, |pick| {
            let table = distances(pick);
            if let (None, Ok(mut too_big)) = (&table, too_big.lock()) {
                too_big.insert(pick.level.number);
            }
            table
        })?;
        let note = |number| format!("level {number} has no table of distances: its map is too big");
        self.summary.notes.extend(too_big.into_inner().unwrap_or_default().into_iter().map(note));
        Ok(())
    }
}

/// A level's name in files. It has nothing from the spec, and its slot's next edition has the same.
fn title(pick: &Pick) -> String {
    format!("level-{:04}", pick.level.number)
}

fn picture(Pick { chapter, level, puzzle }: &Pick) -> Vec<u8> {
    let depth = depth_text(puzzle.about(), level);
    let name = format!("Level {} ({}), {}: {depth}", level.number, level.id, chapter.name);
    // XML has no way to write these two.
    let name = printable(&name).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let titled = format!(">{}", html! { title { (name) } }.into_string());
    (puzzle.play().picture().replacen('>', &titled, 1) + "\n").into_bytes()
}

fn distances(pick: &Pick) -> Option<(String, Vec<u8>)> {
    #[derive(Serialize)]
    struct Table<'a> {
        id: &'a str,
        family: &'a str,
        lost: usize,
        distances: Vec<Vec<Json>>,
    }
    let found =
        pick.puzzle.play().distances(pick.max_states().clamp(TABLE_STATES.0, TABLE_STATES.1))?;
    // A cropped puzzle has another id than its level. Only hex digits get into a file's name.
    let stated = Some(&pick.level.id)
        .filter(|id| id.len() == 12 && id.bytes().all(|it| it.is_ascii_hexdigit()));
    let (id, family) =
        (&stated.cloned().unwrap_or_else(|| pick.puzzle.id()), pick.puzzle.about().name);
    let table = Table { id, family, lost: found.lost, distances: found.layers };
    Some((format!("{id}.json"), (json::to_text(&table) + "\n").into_bytes()))
}
