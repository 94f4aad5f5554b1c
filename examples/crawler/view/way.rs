//! A trail of dots to the next key, then to the goal.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::{At, controls::Action, hero::Hero};

/// Enough to lead off the screen.
const MAX_DOTS: usize = 120;

pub fn plugin(app: &mut App) {
    app.init_resource::<ShowWay>()
        .add_systems(Update, lay_trail)
        .add_observer(toggle);
}

#[derive(Resource, Default)]
struct ShowWay(bool);

#[derive(Component)]
struct Dot;

fn toggle(action: On<Action>, mut show: ResMut<ShowWay>) {
    show.0 ^= *action == Action::ShowWay;
}

fn lay_trail(
    hero: Single<(&Hero, Ref<At>)>,
    dots: Query<Entity, With<Dot>>,
    replays: Query<&DungeonPlayback>,
    show: Res<ShowWay>,
    dungeons: Dungeons,
    mut commands: Commands,
) {
    let ((hero, at), wanted) = (&*hero, show.0 && replays.is_empty());
    if wanted != dots.is_empty() && !at.is_changed() {
        return;
    }
    dots.iter().for_each(|dot| commands.entity(dot).despawn());
    let Some(level) = dungeons.single().filter(|_| wanted) else {
        return;
    };
    for pos in hero.way(&level, at.0).into_iter().take(MAX_DOTS) {
        let place = Transform::from_translation(level.tile_to_world(pos).extend(-0.15));
        commands.spawn((
            Dot,
            DungeonFigure::new(Figure::Dot),
            place,
            InDungeon(level.root()),
        ));
    }
}
