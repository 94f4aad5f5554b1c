//! Deciding which parts of a large map are worth entities.

use bevy::{platform::collections::HashSet, prelude::*};
use dungeon_gen::TileRect;

use crate::{
    DungeonViewer, Level,
    dungeons::LevelData,
    grid::{Grid, SECTOR, sectors_in, tile_count},
    map::LevelOpened,
};

/// Doors and spawn points appear this many tiles before they come into view.
const WAKE_MARGIN: i32 = 8;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DungeonStreaming>()
        .register_type::<StreamAround>()
        .add_observer(start_afresh);
}

/// How much of a large map becomes entities. All limits are in tiles. The map itself is always
/// whole, so game logic works anywhere on it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component, Default)]
#[require(Views, Awake)]
pub struct DungeonStreaming {
    /// A map up to this large is one tilemap with an entity for every tile. A larger one has
    /// 32x32 tilemaps where cameras look. The default is 128x128.
    pub all_tiles_up_to: u32,
    /// The most tile entities of a larger map. A camera that would need more shows a flat colour
    /// for each tile instead. The default is 256x256.
    pub max_tiles_in_view: u32,
    /// A map up to this large has all its doors, rooms, spawn points and wall sectors from the
    /// start. On a larger one they are spawned when a camera, a [`DungeonViewer`] or a
    /// [`StreamAround`] first comes near, and then stay; rooms and spawn points still come at once
    /// if there are at most 1,024 of them. The default is 256x256.
    pub all_features_up_to: u32,
}

impl Default for DungeonStreaming {
    fn default() -> Self {
        Self {
            all_tiles_up_to: 128 * 128,
            max_tiles_in_view: 256 * 256,
            all_features_up_to: 256 * 256,
        }
    }
}

/// Makes a large map spawn its doors, rooms, spawn points and wall sectors around this entity, as
/// it does around cameras. For players on a server, and for bodies that move off screen.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform)]
pub struct StreamAround {
    /// How far, in tiles.
    pub radius: u16,
}

/// What the cameras see of a root's map.
#[derive(Component, Default)]
pub(crate) struct Views {
    /// The views that are small enough for tile entities.
    near: Vec<TileRect>,
    /// The sectors in those.
    pub sectors: Vec<IVec2>,
    /// A rectangle around the other views.
    pub far: Option<TileRect>,
}

/// The sectors whose features have been spawned.
#[derive(Component, Default)]
pub(crate) struct Awake(HashSet<IVec2>);

impl Awake {
    pub fn contains(&self, sector: IVec2) -> bool {
        self.0.contains(&sector)
    }

    pub fn sectors(&self) -> impl Iterator<Item = IVec2> {
        self.0.iter().copied()
    }

    /// Returns the sectors in `areas` that were asleep.
    fn wake(&mut self, areas: impl IntoIterator<Item = TileRect>) -> Vec<IVec2> {
        let sectors = areas
            .into_iter()
            .flat_map(|area| sectors_in(area).positions());
        sectors.filter(|&sector| self.0.insert(sector)).collect()
    }
}

/// These sectors need their features. Sent at the start of every level, even with none.
#[derive(EntityEvent)]
pub(crate) struct SectorsWoke {
    pub entity: Entity,
    pub sectors: Vec<IVec2>,
    pub new_level: bool,
}

fn start_afresh(
    opened: On<LevelOpened>,
    mut roots: Query<(&Grid, &DungeonStreaming, &mut Views, &mut Awake)>,
    mut commands: Commands,
) {
    let entity = opened.entity;
    if let Ok((grid, limits, mut views, mut awake)) = roots.get_mut(entity) {
        (*views, *awake) = default();
        let is_small = tile_count(grid.bounds()) <= limits.all_features_up_to.into();
        let sectors = awake.wake(is_small.then(|| grid.bounds()));
        commands.trigger(SectorsWoke {
            entity,
            sectors,
            new_level: true,
        });
    }
}

