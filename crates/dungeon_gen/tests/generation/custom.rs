//! A custom step can do all that a built-in one can.

use dungeon_gen::{
    Contract, CustomStep, Draft, Error, Flaw, IVec2, Map, Recipe, Rng, Room, StepError, Tile,
    TileRect,
    steps::{Amount, Connect, Drunkard, Lakes, Spawns, Vault, Widen},
};

use crate::checker::{assert_valid, valid};

struct Does<F>(Contract, F);

impl<F: Fn(&mut Draft, &mut Rng) -> Result<(), StepError> + Send + Sync + 'static> CustomStep
    for Does<F>
{
    fn name(&self) -> &str {
        "own"
    }

    fn contract(&self) -> Contract {
        self.0
    }

    fn run(&self, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
        self.1(draft, rng)
    }
}

fn digs(
    run: impl Fn(&mut Draft, &mut Rng) -> Result<(), StepError> + Send + Sync + 'static,
) -> impl CustomStep {
    Does(Contract::DIGS, run)
}

fn rect(x: i32, y: i32, width: i32, height: i32) -> TileRect {
    TileRect::new(IVec2::new(x, y), IVec2::new(width, height))
}

/// A round hall and a cell, with a gate at `gate` and its key at `key`.
fn prison(key: [i32; 2], gate: [i32; 2]) -> Recipe {
    let build = move |draft: &mut Draft, rng: &mut Rng| {
        let round = Room::shaped(rect(2, 2, 9, 9), |pos| {
            pos.distance_squared(IVec2::splat(6)) <= 18
        });
        draft.add_shaped_room(round.with_name("hall").with_tag("safe"))?;
        draft.add_room(rect(14, 4, 5, 5));
        draft.tag_room(1, "cell")?;
        draft.fill(rect(11, 6, 3, 1), Tile::Floor);
        draft.set_ends(IVec2::new(3, 6), IVec2::new(17, 6))?;
        draft.stamp_vault(&Vault::default(), IVec2::new(2, 13), rng)?;
        draft.add_lock(key.into(), [gate.into()])
    };
    Recipe::new(24, 22).with_step(Does(Contract::DIGS.placing_ends(), build))
}

#[test]
fn it_places_ends_rooms_vaults_and_locks_on_every_floor() {
    let recipe = prison([6, 3], [12, 6]).with_step(Spawns::new("rat", Amount::Count(5)));
    for floor in [0, 3] {
        let map = recipe.generate_floor(1, floor).unwrap();
        assert_valid(&map, &recipe);
        assert_eq!(
            (
                map.start().x,
                map.goal().x,
                map.locks().len(),
                map.spawns().len()
            ),
            (3, 17, 1, 6)
        );
        let [hall, cell, shrine] = map.rooms() else {
            panic!("three rooms")
        };
        assert_eq!(
            (hall.name.as_deref(), &hall.tags[0][..], &cell.tags[0][..]),
            (Some("hall"), "safe", "cell")
        );
        assert!(!map.is_walkable(hall.bounds.min) && shrine.bounds == rect(2, 13, 9, 6));

        let json = map.to_json().unwrap();
        assert!(json.contains("\"version\": 2"));
        assert_eq!(Map::from_json(&json).unwrap(), map);
    }
}

#[test]
fn its_locks_are_checked_like_any_other() {
    assert!(matches!(
        prison([15, 5], [12, 6]).generate(1),
        Err(Error::Invalid(Flaw::KeyLockedAway(_)))
    ));
    assert!(matches!(
        prison([6, 3], [6, 6]).generate(1),
        Err(Error::Invalid(Flaw::LockNotNeeded(_)))
    ));
}

#[test]
fn later_steps_leave_alone_what_it_reserves() {
    let area = rect(30, 20, 9, 9);
    let reserve = digs(move |draft, _| {
        draft.fill(area, Tile::Water);
        draft.reserve(area);
        Ok(())
    });
    let recipe = Recipe::cave()
        .with_step(reserve)
        .with_step(Drunkard::default())
        .with_step(Connect::default())
        .with_step(Widen::default())
        .with_step(Lakes::default());
    for seed in 0..10 {
        let map = valid(&recipe, seed);
        assert!(
            area.positions()
                .all(|pos| map.get(pos) == Some(Tile::Water))
        );
    }
}

#[test]
fn its_promise_picks_the_layout_or_is_named() {
    let wanting = |rooms: usize| {
        Recipe::rooms().with_step(digs(move |draft, _| {
            draft.promise("the right number of rooms", move |map| {
                map.rooms().len() >= rooms
            });
            Ok(())
        }))
    };
    let count = |recipe: &Recipe, seed| valid(recipe, seed).rooms().len();
    let mut usual: Vec<_> = (0..20).map(|seed| count(&Recipe::rooms(), seed)).collect();
    usual.sort();
    assert!(
        usual[0] < usual[12] && (0..20).all(|seed| count(&wanting(usual[12]), seed) >= usual[12])
    );
    let error = wanting(500).generate(0).unwrap_err().to_string();
    assert!(
        error.starts_with("step `own`") && error.contains("the right number of rooms"),
        "{error}"
    );
}

#[test]
fn bad_arguments_are_errors() {
    type Call = fn(&mut Draft, &mut Rng) -> Result<(), StepError>;
    let calls: [(Call, &str); 8] = [
        (|draft, _| draft.set_ends(IVec2::MAX, IVec2::ONE), "start"),
        (|draft, _| draft.set_ends(IVec2::ONE, IVec2::ONE), "goal"),
        (|draft, _| draft.add_lock(IVec2::ONE, []), "gate"),
        (|draft, _| draft.add_lock(IVec2::ONE, [IVec2::MIN]), "gate"),
        (
            |draft, _| draft.add_shaped_room(Room::new(rect(i32::MIN, 0, i32::MAX, 9))),
            "room",
        ),
        (
            |draft, _| draft.add_shaped_room(Room::shaped(rect(1, 1, 3, 3), |_| false)),
            "room",
        ),
        (|draft, _| draft.tag_room(0, "x"), "index"),
        (
            |draft, rng| draft.stamp_vault(&Vault::default(), IVec2::MAX, rng),
            "corner",
        ),
    ];
    for (call, parameter) in calls {
        let recipe = Recipe::new(21, 21)
            .with_step(dungeon_gen::steps::Maze::default())
            .with_step(digs(call));
        assert!(
            matches!(recipe.generate(0), Err(Error::Step { cause, .. }) if cause.parameter == parameter)
        );
    }
}
