//! The rules. Monsters move only when the hero does, so frame rate has no say in what happens.

mod autoplay;
pub mod controls;
pub mod floors;
pub mod hero;
mod loot;
pub mod monsters;
pub mod options;

use bevy::prelude::*;

use options::Options;

pub struct GamePlugin(pub Options);

impl Plugin for GamePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(floors::Run::new(&self.0));
        app.add_plugins((
            controls::plugin,
            floors::plugin,
            hero::plugin,
            loot::plugin,
            monsters::plugin,
        ));
        if let Some(floors) = self.0.autoplay {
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
