//! Painting a vault, a template, a map, a style or furniture.

use bevy::math::{IVec2, ivec2};
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{Step, StepError, Symbol},
    *,
};
use bevy_egui::egui::{self, Color32, Event, PointerButton, Rect, StrokeKind, Ui};

use super::{StepPath, palette, show_advice, show_title};
use crate::{
    form::{Kit, parameters},
    model::{
        drawing::{Fault, Grid, Ink, Sketch, Subject, vaults_of},
        names::follow_renaming,
    },
    widgets::{BOARD, RED, from_the_right, name_field, number, plate},
};

/// The sides of a cell, in points. A drawing that needs smaller ones scrolls.
const CELL_SIDES: [f32; 2] = [8.0, 48.0];

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Pencil,
    Outline,
    Box,
    Fill,
}

/// A press of the mouse that is still held.
struct Stroke {
    /// A box is drawn afresh on this as it grows.
    before: Grid,
    first: IVec2,
    last: IVec2,
    glyph: char,
    is_single: bool,
}

pub struct Painter {
    pub(super) path: StepPath,
    pub(super) place: usize,
    tool: Tool,
    brush: char,
    as_text: bool,
    /// How many times larger the cells are than those that fit.
    zoom: f32,
    stroke: Option<Stroke>,
}

impl Painter {
    pub(super) fn new(path: StepPath, place: usize) -> Self {
        Self {
            path,
            place,
            tool: Tool::Pencil,
            brush: '#',
            as_text: false,
            zoom: 1.0,
            stroke: None,
        }
    }

