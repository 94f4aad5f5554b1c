//! Everything on screen. It reads the game and never changes it, except by passing on clicks.

mod camera;
mod clicks;
mod figures;
mod hints;
mod hud;
mod status;

use bevy::prelude::*;

const GOLD: Color = Color::srgb(1.0, 0.82, 0.25);
const PANEL: Color = Color::srgb(0.05, 0.05, 0.09);

pub fn plugin(app: &mut App) {
    app.add_plugins((
        camera::plugin,
        figures::plugin,
        hints::plugin,
        status::plugin,
    ))
    .add_systems(Startup, hud::spawn_hud)
    .add_systems(Update, clicks::pass_on);
}
