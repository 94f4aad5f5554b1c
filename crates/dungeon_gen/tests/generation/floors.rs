//! Floors with recipes and sizes of their own.

use dungeon_gen::{
    Error, Floors, IVec2, Recipe, Rng, Stairs,
    steps::{End, Ends, Locks},
};

use crate::checker::{assert_valid, scattered_presets};

fn any_recipe(rng: &mut Rng) -> Recipe {
    let (_, preset) = scattered_presets()
        .nth(rng.below(scattered_presets().count()))
        .unwrap();
    let size = [(); 2].map(|()| rng.between(16, 70) as u32);
    preset.with_size(size[0], size[1]).with_ends(Ends::FARTHEST)
}

fn any_floors(rng: &mut Rng) -> Floors {
    let mut floors = Floors::new(any_recipe(rng));
    for _ in 0..rng.below(5) {
        let first = rng.between(0, 12) as u32;
        floors = floors.with(first..first + rng.between(0, 7) as u32, any_recipe(rng));
    }
    floors
}

#[test]
fn stairs_line_up_whatever_the_recipes_and_sizes() {
    for seed in 0..150 {
        let floors = any_floors(&mut Rng::new(seed));
        let mut above = floors.generate(seed, 0).unwrap();
        for floor in 1..20 {
            let map = floors.generate(seed, floor).unwrap();
            assert_valid(&map, floors.recipe(floor));
            assert_eq!(map.start(), above.goal(), "seed {seed}, floor {floor}");
            above = map;
        }
    }
}

#[test]
fn a_floor_is_the_same_whether_or_not_its_neighbours_are_known() {
    for seed in 0..300 {
        let (pin, open) = (&End::At(IVec2::new(9, 9)), &End::Farthest);
        let ends = [
            (open, open),
            (pin, open),
            (open, pin),
            (&End::Edge, &End::Edge),
        ];
        let (start, goal) = ends[seed as usize % 4];
        let floors = any_floors(&mut Rng::new(seed)).with(
            3..5,
            Recipe::cave().with_ends(Ends {
                start: start.clone(),
                goal: goal.clone(),
            }),
        );
        let floor = seed as u32 % 9;
        let map = floors.generate(seed, floor).unwrap();
        for stairs in [
            Stairs {
                above: Some(map.start()),
                below: None,
            },
            Stairs {
                above: Some(map.start()),
                below: Some(map.goal()),
            },
        ] {
            assert_eq!(floors.generate_between(seed, floor, stairs).unwrap(), map);
            assert_eq!(floors.record_between(seed, floor, stairs).unwrap().0, map);
        }
    }
}

#[test]
fn a_floor_fits_between_any_stairs() {
    let recipe = Recipe::rooms().with_step(Locks { count: 1 });
    let between = |floor, above: [i32; 2], below: [i32; 2]| {
        let stairs = Stairs {
            above: Some(above.into()),
            below: Some(below.into()),
        };
        let map = Floors::new(recipe.clone())
            .generate_between(3, floor, stairs)
            .unwrap();
        assert_valid(&map, &recipe);
        [map.start(), map.goal()].map(|pos: IVec2| pos.to_array())
    };
    assert_eq!(between(4, [5, 6], [70, 40]), [[5, 6], [70, 40]]);
    assert_eq!(
        between(4, [i32::MIN, 6], [500, i32::MAX]),
        [[1, 6], [78, 48]]
    );
    assert_eq!(between(4, [5, 6], [5, 6])[0], [5, 6]);
    assert_eq!(between(0, [5, 6], [70, 40])[1], [70, 40]);
}

#[test]
fn the_later_range_wins_and_the_deepest_floor_is_in_reach() {
    let floors = Floors::new(Recipe::cave())
        .with(3.., Recipe::rooms())
        .with(..0, Recipe::bsp())
        .with(5..=6, Recipe::maze().with_size(31, 21));
    let first_steps = [0, 2, 3, 5, 6, 7].map(|floor| floors.recipe(floor).steps[0].name());
    assert_eq!(
        first_steps,
        ["noise", "noise", "rooms", "maze", "maze", "rooms"]
    );
    let [above, last] = [u32::MAX - 1, u32::MAX].map(|floor| floors.generate(1, floor).unwrap());
    assert_eq!(last.start(), above.goal());
}

#[test]
fn a_bad_size_fails_its_own_floor_only() {
    let floors = Floors::new(Recipe::cave()).with(2..=2, Recipe::cave().with_size(0, u32::MAX));
    assert!(matches!(floors.generate(1, 2), Err(Error::Size(_))));
    for floor in [0, 1, 3] {
        assert_valid(&floors.generate(1, floor).unwrap(), &Recipe::cave());
    }
}

#[test]
fn open_ends_meet_the_pinned_ends_of_the_floors_around_them() {
    let floors = Floors::new(Recipe::rooms()).with(2..=2, Recipe::maze());
    let mut met = 0;
    for seed in 0..20 {
        let [above, maze, below] = [1, 2, 3].map(|floor| floors.generate(seed, floor).unwrap());
        assert_eq!((maze.start().x, below.start()), (0, maze.goal()));
        let has_room = above.start().chebyshev_distance(maze.start()) > 20;
        assert_eq!(above.goal() == maze.start(), has_room);
        met += usize::from(has_room);
    }
    assert!(met > 5);
}