    /// Says whether it is to be closed.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        back: &str,
        recipe: &mut Recipe,
        failure: Option<&StepError>,
        kit: &Kit,
    ) -> bool {
        let is_closed = ui
            .horizontal(|ui| self.show_heading(ui, back, &mut recipe.steps, kit))
            .inner;
        let Some(step) = self.path.find(&mut recipe.steps) else {
            return true;
        };
        let fault = Fault::find(
            step,
            self.place,
            &recipe.terrain,
            failure.map(|it| &*it.advice),
        );
        // Of one height, so that the canvas does not move under the mouse as advice comes and goes.
        let has_many_rows = matches!(step, Step::Imitate(_) | Step::Furniture(_));
        let height = if has_many_rows { 150.0 } else { 104.0 };
        let footer = egui::Panel::bottom("painter's footer").exact_size(height);
        footer.frame(egui::Frame::NONE).show_inside(ui, |ui| {
            ui.add_space(6.0);
            let footer = egui::ScrollArea::vertical().auto_shrink(false);
            footer.show(ui, |ui| self.show_footer(ui, step, fault.as_ref(), kit));
        });
        let is_in_file = vaults_of(step).is_some_and(|it| it.0[self.place].file.is_some());
        let Some(mut sketch) = Sketch::of(step, self.place).filter(|_| !is_in_file) else {
            ui.label("This room is in a Tiled or LDtk file, which the studio does not read.");
            return is_closed == Some(true);
        };
        let grid = sketch.grid();
        if let Some(grid) = grid.as_ref().filter(|_| !self.as_text) {
            ui.horizontal(|ui| self.show_tools(ui, &mut sketch, grid));
        }
        palette::show(ui, &mut sketch, &mut self.brush, kit);
        egui::Frame::NONE
            .fill(BOARD)
            .corner_radius(4)
            .show(ui, |ui| {
                let room = ui.available_size() - egui::vec2(0.0, 6.0);
                let area = egui::ScrollArea::both()
                    .auto_shrink(false)
                    .max_height(room.y);
                area.show(ui, |ui| match sketch.grid().filter(|_| !self.as_text) {
                    Some(grid) => {
                        self.show_canvas(ui, room, &mut sketch, grid, fault.as_ref(), kit)
                    }
                    None => show_text(ui, room, &mut sketch, fault.as_ref()),
                });
            });
        // A painted map must fit on the map.
        let size = sketch
            .grid()
            .map(|it| it.size)
            .filter(|&it| Some(it) != grid.map(|it| it.size));
        if let Some(size) = size.filter(|_| sketch.subject == Subject::Map && self.path.1.is_none())
        {
            recipe.size = recipe.size.max(size.as_uvec2());
        }
        is_closed == Some(true)
    }

    fn show_heading(
        &mut self,
        ui: &mut Ui,
        back: &str,
        steps: &mut [Step],
        kit: &Kit,
    ) -> Option<bool> {
        let step = self.path.find(steps)?;
        let title = match Sketch::of(step, self.place)?.subject {
            Subject::Vault => "Vault",
            Subject::Template => "Template",
            Subject::Map => "Painted map",
            Subject::Style => "Style to imitate",
            Subject::Furniture => "Furniture",
        };
        let is_closed = show_title(ui, back, title);
        if let Some((vaults, _)) = vaults_of(step) {
            let name = vaults[self.place].name.clone();
            if let Some(new) = name_field(ui, &name, |it| !kit.names.has_room(it)) {
                vaults[self.place].name = new.clone();
                follow_renaming(steps, &name, &new);
            }
        }
        from_the_right(ui, |ui| ui.checkbox(&mut self.as_text, "As text"));
        Some(is_closed)
    }

    fn show_footer(
        &self,
        ui: &mut Ui,
        step: &mut Step,
        fault: Option<&Fault>,
        kit: &Kit,
    ) -> Option<()> {
        match fault {
            Some(fault) => show_advice(ui, &fault.advice),
            None => _ = ui.weak(hint(Sketch::of(step, self.place)?.subject)),
        }
        match vaults_of(step) {
            Some((vaults, _)) => kit.form(
                ui,
                &mut vaults[self.place],
                &["name", "file", "names"],
                None,
            ),
            None => kit.form(ui, parameters(step)?, &[], None),
        }
        Some(())
    }

    fn show_tools(&mut self, ui: &mut Ui, sketch: &mut Sketch, grid: &Grid) {
        let tools = [
            (Tool::Pencil, "Pencil", "Paint where you drag"),
            (Tool::Outline, "Outline", "Drag the edge of a rectangle"),
            (Tool::Box, "Box", "Drag a filled rectangle"),
            (Tool::Fill, "Fill", "Paint all that is alike and joined"),
        ];
        for (tool, name, tip) in tools {
            if ui
                .add(egui::Button::new(name).selected(self.tool == tool))
                .on_hover_text(tip)
                .clicked()
            {
                self.tool = tool;
            }
        }
        from_the_right(ui, |ui| {
            let (mut size, most) = (grid.size, sketch.subject.max_side());
            let side = |ui: &mut Ui, tiles: &mut i32| {
                ui.add(
                    number(tiles, 1..=most)
                        .speed(0.1)
                        .update_while_editing(false),
                );
            };
            side(ui, &mut size.y);
            ui.label("×");
            side(ui, &mut size.x);
            ui.label("Size");
            if size != grid.size {
                sketch.set_grid(&grid.resized(size, sketch.subject));
            }
        });
    }

    fn show_canvas(
        &mut self,
        ui: &mut Ui,
        room: egui::Vec2,
        sketch: &mut Sketch,
        mut grid: Grid,
        fault: Option<&Fault>,
        kit: &Kit,
    ) {
        let tiles = egui::vec2(grid.size.x as f32, grid.size.y as f32);
        let fitting = ((room - egui::Vec2::splat(12.0)) / tiles).min_elem();
        if ui.rect_contains_pointer(ui.clip_rect()) {
            self.zoom = (self.zoom * ui.input(|input| input.zoom_delta())).clamp(1.0, 6.0);
        }
        let side = (fitting.max(CELL_SIDES[0]) * self.zoom)
            .floor()
            .min(CELL_SIDES[1]);
        let (whole, canvas) =
            ui.allocate_exact_size(room.max(tiles * side), egui::Sense::click_and_drag());
        let cells = Cells::centred(whole, &grid, side);

        let before = grid.clone();
        self.follow_mouse(ui, &canvas, &cells, sketch, &mut grid);
        if grid != before {
            sketch.set_grid(&grid);
        }
        let painter = ui.painter();
        cells.paint(painter, sketch, &grid, kit);
        cells.paint_lines(painter, sketch, &grid);
        cells.mark(painter, &before, fault);
        let hovered = canvas.hover_pos().map(|at| cells.under(at));
        if let Some((pos, glyph)) = hovered.and_then(|pos| Some((pos, grid.get(pos)?))) {
            painter.rect_stroke(
                cells.area(pos),
                0,
                (2.0, Color32::WHITE),
                StrokeKind::Inside,
            );
            let text = format!(
                "{}, row {}, column {}",
                palette::ink_name(&sketch.ink(glyph)),
                pos.y + 1,
                pos.x + 1
            );
            let corner = ui.clip_rect().left_bottom() + egui::vec2(10.0, -10.0);
            plate(
                painter,
                corner,
                egui::Align2::LEFT_BOTTOM,
                text,
                Color32::WHITE,
            );
        }
    }

    /// Goes by events, not by frames, so that a quick stroke on a slow machine loses nothing.
    fn follow_mouse(
        &mut self,
        ui: &Ui,
        canvas: &egui::Response,
        cells: &Cells,
        sketch: &Sketch,
        grid: &mut Grid,
    ) {
        let is_open = canvas.contains_pointer() && !egui::Popup::is_any_open(ui);
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton {
                    pos,
                    button,
                    pressed: true,
                    ..
                } if is_open => {
                    let pos = cells.under(pos);
                    let glyph = if button == PointerButton::Primary {
                        self.brush
                    } else {
                        '.'
                    };
                    self.stroke = grid.get(pos).map(|_| Stroke {
                        before: grid.clone(),
                        first: pos,
                        last: pos,
                        glyph,
                        is_single: sketch.is_single(glyph),
                    });
                    self.paint_to(pos, grid);
                }
                Event::PointerMoved(pos) if self.tool != Tool::Fill => {
                    self.paint_to(cells.under(pos), grid)
                }
                Event::PointerButton { pressed: false, .. } | Event::PointerGone => {
                    self.stroke = None
                }
                _ => {}
            }
        }
    }

    fn paint_to(&mut self, pos: IVec2, grid: &mut Grid) {
        let Some(stroke) = &mut self.stroke else {
            return;
        };
        let (glyph, inside) = (stroke.glyph, pos.clamp(IVec2::ZERO, grid.size - 1));
        match self.tool {
            _ if stroke.is_single => {
                *grid = stroke.before.clone();
                grid.erase(glyph);
                grid.set(inside, glyph);
            }
            Tool::Pencil => grid.line(stroke.last, pos, glyph),
            Tool::Fill => grid.flood(pos, glyph),
            Tool::Outline | Tool::Box => {
                *grid = stroke.before.clone();
                grid.rectangle(stroke.first, inside, glyph, self.tool == Tool::Box);
            }
        }
        stroke.last = pos;
    }
}

