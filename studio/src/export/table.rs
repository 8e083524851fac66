//! Every level's numbers as CSV.

use levelmill_registry::Registry;

use crate::{outline::track, pick::Pick};

const COLUMNS: [&str; 11] = [
    "number",
    "id",
    "chapter",
    "family",
    "track",
    "name",
    "depth",
    "proven",
    "three_stars",
    "two_stars",
    "replaces",
];

pub fn csv(picks: &[Pick], registry: Registry) -> Vec<u8> {
    let mut metrics = Vec::new();
    for metric in registry.all().flat_map(|family| family.about().metrics()) {
        let is_used = picks.iter().any(|pick| pick.level.metrics.contains_key(metric.name));
        if is_used && !metrics.contains(&metric.name) {
            metrics.push(metric.name);
        }
    }
    let mut rows = vec![COLUMNS.iter().chain(&metrics).map(|&name| name.to_owned()).collect()];
    rows.extend(picks.iter().map(|pick| row(pick, &metrics)));
    to_bytes(rows)
}

pub fn to_bytes(rows: Vec<Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record::<Vec<String>, _>(row).expect("the rows are of one length");
    }
    writer.into_inner().expect("memory takes any write")
}

fn row(Pick { chapter, level, puzzle }: &Pick, metrics: &[&str]) -> Vec<String> {
    let own: [String; COLUMNS.len()] = [
        level.number.to_string(),
        inert(&level.id),
        inert(&chapter.name),
        puzzle.about().name.into(),
        inert(track(chapter)),
        inert(level.title().unwrap_or_default()),
        level.depth.to_string(),
        level.proven.to_string(),
        level.stars.three.to_string(),
        level.stars.two.to_string(),
        inert(level.replaces.as_deref().unwrap_or_default()),
    ];
    let value = |name: &&str| level.metrics.get(*name).map(u64::to_string).unwrap_or_default();
    own.into_iter().chain(metrics.iter().map(value)).collect()
}

/// Text that a spreadsheet will not take for a formula.
pub fn inert(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.into() }
}
