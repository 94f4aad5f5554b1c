//! Drawing vaults.

use bevy_dungeon_gen::prelude::steps::Vault;
use bevy_egui::egui::{self, TextEdit};

const TILES: &str = "#.+~?SG";
const HELP: &str =
    "# wall, . floor, + door, ~ water, ? secret door. Any other character marks a spawn point.";

pub fn show(ui: &mut egui::Ui, vaults: &mut Vec<Vault>) {
    vaults.retain_mut(|vault| {
        let removed = ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(&mut vault.name).hint_text("name"));
            ui.button("Remove").clicked()
        });
        let drawing = TextEdit::multiline(&mut vault.drawing).font(egui::TextStyle::Monospace);
        if ui
            .add(drawing.desired_width(f32::INFINITY))
            .on_hover_text(HELP)
            .changed()
        {
            follow_drawing(vault);
        }
        for (glyph, tag) in &mut vault.markers {
            ui.horizontal(|ui| {
                ui.monospace(format!("{glyph} spawns"));
                ui.add(TextEdit::singleline(tag));
            });
        }
        ui.separator();
        !removed.inner
    });
    if ui.button("Add a vault").clicked() {
        vaults.push(Vault::default());
    }
}

/// Lists exactly the markers that are drawn.
fn follow_drawing(vault: &mut Vault) {
    vault
        .markers
        .retain(|&glyph, _| vault.drawing.contains(glyph));
    for glyph in vault.drawing.chars() {
        if !glyph.is_whitespace() && !TILES.contains(glyph) && !vault.legend.contains_key(&glyph) {
            vault
                .markers
                .entry(glyph)
                .or_insert_with(|| "marker".into());
        }
    }
}
