//! The left panel: preset, size, seed and steps, with each error beside its cause.

use bevy::{prelude::*, reflect::TypeRegistry};
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{Error, MAX_SIDE, Step, StepError, seed_from_text},
    *,
};
use bevy_egui::egui::{
    self, Key, Modifiers, collapsing_header::CollapsingState, util::undoer::Undoer,
};

use crate::{button, parameters, shortcut};

pub fn plugin(app: &mut App) {
    app.init_resource::<RecipePanel>()
        .add_observer(|_: On<DungeonReady>, mut panel: ResMut<RecipePanel>| panel.error = None)
        .add_observer(
            |failed: On<DungeonFailed>, mut panel: ResMut<RecipePanel>| {
                if let DungeonError::Map(error) = &failed.error {
                    panel.error = Some(error.clone());
                }
            },
        );
}

#[derive(Resource, Default)]
pub struct RecipePanel {
    /// Why the level on show is not the recipe's.
    error: Option<Error>,
    history: Undoer<(Recipe, u64)>,
    /// The seed as typed, which may be words.
    seed: String,
}

pub fn same(a: &Dungeon, b: &Dungeon) -> bool {
    (&a.recipe, a.seed, a.floor) == (&b.recipe, b.seed, b.floor)
}

impl RecipePanel {
    pub fn show(&mut self, ui: &mut egui::Ui, dungeon: &mut Dungeon, types: &TypeRegistry) {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.heading("Recipe");
            from_the_right(ui, |ui| self.show_history(ui, dungeon));
        });
        egui::Grid::new("basics").show(ui, |ui| self.show_basics(ui, dungeon));
        if let Some(error @ Error::Size(_)) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error.to_string());
        }
        ui.separator();
        let steps = &mut dungeon.recipe.steps;
        let count = steps.len();
        ui.horizontal(|ui| {
            ui.heading("Steps");
            from_the_right(ui, |ui| show_add_menu(ui, steps));
        });
        let list = egui::ScrollArea::vertical().auto_shrink(false);
        list.show(ui, |ui| {
            self.show_steps(ui, steps, types);
            if steps.len() > count {
                ui.scroll_to_cursor(None);
            }
        });
    }

    fn show_history(&mut self, ui: &mut egui::Ui, dungeon: &mut Dungeon) {
        let (history, now) = (&mut self.history, (dungeon.recipe.clone(), dungeon.seed));
        history.feed_state(ui.input(|input| input.time), &now);
        let mut wanted = |label, possible, modifiers| {
            ui.add_enabled(possible, egui::Button::new(label)).clicked()
                || shortcut(ui, modifiers, Key::Z)
        };
        let redo = wanted(
            "Redo",
            history.has_redo(&now),
            Modifiers::COMMAND | Modifiers::SHIFT,
        );
        let undo = wanted("Undo", history.has_undo(&now), Modifiers::COMMAND);
        let state = match (undo, redo) {
            (true, _) => history.undo(&now),
            (_, true) => history.redo(&now),
            _ => None,
        };
        if let Some(state) = state {
            (dungeon.recipe, dungeon.seed) = state.clone();
        }
    }

    fn show_basics(&mut self, ui: &mut egui::Ui, dungeon: &mut Dungeon) {
        let recipe = &mut dungeon.recipe;
        let presets = Recipe::PRESETS.into_iter();
        let presets = presets.filter_map(|name| Some((name, Recipe::preset(name).ok()?.steps)));
        let current = presets.clone().find(|(_, steps)| *steps == recipe.steps);
        ui.label("Preset");
        let menu = egui::ComboBox::from_id_salt("preset").height(400.0);
        let menu = menu.selected_text(current.map_or("your own", |(name, _)| name));
        menu.show_ui(ui, |ui| {
            for (name, steps) in presets {
                ui.selectable_value(&mut recipe.steps, steps, name);
            }
        });
        ui.end_row();

        ui.label("Size");
        ui.horizontal(|ui| {
            let side = |tiles| egui::DragValue::new(tiles).range(1..=MAX_SIDE);
            ui.add(side(&mut recipe.size.x).update_while_editing(false));
            ui.label("×");
            ui.add(side(&mut recipe.size.y).update_while_editing(false));
        });
        ui.end_row();

        ui.label("Seed");
        ui.horizontal(|ui| {
            if seed_from_text(&self.seed) != dungeon.seed {
                self.seed = dungeon.seed.to_string();
            }
            let field = egui::TextEdit::singleline(&mut self.seed).hint_text("number or words");
            ui.add(field);
            dungeon.seed = seed_from_text(&self.seed);
            if button(ui, "Next", Key::R, "Try the next seed") {
                dungeon.seed = dungeon.seed.wrapping_add(1);
            }
        });
        ui.end_row();

        ui.label("Floor");
        ui.add(egui::DragValue::new(&mut dungeon.floor).speed(0.05));
        ui.end_row();
    }

    fn show_steps(&self, ui: &mut egui::Ui, steps: &mut Vec<Step>, types: &TypeRegistry) {
        let (mut swap, mut remove) = (None, None);
        let count = steps.len();
        let failure = self.failure_in(steps);
        for (place, step) in steps.iter_mut().enumerate() {
            let failure = failure.and_then(|(failed, cause)| (failed == place).then_some(cause));
            let red = ui.visuals().error_fg_color;
            let mut card = egui::Frame::group(ui.style()).fill(ui.visuals().faint_bg_color);
            if failure.is_some() {
                card.stroke.color = red;
            }
            card.show(ui, |ui| {
                let id = ui.id().with((place, step.name()));
                let fold = CollapsingState::load_with_default_open(ui.ctx(), id, true);
                let header = fold.show_header(ui, |ui| {
                    ui.strong(step.name())
                        .on_hover_text(parameters::describe(step));
                    from_the_right(ui, |ui| {
                        let mut icon = |icon, tip, enabled| {
                            let button = egui::Button::new(icon).small();
                            ui.add_enabled(enabled, button).on_hover_text(tip).clicked()
                        };
                        if icon("🗑", "Remove", true) {
                            remove = Some(place);
                        }
                        if icon("⏷", "Run later", place + 1 < count) {
                            swap = Some(place);
                        }
                        if icon("⏶", "Run earlier", place > 0) {
                            swap = Some(place - 1);
                        }
                    });
                });
                let culprit = failure.map(|cause| cause.parameter);
                header.body_unindented(|ui| parameters::show(ui, id, step, culprit, types));
                if let Some(cause) = failure {
                    ui.colored_label(red, cause.to_string());
                }
            });
        }
        if let Some(place) = swap {
            steps.swap(place, place + 1);
        } else if let Some(place) = remove {
            steps.remove(place);
        }
    }

    /// The place of the step that failed, and why it did.
    fn failure_in(&self, steps: &[Step]) -> Option<(usize, &StepError)> {
        let Some(Error::Step {
            step,
            earlier,
            cause,
        }) = &self.error
        else {
            return None;
        };
        let mut namesakes = (0..steps.len()).filter(|&place| steps[place].name() == step);
        Some((namesakes.nth(*earlier)?, cause))
    }

    /// Says, across the top of the level, that it is out of date and why.
    pub fn show_error_over(&self, ui: &mut egui::Ui, canvas: egui::Rect) {
        let Some(error) = &self.error else { return };
        ui.scope_builder(egui::UiBuilder::new().max_rect(canvas.shrink(12.0)), |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| {
                ui.strong("This recipe gives no level");
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
            });
        });
    }
}

fn show_add_menu(ui: &mut egui::Ui, steps: &mut Vec<Step>) {
    ui.menu_button("Add a step", |ui| {
        for step in Step::built_in() {
            let entry = ui.button(step.name());
            if entry.on_hover_text(parameters::describe(&step)).clicked() {
                steps.push(step);
            }
        }
    });
}

fn from_the_right(ui: &mut egui::Ui, contents: impl FnOnce(&mut egui::Ui)) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), contents);
}
