//! Boxes that move freely and slide along walls.

use bevy::prelude::*;
use dungeon_gen::{Tile, TileRect, query};

use crate::{
    level::{Dungeons, Level, announce},
    space::InDungeon,
};

/// Moves its entity by `velocity` in every frame, sliding along whatever blocks the way. Bodies pass through
/// each other. It belongs to the level that it is [`InDungeon`], or else to the one under it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct DungeonBody {
    /// In the world, for each second. Terrain divides a walker's by its cost.
    pub velocity: Vec2,
    /// The sides of its box, in tiles.
    pub size: Vec2,
    /// Whether it crosses water, pits and lava, and is slowed by nothing.
    pub flies: bool,
    /// Whether it opens the shut doors that it walks into. Otherwise they stop it.
    pub opens_doors: bool,
}

impl Default for DungeonBody {
    fn default() -> Self {
        Self::walking(0.6)
    }
}

impl DungeonBody {
    /// A square of this many tiles a side, which opens doors.
    pub const fn walking(side: f32) -> Self {
        Self {
            velocity: Vec2::ZERO,
            size: Vec2::splat(side),
            flies: false,
            opens_doors: true,
        }
    }

    /// A bat or a bullet, which doors stop.
    pub const fn flying(side: f32) -> Self {
        Self {
            flies: true,
            opens_doors: false,
            ..Self::walking(side)
        }
    }

    /// Whether `tile` stops it.
    pub fn is_stopped_by(&self, tile: Tile) -> bool {
        let rule = if self.flies {
            query::solid_in_flight
        } else {
            query::solid
        };
        rule(IVec2::ZERO, tile) || tile == Tile::Door && !self.opens_doors
    }

    /// What each tile of `level` costs it, for a [`CostField`](query::CostField) or a
    /// [`CostFinder`](query::CostFinder).
    pub fn costs<'a>(self, level: Level<'a>) -> impl Fn(IVec2, Tile) -> u8 + Copy + 'a {
        let on_foot = level.map().costs();
        move |pos, tile| {
            u8::from(!self.is_stopped_by(tile)) * if self.flies { 1 } else { on_foot(pos, tile) }
        }
    }

    /// The tiles that it overlaps at `point` of the world.
    pub(super) fn tiles(&self, level: &Level, point: Vec2) -> TileRect {
        let (middle, half) = (
            level.in_tiles(point),
            (self.size / 2.0 - 0.01).max(Vec2::ZERO),
        );
        let [min, max] = [middle - half, middle + half + 1.0].map(|corner| level.grid.tile(corner));
        TileRect { min, max }.intersect(level.bounds())
    }
}

/// A tile has stopped a [`DungeonBody`] in this frame. Observe it or read it as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct BodyBumped {
    /// The body.
    pub entity: Entity,
    /// The root.
    pub root: Entity,
    /// The tile, which may be just off the map.
    pub pos: IVec2,
}

pub(super) fn move_bodies(
    bodies: Query<(Entity, &DungeonBody, Option<&InDungeon>, Option<&ChildOf>)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    time: Res<Time>,
    mut dungeons: Dungeons,
    mut commands: Commands,
) {
    for (entity, body, owner, parent) in bodies.iter().filter(|it| it.1.velocity != Vec2::ZERO) {
        let helper = transforms.p0();
        let global = |entity| helper.compute_global_transform(entity).unwrap_or_default();
        let from = global(entity).translation().xy();
        let Some(mut level) =
            owner.map_or_else(|| Some(dungeons.at(from)?.0), |owner| dungeons.get(owner.0))
        else {
            continue;
        };
        // The root may have moved in this frame, and taken the body along.
        let (root, placement) = (level.root(), global(level.root()));
        level.transform = &placement;

        let cost = level
            .terrain_under(from)
            .filter(|_| !body.flies)
            .map_or(1, |kind| kind.cost.max(1));
        let motion = body.velocity * time.delta_secs() / f32::from(cost);
        let slide = level.slide(from, body.size, motion, |_, tile| body.is_stopped_by(tile));
        let space = parent
            .map(|parent| global(parent.0))
            .unwrap_or_default()
            .affine();
        let moved =
            Mat2::from_cols(space.x_axis.xy(), space.y_axis.xy()).inverse() * (slide.center - from);
        if moved.is_finite()
            && let Ok(mut transform) = transforms.p1().get_mut(entity)
        {
            transform.translation += moved.extend(0.0);
        }
        for pos in body
            .tiles(&level, slide.center)
            .positions()
            .filter(|_| body.opens_doors)
        {
            dungeons.open_door(root, pos);
        }
        for pos in slide.bumps.into_iter().flatten() {
            announce(&mut commands, BodyBumped { entity, root, pos });
        }
    }
}
