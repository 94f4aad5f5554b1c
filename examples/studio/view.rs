//! Panning and zooming, and the camera that follows.

use bevy::{camera::ScalingMode, prelude::*};
use bevy_dungeon_gen::prelude::*;
use bevy_egui::egui;

const MAX_ZOOM: f32 = 8.0;
const WALKING_ZOOM: f32 = 2.0;
/// How much of the canvas a fitted level fills.
const FIT: f32 = 0.93;

pub fn plugin(app: &mut App) {
    app.world_mut().spawn((Camera2d, Msaa::Off));
    app.insert_resource(View {
        fitted: true,
        zoom: 1.0,
        origin: egui::Pos2::ZERO,
        screen: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::ONE),
    })
    .add_systems(Update, aim_camera);
}

/// Where the world lies on the screen, in egui's points.
#[derive(Resource)]
pub struct View {
    /// Whether to keep the whole level in view, as it does until the user pans or zooms.
    pub fitted: bool,
    /// Points for each unit of the world.
    pub zoom: f32,
    origin: egui::Pos2,
    screen: egui::Rect,
}

impl View {
    pub fn to_screen(&self, world: Vec2) -> egui::Pos2 {
        self.origin + egui::vec2(world.x, -world.y) * self.zoom
    }

    pub fn to_world(&self, screen: egui::Pos2) -> Vec2 {
        let offset = (screen - self.origin) / self.zoom;
        Vec2::new(offset.x, -offset.y)
    }

    /// Zooms to where a hero can be seen.
    pub fn close_in(&mut self) {
        (self.zoom, self.fitted) = (WALKING_ZOOM, false);
    }

    pub fn centre_on(&mut self, world: Vec2, canvas: egui::Rect) {
        self.origin = (self.origin + (canvas.center() - self.to_screen(world))).round();
    }

    /// Dragging pans; the wheel or a pinch zooms on the pointer.
    pub fn steer(&mut self, canvas: &egui::Response, level: Level) {
        self.screen = canvas.ctx.viewport_rect();
        let room = Vec2::new(canvas.rect.width(), canvas.rect.height()).max(Vec2::ONE);
        let whole = (FIT * room / (level.size().as_vec2() * level.tile_size())).min_element();

        let pinch = |input: &egui::InputState| {
            input.zoom_delta() * (input.smooth_scroll_delta().y / 200.0).exp()
        };
        if let Some(pointer) = canvas.hover_pos() {
            let factor = canvas.ctx.input(pinch);
            if factor != 1.0 || canvas.dragged() {
                let zoom = (self.zoom * factor).max(whole / 2.0).min(MAX_ZOOM);
                self.origin = pointer + (self.origin - pointer) * zoom / self.zoom;
                (self.zoom, self.fitted) = (zoom, false);
            }
        }
        self.origin += canvas.drag_delta();
        if self.fitted {
            (self.zoom, self.origin) = (whole.min(MAX_ZOOM), canvas.rect.center());
        }
    }
}

fn aim_camera(
    view: Res<View>,
    theme: Single<&DungeonTheme>,
    camera: Single<(&mut Camera, &mut Transform, &mut Projection)>,
) {
    let (mut camera, mut transform, mut projection) = camera.into_inner();
    let egui::Vec2 {
        x: width,
        y: height,
    } = view.screen.size() / view.zoom;
    transform.translation = view.to_world(view.screen.center()).extend(0.0);
    *projection = Projection::Orthographic(OrthographicProjection {
        scaling_mode: ScalingMode::Fixed { width, height },
        ..OrthographicProjection::default_2d()
    });
    let [red, green, blue] = theme.0.background();
    camera.clear_color = Color::srgb_u8(red, green, blue).into();
}
