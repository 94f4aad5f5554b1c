//! The route, distances, regions, names and spawn points, drawn over the level.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_dungeon_gen::prelude::{
    query::{RegionKind, Regions},
    *,
};
use bevy_egui::egui::{self, Align2, Color32, Painter, Pos2, ecolor::Hsva};

use crate::{model::words::words, view::View, widgets::plate};

/// The longest side of a texture that WebGL2 is sure to take.
const MAX_TEXTURE_SIDE: u32 = 2048;
/// More marks than this would slow every frame and tell no more, so only some are drawn.
const MAX_MARKS: usize = 4000;

pub fn plugin(app: &mut App) {
    let mut overlays = Overlays::default();
    overlays.switches[Occasion::Level as usize] = Switches {
        route: true,
        spawns: true,
        names: true,
        tint: None,
    };
    overlays.switches[Occasion::Walk as usize].spawns = true;
    app.insert_resource(overlays);
}

/// Each has switches of its own, so that the route gives no replay or walk away, and yet whatever is
/// ticked shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Level,
    Replay,
    Walk,
}

#[derive(Resource, Default)]
pub struct Overlays {
    switches: [Switches; 3],
    surveying: Option<Task<Survey>>,
    survey: Option<Survey>,
    texture: Option<(Tint, egui::TextureHandle)>,
}

#[derive(Clone, Copy, Default)]
struct Switches {
    route: bool,
    spawns: bool,
    names: bool,
    tint: Option<Tint>,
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
    /// The spawn points of each tag.
    spawns: BTreeMap<String, Vec<IVec2>>,
}

impl Overlays {
    /// In the background, so that a huge level does not freeze the window.
    pub fn start_survey(&mut self, map: Arc<Map>) {
        (self.survey, self.texture) = (None, None);
        self.surveying = Some(AsyncComputeTaskPool::get().spawn(async move { Survey::of(&map) }));
    }

    pub fn show_switches(&mut self, ui: &mut egui::Ui, occasion: Occasion) {
        let switches = &mut self.switches[occasion as usize];
        let route = ui.checkbox(&mut switches.route, "Route");
        route.on_hover_text("From start to goal, fetching the keys");
        ui.checkbox(&mut switches.spawns, "Spawn points");
        ui.checkbox(&mut switches.names, "Room names");
        let tints = [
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
        ];
        for (tint, name, tip) in tints {
            let mut on = switches.tint == Some(tint);
            if ui.checkbox(&mut on, name).on_hover_text(tip).changed() {
                switches.tint = on.then_some(tint);
            }
        }
    }

