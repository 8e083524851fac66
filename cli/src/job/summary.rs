//! What a job came to, in words: its levels, why some are missing, and what a sample foretells.

use levelmill_campaign::{Alternatives, Campaign, CampaignChapter};
use levelmill_kit::text::{count, duration, printable};
use levelmill_proto::{ChapterStatus, JobStatus, state};

use super::Folder;
use crate::{console, exit::Exit, files, program::registry};

fn depth_text(family: &str, depth: u32) -> String {
    registry()
        .get(family)
        .map_or_else(|_| format!("depth {depth}"), |family| family.about().depth_text(depth.into()))
}

pub(super) fn depth_reached(chapter: &ChapterStatus) -> String {
    let mut text = match (chapter.found, chapter.hunt) {
        (0, _) if chapter.units == 0 => String::new(),
        (0, _) => {
            format!("the search has reached {}", depth_text(&chapter.family, chapter.deepest))
        }
        (_, true) => format!("best so far {}", depth_text(&chapter.family, chapter.best)),
        (_, false) => format!("up to {}", depth_text(&chapter.family, chapter.best)),
    };
    if chapter.gaps > 0 {
        text += &format!(", {}", count(chapter.gaps, "gap"));
    }
    text
}

pub fn chapter_line(chapter: &ChapterStatus) -> String {
    let line = format!(
        "{}: {}/{} levels, {}",
        printable(&chapter.name),
        chapter.found,
        chapter.levels,
        depth_reached(chapter)
    );
    line.trim_end_matches(", ").into()
}

/// ", about 3 min left", or nothing.
pub fn time_left(job: &JobStatus) -> String {
    job.seconds_left.map(|left| format!(", about {} left", duration(left))).unwrap_or_default()
}

/// Says why levels are missing, and returns the line that sums the campaign up with the exit status.
/// `resume` names the command that takes the job on from here.
pub fn conclude(
    campaign: &Campaign,
    job: &JobStatus,
    folder: &Folder,
    resume: &str,
) -> (String, Exit) {
    let (file, levels) = (folder.campaign_file(), campaign.levels().count());
    note_alternatives(campaign, folder);
    if campaign.complete {
        if job.state == state::RUNNING && job.chapters.iter().any(|chapter| chapter.hunt) {
            console::note("The hunt has not ended; these are its best so far.");
        }
        return (format!("{}: {}, complete", file.display(), count(levels, "level")), Exit::Done);
    }
    let chapters = campaign.chapters.iter().zip(&job.chapters);
    let short = chapters.filter(|(chapter, _)| chapter.levels.len() < chapter.slots() as usize);
    let (begun, waiting): (Vec<_>, Vec<_>) = short.partition(|(_, status)| status.units > 0);
    for (chapter, status) in begun {
        console::note(shortfall(chapter, status, job.state == state::FINISHED));
    }
    if !waiting.is_empty() {
        let names: Vec<_> = waiting.into_iter().map(|(chapter, _)| quoted(chapter)).collect();
        console::note(format_args!("The search has not begun for {}.", names.join(", ")));
    }
    let stop = match job.state.as_str() {
        state::OUT_OF_TIME => Some("The time limit ended"),
        state::CANCELLED => Some("The campaign was cancelled"),
        state::RUNNING => Some("The campaign is not finished"),
        _ => None,
    };
    if let Some(stop) = stop {
        console::note(format_args!("{stop}. The work is kept, and {resume} goes on from here."));
    }
    let slots: u64 = campaign.chapters.iter().map(|chapter| u64::from(chapter.slots())).sum();
    (
        format!("{}: {levels} of {}, incomplete", file.display(), count(slots, "level")),
        Exit::Incomplete,
    )
}

