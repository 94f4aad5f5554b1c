//! Recipes as assets.

use std::fs;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::Game;

const FILE: &str = "level.ron";

fn load(game: &mut Game) {
    let recipe = game.world().load_asset(FILE);
    game.set(DungeonRecipe(recipe));
}

#[test]
fn the_level_follows_the_file_and_outlives_a_mistake_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    let save = |game: &mut Game, text: &str| {
        fs::write(folder.path().join(FILE), text).unwrap();
        // What the file watcher does.
        game.world().resource::<AssetServer>().reload(FILE);
    };
    fs::write(
        folder.path().join(FILE),
        "(size: (21, 11), steps: [maze()])",
    )
    .unwrap();
    game.set(Dungeon::default().with_seed(4));
    load(&mut game);
    assert_eq!(game.next_level().seed, 4);
    assert_eq!(game.map().size(), UVec2::new(21, 11));

    save(&mut game, "(\n  size: (31, 11),\n  steps: [mace()],\n)");
    let message = game.next_failure().to_string();
    assert!(
        message.starts_with("level.ron: line 3, column") && message.contains("mace"),
        "{message}"
    );
    game.idle();
    assert_eq!(
        (game.map().size(), game.log().failed.len()),
        (UVec2::new(21, 11), 1)
    );

    save(&mut game, "(size: (41, 11), steps: [maze()])");
    game.next_level();
    game.idle();
    assert_eq!(
        (game.map().size(), game.log().ready.len()),
        (UVec2::new(41, 11), 2)
    );
}

#[test]
fn a_missing_file_is_named_and_no_other_level_stands_in() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    load(&mut game);
    assert!(game.next_failure().to_string().contains(FILE));
    game.idle();
    assert!(!game.has::<DungeonMap>());

    fs::write(
        folder.path().join(FILE),
        "(size: (21, 11), steps: [maze()])",
    )
    .unwrap();
    game.world().resource::<AssetServer>().reload(FILE);
    game.next_level();
    assert_eq!(game.map().size(), UVec2::new(21, 11));
}

#[test]
fn a_game_can_give_up_on_a_missing_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    load(&mut game);
    game.next_failure();

    let root = game.root;
    game.world().entity_mut(root).remove::<DungeonRecipe>();
    game.set(Dungeon::new(Recipe::cave()));
    game.next_level();
    assert_eq!(game.map(), Recipe::cave().generate(0).unwrap());
}

#[test]
fn a_server_may_add_its_asset_plugin_last() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, DungeonGenPlugin, AssetPlugin::default()));
    let map = DungeonMap::new("S.G".parse().unwrap());
    app.world_mut().spawn(map);
    app.update();
    assert_eq!(app.world().resource::<Messages<DungeonReady>>().len(), 1);
}
