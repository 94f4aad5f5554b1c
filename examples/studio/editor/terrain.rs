//! The kinds of terrain that a recipe declares.

use bevy_dungeon_gen::prelude::{
    dungeon_gen::{MAX_STEPS, MAX_TERRAINS, Symbol},
    *,
};
use bevy_egui::egui::{self, Ui, collapsing_header::CollapsingState};

use crate::{
    form::Kit,
    model::{
        choices::{add_terrain, remove_terrain},
        drawing::Ink,
        names::{rename_terrain, unused},
    },
    widgets::{card, from_the_right, icon, name_field, number, row},
};

pub fn show(ui: &mut Ui, recipe: &mut Recipe, kit: &Kit) {
    ui.horizontal(|ui| {
        ui.strong("Terrain")
            .on_hover_text("Kinds of ground of your own. Steps and drawings can use the built-in ones as they are.");
        from_the_right(ui, |ui| show_add_menu(ui, recipe, kit));
    });
    let mut removed = None;
    for place in 0..recipe.terrain.len() {
        let id = ui.id().with(("terrain", place));
        card(ui, false, |ui| {
            let header =
                CollapsingState::load_with_default_open(ui, id, true).show_header(ui, |ui| {
                    if show_header(ui, recipe, place, kit) {
                        removed = Some(place);
                    }
                });
            header.body_unindented(|ui| {
                ui.push_id(id, |ui| show_kind(ui, &mut recipe.terrain[place], kit))
            });
        });
    }
    if let Some(place) = removed {
        remove_terrain(recipe, place);
    }
}

/// Says whether the kind is to be removed.
fn show_header(ui: &mut Ui, recipe: &mut Recipe, place: usize, kit: &Kit) -> bool {
    let name = recipe.terrain[place].name.clone();
    let (area, _) = ui.allocate_exact_size(egui::Vec2::splat(16.0), egui::Sense::hover());
    let ink = Ink::Symbol(Symbol::Terrain(name.clone()));
    kit.art.swatch(ui.painter(), area, &ink, &kit.names);
    from_the_right(ui, |ui| {
        let is_removed = icon(ui, "🗑", "Remove it, and the steps that spread it");
        ui.spacing_mut().text_edit_width = ui.available_width() - 12.0;
        if let Some(new) = name_field(ui, &name, |it| kit.names.terrain(it).is_none()) {
            rename_terrain(&mut recipe.steps, &name, &new);
            recipe.terrain[place].name = new;
        }
        is_removed
    })
}

fn show_add_menu(ui: &mut Ui, recipe: &mut Recipe, kit: &Kit) {
    let has_room = recipe.terrain.len() < MAX_TERRAINS && recipe.steps.len() < MAX_STEPS;
    let button = ui.add_enabled(has_room, egui::Button::new("➕ Add terrain"));
    egui::Popup::menu(&button).show(|ui| {
        let mut new = ui.button("A new kind").clicked().then(|| Terrain {
            cost: 3,
            tags: vec!["mud".into()],
            ..Terrain::new(unused("bog", |it| kit.names.terrain(it).is_some()))
        });
        ui.weak("Or start from a built-in one");
        let undeclared = kit
            .names
            .terrains
            .iter()
            .filter(|it| !recipe.terrain.contains(it));
        new = kit.terrain_menu(ui, undeclared).cloned().or(new);
        if let Some(new) = new {
            add_terrain(recipe, new);
        }
    });
}

fn show_kind(ui: &mut Ui, kind: &mut Terrain, kit: &Kit) {
    row(ui, "Blocks", "", |ui| {
        ui.checkbox(&mut kind.blocks_walking, "walking");
        ui.checkbox(&mut kind.blocks_sight, "sight");
    });
    row(
        ui,
        "Cost",
        "How many times as long a step onto it takes",
        |ui| {
            ui.add_enabled(
                !kind.blocks_walking,
                number(&mut kind.cost, 1..=u8::MAX).speed(0.1),
            );
        },
    );
    let is_built_in = |name: &String| Terrain::BUILT_IN.contains(&&**name);
    if !is_built_in(&kind.name) {
        row(
            ui,
            "Looks like",
            "The built-in kind whose art it takes, by having its name as a tag",
            |ui| {
                let look = kind.tags.iter().find(|it| is_built_in(it));
                let button = ui.button(format!("{} ⏷", look.map_or("nothing special", |it| it)));
                egui::Popup::menu(&button).show(|ui| {
                    let looks = kit.names.terrains.iter().filter(|it| is_built_in(&it.name));
                    if let Some(look) = kit.terrain_menu(ui, looks) {
                        kind.tags.retain(|it| !is_built_in(it));
                        kind.tags.insert(0, look.name.clone());
                    }
                });
            },
        );
    }
    row(ui, "Tags", "For the game to go by", |ui| {
        kit.labels(ui, &mut kind.tags, false)
    });
}
