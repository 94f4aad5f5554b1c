//! Passing a root's `RenderLayers` on, which Bevy does not do.

use bevy::{camera::visibility::RenderLayers, prelude::*};

use super::Drawn;
use crate::entities::Placed;

/// Whether a camera on the layers `seen` shows a root on `layers`.
pub(super) fn shows(seen: Option<&RenderLayers>, layers: Option<&RenderLayers>) -> bool {
    seen.unwrap_or_default()
        .intersects(layers.unwrap_or_default())
}

/// The layers that a root's children were last given.
#[derive(Component, Default)]
pub(super) struct SharedLayers(Option<RenderLayers>);

/// A child to which the game has given other layers keeps them.
pub(super) fn share_layers(
    mut roots: Query<(Option<&RenderLayers>, &mut SharedLayers, Ref<Children>)>,
    ours: Query<(Entity, Option<&RenderLayers>), Or<(With<Placed>, With<Drawn>)>>,
    mut commands: Commands,
) {
    for (layers, mut shared, children) in &mut roots {
        if layers == shared.0.as_ref() && (layers.is_none() || !children.is_changed()) {
            continue;
        }
        for (child, own) in ours.iter_many(&*children) {
            if own != layers && (own.is_none() || own == shared.0.as_ref()) {
                let mut child = commands.entity(child);
                match layers {
                    Some(layers) => child.try_insert(layers.clone()),
                    None => child.try_remove::<RenderLayers>(),
                };
            }
        }
        shared.0 = layers.cloned();
    }
}
