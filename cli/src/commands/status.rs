use levelmill_kit::{
    json::to_text,
    text::{count, printable},
};
use levelmill_memory::Size;
use levelmill_proto::{ChapterStatus, JobStatus, StatusReply, StatusRequest, WorkerStatus, state};

use crate::{
    connection::ConnectArgs,
    console,
    exit::{Exit, Result},
    job::{chapter_line, time_left},
    program::NAME,
};

const WORKERS_SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// Only this campaign
    id: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    connection: ConnectArgs,
}

pub async fn run(args: Args) -> Result {
    let client = args.connection.client()?;
    let request = StatusRequest { id: args.id.unwrap_or_default(), ..StatusRequest::default() };
    let reply = client.ask(async |mut stub| stub.status(request.clone()).await).await?;
    let text = || lines(&reply).iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n");
    console::say(if args.json { to_text(&reply) } else { text() })?;
    Ok(Exit::Done)
}

fn lines(reply: &StatusReply) -> Vec<String> {
    let mut lines = Vec::from_iter(
        reply.store_problem.iter().map(|problem| format!("Work waits for the store: {problem}")),
    );
    for job in &reply.jobs {
        lines.push(job_line(job));
        lines.extend(job.problem.iter().map(|problem| format!("  problem: {problem}")));
        lines.extend(
            job.chapters
                .iter()
                .map(|chapter| format!("  {}{}", chapter_line(chapter), cost(chapter))),
        );
        lines.push(String::new());
    }
    if reply.jobs.is_empty() {
        lines.push("No campaign has been submitted.".into());
    }
    lines.push(format!(
        "{}, {}",
        count(reply.workers_connected, "worker"),
        count(reply.threads, "thread")
    ));
    if reply.backlog > 0 && reply.workers_connected == 0 {
        lines.push(format!("  work is waiting; start one with `{} worker`", *NAME));
    }
    lines.extend(reply.workers.iter().take(WORKERS_SHOWN).map(worker_line));
    if reply.workers.iter().any(|worker| worker.reason.is_some()) {
        lines.push(format!("  `{} readmit NAME` lets a mended worker back in", *NAME));
    }
    if reply.workers.len() > WORKERS_SHOWN {
        lines.push("  … --json lists more".into());
    }
    lines
}

fn job_line(job: &JobStatus) -> String {
    let (found, levels, state) = (job.found(), job.levels(), job.state_in_words());
    let mut line = format!("{}  {}: {found}/{levels} levels, {state}", job.id, job.name);
    if job.state == state::RUNNING {
        let (units, effort) = (job.units_per_second, job.effort_per_second);
        line += &format!(", {units:.1} units/s, {effort:.0} effort/s{}", time_left(job));
    }
    line
}

fn cost(chapter: &ChapterStatus) -> String {
    if chapter.units == 0 {
        return String::new();
    }
    let reasons: Vec<_> = chapter
        .turned_away
        .iter()
        .take(3)
        .map(|away| format!("{} {}", away.reason, away.count))
        .collect();
    let turned_away = if reasons.is_empty() {
        String::new()
    } else {
        format!("; turned away: {}", reasons.join(", "))
    };
    format!("; effort {}{turned_away}", chapter.effort)
}

fn worker_line(worker: &WorkerStatus) -> String {
    let memory = Some(worker.memory_bytes).filter(|&bytes| bytes > 0);
    let memory = memory.map_or(String::new(), |bytes| format!(", {}", Size(bytes)));
    match &worker.reason {
        Some(reason) => format!("  {}: shut out, because {reason}", worker.name),
        None => format!(
            "  {}: {}, {}{memory}, {} done, {:.0} effort/s",
            worker.name,
            worker.state,
            count(worker.threads, "thread"),
            count(worker.units_done, "unit"),
            worker.effort_per_second
        ),
    }
}
