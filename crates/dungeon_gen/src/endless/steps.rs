//! Which layers a recipe's steps become, and which steps cannot.

use glam::{IVec2, UVec2};

use super::{
    Luck,
    carve::{self, MAX_ROOM},
    furnish::{self, Furnishing},
    joining,
    layer::{Layer, SIDE},
    maze,
    piece::Kinds,
};
use crate::{
    draft::{Brief, Draft},
    error::{Error, StepError},
    grid::TileRect,
    recipe::{Recipe, order},
    rng::Rng,
    steps::{Amount, Connect, End, Pick, Step},
};

/// Rooms are far apart, and so are the ways round them.
const ROOMS_MARGIN: i32 = 32;

pub(super) fn layers(
    recipe: &Recipe,
    seed: u64,
    floor: u32,
    kinds: &Kinds,
) -> Result<Vec<Layer>, Error> {
    recipe.check()?;
    let steps = &recipe.steps;
    let brief = Brief {
        floor,
        terrains: recipe.terrain.clone().into(),
        ..Brief::default()
    };
    let mut furnishing = Furnishing {
        steps: Vec::new(),
        brief,
        kinds: kinds.clone(),
    };
    let (mut layers, mut connect, mut last) = (Vec::new(), None, "");
    for (place, step) in steps.iter().enumerate() {
        let blame = |cause| order::blame(steps, place, cause);
        let luck =
            Luck(Rng::stream(seed, step.name(), order::namesakes(steps, place) as u64).bits());
        check(step).map_err(blame)?;
        match (step, last) {
            (Step::Rim | Step::Ends(_), _) => continue,
            (Step::Automaton(step), "") => layers.push(carve::automaton(*step, luck)),
            (Step::Noise(step), "") => layers.push(carve::noise(*step, luck)),
            (Step::Maze(step), "") => layers.push(maze::layer(step.method, luck)),
            (Step::Rooms(step), "") => layers.extend(carve::rooms(*step, luck)),
            (Step::Smooth(step), "automaton" | "noise" | "smooth") => {
                layers.push(carve::smooth(*step, kinds.clone()).staggered_on(&layers))
            }
            (Step::Corridors(step), "rooms") => {
                layers.push(carve::corridors(*step, luck, kinds.clone()).staggered_on(&layers))
            }
            (
                Step::Connect(step),
                "automaton" | "noise" | "smooth" | "maze" | "rooms" | "corridors",
            ) => connect = Some(*step),
            (_, "") => {
                return Err(blame(StepError::new(
                    "steps",
                    "an endless world begins with `automaton`, `noise`, `maze` or `rooms`",
                )));
            }
            _ if is_carving(step) => {
                let advice = format!(
                    "it cannot follow `{last}` in an endless world, which has one generator, then `smooth` or `corridors`, then `connect`, and then the rest"
                );
                return Err(blame(StepError::new("steps", advice)));
            }
            _ => furnishing.steps.push((place, step.clone(), luck)),
        }
        last = step.name();
    }
    let has = |name| steps.iter().any(|step| step.name() == name);
    if !has("maze") {
        let margin = if has("rooms") {
            ROOMS_MARGIN
        } else {
            joining::MARGIN
        };
        layers.push(
            joining::layer(connect.unwrap_or(Connect::default()), margin, Luck(seed))
                .staggered_on(&layers),
        );
    }
    if !furnishing.steps.is_empty() {
        let block = TileRect::new(IVec2::splat(-SIDE / 2), IVec2::splat(SIDE));
        let first = furnishing.attempt(&layers, block, block, &[]);
        if let Some(failure) = first.err().filter(|failure| !failure.is_unlucky) {
            return Err(order::blame(steps, failure.place, failure.cause));
        }
        let added = furnishing
            .into_layers()
            .into_iter()
            .map(|layer| layer.staggered_on(&layers));
        layers.extend(added.collect::<Vec<_>>());
    }
    Ok(layers)
}

