//! The bottom bar, which plays and scrubs through how the level was made.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_dungeon_gen::prelude::{dungeon_gen::Stage, *};
use bevy_egui::egui::{self, Key};

use crate::{model::words::label, widgets::button};

type Root = (
    Entity,
    Option<&'static mut DungeonReplay>,
    Option<&'static DungeonPlayback>,
);

#[derive(SystemParam)]
pub struct Timeline<'w, 's> {
    root: Single<'w, 's, Root, With<Dungeon>>,
    commands: Commands<'w, 's>,
}

impl Timeline<'_, '_> {
    pub fn is_open(&self) -> bool {
        self.root.1.is_some()
    }

    pub fn close(&mut self) {
        self.commands.entity(self.root.0).remove::<DungeonReplay>();
    }

    pub fn show(&mut self, ui: &mut egui::Ui) {
        let (root, replay, playback) = &mut *self.root;
        let mut root = self.commands.entity(*root);
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            let Some(replay) = replay else {
                if button(ui, "▶ Replay", Key::Space, "Watch the level being made") {
                    root.insert(DungeonReplay {
                        keep_open: true,
                        ..default()
                    });
                }
                ui.weak("Drag to pan, scroll to zoom. Hover over a name for help.");
                return;
            };
            let last = playback.map_or(0, |playback| playback.replay().frame_count() - 1);
            let action = if replay.paused {
                "▶ Play"
            } else {
                "⏸ Pause"
            };
            if button(ui, action, Key::Space, "Play or pause") {
                replay.paused = !replay.paused;
                if !replay.paused && replay.frame >= last {
                    replay.frame = 0;
                }
            }
            for (arrow, key, by) in [("⏴", Key::ArrowLeft, -1), ("⏵", Key::ArrowRight, 1)] {
                if button(ui, arrow, key, "One frame") {
                    (replay.frame, replay.paused) = (replay.frame.saturating_add_signed(by), true);
                }
            }
            let speed = egui::DragValue::new(&mut replay.speed).range(0.1..=20.0);
            ui.add(speed.speed(0.02).max_decimals(1).prefix("speed "));
            if button(ui, "Close", Key::Escape, "Back to the finished level") {
                root.remove::<DungeonReplay>();
            }
            ui.weak(format!("frame {} of {last}", replay.frame.min(last)));
        });
        if let (Some(replay), Some(playback)) = (replay, playback) {
            show_scrubber(ui, replay, playback.replay().stages());
        }
        ui.add_space(2.0);
    }
}

/// A slider on which every step has the same width, since one may have most of the frames.
fn show_scrubber(ui: &mut egui::Ui, replay: &mut DungeonReplay, stages: &[Stage]) {
    let last = stages.len() - 1;
    let current = stages
        .partition_point(|it| it.frames.end <= replay.frame)
        .min(last);
    let frames = &stages[current].frames;
    let mut at = current as f64 + (replay.frame - frames.start + 1) as f64 / frames.len() as f64;

    ui.spacing_mut().slider_width = ui.available_width();
    let slider = egui::Slider::new(&mut at, 0.0..=stages.len() as f64);
    let slider = slider
        .clamping(egui::SliderClamping::Edits)
        .smart_aim(false);
    if ui
        .add(slider.show_value(false).trailing_fill(true))
        .changed()
    {
        let stage = (at as usize).min(last);
        let frames = &stages[stage].frames;
        let frame = frames.start + ((at - stage as f64) * frames.len() as f64) as usize;
        (replay.frame, replay.paused) = (frame.min(frames.end - 1), true);
    }
    ui.columns(stages.len(), |columns| {
        for (place, (ui, stage)) in columns.iter_mut().zip(stages).enumerate() {
            let name = egui::Button::selectable(place == current, label(&stage.name)).truncate();
            if ui
                .add(name)
                .on_hover_text("Show the result of this step")
                .clicked()
            {
                (replay.frame, replay.paused) = (stage.frames.end - 1, true);
            }
        }
    });
}
