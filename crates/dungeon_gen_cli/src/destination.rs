//! Where output goes. A file is written whole or not at all.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, BufWriter, IsTerminal, Seek, Write},
    path::{Path, PathBuf},
    sync::{Once, RwLock},
};

use dungeon_gen::picture::PictureError;

use crate::Failure;

pub struct Destination {
    /// As the user wrote it.
    name: PathBuf,
    out: BufWriter<Sink>,
}

enum Sink {
    Stdout(io::Stdout),
    /// A device or a pipe, which cannot be replaced.
    Stream(File),
    /// The draft has no name until it is complete, so even a killed run leaves nothing behind.
    Draft {
        draft: File,
        target: PathBuf,
    },
}

impl Destination {
    /// Finds out now whether `path` can be written. `None` is standard output.
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let name = path.unwrap_or(Path::new("standard output")).to_owned();
        let sink = path.map_or(Ok(Sink::Stdout(io::stdout())), Sink::open);
        let sink = sink.map_err(|error| Failure::writing(&name, error))?;
        let out = BufWriter::with_capacity(1 << 16, sink);
        Ok(Self { name, out })
    }

    pub fn is_terminal(&self) -> bool {
        match self.out.get_ref() {
            Sink::Stdout(out) => out.is_terminal(),
            Sink::Stream(out) => out.is_terminal(),
            Sink::Draft { .. } => false,
        }
    }

    /// The path as given, if it leads to an ordinary file.
    pub fn file(&self) -> Option<&Path> {
        matches!(self.out.get_ref(), Sink::Draft { .. }).then_some(&self.name)
    }

    pub fn write_with(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> Result<(), PictureError>,
    ) -> Result<(), Failure> {
        let written = write(&mut self.out).and_then(|()| Ok(self.out.flush()?));
        written.map_err(|error| match error {
            PictureError::Io(error) => Failure::writing(&self.name, error),
            other => other.into(),
        })
    }

    /// Puts the file in place. Without this, the old one stays.
    pub fn commit(self) -> Result<(), Failure> {
        let (Sink::Draft { draft, target }, _) = self.out.into_parts() else {
            return Ok(());
        };
        replace(&target, draft).map_err(|error| Failure::writing(&self.name, error))
    }
}

impl Sink {
    fn open(path: &Path) -> io::Result<Self> {
        let target = follow_links(path)?;
        if is_descriptor(&target) && target.ends_with("1") {
            return Ok(Self::Stdout(io::stdout()));
        }
        // This also refuses a folder or a read-only file.
        match OpenOptions::new().append(true).open(&target) {
            Ok(file) if is_descriptor(&target) || !file.metadata()?.is_file() => {
                return Ok(Self::Stream(file));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let draft = tempfile::tempfile_in(folder(&target))?;
        Ok(Self::Draft { draft, target })
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stdout(out) => out,
            Self::Stream(out) | Self::Draft { draft: out, .. } => out,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

fn folder(path: &Path) -> &Path {
    let parent = path.parent().filter(|&parent| parent != "");
    parent.unwrap_or(Path::new("."))
}

/// Whether `path` stands for something that the shell opened for us, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    let descriptors = fs::canonicalize("/dev/fd");
    descriptors.is_ok_and(|all| fs::canonicalize(folder(path)).is_ok_and(|folder| folder == all))
}

/// Where a symbolic link leads, even if nothing is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    // Past the system's own limit, opening the path reports the loop.
    for _ in 0..64 {
        if !path.is_symlink() || is_descriptor(&path) {
            break;
        }
        path = folder(&path).join(fs::read_link(&path)?);
    }
    Ok(path)
}

/// Held while a temporary file has a name, so that Ctrl-C can wait until none has.
static REPLACING: RwLock<()> = RwLock::new(());

fn replace(target: &Path, mut draft: File) -> io::Result<()> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // It fails where Ctrl-C is ignored, as in a background job, and should stay so.
        let _ = ctrlc::try_set_handler(|| {
            let _none_left = REPLACING.write();
            std::process::exit(130);
        });
    });
    let _replacing = REPLACING.read();
    // Made like any new file, and not as private as a temporary one.
    let mut new =
        tempfile::Builder::new().make_in(folder(target), |path| File::create_new(path))?;
    draft.rewind()?;
    io::copy(&mut draft, new.as_file_mut())?;
    if let Ok(old) = fs::metadata(target) {
        new.as_file().set_permissions(old.permissions())?;
        new.as_file().sync_all()?;
    }
    new.persist(target)?;
    Ok(())
}