fn is_carving(step: &Step) -> bool {
    use Step::*;
    matches!(
        step,
        Automaton(_) | Noise(_) | Maze(_) | Rooms(_) | Smooth(_) | Corridors(_) | Connect(_)
    )
}

/// Refuses what needs a whole map.
fn check(step: &Step) -> Result<(), StepError> {
    let refuse = |is_wrong: bool, parameter, advice: &str| match is_wrong {
        true => Err(StepError::new(
            parameter,
            format!("in an endless world, {advice}"),
        )),
        false => Ok(()),
    };
    let at_most = |parameter, value: u32, most: i32| {
        refuse(
            value > most as u32,
            parameter,
            &format!("use {most} or less"),
        )
    };
    let density = |amount| {
        refuse(
            !matches!(amount, Amount::Density(_)),
            "amount",
            "nothing can be counted; use a density",
        )
    };
    if is_carving(step) {
        // For the checks of its parameters.
        step.run(
            &mut Draft::new(UVec2::splat(32), None, None),
            &mut Rng::new(0),
        )?;
    }
    match step {
        Step::Rooms(step) => {
            refuse(
                step.count.is_some(),
                "count",
                "nothing can be counted; use `coverage`",
            )?;
            refuse(
                step.aligned,
                "aligned",
                "no maze can be dug between rooms; leave it out",
            )?;
            refuse(step.coverage > 0.4, "coverage", "use 0.4 or less")?;
            at_most("max_size", step.max_size, MAX_ROOM)
        }
        Step::Connect(step) => at_most("min_region", step.min_region, joining::MARGIN - 1),
        Step::Ends(ends) => refuse(
            [&ends.start, &ends.goal]
                .iter()
                .any(|end| !matches!(end, End::Edge | End::Farthest)),
            "steps",
            "there is no goal, and the start is near (0, 0); leave this step out",
        ),
        Step::Lakes(step) => {
            density(step.amount).and(at_most("max_size", step.max_size, furnish::MARGIN * 3 / 2))
        }
        Step::Patches(step) => {
            density(step.amount).and(at_most("max_size", step.max_size, furnish::MARGIN * 3 / 2))
        }
        Step::Loops(step) => density(step.amount),
        Step::Vaults(step) => {
            let sides = step.vaults.iter().flat_map(|vault| {
                vault
                    .drawing
                    .trim()
                    .lines()
                    .map(|row| row.trim().chars().count())
                    .chain([vault.drawing.trim().lines().count()])
            });
            let most = furnish::MARGIN as usize * 3 / 2;
            density(step.amount).and(refuse(
                sides.max() > Some(most),
                "vaults",
                &format!("a vault has at most {most} tiles a side"),
            ))
        }
        Step::Spawns(step) => {
            refuse(
                step.min_distance > 0 || step.max_distance.is_some(),
                "min_distance",
                "no walk is measured from the start; leave the distances out",
            )?;
            at_most("spacing", step.spacing, furnish::MARGIN / 2)?;
            if step.per_room {
                Ok(())
            } else {
                density(step.amount)
            }
        }
        Step::Furniture(step) => refuse(
            step.least > 0,
            "least",
            "a room gets as many as fit; leave it out",
        ),
        Step::TagRooms(step) => {
            refuse(
                step.share.is_none(),
                "share",
                "nothing can be counted; give a share",
            )?;
            refuse(
                step.seal.is_some(),
                "seal",
                "nothing is locked or hidden; leave it out",
            )?;
            refuse(
                !matches!(step.pick, Pick::Any | Pick::Largest | Pick::DeadEnds),
                "pick",
                "there is no route; use any, largest or dead_ends",
            )
        }
        Step::Doors(_) | Step::Cover(_) | Step::Rim => Ok(()),
        _ => refuse(
            !is_carving(step),
            "steps",
            "this step cannot work, since it needs the whole map; leave it out",
        ),
    }
}
