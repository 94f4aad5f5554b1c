//! Sixteen million tiles. Only those in view are entities, and from afar the map is one image.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, fly)
        .run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Text::new("Arrows: move   Z, X: zoom   R: new level"),
        BackgroundColor(Color::BLACK),
    ));
    commands.spawn((
        Dungeon::new(Recipe::rooms().with_size(4096, 4096)),
        RegenerateOnKey(KeyCode::KeyR),
    ));
}

fn fly(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let held = |key| f32::from(keys.pressed(key)) * time.delta_secs();
    let zoom = camera.scale.x * (2.0 * (held(KeyCode::KeyX) - held(KeyCode::KeyZ))).exp2();
    camera.scale = Vec2::splat(zoom.clamp(0.25, 128.0)).extend(1.0);
    camera.translation.x += 800.0 * zoom * (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft));
    camera.translation.y += 800.0 * zoom * (held(KeyCode::ArrowUp) - held(KeyCode::ArrowDown));
}
