//! Watching a level being made.

use std::ops::Deref;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use dungeon_gen::{Highlight, Playback, TileRect};

use crate::{
    level::{
        DungeonError, DungeonMap, LevelOpened, Machine, Recorded, announce, fail, in_background,
    },
    schedule::Generating,
    space::{Repaint, tile_count},
};

/// At speed 1 a step takes at most this long, however many frames it has.
const STEP_SECONDS: f64 = 5.0;
const MIN_FRAMES_PER_SECOND: f64 = 3.0;
/// A frame of a huge map may change millions of tiles, which then take several frames of the game.
const MAX_CHANGES_AT_ONCE: usize = 1 << 17;
/// Highlighting a search floods the map, which larger maps cannot afford in a frame.
const MAX_HIGHLIGHTED_TILES: u64 = 1024 * 1024;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<ReplayFinished>()
        .add_observer(restart)
        .add_observer(stop)
        .add_systems(PostUpdate, advance.in_set(Generating::Replay));
}

/// Insert this on a root to watch how its level was made, and remove it to stop. Only the picture
/// changes: the map stays as it is, the fog lifts and [`Fogged`](crate::Fogged) entities hide.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Recorded, Recording)]
pub struct DungeonReplay {
    /// Whether it stands still.
    pub paused: bool,
    /// At 1, the default, no step of the recipe takes more than five seconds, unless it changes many millions of tiles.
    pub speed: f32,
    /// The frame on show. Set it to seek; anything past the end means the last frame. On a large map the picture
    /// may take a moment to follow.
    pub frame: usize,
    /// Whether to pause on the last frame. By default the component removes itself there.
    pub keep_open: bool,
}

impl Default for DungeonReplay {
    fn default() -> Self {
        Self {
            paused: false,
            speed: 1.0,
            frame: 0,
            keep_open: false,
        }
    }
}

/// On a root while its [`DungeonReplay`] is on show, which begins once the level has been recorded
/// in the background. It dereferences to the [`Playback`], which knows the step and the number of
/// frames.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Clone)]
pub struct DungeonPlayback {
    playback: Playback,
    pub(crate) highlights: HashMap<IVec2, Highlight>,
    /// How far it has played towards the next frame.
    progress: f64,
    /// Whether it is between two frames.
    is_behind: bool,
}

impl DungeonPlayback {
    fn new(playback: Playback) -> Self {
        Self {
            playback,
            highlights: default(),
            progress: 0.0,
            is_behind: false,
        }
    }

    /// The frame that is due `seconds` after `frame`.
    fn play(&mut self, frame: usize, seconds: f64) -> usize {
        let step = self.stage().frames.clone();
        let rate = (step.len() as f64 / STEP_SECONDS).max(MIN_FRAMES_PER_SECOND);
        self.progress += (seconds * rate).max(0.0).min(step.len() as f64);
        let due = frame.saturating_add(self.progress as usize);
        self.progress = self.progress.fract();
        // The next step has a pace of its own.
        if step.contains(&frame) {
            due.min(step.end)
        } else {
            frame
        }
    }

    fn seek(&mut self, frame: usize, repaint: &mut Repaint) {
        let locks = self.locks().len();
        let changed = |pos| repaint.add(TileRect::tile(pos).grow(1));
        self.is_behind = !self.playback.approach(frame, MAX_CHANGES_AT_ONCE, changed);
        if locks != self.locks().len() {
            repaint.add(self.bounds());
        }
        self.highlights
            .drain()
            .for_each(|(pos, _)| repaint.add(TileRect::tile(pos)));
        if !self.is_behind && tile_count(self.bounds()) <= MAX_HIGHLIGHTED_TILES {
            self.highlights.extend(self.playback.highlights());
        }
        self.highlights
            .keys()
            .for_each(|&pos| repaint.add(TileRect::tile(pos)));
    }
}

impl Deref for DungeonPlayback {
    type Target = Playback;

    fn deref(&self) -> &Playback {
        &self.playback
    }
}

/// A [`DungeonReplay`] has played to its end. Observe it or read it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReplayFinished {
    /// The root.
    pub entity: Entity,
}

/// The level being made once more, with recording on.
#[derive(Component, Default)]
struct Recording(Option<Task<Result<Playback, DungeonError>>>);

impl Recording {
    fn poll(&mut self, machine: &Machine) -> Option<Result<Playback, DungeonError>> {
        self.0 = self.0.take().or_else(|| machine.record());
        let outcome = check_ready(self.0.as_mut()?)?;
        self.0 = None;
        Some(outcome)
    }
}

fn restart(
    opened: On<LevelOpened>,
    mut roots: Query<(&mut DungeonReplay, &mut Recording, &mut Recorded)>,
    mut commands: Commands,
) {
    if let Ok((mut replay, mut recording, mut recorded)) = roots.get_mut(opened.entity) {
        recording.0 = None;
        if !replay.paused {
            replay.frame = 0;
        }
        let mut root = commands.entity(opened.entity);
        match recorded.0.take() {
            Some(playback) => root.try_insert(DungeonPlayback::new(playback)),
            None => root.try_remove::<DungeonPlayback>(),
        };
    }
}

fn stop(removed: On<Remove, DungeonReplay>, mut commands: Commands) {
    commands
        .entity(removed.entity)
        .queue_silenced(|mut root: EntityWorldMut| {
            // Giving a huge recording's memory back takes several frames.
            let playback = root
                .remove::<(Recorded, Recording)>()
                .take::<DungeonPlayback>();
            in_background(|| drop(playback)).detach();
        });
}

fn advance(
    mut roots: Query<(
        (Entity, &DungeonMap, &Machine),
        (&mut DungeonReplay, &mut Recording, &mut Repaint),
        Option<&mut DungeonPlayback>,
    )>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for ((entity, map, machine), (mut replay, mut recording, mut repaint), playback) in &mut roots {
        if !map.is_open() {
            continue;
        }
        let Some(mut playback) = playback else {
            match recording.poll(machine) {
                None => {}
                Some(Ok(playback)) => {
                    let mut playback = DungeonPlayback::new(playback);
                    playback.seek(replay.frame, &mut repaint);
                    repaint.add(map.bounds());
                    commands.entity(entity).try_insert(playback);
                }
                Some(Err(error)) => {
                    commands.entity(entity).try_remove::<DungeonReplay>();
                    fail(&mut commands, entity, error);
                }
            }
            continue;
        };

        let last = playback.replay().frame_count() - 1;
        let mut frame = replay.frame.min(last);
        if !replay.paused && !playback.is_behind {
            let seconds = time.delta_secs_f64() * f64::from(replay.speed);
            frame = playback.bypass_change_detection().play(frame, seconds);
        }
        // The last frame has had its time on show.
        if frame > last {
            frame = last;
            replay.paused = true;
            if !replay.keep_open {
                commands.entity(entity).try_remove::<DungeonReplay>();
            }
            announce(&mut commands, ReplayFinished { entity });
        }
        replay
            .reborrow()
            .map_unchanged(|replay| &mut replay.frame)
            .set_if_neq(frame);
        if frame != playback.frame() || playback.is_behind {
            playback.seek(frame, &mut repaint);
        }
    }
}
