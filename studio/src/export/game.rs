//! What a designer's game loads: the levels, in the frame that it wants, and the rules.

use std::borrow::Cow;

use levelmill_campaign::{Campaign, Level};
use levelmill_kit::{grid::Direction, json::Json};
use levelmill_registry::{AnyPuzzle, Registry};
use rayon::prelude::*;
use serde_json::{Map, Value};

use super::{Error, Exporter, GAME};
use crate::pick::Pick;

/// `scripts/build-rules` makes it.
const BUILT_IN_RULES: &[u8] = include_bytes!("../assets/site/rules.wasm");
const WRAPPER: &str = include_str!("../assets/site/rules.js");

pub const SIDES: [(&str, Direction); 4] = [
    ("right", Direction::Right),
    ("top", Direction::Up),
    ("left", Direction::Left),
    ("bottom", Direction::Down),
];

pub fn rules_files(folder: &str, module: &[u8]) -> [(String, Vec<u8>); 2] {
    [("rules.js", WRAPPER.as_bytes()), ("rules.wasm", module)]
        .map(|(name, bytes)| (format!("{folder}{name}"), bytes.into()))
}

/// Whether a file is a program built for the web.
pub fn is_module(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\0asm") && holds(bytes, "levelmill_answer")
}

fn holds(bytes: &[u8], name: &str) -> bool {
    bytes.windows(name.len()).any(|window| window == name.as_bytes())
}

/// The module that plays these levels, or why there is none.
pub fn module<'a>(own: Option<&'a [u8]>, picks: &[Pick]) -> Result<&'a [u8], String> {
    let mut games = Vec::from_iter(
        picks.iter().map(|pick| pick.puzzle.about()).filter(|it| !it.is_built_in).map(|it| it.name),
    );
    games.sort_unstable();
    games.dedup();
    match games.into_iter().find(|name| !own.is_some_and(|module| holds(module, name))) {
        None => Ok(own.unwrap_or(BUILT_IN_RULES)),
        Some(name) => Err(format!(
            "it needs the rules of `{name}`: build this program with \
             `--target wasm32-unknown-unknown`, and give that .wasm file as --rules"
        )),
    }
}

/// The campaign with a change to each level that has a valid puzzle. Ids stay as they are.
fn changed(
    campaign: &Campaign,
    registry: Registry,
    change: impl Fn(&mut Level, &dyn AnyPuzzle) + Sync,
) -> Campaign {
    let mut campaign = campaign.clone();
    campaign.chapters.par_iter_mut().flat_map(|chapter| &mut chapter.levels).for_each(|level| {
        if let Ok(puzzle) = registry.puzzle(&level.puzzle) {
            change(level, &*puzzle);
        }
    });
    campaign
}

pub fn cropped(campaign: &Campaign, registry: Registry) -> Campaign {
    changed(campaign, registry, |level, puzzle| {
        puzzle.cropped().into_iter().for_each(|it| level.puzzle = it)
    })
}

/// Each turned puzzle says where its `exit` is.
pub fn turned<'a>(
    campaign: &'a Campaign,
    exit: Option<Direction>,
    registry: Registry,
) -> Cow<'a, Campaign> {
    let Some(&(side, exit)) = SIDES[1..].iter().find(|(_, side)| Some(*side) == exit) else {
        return Cow::Borrowed(campaign);
    };
    Cow::Owned(changed(campaign, registry, |level, puzzle| {
        let Some([puzzle, solution]) = puzzle.turned(&level.solution, exit) else { return };
        let mut keys: Map<String, Value> = puzzle.parse().unwrap_or_default();
        keys.insert("exit".into(), side.into());
        (level.puzzle, level.solution) = (Json::of(&keys), solution);
    }))
}

pub(super) fn write(
    campaign: &Campaign,
    module: Result<&[u8], String>,
    exporter: &mut Exporter,
) -> Result<(), Error> {
    // It is for loading, and without these no cropped or turned copy is taken for the campaign.
    let mut levels = Campaign { rejected: Vec::new(), ..campaign.clone() };
    levels.chapters.iter_mut().for_each(|chapter| chapter.requirements = None);
    let mut files = vec![("levels.json".into(), levels.to_bytes())];
    match module {
        Ok(module) => files.extend(rules_files("", module)),
        Err(cause) => {
            exporter.summary.notes.push(format!("{GAME}/ gets no rules.wasm, as {cause}"))
        }
    }
    exporter.each(GAME, &files, |file| Some(file.clone()))
}
