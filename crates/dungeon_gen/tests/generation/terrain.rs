//! Terrain, furniture and areas.

use std::collections::HashSet;

use dungeon_gen::{
    IVec2, Map, Recipe, Symbol, Terrain, Tile, TileRect, query::FieldOfView, steps::*,
};

use crate::{
    checker::{SIDES, exits, is_open, open_tiles, presets, scattered_presets, valid, walk},
    promises::judge,
};

fn covered(map: &Map, name: &str) -> Vec<IVec2> {
    let is_it = |pos: &IVec2| map.terrain_at(*pos).is_some_and(|kind| kind.name == name);
    map.bounds().positions().filter(is_it).collect()
}

fn tagged(map: &Map, tag: &str) -> Vec<IVec2> {
    map.spawns()
        .iter()
        .filter(|it| it.tag == tag)
        .map(|it| it.pos)
        .collect()
}

#[test]
fn barrels_cut_off_nothing_and_leave_room_for_a_wide_body() {
    let barrels = Spawns {
        solid: true,
        ..Spawns::new("barrel", Amount::Density(0.05))
    };
    for (name, preset) in presets() {
        for width in [1, 2] {
            let mut recipe = preset.clone().with_size(70, 46);
            if width > 1 {
                let place = recipe.steps.iter().position(|it| it.name() == "ends");
                recipe
                    .steps
                    .insert(place.unwrap_or(recipe.steps.len()), Widen { width }.into());
            }
            let recipe = recipe.with_step(Spawns {
                tag: "keg".into(),
                ..barrels.clone()
            });
            for seed in 0..10 {
                let map = valid(&recipe, seed);
                assert_eq!(judge(&map, &recipe), Ok(()), "{name}\n{map}");
                // A widened maze has no tile to spare.
                let is_tight = width == 2 && ["maze", "labyrinth"].contains(&name);
                assert!(
                    is_tight || !tagged(&map, "keg").is_empty(),
                    "{name} {width}"
                );
                let path = map.route().unwrap();
                assert!(tagged(&map, "keg").iter().all(|pos| !path.contains(pos)));
            }
        }
    }
}

#[test]
fn ground_that_can_be_walked_on_leaves_the_map_as_it_was() {
    for (name, preset) in scattered_presets() {
        let (bare, muddy) = (
            valid(&preset, 3),
            valid(&preset.with_step(Patches::new("mud")), 3),
        );
        assert!(bare.tiles().eq(muddy.tiles()), "{name}");
        let share = covered(&muddy, "mud").len() as f32 / open_tiles(&bare).count() as f32;
        assert!((0.05..0.3).contains(&share), "{name}: {share}");
        assert!(muddy.terrain_at(muddy.start()).is_none() && bare.terrains().is_empty());
    }
}

#[test]
fn a_river_runs_from_side_to_side_and_its_bridges_are_needed() {
    let recipe = Recipe::cave().with_step(Rivers {
        kind: Some("lava".into()),
        ..Rivers::default()
    });
    let mut bridges = 0;
    for seed in 0..30 {
        let map = valid(&recipe, seed);
        let (lava, planks) = (covered(&map, "lava"), covered(&map, "bridge"));
        assert!(lava.iter().all(|&pos| map.get(pos) == Some(Tile::Water)));
        let spans = |axis: usize| {
            lava.iter()
                .chain(&planks)
                .map(|pos| pos[axis])
                .collect::<HashSet<_>>()
                .len()
        };
        assert!(spans(0) == 78 || spans(1) == 48, "{map}");
        for &plank in &planks {
            let beside = SIDES
                .map(|side| plank + side)
                .into_iter()
                .find(|&pos| is_open(&map, pos));
            let reached = walk(&map, beside.unwrap(), |pos| !planks.contains(&pos));
            assert!(
                reached.len() + planks.len() != open_tiles(&map).count(),
                "{map}"
            );
        }
        bridges += planks.len();
    }
    assert!(bridges > 60, "{bridges}");
}

#[test]
fn a_cover_keeps_to_its_rooms_and_their_margin() {
    let carpet = Cover {
        only: vec!["hall".into()],
        ..Cover::new("carpet")
    };
    let hall = TagRooms {
        count: Some(1),
        ..TagRooms::new("hall", Pick::Largest)
    };
    for seed in 0..20 {
        let map = valid(
            &Recipe::rooms()
                .with_step(hall.clone())
                .with_step(carpet.clone()),
            seed,
        );
        let room = map
            .rooms()
            .iter()
            .find(|room| room.matches("hall"))
            .unwrap();
        assert_eq!(
            covered(&map, "carpet"),
            Vec::from_iter(room.bounds.grow(-1).positions())
        );
    }
}

#[test]
fn each_fit_puts_furniture_where_it_says() {
    for fit in [Fit::Wall, Fit::Corner, Fit::Rows, Fit::Middle] {
        let most = if fit == Fit::Middle { 1 } else { 50 };
        let recipe = Recipe::bsp().with_step(Furniture {
            most,
            ..Furniture::new("x", fit).with_solid('x', "table")
        });
        let map = valid(&recipe, 5);
        assert_eq!(judge(&map, &recipe), Ok(()));
        let tables = tagged(&map, "table");
        assert!(tables.len() > map.rooms().len() / 2, "{fit:?}");
        for &pos in &tables {
            let walls = SIDES
                .iter()
                .filter(|&side| map.get(pos + side) == Some(Tile::Wall))
                .count();
            let room = map.rooms()[map.room_at(pos).unwrap()].bounds;
            assert!(
                match fit {
                    Fit::Wall => walls > 0,
                    Fit::Corner => walls == 2,
                    Fit::Rows =>
                        exits(&map, pos) == 4
                            && tables
                                .iter()
                                .all(|&it| !room.contains(it) || (it - pos) % 2 == IVec2::ZERO),
                    _ => (2 * pos + 1 - room.min - room.max).abs().max_element() <= 3,
                },
                "{fit:?} at {pos}\n{map}"
            );
        }
    }
}

