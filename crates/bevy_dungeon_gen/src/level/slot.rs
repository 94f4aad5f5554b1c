//! Keeping one save: when to write it, and how to never lose the last.

use std::{
    fmt::Display,
    io,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::{
    app::MainScheduleOrder,
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

use super::{
    announce, in_background,
    storage::{FileStorage, SaveStorage},
};

/// A page is closed without warning, so a save is due whenever the game has been quiet this long,
/// and every so often when it never is.
const QUIET: Duration = Duration::from_millis(300);
const LONGEST_UNSAVED: Duration = Duration::from_secs(5);

/// After `Last`, so that no request to exit comes later.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Saving;

pub(super) fn plugin(app: &mut App) {
    let mut schedule = Schedule::new(Saving);
    schedule
        .set_executor(SingleThreadedExecutor::new())
        .add_systems((ask, finish).chain().run_if(resource_exists::<SaveSlot>));
    app.add_message::<SaveFailed>().add_schedule(schedule);
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_after(Last, Saving);
}

/// The place of a game's save, in any format. A write happens in the background and replaces the
/// last save whole or not at all. A save that could not be read is first copied to
/// `NAME.damaged-1`, or the next free number.
///
/// As a resource, it also says when to write, with [`SaveDue`].
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use bevy_dungeon_gen::prelude::*;
/// fn start(mut commands: Commands) {
///     let slot = SaveSlot::file("run.json");
///     let mut root = commands.spawn(Dungeon::new(Recipe::cave()));
///     if let Ok(Some(run)) = slot.read(|json| serde_json::from_slice::<SavedRun>(json)) {
///         root.insert(run);
///     }
///     commands.insert_resource(slot);
/// }
///
/// fn save(_: On<SaveDue>, dungeons: Dungeons, mut slot: ResMut<SaveSlot>) {
///     if let Some(Ok(run)) = dungeons.single().map(|level| dungeons.save(level.root())) {
///         slot.write(move || serde_json::to_vec(&run));
///     }
/// }
/// ```
#[derive(Resource)]
pub struct SaveSlot {
    shared: Arc<Shared>,
    is_changed: bool,
    is_urgent: bool,
    /// When the first and the latest change since the last write were noticed.
    unsaved: Option<(Duration, Duration)>,
}

/// It is time to [write](SaveSlot::write) the [`SaveSlot`]: the game has asked for it, or the app
/// exits after this frame. Observe it. Until there is a write, it comes again in every frame.
#[derive(Event, Clone, Copy, Debug)]
pub struct SaveDue;

/// The [`SaveSlot`] could not be written, and holds the last save still. Of several failures in a
/// row, only the first is sent. Observe it or read it as a message; it is also logged.
#[derive(Event, Message, Clone, Debug)]
pub struct SaveFailed(pub SaveError);

/// Why a [`SaveSlot`] could not be read or written, as a sentence for people.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct SaveError(String);

type Encode = Box<dyn FnOnce() -> Result<Vec<u8>, String> + Send>;

struct Shared {
    name: PathBuf,
    storage: Box<dyn SaveStorage>,
    /// The newest write that has not begun.
    waiting: Mutex<Option<Encode>>,
    /// Locked for as long as the storage is in use, which keeps writes in order.
    condition: Mutex<Condition>,
    failure: Mutex<Option<SaveError>>,
}

#[derive(Default)]
struct Condition {
    is_damaged: bool,
    is_failing: bool,
}

impl SaveSlot {
    /// In a file, whose folder is made if need be.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(path, FileStorage)
    }

    /// Under `name` in a storage of your own.
    pub fn new(name: impl Into<PathBuf>, storage: impl SaveStorage) -> Self {
        Self {
            shared: Arc::new(Shared {
                name: name.into(),
                storage: Box::new(storage),
                waiting: default(),
                condition: default(),
                failure: default(),
            }),
            is_changed: false,
            is_urgent: false,
            unsaved: None,
        }
    }

    /// What `decode` makes of the latest save, or `None` if there is none yet.
    ///
    /// # Errors
    ///
    /// If the save cannot be read or decoded, which is also logged. The next write sets it aside.
    pub fn read<T, E: Display>(
        &self,
        decode: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Result<Option<T>, SaveError> {
        let Shared { name, storage, .. } = &*self.shared;
        let mut condition = self.shared.flush();
        let bytes = storage.read(name).map_err(|cause| cause.to_string());
        let decode = |bytes: Vec<u8>| decode(&bytes).map_err(|cause| cause.to_string());
        let save = bytes.and_then(|bytes| bytes.map(decode).transpose());
        condition.is_damaged = save.is_err();
        save.map_err(|cause| {
            logged(format!(
                "cannot read the save in {}: {cause}",
                name.display()
            ))
        })
    }

    /// Runs `encode` in the background and keeps what it gives. Of several writes that wait, the last
    /// wins. It is finished before the app exits or the slot is dropped.
    pub fn write<E: Display>(
        &mut self,
        encode: impl FnOnce() -> Result<Vec<u8>, E> + Send + 'static,
    ) {
        (self.is_changed, self.is_urgent, self.unsaved) = (false, false, None);
        let encode = Box::new(|| encode().map_err(|cause| cause.to_string()));
        let replaced = lock(&self.shared.waiting).replace(encode);
        if replaced.is_none() {
            let shared = self.shared.clone();
            in_background(move || drop(shared.flush())).detach();
        }
    }

    /// Asks for a [`SaveDue`] once this has not been called for 0.3 seconds, and in five at the latest.
    pub fn save_soon(&mut self) {
        self.is_changed = true;
    }

    /// Asks for a [`SaveDue`] at the end of this frame.
    pub fn save_now(&mut self) {
        self.is_urgent = true;
    }

    fn has_waited(&mut self, now: Duration) -> bool {
        if std::mem::take(&mut self.is_changed) {
            self.unsaved = Some((self.unsaved.map_or(now, |(first, _)| first), now));
        }
        let is_over = |(first, latest)| now >= first + LONGEST_UNSAVED || now >= latest + QUIET;
        self.unsaved.is_some_and(is_over)
    }
}

impl Drop for SaveSlot {
    fn drop(&mut self) {
        drop(self.shared.flush());
    }
}

impl Shared {
    /// Does the write that waits, on this thread. Waiting for its task would hang a browser.
    fn flush(&self) -> MutexGuard<'_, Condition> {
        let mut condition = lock(&self.condition);
        let Some(encode) = lock(&self.waiting).take() else {
            return condition;
        };
        let outcome = encode().map_err(io::Error::other).and_then(|bytes| {
            if condition.is_damaged {
                self.set_aside()?;
                condition.is_damaged = false;
            }
            self.storage.write(&self.name, &bytes)
        });
        let was_failing = std::mem::replace(&mut condition.is_failing, outcome.is_err());
        if let (Err(cause), false) = (outcome, was_failing) {
            let error = logged(format!("cannot save to {}: {cause}", self.name.display()));
            *lock(&self.failure) = Some(error);
        }
        condition
    }

    /// A later release, or a person, may yet make something of it.
    fn set_aside(&self) -> io::Result<()> {
        let Some(bytes) = self.storage.read(&self.name)? else {
            return Ok(());
        };
        for number in 1..=u16::MAX {
            let copy = self.name.with_added_extension(format!("damaged-{number}"));
            match self.storage.read(&copy)? {
                None => self.storage.write(&copy, &bytes)?,
                Some(other) if other != bytes => continue,
                Some(_) => {}
            }
            warn!(
                "the save that could not be read is kept in {}",
                copy.display()
            );
            return Ok(());
        }
        Err(io::Error::other(
            "no name is free for a copy of the damaged save",
        ))
    }
}

/// A panic in `encode` leaves nothing half done.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn logged(message: String) -> SaveError {
    warn!("{message}");
    SaveError(message)
}

fn ask(
    mut slot: ResMut<SaveSlot>,
    time: Option<Res<Time<Real>>>,
    exits: Res<Messages<AppExit>>,
    mut commands: Commands,
) {
    let has_waited = time.is_some_and(|time| slot.has_waited(time.elapsed()));
    if has_waited || slot.is_urgent || !exits.is_empty() {
        commands.trigger(SaveDue);
    }
}

fn finish(slot: If<Res<SaveSlot>>, exits: Res<Messages<AppExit>>, mut commands: Commands) {
    if !exits.is_empty() {
        drop(slot.shared.flush());
    }
    if let Some(error) = lock(&slot.shared.failure).take() {
        announce(&mut commands, SaveFailed(error));
    }
}
