//! Editors and help for a step's parameters. Both come from reflection, so a new step needs no
//! code here.

use std::any::Any;

use bevy::{
    prelude::*,
    reflect::{TypeRegistry, Typed, enums::Enum},
};
use bevy_dungeon_gen::prelude::{
    dungeon_gen::Step,
    steps::{self, Amount, Vault},
};
use bevy_egui::egui;
use bevy_inspector_egui::{
    DefaultInspectorConfigPlugin,
    inspector_options::{
        InspectorOptions, ReflectInspectorOptions, Target,
        std_options::{NumberDisplay, NumberOptions},
    },
    reflect_inspector::{Context, InspectorUi},
};

use crate::vaults;

pub fn plugin(app: &mut App) {
    app.add_plugins(DefaultInspectorConfigPlugin);

    // Useful densities are far below the inspector's usual step of 0.1.
    let mut options = InspectorOptions::new();
    let amount = Amount::Density(0.0);
    let density = Target::VariantField {
        variant_index: amount.variant_index(),
        field_index: 0,
    };
    options.insert(
        density,
        NumberOptions::<f32>::between(0.0, 1.0).with_speed(0.0002),
    );
    let mut types = app.world().resource::<AppTypeRegistry>().write();
    if let Some(amount) = types.get_mut(amount.type_id()) {
        amount.insert(ReflectInspectorOptions(options));
    }
}

/// One row for each parameter of `step`, with the `culprit` of an error in red.
pub fn show(
    ui: &mut egui::Ui,
    id: egui::Id,
    step: &mut Step,
    culprit: Option<&str>,
    types: &TypeRegistry,
) -> Option<()> {
    if let Step::Vaults(step) = step {
        vaults::show(ui, &mut step.vaults);
    }
    if let Step::Plan(step) = step {
        vaults::show(ui, &mut step.templates);
    }
    if let Step::Drawing(steps::Drawing { drawing, .. })
    | Step::Imitate(steps::Imitate { drawing, .. })
    | Step::Furniture(steps::Furniture { drawing, .. }) = step
    {
        let drawing = egui::TextEdit::multiline(drawing).font(egui::TextStyle::Monospace);
        ui.add(drawing.desired_width(f32::INFINITY));
    }
    let parameters = step.field_at_mut(0)?.reflect_mut().as_struct().ok()?;
    let fields = parameters.get_represented_struct_info()?;
    // Every fraction that a step takes is a share.
    let mut share = NumberOptions::<f32>::between(0.0, 1.0);
    share.display = NumberDisplay::Slider;

    let mut context = Context::default();
    let mut inspector = InspectorUi::new_no_short_circuit(types, &mut context);
    egui::Grid::new(id).min_col_width(90.0).show(ui, |ui| {
        for (place, field) in fields.iter().enumerate() {
            if field.is::<Vec<Vault>>() || field.name() == "drawing" {
                continue;
            }
            let mut name = egui::RichText::new(field.name());
            if culprit == Some(field.name()) {
                name = name.color(ui.visuals().error_fg_color);
            }
            ui.label(name).on_hover_text(summary(field.docs()));
            let options: &dyn Any = if field.is::<f32>() { &share } else { &() };
            if let Some(value) = parameters.field_at_mut(place) {
                inspector.ui_for_reflect_with_options(value, ui, id.with(place), options);
            }
            ui.end_row();
        }
    });
    Some(())
}

/// What the step does.
pub fn describe(step: &Step) -> String {
    summary(match step.field_at(0) {
        Some(parameters) => parameters
            .get_represented_type_info()
            .and_then(|it| it.docs()),
        None => (Step::type_info().as_enum().ok())
            .and_then(|steps| steps.variant(step.variant_name())?.docs()),
    })
}

/// The first paragraph of a doc comment, as plain text.
fn summary(docs: Option<&str>) -> String {
    let lines = docs.unwrap_or_default().lines().map(str::trim);
    let paragraph: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    paragraph.join(" ").replace(['[', ']', '`', '*'], "")
}