fn hint(subject: Subject) -> String {
    let hint = match subject {
        Subject::Vault => "Each door or gap in the outer wall is an entrance.",
        Subject::Template => "Doors and gaps in the outer wall are where the plan may put a door.",
        Subject::Map => "Later steps can join, lock and furnish what you paint.",
        Subject::Style => "Every small square of the level will be one that you have painted.",
        Subject::Furniture => "The top is what stands against a wall. Floor is kept free.",
    };
    format!("{hint} The right button paints floor, and Ctrl with the wheel zooms.")
}

/// Rows never wrap, and the character at fault is red.
fn show_text(ui: &mut Ui, room: egui::Vec2, sketch: &mut Sketch, fault: Option<&Fault>) {
    let mut lay_out = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
        let text = text.as_str();
        let culprit = fault.and_then(|fault| fault.bytes_in(text)).unwrap_or(0..0);
        let format =
            egui::TextFormat::simple(egui::FontId::monospace(16.0), Color32::from_gray(220));
        let marked = egui::TextFormat {
            background: RED,
            color: Color32::BLACK,
            ..format.clone()
        };
        let mut job = egui::text::LayoutJob::default();
        job.append(&text[..culprit.start], 0.0, format.clone());
        job.append(&text[culprit.clone()], 0.0, marked);
        job.append(&text[culprit.end..], 0.0, format);
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    let field = egui::TextEdit::multiline(sketch.text).font(egui::FontId::monospace(16.0));
    let field = field
        .layouter(&mut lay_out)
        .frame(egui::Frame::NONE.inner_margin(8));
    let rows = (room.y / 19.0 - 1.0).max(1.0) as usize;
    if ui
        .add(field.desired_width(room.x).desired_rows(rows))
        .changed()
    {
        sketch.follow_typing();
    }
}

