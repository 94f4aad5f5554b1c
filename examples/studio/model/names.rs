//! The names by which steps refer to rooms, drawings and terrain.

use bevy_dungeon_gen::prelude::{
    dungeon_gen::{Legend, Step, Symbol},
    steps::*,
    *,
};

/// What a recipe can refer to.
#[derive(Clone, Default)]
pub struct Names {
    /// Names and tags of rooms, and names of vaults and templates.
    pub rooms: Vec<String>,
    /// The declared kinds, and then the other built-in ones.
    pub terrains: Vec<Terrain>,
}

impl Names {
    pub fn of(recipe: &Recipe) -> Self {
        let mut rooms = Vec::new();
        note_rooms(&recipe.steps, &mut rooms);
        let mut seen = std::collections::BTreeSet::new();
        rooms.retain(|name| seen.insert(name.clone()));
        let is_replaced = |name| recipe.terrain.iter().any(|kind| kind.name == name);
        let built_in = Terrain::BUILT_IN.into_iter().filter(|&it| !is_replaced(it));
        let built_in = built_in.filter_map(Terrain::built_in);
        let terrains = recipe.terrain.iter().cloned().chain(built_in).collect();
        Self { rooms, terrains }
    }

    pub fn has_room(&self, name: &str) -> bool {
        self.rooms.iter().any(|other| other == name)
    }

    pub fn terrain(&self, name: &str) -> Option<&Terrain> {
        self.terrains.iter().find(|kind| kind.name == name)
    }
}

fn note_rooms(steps: &[Step], names: &mut Vec<String>) {
    for step in steps {
        match step {
            Step::Plan(plan) => {
                names.extend(plan.rooms.iter().map(|room| room.name.clone()));
                names.extend(plan.rooms.iter().flat_map(|room| room.tags.clone()));
                names.extend(plan.templates.iter().map(|vault| vault.name.clone()));
            }
            Step::Vaults(step) => names.extend(step.vaults.iter().map(|it| it.name.clone())),
            Step::TagRooms(step) => names.push(step.tag.clone()),
            Step::Area(area) => note_rooms(&area.steps, names),
            _ => {}
        }
    }
}

/// `stem`, or else the first of "stem 2", "stem 3" and so on that is free.
pub fn unused(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem} {number}"));
    let mut names = [stem.to_owned()].into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// A vault to start from, with a name of its own.
pub fn new_vault(names: &Names) -> Vault {
    let vault = Vault::default();
    Vault {
        name: unused(&vault.name, |name| names.has_room(name)),
        ..vault
    }
}

/// A template to start from, with a name of its own and a place for a door on each side.
pub fn new_template(room: &str, names: &Names) -> Vault {
    let inside = "#.......#\n".repeat(2);
    let rows = format!("####+####\n{inside}+.......+\n{inside}####+####");
    let name = unused(&format!("{room} layout"), |name| names.has_room(name));
    Vault::new(name, rows)
}

/// Makes the steps follow a room, vault or template that has been renamed, unless something else
/// still answers to the old name.
pub fn follow_renaming(steps: &mut [Step], old: &str, new: &str) {
    let mut known = Vec::new();
    note_rooms(steps, &mut known);
    if !known.iter().any(|name| name == old) {
        rename_room(steps, old, new);
    }
}

fn rename_room(steps: &mut [Step], old: &str, new: &str) {
    for step in steps {
        let mut names: Vec<&mut String> = Vec::new();
        match step {
            Step::Area(area) => rename_room(&mut area.steps, old, new),
            Step::Plan(plan) => {
                for room in &mut plan.rooms {
                    names.extend(&mut room.templates);
                }
                for link in &mut plan.links {
                    names.extend([&mut link.from, &mut link.to]);
                    names.extend(&mut link.through);
                    if let Way::Locked { key_in } = &mut link.way {
                        names.push(key_in);
                    }
                }
            }
            Step::Ends(Ends { start, goal }) => {
                for end in [start, goal] {
                    if let End::Room(name) = end {
                        names.push(name);
                    }
                }
            }
            Step::Vaults(Vaults { only, avoid, .. })
            | Step::Spawns(Spawns { only, avoid, .. })
            | Step::Doors(Doors { only, avoid, .. })
            | Step::TagRooms(TagRooms { only, avoid, .. })
            | Step::Furniture(Furniture { only, avoid, .. })
            | Step::Patches(Patches { only, avoid, .. })
            | Step::Cover(Cover { only, avoid, .. }) => names.extend(only.iter_mut().chain(avoid)),
            _ => {}
        }
        replace(names, old, new);
    }
}

/// Renames a kind of terrain wherever the steps have it.
pub fn rename_terrain(steps: &mut [Step], old: &str, new: &str) {
    fn in_legend(legend: &mut Legend) -> impl Iterator<Item = &mut String> {
        legend.values_mut().filter_map(|symbol| match symbol {
            Symbol::Terrain(name) => Some(name),
            _ => None,
        })
    }
    for step in steps {
        let mut names: Vec<&mut String> = Vec::new();
        match step {
            Step::Area(area) => rename_terrain(&mut area.steps, old, new),
            Step::Patches(Patches { kind, .. }) | Step::Cover(Cover { kind, .. }) => {
                names.push(kind);
            }
            Step::Lakes(step) => names.extend(&mut step.kind),
            Step::Rivers(step) => names.extend(step.kind.iter_mut().chain([&mut step.bridge])),
            Step::Drawing(Drawing { legend, .. })
            | Step::Imitate(Imitate { legend, .. })
            | Step::Furniture(Furniture { legend, .. }) => names.extend(in_legend(legend)),
            Step::Vaults(Vaults { vaults, .. })
            | Step::Plan(Plan {
                templates: vaults, ..
            }) => {
                names.extend(vaults.iter_mut().flat_map(|it| in_legend(&mut it.legend)));
            }
            _ => {}
        }
        replace(names, old, new);
    }
}

fn replace(names: Vec<&mut String>, old: &str, new: &str) {
    for name in names.into_iter().filter(|name| *name == old) {
        *name = new.into();
    }
}
