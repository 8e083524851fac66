//! Reading files within a limit, and writing them whole or not at all.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use levelmill_campaign::{Alternatives, Campaign};
use levelmill_kit::limits;

use crate::exit::{Failure, Result};

/// `-` is standard input.
pub fn read(path: &Path, most_bytes: usize) -> Result<Vec<u8>> {
    read_plainly(path, most_bytes).map_err(Failure::input)
}

pub fn read_plainly(path: &Path, most_bytes: usize) -> std::result::Result<Vec<u8>, String> {
    let unreadable = |error: io::Error| format!("cannot read {}: {error}", path.display());
    let too_large =
        || format!("{} is larger than the limit of {} KiB", path.display(), most_bytes >> 10);
    let (source, size): (Box<dyn Read>, _) = if path == Path::new("-") {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        (Box::new(file), size)
    };
    if size > most_bytes as u64 {
        return Err(too_large());
    }
    // Growing as it reads would reserve up to twice the size. A pipe tells none.
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(most_bytes as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > most_bytes { Err(too_large()) } else { Ok(bytes) }
}

/// A campaign file, or the one in a folder.
pub fn campaign_path(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(Campaign::FILE) } else { path.into() }
}

pub fn read_campaign(path: &Path) -> Result<Campaign> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        let cause = "this is a spec; name the campaign that `run` made of it, or its folder";
        return Err(Failure::input(format!("{}: {cause}", path.display())));
    }
    let path = campaign_path(path);
    Campaign::parse(&read(&path, limits::CAMPAIGN_BYTES)?)
        .map_err(|cause| Failure::input(format!("{}: {cause}", path.display())))
}

/// The file of alternatives beside a campaign file, if there is one.
pub fn alternatives_path(campaign: &Path) -> Option<PathBuf> {
    let path = campaign_path(campaign).with_file_name(Alternatives::FILE);
    Some(path).filter(|path| campaign != Path::new("-") && path.exists())
}

/// Those of the campaign that was read from `path`.
pub fn read_alternatives(path: &Path, campaign: &Campaign) -> Result<Alternatives> {
    let Some(path) = alternatives_path(path) else { return Ok(Alternatives::none(campaign)) };
    let parsed = Alternatives::parse(&read(&path, limits::CAMPAIGN_BYTES)?);
    Ok(parsed.map_err(|cause| Failure::input(format!("{}: {cause}", path.display())))?.of(campaign))
}

/// Creates the folder too. A crash leaves the old file or the new one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_plainly(path, bytes).map_err(Failure::surroundings)
}

pub fn write_plainly(path: &Path, bytes: &[u8]) -> std::result::Result<(), String> {
    let write = || -> io::Result<()> {
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Opened plainly, so that the file gets the user's usual permissions.
        let mut file = tempfile::Builder::new()
            .prefix(".partial-")
            .make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| format!("cannot write {}: {error}", path.display()))
}
