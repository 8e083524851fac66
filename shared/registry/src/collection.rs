//! Reading a file of puzzles, whatever its format.

use std::{borrow::Cow, fmt::Display, sync::Arc};

use levelmill_campaign::Campaign;
use levelmill_family::{Found, Reading, tagged};
use levelmill_kit::{
    json::{Json, each_item},
    limits, text,
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Deserializer, value::RawValue};

use crate::{AnyFamily, AnyPuzzle, Registry};

pub type AnyReading = Reading<Arc<dyn AnyPuzzle>>;
type AnyFound<'a> = Found<'a, Arc<dyn AnyPuzzle>>;

/// Reads a campaign, puzzle objects, or a family's own format. Without `family`, the content tells.
///
/// Each puzzle is handed on as it is read. An error is about the whole file, and comes before any.
pub fn read_each(
    bytes: &[u8],
    family: Option<&dyn AnyFamily>,
    registry: Registry,
    mut found: impl FnMut(AnyReading),
) -> Result<(), String> {
    let text = text::decode_collection(bytes)?;
    let (wanted, mut is_empty) = (family.map(|family| family.about().name), true);
    let mut hand_on = |mut reading: AnyReading| {
        let own = reading.puzzle.as_ref().ok().map(|puzzle| puzzle.about().name);
        if let Some((own, wanted)) = own.zip(wanted).filter(|(own, wanted)| own != wanted) {
            reading.puzzle = Err(format!("it is a {own} puzzle, not {wanted}"));
        }
        is_empty = false;
        found(reading);
    };
    if text.lines().any(opens_object) {
        read_json(&text, registry, &mut hand_on)?;
    } else {
        read_boards(&text, family, registry, &mut hand_on)?;
    }
    if is_empty {
        let names: Vec<_> = registry.all().map(|family| family.about().name).collect();
        return Err(match wanted {
            Some(wanted) => format!("it holds no {wanted} puzzle"),
            None => format!("it holds no puzzle in a format of {}", names.join(", ")),
        });
    }
    Ok(())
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
    found: AnyFound<'_>,
) -> Result<(), String> {
    check_length(text)?;
    let likeliest = || {
        let scores = registry.all().map(|family| (family.recognise(text), family));
        let best = scores.reduce(|best, next| if next.0 > best.0 { next } else { best });
        best.filter(|(score, _)| *score > 0).map(|(_, family)| family)
    };
    // XML names its own format.
    let mut is_in_doubt = family.is_none() && !text.trim_start().starts_with('<');
    let Some(family) = family.or_else(likeliest) else { return Ok(()) };
    let mut needs_hint = is_double_spaced(text);
    if needs_hint {
        family.read_each(text, &mut |reading| needs_hint &= reading.puzzle.is_err());
    }
    family.read_each(text, &mut |mut reading| {
        // A first puzzle that makes sense bears the guess out.
        let doubts = [&mut needs_hint, &mut is_in_doubt].map(std::mem::take);
        if let (Err(cause), None) = (&mut reading.puzzle, &reading.solver) {
            if doubts[0] {
                *cause +=
                    "; a blank line ends a board or a layer, so remove those between its rows";
            }
            if doubts[1] {
                let (name, telltale) = (family.about().name, family.telltale());
                *cause +=
                    &format!(" (read as {name}, since it has {telltale}; --family names another)");
            }
        }
        found(reading);
    });
    Ok(())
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

fn not_json(error: impl Display) -> String {
    format!("it is not JSON: {error}")
}

fn read_json(text: &str, registry: Registry, found: AnyFound<'_>) -> Result<(), String> {
    #[derive(Deserialize)]
    struct Shape {
        chapters: Option<IgnoredAny>,
    }
    let reading = |name: usize, line, puzzle| Reading::new(name.to_string(), line, puzzle);
    let text = without_title(text);
    let is_list = text.trim_start().starts_with('[');
    if !is_list && serde_json::from_str(&text).is_ok_and(|it: Shape| it.chapters.is_some()) {
        for (_, level) in Campaign::parse_text(&text)?.levels() {
            found(reading(level.number as usize, 0, registry.puzzle(&level.puzzle)));
        }
        return Ok(());
    }
    check_length(&text)?;
    let puzzle = |object: &str| {
        tagged::check_size(object)?;
        registry.puzzle(&serde_json::from_str::<Json>(object).map_err(not_json)?)
    };
    let mut name = 0;
    each_object(&text, is_list, |object, line| {
        name += 1;
        found(reading(name, line, puzzle(object)));
    })
}

/// The text with the lines above its JSON blank, so that errors still cite the file's lines.
fn without_title(text: &str) -> Cow<'_, str> {
    let is_title = |line: &&str| {
        !(line.trim_start().starts_with('{') || line.trim() == "[" || opens_object(line))
    };
    let title = text.split_inclusive('\n').take_while(is_title);
    let (lines, bytes) = title.fold((0, 0), |(lines, bytes), line| (lines + 1, bytes + line.len()));
    if lines == 0 { text.into() } else { ("\n".repeat(lines) + &text[bytes..]).into() }
}

/// Shows the text of each object with its line, whether they stand in a list, spread out, or one a line.
fn each_object(
    text: &str,
    is_list: bool,
    mut visit: impl FnMut(&str, usize),
) -> Result<(), String> {
    let lines = text.lines().map(str::trim).zip(1..);
    let lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with(['#', ';']));
    let mut values = 0;
    match each_value(text, is_list, |_| values += 1) {
        Ok(()) if values <= limits::FILE_LINES => {}
        Ok(()) => return Err(format!("it has more than {} values; split it", limits::FILE_LINES)),
        Err(cause) if is_list || lines.clone().next().is_some_and(|(line, _)| line == "{") => {
            return Err(not_json(cause));
        }
        // One broken line does not stop the rest.
        Err(_) => {
            lines.for_each(|(object, line)| visit(object, line));
            return Ok(());
        }
    }
    let (mut line, mut counted) = (1, 0);
    each_value(text, is_list, |value| {
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count();
        counted = start;
        visit(value, line);
    })
}

fn each_value(text: &str, is_list: bool, mut visit: impl FnMut(&str)) -> Result<(), String> {
    let mut show = |value: &str| {
        visit(value);
        Ok(())
    };
    if is_list {
        return each_item(text, show);
    }
    let mut values = Deserializer::from_str(text).into_iter::<&RawValue>();
    values.try_for_each(|value| show(value.map_err(|error| error.to_string())?.get()))
}
