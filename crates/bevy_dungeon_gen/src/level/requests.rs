//! What a game can ask for, besides changing its [`Dungeon`].

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{Dungeon, DungeonError, Machine, fail, machine::Order, save};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(regenerate)
        .add_observer(restart)
        .add_observer(travel)
        .add_observer(notice_insertion)
        .add_observer(save::load);
}

/// Trigger this to go to any floor of the run and say where the player arrives, as for a pit or a
/// portal. It sets [`Dungeon::floor`].
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Travel {
    /// The root.
    pub entity: Entity,
    /// Where to; the top floor is 0.
    pub floor: u32,
    /// Where on that floor.
    pub arrival: Arrival,
}

/// Where the player comes into a floor. Gates that would cut them off from its start are opened,
/// and a tile that blocks movement gives way to the nearest that does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// As from the floor above.
    Start,
    /// As from the floor below.
    Goal,
    /// On this tile.
    At(IVec2),
}

/// Trigger this to start a new run on the same seed: every floor is forgotten, and the one that the
/// [`Dungeon`] names is made afresh.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Restart {
    /// The root.
    pub entity: Entity,
}

/// Trigger this to move a [`Dungeon`] on to its next seed, which starts a new run.
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct Regenerate {
    /// The root.
    pub entity: Entity,
}

/// Put this on a root, and the key triggers [`Regenerate`].
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
pub struct RegenerateOnKey(pub KeyCode);

fn regenerate(event: On<Regenerate>, mut dungeons: Query<&mut Dungeon, Allow<Disabled>>) {
    if let Ok(mut dungeon) = dungeons.get_mut(event.entity) {
        dungeon.seed = dungeon.seed.wrapping_add(1);
    }
}

fn restart(event: On<Restart>, mut roots: Query<&mut Machine, Allow<Disabled>>) {
    if let Ok(mut machine) = roots.get_mut(event.entity) {
        machine.order(Order::Restart);
    }
}

fn travel(
    event: On<Travel>,
    mut roots: Query<(&mut Dungeon, &mut Machine), Allow<Disabled>>,
    mut commands: Commands,
) {
    let Ok((mut dungeon, mut machine)) = roots.get_mut(event.entity) else {
        return fail(&mut commands, event.entity, DungeonError::NoRecipe);
    };
    dungeon.floor = event.floor;
    machine.order(Order::Travel(event.floor, event.arrival));
}

fn notice_insertion(event: On<Insert, Dungeon>, mut roots: Query<&mut Machine, Allow<Disabled>>) {
    if let Ok(mut machine) = roots.get_mut(event.entity) {
        machine.order(Order::Insertion);
    }
}

pub(super) fn regenerate_on_key(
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
