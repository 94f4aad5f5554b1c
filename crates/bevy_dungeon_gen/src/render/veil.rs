//! Hiding and shading entities in the fog.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use crate::{
    fog::{DungeonFog, Fogged},
    level::{Level, LevelData},
    replay::DungeonPlayback,
    space::InDungeon,
};

/// What the fog last did to an entity, so that the game's own changes can be told apart.
#[derive(Component, Default)]
#[require(Visibility)]
pub(super) struct Veil {
    hidden: bool,
    /// The sprite's own colour, and that colour as it was shaded.
    colors: Option<(Vec3, Vec3)>,
}

pub(super) fn veil(
    roots: Query<
        (
            LevelData,
            Option<&DungeonFog>,
            Has<DungeonPlayback>,
            Has<Disabled>,
        ),
        Allow<Disabled>,
    >,
    mut fogged: Query<(
        (Option<&Fogged>, &GlobalTransform, Option<&InDungeon>),
        (&mut Veil, &mut Visibility, Option<&mut Sprite>),
    )>,
) {
    for ((kind, transform, owner), (mut veil, mut visibility, sprite)) in &mut fogged {
        let under = |(level, fog, replaying, disabled): (_, _, bool, bool)| {
            let pos = Level::open(level)?.world_to_tile(transform.translation().xy())?;
            Some((pos, fog, replaying || disabled))
        };
        let place = match owner {
            Some(owner) => roots.get(owner.0).ok().and_then(under),
            // Of levels that overlap, one that is on show counts first.
            None => roots
                .iter()
                .filter_map(under)
                .min_by_key(|&(.., hides_all)| hides_all),
        };
        // The `Veil` outlasts `Fogged`, so that what the fog did can be undone.
        let (hidden, tint): (bool, Color) = match kind.zip(place) {
            Some((_, (_, _, true))) => (true, Color::WHITE),
            Some((&kind, (pos, Some(fog), _))) => shade(fog, pos, kind),
            _ => (false, Color::WHITE),
        };

        if veil.hidden != hidden {
            veil.hidden = hidden;
            *visibility = if hidden {
                Visibility::Hidden
            } else {
                Visibility::Inherited
            };
        }
        if let Some(mut sprite) = sprite {
            let color = sprite.color.to_linear();
            let own = match veil.colors {
                Some((own, shaded)) if shaded == color.to_vec3() => own,
                _ => color.to_vec3(),
            };
            let shaded = own * tint.to_linear().to_vec3();
            veil.colors = Some((own, shaded));
            if shaded != color.to_vec3() {
                sprite.color = LinearRgba::from_vec4(shaded.extend(color.alpha)).into();
            }
        }
    }
}

fn shade(fog: &DungeonFog, pos: IVec2, kind: Fogged) -> (bool, Color) {
    (
        fog.enabled && fog.sight(pos) < kind.needed_sight(),
        fog.tint(pos),
    )
}
