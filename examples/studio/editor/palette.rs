//! What there is to paint with.

use bevy_dungeon_gen::prelude::dungeon_gen::{Symbol, art::FURNISHINGS};
use bevy_egui::egui::{self, Ui};

use crate::{
    form::{Kit, typed_entry},
    model::drawing::{Ink, Sketch},
    widgets::icon,
};

/// Tags that the themes have a figure for.
const FIGURES: [&str; 10] = [
    "monster", "treasure", "boss", "slime", "bat", "skeleton", "ghost", "coin", "gem", "potion",
];

pub fn show(ui: &mut Ui, sketch: &mut Sketch, brush: &mut char, kit: &Kit) {
    let palette = sketch.palette();
    if !palette.contains(brush) {
        *brush = palette.first().copied().unwrap_or('#');
    }
    ui.horizontal_wrapped(|ui| {
        for glyph in palette {
            let ink = sketch.ink(glyph);
            let button = kit
                .art
                .button(ui, &ink, &ink_name(&ink), glyph == *brush, &kit.names);
            if button
                .on_hover_text(format!("Written as {glyph:?}"))
                .clicked()
            {
                *brush = glyph;
            }
        }
    });
    ui.horizontal(|ui| {
        let terrains = |ui: &mut Ui| {
            let kind = kit.terrain_menu(ui, kit.names.terrains.iter())?;
            Some(Ink::Symbol(Symbol::Terrain(kind.name.clone())))
        };
        let solid = |tag| Ink::Symbol(Symbol::Solid(tag));
        let added = [
            menu(ui, "➕ Terrain", terrains),
            menu(ui, "➕ Furniture", |ui| {
                tagged(ui, &FURNISHINGS, solid, kit)
            }),
            menu(ui, "➕ Spawn point", |ui| {
                tagged(ui, &FIGURES, Ink::Marker, kit)
            }),
        ];
        if let Some(ink) = added.into_iter().flatten().next() {
            *brush = sketch.glyph_for(&ink);
        }
        show_brush(ui, sketch, *brush, kit);
    });
}

/// Edits the brush, if it is one of the drawing's own.
fn show_brush(ui: &mut Ui, sketch: &mut Sketch, brush: char, kit: &Kit) {
    match (
        sketch.legend.get_mut(&brush),
        sketch.markers.get_mut(&brush),
    ) {
        (Some(Symbol::Solid(tag)), _) | (None, Some(tag)) => {
            ui.label("Tag");
            ui.add(egui::TextEdit::singleline(tag).desired_width(90.0));
        }
        (Some(Symbol::Terrain(name)), _) => kit.terrain(ui, name),
        (Some(_), _) => {}
        (None, None) => return,
    }
    if icon(ui, "🗑", "Take it out of the drawing and the palette") {
        sketch.remove_glyph(brush);
    }
}

fn menu(ui: &mut Ui, label: &str, entries: impl FnOnce(&mut Ui) -> Option<Ink>) -> Option<Ink> {
    let menu = egui::Popup::menu(&ui.button(label));
    let menu = menu.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    menu.show(|ui| entries(ui).inspect(|_| ui.close()))?.inner
}

/// One of `tags`, or another that is typed.
fn tagged(ui: &mut Ui, tags: &[&str], ink: impl Fn(String) -> Ink, kit: &Kit) -> Option<Ink> {
    let mut chosen = typed_entry(ui, "any tag, then Enter", false).map(&ink);
    for &tag in tags {
        let ink = ink(tag.into());
        if kit.art.button(ui, &ink, tag, false, &kit.names).clicked() {
            chosen = Some(ink);
        }
    }
    chosen
}

pub fn ink_name(ink: &Ink) -> String {
    match ink {
        Ink::Symbol(symbol) => symbol_name(symbol),
        Ink::Marker(tag) => tag.clone(),
        Ink::Start => "Start".into(),
        Ink::Goal => "Goal".into(),
        Ink::Unknown => "Unexplained".into(),
    }
}

pub fn symbol_name(symbol: &Symbol) -> String {
    match symbol {
        Symbol::Terrain(name) | Symbol::Solid(name) => name.clone(),
        Symbol::Secret => "Secret door".into(),
        plain => format!("{plain:?}"),
    }
}
