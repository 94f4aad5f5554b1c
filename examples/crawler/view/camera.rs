//! The camera, and clicks through it.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::{controls::Clicked, hero::Hero};

/// About how many pixels of art the side of a square window shows.
const VIEW: f32 = 285.0;
/// Room for the bars above and below the level, in pixels of art.
const MARGIN: Vec2 = Vec2::new(0.0, 14.0);
const FOLLOW_RATE: f32 = 7.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| {
        _ = commands.spawn((Camera2d, Msaa::Off))
    })
    .add_systems(
        Update,
        (follow.after(super::figures::glide), match_background, click),
    );
}

fn follow(
    camera: Single<(&mut Transform, &mut Projection), Without<Hero>>,
    hero: Single<(Ref<Hero>, &Transform)>,
    root: Single<(&DungeonFog, Has<DungeonPlayback>)>,
    window: Single<&Window>,
    dungeons: Dungeons,
    time: Res<Time>,
) {
    let (mut camera, mut projection) = camera.into_inner();
    let (Some(level), Projection::Orthographic(lens)) = (dungeons.single(), &mut *projection)
    else {
        return;
    };
    let ((hero, hero_place), (fog, replaying)) = (&*hero, *root);
    let screen = window.physical_size().as_vec2().max(Vec2::ONE);
    let extent = level.size().as_vec2() * level.tile_size() + 2.0 * MARGIN;

    // A whole number of screen pixels to each pixel of art keeps it crisp.
    let mut zoom = (screen.element_product().sqrt() / VIEW).round().max(1.0);
    let fit = (screen / extent).min_element();
    if replaying {
        // Far out, `MARGIN` has shrunk to less than the bars need.
        zoom = if fit >= 2.0 { fit.floor() } else { 0.88 * fit };
    } else if !fog.enabled && fit >= (zoom - 1.0).max(2.0) {
        // A little further out shows the goal too.
        zoom = fit.floor().min(zoom);
    }
    lens.scale = window.scale_factor() / zoom;

    // In the dark there is no edge to see, and stopping at it would hide the hero under the HUD.
    let in_the_dark = fog.enabled && !replaying;
    let slack = if in_the_dark {
        Vec2::MAX
    } else {
        (extent - screen / zoom).max(Vec2::ZERO) / 2.0
    };
    let target = hero_place.translation.xy().clamp(-slack, slack).extend(0.0);
    if hero.is_added() || replaying {
        camera.translation = target;
    }
    camera
        .translation
        .smooth_nudge(&target, FOLLOW_RATE, time.delta_secs());
}

fn match_background(
    root: Single<(&DungeonTheme, &DungeonFog, Has<DungeonPlayback>)>,
    mut clear: ResMut<ClearColor>,
) {
    let (theme, fog, replaying) = *root;
    let rock = Color::Srgba(Srgba::from_u8_array_no_alpha(theme.0.background()));
    clear.0 = if fog.enabled && !replaying {
        fog.hidden
    } else {
        rock
    };
}

fn click(
    camera: Single<(&Camera, &GlobalTransform)>,
    window: Single<&Window>,
    mouse: Res<ButtonInput<MouseButton>>,
    touches: Res<Touches>,
    buttons: Query<&Interaction>,
    mut commands: Commands,
) {
    let cursor = window
        .cursor_position()
        .filter(|_| mouse.just_pressed(MouseButton::Left));
    let touch = touches
        .iter_just_pressed()
        .next()
        .map(|touch| touch.position());
    if let Some(point) = cursor.or(touch)
        && !buttons.iter().any(|&button| button == Interaction::Pressed)
        && let Ok(point) = camera.0.viewport_to_world_2d(camera.1, point)
    {
        commands.trigger(Clicked(point));
    }
}
