//! Keeping the run, so that quitting loses nothing.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_dungeon_gen::prelude::*;
use serde::{Deserialize, Serialize};

#[cfg(target_family = "wasm")]
use super::storage::slot;
use super::{
    News, TurnEnded,
    controls::Action,
    hero::Hero,
    options::Options,
    run::{Phase, Run, remember_floor},
    worlds::{self, OtherWorld},
};

#[derive(Clone, Deserialize, Serialize)]
pub struct Save {
    pub dungeon: SavedRun,
    pub run: Run,
    pub other: Option<Box<Save>>,
}

/// The saved run, while options have started another.
#[derive(Resource, Default)]
pub struct Shelved(pub Option<SaveSlot>);

/// Returns the run to continue, if any, and keeps this one unless that would replace another.
pub fn open(app: &mut App, options: &Options) -> Option<Save> {
    app.init_resource::<Shelved>()
        .add_observer(|_: On<TurnEnded>, mut slot: If<ResMut<SaveSlot>>| slot.save_soon())
        // At once, so that a page's address never runs ahead of the save.
        .add_observer(|_: On<DungeonReady>, mut slot: If<ResMut<SaveSlot>>| slot.save_now())
        .add_observer(|_: On<SaveFailed>, mut news: ResMut<News>| news.0 = "Cannot save the run")
        .add_observer(save)
        .add_observer(resume);

    let slot = slot(options.save.as_deref())?;
    let saved = read(&slot);
    let is_plain = options.place == default() && options.autoplay.is_none();
    let is_wanted = match &saved {
        // A reloaded page names the very level that the saved run is on.
        Ok(Some(Save { dungeon, run, .. })) => {
            options.autoplay.is_none()
                && options.place == run.plan.place(dungeon.seed(), dungeon.floor())
        }
        Ok(None) => options.save.is_some(),
        Err(_) => false,
    };
    if is_plain || is_wanted {
        app.insert_resource(slot);
        let news = News("Your save is damaged. It is kept aside, and this is a new run.");
        return saved.inspect_err(|_| _ = app.insert_resource(news)).ok()?;
    }
    if let Ok(Some(_)) = saved {
        app.insert_resource(Shelved(Some(slot)))
            .insert_resource(News("Not saved. Your own run is in the menu."));
    }
    None
}

/// `None` for a user who has no home folder.
#[cfg(not(target_family = "wasm"))]
fn slot(file: Option<&std::path::Path>) -> Option<SaveSlot> {
    let usual = || Some(bevy::platform::dirs::preferences_dir()?.join("dungeon_gen/crawler.json"));
    file.map(Into::into).or_else(usual).map(SaveSlot::file)
}

fn read(slot: &SaveSlot) -> Result<Option<Save>, SaveError> {
    slot.read(|json| serde_json::from_slice(json))
}

#[derive(SystemParam)]
pub struct Snapshot<'w, 's> {
    hero: Query<'w, 's, (&'static OnTile, &'static InDungeon), With<Hero>>,
    dungeons: Dungeons<'w, 's>,
    run: Res<'w, Run>,
    other: Res<'w, OtherWorld>,
}

impl Snapshot<'_, '_> {
    /// The root, and the whole game as of the last `remember_floor`.
    pub fn take(&self) -> Option<(Entity, Save)> {
        let (&OnTile(at), &InDungeon(root)) = self.hero.single().ok()?;
        let dungeon = self.dungeons.save(root).ok()?.with_arrival(at);
        let (run, other) = (self.run.clone(), self.other.0.clone());
        Some((
            root,
            Save {
                dungeon,
                run,
                other,
            },
        ))
    }
}

fn save(_: On<SaveDue>, phase: Res<Phase>, mut commands: Commands) {
    // Between floors, the run and the level may not agree.
    if !matches!(*phase, Phase::Loading) {
        commands.run_system_cached(remember_floor);
        commands.run_system_cached(|snapshot: Snapshot, mut slot: ResMut<SaveSlot>| {
            if let Some((_, save)) = snapshot.take() {
                slot.write(move || serde_json::to_vec(&save));
            }
        });
    }
}

fn resume(
    action: On<Action>,
    root: Single<Entity, With<Dungeon>>,
    mut shelved: ResMut<Shelved>,
    mut commands: Commands,
) {
    if let Some(slot) = shelved.0.take_if(|_| *action == Action::Resume)
        && let Ok(Some(save)) = read(&slot)
    {
        worlds::load(commands.entity(*root), save);
        commands.insert_resource(slot);
        commands.insert_resource(News("This is your saved run"));
    }
}
