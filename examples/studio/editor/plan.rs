//! Editing a plan: its graph above, and below whatever is selected in that.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{MAX_STEPS, Step, StepError},
    steps::*,
    *,
};
use bevy_egui::egui::{self, Key, Modifiers, Ui};

use super::{
    StepPath, Wish,
    board::{Board, Gesture, Scene, Selection},
    show_advice, show_title,
    steps::show_drawings,
};
use crate::{
    form::{Kit, parameters},
    model::{
        graph,
        names::{follow_renaming, new_template},
        work::{Places, Work},
    },
    widgets::{from_the_right, name_field, row, shortcut},
};

pub struct PlanEditor {
    pub(super) path: StepPath,
    board: Board,
    selection: Selection,
    /// The plan and the given places that the nodes were last arranged for, and how.
    arranged: Option<(Plan, Places, Places)>,
}

impl PlanEditor {
    pub(super) fn new(path: StepPath) -> Self {
        Self {
            path,
            board: Board::default(),
            selection: Selection::Plan,
            arranged: None,
        }
    }

    /// Also says whether it is to be closed.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        work: &mut Work,
        failure: Option<&StepError>,
        kit: &Kit,
    ) -> (Option<Wish>, bool) {
        let mut gesture = None;
        let heading = ui.horizontal(|ui| {
            let is_closed = show_title(ui, "⏴ Steps", "Plan");
            from_the_right(ui, |ui| gesture = self.show_buttons(ui, work));
            is_closed
        });
        let height = (ui.available_height() * 0.4).min(250.0);
        let details = egui::Panel::bottom("plan's details").exact_size(height);
        let details = details.frame(egui::Frame::NONE).show_inside(ui, |ui| {
            ui.add_space(6.0);
            let details = egui::ScrollArea::vertical().auto_shrink(false);
            details
                .show(ui, |ui| self.show_details(ui, work, failure, kit))
                .inner
        });
        self.show_graph(ui, work, gesture, failure, kit);
        (details.inner, heading.inner)
    }

    fn plan<'a>(&self, recipe: &'a mut Recipe) -> Option<&'a mut Plan> {
        match self.path.find(&mut recipe.steps)? {
            Step::Plan(plan) => Some(plan),
            _ => None,
        }
    }

    fn show_buttons(&mut self, ui: &mut Ui, work: &mut Work) -> Option<Gesture> {
        if ui
            .button("Tidy up")
            .on_hover_text("Arrange the graph afresh. The level stays.")
            .clicked()
        {
            (work.places, self.board) = default();
        }
        let can_remove = self.selection != Selection::Plan;
        let remove = ui.add_enabled(can_remove, egui::Button::new("🗑 Remove"));
        let add = ui
            .button("➕ Add a room")
            .on_hover_text("Linked to the selected room, or else the first");
        let has_key = [Key::Delete, Key::Backspace]
            .iter()
            .any(|&it| shortcut(ui, Modifiers::NONE, it));
        if remove.on_hover_text("What is selected (Delete)").clicked() || has_key {
            return Some(Gesture::Remove);
        }
        let from = match &self.selection {
            Selection::Node(name) => Some(name.clone()),
            _ => self
                .plan(&mut work.recipe)?
                .rooms
                .first()
                .map(|it| it.name.clone()),
        };
        add.clicked().then_some(Gesture::Add { from, at: None })
    }

    fn show_graph(
        &mut self,
        ui: &mut Ui,
        work: &mut Work,
        gesture: Option<Gesture>,
        failure: Option<&StepError>,
        kit: &Kit,
    ) -> Option<()> {
        let mut ends = graph::ends(&work.recipe);
        let plan = self.plan(&mut work.recipe)?;
        self.arranged
            .take_if(|(old, given, _)| (&*old, &*given) != (&*plan, &work.places));
        let arrange = || {
            (
                plan.clone(),
                work.places.clone(),
                graph::arranged(plan, &work.places),
            )
        };
        let places = &self.arranged.get_or_insert_with(arrange).2;
        let is_there = match &self.selection {
            Selection::Node(name) => places.contains_key(name),
            Selection::Link(place) => *place < plan.links.len(),
            Selection::Plan => true,
        };
        if !is_there {
            self.selection = Selection::Plan;
        }
        let advice = failure.map_or("", |it| &it.advice);
        let scene = Scene {
            plan,
            places,
            ends: &ends,
            advice,
            selection: &self.selection,
        };
        let gesture = self.board.show(ui, &scene).or(gesture)?;
        // From the first edit on, nodes stay where they are.
        if !matches!(gesture, Gesture::Select(_)) {
            work.places = places.clone();
        }
        match gesture {
            Gesture::Select(selection) => self.selection = selection,
            Gesture::Move(name, to) => {
                work.places.insert(name.clone(), to.into());
                self.selection = Selection::Node(name);
            }
            Gesture::Link(from, to) => {
                self.selection = Selection::Link(graph::link(plan, &from, &to))
            }
            Gesture::Add { from, at } => {
                let name = graph::add_room(plan, from.as_deref(), &kit.names);
                work.places.extend(at.map(|at| (name.clone(), at.into())));
                self.selection = Selection::Node(name);
            }
            Gesture::Remove => match std::mem::replace(&mut self.selection, Selection::Plan) {
                Selection::Link(place) => _ = plan.links.remove(place),
                Selection::Node(name) => {
                    graph::remove_node(plan, &name);
                    let is_gone = |end: &End| *end == End::room(&name);
                    if ends.iter().any(is_gone) {
                        ends.iter_mut()
                            .filter(|it| is_gone(it))
                            .for_each(|it| *it = End::Farthest);
                        graph::set_ends(&mut work.recipe, ends);
                    }
                }
                Selection::Plan => {}
            },
        }
        Some(())
    }

    fn show_details(
        &mut self,
        ui: &mut Ui,
        work: &mut Work,
        failure: Option<&StepError>,
        kit: &Kit,
    ) -> Option<Wish> {
        let culprit = failure.map(|it| it.parameter);
        let wish = match self.selection.clone() {
            Selection::Node(name) => self.show_node(ui, work, &name, kit),
            Selection::Link(place) => {
                let plan = self.plan(&mut work.recipe)?;
                // A link can name nothing outside its plan.
                let mut kit = kit.clone();
                (kit.names.rooms, kit.rooms_on_show) = (graph::labels(plan), default());
                let link = plan.links.get_mut(place)?;
                ui.horizontal(|ui| {
                    ui.strong("Link");
                    if ui
                        .button("Reverse")
                        .on_hover_text("A gate or secret door is where the link arrives")
                        .clicked()
                    {
                        std::mem::swap(&mut link.from, &mut link.to);
                    }
                });
                kit.form(ui, link, &[], None);
                None
            }
            Selection::Plan => {
                ui.strong("The whole plan");
                let Recipe { steps, terrain, .. } = &mut work.recipe;
                let step = self.path.find(steps)?;
                ui.columns(2, |columns| {
                    kit.form(&mut columns[0], parameters(step)?, &[], culprit);
                    let advice = failure.map(|it| &*it.advice);
                    columns[1]
                        .vertical(|ui| show_drawings(ui, step, terrain, advice, kit))
                        .inner
                })
            }
        };
        if let Some(failure) = failure {
            show_advice(ui, &failure.advice);
        }
        wish.map(|place| Wish::Drawing(self.path, place))
    }

    /// Gives the place of a template that is to be painted.
    fn show_node(&mut self, ui: &mut Ui, work: &mut Work, name: &str, kit: &Kit) -> Option<usize> {
        let plan = self.plan(&mut work.recipe)?;
        let Some(place) = plan.rooms.iter().position(|room| room.name == name) else {
            ui.strong(format!("Any room with the tag “{name}”"));
            ui.label(
                "For each link, the seed picks one of the rooms that the dotted lines lead to.",
            );
            return None;
        };
        let renamed = row(ui, egui::RichText::new("Room").strong(), "", |ui| {
            let renamed = name_field(ui, name, |it| !kit.names.has_room(it));
            if self.path.1.is_none() {
                show_ends(ui, &mut work.recipe, name);
            }
            renamed
        });
        let plan = self.plan(&mut work.recipe)?;
        let painted = row(
            ui,
            "Templates",
            "Drawings, of which the room is one",
            |ui| show_templates(ui, plan, place, kit),
        );
        let room = &mut plan.rooms[place];
        let is_drawn = !room.templates.is_empty();
        let skipped = ["name", "min_size", "max_size", "shape"];
        kit.form(ui, room, &skipped[..if is_drawn { 4 } else { 1 }], None);
        if let Some(new) = renamed {
            room.name = new.clone();
            follow_renaming(&mut work.recipe.steps, name, &new);
            if let Some((.., places)) = &self.arranged {
                work.places = places.clone();
            }
            let at = work.places.remove(name);
            work.places.extend(at.map(|at| (new.clone(), at)));
            self.selection = Selection::Node(new);
        }
        painted
    }
}

