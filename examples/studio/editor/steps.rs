//! The list of steps, with each error beside its cause.

use std::collections::HashMap;

use bevy_dungeon_gen::prelude::{
    dungeon_gen::{MAX_STEPS, Step, StepError},
    steps::*,
    *,
};
use bevy_egui::egui::{self, Ui, collapsing_header::CollapsingState};

use super::{StepPath, Wish, painter, palette, show_advice, terrain};
use crate::{
    document::Document,
    form::{Kit, describe, parameters},
    model::{
        choices,
        drawing::{Fault, Sketch, Subject, vaults_of},
        names::{new_template, new_vault},
        words::{counted, label},
        work::{Places, Work},
    },
    widgets::{card, from_the_right, icon},
};

/// Longer lists start folded, so that they can be seen whole.
const MAX_UNFOLDED: usize = 6;

pub(super) fn show(
    ui: &mut Ui,
    document: &mut Document,
    failure: Option<&(usize, StepError)>,
    kit: &Kit,
) -> Option<Wish> {
    let mut wish = None;
    ui.horizontal(|ui| {
        ui.heading("Recipe");
        from_the_right(ui, |ui| wish = show_presets(ui, document));
    });
    ui.separator();
    let recipe = &mut document.work.recipe;
    egui::ScrollArea::vertical()
        .id_salt(document.replacements)
        .auto_shrink(false)
        .show(ui, |ui| {
            terrain::show(ui, recipe, kit);
            ui.separator();
            let mut list = List {
                kit,
                terrain: &recipe.terrain,
                area: None,
                wish: &mut wish,
            };
            ui.push_id(document.replacements, |ui| {
                list.show(ui, &mut recipe.steps, failure)
            });
        });
    wish
}

fn show_presets(ui: &mut Ui, document: &mut Document) -> Option<Wish> {
    let (current, mut chosen) = (choices::stock_name(&document.work.recipe), None);
    let menu = egui::ComboBox::from_id_salt("preset").width(150.0);
    menu.selected_text(current.unwrap_or("your own"))
        .show_ui(ui, |ui| {
            ui.weak("Design your own");
            for (name, recipe) in choices::blank_designs() {
                if ui.selectable_label(current == Some(name), name).clicked() {
                    chosen = Some((recipe, true));
                }
            }
            ui.weak("Presets");
            for (name, recipe) in choices::presets() {
                if ui.selectable_label(current == Some(name), name).clicked() {
                    let size = document.work.recipe.size;
                    chosen = Some((Recipe { size, ..recipe }, false));
                }
            }
        });
    ui.label("Start from");
    let (recipe, is_design) = chosen?;
    let wish = wish_for(&recipe.steps[0], StepPath(0, None)).filter(|_| is_design);
    let places = Places::new();
    document.replace(Work {
        recipe,
        places,
        ..document.work.clone()
    });
    wish
}

/// The editor that a step is mostly about.
fn wish_for(step: &Step, path: StepPath) -> Option<Wish> {
    match step {
        Step::Plan(_) => Some(Wish::Plan(path)),
        Step::Drawing(_) | Step::Imitate(_) => Some(Wish::Drawing(path, 0)),
        _ => None,
    }
}

/// The steps of the recipe, or of an area in it.
struct List<'a> {
    kit: &'a Kit<'a>,
    terrain: &'a [Terrain],
    area: Option<usize>,
    wish: &'a mut Option<Wish>,
}

enum Move {
    Earlier,
    Later,
    Remove,
}

