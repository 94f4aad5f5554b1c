//! Watching a level being made, step by step.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, control)
        .run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Text::default(), BackgroundColor(Color::BLACK)));
    commands.spawn((
        Dungeon::new(Recipe::labyrinth().with_size(64, 40)),
        DungeonReplay {
            keep_open: true,
            ..default()
        },
        RegenerateOnKey(KeyCode::KeyR),
    ));
}

fn control(
    keys: Res<ButtonInput<KeyCode>>,
    root: Single<(&mut DungeonReplay, &DungeonPlayback)>,
    mut text: Single<&mut Text>,
) {
    let (mut replay, playback) = root.into_inner();
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Space => replay.paused = !replay.paused,
            KeyCode::ArrowUp => replay.speed *= 2.0,
            KeyCode::ArrowDown => replay.speed /= 2.0,
            KeyCode::ArrowLeft => replay.frame = replay.frame.saturating_sub(1),
            KeyCode::ArrowRight => replay.frame += 1,
            KeyCode::KeyR => (replay.frame, replay.paused) = (0, false),
            _ => {}
        }
    }
    text.0 = format!(
        "Space: pause   Left, Right: step   Up, Down: speed x{}   R: new level   [{}]",
        replay.speed,
        playback.stage().name,
    );
}
