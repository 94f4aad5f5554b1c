//! Tile entities. A small map is one tilemap; a large one has a pool of sector-sized tilemaps that
//! move to where cameras look. Tiles are repainted in place, never respawned for a new level.

use bevy::{
    ecs::{entity_disabling::Disabled, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;
use dungeon_gen::TileRect;

use super::{
    Original,
    appearance::{Appearance, AppearanceData},
};
use crate::space::{
    CameraViews, DungeonStreaming, Grid, Repaint, SECTOR, depth, sector_area, tile_count,
};

/// A tilemap under a root.
#[derive(Component)]
#[require(Original)]
#[component(on_despawn = despawn_tiles)]
pub(super) struct Chunk {
    /// The tiles that it shows, which may reach off the map. `None` while it waits in the pool.
    area: Option<TileRect>,
    grid: Grid,
    texture: TilemapTexture,
    /// bevy_ecs_tilemap files meshes under their whole-number z, and would leave the old ones
    /// behind if that changed.
    layer: u32,
    painted: bool,
}

/// Tiles are no children, because `ChildOf` on each would cost time in every frame.
fn despawn_tiles(mut world: DeferredWorld, context: HookContext) {
    let storage = world.get::<TileStorage>(context.entity);
    let tiles: Vec<_> = storage
        .into_iter()
        .flat_map(TileStorage::iter)
        .flatten()
        .copied()
        .collect();
    world.commands().queue(move |world: &mut World| {
        tiles
            .into_iter()
            .for_each(|tile| _ = world.try_despawn(tile));
    });
}

pub(super) fn place_chunks(
    roots: Query<(AppearanceData, &DungeonStreaming, &CameraViews)>,
    mut chunks: Query<(Entity, &ChildOf, &mut Chunk), Allow<Disabled>>,
    mut commands: Commands,
) {
    for (entity, parent, _) in &chunks {
        if !roots.contains(parent.parent()) {
            commands.entity(entity).despawn();
        }
    }
    for (appearance, limits, views) in &roots {
        let Some(appearance) = Appearance::new(appearance) else {
            continue;
        };
        let level = appearance.level;
        let is_small = tile_count(level.bounds()) <= limits.all_tiles_up_to.into();
        let mut wanted = if is_small {
            vec![level.bounds()]
        } else {
            views
                .sectors
                .iter()
                .map(|&sector| sector_area(sector))
                .collect()
        };

        let mut spare = Vec::new();
        for (entity, _, chunk) in chunks.iter_mut().filter(|it| it.1.parent() == level.root()) {
            match wanted.iter().position(|&area| Some(area) == chunk.area) {
                Some(index) => show(
                    &appearance,
                    wanted.swap_remove(index),
                    Some((entity, chunk)),
                    &mut commands,
                ),
                None => spare.push((entity, chunk)),
            }
        }
        for area in wanted {
            show(&appearance, area, spare.pop(), &mut commands);
        }
        for (entity, mut chunk) in spare {
            let is_sector = |area: TileRect| area.size() == IVec2::splat(SECTOR);
            if is_small || !chunk.area.is_none_or(is_sector) {
                commands.entity(entity).despawn();
            } else if chunk.area.take().is_some() {
                commands.entity(entity).insert(Visibility::Hidden);
            }
        }
    }
}

/// Makes `reused`, or else a new chunk, show `area`.
fn show(
    appearance: &Appearance,
    area: TileRect,
    reused: Option<(Entity, Mut<Chunk>)>,
    commands: &mut Commands,
) {
    let (level, texture) = (appearance.level, &appearance.art.texture);
    let cell = texture.cell.unwrap_or(level.grid.tile_size);
    let (local, _) = level.grid.place(level.transform, area, depth::TILES);
    let local = local.with_scale((level.grid.tile_size / cell).extend(1.0));
    let placement = (local, *level.transform * local);
    let chunk = Chunk {
        area: Some(area),
        grid: level.grid,
        texture: texture.texture.clone(),
        layer: placement.1.translation().z as u32,
        painted: false,
    };
    let mut entity = match reused {
        Some((entity, mut old)) if old.layer == chunk.layer => {
            if (old.area, old.grid, &old.texture) == (chunk.area, chunk.grid, &chunk.texture) {
                return;
            }
            *old = chunk;
            commands.entity(entity)
        }
        unusable => {
            if let Some((entity, _)) = unusable {
                commands.entity(entity).despawn();
            }
            commands.spawn((chunk, empty_tilemap(), ChildOf(level.root())))
        }
    };
    let size = TilemapSize::from(area.size().as_uvec2());
    entity
        .queue(move |chunk: EntityWorldMut| resize(chunk, size))
        .insert((
            placement,
            Visibility::Inherited,
            texture.texture.clone(),
            texture.spacing(),
            TilemapTileSize::from(cell),
            TilemapGridSize::from(cell),
        ));
}

fn empty_tilemap() -> TilemapBundle {
    TilemapBundle {
        anchor: TilemapAnchor::Center,
        render_settings: TilemapRenderSettings {
            // One changed tile remeshes this many, and fog changes some at every step.
            render_chunk_size: UVec2::splat(SECTOR as u32),
            y_sort: false,
        },
        ..default()
    }
}

/// Spawns and despawns only the tiles in which the old size and the new one differ.
fn resize(mut chunk: EntityWorldMut, size: TilemapSize) {
    let tilemap_id = TilemapId(chunk.id());
    let Some(mut storage) = chunk.get_mut::<TileStorage>().filter(|it| it.size != size) else {
        return;
    };
    let mut old = std::mem::take(&mut *storage);
    let mut new = TileStorage::empty(size);
    let mut missing = Vec::new();
    for pos in (0..size.y).flat_map(|y| (0..size.x).map(move |x| TilePos { x, y })) {
        match pos
            .within_map_bounds(&old.size)
            .then(|| old.remove(&pos))
            .flatten()
        {
            Some(tile) => new.set(&pos, tile),
            None => missing.push(pos),
        }
    }
    chunk.world_scope(|world| {
        old.drain().for_each(|tile| _ = world.try_despawn(tile));
        let tiles = world.spawn_batch(missing.iter().map(|&position| {
            (
                Original,
                TileBundle {
                    position,
                    old_position: TilePosOld(position),
                    tilemap_id,
                    ..default()
                },
            )
        }));
        tiles
            .zip(&missing)
            .for_each(|(tile, pos)| new.set(pos, tile));
    });
    chunk.insert((size, new));
}

pub(super) fn paint_chunks(
    roots: Query<(AppearanceData, &Repaint)>,
    mut chunks: Query<(&ChildOf, &mut Chunk, &TileStorage)>,
    mut tiles: Query<(&mut TileTextureIndex, &mut TileColor, &mut TileVisible)>,
) {
    for (parent, mut chunk, storage) in &mut chunks {
        let (Some(area), Ok((appearance, repaint))) = (chunk.area, roots.get(parent.parent()))
        else {
            continue;
        };
        let Some(appearance) = Appearance::new(appearance) else {
            continue;
        };
        let whole = (!std::mem::replace(&mut chunk.painted, true)).then_some(area);
        let parts = repaint
            .within(area)
            .filter(|_| whole.is_none())
            .chain(whole);
        for pos in parts.flat_map(TileRect::positions) {
            let tile = storage.checked_get(&(pos - area.min).as_uvec2().into());
            let Some((mut index, mut color, mut visible)) =
                tile.and_then(|it| tiles.get_mut(it).ok())
            else {
                continue;
            };
            let picture = appearance.picture(pos);
            visible.set_if_neq(TileVisible(picture.is_some()));
            if let Some((layer, tint)) = picture {
                index.set_if_neq(TileTextureIndex(layer));
                if color.0 != tint {
                    color.0 = tint;
                }
            }
        }
    }
}
