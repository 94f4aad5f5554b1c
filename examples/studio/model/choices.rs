//! Where a newly made choice starts. None starts at 0, which would empty the map or be an error.

use std::sync::LazyLock;

use bevy::{prelude::*, reflect::structs::Struct};
use bevy_dungeon_gen::prelude::{dungeon_gen::Step, steps::*, *};

/// The steps by what they are for, with a new one of each. Those of the first group begin a map.
pub fn step_groups() -> [(&'static str, Vec<Step>); 5] {
    let mut groups = ["Start", "Dig", "Reshape", "Terrain", "Furnish"].map(|it| (it, Vec::new()));
    for step in Step::built_in() {
        let group = match step.name() {
            _ if begins_a_map(&step) => 0,
            "maze" | "rooms" | "corridors" | "drunkard" | "imitate" | "vaults" | "area" => 1,
            "smooth" | "rim" | "connect" | "loops" | "prune" | "widen" | "diagonals" => 2,
            "lakes" | "patches" | "rivers" | "cover" => 3,
            _ => 4,
        };
        groups[group].1.push(step);
    }
    groups
}

fn begins_a_map(step: &Step) -> bool {
    let names = [
        "automaton",
        "noise",
        "bsp",
        "accretion",
        "drawing",
        "plan",
        "quest",
    ];
    names.contains(&step.name())
}

/// Adds `step` last, or first if it begins a map, and then in place of any other that does.
/// Returns its place.
pub fn add_step(steps: &mut Vec<Step>, step: Step) -> usize {
    if !begins_a_map(&step) {
        steps.push(step);
        return steps.len() - 1;
    }
    let replaced = usize::from(steps.first().is_some_and(begins_a_map));
    steps.splice(..replaced, [step]);
    0
}

/// Declares `kind`, and spreads it so that it shows at once.
pub fn add_terrain(recipe: &mut Recipe, kind: Terrain) {
    let patches = Patches {
        kind: kind.name.clone(),
        amount: Amount::Density(0.005),
        ..default()
    };
    let stands_on_it = |step: &Step| matches!(step, Step::Furniture(_) | Step::Spawns(_));
    let place = recipe.steps.iter().position(stands_on_it);
    recipe
        .steps
        .insert(place.unwrap_or(recipe.steps.len()), patches.into());
    recipe.terrain.push(kind);
}

/// Removes the declared kind at `place`, and the steps that do nothing but spread it.
pub fn remove_terrain(recipe: &mut Recipe, place: usize) {
    let name = recipe.terrain.remove(place).name;
    recipe.steps.retain(|step| match step {
        Step::Patches(Patches { kind, .. }) | Step::Cover(Cover { kind, .. }) => *kind != name,
        _ => true,
    });
}

/// Recipes to begin a design of one's own with, each with its label.
pub fn blank_designs() -> [(&'static str, Recipe); 3] {
    let rooms = ["gate", "hall", "throne"].map(PlanRoom::new);
    let links = [Link::new("gate", "hall"), Link::new("hall", "throne")];
    let ends = Ends {
        start: End::room("gate"),
        goal: End::room("throne"),
    };
    let plan = Recipe::new(64, 44).with_step(Plan::new(rooms, links));
    let wall = "#".repeat(24);
    let inside = format!("#{}#\n", ".".repeat(22)).repeat(14);
    let hall = Drawing::new(format!("{wall}\n{inside}{wall}"));
    [
        ("A plan of rooms", plan.with_step(ends)),
        ("A painted map", Recipe::new(24, 16).with_step(hall)),
        (
            "A style to imitate",
            Recipe::new(64, 44).with_step(Imitate::default()),
        ),
    ]
}

/// The name of the preset or blank design that `recipe` is, whatever its size.
pub fn stock_name(recipe: &Recipe) -> Option<&'static str> {
    static STOCK: LazyLock<Vec<(&str, Recipe)>> =
        LazyLock::new(|| presets().chain(blank_designs()).collect());
    let is_same =
        |stock: &Recipe| (&stock.steps, &stock.terrain) == (&recipe.steps, &recipe.terrain);
    STOCK.iter().find(|it| is_same(&it.1)).map(|it| it.0)
}

pub fn presets() -> impl Iterator<Item = (&'static str, Recipe)> {
    let named = |name| Some((name, Recipe::preset(name).ok()?));
    Recipe::PRESETS.into_iter().filter_map(named)
}

/// The value of the optional number `field` of `owner` when it is switched on.
pub fn first_number(owner: &dyn Struct, field: &str) -> u32 {
    let other = |name| {
        let value = owner.field(name)?;
        let plain = value.try_downcast_ref::<u32>().copied();
        plain.or_else(|| *value.try_downcast_ref::<Option<u32>>()?)
    };
    match field {
        "max_distance" => other("min_distance").unwrap_or(0).saturating_add(40),
        "max_floor" => other("min_floor").unwrap_or(0).saturating_add(3),
        "min_size" => other("max_size").unwrap_or(5).min(5),
        "max_size" => other("min_size").unwrap_or(11).max(11),
        "rooms" => 12,
        _ => 1,
    }
}

/// An optional range when it is switched on.
pub const FIRST_RANGE: (u32, u32) = (8, 12);
/// An optional share when it is switched on.
pub const FIRST_SHARE: f32 = 0.5;

/// Each kind of amount with its label, and the value that `owner` gets when it is chosen.
pub fn amounts(owner: &dyn Struct) -> [(&'static str, Amount); 3] {
    let is_confined = |step: &Spawns| step.per_room || !step.only.is_empty();
    let (count, density) = match owner.as_partial_reflect().try_downcast_ref::<Spawns>() {
        Some(step) if is_confined(step) => (2, 0.01),
        Some(_) => (10, 0.01),
        None if owner.as_partial_reflect().represents::<Vaults>() => (1, 0.001),
        None if owner.as_partial_reflect().represents::<Patches>() => (6, 0.008),
        None => (2, 0.003),
    };
    [
        ("Exactly", Amount::Count(count)),
        ("Between", Amount::Between(count, 2 * count)),
        ("Density", Amount::Density(density)),
    ]
}

/// Each kind of end with its label. `room` is one that the recipe has.
pub fn ends(room: Option<&String>, pos: IVec2) -> Vec<(&'static str, End)> {
    let always = [
        ("Farthest apart", End::Farthest),
        ("At the edge", End::Edge),
        ("At a tile", End::At(pos)),
    ];
    let in_room = room.map(|room| ("In a room", End::room(room)));
    always.into_iter().chain(in_room).collect()
}