#[test]
fn a_keep_in_a_cave_is_entered_only_by_its_entrances() {
    let bounds = TileRect::new(IVec2::new(20, 12), IVec2::new(36, 26));
    for entrances in 1..=3 {
        let keep = Area {
            at: Some(bounds.min),
            entrances,
            clearing: 2,
            ..Area::new(36, 26, Recipe::bsp().steps)
        };
        let recipe = Recipe::cave().with_step(keep).with_step(Locks { count: 1 });
        for seed in 0..20 {
            let map = valid(&recipe, seed);
            assert!(
                map.rooms().len() > 3
                    && map
                        .rooms()
                        .iter()
                        .all(|room| bounds.union(room.bounds) == bounds)
            );
            let in_room = |pos| map.room_at(pos).is_some();
            let outside = open_tiles(&map).find(|&pos| !bounds.contains(pos)).unwrap();
            let is_plain = |pos| map.get(pos) == Some(Tile::Floor) || !bounds.contains(pos);
            assert!(
                !walk(&map, outside, is_plain).iter().any(|it| in_room(it.0)),
                "{map}"
            );
        }
    }
}

#[test]
fn a_drawing_places_declared_terrain_and_sight_and_costs_follow() {
    let smoke = Terrain {
        blocks_sight: true,
        cost: 5,
        ..Terrain::new("smoke")
    };
    let mut drawing = Drawing::new("S.s.G\n.=...\n..b..");
    drawing.legend.extend([
        ('s', Symbol::Terrain("smoke".into())),
        ('=', Symbol::Terrain("glass".into())),
        ('b', Symbol::Solid("barrel".into())),
    ]);
    drawing.drawing += "\n.....";
    let map = valid(
        &Recipe::new(5, 4)
            .with_terrain(smoke.clone())
            .with_step(drawing),
        0,
    );
    assert_eq!(map.terrain_at(IVec2::new(2, 3)), Some(&smoke));
    let costs = |y| {
        [0, 1, 2]
            .map(|x| IVec2::new(x, y))
            .map(|pos| map.costs()(pos, map.get(pos).unwrap()))
    };
    assert_eq!(
        [costs(3), costs(2), costs(1)],
        [[1, 1, 5], [1, 0, 1], [1, 1, 0]]
    );
    let mut view = FieldOfView::default();
    view.compute(&map, map.start(), 9, map.opacity()).unwrap();
    assert!(view.contains(IVec2::new(2, 3)) && !view.contains(map.goal()));
    assert!(
        map.field_of_view(IVec2::new(0, 2), 9)
            .unwrap()
            .contains(IVec2::new(4, 2))
    );
    assert_eq!(map.to_string(), "S...G\n.~...\n.....\n.....");
}

#[test]
fn mistakes_name_their_cause() {
    let inside = |step: Step| Area::new(20, 20, [Rooms::default().into(), step]).into();
    let mistakes: [(Step, &str); 6] = [
        (Patches::new("muud").into(), "there is no terrain `muud`"),
        (
            Lakes {
                kind: Some("mud".into()),
                ..Lakes::default()
            }
            .into(),
            "use `patches`",
        ),
        (
            Rivers {
                bridge: "lava".into(),
                ..Rivers::default()
            }
            .into(),
            "blocks walking",
        ),
        (Furniture::new("#+#", Fit::Wall).into(), "no doors"),
        (
            Area::new(200, 20, [Rooms::default().into()]).into(),
            "does not fit",
        ),
        (inside(Locks::default().into()), "belongs to the whole map"),
    ];
    for (step, cause) in mistakes {
        let message = Recipe::cave()
            .with_step(step)
            .generate(0)
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn terrain_and_its_edits_go_through_files() {
    let ooze = Terrain {
        cost: 9,
        tags: vec!["mud".into()],
        ..Terrain::new("o\"oze")
    };
    let recipe = Recipe::keep()
        .with_terrain(ooze.clone())
        .with_step(Patches::new(&ooze.name));
    assert_eq!(Recipe::from_ron(&recipe.to_ron().unwrap()).unwrap(), recipe);
    let mut map = valid(&recipe, 1);
    assert_eq!(Map::from_json(&map.to_json().unwrap()).unwrap(), map);

    let ([bare, dug], table) = (
        [0, 1].map(|n| covered(&map, &ooze.name)[n]),
        tagged(&map, "pillar")[0],
    );
    map.set_terrain(bare, None).unwrap();
    map.set_tile(dug, Tile::Wall).unwrap();
    map.set_tile(table, Tile::Floor).unwrap();
    map.set_terrain(map.start(), Terrain::built_in("lava").as_ref())
        .unwrap();
    assert_eq!([bare, dug].map(|pos| map.terrain_at(pos)), [None, None]);
    assert_eq!(
        (map.get(map.start()), map.solid_at(table)),
        (Some(Tile::Water), None)
    );
    assert_eq!(Map::from_json(&map.to_json().unwrap()).unwrap(), map);
}
