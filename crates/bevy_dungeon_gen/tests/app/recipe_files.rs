//! Recipes as assets.

use std::fs;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::{Game, Tag};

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
fn an_asset_plugin_that_comes_last_still_loads_recipes() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(FILE), "(size: (21, 11), steps: [maze])").unwrap();
    let file_path = folder.path().to_str().unwrap().to_owned();
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        DungeonGenPlugin,
        AssetPlugin {
            file_path,
            ..default()
        },
    ));
    app.init_resource::<crate::game::Log>().finish();
    let root = app.world_mut().spawn_empty().id();
    let mut game = Game { app, root };
    load(&mut game);
    game.run_until(Game::has::<DungeonMap>);
    assert_eq!(game.map().size(), UVec2::new(21, 11));
}

#[test]
fn custom_steps_keep_their_places_through_loading_and_reloading() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    let names = |game: &Game| {
        let steps = game.get::<Dungeon>().recipe.steps.iter();
        steps.map(|step| step.name()).collect::<Vec<_>>().join(" ")
    };
    fs::write(
        folder.path().join(FILE),
        "(steps: [rooms, corridors, locks])",
    )
    .unwrap();
    let own = Recipe::cave()
        .with_step(Tag("altar"))
        .with_step(steps::Locks::default());
    game.set(Dungeon::new(
        own.with_step(Tag("bones")).with_step(Tag("coins")),
    ));
    load(&mut game);
    game.next_level();
    assert_eq!(names(&game), "rooms corridors altar locks bones coins");
    assert_eq!(game.map().spawns().len(), 3);

    fs::write(folder.path().join(FILE), "(steps: [maze])").unwrap();
    game.world().resource::<AssetServer>().reload(FILE);
    game.next_level();
    assert_eq!(names(&game), "maze altar bones coins");
    assert_eq!(game.map().spawns().len(), 3);
}

#[test]
fn floors_follow_their_own_files_and_only_those_of_a_changed_file_are_remade() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    let write = |size: &str| {
        fs::write(
            folder.path().join(FILE),
            format!("(size: {size}, steps: [maze])"),
        )
    };
    write("(31, 21)").unwrap();
    let file = game.world().load_asset(FILE);
    game.set((
        Dungeon::new(Recipe::cave()),
        DungeonFloors::default().with_file(1.., file),
    ));
    game.next_level();
    game.edit(0, 0, Tile::Water);
    let top = game.map();
    game.descend();
    assert_eq!(
        (game.map().size(), game.map().start()),
        (UVec2::new(31, 21), top.goal())
    );
    let saved = game.save();

    write("(41, 21)").unwrap();
    game.world().resource::<AssetServer>().reload(FILE);
    game.next_level();
    assert_eq!(
        (game.map().size(), game.map().start()),
        (UVec2::new(41, 21), top.goal())
    );
    game.ascend();
    assert_eq!((game.map(), &game.log().forgotten[..]), (top, &[1][..]));

    // A save opens before the file has loaded, and the file's arrival leaves it alone.
    let mut game = Game::with_assets(folder.path());
    let file = game.world().load_asset(FILE);
    game.set((DungeonRecipe(file), saved));
    game.next_level();
    game.run_until(|game| game.get::<Dungeon>().recipe.size.x == 41);
    game.idle();
    assert_eq!((game.map().size().x, game.log().ready.len()), (31, 1));
    game.descend();
    assert_eq!(game.map().size().x, 41);
}

#[test]
fn a_registered_step_follows_its_file_and_goes_with_it() {
    #[derive(serde::Deserialize)]
    struct Altar {
        x: i32,
    }

    impl dungeon_gen::CustomStep for Altar {
        fn name(&self) -> &str {
            "altar"
        }

        fn run(
            &self,
            draft: &mut dungeon_gen::Draft,
            _: &mut dungeon_gen::Rng,
        ) -> Result<(), dungeon_gen::StepError> {
            draft.add_spawn(IVec2::new(self.x, 1), "altar")
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with_assets(folder.path());
    game.app.register_dungeon_step::<Altar>("altar");
    fs::write(
        folder.path().join(FILE),
        "(size: (21, 11), steps: [maze, altar(x: 3)])",
    )
    .unwrap();
    load(&mut game);
    for (steps, wanted) in [
        ("maze, altar(x: 5)", &[3][..]),
        ("maze", &[5]),
        ("maze, prune", &[]),
    ] {
        game.next_level();
        assert!(
            game.map()
                .spawns()
                .iter()
                .map(|spawn| &spawn.pos.x)
                .eq(wanted)
        );
        fs::write(
            folder.path().join(FILE),
            format!("(size: (21, 11), steps: [{steps}])"),
        )
        .unwrap();
        game.world().resource::<AssetServer>().reload(FILE);
    }
}