fn note_alternatives(campaign: &Campaign, folder: &Folder) {
    let asked = campaign.chapters.iter().filter_map(|chapter| chapter.requirements.as_ref());
    let asked: u64 = asked.map(|it| u64::from(it.levels) * u64::from(it.alternatives)).sum();
    if asked > 0
        && let Ok(all) = files::read_alternatives(&folder.campaign_file(), campaign)
    {
        let (found, asked) = (all.levels().count(), count(asked, "alternative"));
        console::note(format_args!("{} has {found} of {asked}.", Alternatives::FILE));
    }
}

fn quoted(chapter: &CampaignChapter) -> String {
    format!("\"{}\"", printable(&chapter.name))
}

fn shortfall(chapter: &CampaignChapter, status: &ChapterStatus, finished: bool) -> String {
    let (found, slots) = (chapter.levels.len(), count(chapter.slots(), "level"));
    let head = format!("{} has {found} of its {slots}.", quoted(chapter));
    if status.units == 0 {
        return format!("{head} Its search has not begun.");
    }
    let deepest = depth_text(&chapter.family, status.deepest);
    let commonest = status.turned_away.first();
    let turned_away = commonest.map_or(String::new(), |most| {
        format!(
            ", and most candidates were turned away by: {} ({})",
            printable(&most.reason),
            most.count
        )
    });
    let lookalikes = status
        .turned_away
        .iter()
        .find(|away| away.reason == "likeness")
        .map_or(0, |away| away.count);
    let wanted = chapter
        .chapter()
        .filter(|chapter| !chapter.is_hunt())
        .map_or(0, |chapter| chapter.depths().max);
    let advice = if !finished && status.gaps == 0 {
        String::new()
    } else if lookalikes >= u64::from(status.gaps.max(1)) {
        format!(
            " {lookalikes} passed every check but failed on likeness to earlier levels: raise `max_similarity`, or allow more kinds of puzzle."
        )
    } else if commonest.is_some_and(|most| most.reason == "max_states") {
        " Raise its `max_states`, or ask less of it.".into()
    } else if commonest.is_some_and(|most| most.reason.starts_with("a bug:")) {
        " Mend that in the game, or report it if the family is built in.".into()
    } else if u64::from(status.deepest) < wanted && status.turned_away.is_empty() {
        " Lower its `depth`, give it a larger board or more pieces, or raise its `effort`.".into()
    } else {
        " Ask less of it, or raise its `effort`.".into()
    };
    format!("{head} The search reached {deepest}{turned_away}.{advice}")
}

/// What the whole campaign will cost, going by a sample, with the exit status.
pub fn estimate(campaign: &Campaign, job: &JobStatus, threads: usize) -> (String, Exit) {
    let (mut lines, mut total, mut exit) = (Vec::new(), 0.0, Exit::Done);
    for (chapter, status) in campaign.chapters.iter().zip(&job.chapters) {
        let name = printable(&chapter.name);
        if status.levels == 0 {
            lines
                .push(format!("{name}: a hunt is not sampled; it takes the time that it is given"));
            continue;
        }
        let each = 1 + chapter.requirements.as_ref().map_or(0, |asked| asked.alternatives);
        let searches = f64::from(chapter.slots()) * f64::from(each);
        let seconds = status.effort as f64 / 1e3 / f64::from(status.levels) * searches;
        total += seconds;
        let (made, whole) = (count(status.levels, "level"), duration(seconds.max(0.1)));
        lines.push(format!(
            "{name}: {} of {made} sampled; all {} would take about {whole} of one core",
            status.found,
            chapter.slots()
        ));
        if status.found < status.levels {
            console::note(shortfall(chapter, status, job.state == state::FINISHED));
            exit = Exit::Incomplete;
        }
    }
    let [cpu, wall] = [total, total / threads as f64].map(|seconds| duration(seconds.max(0.1)));
    let shared = if threads > 1 { format!(", or {wall} on {threads} threads") } else { "".into() };
    lines.push(format!(
        "Estimate for the whole: about {cpu} of one core{shared}; more if likeness runs out."
    ));
    (lines.join("\n"), exit)
}
