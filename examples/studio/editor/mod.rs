//! The left panel: the recipe's steps, or one step's plan or drawing in their place.

mod board;
mod painter;
mod palette;
mod plan;
mod steps;
mod terrain;

use bevy_dungeon_gen::prelude::dungeon_gen::{Error, Step, StepError};
use bevy_egui::egui;

use crate::{
    document::Document,
    form::Kit,
    model::drawing::Sketch,
    widgets::{self, RED},
};
use painter::Painter;
use plan::PlanEditor;

/// A step's place in the recipe, and in the area that is there if it is in one.
#[derive(Clone, Copy, PartialEq)]
struct StepPath(usize, Option<usize>);

impl StepPath {
    fn find(self, steps: &mut [Step]) -> Option<&mut Step> {
        match (steps.get_mut(self.0)?, self.1) {
            (Step::Area(area), Some(inner)) => area.steps.get_mut(inner),
            (step, None) => Some(step),
            _ => None,
        }
    }
}

/// What a panel asks to be opened.
enum Wish {
    Plan(StepPath),
    /// With its place among the step's vaults or templates.
    Drawing(StepPath, usize),
}

/// A painter may lie on top of a plan, to which closing it leads back.
#[derive(Default)]
pub struct Editor {
    plan: Option<PlanEditor>,
    painter: Option<Painter>,
    replacements: u32,
}

impl Editor {
    pub fn show(&mut self, ui: &mut egui::Ui, document: &mut Document, kit: &Kit) {
        self.close_what_is_gone(document);
        let failure = failure_in(&document.work.recipe.steps, document.error.as_ref());
        let failure_at =
            |path: StepPath| failure.as_ref().filter(|it| it.0 == path.0).map(|it| &it.1);
        let room = ui.available_width();
        let panel = match self.plan.is_some() || self.painter.is_some() {
            true => egui::Panel::left("editor")
                .default_size((room / 2.0).clamp(420.0, 560.0))
                .size_range(420.0..=room),
            false => egui::Panel::left("recipe")
                .default_size(330.0)
                .size_range(330.0..=room),
        };
        let wish = panel.show_inside(ui, |ui| {
            ui.add_space(6.0);
            if let Some(painter) = &mut self.painter {
                let back = if self.plan.is_some() {
                    "⏴ Plan"
                } else {
                    "⏴ Steps"
                };
                if painter.show(
                    ui,
                    back,
                    &mut document.work.recipe,
                    failure_at(painter.path),
                    kit,
                ) {
                    self.painter = None;
                }
                None
            } else if let Some(plan) = &mut self.plan {
                let (wish, is_closed) =
                    plan.show(ui, &mut document.work, failure_at(plan.path), kit);
                self.plan.take_if(|_| is_closed);
                wish
            } else {
                steps::show(ui, document, failure.as_ref(), kit)
            }
        });
        self.replacements = document.replacements;
        match wish.inner {
            Some(Wish::Plan(path)) => self.plan = Some(PlanEditor::new(path)),
            Some(Wish::Drawing(path, place)) => self.painter = Some(Painter::new(path, place)),
            None => {}
        }
    }

    /// Undo or another file may have taken away what is being edited.
    fn close_what_is_gone(&mut self, document: &mut Document) {
        let is_other_work = self.replacements != document.replacements;
        let steps = &mut document.work.recipe.steps;
        self.plan
            .take_if(|it| is_other_work || !matches!(it.path.find(steps), Some(Step::Plan(_))));
        self.painter.take_if(|it| {
            is_other_work
                || it
                    .path
                    .find(steps)
                    .and_then(|step| Sketch::of(step, it.place))
                    .is_none()
        });
    }
}

/// The place of the step that failed, and why it did.
fn failure_in(steps: &[Step], error: Option<&Error>) -> Option<(usize, StepError)> {
    let Error::Step {
        step,
        earlier,
        cause,
    } = error?
    else {
        return None;
    };
    let mut namesakes = (0..steps.len()).filter(|&place| steps[place].name() == step);
    Some((namesakes.nth(*earlier)?, cause.clone()))
}

/// The way back and the title of an editor. Says whether it is to be closed.
fn show_title(ui: &mut egui::Ui, back: &str, title: &str) -> bool {
    let is_closed = ui.button(back).clicked();
    ui.heading(title);
    is_closed
}

fn show_advice(ui: &mut egui::Ui, advice: &str) {
    let advice = egui::RichText::new(widgets::sentence(advice)).color(RED);
    ui.add(egui::Label::new(advice).wrap());
}
