//! Compares the metrics with the time that people take, by Spearman's rank correlation.
//!
//! It takes the path of a tab-separated table with the columns `board` and `median_seconds`.

use std::{collections::BTreeMap, error::Error};

use levelmill_family::search::Candidate;
use levelmill_panels::FAMILY;
use levelmill_registry::Registry;
use levelmill_testkit as testkit;

const REGISTRY: Registry = Registry::new(&[levelmill_panels::FAMILY]);

/// Ranks from 1, with ties sharing their mean, less the mean of all ranks.
fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let rank = |value: &f64| {
        let below = values.iter().filter(|other| *other < value).count();
        let above = values.iter().filter(|other| *other > value).count();
        (below as f64 - above as f64) / 2.0
    };
    values.iter().map(rank).collect()
}

fn spearman(rows: &[&(Candidate, f64)], metric: &str) -> f64 {
    let (values, seconds): (Vec<_>, Vec<_>) = rows
        .iter()
        .map(|(level, seconds)| (level.value(metric).unwrap_or(0) as f64, *seconds))
        .unzip();
    let (a, b) = (centred_ranks(&values), centred_ranks(&seconds));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

fn read(table: &str) -> Result<Vec<(Candidate, f64)>, Box<dyn Error>> {
    let spec = "[[chapter]]\nlevels = 1\ndepth = [1, 100]\nmax_states = 1000000";
    let mut chapter = testkit::spec(REGISTRY, spec).chapters.remove(0);
    chapter.requirements.authored = true;
    let mut lines = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let heads = lines.next().ok_or("the table is empty")?;
    let column =
        |name| heads.iter().position(|head| *head == name).ok_or(format!("no column `{name}`"));
    let (board, seconds) = (column("board")?, column("median_seconds")?);
    let row = |cells: Vec<&str>| {
        let (board, seconds) =
            cells.get(board).zip(cells.get(seconds)).ok_or("a row is cut short")?;
        let puzzle = FAMILY.read(board).pop().ok_or("a row has no board")?.puzzle?;
        Ok((puzzle.appraise(&chapter).map_err(|failure| failure.detail)?, seconds.parse()?))
    };
    lines.map(row).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of the table")?;
    let rows = read(&std::fs::read_to_string(path)?)?;
    let mut groups = BTreeMap::from([(None, rows.iter().collect::<Vec<_>>())]);
    for row in &rows {
        groups.entry(Some(row.0.depth)).or_default().push(row);
    }
    print!("{:20}", "");
    for (depth, rows) in &groups {
        let name = depth.map_or("all".into(), |depth| format!("{depth} moves"));
        print!("{:>16}", format!("{name} ({})", rows.len()));
    }
    for metric in ["depth"].into_iter().chain(FAMILY.about().metrics().map(|metric| metric.name)) {
        print!("\n{metric:20}");
        groups.values().for_each(|rows| print!("{:16.2}", spearman(rows, metric)));
    }
    println!();
    Ok(())
}