pub fn paint_thumbnail(
    painter: &egui::Painter,
    area: Rect,
    sketch: &Sketch,
    fault: Option<&Fault>,
    kit: &Kit,
) {
    painter.rect_filled(area, 3, BOARD);
    if let Some(grid) = sketch.grid() {
        let side = (area.size() / egui::vec2(grid.size.x as f32, grid.size.y as f32)).min_elem();
        let cells = Cells::centred(area, &grid, side.min(16.0));
        cells.paint(painter, sketch, &grid, kit);
        cells.mark(painter, &grid, fault);
    }
}

/// Where the cells of a grid lie on the screen.
struct Cells {
    whole: Rect,
    side: f32,
}

impl Cells {
    fn centred(within: Rect, grid: &Grid, side: f32) -> Self {
        let size = egui::vec2(grid.size.x as f32, grid.size.y as f32) * side;
        let whole = Rect::from_min_size((within.center() - size / 2.0).round(), size);
        Self { whole, side }
    }

    fn area(&self, pos: IVec2) -> Rect {
        let corner = self.whole.min + egui::vec2(pos.x as f32, pos.y as f32) * self.side;
        Rect::from_min_size(corner, egui::Vec2::splat(self.side))
    }

    fn under(&self, at: egui::Pos2) -> IVec2 {
        let cell = ((at - self.whole.min) / self.side).floor();
        ivec2(cell.x as i32, cell.y as i32)
    }

    fn paint(&self, painter: &egui::Painter, sketch: &Sketch, grid: &Grid, kit: &Kit) {
        let layers = kit.art.layers(sketch, grid, &kit.names);
        kit.art.paint(
            painter,
            grid.cells().map(|(pos, _)| self.area(pos)).zip(&*layers),
        );
    }

    /// The grid, and the character of each cell whose picture may not tell it from others.
    fn paint_lines(&self, painter: &egui::Painter, sketch: &Sketch, grid: &Grid) {
        let stroke = (1.0, Color32::from_rgba_unmultiplied(100, 100, 130, 90));
        for x in 0..=grid.size.x {
            painter.vline(self.area(ivec2(x, 0)).left(), self.whole.y_range(), stroke);
        }
        for y in 0..=grid.size.y {
            painter.hline(self.whole.x_range(), self.area(ivec2(0, y)).top(), stroke);
        }
        for (pos, glyph) in grid.cells().filter(|_| self.side >= 14.0) {
            let has_no_picture = match sketch.ink(glyph) {
                Ink::Marker(tag) => Figure::for_tag(&tag) == Figure::Flag,
                Ink::Symbol(Symbol::Solid(tag)) => !dungeon_gen::art::FURNISHINGS.contains(&&*tag),
                ink => ink == Ink::Unknown,
            };
            if has_no_picture {
                let (corner, font) = (
                    self.area(pos).right_bottom(),
                    egui::FontId::monospace(self.side / 2.0),
                );
                painter.text(
                    corner,
                    egui::Align2::RIGHT_BOTTOM,
                    glyph,
                    font,
                    Color32::BLACK,
                );
            }
        }
    }

    /// Rings the cell at fault, or else the whole drawing.
    fn mark(&self, painter: &egui::Painter, grid: &Grid, fault: Option<&Fault>) {
        let Some(fault) = fault else { return };
        let cell = fault.place.map(|place| self.area(grid.cell_at(place)));
        if let Some(cell) = cell {
            painter.rect_filled(cell, 0, Color32::from_rgba_unmultiplied(255, 0, 0, 110));
        }
        let width = (self.side / 8.0).clamp(2.0, 4.0);
        painter.rect_stroke(
            cell.unwrap_or(self.whole),
            2,
            (width, RED),
            StrokeKind::Outside,
        );
    }
}
