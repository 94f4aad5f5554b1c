//! Keeping the run, so that quitting loses nothing.

use std::time::Duration;

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
    window::ExitSystems,
};
use bevy_dungeon_gen::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    At, Notice, TurnEnded,
    hero::Hero,
    options::Options,
    run::{Phase, Run, remember_floor},
    storage::Slot,
};

/// A page is closed without warning, so the run is saved whenever the hero stands still this long,
/// and every so often when they never do.
const PAUSE: Duration = Duration::from_millis(300);
const LONGEST_UNSAVED: Duration = Duration::from_secs(5);

#[derive(Deserialize, Serialize)]
pub struct Save {
    pub dungeon: SavedRun,
    pub run: Run,
}

#[derive(Resource)]
struct Saver {
    slot: Slot,
    /// When the first and the latest change since the last save were made.
    unsaved: Option<(Duration, Duration)>,
    writing: Option<Task<Result>>,
    /// For the player, once there is a hero to say it.
    news: Option<&'static str>,
}

/// Returns the run to continue, if any, and keeps this one unless that would replace another.
pub fn open(app: &mut App, options: &Options) -> Option<Save> {
    let slot = Slot::new(options.save.as_deref())?;
    let is_kept = options.save.is_some() && !slot.is_taken();
    if options.describes_a_run() && !is_kept {
        return None;
    }
    let (mut saved, mut news) = (None, None);
    if slot.is_taken() {
        match slot
            .read()
            .and_then(|json| Ok(serde_json::from_str(&json)?))
        {
            Ok(found) => saved = Some(found),
            Err(error) => {
                warn!("the save in {slot} cannot be read: {error}");
                // A later release, or a person, may yet make something of it.
                let kept = slot
                    .set_aside()
                    .inspect_err(|error| warn!("not saving: {error}"));
                warn!("it is kept in {}", kept.ok()?);
                news = Some("Your save is damaged: new run");
            }
        }
    }
    app.insert_resource(Saver {
        slot,
        unsaved: None,
        writing: None,
        news,
    })
    .add_observer(note_change::<TurnEnded>)
    .add_observer(note_change::<DungeonReady>)
    .add_systems(
        Last,
        (remember_floor, write)
            .chain()
            .run_if(is_due)
            .after(ExitSystems),
    )
    .add_systems(Update, report);
    saved
}

fn note_change<E: Event>(_: On<E>, mut saver: ResMut<Saver>, time: Res<Time<Real>>) {
    let now = time.elapsed();
    saver.unsaved = Some((saver.unsaved.map_or(now, |(first, _)| first), now));
}

fn is_due(
    saver: Res<Saver>,
    phase: Res<Phase>,
    time: Res<Time<Real>>,
    exits: Res<Messages<AppExit>>,
) -> bool {
    let now = time.elapsed();
    let has_waited = |(first, latest)| now >= first + LONGEST_UNSAVED || now >= latest + PAUSE;
    let is_time = saver.writing.is_none() && saver.unsaved.is_some_and(has_waited);
    // Between floors, the run and the level may not agree.
    (is_time || !exits.is_empty()) && !matches!(*phase, Phase::Loading)
}

fn write(
    hero: Single<(&At, &InDungeon), With<Hero>>,
    dungeons: Dungeons,
    run: Res<Run>,
    mut saver: ResMut<Saver>,
    exits: Res<Messages<AppExit>>,
) -> Result {
    let (&At(at), &InDungeon(root)) = *hero;
    let save = Save {
        dungeon: dungeons.save(root)?.with_arrival(at),
        run: run.clone(),
    };
    let (slot, earlier) = (saver.slot.clone(), saver.writing.take());
    let write = async move {
        if let Some(earlier) = earlier {
            // It is about to be replaced, and only must not finish last.
            _ = earlier.await;
        }
        slot.write(&serde_json::to_string(&save)?)
    };
    saver.unsaved = None;
    if exits.is_empty() {
        saver.writing = Some(IoTaskPool::get().spawn(write));
    } else if let Err(error) = bevy::tasks::block_on(write) {
        warn!("cannot save to {}: {error}", saver.slot);
    }
    Ok(())
}

fn report(
    _: Single<&Hero>,
    mut saver: ResMut<Saver>,
    mut has_failed: Local<bool>,
    mut commands: Commands,
) {
    if let Some(outcome) = saver.writing.as_mut().and_then(check_ready) {
        saver.writing = None;
        let had_failed = std::mem::replace(&mut *has_failed, outcome.is_err());
        if let Err(error) = outcome
            && !had_failed
        {
            warn!("cannot save to {}: {error}", saver.slot);
            saver.news = Some("Cannot save");
        }
    }
    if let Some(news) = saver.news.take() {
        commands.trigger(Notice(news.into()));
    }
}
