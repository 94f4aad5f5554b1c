//! Twelve seeds side by side.

use bevy_dungeon_gen::prelude::dungeon_gen::report::Figures;
use bevy_egui::egui::{self, Align2, Color32, FontId, Key, Rect, StrokeKind, Ui, vec2};

use crate::{
    background::Background,
    model::{
        trials::{Job, Trial},
        words::counted,
        work::Work,
    },
    widgets::{BLUE, BOARD, RED, button, sentence},
};

const SEEDS: u32 = 12;
/// The height of the text under each level.
const CAPTION: f32 = 22.0;

#[derive(Default)]
pub struct Sheet {
    /// The first seed, and the work's seed when that was chosen.
    first: Option<(u64, u64)>,
    background: Background,
    /// Those of an older recipe stay until they are replaced, so that tuning does not flicker.
    cells: Vec<Cell>,
    fresh: usize,
}

struct Cell {
    seed: u64,
    outcome: Result<Figures, String>,
    picture: Option<egui::TextureHandle>,
}

impl Sheet {
    /// Gives the seed and floor of a level that was clicked.
    pub fn show(&mut self, ui: &mut Ui, work: &Work) -> Option<(u64, u32)> {
        let first = self.first.filter(|it| it.1 == work.seed);
        let mut first = first.map_or(work.seed, |it| it.0);
        ui.horizontal(|ui| {
            if button(ui, "⏴ Earlier", Key::ArrowLeft, "The twelve seeds before") {
                first = first.saturating_sub(SEEDS.into());
            }
            if button(ui, "Later ⏵", Key::ArrowRight, "The twelve seeds after") {
                first = first.wrapping_add(SEEDS.into());
            }
            ui.weak("Click a level to open it.");
        });
        self.first = Some((first, work.seed));
        let job = Job {
            recipe: work.recipe.clone(),
            first_seed: first,
            seeds: SEEDS,
            floors: work.floor..=work.floor,
            theme: Some(work.theme),
        };
        if self.background.follow(ui, job) {
            self.fresh = 0;
        }
        for trial in self.background.finished(ui) {
            self.note(ui, trial);
        }

        let (room, size) = (ui.available_rect_before_wrap(), work.recipe.size.as_vec2());
        let cell = |columns: u32| room.size() / vec2(columns as f32, (SEEDS / columns) as f32);
        let scale = |columns: &u32| {
            ((cell(*columns) - vec2(0.0, CAPTION)) / vec2(size.x, size.y)).min_elem()
        };
        let columns = [2, 3, 4, 6]
            .into_iter()
            .max_by(|a, b| scale(a).total_cmp(&scale(b)))?;
        let mut clicked = None;
        for place in 0..SEEDS {
            let corner =
                room.min + cell(columns) * vec2((place % columns) as f32, (place / columns) as f32);
            let area = Rect::from_min_size(corner, cell(columns)).shrink(3.0);
            ui.painter().rect_filled(area, 4, BOARD);
            let is_fresh = (place as usize) < self.fresh;
            if let Some(cell) = self.cells.get(place as usize)
                && cell.show(ui, area, cell.seed == work.seed, is_fresh)
            {
                clicked = Some((cell.seed, work.floor));
            }
        }
        clicked
    }

    fn note(&mut self, ui: &Ui, trial: Trial) {
        let picture = trial.thumbnail.map(|thumbnail| {
            let image = egui::ColorImage::from_rgb(thumbnail.size, thumbnail.pixels.as_flattened());
            let options = egui::TextureOptions {
                minification: egui::TextureFilter::Linear,
                ..egui::TextureOptions::NEAREST
            };
            ui.load_texture("seed", image, options)
        });
        let cell = Cell {
            seed: trial.seed,
            outcome: trial.outcome,
            picture,
        };
        match self.cells.get_mut(self.fresh) {
            Some(old) => *old = cell,
            None => self.cells.push(cell),
        }
        self.fresh += 1;
    }
}

impl Cell {
    /// Says whether it was clicked.
    fn show(&self, ui: &mut Ui, area: Rect, is_current: bool, is_fresh: bool) -> bool {
        let response = ui.allocate_rect(area, egui::Sense::click());
        let mut painter = ui.painter_at(area);
        painter.set_opacity(if is_fresh { 1.0 } else { 0.35 });
        let inside = area.shrink(5.0).with_max_y(area.max.y - CAPTION);
        if let Some(picture) = &self.picture {
            let size = picture.size_vec2() * (inside.size() / picture.size_vec2()).min_elem();
            let all = Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::ONE);
            painter.image(
                picture.id(),
                Rect::from_center_size(inside.center(), size),
                all,
                Color32::WHITE,
            );
        }
        let font = FontId::proportional(12.0);
        let corner = area.left_bottom() + vec2(6.0, -5.0);
        let seed = painter.text(
            corner,
            Align2::LEFT_BOTTOM,
            format!("Seed {}", self.seed),
            font.clone(),
            Color32::WHITE,
        );
        match &self.outcome {
            Ok(figures) => {
                let text = format!(
                    "{}, {}",
                    counted(figures.route, "step"),
                    counted(figures.rooms, "room")
                );
                painter.text(
                    seed.right_bottom() + vec2(8.0, 0.0),
                    Align2::LEFT_BOTTOM,
                    text,
                    font,
                    Color32::GRAY,
                );
            }
            Err(error) => {
                let text = painter.layout(sentence(error), font, RED, inside.width());
                painter.with_clip_rect(inside).galley(inside.min, text, RED);
            }
        }
        if is_current || response.hovered() {
            let color = if is_current { BLUE } else { Color32::WHITE };
            painter.rect_stroke(area, 4, (1.5, color), StrokeKind::Inside);
        }
        response
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .clicked()
    }
}
