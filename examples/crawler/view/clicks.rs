//! Finds what a click or a tap has hit. `Interaction` misses a tap that ends within its frame.

use bevy::{
    prelude::*,
    ui::{ComputedStackIndex, UiGlobalTransform},
};

use super::status::MenuIsOpen;
use crate::game::controls::{Action, Clicked};

pub fn pass_on(
    (window, camera): (Single<&Window>, Single<(&Camera, &GlobalTransform)>),
    (mouse, touches): (Res<ButtonInput<MouseButton>>, Res<Touches>),
    nodes: Query<(&ComputedNode, &UiGlobalTransform, &BackgroundColor, Entity)>,
    layers: Query<(&ComputedStackIndex, Option<&Action>)>,
    menu: Res<MenuIsOpen>,
    mut commands: Commands,
) {
    let cursor = window.cursor_position();
    let click = cursor.filter(|_| mouse.just_pressed(MouseButton::Left));
    let Some(point) = click.or(touches.iter_just_pressed().map(|it| it.position()).next()) else {
        return;
    };
    let hit = nodes.iter().filter(|(node, place, color, _)| {
        node.contains_point(**place, point * window.scale_factor()) && color.0.alpha() > 0.0
    });
    match layers.iter_many(hit.map(|it| it.3)).max_by_key(|it| it.0.0) {
        Some((_, Some(&action))) => commands.trigger(action),
        Some(_) => {}
        None if menu.0 => commands.trigger(Action::Back),
        None => {
            if let Ok(point) = camera.0.viewport_to_world_2d(camera.1, point) {
                commands.trigger(Clicked(point));
            }
        }
    }
}
