//! Reading a file of puzzles, whatever its format.

use std::sync::Arc;

use levelmill_campaign::Campaign;
use levelmill_family::Reading;
use levelmill_kit::{json::Json, limits, text};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Deserializer, value::RawValue};

use crate::{AnyFamily, AnyPuzzle, Registry};

pub type AnyReading = Reading<Arc<dyn AnyPuzzle>>;

/// Reads a campaign, puzzle objects, or a family's own format. Without `family`, the content tells.
pub fn read(
    bytes: &[u8],
    family: Option<&dyn AnyFamily>,
    registry: Registry,
) -> Result<Vec<AnyReading>, String> {
    let text = text::decode_collection(bytes)?;
    let mut readings = if text.lines().any(opens_object) {
        read_json(&text, registry)?
    } else {
        read_boards(&text, family, registry)?
    };
    if readings.is_empty() {
        let names: Vec<_> = registry.all().map(|family| family.about().name).collect();
        return Err(match family {
            Some(family) => format!("it holds no {} puzzle", family.about().name),
            None => format!("it holds no puzzle in a format of {}", names.join(", ")),
        });
    }
    let Some(wanted) = family.map(|family| family.about().name) else { return Ok(readings) };
    for reading in &mut readings {
        let found = reading.puzzle.as_ref().map_or(wanted, |puzzle| puzzle.about().name);
        if found != wanted {
            reading.puzzle = Err(format!("it is a {found} puzzle, not {wanted}"));
        }
    }
    Ok(readings)
}

fn check_length(text: &str) -> Result<(), String> {
    if text.lines().count() > limits::FILE_LINES {
        return Err(format!("it has more than {} lines; split it", limits::FILE_LINES));
    }
    Ok(())
}

fn read_boards(
    text: &str,
    family: Option<&dyn AnyFamily>,
    registry: Registry,
) -> Result<Vec<AnyReading>, String> {
    check_length(text)?;
    let likeliest = || {
        let scores = registry.all().map(|family| (family.recognise(text), family));
        let best = scores.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.filter(|(score, _)| *score > 0).map(|(_, family)| family)
    };
    let mut readings =
        family.or_else(likeliest).map(|family| family.read(text)).unwrap_or_default();
    if readings.iter().all(|reading| reading.puzzle.is_err())
        && let Some(Reading { puzzle: Err(cause), .. }) = readings.first_mut()
        && is_double_spaced(text)
    {
        *cause += "; a blank line ends a board or a layer, so remove those between its rows";
    }
    Ok(readings)
}

fn is_double_spaced(text: &str) -> bool {
    let filled = || text.lines().map(|line| !line.trim().is_empty());
    filled().filter(|&is_filled| is_filled).count() > 2
        && !filled().zip(filled().skip(1)).any(|(first, second)| first && second)
}

/// Whether a line starts a JSON object, or a list of them.
fn opens_object(line: &str) -> bool {
    let line = line.trim();
    let rest = line.strip_prefix('[').unwrap_or(line).trim_start().strip_prefix('{');
    rest.map(str::trim_start).is_some_and(|rest| rest.is_empty() || rest.starts_with('"'))
}

fn not_json(error: serde_json::Error) -> String {
    format!("it is not JSON: {error}")
}

fn read_json(text: &str, registry: Registry) -> Result<Vec<AnyReading>, String> {
    #[derive(Deserialize)]
    struct Shape {
        chapters: Option<IgnoredAny>,
    }
    let reading = |name: usize, line, puzzle| Reading {
        name: name.to_string(),
        line,
        puzzle,
        labels: Vec::new(),
    };
    let text = without_title(text);
    let is_list = text.trim_start().starts_with('[');
    if !is_list && serde_json::from_str(&text).is_ok_and(|it: Shape| it.chapters.is_some()) {
        let campaign = Campaign::parse_text(&text)?;
        let levels = campaign.levels().map(|(_, level)| level);
        return Ok(levels
            .map(|level| reading(level.number as usize, 0, registry.puzzle(&level.puzzle)))
            .collect());
    }
    check_length(&text)?;
    let read = |((object, line), name): ((&str, usize), usize)| {
        let json = serde_json::from_str::<Json>(object).map_err(not_json);
        reading(name, line, json.and_then(|json| registry.puzzle(&json)))
    };
    Ok(objects(&text, is_list)?.into_iter().zip(1..).map(read).collect())
}

/// The text with the lines above its JSON blank, so that errors still cite the file's lines.
fn without_title(text: &str) -> String {
    let is_title = |line: &&str| {
        !(line.trim_start().starts_with('{') || line.trim() == "[" || opens_object(line))
    };
    let title = text.split_inclusive('\n').take_while(is_title);
    let (lines, bytes) = title.fold((0, 0), |(lines, bytes), line| (lines + 1, bytes + line.len()));
    "\n".repeat(lines) + &text[bytes..]
}

/// The text of each object with its line, whether they stand in a list, spread out, or one a line.
fn objects(text: &str, is_list: bool) -> Result<Vec<(&str, usize)>, String> {
    let lines = text.lines().map(str::trim).zip(1..);
    let lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with(['#', ';']));
    let values: serde_json::Result<Vec<&RawValue>> = if is_list {
        serde_json::from_str(text)
    } else {
        Deserializer::from_str(text).into_iter().collect()
    };
    let values = match values {
        Ok(values) if values.len() <= limits::FILE_LINES => values,
        Ok(_) => return Err(format!("it has more than {} values; split it", limits::FILE_LINES)),
        Err(error) if is_list || lines.clone().next().is_some_and(|(line, _)| line == "{") => {
            return Err(not_json(error));
        }
        // One broken line does not stop the rest.
        Err(_) => return Ok(lines.collect()),
    };
    let (mut line, mut counted) = (1, 0);
    let place = |value: &RawValue| {
        let start = value.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count();
        counted = start;
        (&text[start..][..value.get().len()], line)
    };
    Ok(values.into_iter().map(place).collect())
}
