//! Tile entities. A small map is one tilemap; a large one has a pool of sector-sized tilemaps that
//! move to where cameras look. Tiles are repainted in place, never respawned for a new level.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use dungeon_gen::TileRect;

use super::{
    appearance::{Appearance, AppearanceData},
    planes::{self, Look, Plane, PlaneKey, Planes, TileData, new_tile},
};
use crate::{
    level::DungeonShifted,
    space::{CameraViews, Grid, Repaint, SECTOR, sector_area},
};

/// A tilemap under a root, with an entity for each of its tiles.
#[derive(Component)]
#[require(Planes)]
pub(super) struct Chunk {
    /// The tiles that it shows, which may reach off the map. `None` while it waits in the pool.
    area: Option<TileRect>,
    /// Where they lie in the root's space.
    rect: Rect,
    texture: TilemapTexture,
    /// bevy_ecs_tilemap files meshes under their whole-number z, and would leave the old ones
    /// behind if that changed.
    layers: [u32; 2],
    painted: bool,
}

/// Their transforms have been shifted, so they need not be painted anew.
pub(super) fn follow_shift(
    shifted: On<DungeonShifted>,
    roots: Query<&Grid>,
    mut chunks: Query<(&ChildOf, &mut Chunk)>,
) {
    for (parent, mut chunk) in chunks
        .iter_mut()
        .filter(|it| it.0.parent() == shifted.entity)
    {
        if let Some((area, grid)) = chunk.area.zip(roots.get(parent.parent()).ok())
            && grid.local_rect(area).size() == chunk.rect.size()
        {
            chunk.rect = grid.local_rect(area);
        }
    }
}

pub(super) fn place_chunks(
    roots: Query<(AppearanceData, &CameraViews)>,
    mut chunks: Query<(Entity, &ChildOf, &mut Chunk), Allow<Disabled>>,
    mut commands: Commands,
) {
    for (appearance, views) in &roots {
        let Some(appearance) = Appearance::new(appearance) else {
            continue;
        };
        let level = appearance.level;
        let is_small = !views.is_streamed;
        let mut wanted = if is_small {
            vec![TileRect::new(
                level.bounds().min,
                level.bounds().size() + appearance.art.reach,
            )]
        } else {
            views
                .sectors
                .iter()
                .map(|&sector| sector_area(sector))
                .collect()
        };

        let is_placed = |area: &TileRect| {
            chunks
                .iter()
                .any(|it| it.1.parent() == level.root() && it.2.area == Some(*area))
        };
        let soon = views
            .soon
            .iter()
            .filter(|_| !is_small)
            .map(|&sector| sector_area(sector));
        let (placed, unplaced): (Vec<_>, Vec<_>) = soon.partition(is_placed);
        wanted.extend(placed.into_iter().chain(unplaced.first().copied()));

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
                commands
                    .entity(entity)
                    .insert((Visibility::Hidden, Planes::default()));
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
    let (level, texture) = (appearance.level, &appearance.art.pages[0][0]);
    let z = level.transform.translation().z;
    let chunk = Chunk {
        area: Some(area),
        rect: level.grid.local_rect(area),
        texture: texture.texture.clone(),
        layers: planes::DEPTHS.map(|depth| (z + depth) as u32),
        painted: false,
    };
    let mut entity = match reused {
        Some((entity, mut old)) if old.layers == chunk.layers => {
            if (old.area, old.rect, &old.texture) == (chunk.area, chunk.rect, &chunk.texture) {
                return;
            }
            *old = chunk;
            commands.entity(entity)
        }
        unusable => {
            if let Some((entity, _)) = unusable {
                commands.entity(entity).despawn();
            }
            commands.spawn((chunk, planes::empty_tilemap(level.root())))
        }
    };
    let size = TilemapSize::from(area.size().as_uvec2());
    entity
        .queue(move |chunk: EntityWorldMut| resize(chunk, size))
        .insert((
            planes::placed(appearance, area, PlaneKey::BASE),
            Planes::default(),
        ));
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
        let tiles = world.spawn_batch(
            missing
                .iter()
                .map(|&position| new_tile(tilemap_id, position)),
        );
        tiles
            .zip(&missing)
            .for_each(|(tile, pos)| new.set(pos, tile));
    });
    chunk.insert((size, new));
}

pub(super) fn paint_chunks(
    roots: Query<(AppearanceData, &Repaint)>,
    mut chunks: Query<(Entity, &ChildOf, &mut Chunk, &mut Planes)>,
    storages: Query<&TileStorage, With<Plane>>,
    mut tiles: Query<TileData>,
    mut commands: Commands,
) {
    let (mut layers, mut looks) = (Vec::new(), Vec::new());
    for (entity, parent, mut chunk, mut planes) in &mut chunks {
        let (Some(area), Ok((appearance, repaint))) = (chunk.area, roots.get(parent.parent()))
        else {
            continue;
        };
        let Some(appearance) = Appearance::new(appearance) else {
            continue;
        };
        let whole = (!std::mem::replace(&mut chunk.painted, true)).then_some(area);
        let stale = repaint.within(area, appearance.art.reach);
        let known = [(PlaneKey::BASE, entity)]
            .into_iter()
            .chain(planes.0.iter().copied());
        let known: Vec<_> = known
            .filter_map(|(key, plane)| Some((key, storages.get(plane).ok()?)))
            .collect();
        let mut missing = Vec::new();
        for pos in stale
            .filter(|_| whole.is_none())
            .chain(whole)
            .flat_map(TileRect::positions)
        {
            appearance.stack(pos, &mut layers);
            looks.extend(layers.iter().enumerate().map(|(order, layer)| {
                (
                    PlaneKey::of(layer, order),
                    Look {
                        slice: layer.slice,
                        color: appearance.color(layer),
                    },
                )
            }));
            let at = TilePos::from((pos - area.min).as_uvec2());
            for (key, storage) in &known {
                if let Some(tile) = storage
                    .checked_get(&at)
                    .and_then(|it| tiles.get_mut(it).ok())
                {
                    let look = looks
                        .iter()
                        .position(|it| it.0 == *key)
                        .map(|place| looks.swap_remove(place).1);
                    planes::paint(tile, look, &mut commands);
                }
            }
            missing.extend(looks.drain(..).map(|(key, look)| (key, at, look)));
        }
        planes.add_tiles(missing, &appearance, area, &mut commands);
    }
}
