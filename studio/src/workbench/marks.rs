//! The designer's marks, and the file beside the campaign's folder that keeps them.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use levelmill_campaign::Level;
use levelmill_kit::{json, text};
use serde::{Deserialize, Serialize};

use super::{Disk, Slot};

const FORMAT: u32 = 1;
/// With its number, the key of a slot that has no level.
pub const GAP: &str = "gap-";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rejected: bool,
    /// Without one, the campaign says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locked: Option<bool>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The id of an alternative, or of the edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chosen: Option<String>,
    /// It stays when something else is chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edit: Option<Level>,
}

/// Marks on levels that the campaign lacks stay in the file, and count for nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marks {
    format: u32,
    marks: BTreeMap<String, Mark>,
}

impl Marks {
    pub fn new(marks: BTreeMap<String, Mark>) -> Self {
        Self { format: FORMAT, marks }
    }

    pub fn of(&self, slot: &Slot) -> &Mark {
        static NONE: Mark =
            Mark { rejected: false, locked: None, note: String::new(), chosen: None, edit: None };
        // A gap may have been filled since it was marked.
        let of_gap = || self.marks.get(&format!("{GAP}{}", slot.number));
        self.marks.get(&slot.key).or_else(of_gap).unwrap_or(&NONE)
    }

    pub fn set(&mut self, slot: &Slot, mark: Mark) {
        self.marks.remove(&format!("{GAP}{}", slot.number));
        if mark == Mark::default() {
            self.marks.remove(&slot.key);
        } else {
            self.marks.insert(slot.key.clone(), mark);
        }
    }

    pub fn key_of_edit(&self, id: &str) -> Option<&String> {
        let has_it = |mark: &Mark| mark.edit.as_ref().is_some_and(|edit| edit.id == id);
        self.marks.iter().find(|(_, mark)| has_it(mark)).map(|(key, _)| key)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        (json::to_text(self) + "\n").into_bytes()
    }
}

pub struct MarksFile {
    path: PathBuf,
    disk: Disk,
    pub marks: Arc<Marks>,
    /// Why the last write failed.
    pub problem: Option<String>,
}

impl MarksFile {
    pub fn path(base: &Path) -> PathBuf {
        let mut name = base.as_os_str().to_owned();
        name.push(".workbench.json");
        name.into()
    }

    pub fn open(base: &Path, disk: Disk) -> Result<Self, String> {
        let marks = Arc::new(Marks::new(BTreeMap::new()));
        let mut file = Self { path: Self::path(base), disk, marks, problem: None };
        file.read()?;
        Ok(file)
    }

    fn read(&mut self) -> Result<(), String> {
        if !self.path.exists() {
            return Ok(());
        }
        let bytes = (self.disk.read)(&self.path)?;
        let marks = text::decode(&bytes).and_then(|text| json::parse::<Marks>(&text));
        let marks = marks.and_then(|marks| match marks.format {
            FORMAT => Ok(marks),
            other => Err(format!("it has format {other}; upgrade levelmill")),
        });
        self.marks = Arc::new(marks.map_err(|cause| {
            let path = self.path.display();
            format!("{path}: the marks cannot be read: {cause}. Restore the file, or move it away")
        })?);
        Ok(())
    }

    /// It reads first, since another `view` may have the same campaign open.
    pub fn update(&mut self, change: impl FnOnce(&mut Marks)) -> Result<(), String> {
        if self.problem.is_none() {
            self.read()?;
        }
        change(Arc::make_mut(&mut self.marks));
        self.problem = (self.disk.write)(&self.path, &self.marks.to_bytes()).err();
        Ok(())
    }
}
