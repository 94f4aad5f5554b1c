//! The rules. Monsters move only when the hero does, so frame rate has no say in what happens.

mod autoplay;
pub mod controls;
mod floors;
pub mod hero;
mod loot;
pub mod monsters;
pub mod options;
pub mod run;
mod save;
mod storage;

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
        app.add_plugins((
            controls::plugin,
            hero::plugin,
            loot::plugin,
            monsters::plugin,
            run::plugin,
        ));
        let options = &self.options;
        let torchlight = Color::srgb(1.0, 0.96, 0.86);
        let fog = DungeonFog::new(torchlight, Color::srgb(0.42, 0.44, 0.62), Color::BLACK);
        if let Some(saved) = save::open(app, options) {
            app.insert_resource(saved.run);
            app.world_mut()
                .spawn((fog, DungeonFloors::default(), saved.dungeon));
        } else {
            let seed = options
                .seed
                .as_deref()
                .map_or(self.random_seed, dungeon_gen::seed_from_text);
            let mut run = run::Run::new(options);
            let floors = run.plan.extend(default(), 0);
            app.insert_resource(run);
            app.world_mut()
                .spawn((fog, floors, Dungeon::default().with_seed(seed)));
        }
        if let Some(floors) = options.autoplay {
            app.add_plugins(autoplay::AutoplayPlugin { floors });
        }
    }
}

/// The four steps that anyone can take.
const STEPS: [IVec2; 4] = [IVec2::Y, IVec2::X, IVec2::NEG_Y, IVec2::NEG_X];

/// The tile that the hero or a monster stands on. Its sprite glides after it.
#[derive(Component, Clone, Copy, Deref)]
pub struct At(pub IVec2);

impl At {
    fn touches(self, pos: IVec2) -> bool {
        self.manhattan_distance(pos) == 1
    }
}

/// A blow has landed.
#[derive(Event)]
pub struct Blow {
    pub attacker: Entity,
    pub victim: Entity,
}

/// A few words about the hero, for the player to see.
#[derive(Event)]
pub struct Notice(pub String);

/// The hero and the monsters have all moved.
#[derive(Event)]
pub struct TurnEnded;
