//! A level with no asset files. R makes the next one.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(DungeonCamera::fit());
            commands.spawn((
                Dungeon::new(Recipe::labyrinth().with_size(80, 50)).with_seed(7),
                RegenerateOnKey(KeyCode::KeyR),
            ));
        })
        .run();
}
