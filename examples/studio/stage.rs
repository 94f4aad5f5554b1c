//! The right side: the level, a walk through it, a sheet of seeds, or the check.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_dungeon_gen::prelude::*;
use bevy_egui::egui::{self, Key, Modifiers, Ui};

use crate::{
    check::Check,
    document::Document,
    model::saving::Outcome,
    overlays::{Occasion, Overlays},
    sheet::Sheet,
    timeline::Timeline,
    view::View,
    walk::Walk,
    widgets::{self, RED, button, from_the_right, shortcut},
};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Level,
    Walk,
    Sheet,
    Check,
}

#[derive(SystemParam)]
pub struct Stage<'w, 's> {
    tab: Local<'s, Tab>,
    sheet: Local<'s, Sheet>,
    check: Local<'s, Check>,
    walk: Walk<'w, 's>,
    timeline: Timeline<'w, 's>,
    levels: Dungeons<'w, 's>,
    overlays: ResMut<'w, Overlays>,
    view: ResMut<'w, View>,
}

impl Stage<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        egui::Panel::top("tabs").show_inside(ui, |ui| {
            ui.add_space(4.0);
            ui.horizontal_wrapped(|ui| self.show_tabs(ui, document));
            if matches!(*self.tab, Tab::Level | Tab::Walk) {
                let occasion = self.occasion();
                ui.horizontal_wrapped(|ui| self.overlays.show_switches(ui, occasion));
            }
            ui.add_space(2.0);
        });
        let page = egui::CentralPanel::default();
        let work = &mut document.work;
        let picked = match *self.tab {
            Tab::Sheet => page.show_inside(ui, |ui| self.sheet.show(ui, work)).inner,
            Tab::Check => page.show_inside(ui, |ui| self.check.show(ui, work)).inner,
            Tab::Level | Tab::Walk => return self.show_level(ui, document),
        };
        if let Some(level) = picked {
            (work.seed, work.floor) = level;
            self.switch_to(Tab::Level);
        }
    }

    fn occasion(&self) -> Occasion {
        match *self.tab {
            Tab::Walk => Occasion::Walk,
            _ if self.timeline.is_open() => Occasion::Replay,
            _ => Occasion::Level,
        }
    }

    fn show_tabs(&mut self, ui: &mut Ui, document: &mut Document) {
        let tabs = [
            (Tab::Level, "Level", Key::Num1, "This seed's level"),
            (Tab::Walk, "Walk", Key::Num2, "Walk through it with a hero"),
            (
                Tab::Sheet,
                "Twelve seeds",
                Key::Num3,
                "See what else the recipe gives",
            ),
            (
                Tab::Check,
                "Check",
                Key::Num4,
                "Try many seeds for failures and spreads",
            ),
        ];
        for (tab, name, key, tip) in tabs {
            let label = ui.selectable_label(*self.tab == tab, egui::RichText::new(name).size(15.0));
            let label = label.on_hover_text(format!("{tip} ({})", key.name()));
            if label.clicked() || shortcut(ui, Modifiers::NONE, key) {
                self.switch_to(tab);
            }
        }
        if ui.available_size_before_wrap().x < 130.0 {
            ui.end_row();
        }
        from_the_right(ui, |ui| {
            let theme = &mut document.work.theme;
            let menu = egui::ComboBox::from_id_salt("theme").width(70.0);
            menu.selected_text(theme.name()).show_ui(ui, |ui| {
                for other in Theme::ALL {
                    ui.selectable_value(theme, other, other.name());
                }
            });
            if *self.tab == Tab::Level {
                self.view.fitted |= button(ui, "Fit", Key::F, "Show the whole level");
            }
        });
    }

    fn switch_to(&mut self, tab: Tab) {
        match std::mem::replace(&mut *self.tab, tab) {
            old if old == tab => return,
            Tab::Level => self.timeline.close(),
            Tab::Walk => {
                self.walk.stop();
                self.view.fitted = true;
            }
            Tab::Sheet => *self.sheet = Sheet::default(),
            Tab::Check => self.check.pause(),
        }
        if tab == Tab::Walk {
            self.view.close_in();
        }
    }

    fn show_level(&mut self, ui: &mut Ui, document: &mut Document) {
        let is_walking = *self.tab == Tab::Walk;
        egui::Panel::bottom("below the level").show_inside(ui, |ui| match is_walking {
            true => self.walk.show_bar(ui, &self.levels, &mut document.work),
            false => self.timeline.show(ui),
        });
        let canvas = ui.allocate_rect(
            ui.available_rect_before_wrap(),
            egui::Sense::click_and_drag(),
        );
        let occasion = self.occasion();
        if let Some(level) = self.levels.single() {
            // The camera follows the view only next frame, so the overlays go before it moves.
            self.overlays.paint(&canvas, &self.view, level, occasion);
            self.view.steer(&canvas, level);
        }
        if is_walking {
            self.walk
                .play(ui, &canvas, &mut self.view, &mut self.levels, document);
            if shortcut(ui, Modifiers::NONE, Key::Escape) {
                self.switch_to(Tab::Level);
            }
        }
        show_state(ui, canvas.rect, document, self.levels.single().is_some());
    }
}

/// Says, across the top of the level, that it is out of date and why.
fn show_state(ui: &mut Ui, canvas: egui::Rect, document: &Document, has_level: bool) {
    let is_pending = matches!(document.outcome, Outcome::Pending);
    // Most levels are there before anyone could read this.
    let is_slow = ui.animate_bool_with_time("slow level".into(), is_pending, 0.5) == 1.0;
    if document.error.is_none() && !is_slow {
        return;
    }
    ui.painter()
        .rect_filled(canvas, 0, egui::Color32::from_black_alpha(120));
    ui.scope_builder(egui::UiBuilder::new().max_rect(canvas.shrink(12.0)), |ui| {
        egui::Frame::popup(ui.style())
            .inner_margin(10.0)
            .show(ui, |ui| {
                match document.error.as_ref().filter(|_| !is_slow) {
                    None => _ = ui.strong("Making the level…"),
                    Some(error) => {
                        let older = if has_level {
                            " The one below is older."
                        } else {
                            ""
                        };
                        ui.strong(format!("This recipe gives no level.{older}"));
                        ui.colored_label(RED, widgets::sentence(&error.to_string()));
                    }
                }
            });
    });
}
