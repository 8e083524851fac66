//! What the workbench's pages ask for.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, State},
};
use levelmill_family::Stroke;
use levelmill_registry::AnyPuzzle;
use maud::html;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Refusal, Site,
    api::{bug, search},
    not_found, slot, unusable,
};
use crate::{
    page::metrics,
    workbench::{Change, Remark, Saved, Slot, Tone, Workbench},
};

type Reply<T = Value> = Result<Json<T>, Refusal>;

#[derive(Deserialize)]
pub struct Marking {
    slots: Vec<String>,
    change: Change,
}

/// A puzzle in the editor.
#[derive(Deserialize)]
pub struct Draft {
    text: String,
    /// A tool's name, and what was done with it.
    stroke: Option<(String, Stroke)>,
    #[serde(default)]
    round: u64,
}

fn marks_of(site: &Site) -> Value {
    let (bench, marks) = (&site.bench, site.bench.marks());
    let rejected = bench.slots.iter().filter(|slot| marks.of(slot).rejected);
    let rejects = Vec::from_iter(rejected.map(|slot| &slot.key));
    json!({"token": site.token, "rejects": rejects, "problem": bench.problem()})
}

pub async fn marks(State(site): State<Arc<Site>>) -> Json<Value> {
    Json(marks_of(&site))
}

pub async fn mark(State(site): State<Arc<Site>>, Json(marking): Json<Marking>) -> Reply {
    let change = move |site: &Site, token: &_| {
        let slots = marking.slots.iter().map(|name| site.bench.slot(name));
        let slots = slots.collect::<Result<Vec<_>, _>>().map_err(not_found)?;
        site.bench.change(&slots, &marking.change, token).map_err(unusable)?;
        Ok(Json(marks_of(site)))
    };
    // A task of its own, so that a mark is made even if its page is left at once.
    tokio::spawn(search(site, change)).await.map_err(bug)?
}

pub async fn save(State(site): State<Arc<Site>>) -> Reply<Saved> {
    search(site, |site, token| site.bench.save(token).map(Json).map_err(unusable)).await
}

fn read<'a>(
    bench: &'a Workbench,
    name: &str,
    draft: &Draft,
) -> Result<(&'a Slot, Arc<dyn AnyPuzzle>), Refusal> {
    let slot = bench.slot(name).map_err(not_found)?;
    Ok((slot, bench.read(slot, &draft.text).map_err(unusable)?))
}

/// The picture of a text, after a stroke if there is one. It takes no search, and waits for none.
pub async fn draw(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    Json(draft): Json<Draft>,
) -> Reply {
    let work = move || {
        let (_, mut puzzle) = read(&site.bench, &name, &draft)?;
        if let Some((tool, stroke)) = &draft.stroke {
            let is_known = puzzle.tools().iter().any(|known| known.name == tool);
            let edited = if is_known {
                puzzle.edit(tool, *stroke)
            } else {
                Err("there is no such tool".into())
            };
            puzzle = edited.map_err(unusable)?;
        }
        Ok(Json(json!({"text": puzzle.source(), "svg": puzzle.play().picture()})))
    };
    tokio::task::spawn_blocking(work).await.map_err(bug)?
}

/// A puzzle that cannot be a level is an answer too.
pub async fn check(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    Json(draft): Json<Draft>,
) -> Reply {
    search(site, move |Site { bench, .. }, token| {
        let (slot, puzzle) = read(bench, &name, &draft)?;
        let (level, remarks) = match bench.try_out(slot, &*puzzle, token) {
            Ok(level) => {
                let remarks = bench.judge(slot, &level, token).map_err(unusable)?;
                (Some(level), remarks)
            }
            Err(text) => (None, vec![Remark { topic: "Depth", tone: Tone::Bad, text }]),
        };
        let markup = html! {
            (slot::remarks(&remarks))
            @if let Some(level) = &level { (metrics(puzzle.about(), level)) }
        };
        let fits = remarks.iter().all(|remark| remark.tone != Tone::Bad);
        Ok(Json(json!({"id": level.map(|it| it.id), "fits": fits, "html": markup.into_string()})))
    })
    .await
}

pub async fn more(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    Json(draft): Json<Draft>,
) -> Reply {
    search(site, move |Site { bench, .. }, token| {
        let (slot, puzzle) = read(bench, &name, &draft)?;
        let found = bench.more_like(slot, &*puzzle, draft.round, token).map_err(unusable)?;
        let markup = html! {
            @for (likeness, level) in &found {
                (slot::option(bench, level, &format!("{}% alike", likeness / 10), false))
            }
        };
        Ok(Json(json!({"found": found.len(), "html": markup.into_string()})))
    })
    .await
}
