//! Saving a level with its edits and its fog, and loading it again. The mouse carries the torch.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_dungeon_gen::prelude::*;

/// A game would write this to a file; both parts work with serde.
#[derive(Resource)]
struct Save(Map, Explored);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, carry_torch)
        .add_systems(Update, save.run_if(input_just_pressed(KeyCode::KeyS)))
        .add_systems(Update, load.run_if(input_just_pressed(KeyCode::KeyL)))
        .run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Text::new("Mouse: explore   S: save   R: new level   L: load"),
        BackgroundColor(Color::BLACK),
    ));
    commands.spawn(DungeonViewer::default());
    commands.spawn((
        Dungeon::new(Recipe::cave().with_size(80, 45)),
        RegenerateOnKey(KeyCode::KeyR),
    ));
}

fn carry_torch(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut torch: Single<&mut Transform, With<DungeonViewer>>,
) -> Result {
    if let Some(cursor) = window.cursor_position() {
        torch.translation = camera.0.viewport_to_world_2d(camera.1, cursor)?.extend(0.0);
    }
    Ok(())
}

fn save(root: Single<(&DungeonMap, &DungeonFog)>, mut commands: Commands) {
    let (map, fog) = *root;
    commands.insert_resource(Save(Map::clone(map), fog.explored().clone()));
}

fn load(save: If<Res<Save>>, root: Single<(&mut DungeonMap, &mut DungeonFog)>) {
    let (Save(saved_map, explored), (mut map, mut fog)) = (&**save, root.into_inner());
    *map = DungeonMap::new(saved_map.clone());
    fog.restore(explored.clone());
}
