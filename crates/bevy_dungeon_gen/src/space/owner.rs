//! Which level an entity belongs to.

use bevy::prelude::*;

/// Put this on the game's own entities, and they are despawned when that root's level is left, replaced
/// or despawned. Where levels overlap, it also says which one a viewer sees. It does not move
/// them; `ChildOf` does that.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[relationship(relationship_target = DungeonContents)]
pub struct InDungeon(pub Entity);

/// On a root: the entities that are [`InDungeon`], the plugin's markers among them.
#[derive(Component, Reflect, Debug)]
#[reflect(Component)]
#[relationship_target(relationship = InDungeon, linked_spawn)]
pub struct DungeonContents(Vec<Entity>);

pub(crate) fn clear_contents(root: EntityWorldMut) {
    let contents = root
        .get::<DungeonContents>()
        .map(|contents| contents.0.clone());
    let world = root.into_world_mut();
    // Bevy looks for a leaving entity from the end of its lists, so any other order is quadratic.
    for entity in contents.into_iter().flatten().rev() {
        if let Ok(entity) = world.get_entity_mut(entity) {
            entity.despawn();
        }
    }
}
