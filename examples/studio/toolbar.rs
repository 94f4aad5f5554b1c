//! The top bar: files, undo, and which level of the recipe is on show.

use bevy_dungeon_gen::prelude::dungeon_gen::{MAX_SIDE, MAX_TILES, seed_from_text};
use bevy_egui::egui::{self, Key, Modifiers};

use crate::{
    document::Document,
    files::Files,
    host::Host,
    model::work::Work,
    widgets::{button, number, shortcut},
};

pub fn show(ui: &mut egui::Ui, document: &mut Document, files: &mut Files, host: &Host) {
    ui.add_space(5.0);
    ui.horizontal_wrapped(|ui| {
        files.show_buttons(ui, document, host);
        ui.separator();
        show_history(ui, document);
        // The rest belongs together, so it takes a row of its own or none.
        if ui.available_size_before_wrap().x < 500.0 {
            ui.end_row();
        } else {
            ui.separator();
        }
        show_size(ui, &mut document.work);
        show_seed(ui, &mut document.work);
    });
    ui.add_space(3.0);
}

fn show_history(ui: &mut egui::Ui, document: &mut Document) {
    let history = &mut document.history;
    // First, because Ctrl+Z also matches with Shift down.
    let redo_key = shortcut(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
        || shortcut(ui, Modifiers::COMMAND, Key::Y);
    let undo = ui.add_enabled(history.can_undo(), egui::Button::new("Undo"));
    let redo = ui.add_enabled(history.can_redo(), egui::Button::new("Redo"));
    if undo.on_hover_text("Ctrl+Z").clicked() || shortcut(ui, Modifiers::COMMAND, Key::Z) {
        document.work = history.undo();
    } else if redo.on_hover_text("Ctrl+Shift+Z").clicked() || redo_key {
        document.work = history.redo();
    }
}

fn show_size(ui: &mut egui::Ui, work: &mut Work) {
    let size = &mut work.recipe.size;
    let longest = |other: u32| (MAX_TILES / u64::from(other.max(1))).min(MAX_SIDE.into()) as u32;
    ui.label("Size");
    // Half of a typed number is a size that nobody asked for.
    ui.add(number(&mut size.x, 1..=longest(size.y)).update_while_editing(false));
    ui.label("×");
    ui.add(number(&mut size.y, 1..=longest(size.x)).update_while_editing(false));
}

fn show_seed(ui: &mut egui::Ui, work: &mut Work) {
    // As it was typed, which may be words.
    let id = egui::Id::new("typed seed");
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let typed = typed.filter(|typed| seed_from_text(typed) == work.seed);
    let mut typed = typed.unwrap_or_else(|| work.seed.to_string());
    ui.label("  Seed");
    let field = egui::TextEdit::singleline(&mut typed).hint_text("number or words");
    ui.add(field.desired_width(110.0));
    work.seed = seed_from_text(&typed);
    ui.data_mut(|data| data.insert_temp(id, typed));
    if button(ui, "Next", Key::R, "Try the next seed") {
        work.seed = work.seed.wrapping_add(1);
    }
    ui.label("  Floor");
    ui.add(number(&mut work.floor, 0..=u32::MAX).speed(0.05))
        .on_hover_text("The top floor is 0");
}
