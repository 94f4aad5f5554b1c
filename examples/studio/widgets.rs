//! The look, and the small widgets that several panels share.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Color32, Key, Modifiers, emath::Numeric};

pub const RED: Color32 = Color32::LIGHT_RED;
pub const YELLOW: Color32 = Color32::from_rgb(255, 200, 90);
pub const GREEN: Color32 = Color32::from_rgb(140, 220, 150);
pub const BLUE: Color32 = Color32::from_rgb(110, 175, 255);
/// Behind graphs, drawings and thumbnails.
pub const BOARD: Color32 = Color32::from_rgb(17, 18, 24);

pub fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    // There the browser zooms.
    context.options_mut(|options| options.zoom_with_keyboard = !cfg!(target_family = "wasm"));
    context.global_style_mut(|style| {
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
        style.spacing.interact_size.y = 20.0;
        style.spacing.text_edit_width = 150.0;
        style.spacing.combo_height = 420.0;
        style.interaction.selectable_labels = false;
        style.visuals.error_fg_color = RED;
        style.visuals.weak_text_color = Some(Color32::from_gray(140));
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(195);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(210);
    });
}

pub fn is_typing(ui: &egui::Ui) -> bool {
    ui.egui_wants_keyboard_input()
}

/// Whether the keys were pressed outside a text field.
pub fn shortcut(ui: &egui::Ui, modifiers: Modifiers, key: Key) -> bool {
    !is_typing(ui) && ui.input_mut(|input| input.consume_key(modifiers, key))
}

/// Whether the button was clicked, or its key was pressed.
pub fn button(ui: &mut egui::Ui, label: &str, key: Key, tip: &str) -> bool {
    let button = ui
        .button(label)
        .on_hover_text(format!("{tip} ({})", key.name()));
    button.clicked() || shortcut(ui, Modifiers::NONE, key)
}

/// A number that is dragged or typed into `range`. One that a file has outside it is left alone.
pub fn number<N: Numeric>(value: &mut N, range: RangeInclusive<N>) -> egui::DragValue<'_> {
    egui::DragValue::new(value)
        .range(range)
        .clamp_existing_to_range(false)
}

/// A field for a name that other things refer to. It returns a new name only if that `is_free`, so
/// that typing never merges two names on its way to a third.
pub fn name_field(ui: &mut egui::Ui, name: &str, is_free: impl Fn(&str) -> bool) -> Option<String> {
    let id = ui.next_auto_id().with("name");
    let is_focused = ui.memory(|memory| memory.has_focus(id));
    let typed = ui.data(|data| data.get_temp::<String>(id).filter(|_| is_focused));
    let mut typed = typed.unwrap_or_else(|| name.into());
    let is_new = |typed: &str| !typed.is_empty() && typed != name && is_free(typed);
    let is_refused = typed != name && !is_new(typed.trim()) && typed.trim() != name;
    let field = egui::TextEdit::singleline(&mut typed).id(id).char_limit(48);
    let field = ui.add(field.text_color_opt(is_refused.then_some(RED)));
    if is_refused && !typed.is_empty() {
        field.show_tooltip_text("This name is taken");
    }
    let new = Some(typed.trim().to_owned()).filter(|it| field.changed() && is_new(it));
    ui.data_mut(|data| data.insert_temp(id, typed));
    new
}

/// A label of fixed width, and `contents` beside it.
pub fn row<R>(
    ui: &mut egui::Ui,
    label: impl Into<egui::RichText>,
    tip: &str,
    contents: impl FnOnce(&mut egui::Ui) -> R,
) -> R {
    let row = ui.horizontal_top(|ui| {
        let size = egui::vec2(84.0, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(
            size,
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_size(size);
                let label = ui.label(label.into());
                if !tip.is_empty() {
                    label.on_hover_text(tip);
                }
            },
        );
        ui.vertical(|ui| ui.horizontal_wrapped(contents).inner)
            .inner
    });
    row.inner
}

pub fn from_the_right<R>(ui: &mut egui::Ui, contents: impl FnOnce(&mut egui::Ui) -> R) -> R {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), contents)
        .inner
}

/// A box round one thing in a list, in red if that is at fault.
pub fn card<R>(
    ui: &mut egui::Ui,
    is_at_fault: bool,
    contents: impl FnOnce(&mut egui::Ui) -> R,
) -> egui::InnerResponse<R> {
    let mut frame = egui::Frame::group(ui.style()).fill(Color32::from_gray(34));
    if is_at_fault {
        frame.stroke.color = RED;
    }
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    })
}

/// Whether a small button with an icon was clicked.
pub fn icon(ui: &mut egui::Ui, icon: &str, tip: &str) -> bool {
    ui.small_button(icon).on_hover_text(tip).clicked()
}

/// Text on a dark plate, legible over anything.
pub fn plate(
    painter: &egui::Painter,
    at: egui::Pos2,
    anchor: egui::Align2,
    text: String,
    color: Color32,
) {
    let text = painter.layout_no_wrap(text, egui::FontId::proportional(13.0), color);
    let area = anchor.anchor_size(at, text.size());
    painter.rect_filled(area.expand(3.0), 3.0, Color32::from_black_alpha(200));
    painter.galley(area.min, text, color);
}

/// The library's advice as it is shown: with a capital, and quotes for its backticks.
pub fn sentence(advice: &str) -> String {
    let mut quotes = ['“', '”'].into_iter().cycle();
    let quoted = advice.chars().take(600).map(|it| {
        if it == '`' {
            quotes.next().unwrap_or(it)
        } else {
            it
        }
    });
    let mut text: String = quoted.collect();
    if let Some(initial) = text.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    text
}
