//! Keeping the map of an endless root where it is needed.
//!
//! The map is a window of the world, with the world's positions, so nothing else has to change when a new one takes
//! its place. World space is another matter: `f32` is too coarse far out, so there everything is moved back now and then.

use std::sync::Arc;

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use dungeon_gen::{Endless, Error, Map, TileRect};

use super::{DungeonMap, Machine, announce, fail, in_background};
use crate::space::{Attention, DungeonContents, Grid, SECTOR, sectors_in, tile_count};

/// A new window reaches this far beyond what is needed, and the next is begun at the second distance.
const AHEAD: i32 = 192;
const IN_TIME: i32 = 96;
/// The most that can be needed at once, each way.
const MAX_NEEDED: i32 = 2048;
/// How many tiles from the root things may get before they are moved back.
const MAX_DRIFT: u32 = 2048;

/// Put this on a root, and its [`Dungeon`](crate::Dungeon) is an [`Endless`] world.
///
/// Its [`Level`](crate::Level) is then the part around the cameras, viewers and
/// [`StreamAround`](crate::StreamAround)s, which is made ahead of them in the background. A tile keeps its position
/// and its edits for good, but points of the world are [shifted](DungeonShifted) as they get far from the root.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct DungeonEndless;

/// The level of an endless root is another part of its world now, so its rooms have other numbers. Observe it or read
/// it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct DungeonMoved {
    /// The root.
    pub entity: Entity,
    /// The level's bounds until now.
    pub from: TileRect,
}

/// An endless world has been moved back towards its root, to keep it exact. Its children, its cameras and viewers and
/// all that is [`InDungeon`](crate::InDungeon) went with it; move anything else, and any point that you keep. Observe it or read it as a
/// message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
pub struct DungeonShifted {
    /// The root.
    pub entity: Entity,
    /// What to add to a point of the world.
    pub offset: Vec2,
}

#[derive(Component)]
pub(super) struct Roaming {
    /// `None` for a finite level.
    world: Option<Endless>,
    next: Option<Task<Result<Map, Error>>>,
}

impl Roaming {
    pub fn new(world: Option<Endless>) -> Self {
        Self { world, next: None }
    }
}

/// Whole sectors.
pub(super) fn window_around(needed: TileRect) -> TileRect {
    let inner = Endless::BOUNDS.grow(-AHEAD - SECTOR);
    let [min, max] = [needed.min, needed.max].map(|pos| pos.clamp(inner.min, inner.max));
    let sectors = sectors_in(TileRect { min, max }.grow(AHEAD));
    TileRect {
        min: sectors.min * SECTOR,
        max: sectors.max * SECTOR,
    }
}

/// As many of the first of `attention` as fit in one window.
fn needed(attention: &Attention) -> Option<TileRect> {
    let cropped = |area: TileRect| {
        area.intersect(TileRect::tile(area.min / 2 + area.max / 2).grow(MAX_NEEDED / 2))
    };
    let areas = attention.0.iter().map(|it| cropped(it.1));
    areas.reduce(|all, area| {
        Some(all.union(area))
            .filter(|all| all.size().max_element() <= MAX_NEEDED + AHEAD)
            .unwrap_or(all)
    })
}

pub(super) fn move_windows(
    mut roots: Query<(
        Entity,
        &mut Roaming,
        &mut DungeonMap,
        &Grid,
        &Machine,
        &Attention,
    )>,
    mut commands: Commands,
) {
    for (entity, mut roaming, mut shown, &grid, machine, attention) in &mut roots {
        let (
            Roaming {
                world: Some(world),
                next,
            },
            Some(visit),
        ) = (&mut *roaming, machine.visit().filter(|_| shown.is_open()))
        else {
            continue;
        };
        let mut moved = grid;
        match next
            .as_mut()
            .and_then(check_ready)
            .inspect(|_| *next = None)
        {
            Some(Ok(map)) => {
                let mut map = Arc::new(map);
                visit.apply_edits(&mut map);
                moved.bounds = map.bounds();
                let old = std::mem::replace(&mut shown.map, map);
                in_background(move || drop(old)).detach();
            }
            Some(Err(error)) => fail(&mut commands, entity, error),
            None => {}
        }
        if let Some(needed) = needed(attention) {
            let due = window_around(needed);
            let is_short = moved.bounds.union(due.grow(IN_TIME - AHEAD - SECTOR)) != moved.bounds;
            if next.is_none() && (is_short || tile_count(moved.bounds) > 4 * tile_count(due)) {
                let world = world.clone();
                *next = Some(in_background(move || world.window(due)));
            }
            moved.pivot = grid
                .pivot
                .filter(|pivot| pivot.chebyshev_distance(due.center()) <= MAX_DRIFT)
                .or(Some(due.center()));
        }
        if moved != grid {
            commands.entity(entity).try_insert(moved);
        }
        if let Some((old, new)) = grid.pivot.zip(moved.pivot).filter(|(old, new)| old != new) {
            commands
                .run_system_cached_with(shift, (entity, (old - new).as_vec2() * grid.tile_size));
        }
        if moved.bounds != grid.bounds {
            announce(
                &mut commands,
                DungeonMoved {
                    entity,
                    from: grid.bounds,
                },
            );
        }
    }
}

/// `local` is in the root's space.
fn shift(
    In((entity, local)): In<(Entity, Vec2)>,
    roots: Query<(&Attention, Option<&DungeonContents>, Option<&Children>)>,
    parents: Query<&ChildOf, Allow<Disabled>>,
    mut places: Query<(&mut Transform, &mut GlobalTransform), Allow<Disabled>>,
    mut commands: Commands,
) {
    let (Ok((attention, contents, children)), Ok((_, &root))) =
        (roots.get(entity), places.get(entity))
    else {
        return;
    };
    let offset = root.affine().transform_vector3(local.extend(0.0));
    let others = contents
        .into_iter()
        .flat_map(|it| it.iter())
        .chain(attention.0.iter().map(|it| it.0));
    let mut tops: EntityHashSet = others.map(|it| parents.root_ancestor(it)).collect();
    tops.remove(&parents.root_ancestor(entity));
    let children = children
        .into_iter()
        .flatten()
        .map(|&child| (child, local.extend(0.0)));
    for (moved, by) in children.chain(tops.into_iter().map(|top| (top, offset))) {
        if let Ok((mut transform, mut global)) = places.get_mut(moved) {
            transform.translation += by;
            *global = GlobalTransform::from_translation(offset) * *global;
        }
    }
    announce(
        &mut commands,
        DungeonShifted {
            entity,
            offset: offset.xy(),
        },
    );
}
