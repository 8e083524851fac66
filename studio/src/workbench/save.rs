//! Writing the next edition into a new folder beside the old one.

use std::{
    collections::BTreeMap,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};

use levelmill_campaign::{Alternatives, Campaign};
use levelmill_kit::budget::CancelToken;
use levelmill_planner::plan::{Plan, alternatives_key};
use levelmill_spec::{Spec, sent};
use serde::Serialize;

use super::{Mark, Marks, Workbench, marks::MarksFile};
use crate::{
    avoids::{self, relative},
    diff::{Diff, edition_notes},
    report,
};

const SPEC_FILE: &str = "spec.toml";

#[derive(Serialize)]
pub struct Saved {
    folder: String,
    command: String,
    /// Slots that `run` has yet to fill.
    open: usize,
    notes: Vec<String>,
    summary: String,
}

impl Workbench {
    /// Nothing is left behind unless the whole edition is sound and written.
    pub(crate) fn save(&self, token: &Arc<CancelToken>) -> Result<Saved, String> {
        let folder = self.new_folder()?;
        self.fill(&folder, token).inspect_err(|_| _ = fs::remove_dir_all(&folder))
    }

    /// `first` is followed by `first-2`, and that by `first-3`.
    fn new_folder(&self) -> Result<PathBuf, String> {
        let name = self.base.file_name().ok_or("the campaign's folder has nothing beside it")?;
        let name = name.to_string_lossy();
        // A longer number is more likely a year.
        let numbered =
            name.rsplit_once('-').and_then(|(stem, last)| Some((stem, last.parse::<u8>().ok()?)));
        let (stem, last) = numbered.unwrap_or((&name, 1));
        let mut number = u64::from(last);
        loop {
            number += 1;
            let folder = self.base.with_file_name(format!("{stem}-{number}"));
            if MarksFile::path(&folder).exists() {
                continue;
            }
            match fs::create_dir(&folder) {
                Ok(()) => return Ok(folder),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(format!("cannot make {}: {error}", folder.display())),
            }
        }
    }

    fn fill(&self, folder: &Path, token: &Arc<CancelToken>) -> Result<Saved, String> {
        let (marks, registry, read) = (self.marks(), self.registry, self.disk.read);
        let (keep, avoided) = (relative(&self.file, folder), self.avoided()?);
        let avoid = Vec::from_iter(avoided.iter().map(|path| relative(path, folder)));
        let (text, own) = self.spec_text(&marks, &keep, &avoid)?;

        let (mut files, kept) = (own.clone(), read(&self.file)?);
        if Campaign::parse(&kept).as_ref() != Ok(&self.campaign) {
            let file = self.file.display();
            return Err(format!("{file} has changed; start `view` again, which keeps your marks"));
        }
        let alternatives = self.file.with_file_name(Alternatives::FILE);
        if alternatives.exists() {
            files.insert(alternatives_key(&keep), read(&alternatives)?);
        }
        files.insert(keep, kept);
        for (name, path) in avoid.into_iter().zip(&avoided) {
            files.insert(name, read(path)?);
        }
        let plan = Spec::parse_with(SPEC_FILE, text.as_bytes(), registry, &mut sent(&files))
            .and_then(|spec| Plan::build_until(&spec, &files, registry, token))
            .map_err(|error| error.causes)?;

        let (campaign, alternatives) = plan.as_given(registry);
        let mut written = vec![
            (SPEC_FILE.into(), text.into_bytes()),
            (Alternatives::FILE.into(), alternatives.to_bytes()),
            (avoids::FILE.into(), avoids::to_bytes(&campaign.spec, &avoided, folder)),
            (Campaign::FILE.into(), campaign.to_bytes()),
            ("report.html".into(), report(&campaign, registry).into_bytes()),
        ];
        written.extend(own);
        for (name, bytes) in written.iter().filter(|(_, bytes)| !bytes.is_empty()) {
            (self.disk.write)(&folder.join(name), bytes)?;
        }
        let notes = self.notes(&marks);
        if !notes.is_empty() {
            (self.disk.write)(&MarksFile::path(folder), &Marks::new(notes).to_bytes())?;
        }
        let shown = relative(folder, Path::new("."));
        let (spec, out) = (shell_word(&format!("{shown}/{SPEC_FILE}")), shell_word(&shown));
        Ok(Saved {
            command: format!("{} run {spec} --out {out}", self.program),
            folder: shown,
            open: plan.slots.iter().filter(|slot| slot.alternative == 0).count(),
            notes: [plan.notes, edition_notes(&self.campaign, &campaign)].concat(),
            summary: Diff::between(&self.campaign, &campaign).summary(),
        })
    }

    fn avoided(&self) -> Result<Vec<PathBuf>, String> {
        let path = self.file.with_file_name(avoids::FILE);
        let Some(folder) = path.parent().filter(|_| path.exists()) else { return Ok(Vec::new()) };
        avoids::parse(&(self.disk.read)(&path)?, &self.campaign.spec, folder)
            .map_err(|cause| format!("{}: {cause}", path.display()))
    }

    /// The marks that the next edition begins with.
    fn notes(&self, marks: &Marks) -> BTreeMap<String, Mark> {
        let noted = self.slots.iter().filter_map(|slot| {
            let mark =
                Some(marks.of(slot)).filter(|mark| !mark.note.is_empty() && !mark.rejected)?;
            let id = self.current(slot, mark)?.id.clone();
            Some((id, Mark { note: mark.note.clone(), ..Mark::default() }))
        });
        noted.collect()
    }
}

/// A path that a shell takes as one word, and no command for a flag.
fn shell_word(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    let is_plain = path.chars().all(|it| it.is_ascii_alphanumeric() || "-_./".contains(it));
    if is_plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) }
}
