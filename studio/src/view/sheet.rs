//! The workbench's first page: the curve, and every slot on one sheet. `sheet.js` fills it.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Json,
    extract::{Path, State},
    http::header::CONTENT_TYPE,
    response::{Html, IntoResponse, Response},
};
use levelmill_kit::text::count;
use maud::{Markup, html};
use serde_json::{Map, Value, json};

use super::{Refusal, Site, api::search, playtest};
use crate::{
    outline::track,
    page::page,
    playtest::COLUMNS,
    workbench::{Mark, Slot, Workbench},
};

pub const STYLE: &str = include_str!("../assets/workbench.css");

pub async fn render(State(site): State<Arc<Site>>) -> Html<String> {
    let campaign = &site.bench.campaign;
    let body = html! {
        main #sheet aria-busy="true" {
            header.head {
                div {
                    p.eyebrow { "Workbench · " (count(campaign.levels().count(), "level")) }
                    h1 { bdi { (campaign.name) } }
                }
                a.button href="/" { "Report" }
                button #save .primary type="button" { "Save the next edition" }
            }
            p #problem .note.bad role="alert" hidden {}
            section #saved .card role="status" hidden {}
            figure.card.curve {
                figcaption {
                    strong { "The curve, in the order of play" }
                    label { "Show " select #shown {} }
                }
                div #curve {}
                ul #legend .legend {}
            }
            (playtest::overview(&site.playtest))
            (filters())
            p #count role="status" {}
            ol #tiles {}
            button #more type="button" hidden { "Show more" }
        }
        script type="module" src="/assets/sheet.js" {}
    };
    Html(page(&format!("Workbench · {}", campaign.name), STYLE, body))
}

fn filters() -> Markup {
    html! {
        form #filters {
            label.search {
                "Search"
                input name="search" type="search" placeholder="an id, a note, locked, states>500";
            }
            label { "Chapter" select name="chapter" { option value="" { "all" } } }
            label { "Sort by" select name="sort" { option value="number" { "order of play" } } }
            label { "Order" select name="order" { option value="" { "rising" } option { "falling" } } }
            label { "Only" select name="metric" {} }
            label.end { "from" input name="min" type="number" min="0" step="any"; }
            label.end { "to" input name="max" type="number" min="0" step="any"; }
        }
    }
}

/// What a slot is called beside its number, and can be searched for.
pub fn tags(bench: &Workbench, slot: &Slot, mark: &Mark) -> Vec<&'static str> {
    let level = bench.current(slot, mark);
    let is_edited = level.is_some() && level == mark.edit.as_ref();
    let all = [
        ("gap", level.is_none()),
        ("rejected", mark.rejected),
        ("locked", bench.is_locked(slot, mark)),
        ("swapped", !is_edited && level != bench.original(slot)),
        ("edited", is_edited),
        ("own", !is_edited && level.is_some_and(|level| level.own)),
        ("breather", bench.is_breather(slot)),
        ("unproven", level.is_some_and(|level| !level.proven)),
        ("noted", !mark.note.is_empty()),
    ];
    all.into_iter().filter_map(|(tag, has)| has.then_some(tag)).collect()
}

pub async fn data(State(site): State<Arc<Site>>) -> Result<Json<Value>, Refusal> {
    search(site, |Site { bench, playtest, .. }, _| {
        let played = playtest.by_id();
        let (marks, mut meanings) = (bench.marks(), BTreeMap::new());
        let chapters = bench.campaign.chapters.iter().map(|chapter| {
            let about = bench.registry.get(&chapter.family).ok().map(|family| family.about());
            meanings.extend(about.iter().flat_map(|it| it.metrics()).map(|it| (it.name, it.meaning)));
            let units = about.map_or(["move", "moves"], |about| about.depth_unit);
            json!({"name": chapter.name, "family": chapter.family, "track": track(chapter), "units": units})
        });
        let chapters = Vec::from_iter(chapters);
        let slots = bench.slots.iter().map(|slot| {
            let mark = marks.of(slot);
            let level = bench.current(slot, mark);
            let metrics = level.iter().flat_map(|level| &level.metrics);
            let mut values: Map<_, _> = metrics.map(|(name, &value)| (name.clone(), value.into())).collect();
            values.extend(level.map(|level| ("depth".into(), level.depth.into())));
            let mut tags = tags(bench, slot, mark);
            if let Some(figures) = level.and_then(|level| played.get(level.id.as_str())) {
                let own = COLUMNS.into_iter().zip(figures.values()).skip(1);
                values.extend(own.filter_map(|(name, value)| Some((format!("play_{name}"), value?.into()))));
                tags.extend(&figures.flags);
            }
            json!({
                "number": slot.number, "key": slot.key, "chapter": slot.chapter,
                "id": level.map(|level| &level.id), "title": level.and_then(|level| level.title()),
                "values": values, "tags": tags, "note": mark.note,
            })
        });
        Ok(Json(json!({"chapters": chapters, "meanings": meanings, "slots": Vec::from_iter(slots)})))
    })
    .await
}

pub async fn picture(
    State(site): State<Arc<Site>>,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    let svg = site.with_pick(&id, |pick| Ok(pick.puzzle.play().picture()))?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], svg).into_response())
}