impl List<'_> {
    fn path(&self, place: usize) -> StepPath {
        self.area
            .map_or(StepPath(place, None), |area| StepPath(area, Some(place)))
    }

    fn show(&mut self, ui: &mut Ui, steps: &mut Vec<Step>, failure: Option<&(usize, StepError)>) {
        let mut added = None;
        ui.horizontal(|ui| {
            ui.strong(if self.area.is_some() {
                "Its steps"
            } else {
                "Steps"
            });
            from_the_right(ui, |ui| added = self.show_add_menu(ui, steps));
        });
        let (count, mut moved) = (steps.len(), None);
        let mut namesakes = HashMap::<String, u32>::new();
        for (place, step) in steps.iter_mut().enumerate() {
            let cause = failure.filter(|it| it.0 == place).map(|it| &it.1);
            // Not by its place, so that a step stays folded or open while others come and go.
            let occurrence = namesakes.entry(step.name().into()).or_default();
            *occurrence += 1;
            let id = ui.id().with((step.name(), *occurrence));
            let mut fold = CollapsingState::load_with_default_open(ui, id, count <= MAX_UNFOLDED);
            if added == Some(place) || cause.is_some() {
                fold.set_open(true);
            }
            // A fold remembers only what has been clicked, so it must not follow the list's length.
            fold.store(ui);
            let card = card(ui, cause.is_some(), |ui| {
                let header = fold.show_header(ui, |ui| {
                    moved = show_header(ui, step, place, count)
                        .map(|it| (place, it))
                        .or(moved.take());
                });
                header.body_unindented(|ui| {
                    ui.push_id(id, |ui| self.show_body(ui, step, place, cause))
                });
                if let Some(cause) = cause {
                    show_advice(ui, &format!("{}: {}", label(cause.parameter), cause.advice));
                }
            });
            if added == Some(place) {
                card.response.scroll_to_me(Some(egui::Align::Min));
            }
        }
        match moved {
            Some((place, Move::Earlier)) => steps.swap(place - 1, place),
            Some((place, Move::Later)) => steps.swap(place, place + 1),
            Some((place, Move::Remove)) => _ = steps.remove(place),
            None => {}
        }
    }

    /// Gives the place of a step that was added.
    fn show_add_menu(&mut self, ui: &mut Ui, steps: &mut Vec<Step>) -> Option<usize> {
        let mut chosen = None;
        let button = ui.add_enabled(steps.len() < MAX_STEPS, egui::Button::new("➕ Add a step"));
        egui::Popup::menu(&button).width(520.0).show(|ui| {
            let groups = choices::step_groups();
            ui.columns(groups.len(), |columns| {
                for (ui, (title, group)) in columns.iter_mut().zip(groups) {
                    ui.weak(title);
                    let fits = |step: &Step| self.area.is_none() || !matches!(step, Step::Area(_));
                    for step in group.into_iter().filter(fits) {
                        if ui
                            .button(label(step.name()))
                            .on_hover_text(describe(&step))
                            .clicked()
                        {
                            chosen = Some(step);
                        }
                    }
                }
            });
            ui.weak("A step under Start takes the place of the one that starts the map now.");
        });
        let mut step = chosen?;
        if let Step::Vaults(step) = &mut step {
            step.vaults = vec![new_vault(&self.kit.names)];
        }
        let place = choices::add_step(steps, step);
        *self.wish = wish_for(&steps[place], self.path(place));
        Some(place)
    }

    fn show_body(&mut self, ui: &mut Ui, step: &mut Step, place: usize, cause: Option<&StepError>) {
        let path = self.path(place);
        if let Step::Plan(plan) = step {
            ui.horizontal(|ui| {
                if ui.button("✏ Draw the plan").clicked() {
                    *self.wish = Some(Wish::Plan(path));
                }
                let [rooms, links] = [(plan.rooms.len(), "room"), (plan.links.len(), "link")];
                ui.weak(format!(
                    "{}, {}",
                    counted(rooms.0, rooms.1),
                    counted(links.0, links.1)
                ));
            });
        }
        let advice = cause.map(|cause| &*cause.advice);
        if let Some(drawing) = show_drawings(ui, step, self.terrain, advice, self.kit) {
            *self.wish = Some(Wish::Drawing(path, drawing));
        }
        match parameters(step) {
            Some(parameters) => self
                .kit
                .form(ui, parameters, &[], cause.map(|it| it.parameter)),
            None => _ = ui.weak(describe(step)),
        }
        if let Step::Area(area) = step {
            self.area = Some(place);
            self.show(ui, &mut area.steps, None);
            self.area = None;
        }
    }
}

