//! The route, distances, regions and spawn points, drawn over the level.

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_dungeon_gen::prelude::{
    query::{RegionKind, Regions},
    *,
};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, ecolor::Hsva};

use crate::view::View;

/// The longest side of a texture that WebGL2 is sure to take.
const MAX_TEXTURE_SIDE: u32 = 2048;
/// Below this many points a tile, marks and links would only hide the level.
const MIN_DETAILED_TILE: f32 = 3.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(Overlays {
        route: true,
        spawns: true,
        ..default()
    })
    .add_observer(start_survey);
}

#[derive(Resource, Default)]
pub struct Overlays {
    route: bool,
    spawns: bool,
    tint: Option<Tint>,
    surveying: Option<Task<Survey>>,
    survey: Option<Survey>,
    texture: Option<(Tint, egui::TextureHandle)>,
}

/// What the floor is coloured by.
#[derive(Clone, Copy, PartialEq)]
enum Tint {
    Distance,
    Regions,
}

/// The answers to the queries, for one level.
struct Survey {
    route: Vec<IVec2>,
    from_start: DistanceField,
    regions: Regions,
}

/// In the background, so that a huge level does not freeze the window.
fn start_survey(ready: On<DungeonReady>, levels: Dungeons, mut overlays: ResMut<Overlays>) {
    let Some(level) = levels.get(ready.entity) else {
        return;
    };
    let map = level.map().clone();
    (overlays.survey, overlays.texture) = (None, None);
    overlays.surveying = Some(AsyncComputeTaskPool::get().spawn(async move {
        let mut from_start = DistanceField::default();
        from_start
            .compute(&map, [map.start()], |_, tile| tile.is_walkable())
            .expect("a map starts on floor");
        Survey {
            route: map.route().unwrap_or_default(),
            from_start,
            regions: map.regions(),
        }
    }));
}

impl Overlays {
    pub fn show_switches(&mut self, ui: &mut egui::Ui) {
        ui.separator();
        let route = ui.checkbox(&mut self.route, "Route");
        route.on_hover_text("From start to goal, fetching the keys");
        ui.checkbox(&mut self.spawns, "Spawn points");
        for (tint, name, tip) in [
            (
                Tint::Distance,
                "Distance",
                "Steps from the start, from red to violet",
            ),
            (
                Tint::Regions,
                "Regions",
                "Rooms, chambers and corridors, and which adjoin",
            ),
        ] {
            let mut on = self.tint == Some(tint);
            if ui.checkbox(&mut on, name).on_hover_text(tip).changed() {
                self.tint = on.then_some(tint);
            }
        }
    }

    pub fn paint(&mut self, canvas: &egui::Response, view: &View, level: Level) {
        if let Some(survey) = self.surveying.as_mut().and_then(check_ready) {
            (self.survey, self.surveying) = (Some(survey), None);
        }
        let Some(survey) = &self.survey else { return };
        let painter = canvas
            .ctx
            .layer_painter(canvas.layer_id)
            .with_clip_rect(canvas.rect);
        let pen = Pen {
            painter,
            view,
            level,
            tile: level.tile_size().x * view.zoom,
        };

        if let Some(tint) = self.tint {
            self.texture.take_if(|(made_for, _)| *made_for != tint);
            let (_, texture) = self.texture.get_or_insert_with(|| {
                let image = survey.picture(tint, level.size());
                (
                    tint,
                    canvas
                        .ctx
                        .load_texture("tint", image, egui::TextureOptions::NEAREST),
                )
            });
            pen.cover(texture);
        }
        let detailed = pen.tile >= MIN_DETAILED_TILE;
        if self.tint == Some(Tint::Regions) && detailed {
            pen.links(&survey.regions);
        }
        if self.route {
            pen.route(&survey.route);
            pen.stops();
        }
        if self.spawns && detailed {
            pen.spawns();
        }
        let hovered = canvas
            .hover_pos()
            .and_then(|at| level.world_to_tile(view.to_world(at)));
        let text = hovered.map_or_else(|| survey.totals(&level), |pos| survey.about(&level, pos));
        pen.label(
            canvas.rect.left_bottom() + egui::vec2(8.0, -8.0),
            Align2::LEFT_BOTTOM,
            text,
            Color32::WHITE,
        );
    }
}

impl Survey {
    fn picture(&self, tint: Tint, size: UVec2) -> egui::ColorImage {
        let farthest = self.from_start.reached().next_back();
        let farthest = farthest
            .and_then(|pos| self.from_start.get(pos))
            .unwrap_or(1);
        let color = |pos| {
            Some(match tint {
                Tint::Distance => rainbow(0.8 * self.from_start.get(pos)? as f32 / farthest as f32),
                Tint::Regions => match self.regions.at(pos)? {
                    region if self.regions[region].kind == RegionKind::Corridor => Color32::GRAY,
                    region => distinct(region),
                },
            })
        };
        let pixels = size.min(UVec2::splat(MAX_TEXTURE_SIDE));
        let top_down = (0..pixels.y)
            .rev()
            .flat_map(|y| (0..pixels.x).map(move |x| uvec2(x, y)));
        let colors = top_down.map(|pixel| color((pixel * size / pixels).as_ivec2()));
        let colors = colors.map(|color| color.unwrap_or(Color32::TRANSPARENT));
        egui::ColorImage::new(
            pixels.to_array().map(|side| side as usize),
            colors.collect(),
        )
    }

