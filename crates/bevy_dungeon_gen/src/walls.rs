//! Solid tiles as rectangles, for physics.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use dungeon_gen::{Layout, TileRect};

use crate::{
    DungeonEdited, Level,
    dungeons::LevelData,
    features::on_tiles,
    grid::{Grid, sector_area, sector_of},
    streaming::{Awake, SectorsWoke},
};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<DungeonWalls>()
        .register_type::<WallSector>()
        .register_type::<WallRect>()
        .add_observer(follow_waking)
        .add_observer(follow_edit)
        .add_observer(remove_sectors);
}

/// Put this on a root, and it keeps [`WallSector`] children that cover its walls, water and locked
/// doors.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Sectors)]
pub struct DungeonWalls;

/// The solid parts of up to 32x32 tiles. Observe `On<Add, WallSector>` to give it a collider. After
/// an edit, that sector alone is despawned and spawned anew.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
pub struct WallSector {
    /// The tiles that it is responsible for.
    pub area: TileRect,
    /// Rectangles relative to this entity's `Transform`; never empty.
    pub rects: Vec<Rect>,
}

/// A solid rectangle in the world, from [`Level::wall_rects`].
#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub struct WallRect {
    /// Its middle.
    pub center: Vec2,
    /// Its width and height before rotation.
    pub size: Vec2,
    /// Its rotation about the middle.
    pub rotation: Rot2,
}

impl WallRect {
    pub(crate) fn new(local: Rect, root: &GlobalTransform) -> Self {
        let (across, up) = (root.affine().x_axis.xy(), root.affine().y_axis.xy());
        Self {
            center: root.transform_point(local.center().extend(0.0)).xy(),
            size: local.size() * Vec2::new(across.length(), up.length()),
            rotation: Rot2::radians(across.to_angle()),
        }
    }
}

pub(crate) fn solid_rects(
    layout: &Layout,
    area: TileRect,
) -> impl Iterator<Item = TileRect> + use<> {
    layout
        .rectangles(area, |_, tile| tile.blocks_movement())
        .into_iter()
}

#[derive(Component, Default)]
pub(crate) struct Sectors {
    entities: HashMap<IVec2, Entity>,
    stale: HashSet<IVec2>,
}

fn follow_waking(woke: On<SectorsWoke>, mut roots: Query<&mut Sectors>) {
    if let Ok(mut sectors) = roots.get_mut(woke.entity) {
        if woke.new_level {
            *sectors = default();
        }
        sectors.stale.extend(&woke.sectors);
    }
}

fn follow_edit(edit: On<DungeonEdited>, mut roots: Query<(&Awake, &mut Sectors)>) {
    let sector = sector_of(edit.pos);
    if let Ok((awake, mut sectors)) = roots.get_mut(edit.entity)
        && awake.contains(sector)
        && edit.was.blocks_movement() != edit.now.blocks_movement()
    {
        sectors.stale.insert(sector);
    }
}

fn remove_sectors(
    removed: On<Remove, DungeonWalls>,
    mut roots: Query<&mut Sectors>,
    mut commands: Commands,
) {
    if let Ok(mut sectors) = roots.get_mut(removed.entity) {
        for (_, entity) in sectors.entities.drain() {
            commands.entity(entity).try_despawn();
        }
    }
}

pub(crate) fn build_walls(
    mut roots: Query<(
        LevelData,
        Ref<Grid>,
        Ref<DungeonWalls>,
        &Awake,
        &mut Sectors,
    )>,
    mut commands: Commands,
) {
    for (level, grid, walls, awake, mut sectors) in &mut roots {
        let Some(level) = Level::open(level) else {
            continue;
        };
        if grid.is_changed() || walls.is_added() {
            sectors.stale.extend(awake.sectors());
        }
        for sector in std::mem::take(&mut sectors.stale) {
            if let Some(old) = sectors.entities.remove(&sector) {
                commands.entity(old).try_despawn();
            }
            let area = sector_area(sector).intersect(level.bounds());
            let middle = grid.local_rect(area).center();
            let rects =
                solid_rects(&level, area).map(|rect| grid.local_rect(rect).translate(-middle));
            let rects: Vec<_> = rects.collect();
            if !rects.is_empty() {
                let entity = commands.spawn((WallSector { area, rects }, on_tiles(&level, area)));
                sectors.entities.insert(sector, entity.id());
            }
        }
    }
}
