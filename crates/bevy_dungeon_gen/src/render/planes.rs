//! Tilemaps. A chunk is one with all its tiles; whatever lies on top of those, or is in another texture, is in
//! further ones that have only the tiles that they need.

use bevy::{
    ecs::{lifecycle::HookContext, query::QueryItem, world::DeferredWorld},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;
use dungeon_gen::{TileRect, art::Sheet};

use super::{
    Original,
    appearance::Appearance,
    art::{Layer, Slice},
};
use crate::space::{SECTOR, depth};

/// The lowest and the highest of the planes that are behind figures.
pub(super) const DEPTHS: [f32; 2] = [depth::TILES, depth::FEATURES - depth::STEP];

/// On each tilemap.
#[derive(Component, Default)]
#[require(Original)]
#[component(on_despawn = despawn_tiles)]
pub(super) struct Plane;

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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PlaneKey {
    is_raised: bool,
    order: usize,
    pub page: usize,
}

impl PlaneKey {
    pub const BASE: Self = Self {
        is_raised: false,
        order: 0,
        page: 0,
    };

    pub fn of(layer: &Layer, order: usize) -> Self {
        Self {
            is_raised: layer.is_raised,
            order,
            page: layer.slice.page,
        }
    }

    fn depth(self) -> f32 {
        let above = self.order as f32 * depth::STEP;
        if self.is_raised {
            depth::OVERHANG + above
        } else {
            (DEPTHS[0] + above).min(DEPTHS[1])
        }
    }

    /// Each panorama lies wholly behind the tilemaps and the one before, so that where views overlap, no shadow is drawn twice.
    pub fn panorama_depth(self, number: usize) -> f32 {
        let behind = if self.is_raised { 0 } else { number.min(4) + 1 };
        self.depth() - behind as f32 * 16.0 * depth::STEP
    }
}

/// A chunk's further tilemaps, which go when this is replaced. They are children of the root.
#[derive(Component, Default)]
#[component(on_discard = despawn_planes)]
pub(super) struct Planes(pub Vec<(PlaneKey, Entity)>);

fn despawn_planes(mut world: DeferredWorld, context: HookContext) {
    let planes = world
        .get::<Planes>(context.entity)
        .map(|planes| planes.0.clone());
    for (_, plane) in planes.into_iter().flatten() {
        world.commands().entity(plane).try_despawn();
    }
}

impl Planes {
    /// Spawns `tiles`, and the tilemaps that they need.
    pub fn add_tiles(
        &mut self,
        mut tiles: Vec<(PlaneKey, TilePos, Look)>,
        appearance: &Appearance,
        area: TileRect,
        commands: &mut Commands,
    ) {
        tiles.sort_by_key(|tile| (tile.0, tile.1));
        tiles.dedup_by_key(|tile| (tile.0, tile.1));
        for tiles in tiles
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|tiles| tiles[0].0 != PlaneKey::BASE)
        {
            let key = tiles[0].0;
            let place = self
                .0
                .iter()
                .position(|plane| plane.0 == key)
                .unwrap_or_else(|| {
                    let size = TilemapSize::from(area.size().as_uvec2());
                    let mut plane = commands.spawn(empty_tilemap(appearance.level.root()));
                    plane.insert((
                        placed(appearance, area, key),
                        size,
                        TileStorage::empty(size),
                    ));
                    self.0.push((key, plane.id()));
                    self.0.len() - 1
                });
            let tiles = tiles.to_vec();
            commands
                .entity(self.0[place].1)
                .queue_silenced(move |plane: EntityWorldMut| fill(plane, &tiles));
        }
    }
}

fn fill(mut plane: EntityWorldMut, tiles: &[(PlaneKey, TilePos, Look)]) {
    let id = TilemapId(plane.id());
    for &(_, position, look) in tiles {
        let (marker, tile) = new_tile(id, position);
        let parts = (
            marker,
            TileBundle {
                texture_index: TileTextureIndex(look.slice.layer),
                color: TileColor(look.color),
                ..tile
            },
        );
        let tile = plane.world_scope(|world| match look.animation() {
            Some(animation) => world.spawn((parts, animation)).id(),
            None => world.spawn(parts).id(),
        });
        if let Some(mut storage) = plane.get_mut::<TileStorage>() {
            storage.set(&position, tile);
        }
    }
}

