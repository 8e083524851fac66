//! An output folder, and the campaign in it that must not be lost.

use std::path::{Path, PathBuf};

use levelmill_campaign::{Campaign, CampaignChapter};
use levelmill_family::chapter::Chapter;
use levelmill_kit::text::printable;
use levelmill_verify::{Finding, Scope, verify};

use super::Submission;
use crate::{
    console,
    exit::{Failure, Result},
    files::{self, CAMPAIGN_FILE},
    program::{has_own_games, registry},
};

pub struct Folder {
    path: PathBuf,
    force: bool,
}

impl Folder {
    pub fn new(path: &Path, force: bool) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Failure::input(format!(
                "{} is a file, and --out takes a folder",
                path.display()
            )));
        }
        Ok(Self { path: path.into(), force })
    }

    pub fn campaign_file(&self) -> PathBuf {
        self.path.join(CAMPAIGN_FILE)
    }

    /// Where `run` keeps its embedded store.
    pub fn data(&self) -> PathBuf {
        self.path.join(".levelmill")
    }

    /// Refuses now what could not be written at the end.
    pub fn expect(&self, submission: &Submission) -> Result<()> {
        let target = self.campaign_file().canonicalize().ok();
        if target.is_some()
            && submission.sources.iter().any(|source| source.canonicalize().ok() == target)
        {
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

    /// Writes the campaign and its report, and returns the campaign that the folder then holds.
    /// `is_final` says that the whole job has ended, so that its gaps are no lack of time.
    pub fn write(&self, bytes: &[u8], is_final: bool) -> Result<Campaign> {
        let campaign = Campaign::parse(bytes).map_err(|cause| {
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
        files::write_atomically(&self.campaign_file(), bytes)?;
        files::write_atomically(
            &self.path.join("report.html"),
            levelmill_studio::report(&campaign, registry()).as_bytes(),
        )?;
        Ok(campaign)
    }
}

/// The effort that went into a campaign's hunts.
fn hunted(campaign: &Campaign) -> u128 {
    let hunts =
        campaign.chapters.iter().filter_map(CampaignChapter::chapter).filter(Chapter::is_hunt);
    hunts.filter_map(|hunt| hunt.requirements.effort).map(u128::from).sum()
}
