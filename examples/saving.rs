//! Saving a whole run and loading it again. The mouse carries a torch that burns the bats it meets.

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_dungeon_gen::prelude::*;
use steps::{Amount, Spawns};

/// The run as JSON, which a game would write to a file.
#[derive(Resource)]
struct Save(String);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DungeonGenPlugin))
        .add_systems(Startup, setup)
        .add_observer(add_bat)
        .add_systems(Update, (carry_torch, take_stairs))
        .add_systems(Update, save.run_if(input_just_pressed(KeyCode::KeyS)))
        .add_systems(Update, load.run_if(input_just_pressed(KeyCode::KeyL)))
        .run();
}

fn setup(mut commands: Commands) {
    let help = "Mouse: explore   Down and Up: stairs   R: new run   S: save   L: load";
    let bats = Spawns::new("bat", Amount::Count(60));
    commands.spawn((Text::new(help), BackgroundColor(Color::BLACK)));
    commands.spawn(DungeonCamera::fit());
    commands.spawn(DungeonViewer::default());
    commands.spawn((
        Dungeon::new(Recipe::cave().with_size(80, 45).with_step(bats)),
        RegenerateOnKey(KeyCode::KeyR),
    ));
}

fn save(
    root: Single<Entity, With<DungeonMap>>,
    dungeons: Dungeons,
    mut commands: Commands,
) -> Result {
    commands.insert_resource(Save(serde_json::to_string(&dungeons.save(*root)?)?));
    Ok(())
}

fn load(
    save: If<Res<Save>>,
    root: Single<Entity, With<Dungeon>>,
    mut commands: Commands,
) -> Result {
    commands
        .entity(*root)
        .insert(serde_json::from_str::<SavedRun>(&save.0.0)?);
    Ok(())
}

fn add_bat(added: On<Add, DungeonSpawn>, mut commands: Commands) {
    let bat = (DungeonFigure::new(Figure::Bat), Fogged::Remembered);
    commands.entity(added.entity).insert(bat);
}

fn carry_torch(
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut torch: Single<&mut Transform, With<DungeonViewer>>,
    bats: Query<(Entity, &GlobalTransform), With<DungeonSpawn>>,
    mut commands: Commands,
) -> Result {
    if let Some(cursor) = window.cursor_position() {
        torch.translation = camera.0.viewport_to_world_2d(camera.1, cursor)?.extend(0.0);
    }
    for (bat, place) in &bats {
        if place.translation().distance(torch.translation) < 12.0 {
            commands.entity(bat).despawn();
        }
    }
    Ok(())
}

fn take_stairs(keys: Res<ButtonInput<KeyCode>>, mut dungeon: Single<&mut Dungeon>) {
    if keys.just_pressed(KeyCode::ArrowDown) {
        dungeon.descend();
    } else if keys.just_pressed(KeyCode::ArrowUp) {
        dungeon.ascend();
    }
}
