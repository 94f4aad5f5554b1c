//! Endless roots, and sectors that sleep.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use steps::{Amount, Lakes, Patches, Spawns};

use crate::game::{Game, flat};

fn recipe() -> Recipe {
    let barrels = Spawns {
        solid: true,
        ..Spawns::new("barrel", Amount::Density(0.01))
    };
    Recipe::rooms()
        .with_step(Lakes::default())
        .with_step(Patches::new("mud"))
        .with_step(barrels)
        .with_step(Spawns::default())
}

/// A game, and a player who is a camera too.
struct Walk {
    game: Game,
    player: Entity,
}

impl Walk {
    fn new(root: impl Bundle) -> Self {
        let mut game = Game::empty(TransformPlugin);
        game.set((root, DungeonWalls));
        let at = Transform::from_translation(game.next_level().arrival.extend(0.0));
        let player = game
            .world()
            .spawn((
                flat(1.0),
                DungeonViewer::default(),
                RoomVisitor::default(),
                at,
            ))
            .id();
        game.idle();
        Self { game, player }
    }

    fn endless() -> Self {
        Self::new((Dungeon::new(recipe()), DungeonEndless))
    }

    fn go(&mut self, to: IVec2) {
        let at = self.game.on_tile(to.x, to.y);
        self.game.world().entity_mut(self.player).insert(at);
        let seen = TileRect::tile(to).grow(40);
        self.game
            .run_until(|game| game.get::<DungeonMap>().bounds().intersect(seen) == seen);
        (0..2).for_each(|_| self.game.app.update());
    }

    fn tile(&mut self) -> IVec2 {
        let at = self
            .game
            .world()
            .get::<Transform>(self.player)
            .unwrap()
            .translation;
        self.game.dungeons(|all, _| all.at(at.xy()).unwrap().1)
    }

    /// All that can be told about the tiles around the player, each checked against the map.
    fn surroundings(&mut self) -> impl PartialEq + use<> {
        let (area, map) = (TileRect::tile(self.tile()).grow(14), self.game.map());
        self.game.assert_drawn(&map, area);
        let place = |game: &mut Game, pos: IVec2| game.on_tile(pos.x, pos.y).translation.xy();
        let mut spawns = HashSet::new();
        for (id, at) in self.game.all::<SpawnId>() {
            assert!(at == place(&mut self.game, id.pos) && spawns.insert(id.pos));
        }
        spawns.retain(|&pos| area.contains(pos));
        let doors: HashSet<_> = self
            .game
            .all::<DungeonDoor>()
            .iter()
            .map(|it| it.0.pos)
            .collect();
        let sectors = self.game.all::<WallSector>();
        for pos in area.positions() {
            let (point, tile) = (place(&mut self.game, pos), map.get(pos).unwrap());
            let has_collider = sectors
                .iter()
                .any(|(sector, at)| sector.rects.iter().any(|it| it.contains(point - at)));
            assert_eq!(
                (has_collider, doors.contains(&pos)),
                (tile.blocks_movement(), tile.is_door()),
                "at {pos}"
            );
        }
        let world = self.game.world();
        assert!(
            world
                .query::<(&DungeonRoom, &RoomId)>()
                .iter(world)
                .all(|(room, id)| room.0 == map.rooms()[id.0])
        );
        assert_eq!(
            world.get::<RoomVisitor>(self.player).unwrap().room(),
            map.room_at(area.center())
        );
        let explored = self.game.explored();
        (
            Vec::from_iter(area.positions().map(|pos| {
                (
                    map.get(pos),
                    map.terrain_at(pos).cloned(),
                    explored.contains(&pos),
                )
            })),
            spawns,
        )
    }
}

