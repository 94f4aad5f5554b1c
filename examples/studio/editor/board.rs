//! Draws a plan's graph, and reads what the mouse does to it.

use bevy::math::IVec2;
use bevy_dungeon_gen::prelude::steps::*;
use bevy_egui::egui::{
    self, Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2,
    vec2,
};

use crate::{
    model::{graph, work::Places},
    widgets::{BLUE, BOARD, GREEN, RED, YELLOW},
};

const NODE: Vec2 = vec2(104.0, 40.0);
const VIOLET: Color32 = Color32::from_rgb(205, 150, 255);
const LINE: Color32 = Color32::from_gray(170);
/// How near to a link a click must be, in points.
const REACH: f32 = 9.0;
/// Longer lines would take too many dashes.
const MAX_DASHED: f32 = 4000.0;
const HINT: &str = "Drag a ➕ to a room to link them, or to free space for a new room.";

#[derive(Clone, PartialEq)]
pub enum Selection {
    Plan,
    Node(String),
    Link(usize),
}

/// What the user has asked for.
pub enum Gesture {
    Select(Selection),
    Move(String, IVec2),
    Link(String, String),
    Add {
        from: Option<String>,
        at: Option<IVec2>,
    },
    Remove,
}

/// What there is to draw.
pub struct Scene<'a> {
    pub plan: &'a Plan,
    pub places: &'a Places,
    pub ends: &'a [End; 2],
    /// That of the plan's error, whose rooms and links turn red.
    pub advice: &'a str,
    pub selection: &'a Selection,
}

/// Where the graph lies on the screen.
#[derive(Default)]
pub struct Board {
    /// The place in the middle.
    middle: Vec2,
    zoom: f32,
    /// Until the user pans or zooms, it keeps every node in view.
    is_steered: bool,
    /// The size of the board in the last frame.
    size: Vec2,
    /// The node that is being dragged, and where it was then.
    grip: Option<(String, Vec2)>,
}

impl Board {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) -> Option<Gesture> {
        let size = (ui.available_size() - vec2(0.0, 6.0)).max(Vec2::splat(60.0));
        let (area, background) = ui.allocate_exact_size(size, Sense::click_and_drag());
        self.steer(ui, &background, scene.places);
        let pen = Pen {
            painter: ui.painter_at(area),
            scene,
            zoom: self.zoom,
            origin: area.center() - self.middle * self.zoom,
        };
        pen.painter.rect_filled(area, 4, BOARD);
        let pointer = ui.pointer_interact_pos();
        let hovered = background.hover_pos().and_then(|at| pen.link_near(at));
        pen.links(hovered);
        let mut gesture = None;
        for name in scene.places.keys() {
            gesture = self.show_node(ui, &pen, name).or(gesture);
        }
        let (corner, font) = (
            area.left_bottom() + vec2(8.0, -6.0),
            FontId::proportional(12.0),
        );
        pen.painter.text(
            corner,
            Align2::LEFT_BOTTOM,
            HINT,
            font,
            ui.visuals().weak_text_color(),
        );

