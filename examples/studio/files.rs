//! Opening and saving. A browser has no files, so there saving is a download.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{dungeon_gen::format::FormatError, *};
use bevy_egui::egui;

type Outcome = Result<(), Box<dyn std::error::Error>>;

const IN_BROWSER: bool = cfg!(target_family = "wasm");

#[derive(Resource, Default)]
pub struct Files {
    name: String,
    /// The files that this run opened or wrote, which it replaces without asking.
    ours: Vec<PathBuf>,
    /// Someone else's file, and what would replace it.
    asking: Option<(PathBuf, String)>,
    message: String,
    failed: bool,
}

impl Files {
    /// Reads the recipe from `file`, if there is one.
    pub fn starting_with(file: Option<String>, recipe: &mut Recipe) -> Self {
        let mut files = Self {
            name: "recipe.ron".into(),
            ..default()
        };
        if let Some(file) = file {
            files.name = file;
            files.open(recipe);
        }
        files
    }

    pub fn show(&mut self, ui: &mut egui::Ui, recipe: &mut Recipe, map: Option<&Map>) {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.label("File");
            ui.add(egui::TextEdit::singleline(&mut self.name).desired_width(f32::INFINITY));
        });
        ui.horizontal(|ui| {
            let path = PathBuf::from(&self.name);
            let context = ui.ctx().clone();
            let command =
                |key| context.input_mut(|it| it.consume_key(egui::Modifiers::COMMAND, key));
            if ui.button("Save recipe").clicked() || command(egui::Key::S) {
                self.save(path.with_extension("ron"), recipe.to_ron());
            }
            let save_map = ui
                .button("Save map")
                .on_hover_text("The level on show, as JSON");
            if let Some(map) = map
                && (save_map.clicked() || command(egui::Key::E))
            {
                self.save(path.with_extension("json"), map.to_json());
            }
            if !IN_BROWSER && ui.button("Open recipe").clicked() {
                self.open(recipe);
            }
        });
        if let Some((path, text)) = self.asking.take() {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("{} exists.", path.display()),
            );
            ui.horizontal(|ui| {
                if ui.button("Replace it").clicked() {
                    self.report("save", &path, write(&path, &text));
                } else if !ui.button("Cancel").clicked() {
                    self.asking = Some((path, text));
                }
            });
        } else if self.failed {
            ui.colored_label(ui.visuals().error_fg_color, &self.message);
        } else if !self.message.is_empty() {
            ui.label(&self.message);
        }
        ui.add_space(2.0);
    }

    fn open(&mut self, recipe: &mut Recipe) {
        let path = Path::new(&self.name).with_extension("ron");
        let mut read = || {
            *recipe = Recipe::from_ron(&std::fs::read_to_string(&path)?)?;
            Ok(())
        };
        self.report("open", &path, read());
    }

    fn save(&mut self, path: PathBuf, text: Result<String, FormatError>) {
        let text = match text {
            Ok(text) => text,
            Err(error) => return self.report("save", &path, Err(error.into())),
        };
        if path.exists() && !self.ours.contains(&path) {
            self.message.clear();
            self.asking = Some((path, text));
        } else {
            self.report("save", &path, write(&path, &text));
        }
    }

    fn report(&mut self, verb: &str, path: &Path, outcome: Outcome) {
        (self.asking, self.failed) = (None, outcome.is_err());
        self.message = match outcome {
            Ok(()) => {
                self.ours.push(path.to_owned());
                let done = if verb == "open" { "Opened" } else { "Saved" };
                format!("{done} {}", path.display())
            }
            Err(error) => format!("Cannot {verb} {}: {error}", path.display()),
        };
    }
}

/// All or nothing, so that a game which is watching the file never reads half of it.
#[cfg(not(target_family = "wasm"))]
fn write(path: &Path, text: &str) -> Outcome {
    let part = path.with_added_extension(format!("{}.part", std::process::id()));
    let written = std::fs::write(&part, text).and_then(|()| std::fs::rename(&part, path));
    Ok(written.inspect_err(|_| _ = std::fs::remove_file(&part))?)
}

#[cfg(target_family = "wasm")]
fn write(path: &Path, text: &str) -> Outcome {
    use web_sys::{HtmlElement, js_sys::encode_uri_component, wasm_bindgen::JsCast};

    let download = || {
        let link = web_sys::window()?.document()?.create_element("a").ok()?;
        let address = format!(
            "data:text/plain;charset=utf-8,{}",
            encode_uri_component(text)
        );
        link.set_attribute("href", &address).ok()?;
        link.set_attribute("download", path.to_str()?).ok()?;
        link.dyn_ref().map(HtmlElement::click)
    };
    Ok(download().ok_or("the browser refused the download")?)
}
