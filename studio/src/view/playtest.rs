//! A play-test's figures in the workbench.

use maud::{Markup, html};

use crate::playtest::{COLUMNS, Figures, Playtest};

/// On the sheet, with a button to reject each level.
pub fn overview(playtest: &Playtest) -> Markup {
    let unused = playtest.refused.iter().chain(&playtest.outdated);
    html! {
        @if playtest.testers + playtest.refused.len() > 0 {
            details #playtest .card open {
                summary { strong { "Play-test: " } (playtest.summary()) }
                @for cause in unused { p.note.warn { "Left out: " (cause) } }
                (table(&playtest.levels, true))
            }
        }
    }
}

pub fn table(levels: &[Figures], can_reject: bool) -> Markup {
    html! {
        div.figures {
            table {
                tr {
                    th { "level" }
                    th {}
                    th {}
                    @for name in COLUMNS { th { (name.replace('_', " ")) } }
                    th.notes { "notes" }
                }
                @for level in levels {
                    tr id={ "played-" (level.number) } data-key=(level.id) {
                        td { a href={ "/slot/" (level.number) } { (level.number) } }
                        td { @if can_reject { button type="button" data-change="reject" aria-pressed="false" { "Reject" } } }
                        td { @for flag in &level.flags { span.note.(if *flag == "spike" { "bad" } else { "warn" }) { (flag) } } }
                        @for cell in level.cells() { td { (cell) } }
                        td.notes { @for note in &level.notes { p { bdi { (note) } } } }
                    }
                }
            }
        }
    }
}
