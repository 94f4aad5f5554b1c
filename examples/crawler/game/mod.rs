//! The rules. Monsters move only when the hero does, so frame rate has no say in what happens.

mod autoplay;
pub mod controls;
mod floors;
pub mod hero;
mod loot;
pub mod monsters;
pub mod options;
pub mod run;
pub mod save;
#[cfg(target_family = "wasm")]
mod storage;
mod worlds;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use options::Options;

pub struct GamePlugin {
    pub options: Options,
    /// For a new run that is given no seed.
    pub random_seed: u64,
}

impl Plugin for GamePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(News("Walk and fight: arrows, WASD, click or tap"))
            .add_plugins((controls::plugin, hero::plugin, loot::plugin))
            .add_plugins((monsters::plugin, run::plugin, worlds::plugin));
        let Options {
            place, autoplay, ..
        } = &self.options;
        if let Some(floors) = *autoplay {
            app.add_plugins(autoplay::AutoplayPlugin { floors });
        }
        let saved = save::open(app, &self.options);
        let torchlight = Color::srgb(1.0, 0.96, 0.86);
        let fog = DungeonFog::new(torchlight, Color::srgb(0.42, 0.44, 0.62), Color::BLACK);
        let mut commands = app.world_mut().commands();
        let root = commands.spawn((fog, DungeonFloors::default()));
        if let Some(saved) = saved {
            worlds::load(root, saved);
        } else {
            let seed = place.seed.as_deref().map(dungeon_gen::seed_from_text);
            let (run, floor) = (
                run::Run::new(floors::Plan::new(place)),
                place.floor.unwrap_or(1),
            );
            worlds::begin(root, run, seed.unwrap_or(self.random_seed), floor - 1);
        }
        app.world_mut().flush();
    }
}

/// The four steps that anyone can take.
const STEPS: [IVec2; 4] = [IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X];

fn touch(a: IVec2, b: IVec2) -> bool {
    a.manhattan_distance(b) == 1
}

/// A blow has landed. On spikes, the attacker is the victim.
#[derive(Event)]
pub struct Blow {
    pub attacker: Entity,
    pub victim: Entity,
}

/// A few words about the hero, for the player to see.
#[derive(Event)]
pub struct Notice(pub String);

/// A line about the game, which stays until the next turn.
#[derive(Resource)]
pub struct News(pub &'static str);

/// The hero and the monsters have all moved.
#[derive(Event)]
pub struct TurnEnded;