    fn totals(&self, map: &Map) -> String {
        format!(
            "steps to the goal: {}  ·  walkable tiles: {}  ·  rooms: {}  ·  spawn points: {}",
            self.route.len() - 1,
            self.from_start.reached().len(),
            map.rooms().len(),
            map.spawns().len(),
        )
    }

    fn about(&self, map: &Map, pos: IVec2) -> String {
        let tile = map.get(pos).unwrap_or_default();
        let mut text = format!("({}, {})  {tile:?}", pos.x, pos.y);
        if let (Some(steps), Some(region)) = (self.from_start.get(pos), self.regions.at(pos)) {
            let query::Region { kind, area, .. } = self.regions[region];
            text += &format!("  ·  {steps} steps from the start  ·  {kind:?} of {area} tiles");
        }
        if let Some(spawn) = map.spawns().iter().find(|spawn| spawn.pos == pos) {
            text += &format!("  ·  {}", spawn.tag);
        }
        text
    }
}

/// Draws on the screen by tile positions.
struct Pen<'a> {
    painter: Painter,
    view: &'a View,
    level: Level<'a>,
    /// The side of a tile, in points.
    tile: f32,
}

impl Pen<'_> {
    fn at(&self, pos: IVec2) -> Pos2 {
        self.view.to_screen(self.level.tile_to_world(pos))
    }

    fn shows(&self, at: Pos2) -> bool {
        self.painter
            .clip_rect()
            .expand(2.0 * self.tile)
            .contains(at)
    }

    fn cover(&self, texture: &egui::TextureHandle) {
        let corners = [IVec2::ZERO, self.level.bounds().max - 1].map(|pos| self.at(pos));
        let area = egui::Rect::from_points(&corners).expand(self.tile / 2.0);
        let all = egui::Rect::from_min_size(Pos2::ZERO, egui::Vec2::ONE);
        self.painter
            .image(texture.id(), area, all, Color32::WHITE.gamma_multiply(0.55));
    }

    fn route(&self, route: &[IVec2]) {
        // From afar, a point every few tiles looks the same.
        let points = route.iter().step_by((2.0 / self.tile).ceil() as usize);
        let points: Vec<_> = points.map(|&pos| self.at(pos)).collect();
        let width = (self.tile / 5.0).clamp(2.0, 6.0);
        for stroke in [(width + 2.0, Color32::BLACK), (width, Color32::GOLD)] {
            for piece in points.split(|&at| !self.shows(at)) {
                // Single segments, because a line that turns back on itself grows spikes.
                for pair in piece.windows(2) {
                    let cap = (pair[1] - pair[0]).normalized() * stroke.0 / 2.0;
                    self.painter
                        .line_segment([pair[0] - cap, pair[1] + cap], stroke);
                }
            }
        }
    }

    fn stops(&self) {
        let keys = self.level.locks().iter().zip('a'..);
        let keys = keys.map(|(lock, letter)| (lock.key, format!("key {letter}")));
        let ends = [
            (self.level.start(), "start".into()),
            (self.level.goal(), "goal".into()),
        ];
        for (pos, name) in keys.chain(ends) {
            let above = self.at(pos) - egui::vec2(0.0, self.tile / 2.0 + 5.0);
            self.label(above, Align2::CENTER_BOTTOM, name, Color32::GOLD);
        }
    }

    fn links(&self, regions: &Regions) {
        for (place, region) in regions.iter().enumerate() {
            let here = self.at(region.center);
            for &other in region.neighbours.iter().filter(|&&other| other > place) {
                let there = self.at(regions[other].center);
                if self.shows(here) || self.shows(there) {
                    self.painter
                        .line_segment([here, there], (1.0, Color32::WHITE));
                }
            }
            if self.shows(here) {
                self.painter.circle_filled(here, 3.0, Color32::WHITE);
            }
        }
    }

    fn spawns(&self) {
        let mut tags: Vec<&str> = Vec::new();
        for spawn in self.level.spawns() {
            let known = tags.iter().position(|&tag| tag == spawn.tag);
            let color = distinct(known.unwrap_or(tags.len()));
            if known.is_none() {
                let row = egui::vec2(-10.0, 10.0 + 22.0 * tags.len() as f32);
                let corner = self.painter.clip_rect().right_top();
                self.label(
                    corner + row,
                    Align2::RIGHT_TOP,
                    format!("⏺ {}", spawn.tag),
                    color,
                );
                tags.push(&spawn.tag);
            }
            let at = self.at(spawn.pos);
            if self.shows(at) {
                self.painter
                    .circle(at, self.tile * 0.35, color, (1.5, Color32::BLACK));
            }
        }
    }

    fn label(&self, at: Pos2, anchor: Align2, text: String, color: Color32) {
        let text = self
            .painter
            .layout_no_wrap(text, FontId::proportional(13.0), color);
        let area = anchor.anchor_size(at, text.size());
        self.painter
            .rect_filled(area.expand(3.0), 3.0, Color32::from_black_alpha(200));
        self.painter.galley(area.min, text, color);
    }
}

fn rainbow(hue: f32) -> Color32 {
    Hsva::new(hue, 0.9, 1.0, 1.0).into()
}

/// A colour unlike those of nearby numbers: the golden ratio keeps the hues apart.
fn distinct(number: usize) -> Color32 {
    rainbow((number as f64 * 0.618_034).fract() as f32)
}
