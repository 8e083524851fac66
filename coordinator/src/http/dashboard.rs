//! The dashboard's page. It is whole without its script, which only fetches it again and again.

use levelmill_kit::text::{count, duration, grouped};
use levelmill_proto::{ChapterStatus, JobStatus, StatusReply, WorkerStatus, state};
use maud::{DOCTYPE, Markup, html};

use super::charts::{self, HUES};
use crate::scheduler::{Counters, Now, Ramps, Scheduler, Track};

const MOST_CAMPAIGNS: usize = 30;
const MOST_TRACKS: usize = 8;
const MOST_CHAPTERS: usize = 60;
const MOST_WORKERS: usize = 120;
const MOST_PROBLEMS: usize = 20;

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'\
    %3E%3Crect width='16' height='16' rx='3' fill='%233d3a45'/%3E%3Cpath fill='%23e4572e' \
    d='M3 13v-3h3v3zM6.5 13V7h3v6zM10 13V3h3v10z'/%3E%3C/svg%3E";

/// What the page shows, taken at one moment.
pub struct View {
    /// The running jobs come first.
    status: StatusReply,
    /// For the jobs that are shown.
    ramps: Vec<Ramps>,
    counters: Counters,
    throughput: Vec<f64>,
}

impl View {
    pub fn of(scheduler: &Scheduler, throughput: Vec<f64>, now: Now) -> Self {
        let mut status = scheduler.status(None, true, now);
        status.jobs.sort_by_cached_key(|job| (job.state != state::RUNNING, job.name.clone()));
        let shown = status.jobs.iter().take(MOST_CAMPAIGNS);
        let ramps = shown.map(|job| scheduler.ramps(&job.id)).collect();
        Self { status, ramps, counters: scheduler.counters(), throughput }
    }

    pub fn page(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "levelmill cluster" }
                    link rel="icon" href=(ICON);
                    link rel="stylesheet" href="dashboard.css";
                    script type="module" src="dashboard.js" {}
                }
                body {
                    header {
                        h1 { "levelmill " span { "cluster" } }
                        p #contact .tag role="status" hidden {}
                    }
                    main { (self.problems()) (self.figures()) (self.campaigns()) (self.workers()) }
                    footer {
                        "levelmill " (env!("CARGO_PKG_VERSION")) " · " a href="metrics" { "metrics" }
                        " · " a href="status.json" { "JSON" }
                        " · One effort is about a millisecond of one core."
                    }
                }
            }
        };
        page.into_string()
    }

    fn problems(&self) -> Markup {
        let StatusReply { jobs, workers, store_problem, backlog, threads, .. } = &self.status;
        let mut problems = Vec::from_iter(
            store_problem.iter().map(|why| format!("Work waits for the store: {why}")),
        );
        if *backlog > 0 && *threads == 0 {
            problems.push("There is work, and no worker is connected.".into());
        }
        if self.counters.disagreements > 0 {
            let dropped = count(self.counters.disagreements, "candidate");
            problems.push(format!("The proof failed for {dropped}. That is a bug; see the log."));
        }
        let of_job = |job: &JobStatus| Some(format!("{}: {}", title(job), job.problem.as_ref()?));
        problems.extend(jobs.iter().filter_map(of_job));
        problems.extend(workers.iter().filter_map(|worker| {
            match (&worker.reason, &*worker.state) {
                (Some(why), _) => Some(format!("{} is shut out, because {why}", worker.name)),
                (None, "hung") => {
                    Some(format!("{} is hung; its units went to others.", worker.name))
                }
                _ => None,
            }
        }));
        html! {
            section #problems hidden[problems.is_empty()] {
                h2 { "Problems" }
                ul { @for problem in problems.iter().take(MOST_PROBLEMS) { li { (problem) } } }
                (more(problems.len(), MOST_PROBLEMS))
            }
        }
    }

    fn figures(&self) -> Markup {
        let status = &self.status;
        let sum = |of: fn(&JobStatus) -> f64| {
            status.jobs.iter().map(of).fold(0.0, |sum, rate| sum + rate)
        };
        let units = format!("{:.1} units/s", sum(|job| job.units_per_second));
        let lost = format!("{} lost and run again", grouped(self.counters.leases_lost));
        let figures = [
            ("Workers", status.workers_connected.into(), count(status.threads, "thread")),
            ("Backlog", status.backlog, "threads could be busy".into()),
            ("Effort/s", sum(|job| job.effort_per_second) as u64, units),
            ("Units done", self.counters.results, lost),
        ];
        html! {
            section #figures {
                @for (name, value, aside) in figures {
                    dl.card { dt { (name) } dd.value { (grouped(value)) } dd.aside { (aside) } }
                }
                (charts::throughput(&self.throughput))
            }
        }
    }

    fn campaigns(&self) -> Markup {
        html! {
            section #campaigns {
                h2 { "Campaigns" }
                @for (job, ramps) in self.status.jobs.iter().zip(&self.ramps) { (campaign(job, &ramps.tracks())) }
                @if self.status.jobs.is_empty() {
                    p.empty { "None yet. Start one with " code { "levelmill submit spec.toml" } "." }
                }
                (more(self.status.jobs.len(), MOST_CAMPAIGNS))
            }
        }
    }

    fn workers(&self) -> Markup {
        let workers = &self.status.workers;
        let shut_out = workers.iter().filter(|worker| worker.reason.is_some()).count();
        html! {
            section #workers {
                h2 { "Workers" }
                ul { @for one in workers.iter().take(MOST_WORKERS) { (worker(one)) } }
                @if workers.is_empty() {
                    p.empty { "None is connected. Start one with " code { "levelmill worker" } "." }
                }
                (more(self.status.workers_connected as usize + shut_out, MOST_WORKERS))
            }
        }
    }
}

