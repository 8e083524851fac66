//! An output folder, and the campaign in it that must not be lost.

use std::path::{Path, PathBuf};

use levelmill_campaign::{Alternatives, Campaign, CampaignChapter};
use levelmill_family::chapter::Chapter;
use levelmill_kit::{limits, text::printable};
use levelmill_studio::avoids;
use levelmill_verify::{Finding, Scope, verify};

use super::{Fetched, Submission};
use crate::{
    console,
    exit::{Failure, Result},
    files,
    program::{has_own_games, registry},
};

pub struct Folder {
    path: PathBuf,
    force: bool,
    /// The campaign files that the spec avoids.
    avoided: Vec<PathBuf>,
}

impl Folder {
    pub fn new(path: &Path, force: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Failure::input(format!(
                "{} is a file, and --out takes a folder",
                path.display()
            )));
        }
        Ok(Self { path: path.into(), force, avoided: Vec::new() })
    }

    pub fn campaign_file(&self) -> PathBuf {
        self.path.join(Campaign::FILE)
    }

    /// Where `run` keeps its embedded store.
    pub fn data(&self) -> PathBuf {
        self.path.join(".levelmill")
    }

    /// Refuses now what could not be written at the end.
    pub fn expect(&mut self, submission: &Submission) -> Result<()> {
        self.avoided.clone_from(&submission.avoided);
        let mut sources = submission.kept.iter().chain(&submission.avoided);
        let target = self.campaign_file().canonicalize().ok();
        if target.is_some() && sources.any(|source| source.canonicalize().ok() == target) {
            return Err(Failure::input(format!(
                "the spec keeps or avoids {}; a new edition is built beside the old one, so give another --out",
                self.campaign_file().display()
            )));
        }
        self.earlier(&submission.plan.spec).map(drop)
    }

    /// The campaign of the same spec that is there already.
    fn earlier(&self, spec: &str) -> Result<Option<Campaign>> {
        let path = self.campaign_file();
        if self.force || !path.exists() {
            return Ok(None);
        }
        let rules = if has_own_games() { ", or of other rules" } else { "" };
        let holds = match files::read_campaign(&path) {
            Ok(campaign) if campaign.spec == spec => return Ok(Some(campaign)),
            Ok(campaign) => format!(
                "holds the campaign \"{}\" of another spec or seed{rules}",
                printable(&campaign.name)
            ),
            Err(_) => "is there already, and is no campaign of this spec".into(),
        };
        Err(Failure::input(format!(
            "{} {holds}; give another --out, or --force to overwrite it",
            path.display()
        )))
    }

    /// Writes the campaign and what goes with it, and returns the campaign that the folder then holds.
    /// `is_final` says that the whole job has ended, so that its gaps are no lack of time.
    pub fn write(&self, fetched: &Fetched, is_final: bool) -> Result<Campaign> {
        let campaign = Campaign::parse(&fetched.campaign).map_err(|cause| {
            Failure::surroundings(format!("the coordinator's campaign: {cause}"))
        })?;
        let is_further = |earlier: &Campaign| {
            let has_more = earlier.levels().count() > campaign.levels().count();
            (has_more && (earlier.complete || !is_final)) || hunted(earlier) > hunted(&campaign)
        };
        // A designer's game may have other rules by now.
        let still_holds = |earlier: &Campaign| {
            !has_own_games()
                || verify(earlier, registry(), Scope::Everything, &|| ())
                    .iter()
                    .all(Finding::is_unknown)
        };
        if let Some(earlier) = self.earlier(&campaign.spec)?.filter(is_further).filter(still_holds)
        {
            let file = self.campaign_file();
            console::note(format_args!(
                "{} has got further than this and stays as it is; --force overwrites it",
                file.display()
            ));
            return Ok(earlier);
        }
        self.write_alternatives(&fetched.alternatives)?;
        files::write_atomically(&self.campaign_file(), &fetched.campaign)?;
        if !self.avoided.is_empty() {
            let avoided = avoids::to_bytes(&campaign.spec, &self.avoided, &self.path);
            files::write_atomically(&self.path.join(avoids::FILE), &avoided)?;
        }
        files::write_atomically(
            &self.path.join("report.html"),
            levelmill_studio::report(&campaign, registry()).as_bytes(),
        )?;
        Ok(campaign)
    }

    /// With none, those of the campaign that is being replaced go.
    fn write_alternatives(&self, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(Alternatives::FILE);
        if !bytes.is_empty() {
            return files::write_atomically(&path, bytes);
        }
        let old = files::read_plainly(&path, limits::CAMPAIGN_BYTES);
        if old.is_ok_and(|old| Alternatives::parse(&old).is_ok()) {
            std::fs::remove_file(&path).map_err(|error| {
                Failure::surroundings(format!("cannot remove {}: {error}", path.display()))
            })?;
        }
        Ok(())
    }
}

/// The effort that went into a campaign's hunts.
fn hunted(campaign: &Campaign) -> u128 {
    let hunts =
        campaign.chapters.iter().filter_map(CampaignChapter::chapter).filter(Chapter::is_hunt);
    hunts.filter_map(|hunt| hunt.requirements.effort).map(u128::from).sum()
}
