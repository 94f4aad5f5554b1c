//! A studio for designing levels: tune a recipe, watch the level follow, and save the recipe.
//!
//! `cargo run --example studio --features studio`

mod files;
#[path = "../common/launch.rs"]
mod launch;
mod overlays;
mod parameters;
mod recipe_panel;
mod timeline;
mod vaults;
mod view;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{dungeon_gen::seed_from_text, *};
use bevy_egui::{
    EguiContexts, EguiPlugin, EguiPrimaryContextPass,
    egui::{self, Key},
};
use clap::{Parser, builder::PossibleValuesParser};

use crate::{
    files::Files, overlays::Overlays, recipe_panel::RecipePanel, timeline::Timeline, view::View,
};

/// Design a dungeon recipe and save it for the plugin or the command line.
#[derive(Parser)]
#[command(name = "studio")]
struct Options {
    /// A recipe file to open
    #[arg(conflicts_with = "preset")]
    file: Option<String>,
    /// The recipe to start from
    #[arg(long, default_value = "accretion", value_parser = PossibleValuesParser::new(Recipe::PRESETS))]
    preset: String,
    /// A number or some words; 1 if left out, and in a browser random
    #[arg(long)]
    seed: Option<String>,
}

fn main() -> AppExit {
    let options: Options = launch::options();
    let mut recipe = Recipe::preset(&options.preset).expect("clap has checked the name");
    let files = Files::starting_with(options.file, &mut recipe);

    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(launch::window("dungeon_gen studio")))
        .add_plugins((DungeonGenPlugin, EguiPlugin::default()))
        .add_plugins((overlays::plugin, parameters::plugin))
        .add_plugins((recipe_panel::plugin, view::plugin))
        .insert_resource(files)
        .add_systems(EguiPrimaryContextPass, show);
    let usual = || {
        if cfg!(target_family = "wasm") {
            launch::random_seed()
        } else {
            1
        }
    };
    let seed = options.seed.as_deref().map_or_else(usual, seed_from_text);
    if options.seed.is_none() {
        launch::show_in_address("seed", seed);
    }
    app.world_mut().spawn(Dungeon::new(recipe).with_seed(seed));
    app.run()
}

/// Lays out the window. The root's components are the document: the panels edit them, and the
/// plugin does the rest.
fn show(
    mut contexts: EguiContexts,
    root: Single<(Entity, &mut Dungeon, &mut DungeonTheme)>,
    (levels, mut commands): (Dungeons, Commands),
    (mut panel, mut files): (ResMut<RecipePanel>, ResMut<Files>),
    (mut overlays, mut view): (ResMut<Overlays>, ResMut<View>),
    mut timeline: Timeline,
    types: Res<AppTypeRegistry>,
) -> Result {
    let (entity, mut dungeon, mut theme) = root.into_inner();
    let level = levels.single();
    let context = contexts.ctx_mut()?;
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.item_spacing = egui::vec2(8.0, 6.0);
        style.spacing.text_edit_width = 150.0;
        style.visuals.error_fg_color = egui::Color32::LIGHT_RED;
        style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(190);
    });
    let screen = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let ui = &mut egui::Ui::new(context.clone(), "studio".into(), screen);

    // The panels work on a copy, which tells whether they have changed anything.
    let mut edited = dungeon.clone();
    let left = egui::Panel::left("recipe").default_size(310.0);
    left.show_inside(ui, |ui| {
        egui::Panel::bottom("files").show_inside(ui, |ui| {
            files.show(ui, &mut edited.recipe, level.map(|level| level.map()));
        });
        panel.show(ui, &mut edited, &types.read());
    });
    if !recipe_panel::same(&edited, &dungeon) {
        launch::show_in_address("seed", edited.seed);
        *dungeon = edited;
        // Each floor is shown as it is generated, not as one that a player has climbed to.
        commands.trigger(Restart { entity });
    }

    egui::Panel::top("looks").show_inside(ui, |ui| {
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let mut chosen = theme.0;
            let themes = egui::ComboBox::from_id_salt("theme").selected_text(chosen.name());
            themes.show_ui(ui, |ui| {
                for other in Theme::ALL {
                    ui.selectable_value(&mut chosen, other, other.name());
                }
            });
            theme.set_if_neq(DungeonTheme(chosen));
            overlays.show_switches(ui);
            ui.separator();
            view.fitted |= button(ui, "Fit", Key::F, "Show the whole level");
        });
        ui.add_space(2.0);
    });
    egui::Panel::bottom("timeline").show_inside(ui, |ui| timeline.show(ui));

    let canvas = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::drag());
    if let Some(level) = level {
        // The camera follows the view only next frame, so the overlays go before it moves.
        if !timeline.is_open() {
            overlays.paint(&canvas, &view, level);
        }
        view.steer(&canvas, level);
    }
    panel.show_error_over(ui, canvas.rect);
    Ok(())
}

/// Whether the button was clicked, or its key was pressed outside a text field.
fn button(ui: &mut egui::Ui, label: &str, key: Key, tip: &str) -> bool {
    let button = ui.button(label);
    let clicked = button
        .on_hover_text(format!("{tip} ({})", key.name()))
        .clicked();
    clicked || shortcut(ui, egui::Modifiers::NONE, key)
}

fn shortcut(ui: &egui::Ui, modifiers: egui::Modifiers, key: Key) -> bool {
    !ui.egui_wants_keyboard_input() && ui.input_mut(|input| input.consume_key(modifiers, key))
}
