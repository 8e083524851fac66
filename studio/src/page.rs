//! The words and markup that the report, the play page and the terminal have in common.

use std::collections::BTreeSet;

use levelmill_campaign::{Campaign, Level};
use levelmill_family::About;
use levelmill_kit::{json, text::grouped};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::report::Home;

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' \
    viewBox='0 0 16 16'%3E%3Crect width='16' height='16' rx='3' fill='%233d3a45'/%3E%3Crect x='3' \
    y='6' width='10' height='4' rx='1' fill='%23e4572e'/%3E%3C/svg%3E";

pub fn page(title: &str, style: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href=(ICON);
                style { (PreEscaped(include_str!("assets/base.css"))) (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// A depth in words. One that is not proven is only an upper bound.
pub fn depth_text(about: &About, level: &Level) -> String {
    let depth = about.depth_text(level.depth.into());
    if level.proven { depth } else { format!("at most {depth}") }
}

pub fn metrics(about: &About, level: &Level) -> Markup {
    let declared = |name: &str| about.metrics().position(|metric| metric.name == name);
    let mut metrics: Vec<_> = level.metrics.iter().collect();
    metrics.sort_by_key(|(name, _)| declared(name));
    html! {
        dl.metrics {
            @for (name, &value) in metrics {
                dt title=[about.metrics().find(|metric| metric.name == name).map(|it| it.meaning)] {
                    (name.replace('_', " "))
                }
                dd { (grouped(value)) }
            }
        }
    }
}

pub fn reject_button(level: &Level) -> Markup {
    html! { button.reject type="button" data-reject=(level.id) aria-pressed="false" { "Reject" } }
}

/// The bar in which `reject.js` gathers the spec's `reject` line.
pub fn reject_bar(campaign: &Campaign, home: Home) -> Markup {
    let earlier: Vec<_> = campaign.rejected.iter().map(|rejected| &rejected.id).collect();
    html! {
        aside #rejects hidden data-campaign=(campaign.spec) data-earlier=(json::to_text(&earlier))
            data-served[home == Home::Server] {
            p {
                "Put this at the top of the spec. With " code { "keep" }
                " naming this campaign, only these levels are replaced."
                @if home == Home::Server { " Or let " a href="/sheet" { "the workbench" } " write that spec." }
            }
            code #reject-line {}
            button #reject-copy type="button" { "Copy" }
            button #reject-clear type="button" { "Clear" }
        }
    }
}

/// The spec's line that rejects these levels, and still those of earlier editions.
pub fn reject_line(campaign: &Campaign, ids: &[&str]) -> String {
    let earlier = campaign.rejected.iter().map(|rejected| rejected.id.as_str());
    let ids: BTreeSet<_> = earlier.chain(ids.iter().copied()).collect();
    format!("reject = [{}]", ids.iter().map(json::to_text).collect::<Vec<_>>().join(", "))
}
