//! The theme's own tiles for drawings and palettes, so that what is painted looks as it will.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    sync::{Arc, Mutex, PoisonError},
};

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{
        Symbol,
        art::{Sheet, decor_indices, terrain_index},
    },
    steps::Drawing,
    *,
};
use bevy_egui::egui::{self, Color32, Rect};

use crate::{
    model::{
        drawing::{Grid, Ink, Sketch, Subject},
        names::Names,
    },
    widgets::BOARD,
};

const COLUMNS: usize = Sheet::COLUMNS as usize;
const ROWS: usize = Sheet::PICTURES as usize / COLUMNS;
const SIDE: usize = Sheet::TILE_SIZE as usize;
const MAX_CACHED: usize = 256;

/// The pictures on one cell, from the bottom up. The outside has none.
pub type Layers = Vec<u16>;

#[derive(Default)]
pub struct Art {
    atlas: Option<(Theme, egui::TextureHandle)>,
    hasher: RandomState,
    cache: Mutex<HashMap<u64, Arc<[Layers]>>>,
}

impl Art {
    pub fn wear(&mut self, context: &egui::Context, theme: Theme) {
        if self.atlas.as_ref().is_some_and(|atlas| atlas.0 == theme) {
            return;
        }
        let mut image =
            egui::ColorImage::filled([COLUMNS * SIDE, ROWS * SIDE], Color32::TRANSPARENT);
        for index in 0..COLUMNS * ROWS {
            let frames = theme.sheet().frames(index as u16);
            for (pixel, &[r, g, b, a]) in frames.iter().take(1).flatten().enumerate() {
                let at = (
                    index % COLUMNS * SIDE + pixel % SIDE,
                    index / COLUMNS * SIDE + pixel / SIDE,
                );
                image[at] = Color32::from_rgba_unmultiplied(r, g, b, a);
            }
        }
        let texture = context.load_texture("atlas", image, egui::TextureOptions::NEAREST);
        self.atlas = Some((theme, texture));
    }

    /// Those of each cell of `grid`, row by row.
    pub fn layers(&self, sketch: &Sketch, grid: &Grid, names: &Names) -> Arc<[Layers]> {
        let meaning = format!("{:?}", (sketch.subject, &sketch.markers, &sketch.legend));
        let surround = if sketch.subject == Subject::Furniture {
            '.'
        } else {
            '#'
        };
        self.cached((&*sketch.text, meaning, &names.terrains), || {
            let inks: Vec<_> = grid.cells().map(|(_, glyph)| sketch.ink(glyph)).collect();
            autotile(&inks, grid.size, surround, names)
        })
    }

    /// Paints one tile of `ink`.
    pub fn swatch(&self, painter: &egui::Painter, area: Rect, ink: &Ink, names: &Names) {
        let layers = self.cached((format!("{ink:?}"), &names.terrains), || {
            let is_door = matches!(
                ink,
                Ink::Symbol(Symbol::Door | Symbol::Secret | Symbol::Wall)
            );
            let beside = Ink::Symbol(if is_door { Symbol::Wall } else { Symbol::Floor });
            autotile(
                &[beside.clone(), ink.clone(), beside],
                ivec2(3, 1),
                '.',
                names,
            )
        });
        self.paint(painter, layers.get(1).map(|layers| (area, layers)));
    }

    /// A button with a swatch before its label.
    pub fn button(
        &self,
        ui: &mut egui::Ui,
        ink: &Ink,
        label: &str,
        is_chosen: bool,
        names: &Names,
    ) -> egui::Response {
        let id = ui.next_auto_id().with("swatch");
        let swatch = egui::Atom::custom(id, egui::Vec2::splat(SIDE as f32));
        let button = egui::Button::new((swatch, format!("{label:.24}"))).selected(is_chosen);
        let button = button.wrap_mode(egui::TextWrapMode::Extend).atom_ui(ui);
        if let Some(area) = button.rect(id) {
            self.swatch(ui.painter(), area, ink, names);
        }
        button.response
    }