        let pointer = pointer.unwrap_or(area.center());
        if background.double_clicked() && hovered.is_none() {
            // Linked to the nearest, since a room on its own would give no level.
            let distance = |name: &&String| pen.node(name).center().distance(pointer) as i32;
            let from = scene.places.keys().min_by_key(distance).cloned();
            gesture = Some(Gesture::Add {
                from,
                at: Some(pen.place_at(pointer)),
            });
        } else if background.clicked() {
            gesture = Some(Gesture::Select(
                pen.link_near(pointer)
                    .map_or(Selection::Plan, Selection::Link),
            ));
        }
        gesture
    }

    fn steer(&mut self, ui: &Ui, background: &egui::Response, places: &Places) {
        let area = background.rect;
        let points: Vec<_> = places
            .values()
            .map(|&[x, y]| Pos2::new(x as f32, y as f32))
            .collect();
        let all = Rect::from_points(if points.is_empty() {
            &[Pos2::ZERO]
        } else {
            &points
        });
        let all = all.expand2(NODE / 2.0 + vec2(14.0, 4.0));
        let in_view = Rect::from_center_size(self.middle.to_pos2(), area.size() / self.zoom);
        let is_held = ui.input(|input| input.pointer.any_down());
        let is_resized = std::mem::replace(&mut self.size, area.size()) != area.size();
        if !self.is_steered && (is_resized || !is_held && !in_view.contains_rect(all)) {
            let room = area.size() - vec2(20.0, 56.0);
            self.zoom = (room / all.size()).min_elem().clamp(0.02, 1.0);
            self.middle = all.center().to_vec2() + vec2(0.0, 8.0);
        }
        if let Some(pointer) = ui
            .pointer_hover_pos()
            .filter(|_| background.contains_pointer())
        {
            let factor =
                ui.input(|it| it.zoom_delta() * (it.smooth_scroll_delta().y / 200.0).exp());
            let (zoom, offset) = (
                (self.zoom * factor).clamp(0.02, 2.0),
                pointer - area.center(),
            );
            self.middle += offset / self.zoom - offset / zoom;
            self.is_steered |= zoom != self.zoom;
            self.zoom = zoom;
        }
        self.middle -= background.drag_delta() / self.zoom;
        self.is_steered |= background.drag_delta() != Vec2::ZERO;
    }

    fn show_node(&mut self, ui: &Ui, pen: &Pen, name: &String) -> Option<Gesture> {
        let (area, board) = (pen.node(name), pen.painter.clip_rect());
        let id = ui.id().with(name);
        if !board.intersects(area) && !ui.is_being_dragged(id) {
            return None;
        }
        let node = ui.interact(area.intersect(board), id, Sense::click_and_drag());
        let knob = Rect::from_center_size(
            area.right_center(),
            Vec2::splat(20.0 * pen.zoom.clamp(0.4, 1.0)),
        );
        let handle = ui.interact(
            knob.intersect(board),
            id.with("handle"),
            Sense::click_and_drag(),
        );
        pen.room(name, node.contains_pointer());
        pen.handle(knob, handle.hovered() || handle.dragged());

        let pointer = ui.pointer_interact_pos()?;
        if handle.dragged() {
            let top = ui.layer_painter(egui::LayerId::new(egui::Order::Foreground, id));
            top.with_clip_rect(board)
                .line_segment([knob.center(), pointer], (2.0, BLUE));
        }
        let from = Some(name.clone());
        if handle.clicked() {
            return Some(Gesture::Add { from, at: None });
        }
        if handle.drag_stopped() && board.contains(pointer) {
            let mut others = pen.scene.places.keys();
            return match others.find(|it| pen.node(it).expand(6.0).contains(pointer)) {
                Some(other) => (other != name).then(|| Gesture::Link(name.clone(), other.clone())),
                None => Some(Gesture::Add {
                    from,
                    at: Some(pen.place_at(pointer)),
                }),
            };
        }
        if node.drag_started() {
            let pressed = ui
                .input(|input| input.pointer.press_origin())
                .unwrap_or(pointer);
            self.grip = Some((name.clone(), area.center() - pressed));
        }
        match &self.grip {
            Some((held, offset)) if held == name && node.dragged() => Some(Gesture::Move(
                name.clone(),
                pen.place_at(board.clamp(pointer) + *offset),
            )),
            _ => node
                .clicked()
                .then(|| Gesture::Select(Selection::Node(name.clone()))),
        }
    }
}

/// Draws by the names of nodes.
struct Pen<'a> {
    painter: Painter,
    scene: &'a Scene<'a>,
    zoom: f32,
    origin: Pos2,
}

