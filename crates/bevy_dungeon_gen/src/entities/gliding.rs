//! Entities that stand on tiles and glide from one to the next.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    level::{Level, LevelData},
    space::InDungeon,
};

/// The tile that an entity stands on, for games that move in steps. Inserting it puts the entity
/// there, and after a change it [glides](Glide) there. Its depth stays, and nothing blocks it.
///
/// The tile is one of the level that the entity is [`InDungeon`], or else of the first level.
#[derive(Component, Reflect, Clone, Copy, Debug, Deref, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform, Glide)]
pub struct OnTile(pub IVec2);

/// How an entity follows its [`OnTile`].
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
pub struct Glide {
    /// The time for one tile; it hurries if it has fallen behind. The default is 0.125.
    pub seconds: f32,
    /// `None` until it has been put on its tile.
    still_for: Option<f32>,
}

impl Default for Glide {
    fn default() -> Self {
        Self::new(0.125)
    }
}

impl Glide {
    /// With this many seconds for a tile. At 0 it jumps.
    pub const fn new(seconds: f32) -> Self {
        Self {
            seconds,
            still_for: None,
        }
    }

    /// The seconds since it last moved, to choose between walking and standing pictures.
    pub fn still_for(&self) -> f32 {
        self.still_for.unwrap_or(f32::INFINITY)
    }
}

#[derive(SystemParam)]
pub(super) struct Gliders<'w, 's> {
    gliders: Query<
        'w,
        's,
        (
            &'static OnTile,
            &'static mut Glide,
            Option<&'static InDungeon>,
            Option<&'static ChildOf>,
        ),
    >,
    roots: Query<'w, 's, LevelData>,
    transforms: ParamSet<
        'w,
        's,
        (
            TransformHelper<'static, 'static>,
            Query<'static, 'static, &'static mut Transform>,
        ),
    >,
}

impl Gliders<'_, '_> {
    /// `None` while the entity has no level.
    fn advance(&mut self, entity: Entity, seconds: f32) -> Option<()> {
        let (tile, mut glide, owner, parent) = self.gliders.get_mut(entity).ok()?;
        let root = owner.map_or_else(|| self.roots.iter().next(), |it| self.roots.get(it.0).ok());
        let mut level = Level::open(root?)?;

        // As the entity's parent sees it, so that the root takes its children along.
        let helper = self.transforms.p0();
        let global = |entity| helper.compute_global_transform(entity).unwrap_or_default();
        let placement = match parent {
            Some(parent) if parent.0 == level.root() => GlobalTransform::IDENTITY,
            Some(parent) => {
                (global(parent.0).affine().inverse() * global(level.root()).affine()).into()
            }
            None => global(level.root()),
        };
        level.transform = &placement;
        let target = Some(level.tile_to_world(tile.0)).filter(|point| point.is_finite())?;
        let side = placement.affine().x_axis.length() * level.tile_size().x;

        let mut transforms = self.transforms.p1();
        let mut transform = transforms.get_mut(entity).ok()?;
        let here = transform.translation.xy();
        let place = match glide.still_for {
            Some(_) if glide.seconds > 0.0 && here.is_finite() => {
                let speed = here.distance(target).max(side) / glide.seconds;
                here.move_towards(target, speed * seconds)
            }
            _ => target,
        };
        glide.still_for = Some(match glide.still_for {
            Some(_) if here != target => 0.0,
            _ => glide.still_for() + seconds,
        });
        if place != here {
            transform.translation = place.extend(transform.translation.z);
        }
        Some(())
    }
}

pub(super) fn place(inserted: On<Insert, OnTile>, mut gliders: Gliders) {
    if let Ok((_, mut glide, ..)) = gliders.gliders.get_mut(inserted.entity) {
        glide.still_for = None;
    }
    gliders.advance(inserted.entity, 0.0);
}

pub(super) fn glide(all: Query<Entity, With<OnTile>>, mut gliders: Gliders, time: Res<Time>) {
    for entity in &all {
        gliders.advance(entity, time.delta_secs());
    }
}