    pub fn paint<'a>(
        &self,
        painter: &egui::Painter,
        cells: impl IntoIterator<Item = (Rect, &'a Layers)>,
    ) {
        let Some((_, atlas)) = &self.atlas else {
            return;
        };
        let mut mesh = egui::Mesh::with_texture(atlas.id());
        let cell = egui::vec2(1.0 / COLUMNS as f32, 1.0 / ROWS as f32);
        for (area, layers) in cells {
            if !painter.clip_rect().intersects(area) {
                continue;
            }
            if layers.is_empty() {
                let slash = [area.left_bottom(), area.right_top()];
                painter.rect_filled(area, 0, BOARD);
                painter.line_segment(slash, (1.0, Color32::from_gray(110)));
            }
            for index in layers.iter().map(|&index| usize::from(index)) {
                let corner = egui::vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) * cell;
                // A hair inside, so that no neighbour in the atlas shows at the edge.
                let source = Rect::from_min_size(corner.to_pos2(), cell).shrink2(cell / 256.0);
                mesh.add_rect_with_uv(area, source, Color32::WHITE);
            }
        }
        painter.add(mesh);
    }

    fn cached(
        &self,
        key: impl std::hash::Hash,
        make: impl FnOnce() -> Vec<Layers>,
    ) -> Arc<[Layers]> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.len() > MAX_CACHED {
            cache.clear();
        }
        let entry = cache.entry(self.hasher.hash_one(key));
        entry.or_insert_with(|| make().into()).clone()
    }
}

/// The art needs a layout, and the `drawing` step makes one of anything if it is told plainly enough.
fn autotile(inks: &[Ink], size: IVec2, surround: char, names: &Names) -> Vec<Layers> {
    let mut step = Drawing::new("");
    let mut recipe = Recipe::new(size.x as u32 + 4, size.y as u32 + 4);
    let mut glyph = |ink: &Ink| {
        let symbol = match ink {
            Ink::Symbol(Symbol::Outside) => return surround,
            Ink::Symbol(Symbol::Terrain(name)) if names.terrain(name).is_none() => return '.',
            Ink::Symbol(symbol) => symbol,
            _ => return '.',
        };
        let known = step.legend.iter().find(|it| it.1 == symbol).map(|it| *it.0);
        known.unwrap_or_else(|| {
            let glyph = ('\u{e000}'..).nth(step.legend.len()).unwrap_or('.');
            step.legend.insert(glyph, symbol.clone());
            if let Symbol::Terrain(name) = symbol {
                let kind = names.terrain(name).cloned();
                recipe
                    .terrain
                    .extend(kind.map(|kind| Terrain { cost: 1, ..kind }));
            }
            glyph
        })
    };
    let edge = format!("#{}#\n", surround.to_string().repeat(size.x as usize + 2));
    let rows = inks.chunks(size.x as usize).map(|row| {
        let row: String = row.iter().map(&mut glyph).collect();
        format!("#{surround}{row}{surround}#\n")
    });
    let (rows, rim) = (rows.collect::<String>(), "#".repeat(size.x as usize + 4));
    step.drawing = format!("{rim}\n{edge}{rows}{edge}{rim}");
    let layout = recipe.with_step(step).generate_until(0, "drawing").ok();

    let layers = |(ink, index): (&Ink, i32)| {
        let pos = ivec2(index % size.x + 2, size.y + 1 - index / size.x);
        let Some(layout) = layout
            .as_ref()
            .filter(|_| *ink != Ink::Symbol(Symbol::Outside))
        else {
            return Layers::new();
        };
        let decor = decor_indices(layout, pos);
        let figure = match ink {
            Ink::Start => Some(Figure::Start),
            Ink::Goal => Some(Figure::Goal),
            Ink::Symbol(Symbol::Secret) => Some(Figure::Secret),
            Ink::Symbol(Symbol::Solid(_)) if decor[1].is_none() => Some(Figure::Flag),
            Ink::Marker(tag) => Some(Figure::for_tag(tag)),
            _ => None,
        };
        let ground = [Some(terrain_index(layout, pos, 0).into())];
        let figure = figure.map(|figure| u16::from(figure.index()));
        ground
            .into_iter()
            .chain(decor)
            .chain([figure])
            .flatten()
            .collect()
    };
    inks.iter().zip(0..).map(layers).collect()
}
