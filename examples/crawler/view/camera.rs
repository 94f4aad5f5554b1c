//! The camera, and the colour behind the level.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::hero::Hero;

const TILES_IN_VIEW: f32 = 18.0;
/// Room for the bars above and below the level, before the HUD is scaled.
const BARS: Vec2 = Vec2::new(0.0, 48.0);
/// A level in full light that is no larger than this is shown whole, unless the window is tiny.
const SMALL: UVec2 = UVec2::new(32, 18);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, set_up).add_systems(Update, direct);
}

fn set_up(
    root: Single<Entity, With<Dungeon>>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    commands.spawn((DungeonCamera::fit(), Msaa::Off));
    commands
        .entity(*root)
        .insert(DungeonMinimap::new(&mut images));
}

fn direct(
    (mut camera, window): (Single<&mut DungeonCamera>, Single<&Window>),
    hero: Single<Entity, With<Hero>>,
    root: Single<(
        &DungeonMap,
        &DungeonTheme,
        &DungeonFog,
        Has<DungeonPlayback>,
    )>,
    (hud, mut clear): (Res<UiScale>, ResMut<ClearColor>),
) {
    let (map, theme, fog, replaying) = *root;
    let small = SMALL.min(window.size().as_uvec2() / 16);
    let shows_all = replaying || !fog.enabled && map.size().cmple(small).all();
    **camera = DungeonCamera {
        target: (!shows_all).then_some(*hero),
        tiles_in_view: TILES_IN_VIEW,
        // In the dark there is no edge to see, and stopping at it would hide the hero under the HUD.
        stops_at_edges: !fog.enabled,
        margin: BARS * hud.0,
        ..default()
    };
    let rock = Srgba::from_u8_array_no_alpha(theme.0.background()).into();
    clear.0 = [rock, fog.hidden][usize::from(fog.enabled && !replaying)];
}