fn show_header(ui: &mut Ui, step: &Step, place: usize, count: usize) -> Option<Move> {
    from_the_right(ui, |ui| {
        let buttons = [
            ("🗑", "Remove", true, Move::Remove),
            ("⏷", "Run later", place + 1 < count, Move::Later),
            ("⏶", "Run earlier", place > 0, Move::Earlier),
        ];
        let mut clicked = None;
        for (symbol, tip, is_possible, action) in buttons {
            if ui
                .add_enabled_ui(is_possible, |ui| icon(ui, symbol, tip))
                .inner
            {
                clicked = Some(action);
            }
        }
        ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.strong(label(step.name())).on_hover_text(describe(step));
            ui.add(egui::Label::new(egui::RichText::new(gist(step)).weak()).truncate());
        });
        clicked
    })
}

/// What tells a step from others of its kind.
fn gist(step: &Step) -> String {
    match step {
        Step::Spawns(step) if !step.table.is_empty() => {
            let tags: Vec<_> = step.table.iter().map(|row| &*row.tag).collect();
            tags.join(", ")
        }
        Step::Spawns(Spawns { tag, .. }) | Step::TagRooms(TagRooms { tag, .. }) => tag.clone(),
        Step::Patches(Patches { kind, .. }) | Step::Cover(Cover { kind, .. }) => kind.clone(),
        Step::Furniture(step) => step
            .legend
            .values()
            .next()
            .map(palette::symbol_name)
            .unwrap_or_default(),
        _ => String::new(),
    }
}

/// A picture of each drawing of `step`, and for vaults and templates the buttons that add and remove
/// them. Gives the place of one that is to be painted.
pub(super) fn show_drawings(
    ui: &mut Ui,
    step: &mut Step,
    terrain: &[Terrain],
    failure: Option<&str>,
    kit: &Kit,
) -> Option<usize> {
    let names: Option<Vec<_>> =
        vaults_of(step).map(|it| it.0.iter().map(|it| it.name.clone()).collect());
    let (mut opened, mut removed) = (None, None);
    for place in 0..names.as_ref().map_or(1, Vec::len) {
        Sketch::of(step, place)?;
        ui.horizontal(|ui| {
            let (area, picture) =
                ui.allocate_exact_size(egui::vec2(84.0, 60.0), egui::Sense::click());
            let is_visible = ui.is_rect_visible(area);
            let fault = is_visible
                .then(|| Fault::find(step, place, terrain, failure))
                .flatten();
            if let Some(sketch) = Sketch::of(step, place).filter(|_| is_visible) {
                painter::paint_thumbnail(
                    &ui.painter_at(area.expand(2.0)),
                    area,
                    &sketch,
                    fault.as_ref(),
                    kit,
                );
            }
            let mut is_opened = picture
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked();
            ui.vertical(|ui| {
                if let Some(names) = &names {
                    ui.add(egui::Label::new(&names[place]).truncate());
                }
                ui.horizontal(|ui| {
                    is_opened |= ui.button("✏ Paint").clicked();
                    if names.is_some() && icon(ui, "🗑", "Remove") {
                        removed = Some(place);
                    }
                });
            });
            opened = opened.or(is_opened.then_some(place));
        });
    }
    let Some((vaults, subject)) = vaults_of(step) else {
        return opened;
    };
    let is_vault = subject == Subject::Vault;
    if ui
        .button(if is_vault {
            "➕ Add a vault"
        } else {
            "➕ Add a template"
        })
        .clicked()
    {
        vaults.push(if is_vault {
            new_vault(&kit.names)
        } else {
            new_template("new", &kit.names)
        });
        return Some(vaults.len() - 1);
    }
    let Some(gone) = removed.map(|place| vaults.remove(place).name) else {
        return opened;
    };
    if let Step::Plan(plan) = step
        && !plan.templates.iter().any(|it| it.name == gone)
    {
        plan.rooms
            .iter_mut()
            .for_each(|room| room.templates.retain(|it| *it != gone));
    }
    None
}
