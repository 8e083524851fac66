//! Progress on standard error: a bar for each chapter on a terminal, plain lines elsewhere.

use std::{
    io::{self, IsTerminal},
    time::{Duration, Instant},
};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use levelmill_kit::text::{count, printable};
use levelmill_proto::{JobStatus, StatusReply, state};

use super::summary::{chapter_line, depth_reached, time_left};
use crate::{console, program::NAME};

const PLAIN_EVERY: Duration = Duration::from_secs(2);
const NAME_WIDTH: usize = 28;

pub struct Progress {
    /// `None` off a terminal.
    screen: Option<MultiProgress>,
    /// One for each chapter, and one for the whole.
    bars: Vec<ProgressBar>,
    printed: Vec<String>,
    printed_at: Instant,
    warning: Option<String>,
}

impl Progress {
    pub fn new() -> Self {
        let on_terminal = io::stderr().is_terminal() && !ProgressDrawTarget::stderr().is_hidden();
        let screen = on_terminal.then(MultiProgress::new);
        Self {
            screen,
            bars: Vec::new(),
            printed: Vec::new(),
            printed_at: Instant::now(),
            warning: None,
        }
    }

    pub fn show(&mut self, job: &JobStatus, cluster: &StatusReply, is_remote: bool) {
        let unmanned = (is_remote && cluster.workers_connected == 0 && job.state == state::RUNNING)
            .then(|| format!("no worker is connected; start one with `{} worker`", *NAME));
        let warning = cluster
            .store_problem
            .clone()
            .or_else(|| job.problem.clone())
            .or(unmanned)
            .map(|text| printable(&text));
        if let Some(screen) = self.screen.clone() {
            self.draw(
                &screen,
                job,
                warning.unwrap_or_else(|| count(cluster.threads, "thread") + &time_left(job)),
            );
            return;
        }
        if let Some(warning) = warning.as_ref().filter(|_| warning != self.warning) {
            console::note(format_args!("waiting: {warning}"));
        }
        self.warning = warning;
        self.print(job);
    }

    fn draw(&mut self, screen: &MultiProgress, job: &JobStatus, footer: String) {
        if self.bars.is_empty() {
            let names = job.chapters.iter().map(|chapter| chapter.name.chars().count());
            let width = names.max().unwrap_or(0).min(NAME_WIDTH);
            let bar = |template: &str| {
                let style = ProgressStyle::with_template(template)
                    .expect("the template is fixed")
                    .progress_chars("━╸─");
                screen.add(ProgressBar::new(0).with_style(style))
            };
            let template = format!(
                "{{prefix:{width}!}} {{bar:24.green/dim}} {{pos:>4}}/{{len:4}} {{wide_msg}}"
            );
            self.bars = job
                .chapters
                .iter()
                .map(|_| bar(&template))
                .chain([bar("{elapsed} on {wide_msg}")])
                .collect();
        }
        for (bar, chapter) in self.bars.iter().zip(&job.chapters) {
            bar.set_prefix(printable(&chapter.name));
            bar.set_length(chapter.levels.into());
            bar.set_position(chapter.found.into());
            bar.set_message(depth_reached(chapter));
        }
        self.bars.last().into_iter().for_each(|whole| whole.set_message(footer.clone()));
    }

    fn print(&mut self, job: &JobStatus) {
        if job.state == state::RUNNING && self.printed_at.elapsed() < PLAIN_EVERY {
            return;
        }
        self.printed_at = Instant::now();
        self.printed.resize(job.chapters.len(), String::new());
        for (chapter, printed) in job.chapters.iter().zip(&mut self.printed) {
            let line = chapter_line(chapter);
            if line != *printed && chapter.units + u64::from(chapter.found) > 0 {
                console::note(&line);
                *printed = line;
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((whole, chapters)) = self.bars.split_last() {
            whole.finish_and_clear();
            chapters.iter().for_each(ProgressBar::abandon);
        }
    }
}
