//! The campaigns that a spec avoids. A campaign file has no paths, so they are noted beside it, for
//! the workbench to name in the next edition.

use std::path::{Component, Path, PathBuf};

use levelmill_kit::{json, text};
use serde::{Deserialize, Serialize};

pub const FILE: &str = "avoids.json";

#[derive(Serialize, Deserialize)]
struct Avoids {
    /// That of the campaign that they belong to.
    spec: String,
    avoid: Vec<String>,
}

/// The file for a folder that exists. Nothing if there are no paths.
pub fn to_bytes(spec: &str, paths: &[PathBuf], folder: &Path) -> Vec<u8> {
    if paths.is_empty() {
        return Vec::new();
    }
    let avoid = paths.iter().map(|path| relative(path, folder)).collect();
    (json::to_text(&Avoids { spec: spec.into(), avoid }) + "\n").into_bytes()
}

/// None if the file is left over from another campaign.
pub(crate) fn parse(bytes: &[u8], spec: &str, folder: &Path) -> Result<Vec<PathBuf>, String> {
    let avoids: Avoids = json::parse(&text::decode(bytes)?)?;
    let own = avoids.avoid.iter().filter(|_| avoids.spec == spec);
    Ok(own.map(|path| folder.join(path)).collect())
}

/// The way to a file from a folder.
pub(crate) fn relative(path: &Path, folder: &Path) -> String {
    let [path, folder] = [path, folder].map(|it| it.canonicalize().unwrap_or_else(|_| it.into()));
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    PathBuf::from_iter(up.chain(path.components().skip(shared))).to_string_lossy().into()
}