pub(crate) fn wake_sectors(
    mut roots: Query<(LevelData, &Views, &mut Awake)>,
    anchors: Query<(Entity, AnyOf<(&StreamAround, &DungeonViewer)>)>,
    transforms: TransformHelper,
    mut commands: Commands,
) {
    for (level, views, mut awake) in &mut roots {
        let Some(level) = Level::open(level) else {
            continue;
        };
        let around_anchors = anchors.iter().filter_map(|(anchor, (stream, viewer))| {
            let radius = stream.map(|it| it.radius).max(viewer.map(|it| it.radius))?;
            Some(TileRect::tile(tile_under(anchor, &level, &transforms)?).grow(radius.into()))
        });
        let areas = views.near.iter().copied().chain(around_anchors);
        let sectors =
            awake.wake(areas.map(|area| area.grow(WAKE_MARGIN).intersect(level.bounds())));
        if !sectors.is_empty() {
            commands.trigger(SectorsWoke {
                entity: level.root(),
                sectors,
                new_level: false,
            });
        }
    }
}

/// The tile that `entity` stands on, with or without a `TransformPlugin`.
pub(crate) fn tile_under(
    entity: Entity,
    level: &Level,
    transforms: &TransformHelper,
) -> Option<IVec2> {
    let [entity, root] =
        [entity, level.root()].map(|it| transforms.compute_global_transform(it).ok());
    level.grid.world_to_tile(&root?, entity?.translation().xy())
}

pub(crate) fn find_views(
    mut roots: Query<(&Grid, &GlobalTransform, &DungeonStreaming, &mut Views)>,
    cameras: Query<(&Camera, &GlobalTransform)>,
) {
    for (&grid, root, limits, mut views) in &mut roots {
        let areas = cameras
            .iter()
            .filter_map(|camera| area_in_view(camera, root, grid));
        let mut areas: Vec<_> = areas.collect();
        // A close-up has the first claim on tiles, before a minimap.
        areas.sort_by_key(|&area| tile_count(area));

        *views = default();
        let budget = u64::from(limits.max_tiles_in_view / (SECTOR * SECTOR) as u32);
        for area in areas {
            let sectors = sectors_in(area);
            let shared = views
                .sectors
                .iter()
                .filter(|&&it| sectors.contains(it))
                .count();
            if tile_count(sectors) + (views.sectors.len() - shared) as u64 <= budget {
                views.sectors.retain(|&sector| !sectors.contains(sector));
                views.sectors.extend(sectors.positions());
                views.near.push(area);
            } else {
                views.far = Some(views.far.map_or(area, |far| far.union(area)));
            }
        }
    }
}

/// A rectangle around the tiles that a camera sees, if it sees any.
fn area_in_view(
    (camera, eye): (&Camera, &GlobalTransform),
    root: &GlobalTransform,
    grid: Grid,
) -> Option<TileRect> {
    if !camera.is_active || camera.physical_viewport_size().is_none() {
        return None;
    }
    // The map is flat, so z drops out and what is left can be inverted, for any projection.
    let clip = camera.clip_from_view() * Mat4::from(eye.affine().inverse() * root.affine());
    let clip = Mat3::from_cols(clip.x_axis.xyw(), clip.y_axis.xyw(), clip.w_axis.xyw());
    let tiles_from_clip =
        (clip.as_dmat3() * Mat3::from(grid.local_from_tiles()).as_dmat3()).inverse();

    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)];
    let corners = corners.map(|(x, y)| tiles_from_clip * bevy::math::dvec3(x, y, 1.0));
    let hits = corners
        .iter()
        .filter(|corner| corner.is_finite() && corner.z > 0.0);
    let hits: Vec<_> = hits
        .map(|hit| TileRect::tile((hit.xy() / hit.z).floor().as_ivec2()))
        .collect();
    let mut area = hits.iter().copied().reduce(TileRect::union)?.grow(1);
    if hits.len() < corners.len() {
        // The horizon is in view.
        area = grid.bounds();
    }
    Some(area.intersect(grid.bounds())).filter(|area| !area.is_empty())
}
