//! A studio for designing levels: draw, paint and tune a recipe, watch the level follow, and save it.
//!
//! `cargo run --example studio --features studio`

mod art;
mod background;
mod check;
mod document;
mod editor;
mod files;
mod form;
mod host;
mod keeper;
mod keyboard;
#[allow(dead_code, reason = "the studio writes its address itself")]
#[path = "../common/launch.rs"]
mod launch;
mod model;
mod overlays;
mod sheet;
mod stage;
mod timeline;
mod toolbar;
mod view;
mod walk;
mod widgets;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};

use crate::{
    art::Art, document::Document, editor::Editor, files::Files, form::Kit, host::Host,
    keeper::Keeper, model::names::Names, stage::Stage,
};

fn main() -> AppExit {
    #[cfg(target_family = "wasm")]
    if host::is_worker() {
        return AppExit::Success;
    }
    let (host, asked) = Host::start();
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(launch::window("dungeon_gen studio")))
        .add_plugins((DungeonGenPlugin, EguiPlugin::default()));

    let document = keeper::resume(&host, asked);
    app.world_mut().spawn(document.work.dungeon());
    app.insert_resource(Keeper::new(&document.work, &host))
        .insert_resource(document)
        .insert_resource(host)
        .add_plugins((document::plugin, keeper::plugin, keyboard::plugin))
        .add_plugins((overlays::plugin, view::plugin))
        .add_systems(EguiPrimaryContextPass, show)
        .run()
}

/// Lays out the window. The panels edit the document, and the plugin makes the level follow.
fn show(
    mut contexts: EguiContexts,
    (mut document, mut host): (ResMut<Document>, ResMut<Host>),
    (mut files, mut editor, mut art): (Local<Files>, Local<Editor>, Local<Art>),
    mut stage: Stage,
    dungeon: Single<&Dungeon>,
) -> Result {
    let context = contexts.ctx_mut()?;
    widgets::set_style(context);
    art.wear(context, document.work.theme);
    let screen = egui::UiBuilder::new()
        .layer_id(egui::LayerId::background())
        .max_rect(context.viewport_rect());
    let ui = &mut egui::Ui::new(context.clone(), "studio".into(), screen);

    files.begin_frame(ui);
    egui::Panel::top("toolbar").show_inside(ui, |ui| {
        toolbar::show(ui, &mut document, &mut files, &host);
    });
    let kit = Kit {
        names: Names::of(&document.work.recipe),
        rooms_on_show: document.rooms_on_show.clone(),
        size: document.work.recipe.size,
        art: &art,
    };
    editor.show(ui, &mut document, &kit);
    stage.show(ui, &mut document);

    document.end_frame(ui, &dungeon);
    files.end_frame(ui, &mut document, &mut host);
    document.show_notice(ui);
    Ok(())
}