    pub fn paint(
        &mut self,
        canvas: &egui::Response,
        view: &View,
        level: Level,
        occasion: Occasion,
    ) {
        if let Some(survey) = self.surveying.as_mut().and_then(check_ready) {
            (self.survey, self.surveying) = (Some(survey), None);
        }
        let Some(survey) = &self.survey else { return };
        let switches = self.switches[occasion as usize];
        let painter = canvas
            .ctx
            .layer_painter(canvas.layer_id)
            .with_clip_rect(canvas.rect);
        let mut pen = Pen {
            painter,
            view,
            level,
            tile: level.tile_size().x * view.zoom,
            notes: 0,
            labels: Vec::new(),
        };

        if let Some(tint) = switches.tint {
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
        if switches.tint == Some(Tint::Regions) {
            pen.links(&survey.regions);
        }
        if switches.route {
            pen.route(&survey.route);
        }
        if switches.spawns {
            pen.spawns(&survey.spawns);
        }
        if switches.route {
            pen.stops();
        }
        if switches.names {
            pen.names();
        }
        if occasion != Occasion::Replay {
            let hovered = canvas
                .hover_pos()
                .and_then(|at| level.world_to_tile(view.to_world(at)));
            let text =
                hovered.map_or_else(|| survey.totals(&level), |pos| survey.about(&level, pos));
            let corner = canvas.rect.left_bottom() + egui::vec2(8.0, -8.0);
            plate(
                &pen.painter,
                corner,
                Align2::LEFT_BOTTOM,
                text,
                Color32::WHITE,
            );
        }
    }
}

impl Survey {
    fn of(map: &Map) -> Self {
        let mut from_start = DistanceField::default();
        from_start
            .compute(map, [map.start()], |_, tile| tile.is_walkable())
            .expect("a map starts on floor");
        let mut spawns = BTreeMap::<_, Vec<_>>::new();
        for same in map.spawns().chunk_by(|a, b| a.tag == b.tag) {
            let points = spawns.entry(same[0].tag.clone()).or_default();
            points.extend(same.iter().map(|spawn| spawn.pos));
        }
        Self {
            route: map.route().unwrap_or_default(),
            from_start,
            regions: map.regions(),
            spawns,
        }
    }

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
            self.route.len().saturating_sub(1),
            self.from_start.reached().len(),
            map.rooms().len(),
            map.spawns().len(),
        )
    }

    fn about(&self, map: &Map, pos: IVec2) -> String {
        let tile = map.get(pos).unwrap_or_default();
        let ground = map.terrain_at(pos).map(|kind| kind.name.clone());
        let ground = ground.unwrap_or_else(|| words(&format!("{tile:?}")));
        let mut text = format!("({}, {})  {ground}", pos.x, pos.y);
        if let (Some(steps), Some(region)) = (self.from_start.get(pos), self.regions.at(pos)) {
            let query::Region { kind, area, .. } = self.regions[region];
            let kind = match kind {
                RegionKind::Room(_) => "room",
                RegionKind::Corridor => "corridor",
                RegionKind::Chamber => "chamber",
            };
            text += &format!("  ·  {steps} steps from the start  ·  {kind} of {area} tiles");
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
    /// How many lines the legend has so far.
    notes: usize,
    /// Where there is a label already.
    labels: Vec<egui::Rect>,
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

    fn stops(&mut self) {
        let ends = [
            (self.level.start(), "start".into()),
            (self.level.goal(), "goal".into()),
        ];
        let keys = self.level.map().locks().iter().zip('a'..);
        let keys = keys.map(|(lock, letter)| (lock.key, format!("key {letter}")));
        for (pos, name) in ends.into_iter().chain(keys) {
            let gap = self.tile / 2.0 + 13.0;
            let offsets = [
                (0.0, -gap),
                (0.0, gap),
                (gap + 12.0, 0.0),
                (-gap - 12.0, 0.0),
            ];
            self.label(
                &offsets.map(|it| self.at(pos) + it.into()),
                name,
                Color32::GOLD,
            );
        }
    }

    /// At the first of `places` that covers no other label, if there is one.
    fn label(&mut self, places: &[Pos2], text: String, color: Color32) {
        let size = egui::vec2(6.5 * text.chars().count() as f32 + 6.0, 20.0);
        let area = |at| egui::Rect::from_center_size(at, size);
        let is_free =
            |&at: &Pos2| self.shows(at) && !self.labels.iter().any(|it| it.intersects(area(at)));
        if let Some(at) = places.iter().copied().find(is_free) {
            plate(&self.painter, at, Align2::CENTER_CENTER, text, color);
            self.labels.push(area(at));
        }
    }

    fn links(&self, regions: &Regions) {
        let in_view = regions
            .iter()
            .filter(|region| self.shows(self.at(region.center)));
        for region in thinned(in_view.collect(), MAX_MARKS) {
            let here = self.at(region.center);
            for &other in &region.neighbours {
                let there = self.at(regions[other].center);
                self.painter
                    .line_segment([here, there], (1.0, Color32::WHITE));
            }
            self.painter
                .circle_filled(here, (self.tile / 3.0).clamp(1.0, 3.0), Color32::WHITE);
        }
    }

    fn spawns(&mut self, tags: &BTreeMap<String, Vec<IVec2>>) {
        if tags.is_empty() {
            self.note("no spawn points".into(), Color32::GRAY);
        }
        let radius = (self.tile * 0.3).clamp(2.5, 9.0);
        for (place, points) in tags.values().enumerate() {
            let color = distinct(place);
            let points = points.iter().map(|&pos| (pos, self.at(pos)));
            let in_view = points.filter(|it| self.shows(it.1)).collect();
            for (pos, at) in thinned(in_view, MAX_MARKS / tags.len() + 1) {
                // Furniture has a picture, which a dot would hide.
                let radius = if self.level.get(pos) == Some(Tile::Solid) {
                    2.0
                } else {
                    radius
                };
                self.painter
                    .circle(at, radius, color, (1.0, Color32::BLACK));
            }
        }
        // In a small window the legend would hide the level.
        let lines = (self.painter.clip_rect().size().min_elem() / 45.0) as usize;
        for (place, (tag, points)) in tags.iter().enumerate().take(lines) {
            self.note(format!("{tag:.24} × {} ⏺", points.len()), distinct(place));
        }
        if tags.len() > lines {
            self.note(format!("and {} more", tags.len() - lines), Color32::GRAY);
        }
    }

    fn names(&mut self) {
        let mut has_any = false;
        for room in self.level.map().rooms() {
            let Some(name) = room.name.iter().chain(&room.vault).chain(&room.tags).next() else {
                continue;
            };
            has_any = true;
            let walls = [room.bounds.max.y, room.bounds.min.y - 1];
            let places = walls.map(|y| self.at(ivec2(room.bounds.center().x, y)));
            self.label(&places, format!("{name:.24}"), Color32::WHITE);
        }
        if !has_any {
            self.note("no named rooms".into(), Color32::GRAY);
        }
    }

    /// Adds a line to the legend.
    fn note(&mut self, text: String, color: Color32) {
        let row = egui::vec2(-10.0, 10.0 + 21.0 * self.notes as f32);
        let at = self.painter.clip_rect().right_top() + row;
        plate(&self.painter, at, Align2::RIGHT_TOP, text, color);
        self.notes += 1;
    }
}

/// At most `most` of `all`, evenly spread.
fn thinned<T>(all: Vec<T>, most: usize) -> impl Iterator<Item = T> {
    let stride = all.len().div_ceil(most).max(1);
    all.into_iter().step_by(stride)
}

fn rainbow(hue: f32) -> Color32 {
    Hsva::new(hue, 0.9, 1.0, 1.0).into()
}

/// A colour unlike those of nearby numbers: the golden ratio keeps the hues apart.
fn distinct(number: usize) -> Color32 {
    rainbow((number as f64 * 0.618_034).fract() as f32)
}
