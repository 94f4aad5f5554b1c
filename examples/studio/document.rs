//! The work, its history, and what the plugin has made of it.

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{dungeon_gen::Error, *};
use bevy_egui::egui;

use crate::{
    model::{
        history::History,
        saving::{Notice, Outcome},
        work::Work,
    },
    overlays::Overlays,
    widgets::{GREEN, RED, YELLOW},
};

/// How long good news stays. Bad news stays until the level has been changed too.
const NOTICE_SECONDS: f64 = 6.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, ask_for_level)
        .add_observer(note_level)
        .add_observer(note_failure);
}

#[derive(Resource)]
pub struct Document {
    pub work: Work,
    pub history: History,
    pub outcome: Outcome,
    /// Why the level on show is an older one. It stays while the next is tried, so as not to flicker.
    pub error: Option<Error>,
    /// The names and tags in the level on show, some of which no recipe spells out.
    pub rooms_on_show: Arc<BTreeSet<String>>,
    /// How often other work has taken this one's place.
    pub replacements: u32,
    notice: Option<ShownNotice>,
    /// When the mouse button that was down in the last frame was pressed.
    drag: Option<u64>,
}

struct ShownNotice {
    notice: Notice,
    since: Option<f64>,
    /// Whether the level has been changed since.
    is_overtaken: bool,
}

impl Document {
    pub fn new(work: Work) -> Self {
        Self {
            history: History::new(work.clone()),
            work,
            outcome: Outcome::Pending,
            error: None,
            rooms_on_show: default(),
            replacements: 0,
            notice: None,
            drag: None,
        }
    }

    /// Begins other work. The old one stays in the history, and among the recent.
    pub fn replace(&mut self, work: Work) {
        self.work = work;
        self.replacements += 1;
    }

    pub fn tell(&mut self, notice: Notice) {
        let (Notice::Done(text) | Notice::Warning(text) | Notice::Failure(text)) = &notice;
        info!("{text}");
        self.notice = Some(ShownNotice {
            notice,
            since: None,
            is_overtaken: false,
        });
    }

    /// Call this once the panels have made their edits.
    pub fn end_frame(&mut self, ui: &egui::Ui, asked: &Dungeon) {
        let drag = ui.input(|input| input.pointer.press_start_time().map(f64::to_bits));
        let typing = ui.memory(|memory| memory.focused()).map(|id| id.value());
        // The frame in which the button is let go is still part of the drag.
        let drag = drag.or(std::mem::replace(&mut self.drag, drag));
        self.history.note(&self.work, drag.or(typing));
        if !self.work.is(asked) {
            self.outcome = Outcome::Pending;
            self.notice.iter_mut().for_each(|it| it.is_overtaken = true);
        }
    }

    pub fn show_notice(&mut self, ui: &egui::Ui) {
        let Some(ShownNotice {
            notice,
            since,
            is_overtaken,
        }) = &mut self.notice
        else {
            return;
        };
        let now = ui.input(|input| input.time);
        let is_old = now - *since.get_or_insert(now) > NOTICE_SECONDS;
        let (text, color, mut is_over) = match notice {
            Notice::Done(text) => (text, GREEN, is_old),
            Notice::Warning(text) => (text, YELLOW, is_old && *is_overtaken),
            Notice::Failure(text) => (text, RED, is_old && *is_overtaken),
        };
        // An area remembers its size, so each text gets its own.
        let area = egui::Area::new(egui::Id::new(("notice", &text))).fade_in(false);
        let area = area.anchor(egui::Align2::RIGHT_BOTTOM, [-12.0, -76.0]);
        area.default_width(420.0).show(ui, |ui| {
            let frame = egui::Frame::popup(ui.style()).inner_margin(10.0);
            frame.stroke((1.0, color)).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    is_over |= ui.small_button("🗙").on_hover_text("Close").clicked();
                    let text = egui::RichText::new(format!("{text:.600}")).color(color);
                    ui.add(egui::Label::new(text).wrap());
                });
            });
        });
        self.notice.take_if(|_| is_over);
    }
}

/// In `Update`, so that the plugin drops an older request before that can be taken for this one.
fn ask_for_level(
    mut document: ResMut<Document>,
    root: Single<(Entity, &mut Dungeon, &mut DungeonTheme)>,
    mut commands: Commands,
) {
    let (entity, mut dungeon, mut theme) = root.into_inner();
    theme.set_if_neq(DungeonTheme(document.work.theme));
    if !document.work.is(&dungeon) {
        *dungeon = document.work.dungeon();
        document.outcome = Outcome::Pending;
        // Each floor is shown as it is generated, not as one that a player has climbed to.
        commands.trigger(Restart { entity });
    }
}

fn note_level(
    ready: On<DungeonReady>,
    levels: Dungeons,
    mut document: ResMut<Document>,
    mut overlays: ResMut<Overlays>,
) {
    let Some(level) = levels.get(ready.entity) else {
        return;
    };
    let map = Arc::new(level.map().clone());
    let labels = map
        .rooms()
        .iter()
        .flat_map(|room| room.name.iter().chain(&room.tags));
    document.rooms_on_show = Arc::new(labels.cloned().collect());
    overlays.start_survey(map.clone());
    (document.outcome, document.error) = (Outcome::Made(map), None);
}

fn note_failure(failed: On<DungeonFailed>, mut document: ResMut<Document>) {
    if let DungeonError::Map(error) = &failed.error {
        (document.outcome, document.error) = (Outcome::Failed, Some(error.clone()));
    }
}
