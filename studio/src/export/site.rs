//! A playable site, for any static host.

use std::collections::HashMap;

use levelmill_campaign::{Campaign, CampaignChapter, Level, Stars};
use levelmill_kit::json::{self, Json};
use maud::{Markup, html};
use serde::Serialize;

use super::{Error, Exporter, SITE, daily::Daily, game::rules_files};
use crate::{page::page, pick::Pick, player, playtest};

const SCRIPTS: [(&str, &str); 7] = [
    ("calendar.js", include_str!("../assets/site/calendar.js")),
    ("engine.js", include_str!("../assets/site/engine.js")),
    ("home.js", include_str!("../assets/site/home.js")),
    ("progress.js", include_str!("../assets/site/progress.js")),
    ("site.js", include_str!("../assets/site/site.js")),
    ("tester.js", include_str!("../assets/site/tester.js")),
    ("worker.js", include_str!("../assets/site/worker.js")),
];

pub struct Site<'a> {
    pub campaign: &'a Campaign,
    pub picks: &'a [Pick<'a>],
    /// For a daily site.
    pub dailies: Option<&'a [Daily<'a>]>,
    /// Rejected levels that keep their dates, since players may have seen them; by number.
    pub published: &'a HashMap<u32, Level>,
    pub is_playtest: bool,
    pub module: &'a [u8],
}

#[derive(Serialize)]
struct Levels<'a> {
    format: u32,
    name: &'a str,
    edition: String,
    daily: bool,
    playtest: bool,
    chapters: Vec<SiteChapter<'a>>,
}

#[derive(Serialize)]
struct SiteChapter<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_states: Option<u64>,
    levels: Vec<SiteLevel<'a>>,
}

#[derive(Serialize)]
struct SiteLevel<'a> {
    id: &'a str,
    number: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<&'a str>,
    depth: u32,
    proven: bool,
    stars: Stars,
    puzzle: &'a Json,
    /// Only where a search may not find one for the hints.
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<&'a Json>,
}

impl Site<'_> {
    pub(super) fn write(&self, exporter: &mut Exporter) -> Result<(), Error> {
        let mut boards = HashMap::new();
        for Pick { puzzle, .. } in self.picks {
            boards.insert(puzzle.about().name, puzzle.play().manual().board_scripts);
        }
        let text =
            |folder: &str, &(name, text): &(&str, &str)| (format!("{folder}{name}"), text.into());
        let mut files = Vec::from_iter(player::SCRIPTS.iter().map(|script| text("", script)));
        files.extend(SCRIPTS.iter().map(|script| text("site/", script)));
        files.extend(rules_files("site/", self.module));
        for (family, scripts) in boards {
            files.extend(scripts.iter().map(|script| text(&format!("boards/{family}/"), script)));
        }
        files.push(("levels.json".into(), (json::to_text(&self.levels()) + "\n").into_bytes()));
        files.push(("index.html".into(), index(&self.campaign.name).into_bytes()));
        exporter.each(SITE, &files, |file| Some(file.clone()))
    }

    fn levels(&self) -> Levels<'_> {
        let dailies = self.dailies.into_iter().flatten();
        let dates: HashMap<_, _> =
            dailies.map(|daily| (daily.level.number, daily.date.as_str())).collect();
        let chapters = self.campaign.chapters.iter().map(|chapter: &CampaignChapter| {
            let levels = chapter.levels.iter().map(|level| match dates.get(&level.number) {
                Some(date) => shown(self.published.get(&level.number).unwrap_or(level), Some(date)),
                None => shown(level, None),
            });
            SiteChapter {
                name: &chapter.name,
                max_states: chapter.requirements.as_ref().map(|asked| asked.max_states),
                levels: levels
                    .filter(|level| level.date.is_some() || self.dailies.is_none())
                    .collect(),
            }
        });
        Levels {
            format: self.campaign.format,
            name: &self.campaign.name,
            edition: playtest::edition(self.campaign),
            daily: self.dailies.is_some(),
            playtest: self.is_playtest,
            chapters: chapters.filter(|chapter| !chapter.levels.is_empty()).collect(),
        }
    }
}

fn shown<'a>(level: &'a Level, date: Option<&'a str>) -> SiteLevel<'a> {
    let Level { number, depth, proven, stars, .. } = *level;
    let (id, name, puzzle, solution) =
        (&level.id, level.title(), &level.puzzle, Some(&level.solution).filter(|_| !proven));
    SiteLevel { id, number, name, date, depth, proven, stars, puzzle, solution }
}

fn index(name: &str) -> String {
    let body = html! {
        aside #testing hidden {
            span { "Play-test: your log stays in this browser." }
            button #download type="button" { "Download the log" }
            strong #unsaved hidden { "This browser cannot keep it. Download it before you leave." }
        }
        nav.top {
            a #home-link .back href="#/" hidden { "← " bdi { (name) } }
            span { span #turns .row {} (player::bell()) }
        }
        div #page {
            p.missing.card { "This game needs JavaScript, and a web server: it cannot be opened as a file." }
        }
        template #player { (play()) }
        script type="module" src="site/site.js" {}
    };
    page(name, &[player::STYLE, include_str!("../assets/site/site.css")].concat(), body)
}

fn play() -> Markup {
    let onward = html! { a #onward .button.primary {} div #sharing {} };
    html! {
        main #play aria-busy="true" {
            header.title { p.eyebrow { bdi #chapter {} } h1 { bdi #level {} } }
            (player::score())
            (player::stage(html! {}, onward))
            (player::tools(html! {}))
            form #feedback .card hidden {
                div role="radiogroup" aria-label="Your rating, from 1 to 5" {
                    span { "How was it? 5 is best." }
                    @for rating in 1..=5 { label { input type="radio" name="rating" value=(rating); (rating) } }
                }
                textarea #remark rows="2" maxlength=(playtest::NOTE_CHARS) placeholder="A note for the designer"
                    aria-label="A note for the designer" {}
                button #give-up type="button" { "I give up on this one" }
            }
        }
    }
}