impl Pen<'_> {
    fn node(&self, name: &str) -> Rect {
        let [x, y] = self.scene.places.get(name).copied().unwrap_or_default();
        Rect::from_center_size(
            self.origin + vec2(x as f32, y as f32) * self.zoom,
            NODE * self.zoom,
        )
    }

    fn place_at(&self, at: Pos2) -> IVec2 {
        let place = (at - self.origin) / self.zoom;
        IVec2::new(place.x as i32, place.y as i32)
    }

    /// From the edge of one node to that of the other.
    fn leg(&self, from: &str, to: &str) -> [Pos2; 2] {
        let (from, to) = (self.node(from), self.node(to));
        let span = to.center() - from.center();
        let inside = (from.size() / 2.0 / span.abs()).min_elem().min(0.5);
        [from.center() + span * inside, to.center() - span * inside]
    }

    fn legs(&self, link: &Link) -> Vec<[Pos2; 2]> {
        graph::stops(link)
            .windows(2)
            .map(|ends| self.leg(ends[0], ends[1]))
            .collect()
    }

    fn link_near(&self, at: Pos2) -> Option<usize> {
        let distance = |[a, b]: [Pos2; 2]| {
            let along = (at - a).dot(b - a) / (b - a).length_sq().max(1.0);
            at.distance(a.lerp(b, along.clamp(0.0, 1.0)))
        };
        let links = self.scene.plan.links.iter().enumerate();
        let legs = links.flat_map(|(place, link)| {
            self.legs(link)
                .into_iter()
                .map(move |leg| (distance(leg), place))
        });
        legs.filter(|it| it.0 < REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|it| it.1)
    }

    fn links(&self, hovered: Option<usize>) {
        let memberships = graph::memberships(self.scene.plan).into_iter();
        let legs = memberships.map(|[tag, room]| self.leg(tag, room));
        for leg in legs.filter(|[a, b]| a.distance(*b) < MAX_DASHED) {
            self.painter
                .extend(Shape::dotted_line(&leg, Color32::from_gray(120), 6.0, 1.0));
        }
        for (place, link) in self.scene.plan.links.iter().enumerate() {
            let is_selected = *self.scene.selection == Selection::Link(place);
            self.link(link, is_selected, hovered == Some(place));
        }
    }

    fn link(&self, link: &Link, is_selected: bool, is_hovered: bool) {
        let (mut color, label) = match &link.way {
            Way::Door => (LINE, String::new()),
            Way::Open => (GREEN, "open".into()),
            Way::Secret => (VIOLET, "secret".into()),
            Way::Locked { key_in } => (YELLOW, format!("🔒 key in {key_in:.16}")),
        };
        if self
            .scene
            .advice
            .contains(&format!("from `{}` to `{}`", link.from, link.to))
        {
            color = RED;
        }
        let (stroke, legs) = (Stroke::new(2.0, color), self.legs(link));
        for &leg in &legs {
            if is_selected || is_hovered {
                self.painter.line_segment(
                    leg,
                    (
                        9.0,
                        BLUE.gamma_multiply(if is_selected { 0.6 } else { 0.25 }),
                    ),
                );
            }
            if link.way == Way::Secret && leg[0].distance(leg[1]) < MAX_DASHED {
                self.painter
                    .extend(Shape::dashed_line(&leg, stroke, 6.0, 4.0));
            } else {
                self.painter.line_segment(leg, stroke);
            }
        }
        let Some(&[from, to]) = legs.last() else {
            return;
        };
        let back = (from - to).normalized() * 10.0 * self.zoom.min(1.0);
        let head = vec![
            to,
            to + back + back.rot90() * 0.45,
            to + back - back.rot90() * 0.45,
        ];
        self.painter
            .add(Shape::convex_polygon(head, color, Stroke::NONE));
        if !label.is_empty() && self.zoom > 0.4 {
            let text = self.painter.layout_no_wrap(label, self.font(12.0), color);
            let area = Align2::CENTER_CENTER.anchor_size(from.lerp(to, 0.45), text.size());
            self.painter.rect_filled(area.expand(1.0), 3, BOARD);
            self.painter.galley(area.min, text, color);
        }
    }

    fn room(&self, name: &str, is_hovered: bool) {
        let Scene {
            plan,
            ends,
            advice,
            selection,
            ..
        } = self.scene;
        let (area, room) = (
            self.node(name),
            plan.rooms.iter().find(|room| room.name == name),
        );
        let is_tag = plan
            .rooms
            .iter()
            .any(|room| room.tags.iter().any(|tag| tag == name));
        let edge = match () {
            () if **selection == Selection::Node(name.into()) => Stroke::new(2.5, BLUE),
            () if advice.contains(&format!("`{name}`")) || room.is_none() && !is_tag => {
                Stroke::new(2.0, RED)
            }
            () => Stroke::new(1.0, Color32::from_gray(if is_hovered { 220 } else { 120 })),
        };
        let (fill, radius) = match room {
            Some(_) => (Color32::from_rgb(48, 53, 74), 5.0),
            None => (BOARD, NODE.y / 2.0),
        };
        let radius = radius * self.zoom;
        if room.is_some_and(|room| room.count.1 > 1) {
            let behind = area.translate(vec2(4.0, -4.0) * self.zoom);
            self.painter.rect(
                behind,
                radius,
                fill,
                (1.0, Color32::from_gray(100)),
                StrokeKind::Inside,
            );
        }
        self.painter
            .rect(area, radius, fill, edge, StrokeKind::Inside);
        if self.zoom < 0.3 {
            return;
        }
        let mut notes = room.map_or(vec!["any with this tag".into()], notes);
        for (end, word) in ends.iter().zip(["start", "goal"]).rev() {
            if *end == End::room(name) {
                notes.insert(0, word.into());
            }
        }
        let rise = if notes.is_empty() {
            0.0
        } else {
            7.0 * self.zoom
        };
        self.text(area, -rise, name, 14.0, Color32::WHITE);
        self.text(
            area,
            9.0 * self.zoom,
            &notes.join(", "),
            11.0,
            Color32::from_rgb(175, 185, 215),
        );
    }

    fn handle(&self, area: Rect, is_active: bool) {
        let (middle, radius) = (area.center(), area.width() * 0.38);
        self.painter.circle_filled(
            middle,
            radius,
            if is_active {
                BLUE
            } else {
                Color32::from_gray(95)
            },
        );
        for arm in [Vec2::X, Vec2::Y].map(|it| it * radius * 0.6) {
            self.painter
                .line_segment([middle - arm, middle + arm], (1.5, Color32::WHITE));
        }
    }

    /// One line, cut to the node's width.
    fn text(&self, node: Rect, below: f32, text: &str, size: f32, color: Color32) {
        let mut job = egui::text::LayoutJob::simple_singleline(text.into(), self.font(size), color);
        job.wrap = egui::text::TextWrapping::truncate_at_width(node.width() * 0.88);
        let text = self.painter.layout_job(job);
        self.painter.galley(
            node.center() + vec2(0.0, below) - text.size() / 2.0,
            text,
            color,
        );
    }

    /// In whole sizes, since each size fills the font atlas anew.
    fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.zoom.sqrt()).round())
    }
}

/// What sets a room apart.
fn notes(room: &PlanRoom) -> Vec<String> {
    let count = match room.count {
        (1, 1) => None,
        (least, most) if least == most => Some(format!("×{most}")),
        (least, most) => Some(format!("×{least}–{most}")),
    };
    let chance = (room.chance < 1.0).then(|| format!("{:.0}%", room.chance * 100.0));
    let drawn = (!room.templates.is_empty()).then(|| "drawn".into());
    [count, chance, drawn]
        .into_iter()
        .flatten()
        .chain(room.tags.clone())
        .collect()
}