#[test]
fn what_was_changed_outlasts_leaving_floors_and_saves() {
    let mut walk = Walk::endless();
    walk.game
        .trigger_travel(0, Arrival::At(IVec2::new(-1_000_000, 900_000_000)));
    walk.game.next_level();
    let home = walk.game.arrival();
    walk.go(home);
    let (fresh, map) = (walk.surroundings(), walk.game.map());
    assert!(
        map.tiles().eq(recipe()
            .endless(0)
            .unwrap()
            .window(map.bounds())
            .unwrap()
            .tiles())
    );
    for tag in ["barrel", "monster"] {
        let nearest = map
            .spawns()
            .iter()
            .filter(|it| it.tag == tag)
            .min_by_key(|it| it.pos.chebyshev_distance(home))
            .unwrap()
            .pos;
        walk.game.despawn(|id: &SpawnId| id.pos == nearest);
    }
    walk.game.edit(home.x + 2, home.y, Tile::Door);
    walk.game
        .dungeons(|all, root| all.set_terrain(root, home - 2, Terrain::built_in("lava").as_ref()))
        .unwrap();
    walk.go(home);
    let changed = walk.surroundings();
    assert!(changed != fresh);

    for step in [300, 700, 5000] {
        walk.go(home + step);
        walk.surroundings();
    }
    assert!(!walk.game.map().bounds().contains(home));
    let saved = walk.game.save().with_arrival(home + 5000);
    let json = serde_json::from_str::<SavedRun>(&serde_json::to_string(&saved).unwrap()).unwrap();
    let binary = postcard::from_bytes::<SavedRun>(&postcard::to_allocvec(&saved).unwrap()).unwrap();
    let [mut from_json, from_binary] = [json, binary].map(Walk::new);
    assert!(from_json.tile() == home + 5000 && from_json.game.has::<DungeonEndless>());
    from_json
        .game
        .world()
        .entity_mut(from_json.player)
        .remove::<DungeonViewer>();
    from_json.game.descend();
    from_json.game.trigger_travel(0, Arrival::At(home));
    from_json.game.next_level();
    for mut walk in [walk, from_json, from_binary] {
        walk.go(home);
        assert!(walk.surroundings() == changed);
    }
}

#[test]
fn a_long_walk_keeps_entities_and_points_of_the_world_small() {
    let mut walk = Walk::new((
        Dungeon::new(Recipe::rooms().with_step(Spawns::default())),
        DungeonEndless,
    ));
    let pet = walk.game.entities::<With<SpawnId>>()[0];
    let (mut counts, start) = (Vec::new(), walk.tile());
    for step in 1..=250 {
        let to = start + IVec2::new(40, -3) * step;
        // It keeps up with the player, so it never sleeps.
        let at = walk.game.on_tile(to.x, to.y);
        walk.game.world().entity_mut(pet).insert(at);
        walk.go(to);
        assert_eq!(walk.tile(), to);
        let [player, pet] = [walk.player, pet].map(|it| {
            walk.game
                .world()
                .get::<GlobalTransform>(it)
                .unwrap()
                .translation()
                .xy()
        });
        assert!(
            player == pet && player.length() < 16.0 * 2200.0,
            "{player} {pet}"
        );
        counts.push(walk.game.count::<()>());
    }
    assert!(
        counts[200..].iter().max().unwrap() * 10 < counts[..50].iter().max().unwrap() * 12,
        "{counts:?}"
    );
    assert!(walk.game.map().size().max_element() < 600);
}

#[test]
fn sectors_of_a_large_map_sleep_and_say_so() {
    #[derive(Resource, Default)]
    struct Slept(HashSet<IVec2>);
    let mut walk = Walk::new(Dungeon::new(recipe().with_size(700, 400)));
    walk.game.app.init_resource::<Slept>().add_observer(
        |event: On<SpawnSleeping>, ids: Query<&SpawnId>, mut slept: ResMut<Slept>| {
            slept.0.insert(ids.get(event.entity).unwrap().pos);
        },
    );
    walk.go(IVec2::new(100, 200));
    let (before, near) = (walk.surroundings(), walk.game.all::<SpawnId>());
    walk.go(IVec2::new(600, 200));
    assert!(near.iter().all(|it| {
        it.0.pos.x > 400
            || walk
                .game
                .app
                .world()
                .resource::<Slept>()
                .0
                .contains(&it.0.pos)
    }));
    let west = walk.game.on_tile(400, 0).translation.x;
    assert!(
        walk.game
            .all::<WallSector>()
            .iter()
            .all(|it| it.1.x > west || {
                let ends = walk.game.map();
                [ends.start(), ends.goal()]
                    .iter()
                    .any(|&end| it.0.area.grow(4).contains(end))
            })
    );
    assert!(
        walk.game
            .all::<DungeonDoor>()
            .iter()
            .all(|it| it.1.x > west)
            && walk
                .game
                .all::<DungeonRoom>()
                .iter()
                .all(|it| it.1.x > west)
    );
    walk.go(IVec2::new(100, 200));
    assert!(walk.surroundings() == before);
}

#[test]
fn the_component_switches_a_root_and_what_cannot_be_endless_says_so() {
    let mut game = Game::new(Dungeon::new(Recipe::cave()));
    game.set(DungeonEndless);
    game.next_level();
    assert!(game.map().is_window() && game.count::<With<DungeonGoal>>() == 0);
    game.set(DungeonReplay::default());
    assert!(matches!(game.next_failure(), DungeonError::NoReplay));
    game.get_mut::<Dungeon>().recipe = Recipe::arena();
    assert!(game.next_failure().to_string().contains("endless world"));
    game.remove::<DungeonEndless>();
    game.next_level();
    assert_eq!(game.map(), Recipe::arena().generate(0).unwrap());
}
