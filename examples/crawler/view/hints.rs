//! A trail of dots that shows the way, and marks on the secret doors nearby.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::{controls::Action, hero::Hero};

/// Enough to lead off the screen.
const MAX_DOTS: usize = 120;
/// From how many tiles away the hero notices a secret door.
const KEEN: i32 = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<ShowWay>()
        .add_systems(Update, lay_hints)
        .add_observer(|action: On<Action>, mut show: ResMut<ShowWay>| {
            show.0 ^= *action == Action::ShowWay;
        });
}

#[derive(Resource, Default)]
struct ShowWay(bool);

#[derive(Component)]
struct Hint;

fn lay_hints(
    hero: Single<(&Hero, Ref<OnTile>, &InDungeon)>,
    hints: Query<Entity, With<Hint>>,
    (replays, mut was_replaying): (Query<&DungeonPlayback>, Local<bool>),
    mut edits: MessageReader<DungeonEdited>,
    (show, dungeons): (Res<ShowWay>, Dungeons),
    mut commands: Commands,
) {
    let ((hero, at, &owner), replaying) = (hero.into_inner(), !replays.is_empty());
    let is_stale = edits.read().count() > 0 || at.is_changed() || show.is_changed();
    if std::mem::replace(&mut *was_replaying, replaying) == replaying && !is_stale {
        return;
    }
    hints.iter().for_each(|it| commands.entity(it).despawn());
    let Some(level) = dungeons.single().filter(|_| !replaying) else {
        return;
    };
    let hint = |figure, pos, z| {
        let place = Transform::from_xyz(0.0, 0.0, z);
        (Hint, DungeonFigure::new(figure), OnTile(pos), place, owner)
    };
    let way = show.0.then(|| hero.way(&level, at.0));
    for pos in way.into_iter().flatten().skip(1).take(MAX_DOTS) {
        commands.spawn(hint(Figure::Dot, pos, -0.15));
    }
    let nearby = TileRect::tile(at.0).grow(KEEN).positions();
    for pos in nearby.filter(|&pos| level.get(pos) == Some(Tile::Secret)) {
        commands.spawn((hint(Figure::Secret, pos, 0.0), Fogged::InSight));
    }
}
