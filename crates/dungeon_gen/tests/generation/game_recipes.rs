//! Recipes as a game would write them.

use dungeon_gen::{IVec2, Recipe, Rng, Step, steps::*};

fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.below(options.len())].clone()
}

/// A preset with a handful of sensible steps. One in four has them in the order of thinking of them.
pub fn game_recipe(rng: &mut Rng) -> Recipe {
    let (width, height) = pick(rng, &[(40, 25), (48, 32), (60, 40), (80, 50), (33, 57)]);
    let name = pick(rng, &Recipe::PRESETS);
    let mut recipe = Recipe::preset(name).unwrap().with_size(width, height);
    if ["keep", "arena"].contains(&name) {
        return planned(recipe, rng);
    }
    let has_rooms = ["rooms", "bsp", "catacombs", "accretion"].contains(&name);
    let den = Vault::new("den", "#######\n#..$..#\n#.....#\n##++###").with_marker('$', "gold");
    let vaults = Vaults {
        amount: Amount::Count(rng.between(1, 2) as u32),
        ..Vaults::new([den, Vault::default()])
    };
    let boss = Spawns {
        min_distance: 20,
        ..Spawns::new("dragon", Amount::Count(1))
    };
    let orcs = Spawns {
        spacing: rng.between(1, 5) as u32,
        min_distance: pick(rng, &[0, 8, 15]),
        max_distance: pick(rng, &[None, None, Some(60)]),
        place: pick(
            rng,
            &[
                Place::Anywhere,
                Place::DeadEnds,
                if has_rooms {
                    Place::Rooms
                } else {
                    Place::Corridors
                },
            ],
        ),
        ..Spawns::new("orc", Amount::Density(0.015))
    };
    let barrels = Spawns {
        solid: true,
        ..Spawns::new("barrel", Amount::Density(0.03))
    };
    let tables = Furniture::new("xx", pick(rng, &[Fit::Wall, Fit::Rows, Fit::Middle]))
        .with_solid('x', "table");
    let river = Rivers {
        kind: pick(rng, &[None, Some("lava".into())]),
        ..Rivers::default()
    };
    let options: [(f32, Step); 13] = [
        (0.25, Loops::default().into()),
        (0.15, Prune { share: 0.5 }.into()),
        (
            0.3,
            Widen {
                width: pick(rng, &[2, 2, 3]),
            }
            .into(),
        ),
        (0.1, Step::Diagonals),
        (0.25, Lakes::default().into()),
        (0.15, river.into()),
        (0.35, vaults.into()),
        (
            0.3,
            Patches::new(pick(rng, &["mud", "thicket", "pit"])).into(),
        ),
        (0.2, tables.into()),
        (0.2, barrels.into()),
        (
            0.6,
            Locks {
                count: rng.between(1, 4) as u32,
            }
            .into(),
        ),
        (0.4, boss.into()),
        (0.6, orcs.into()),
    ];
    let mut steps: Vec<_> = options
        .into_iter()
        .filter(|(chance, _)| rng.chance(*chance))
        .map(|it| it.1)
        .collect();
    if rng.chance(0.25) {
        steps = std::iter::from_fn(|| rng.take(&mut steps)).collect();
    }
    let is_roomy = has_rooms
        && width * height > 2000
        && !steps
            .iter()
            .any(|step| ["lakes", "rivers", "widen"].contains(&step.name()));
    if is_roomy && rng.chance(0.5) {
        let seal =
            pick(rng, &[None, Some(Seal::Secret), Some(Seal::Locked)]).filter(|_| name == "rooms");
        steps.push(
            TagRooms {
                count: Some(1),
                seal,
                ..TagRooms::new(
                    "hoard",
                    pick(rng, &[Pick::Any, Pick::OffRoute, Pick::Farthest]),
                )
            }
            .into(),
        );
        steps.push(
            Spawns {
                only: vec!["hoard".into()],
                ..Spawns::new("gem", Amount::Count(1))
            }
            .into(),
        );
    }
    recipe.steps.extend(steps);
    match rng.below(12) {
        0 => recipe.with_ends(Ends::EDGES),
        1 => recipe.with_ends(Ends {
            start: End::At(IVec2::new(3, 3)),
            goal: End::Farthest,
        }),
        2 => recipe.with_ends(Ends::FARTHEST),
        _ => recipe,
    }
}

fn planned(mut recipe: Recipe, rng: &mut Rng) -> Recipe {
    let options: [(f32, Step); 5] = [
        (0.4, Widen::default().into()),
        (0.4, Lakes::default().into()),
        (0.1, Step::Diagonals),
        (0.1, Prune::default().into()),
        (0.3, Vaults::default().into()),
    ];
    let steps = options
        .into_iter()
        .filter(|(chance, _)| rng.chance(*chance))
        .map(|it| it.1);
    recipe.steps.splice(2..2, steps);
    recipe.with_size(80, 50)
}
