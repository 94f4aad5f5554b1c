//! Going up and down, and what floors remember.

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicU64, Ordering},
};

use bevy::prelude::*;
use bevy_dungeon_gen::{
    dungeon_gen::{CustomStep, Draft, Rng, StepError},
    prelude::*,
};

use crate::game::{Game, Tag, keep, maze, reach};

#[test]
fn a_floor_is_found_as_it_was_left() {
    let mut game = Game::new(Dungeon::new(keep()));
    let mut left = Vec::new();
    for _ in 0..3 {
        game.play_a_little();
        left.push(game.state());
        game.descend();
        assert!(game.explored().is_empty());
        assert!(!game.dungeons(|dungeons, root| dungeons.get(root).unwrap().is_revisit()));
    }
    for state in left.into_iter().rev() {
        game.ascend();
        assert_eq!(game.arrival(), state.0.goal());
        assert_eq!((state.2.len(), state.3.len()), (1, 5));
        assert_eq!(game.state(), state);
        assert!(game.dungeons(|dungeons, root| dungeons.get(root).unwrap().is_revisit()));
        game.assert_map_drawn();
    }
}

#[test]
fn climbing_never_strands_the_player_behind_a_gate() {
    let mut game = Game::empty(());
    for seed in 0..200 {
        // Floor 1 has been seen but not solved, and floor 0 never seen.
        game.set(Dungeon::new(keep()).with_seed(seed).with_floor(1));
        game.next_level();
        game.descend();
        for _ in 0..2 {
            game.ascend();
            let (map, arrival) = (game.map(), game.arrival());
            assert_eq!(arrival, map.goal());
            assert!(
                reach(&map, arrival, &default(), &default()).contains(&map.start()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_floor_is_the_same_from_above_and_from_below() {
    let pinned = Recipe::rooms().with_ends(steps::Ends {
        start: steps::End::At(IVec2::new(10, 10)),
        ..default()
    });
    let mut game = Game::empty(());
    for (own, next) in [
        (Recipe::cave(), Recipe::cave()),
        (Recipe::cave(), Recipe::keep()),
        (Recipe::cave(), pinned.clone()),
        (pinned.clone(), pinned),
    ] {
        let floors = dungeon_gen::Floors::new(own.clone()).with(2.., next.clone());
        for seed in 0..12 {
            let dungeon = Dungeon::new(own.clone()).with_seed(seed).with_floor(2);
            game.set((
                dungeon,
                DungeonFloors::default().with_recipe(2.., next.clone()),
            ));
            game.next_level();
            game.ascend();
            assert!(
                game.map() == floors.generate(seed, 1).unwrap(),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_journey_can_end_anywhere_and_opens_only_the_gates_behind_the_player() {
    let mut game = Game::new((
        maze(21, 11),
        DungeonMap::new("SaA.#\n##bBG".parse().unwrap()),
    ));
    let mut visit = |arrival| {
        game.descend();
        game.trigger_travel(0, arrival);
        game.next_level();
        assert_eq!(game.get::<Dungeon>().floor, 0);
        (game.arrival().to_array(), game.count::<With<DungeonLock>>())
    };
    assert_eq!(visit(Arrival::Start), ([0, 1], 2));
    assert_eq!(visit(Arrival::At(IVec2::new(-50, i32::MIN))), ([0, 1], 2));
    assert_eq!(visit(Arrival::At(IVec2::new(3, 1))), ([3, 1], 1));
    assert_eq!(visit(Arrival::Goal), ([4, 0], 0));
}

#[test]
fn stairs_line_up_when_the_game_changes_the_recipe_on_the_way() {
    let mut game = Game::new(Dungeon::new(Recipe::cave().with_step(Tag("own"))));
    let mut maps = vec![game.map()];
    for name in &Recipe::PRESETS[..8] {
        game.get_mut::<Dungeon>().recipe = Recipe::preset(name).unwrap();
        game.descend();
        let pins_its_start = *name == "maze";
        assert!(
            pins_its_start || game.map().start() == maps.last().unwrap().goal(),
            "{name}"
        );
        maps.push(game.map());
    }
    // Up again, leaving the recipe alone until it is built anew for the top floor.
    for map in maps[1..maps.len() - 1].iter().rev() {
        game.ascend();
        assert_eq!(game.map(), *map);
    }
    game.get_mut::<Dungeon>().recipe = Recipe::cave().with_step(Tag("own"));
    game.ascend();
    assert_eq!(
        (game.map(), game.log().forgotten.len()),
        (maps[0].clone(), 0)
    );
}

#[test]
fn ranges_of_floors_have_their_own_recipes_sizes_and_themes() {
    let floors = DungeonFloors::default()
        .with_recipe(1.., Recipe::cave().with_size(120, 70))
        .with_recipe(3..=3, Recipe::bsp().with_size(30, 20))
        .with_theme(1..3, Theme::Cavern)
        .with_theme(2..3, Theme::Forge);
    let mut game = Game::new((Dungeon::new(keep()), DungeonTheme(Theme::Garden), floors));
    game.app
        .add_observer(|ready: On<DungeonReady>, theme: Single<&DungeonTheme>| {
            use Theme::*;
            assert_eq!(
                theme.0,
                [Garden, Cavern, Forge, Garden, Garden][ready.floor as usize]
            );
        });
    for width in [120, 120, 30, 120] {
        let above = game.map();
        game.descend();
        assert_eq!((game.map().size().x, game.arrival()), (width, above.goal()));
        game.assert_map_drawn();
    }
}

#[test]
fn a_forgotten_floor_is_made_afresh_between_the_same_stairs() {
    let mut game = Game::new(Dungeon::new(keep()));
    game.descend();
    let fresh = game.state();
    game.play_a_little();
    game.descend();
    game.dungeons(|dungeons, root| dungeons.forget(root, 1..));
    assert_eq!(game.log().forgotten, [1]);
    game.trigger_travel(1, Arrival::Start);
    game.next_level();
    assert_eq!(
        (game.state(), &game.log().forgotten[..]),
        (fresh, &[1, 2][..])
    );
    let remembered =
        game.dungeons(|dungeons, root| [0, 1, 2].map(|floor| dungeons.remembers(root, floor)));
    assert_eq!(remembered, [true, true, false]);
}

#[test]
fn a_new_seed_recipe_or_restart_forgets_the_run_but_a_failure_does_not() {
    let changes: [fn(&mut Game); 4] = [
        |game| game.get_mut::<Dungeon>().seed = 9,
        |game| game.get_mut::<Dungeon>().recipe.size.x += 2,
        |game| game.set(Dungeon::new(keep().with_size(70, 40))),
        |game| {
            let entity = game.root;
            game.world().trigger(Restart { entity });
        },
    ];
    for change in changes {
        let mut game = Game::new(Dungeon::new(keep()));
        game.play_a_little();
        game.descend();
        game.play_a_little();
        let played = game.state();
        game.get_mut::<Dungeon>().recipe.size.x = 0;
        game.next_failure();
        game.get_mut::<Dungeon>().recipe = keep();
        game.next_level();
        assert_eq!((game.state(), game.log().forgotten.len()), (played, 0));

        change(&mut game);
        game.next_level();
        let Dungeon {
            recipe,
            seed,
            floor,
        } = game.get::<Dungeon>().clone();
        assert_eq!(game.map(), recipe.generate_floor(seed, floor).unwrap());
        assert_eq!(
            (game.spawns().len(), &game.log().forgotten[..]),
            (6, &[0, 1][..])
        );
    }
}

#[test]
fn a_game_keeps_its_own_state_by_spawn_id_when_a_floor_is_left() {
    #[derive(Component, Clone, Copy)]
    struct Health(usize);
    #[derive(Resource, Default)]
    struct Kept(std::collections::HashMap<SpawnId, Health>);

    let mut game = Game::empty(());
    game.app
        .init_resource::<Kept>()
        .add_observer(
            |_: On<DungeonLeaving>,
             monsters: Query<(&SpawnId, &Health)>,
             mut kept: ResMut<Kept>| {
                kept.0
                    .extend(monsters.iter().map(|(&id, &health)| (id, health)));
            },
        )
        .add_observer(
            |added: On<Add, DungeonSpawn>,
             ids: Query<&SpawnId>,
             kept: Res<Kept>,
             mut commands: Commands| {
                let health = kept.0.get(ids.get(added.entity).unwrap()).copied();
                commands
                    .entity(added.entity)
                    .insert(health.unwrap_or(Health(100)));
            },
        );
    game.set(Dungeon::new(keep()));
    game.next_level();
    let (map, world) = (game.map(), game.world());
    for (id, mut health) in world.query::<(&SpawnId, &mut Health)>().iter_mut(world) {
        health.0 = map.spawns().iter().position(|it| it.pos == id.pos).unwrap();
    }
    game.descend();
    assert!(
        game.all::<Health>()
            .iter()
            .all(|(health, _)| health.0 == 100)
    );
    game.ascend();
    let (map, world) = (game.map(), game.world());
    let mut monsters = world.query::<(&DungeonSpawn, &Health)>();
    let is_own = |(spawn, health): &(&DungeonSpawn, &Health)| map.spawns()[health.0] == spawn.0;
    assert_eq!(monsters.iter(world).filter(is_own).count(), 6);
}

#[test]
fn a_monster_that_is_taken_along_does_not_come_back() {
    let mut game = Game::new(Dungeon::new(keep()));
    let (pet, root) = (game.entities::<With<SpawnId>>()[0], game.root);
    game.world().entity_mut(pet).remove::<InDungeon>();
    game.descend();
    game.world().entity_mut(pet).insert(InDungeon(root));
    game.world().despawn(pet);
    game.ascend();
    assert_eq!(game.spawns().len(), 5);
    game.descend();
    assert_eq!(game.spawns().len(), 6);
}

#[test]
fn on_a_large_map_what_was_killed_stays_gone_and_what_never_came_does_not() {
    let bats = steps::Spawns::new("bat", steps::Amount::Count(2000));
    let mut game = Game::new(Dungeon::new(
        Recipe::cave().with_size(300, 300).with_step(bats),
    ));
    let scout = game.world().spawn(StreamAround { radius: 10 }).id();
    game.app.update();
    let killed = game.spawns();
    assert!((1..500).contains(&killed.len()));
    killed.iter().for_each(|&index| game.kill(index));
    game.descend();
    game.ascend();
    game.world()
        .entity_mut(scout)
        .insert(StreamAround { radius: 300 });
    game.app.update();
    assert_eq!(game.spawns(), &BTreeSet::from_iter(0..2000) - &killed);
}

#[test]
fn a_custom_step_that_never_repeats_itself_is_remembered_all_the_same() {
    struct Fickle(AtomicU64);

    impl CustomStep for Fickle {
        fn name(&self) -> &str {
            "fickle"
        }

        fn run(&self, draft: &mut Draft, _: &mut Rng) -> Result<(), StepError> {
            let mut rng = Rng::new(self.0.fetch_add(1, Ordering::Relaxed));
            dungeon_gen::Step::from(steps::Spawns::default()).run(draft, &mut rng)
        }
    }
    let mut game = Game::new(Dungeon::new(Recipe::cave().with_step(Fickle(0.into()))));
    game.edit(0, 0, Tile::Water);
    let top = game.map();
    game.descend();
    game.ascend();
    assert_eq!(game.map(), top);
}

#[test]
fn a_typed_map_stands_in_for_the_floor_that_was_just_asked_for() {
    let lair: Map = "#####\n#S.G#\n#####".parse().unwrap();
    let mut game = Game::new(Dungeon::new(keep()).with_seed(3));
    game.play_a_little();
    let top = game.state();
    game.get_mut::<Dungeon>().descend();
    game.set(DungeonMap::new(lair.clone()));
    assert_eq!(game.next_level().floor, 1);
    game.descend();
    assert_eq!((game.map().seed(), game.map().start()), (3, lair.goal()));
    game.ascend();
    assert_eq!(game.map(), lair);
    game.ascend();
    assert_eq!(game.state(), top);
}

/// The bytes that despawning the root gives back.
fn memory_of(mut game: Game) -> i64 {
    let root = game.root;
    -allocation_counter::measure(|| _ = game.world().despawn(root)).bytes_current
}

#[test]
fn a_thousand_explored_floors_take_under_twenty_megabytes_played_or_loaded() {
    let recipe = keep().with_size(80, 50).with_step(steps::Spawns::default());
    let mut game = Game::new((Dungeon::new(recipe), DungeonFog::default()));
    let mut everything = Explored::default();
    game.map()
        .bounds()
        .positions()
        .for_each(|pos| everything.insert(pos));
    for _ in 1..1000 {
        game.get_mut::<DungeonFog>().restore(everything.clone());
        game.play_a_little();
        game.descend();
    }
    let json = serde_json::to_string(&game.save()).unwrap();
    let played = memory_of(game);
    let run: SavedRun = serde_json::from_str(&json).unwrap();
    assert_eq!(run.floors().count(), 1000);
    let loaded = memory_of(Game::new(run));
    println!(
        "{played} bytes played, {loaded} loaded, {} as JSON",
        json.len()
    );
    assert!((1_000_000..6_000_000).contains(&played), "{played}");
    assert!((played..20_000_000).contains(&loaded), "{loaded}");
}

#[test]
fn memory_follows_what_changed_and_not_the_size_of_the_maps() {
    let [one, many] = [1, 20].map(|floors| {
        let mut game = Game::new(maze(501, 501));
        (1..floors).for_each(|_| _ = game.descend());
        game.idle();
        memory_of(game)
    });
    assert!(one > 200_000 && many - one < 20_000, "{one} and {many}");
}
