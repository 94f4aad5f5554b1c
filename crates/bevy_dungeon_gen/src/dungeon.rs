//! The request for a level.

use bevy::prelude::*;
use dungeon_gen::Recipe;

use crate::{DungeonTheme, generation::Generation};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Dungeon>()
        .register_type::<RegenerateOnKey>()
        .add_observer(regenerate);
}

/// Asks for a level, centred on this entity. Any number may exist.
///
/// Change it and a new level is made in the background. The old one stays until then, and of
/// several quick changes the last wins. The outcome is a [`DungeonReady`](crate::DungeonReady) or a
/// [`DungeonFailed`](crate::DungeonFailed).
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform, Visibility, DungeonTheme, Generation)]
pub struct Dungeon {
    /// How to make the map.
    pub recipe: Recipe,
    /// Which of the recipe's maps to make.
    pub seed: u64,
    /// How far down; the top floor is 0. Each floor starts where the one above has its goal.
    pub floor: u32,
}

impl Dungeon {
    /// The top floor of seed 0.
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            seed: 0,
            floor: 0,
        }
    }

    /// With another seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// On another floor.
    pub fn with_floor(self, floor: u32) -> Self {
        Self { floor, ..self }
    }

    /// Goes one floor down.
    pub fn descend(&mut self) {
        self.floor = self.floor.saturating_add(1);
    }

    /// Goes one floor up, which is made afresh from the seed. The top floor restarts.
    pub fn ascend(&mut self) {
        self.floor = self.floor.saturating_sub(1);
    }
}

/// Trigger this to move a [`Dungeon`] on to its next seed.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Regenerate {
    /// The root.
    pub entity: Entity,
}

/// Put this on a root, and the key triggers [`Regenerate`].
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct RegenerateOnKey(pub KeyCode);

fn regenerate(event: On<Regenerate>, mut dungeons: Query<&mut Dungeon>) {
    if let Ok(mut dungeon) = dungeons.get_mut(event.entity) {
        dungeon.seed = dungeon.seed.wrapping_add(1);
    }
}

pub(crate) fn regenerate_on_key(
    keys: If<Res<ButtonInput<KeyCode>>>,
    roots: Query<(Entity, &RegenerateOnKey)>,
    mut commands: Commands,
) {
    for (entity, key) in &roots {
        if keys.just_pressed(key.0) {
            commands.trigger(Regenerate { entity });
        }
    }
}
