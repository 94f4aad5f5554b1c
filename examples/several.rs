//! Several dungeons at once, each under its own moved, scaled and turning root.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, turn)
        .run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    for (recipe, theme, x, scale) in [
        (Recipe::maze(), Theme::Garden, -450.0, 0.75),
        (Recipe::rooms(), Theme::Forge, 0.0, 1.25),
        (Recipe::cave(), Theme::Glacier, 450.0, 0.75),
    ] {
        commands.spawn((
            Dungeon::new(recipe.with_size(21, 21)),
            DungeonTheme(theme),
            Transform::from_xyz(x, 0.0, 0.0).with_scale(Vec3::splat(scale)),
            RegenerateOnKey(KeyCode::KeyR),
        ));
    }
}

fn turn(mut roots: Query<&mut Transform, With<Dungeon>>, time: Res<Time>) {
    for mut root in &mut roots {
        root.rotate_z(0.2 * time.delta_secs());
    }
}
