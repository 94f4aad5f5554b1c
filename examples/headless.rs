//! No window and no renderer, as on a server: make a level, print what it holds, and exit.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins, DungeonGenPlugin))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((
                Dungeon::new(Recipe::rooms()).with_seed(7),
                // Nobody looks, so no tile needs an entity.
                DungeonStreaming {
                    all_tiles_up_to: 0,
                    ..default()
                },
            ));
        })
        .add_observer(report)
        .add_observer(|failed: On<DungeonFailed>, mut commands: Commands| {
            eprintln!("{}", failed.error);
            commands.write_message(AppExit::error());
        })
        .run()
}

fn report(
    ready: On<DungeonReady>,
    rooms: Query<&DungeonRoom>,
    doors: Query<&DungeonDoor>,
    mut commands: Commands,
) {
    println!("{} rooms and {} doors", rooms.count(), doors.count());
    println!("start at {}, goal at {}", ready.start, ready.goal);
    commands.write_message(AppExit::Success);
}
