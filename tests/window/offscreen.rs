//! An app with the real renderer that draws into an image, one frame at a time.

use bevy::{
    app::TerminalCtrlCHandlerPlugin,
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
    },
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_dungeon_gen::prelude::*;

/// The app, with `DefaultPlugins` less the window, and its camera.
pub fn app(width: u32, height: u32) -> (App, Entity) {
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<WinitPlugin>()
        // So that `update` draws the frame that it simulates.
        .disable::<PipelinedRenderingPlugin>()
        // A process can have only one of each of these.
        .disable::<LogPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, DungeonGenPlugin));
    app.finish();
    app.cleanup();
    let target = target(&mut app, width, height);
    let camera = app.world_mut().spawn((Camera2d, target)).id();
    (app, camera)
}

/// A new image for a camera to draw into.
pub fn target(app: &mut App, width: u32, height: u32) -> RenderTarget {
    let image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
    app.world_mut().add_asset(image).into()
}

/// Waits until the GPU has drawn everything sent to it.
pub fn wait_for_gpu(app: &App) {
    let device = app.world().resource::<RenderDevice>();
    device.poll(PollType::wait_indefinitely()).unwrap();
}
