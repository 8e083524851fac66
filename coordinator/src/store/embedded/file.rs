//! Making and opening the redb file, so that no accident passes for a fresh start.

use std::{
    fs::{self, File},
    io::{self, Read},
    ops::Bound::Unbounded,
    path::Path,
};

use redb::{BackendError, Database, StorageBackend, backends::FileBackend};

pub const FILE: &str = "store.redb";
/// Begins the name of a file that is still being made.
const DRAFT: &str = "store.redb.new-";
const CACHE_BYTES: usize = 16 << 20;
/// All that redb may write before it finds a file damaged.
const HEADER_BYTES: u64 = 4_096;

pub enum Fault {
    Empty,
    /// With what the file system does instead.
    NoLocks(String),
    Redb(redb::Error),
}

impl<E: Into<redb::Error>> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Redb(error.into())
    }
}

/// The file gets its name only once it is whole, so a crash leaves no stump that looks like damage.
pub fn create_if_missing(folder: &Path) -> Result<(), Fault> {
    let path = folder.join(FILE);
    let is_there = || path.symlink_metadata().is_ok();
    if is_there() {
        return Ok(());
    }
    let draft = folder.join(format!("{DRAFT}{:016x}", rand::random::<u64>()));
    let create = || {
        File::create_new(&draft)?;
        probe_locks(&draft)?;
        Database::create(&draft)?.close()?;
        // A link never replaces the file of another process, but some file systems have none.
        if fs::hard_link(&draft, &path).is_err() && !is_there() {
            fs::rename(&draft, &path)?;
        }
        // Not every system can sync a folder.
        _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    };
    let created = create();
    _ = fs::remove_file(&draft);
    // Another process may have been quicker, and have swept this draft away.
    if is_there() { Ok(()) } else { created }
}

/// Removes what crashes have left. One that stays does no harm.
pub fn sweep_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT) {
            _ = fs::remove_file(entry.path());
        }
    }
}

pub fn open(path: &Path) -> Result<Database, Fault> {
    probe_locks(path)?;
    let header = header_of(path)?;
    if header.is_empty() {
        return Err(Fault::Empty);
    }
    let opened = Database::builder()
        .set_cache_size(CACHE_BYTES)
        .set_check_integrity_on_open(true)
        .open(path);
    let opened = opened.map_err(redb::Error::from);
    if opened.as_ref().is_err_and(is_damage) {
        // The damage is what has to be told, whether or not this works.
        _ = put_back(path, &header);
    }
    Ok(opened?)
}

fn is_damage(error: &redb::Error) -> bool {
    match error {
        redb::Error::Io(error) => error.kind() == io::ErrorKind::UnexpectedEof,
        error => matches!(error, redb::Error::Corrupted(_)),
    }
}

fn header_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut header = Vec::new();
    File::open(path)?.take(HEADER_BYTES).read_to_end(&mut header).map(|_| header)
}

/// Undoes a repair that was given up, which would make a rescue harder.
fn put_back(path: &Path, header: &[u8]) -> io::Result<()> {
    let file = backend(path)?;
    if header_of(path)? != header && file.try_lock_range(Unbounded, Unbounded)? {
        file.write(0, header)?;
    }
    Ok(file.close()?)
}

fn backend(path: &Path) -> io::Result<FileBackend> {
    Ok(FileBackend::new(File::options().read(true).write(true).open(path)?))
}

/// Where there are no locks redb goes on without, so this sees whether one keeps a second out.
fn probe_locks(path: &Path) -> Result<(), Fault> {
    let handles = [backend(path)?, backend(path)?];
    let granted = handles.each_ref().map(|handle| handle.try_lock_range(Unbounded, Unbounded));
    handles.iter().for_each(|handle| drop(handle.close()));
    match granted {
        [Ok(true), Ok(false)] => Ok(()),
        [Ok(false), _] => Err(redb::Error::DatabaseAlreadyOpen.into()),
        [Ok(true), Ok(true)] => Err(Fault::NoLocks("it grants the same lock twice".into())),
        [Err(BackendError::Unsupported), _] => Err(Fault::NoLocks("it has no locks".into())),
        [Err(error), _] | [_, Err(error)] => Err(Fault::NoLocks(error.to_string())),
    }
}