/// A job that could not be loaded has no name.
fn title(job: &JobStatus) -> &str {
    if job.name.is_empty() { &job.id } else { &job.name }
}

fn campaign(job: &JobStatus, tracks: &[Track]) -> Markup {
    let tone = match job.state.as_str() {
        state::FINISHED | state::OUT_OF_TIME if job.complete => "good",
        state::FINISHED | state::DAMAGED => "bad",
        state::RUNNING => "busy",
        _ => "warn",
    };
    html! {
        article.card id={ "campaign-" (job.id) } {
            header {
                h3 { (title(job)) }
                span class={ "tag " (tone) } { (job.state_in_words()) }
                code.id { (job.id) }
                p.tally {
                    b { (grouped(job.found().into())) }
                    " of " (count(job.levels(), "level"))
                    @if let Some(left) = job.seconds_left { " · about " (duration(left)) " left" }
                }
            }
            div.ramps {
                @for track in tracks.iter().take(MOST_TRACKS) { (charts::ramp(track, &job.chapters)) }
            }
            ol.chapters {
                @for (at, one) in job.chapters.iter().enumerate().take(MOST_CHAPTERS) { (chapter(at, one)) }
            }
            (more(job.chapters.len(), MOST_CHAPTERS))
        }
    }
}

fn chapter(at: usize, chapter: &ChapterStatus) -> Markup {
    let lacking = chapter.found < chapter.levels;
    html! {
        li class={ "hue" (at % HUES) } {
            b { (chapter.name) }
            span { (grouped(chapter.found.into())) "/" (grouped(chapter.levels.into())) }
            progress value=(chapter.found) max=(chapter.levels.max(1)) aria-label="Levels found" {}
            p.aside {
                @if chapter.gaps > 0 { em { (count(chapter.gaps, "gap")) } " · " }
                @if chapter.hunt { "hunt · " }
                @if chapter.found > 0 { "to depth " (chapter.best) " · " }
                "effort " (grouped(chapter.effort))
                @if let Some(away) = chapter.turned_away.first().filter(|_| lacking) {
                    " · most turned away: " (away.reason)
                }
            }
        }
    }
}

fn worker(worker: &WorkerStatus) -> Markup {
    let tone = match worker.state.as_str() {
        "working" => "busy",
        "idle" => "",
        _ => "bad",
    };
    html! {
        li.card {
            b { (worker.name) }
            span class={ "tag " (tone) } { (worker.state.replace('_', " ")) }
            @if worker.reason.is_none() {
                p.aside {
                    (count(worker.threads, "thread")) " · " (grouped(worker.effort_per_second as u64))
                    " effort/s · " (grouped(worker.units_done)) " done"
                }
            }
        }
    }
}

fn more(all: usize, shown: usize) -> Markup {
    html! { @if all > shown { p.aside.more { "and " (grouped((all - shown) as u64)) " more" } } }
}
