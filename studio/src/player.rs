//! The player that `view` and the site share: its markup, which `player.js` fills, and its files.

use maud::{Markup, html};

pub const STYLE: &str = include_str!("assets/play.css");

pub const SCRIPTS: [(&str, &str); 5] = [
    ("bells.js", include_str!("assets/bells.js")),
    ("board.js", include_str!("assets/board.js")),
    ("dom.js", include_str!("assets/dom.js")),
    ("player.js", include_str!("assets/player.js")),
    ("score.js", include_str!("assets/score.js")),
];

pub fn score() -> Markup {
    html! {
        section.score.card {
            p.count { b #moves { "0" } " " span #unit {} }
            p #streak {}
            div.goal {
                p #stars .stars role="img" { @for _ in 0..3 { i.lit { "★" } } }
                p #limits {}
            }
        }
    }
}

/// `picture` shows until the game is open, and `onward` is what a win offers beside "Play again".
pub fn stage(picture: Markup, onward: Markup) -> Markup {
    html! {
        section.stage {
            div.table {
                div #board { (picture) }
                p #toast aria-hidden="true" {}
                div #victory .card hidden {
                    p #earned .stars role="img" { @for _ in 0..3 { i { "★" } } }
                    p #verdict {}
                    div.row { button type="button" data-action="restart" { "Play again" } (onward) }
                }
            }
            div #controls .row {}
            div #move-buttons .row {}
            p #message role="status" {}
        }
    }
}

pub fn tools(more: Markup) -> Markup {
    html! {
        section.tools {
            div.row {
                button #undo type="button" data-action="undo" disabled { "Undo" kbd { "U" } }
                button #restart type="button" data-action="restart" disabled { "Restart" kbd { "R" } }
                button #hint type="button" data-action="hint" { "Hint" kbd { "H" } }
            }
            (more)
            ul #mechanics {}
        }
    }
}

pub fn bell() -> Markup {
    html! { button #bell type="button" aria-pressed="true" aria-label="Sound" title="Sound" { "♪" } }
}
