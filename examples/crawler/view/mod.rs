//! Everything on screen. It reads the game and never changes it, except by passing on clicks.

mod camera;
mod figures;
mod hud;
mod minimap;
mod way;

use bevy::prelude::*;

const GOLD: Color = Color::srgb(1.0, 0.82, 0.25);
const PANEL: Color = Color::srgb(0.05, 0.05, 0.09);

pub fn plugin(app: &mut App) {
    app.add_plugins((
        camera::plugin,
        figures::plugin,
        hud::plugin,
        minimap::plugin,
        way::plugin,
    ));
}
