//! Making maps off the main thread.

use bevy::{
    ecs::change_detection::Tick,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready},
};
use dungeon_gen::{Error, Map, Playback};

use crate::{
    Dungeon, DungeonMap, DungeonPlayback, DungeonRecipe, DungeonReplay, events::fail,
    recipe_file::FileStatus,
};

/// How far a root's [`Dungeon`] has got.
#[derive(Component, Default)]
pub(crate) struct Generation {
    /// When the `Dungeon` last changed, as far as is known here.
    noticed: Option<Tick>,
    job: Job,
    /// What made the level on show, which the `Dungeon` stops saying once it is changed.
    pub shown: Option<Dungeon>,
}

#[derive(Default)]
enum Job {
    #[default]
    None,
    Wanted,
    Running(Task<Result<(Map, Option<Playback>), Error>>),
}

impl Generation {
    /// Whether `dungeon` has changed since the last call.
    fn notice(&mut self, dungeon: &Ref<Dungeon>) -> bool {
        let changed = Some(dungeon.last_changed());
        // Bevy moves very old ticks, which `is_changed` knows to be no change.
        std::mem::replace(&mut self.noticed, changed) != changed && dungeon.is_changed()
    }
}

pub(crate) fn request(
    mut roots: Query<(
        Ref<Dungeon>,
        &mut Generation,
        Option<&DungeonMap>,
        Option<(&DungeonRecipe, &FileStatus)>,
        Has<DungeonReplay>,
    )>,
) {
    for (dungeon, mut generation, map, file, replaying) in &mut roots {
        if generation.notice(&dungeon) {
            // Dropping a task that has not begun cancels it.
            generation.job = Job::Wanted;
        }
        let held_up =
            file.is_some_and(|(_, file)| !file.loaded) || map.is_some_and(|map| !map.is_open());
        if matches!(generation.job, Job::Wanted) && !held_up {
            let dungeon = Dungeon::clone(&dungeon);
            generation.job = Job::Running(in_background(move || make(&dungeon, replaying)));
        }
    }
}

pub(crate) fn make(dungeon: &Dungeon, record: bool) -> Result<(Map, Option<Playback>), Error> {
    let Dungeon {
        recipe,
        seed,
        floor,
    } = dungeon;
    if record {
        let (map, replay) = recipe.record(*seed, *floor)?;
        Ok((map, Some(replay.play())))
    } else {
        Ok((recipe.generate_floor(*seed, *floor)?, None))
    }
}

pub(crate) fn collect(
    mut roots: Query<(
        Entity,
        Ref<Dungeon>,
        &mut Generation,
        Option<&mut DungeonMap>,
        Has<DungeonReplay>,
    )>,
    mut commands: Commands,
) {
    for (root, dungeon, mut generation, old, replaying) in &mut roots {
        if generation.notice(&dungeon) {
            generation.job = Job::Wanted;
        }
        if old.as_ref().is_some_and(|map| !map.is_open()) {
            // The game has inserted a map, which counts as the answer to whatever was asked.
            generation.job = Job::None;
            generation.shown = Some(Dungeon::clone(&dungeon));
            commands.entity(root).remove::<DungeonPlayback>();
        }
        let Job::Running(task) = &mut generation.job else {
            continue;
        };
        let Some(outcome) = check_ready(task) else {
            continue;
        };
        generation.job = Job::None;
        let (map, playback) = match outcome {
            Ok(made) => made,
            Err(error) => {
                fail(&mut commands, root, error);
                continue;
            }
        };
        generation.shown = Some(Dungeon::clone(&dungeon));
        let mut root = commands.entity(root);
        match old {
            Some(mut old) => discard(std::mem::replace(&mut *old, DungeonMap::new(map))),
            None => _ = root.try_insert(DungeonMap::new(map)),
        }
        match playback.filter(|_| replaying) {
            Some(playback) => root.try_insert(DungeonPlayback::new(playback)),
            None => root.try_remove::<DungeonPlayback>(),
        };
    }
}

/// Runs `work` on another thread where there are threads.
pub(crate) fn in_background<T: Send + Sync + 'static>(
    work: impl FnOnce() -> T + Send + Sync + 'static,
) -> Task<T> {
    AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(async move { work() })
}

/// Freeing a huge map takes milliseconds.
fn discard(map: DungeonMap) {
    in_background(move || drop(map)).detach();
}