fn show_ends(ui: &mut Ui, recipe: &mut Recipe, room: &str) {
    let has_step = recipe.steps.iter().any(|it| matches!(it, Step::Ends(_)));
    let is_possible = has_step || recipe.steps.len() < MAX_STEPS;
    for (place, label) in ["Start here", "Goal here"].into_iter().enumerate() {
        let mut ends = graph::ends(recipe);
        let mut is_here = ends[place] == End::room(room);
        if ui
            .add_enabled(is_possible, egui::Checkbox::new(&mut is_here, label))
            .changed()
        {
            ends[place] = if is_here {
                End::room(room)
            } else {
                End::Farthest
            };
            graph::set_ends(recipe, ends);
        }
    }
}

/// Gives the place of one that is to be painted.
fn show_templates(ui: &mut Ui, plan: &mut Plan, room: usize, kit: &Kit) -> Option<usize> {
    let (room, mut painted) = (&mut plan.rooms[room], None);
    let before = room.templates.len();
    for (place, template) in plan.templates.iter().enumerate() {
        let mut is_used = room.templates.contains(&template.name);
        if ui
            .checkbox(&mut is_used, format!("{:.24}", template.name))
            .changed()
        {
            room.templates.retain(|it| *it != template.name);
            room.templates
                .extend(is_used.then(|| template.name.clone()));
        }
        if is_used && ui.small_button("✏").on_hover_text("Paint it").clicked() {
            painted = Some(place);
        }
    }
    if ui.button("➕ Paint a new one").clicked() {
        let template = new_template(&room.name, &kit.names);
        room.templates.push(template.name.clone());
        painted = Some(plan.templates.len());
        plan.templates.push(template);
    }
    // A drawn room takes no size or shape.
    if room.templates.len() > before {
        (room.min_size, room.max_size, room.shape) = default();
    }
    painted
}
