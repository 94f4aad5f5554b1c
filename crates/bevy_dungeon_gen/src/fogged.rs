//! Hiding and shading entities in the fog.

use bevy::prelude::*;

use crate::{DungeonFog, DungeonPlayback, InDungeon, Level, Sight, dungeons::LevelData};

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Fogged>();
}

/// Lets the fog set this entity's `Visibility` and shade its `Sprite`. It is also hidden during a
/// replay.
///
/// The fog is that of the entity's [`InDungeon`], or else of the level that it stands in.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Transform, Visibility, Veil)]
pub enum Fogged {
    /// Shown once its tile has been seen: for things that stay put.
    Remembered,
    /// Shown only while its tile is in sight: for monsters.
    InSight,
}

/// What the fog last did to an entity, so that the game's own changes can be told apart.
#[derive(Component, Default)]
pub(crate) struct Veil {
    hidden: bool,
    /// The sprite's own colour, and that colour as it was shaded.
    colors: Option<(Vec3, Vec3)>,
}

pub(crate) fn veil(
    roots: Query<(LevelData, Option<&DungeonFog>, Has<DungeonPlayback>)>,
    mut fogged: Query<(
        (Option<&Fogged>, &GlobalTransform, Option<&InDungeon>),
        (&mut Veil, &mut Visibility, Option<&mut Sprite>),
    )>,
) {
    for ((kind, transform, owner), (mut veil, mut visibility, sprite)) in &mut fogged {
        let under = |(level, fog, replaying)| {
            let pos = Level::open(level)?.world_to_tile(transform.translation().xy())?;
            Some((pos, fog, replaying))
        };
        let place = match owner {
            Some(owner) => roots.get(owner.0).ok().and_then(under),
            None => roots.iter().find_map(under),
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
    let needed = match kind {
        Fogged::Remembered => Sight::Remembered,
        Fogged::InSight => Sight::Visible,
    };
    (fog.enabled && fog.sight(pos) < needed, fog.tint(pos))
}
