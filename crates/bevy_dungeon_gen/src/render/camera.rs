//! A camera that shows a whole level, or follows someone through it.

use bevy::{
    camera::{ScalingMode, visibility::RenderLayers},
    prelude::*,
};

use super::layers::shows;
use crate::{
    level::{DungeonShifted, Level, LevelData, LevelOpened},
    space::InDungeon,
};

/// The tiles around its root that stand for an endless level when it is fitted.
const ENDLESS_FIT: Vec2 = Vec2::new(80.0, 44.0);

/// Makes this entity a 2D camera that fits the level to its viewport, or follows an entity.
///
/// Each pixel of art gets a whole number of screen pixels, unless the level would not fit at one.
/// It sets the camera's position and zoom in every frame, so give the camera no parent and no turn.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[require(Camera2d, Aim)]
pub struct DungeonCamera {
    /// The entity to keep in view. While there is none, the camera fits every level on its
    /// `RenderLayers`.
    #[entities]
    pub target: Option<Entity>,
    /// While following: about how many tiles the side of a square window would show. The default
    /// is 24.
    pub tiles_in_view: f32,
    /// While following: how quickly it catches up, as the rate of an exponential decay per second.
    /// The default is 8, and infinity keeps the target in the middle.
    pub rate: f32,
    /// While following: whether it stops at the edges of the level, as it does by default.
    pub stops_at_edges: bool,
    /// Logical pixels to keep clear of the level at each side, and at top and bottom, as for a HUD.
    pub margin: Vec2,
}

impl Default for DungeonCamera {
    fn default() -> Self {
        Self::fit()
    }
}

impl DungeonCamera {
    /// Shows the whole level, as large as it fits.
    pub const fn fit() -> Self {
        Self {
            target: None,
            tiles_in_view: 24.0,
            rate: 8.0,
            stops_at_edges: true,
            margin: Vec2::ZERO,
        }
    }

    /// Follows `target`. It cuts to a new target or level, and glides otherwise.
    pub const fn follow(target: Entity) -> Self {
        Self {
            target: Some(target),
            ..Self::fit()
        }
    }
}

/// What was followed in the last frame, and where the camera was before it snapped to a pixel.
#[derive(Component, Default)]
pub(super) struct Aim(Option<(Entity, Vec2)>);

/// Some levels, as they lie in the world.
#[derive(Clone, Copy)]
struct Extent {
    bounds: Rect,
    /// The side of a pixel of art, and of a tile.
    pixel: f32,
    tile: f32,
    has_edges: bool,
}

impl Extent {
    fn of(level: Level, root: &GlobalTransform) -> Self {
        let (grid, axes) = (level.grid, root.affine().matrix3);
        let half = grid
            .pivot
            .map_or(grid.bounds.size().as_vec2(), |_| ENDLESS_FIT)
            * grid.tile_size
            / 2.0;
        let reach = (axes.x_axis.xy() * half.x).abs() + (axes.y_axis.xy() * half.y).abs();
        let pixel = axes.x_axis.xy().length();
        Self {
            bounds: Rect::from_center_half_size(root.translation().xy(), reach),
            pixel,
            has_edges: grid.pivot.is_none(),
            tile: pixel * grid.tile_size.element_product().sqrt(),
        }
    }

    /// World units to a screen pixel, with all of it in `room`.
    fn fitted(self, room: Vec2) -> f32 {
        let zoom = (room / self.bounds.size()).min_element() * self.pixel;
        // A hair short of a whole number is rounding.
        let whole = (zoom + 1e-4).floor();
        self.pixel / if whole >= 1.0 { whole } else { zoom }
    }

    /// World units to a screen pixel, with about `tiles` squared on `screen`.
    fn close_up(self, screen: Vec2, tiles: f32) -> f32 {
        let zoom = screen.element_product().sqrt() / (tiles * self.tile) * self.pixel;
        self.pixel / if zoom >= 0.5 { zoom.round() } else { zoom }
    }
}

pub(super) fn aim_cameras(
    mut cameras: Query<(
        Entity,
        &DungeonCamera,
        &Camera,
        Option<&RenderLayers>,
        &mut Projection,
        &mut Aim,
    )>,
    roots: Query<(LevelData, Option<&RenderLayers>)>,
    owners: Query<&InDungeon>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    time: Res<Time>,
) {
    for (entity, settings, camera, seen, mut projection, mut aim) in &mut cameras {
        let (Some(screen), Some(density)) = (
            camera.physical_viewport_size(),
            camera.target_scaling_factor(),
        ) else {
            continue;
        };
        let helper = transforms.p0();
        let place_of = |entity| helper.compute_global_transform(entity).ok();
        let target = settings
            .target
            .and_then(|it| Some((it, place_of(it)?.translation().xy())));
        let owner = target.and_then(|(target, _)| owners.get(target).ok());
        let levels = roots.iter().filter(|(_, layers)| shows(seen, *layers));
        let levels = levels.filter_map(|(level, _)| Level::open(level));
        let levels = levels.filter(|level| owner.is_none_or(|owner| owner.0 == level.root()));
        let extents = levels.filter_map(|level| Some(Extent::of(level, &place_of(level.root())?)));
        let Some(extent) = extents.reduce(|a, b| Extent {
            bounds: a.bounds.union(b.bounds),
            ..a
        }) else {
            continue;
        };

        let screen = screen.as_vec2();
        let room = (screen - 2.0 * settings.margin * density).max(Vec2::ONE);
        let (mut place, mut scale) = (extent.bounds.center(), extent.fitted(room));
        if let Some((target, mut wanted)) = target {
            scale = extent.close_up(screen, settings.tiles_in_view);
            if settings.stops_at_edges && extent.has_edges {
                let slack = (extent.bounds.size() - room * scale).max(Vec2::ZERO) / 2.0;
                wanted = wanted.max(place - slack).min(place + slack);
            }
            let last = aim.0.filter(|&(followed, _)| followed == target);
            let lag = (-settings.rate * time.delta_secs()).exp();
            place = last
                .filter(|_| lag <= 1.0)
                .map_or(wanted, |(_, last)| wanted.lerp(last, lag));
        }
        // With the edges of the art on the edges of screen pixels, nothing shimmers.
        let corner = extent.bounds.min + screen / 2.0 * scale;
        let snapped = corner + ((place - corner) / scale).round() * scale;
        if !snapped.is_finite() || scale <= 0.0 {
            continue;
        }
        aim.0 = target.map(|(target, _)| (target, place));

        if let Ok(mut transform) = transforms.p1().get_mut(entity)
            && transform.translation.xy() != snapped
        {
            transform.translation = snapped.extend(transform.translation.z);
        }
        if let Projection::Orthographic(lens) = &*projection
            && (lens.scale != scale * density
                || !matches!(lens.scaling_mode, ScalingMode::WindowSize))
        {
            *projection = Projection::Orthographic(OrthographicProjection {
                scale: scale * density,
                scaling_mode: ScalingMode::WindowSize,
                ..lens.clone()
            });
        }
    }
}

pub(super) fn cut(_: On<LevelOpened>, mut aims: Query<&mut Aim>) {
    aims.iter_mut().for_each(|mut aim| aim.0 = None);
}

pub(super) fn follow_shift(shifted: On<DungeonShifted>, mut aims: Query<&mut Aim>) {
    for mut aim in &mut aims {
        aim.0 = aim
            .0
            .map(|(target, place)| (target, place + shifted.offset));
    }
}