pub(super) fn new_tile(tilemap_id: TilemapId, position: TilePos) -> (Original, TileBundle) {
    (
        Original,
        TileBundle {
            position,
            old_position: TilePosOld(position),
            tilemap_id,
            ..default()
        },
    )
}

pub(super) fn empty_tilemap(root: Entity) -> impl Bundle {
    let tilemap = TilemapBundle {
        anchor: TilemapAnchor::Center,
        render_settings: TilemapRenderSettings {
            // One changed tile remeshes this many, and fog changes some at every step.
            render_chunk_size: UVec2::splat(SECTOR as u32),
            y_sort: false,
        },
        ..default()
    };
    (Plane, tilemap, ChildOf(root))
}

/// The components that make a tilemap the plane `key` of `area`.
pub(super) fn placed(
    appearance: &Appearance,
    area: TileRect,
    key: PlaneKey,
) -> impl Bundle + use<> {
    let (level, frames) = (appearance.level, &appearance.art.pages[key.page]);
    let texture = &frames[0];
    let cell = texture.cell.unwrap_or(level.grid.tile_size);
    let (local, _) = level.grid.place(level.transform, area, key.depth());
    let local = local.with_scale((level.grid.tile_size / cell).extend(1.0));
    (
        local,
        *level.transform * local,
        Visibility::Inherited,
        texture.texture.clone(),
        Flipbook(frames.iter().map(|frame| frame.texture.clone()).collect()),
        texture.spacing(),
        TilemapTileSize::from(cell),
        TilemapGridSize::from(cell),
    )
}

/// The textures that a tilemap shows in turn. A theme moves in this way, which touches no tile and needs no
/// room in a texture.
#[derive(Component)]
pub(super) struct Flipbook(Vec<TilemapTexture>);

pub(super) fn theme_frame(time: &Time) -> usize {
    (time.elapsed_secs_f64() / f64::from(Sheet::FRAME_SECONDS)) as usize
}

pub(super) fn turn_pages(mut planes: Query<(&Flipbook, &mut TilemapTexture)>, time: If<Res<Time>>) {
    let frame = theme_frame(&time);
    for (Flipbook(frames), mut texture) in &mut planes {
        texture.set_if_neq(frames[frame % frames.len()].clone());
    }
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub slice: Slice,
    pub color: Color,
}

impl Look {
    /// The GPU plays it, so no tile changes from frame to frame.
    fn animation(self) -> Option<AnimatedTile> {
        let Slice {
            layer,
            frames,
            millis,
            ..
        } = self.slice;
        (frames > 1).then(|| AnimatedTile {
            start: layer,
            end: layer + frames,
            speed: 1000.0 / (frames as f32 * millis.max(1) as f32),
        })
    }
}

pub(super) type TileData = (
    Entity,
    &'static mut TileTextureIndex,
    &'static mut TileColor,
    &'static mut TileVisible,
    Option<&'static AnimatedTile>,
);

#[inline]
pub(super) fn paint(
    (tile, mut index, mut color, mut visible, animation): QueryItem<TileData>,
    look: Option<Look>,
    commands: &mut Commands,
) {
    visible.set_if_neq(TileVisible(look.is_some()));
    let Some(look) = look else { return };
    index.set_if_neq(TileTextureIndex(look.slice.layer));
    if color.0 != look.color {
        color.0 = look.color;
    }
    let parts = |it: &AnimatedTile| (it.start, it.end, it.speed);
    if animation.map(parts) != look.animation().as_ref().map(parts) {
        // The renderer does not notice that a component has gone.
        index.set_changed();
        match look.animation() {
            Some(animation) => commands.entity(tile).try_insert(animation),
            None => commands.entity(tile).try_remove::<AnimatedTile>(),
        };
    }
}
