//! Keys that name a file, whose text then stands in their place.

use std::collections::BTreeMap;

use levelmill_family::chapter::Defect;
use levelmill_kit::{limits, text};

use crate::tables::Keys;

/// The bytes at a path as the spec writes it, or why there are none.
pub(crate) type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Reads from the files that came with a spec.
pub fn sent(files: &BTreeMap<String, Vec<u8>>) -> impl FnMut(&str) -> Result<Vec<u8>, String> {
    |path| files.get(path).cloned().ok_or_else(|| format!("`{path}` was not sent"))
}

pub(crate) struct Includes<'a> {
    read: ReadFile<'a>,
    texts: BTreeMap<String, Result<String, String>>,
    /// Every chapter gets a copy, and the campaign file has to hold them all.
    room: usize,
}

impl<'a> Includes<'a> {
    pub fn new(read: ReadFile<'a>) -> Self {
        Self { read, texts: BTreeMap::new(), room: limits::REQUIREMENTS_BYTES }
    }

    /// Hands on a chapter's keys with each path replaced. What is wrong with a file's text is then
    /// said of that file.
    pub fn fill<T>(
        &mut self,
        mut keys: Keys,
        file_keys: &[&str],
        take: impl FnOnce(Keys) -> Result<T, Vec<Defect>>,
    ) -> Result<T, Vec<Defect>> {
        let mut paths = BTreeMap::new();
        for &key in file_keys {
            let path = keys.get(key).and_then(|it| it.as_str()).filter(|it| !it.contains('\n'));
            let Some(path) = path.map(str::to_owned) else { continue };
            keys.insert(key.into(), self.text(key, &path).map_err(|defect| vec![defect])?.into());
            paths.insert(key, path);
        }
        take(keys).map_err(|mut defects| {
            for defect in &mut defects {
                if let Some(path) = paths.get(defect.key.as_str()) {
                    defect.cause = format!("{path}: {}", defect.cause);
                }
            }
            defects
        })
    }

    fn text(&mut self, key: &str, path: &str) -> Result<String, Defect> {
        let text = self.texts.entry(path.into()).or_insert_with(|| {
            let bytes = (self.read)(path)?;
            let text =
                text::decode_collection(&bytes).map_err(|cause| format!("{path}: {cause}"))?;
            Ok(text.trim_end().to_owned() + "\n")
        });
        let text = text
            .as_ref()
            .map_err(|cause| Defect::new(key, cause, "paths are relative to the spec"))?;
        self.room = self.room.checked_sub(text.len()).ok_or_else(|| {
            let most = limits::REQUIREMENTS_BYTES >> 20;
            let cause = format!("a copy of {path} for each chapter comes to more than {most} MiB");
            Defect::new(key, cause, "split the campaign")
        })?;
        Ok(text.clone())
    }
}
