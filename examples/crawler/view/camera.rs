//! The camera, and clicks through it.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::{controls::Clicked, hero::Hero};

const TILES_IN_VIEW: f32 = 18.0;
/// Room for the bars above and below the level, before the HUD is scaled.
const BARS: Vec2 = Vec2::new(0.0, 42.0);
/// A level in full light that is no larger than this is shown whole.
const SMALL: UVec2 = UVec2::new(32, 18);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| {
        _ = commands.spawn((DungeonCamera::fit(), Msaa::Off))
    })
    .add_systems(Update, (direct, match_background, click));
}

fn direct(
    mut camera: Single<&mut DungeonCamera>,
    hero: Single<Entity, With<Hero>>,
    root: Single<(&DungeonMap, &DungeonFog, Has<DungeonPlayback>)>,
    hud: Res<UiScale>,
) {
    let (map, fog, replaying) = *root;
    let shows_all = replaying || !fog.enabled && map.size().cmple(SMALL).all();
    **camera = DungeonCamera {
        target: (!shows_all).then_some(*hero),
        tiles_in_view: TILES_IN_VIEW,
        // In the dark there is no edge to see, and stopping at it would hide the hero under the HUD.
        stops_at_edges: !fog.enabled,
        margin: BARS * hud.0,
        ..default()
    };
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
