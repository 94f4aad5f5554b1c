//! What `dungeon-gen check` reports, for the recipe as it is edited.

use bevy::log::info;
use bevy_dungeon_gen::prelude::dungeon_gen::report::{Cause, Report, Spread};
use bevy_egui::egui::{self, Color32, RichText, Ui, vec2};

use crate::{
    background::Background,
    model::{
        trials::Job,
        words::{counted, words},
        work::Work,
    },
    widgets::{BLUE, GREEN, RED, YELLOW, card, from_the_right, number, sentence},
};

pub struct Check {
    seeds: u32,
    floors: u32,
    background: Background,
    report: Report,
}

impl Default for Check {
    /// As the command's.
    fn default() -> Self {
        Self {
            seeds: 1000,
            floors: 1,
            background: Background::default(),
            report: Report::default(),
        }
    }
}

impl Check {
    /// Stops the work if it is unfinished. A finished report is kept.
    pub fn pause(&mut self) {
        if self.tried() < self.maps() {
            self.background = Background::default();
        }
    }

    fn maps(&self) -> u64 {
        u64::from(self.seeds) * u64::from(self.floors)
    }

    fn tried(&self) -> u64 {
        self.report.made() + self.report.failed()
    }

    /// Gives the seed and floor of a failure that was clicked.
    pub fn show(&mut self, ui: &mut Ui, work: &Work) -> Option<(u64, u32)> {
        ui.horizontal(|ui| {
            ui.label("Try");
            ui.add(
                number(&mut self.seeds, 1..=100_000)
                    .speed(5.0)
                    .update_while_editing(false),
            );
            ui.label("seeds from 0, and of each");
            ui.add(
                number(&mut self.floors, 1..=100)
                    .speed(0.05)
                    .update_while_editing(false),
            );
            ui.label(if self.floors == 1 { "floor" } else { "floors" });
        });
        self.advance(ui, work);
        ui.add_space(6.0);
        self.show_verdict(ui);
        ui.add_space(6.0);
        let mut clicked = None;
        egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            for cause in self.report.causes() {
                clicked = card(ui, true, |ui| show_cause(ui, cause)).inner.or(clicked);
            }
            ui.add_space(6.0);
            show_spreads(ui, &self.report.spreads());
        });
        clicked
    }

    fn advance(&mut self, ui: &mut Ui, work: &Work) {
        let job = Job {
            recipe: work.recipe.clone(),
            first_seed: 0,
            seeds: self.seeds,
            floors: 0..=self.floors - 1,
            theme: None,
        };
        if self.background.follow(ui, job) {
            self.report = Report::new(&work.recipe);
        }
        for trial in self.background.finished(ui) {
            self.report.note(trial.seed, trial.floor, trial.outcome);
            if self.tried() == self.maps() {
                info!(
                    "{} maps made, {} failed",
                    self.report.made(),
                    self.report.failed()
                );
            }
        }
    }

    fn show_verdict(&self, ui: &mut Ui) {
        let (tried, failed) = (self.tried(), self.report.failed());
        let maps = counted(tried as usize, "map");
        let (text, color) = match (failed, tried < self.maps()) {
            (0, true) => (
                format!("{maps} so far, and no failure"),
                ui.visuals().text_color(),
            ),
            (0, false) => (format!("{maps} made, and none failed"), GREEN),
            _ => (format!("{failed} of {maps} failed"), RED),
        };
        ui.heading(RichText::new(text).color(color));
        let bar = egui::ProgressBar::new(tried as f32 / self.maps() as f32);
        ui.add(bar.desired_height(4.0));
    }
}

fn show_cause(ui: &mut Ui, cause: &Cause) -> Option<(u64, u32)> {
    let text = format!("{} failed. {}", cause.count, sentence(&cause.error));
    ui.add(egui::Label::new(RichText::new(text).color(RED)).wrap());
    let examples = ui.horizontal_wrapped(|ui| {
        ui.label("Open");
        let mut clicked = None;
        for &(seed, floor) in &cause.examples {
            let label = match floor {
                0 => format!("seed {seed}"),
                _ => format!("seed {seed}, floor {floor}"),
            };
            if ui.button(label).clicked() {
                clicked = Some((seed, floor));
            }
        }
        clicked
    });
    examples.inner
}

fn show_spreads(ui: &mut Ui, spreads: &[Spread]) {
    if spreads.is_empty() {
        return;
    }
    let figure = |ui: &mut Ui, text: RichText| {
        ui.allocate_ui(vec2(52.0, 20.0), |ui| {
            from_the_right(ui, |ui| ui.label(text))
        });
    };
    let width = (ui.available_width() - 460.0).clamp(60.0, 360.0);
    egui::Grid::new("spreads")
        .striped(true)
        .spacing([10.0, 6.0])
        .show(ui, |ui| {
            ui.label("");
            for heading in Spread::HEADINGS {
                figure(ui, RichText::new(words(heading)).weak());
            }
            ui.weak("From 0 to the most");
            ui.end_row();
            for spread in spreads {
                match spread.is_tag {
                    true => ui.label(format!("     {:.24}", spread.name)),
                    false => ui.strong(words(spread.name)),
                };
                for value in spread.values {
                    figure(ui, value.to_string().into());
                }
                match spread.is_never_placed() {
                    true => _ = ui.colored_label(YELLOW, "never placed"),
                    false => show_box(ui, width, spread.values),
                }
                ui.end_row();
            }
        });
}

/// A line from the least to the most, a box round nine maps in ten, and a tick at the median.
fn show_box(ui: &mut Ui, width: f32, values: [usize; 5]) {
    let (area, _) = ui.allocate_exact_size(vec2(width, 14.0), egui::Sense::hover());
    let x = |value| area.left() + (width - 2.0) * value as f32 / values[4].max(1) as f32;
    let [least, low, median, high, most] = values.map(x);
    let painter = ui.painter();
    painter.hline(
        area.x_range(),
        area.center().y,
        (1.0, Color32::from_gray(55)),
    );
    painter.hline(least..=most, area.center().y, (2.0, BLUE));
    let usual = egui::Rect::from_x_y_ranges(low..=high, area.shrink(2.0).y_range());
    painter.rect_filled(usual, 2, Color32::from_rgb(60, 110, 175));
    painter.vline(median, area.y_range(), (2.0, Color32::WHITE));
}
