//! Reading a file of puzzles, whatever its format.

use std::sync::Arc;

use serde::{Deserialize, de::IgnoredAny};

use crate::{
    campaign::Campaign,
    family::{AnyFamily, AnyPuzzle, Reading, Registry},
    json::Json,
    text,
};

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
        let scores = registry.all().map(|family| (family.recognise(&text), family));
        let likeliest = scores.reduce(|best, next| if next.0 > best.0 { next } else { best });
        let likeliest = likeliest.filter(|(score, _)| *score > 0).map(|(_, family)| family);
        family.or(likeliest).map(|family| family.read(&text)).unwrap_or_default()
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

fn opens_object(line: &str) -> bool {
    let rest = line.trim().strip_prefix('{').map(str::trim_start);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('"'))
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
    let object = |text: &str| {
        let json = serde_json::from_str::<Json>(text)
            .map_err(|error| format!("it is not JSON: {error}"))?;
        registry.puzzle(&json)
    };
    let spans_lines = text.trim_start().lines().next().is_some_and(|line| line.trim() == "{");
    match serde_json::from_str::<Shape>(text) {
        Ok(Shape { chapters: Some(_) }) => {
            let campaign = Campaign::parse_text(text)?;
            let levels = campaign.levels().map(|(_, level)| level);
            Ok(levels
                .map(|level| reading(level.number as usize, 0, registry.puzzle(&level.puzzle)))
                .collect())
        }
        Ok(_) => Ok(vec![reading(1, 1, object(text))]),
        Err(error) if spans_lines => Err(format!("it is not JSON: {error}")),
        Err(_) => {
            let lines = text.lines().map(str::trim).zip(1..);
            // Above the first object stands a title; below it, only comments are let pass.
            let lines = lines.skip_while(|(line, _)| !line.starts_with('{'));
            let objects =
                lines.filter(|(line, _)| !line.is_empty() && !line.starts_with(['#', ';']));
            Ok(objects.zip(1..).map(|((line, at), name)| reading(name, at, object(line))).collect())
        }
    }
}
