//! Changing the map while the game runs. The tiles around an edit redraw themselves.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, edit)
        .run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Text::new("Left: dig, open doors   Right: build   Middle: flood"),
        BackgroundColor(Color::BLACK),
    ));
    commands.spawn(Dungeon::new(Recipe::rooms().with_size(80, 45)));
}

fn edit(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut dungeons: Dungeons,
) -> Result {
    let (Some(button), Some(cursor)) = (buttons.get_pressed().next(), window.cursor_position())
    else {
        return Ok(());
    };
    let Some((level, pos)) = dungeons.at(camera.0.viewport_to_world_2d(camera.1, cursor)?) else {
        return Ok(());
    };
    let tile = match button {
        MouseButton::Left if level.door(pos).is_some() => Tile::OpenDoor,
        MouseButton::Left => Tile::Floor,
        MouseButton::Right => Tile::Wall,
        _ => Tile::Water,
    };
    dungeons.set_tile(level.root(), pos, tile)?;
    Ok(())
}
