//! Putting entities on tiles.

use bevy::prelude::*;
use dungeon_gen::TileRect;

use crate::{
    level::Level,
    space::{Grid, InDungeon, depth},
};

/// On each of the plugin's entities: the tile size that its `Transform` is meant for.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[cfg_attr(feature = "render", require(Visibility))]
pub(crate) struct Placed(Vec2);

/// The components that put an entity in the middle of `area` for as long as the level lasts.
pub(super) fn on_tiles(level: &Level, area: TileRect) -> impl Bundle + use<> {
    let placement = level.grid.place(level.transform, area, depth::FEATURES);
    (
        placement,
        Placed(level.grid.tile_size),
        ChildOf(level.root()),
        InDungeon(level.root()),
    )
}

/// Scaling, rather than placing anew, also suits features that the game has moved.
pub(super) fn follow_tile_size(
    inserted: On<Insert, Grid>,
    roots: Query<(&Grid, &Children)>,
    mut features: Query<(&mut Placed, &mut Transform)>,
) {
    let Ok((grid, children)) = roots.get(inserted.entity) else {
        return;
    };
    let mut features = features.iter_many_mut(children);
    while let Some((mut placed, mut transform)) = features.fetch_next() {
        if placed.0 != grid.tile_size {
            transform.translation *= (grid.tile_size / placed.0).extend(1.0);
            placed.0 = grid.tile_size;
        }
    }
}
