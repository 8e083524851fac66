//! The routes to the pages of a large campaign's cards.

use std::sync::Arc;

use axum::{
    extract::{Path, Query, State},
    response::{Html, IntoResponse, Redirect, Response},
};
use serde::Deserialize;

use super::{Site, api::search, not_found, play};
use crate::{pick::find, report::pages};

#[derive(Deserialize)]
pub struct Wanted {
    #[serde(default)]
    level: String,
}

/// Leads to the card of a level or a gap.
pub async fn locate(State(site): State<Arc<Site>>, Query(wanted): Query<Wanted>) -> Response {
    let campaign = &site.bench.campaign;
    let address = |number| pages::address(campaign, number);
    let found = match find(campaign, &wanted.level) {
        Ok(position) => (campaign.levels().nth(position))
            .and_then(|(_, level)| address(level.number.into()))
            .ok_or_else(|| "the level has no card".into()),
        Err(cause) => wanted.level.trim().parse().ok().and_then(address).ok_or(cause),
    };
    match found {
        Ok(address) => Redirect::to(&address).into_response(),
        Err(cause) => play::missing(not_found(cause)).into_response(),
    }
}

pub async fn page(State(site): State<Arc<Site>>, Path(page): Path<String>) -> Response {
    let render = move |site: &Site, _: &_| {
        let page = page
            .parse()
            .ok()
            .and_then(|it| pages::render(&site.bench.campaign, site.bench.registry, it));
        page.map(Html).ok_or_else(|| not_found("there is no such page"))
    };
    search(site, render).await.map_err(play::missing).into_response()
}
