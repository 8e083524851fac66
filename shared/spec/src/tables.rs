//! From TOML to tables of plain values that know where their keys stand.

use levelmill_family::chapter::Defect;
use levelmill_kit::{json::to_text, limits};
use serde_json::{Map, Value};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use crate::problem::{KeySpans, Span};

const DEFAULT_BYTES: usize = 2_048;

pub(crate) type Keys = Map<String, Value>;

/// A TOML table as plain values, and where each of its keys stands.
#[derive(Clone, Default)]
pub(crate) struct Table {
    pub keys: Keys,
    pub spans: KeySpans,
}

/// The top, the defaults and the chapters.
pub(crate) fn tables(text: &str) -> Result<(Table, Table, Vec<Table>), (Span, Defect)> {
    let mut document = DeTable::parse(text)
        .map_err(|error| {
            let fix = if error.message().starts_with("duplicate") {
                "set each key once, and begin each chapter with its own `[[chapter]]` line"
            } else {
                "a spec is TOML: `key = value` lines, text in straight quotes, comments after `#`"
            };
            (error.span().unwrap_or(0..0), Defect::new("", error.message(), fix))
        })?
        .into_inner();
    let defaults =
        document.remove("defaults").map(|value| table(&value, "[defaults]")).transpose()?;
    // Every chapter gets a copy.
    if let Some(table) = &defaults
        && let Some((key, _)) =
            table.keys.iter().find(|(_, value)| to_text(value).len() > DEFAULT_BYTES)
    {
        let cause = format!("the default `{key}` is longer than {DEFAULT_BYTES} bytes");
        return Err((table.spans[key].clone(), Defect::new(key, cause, "shorten it")));
    }
    let listed = document.remove("chapter");
    let top = entries(&document);
    let fix = "begin each chapter with a `[[chapter]]` line; `levelmill init` prints an example";
    let chapters = match listed.as_ref().map(|value| (value.span(), value.get_ref().as_array())) {
        Some((span, Some(list))) if list.len() > limits::CHAPTERS => {
            let cause = format!("the spec has more than {} chapters", limits::CHAPTERS);
            return Err((span, Defect::new("", cause, "split it into several")));
        }
        Some((_, Some(list))) if !list.is_empty() => list,
        Some((span, _)) => {
            return Err((span, Defect::new("", "`chapter` is no list of chapters", fix)));
        }
        None => {
            let near = top.spans.iter().find(|(key, _)| key.to_lowercase().starts_with("chap"));
            return Err(match near {
                Some((key, span)) => {
                    let cause = format!("unknown key `{key}`");
                    (span.clone(), Defect::new("", cause, format!("did you mean `chapter`? {fix}")))
                }
                None => (0..0, Defect::new("", "the spec has no chapter", fix)),
            });
        }
    };
    let chapters =
        chapters.iter().map(|value| table(value, "[[chapter]]")).collect::<Result<_, _>>()?;
    Ok((top, defaults.unwrap_or_default(), chapters))
}

fn table(value: &Spanned<DeValue>, header: &str) -> Result<Table, (Span, Defect)> {
    let wrong = || {
        (
            value.span(),
            Defect::new("", "this is no table", format!("write `{header}` on a line of its own")),
        )
    };
    let mut table = entries(value.get_ref().as_table().ok_or_else(wrong)?);
    table.spans.insert(String::new(), value.span());
    Ok(table)
}

fn entries(source: &DeTable) -> Table {
    let mut table = Table::default();
    for (key, value) in source {
        let start = key.span().start;
        table.spans.insert(key.get_ref().to_string(), start..value.span().end.max(key.span().end));
        table.keys.insert(key.get_ref().to_string(), plain(value.get_ref()));
    }
    table
}

fn plain(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Integer(number) => u64::from_str_radix(number.as_str(), number.radix())
            .map(Value::from)
            .or_else(|_| i64::from_str_radix(number.as_str(), number.radix()).map(Value::from))
            .unwrap_or_else(|_| number.to_string().into()),
        DeValue::Float(number) => match number.as_str().parse::<f64>() {
            Ok(parsed) if parsed.is_finite() => parsed.into(),
            _ => number.as_str().into(),
        },
        DeValue::Datetime(moment) => moment.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| plain(item.get_ref())).collect(),
        DeValue::Table(table) => entries(table).keys.into(),
    }
}
