//! Where the bytes of a save are kept.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU32, Ordering},
};

/// Keeps a [`SaveSlot`](crate::SaveSlot) somewhere other than in a file, such as in a browser's
/// local storage.
pub trait SaveStorage: Send + Sync + 'static {
    /// What is kept under `name`, if anything.
    ///
    /// # Errors
    ///
    /// If something may be there, but cannot be read.
    fn read(&self, name: &Path) -> io::Result<Option<Vec<u8>>>;

    /// Replaces what is kept under `name`.
    ///
    /// # Errors
    ///
    /// If it cannot. What was there must then still be whole.
    fn write(&self, name: &Path, bytes: &[u8]) -> io::Result<()>;
}

/// The storage of [`SaveSlot::file`](crate::SaveSlot::file). A write makes the folder if need be, follows
/// links, and replaces the file whole or not at all.
#[derive(Clone, Copy, Debug)]
pub struct FileStorage;

impl SaveStorage for FileStorage {
    fn read(&self, name: &Path) -> io::Result<Option<Vec<u8>>> {
        existing(name)?.map(fs::read).transpose()
    }

    /// Writes a draft beside the file, which takes its place in one move.
    fn write(&self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        static DRAFTS: AtomicU32 = AtomicU32::new(0);

        let file = existing(name)?.map_or_else(|| std::path::absolute(name), Ok)?;
        fs::create_dir_all(file.parent().unwrap_or(&file))?;
        let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = file.with_added_extension(format!("{}-{number}.new", std::process::id()));
        let write = || {
            let mut out = File::create(&draft)?;
            if let Ok(old) = fs::metadata(&file) {
                out.set_permissions(old.permissions())?;
            }
            out.write_all(bytes)?;
            out.sync_all()?;
            drop(out);
            fs::rename(&draft, &file)
        };
        write().inspect_err(|_| _ = fs::remove_file(&draft))
    }
}

/// The file that `name` leads to through any links, unless there is none yet.
fn existing(name: &Path) -> io::Result<Option<PathBuf>> {
    match fs::canonicalize(name) {
        Ok(file) if file.is_file() => Ok(Some(file)),
        Ok(_) => Err(io::Error::other("it is not a file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
