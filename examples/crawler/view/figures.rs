//! Brings the hero and the monsters to life.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use super::{GOLD, PANEL};
use crate::game::{Blow, Notice, hero::Hero, monsters::Monster, run::Phase};

const CALM: Color = Color::srgb(0.2, 0.65, 0.3);
const HURT: Color = Color::srgb(1.0, 0.25, 0.25);
const HURT_SECONDS: f32 = 0.2;
const NOTICE_SECONDS: f32 = 0.9;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (heal, pose_hero, idle, show_health, float_notices))
        .add_observer(add_health_bar)
        .add_observer(lunge)
        .add_observer(spawn_notice);
}

/// The seconds for which a figure stays red.
#[derive(Component)]
struct Hurt(f32);

/// The seconds that a notice has left.
#[derive(Component)]
struct Floating(f32);

fn heal(mut figures: Query<(&mut Hurt, &mut Sprite)>, time: Res<Time>) {
    for (mut hurt, mut sprite) in &mut figures {
        sprite.color = if hurt.0 > 0.0 { HURT } else { Color::WHITE };
        hurt.0 -= time.delta_secs();
    }
}

fn pose_hero(
    hero: Single<(&Hero, &OnTile, &Glide)>,
    look: Single<(&mut DungeonFigure, &mut Sprite, &mut Transform), With<Hero>>,
    phase: Res<Phase>,
) {
    let ((hero, at, glide), (mut picture, mut sprite, mut transform)) = (*hero, look.into_inner());
    picture.figure = match hero.facing {
        IVec2::Y => Figure::HeroUp,
        IVec2::X | IVec2::NEG_X => Figure::HeroSide,
        _ => Figure::HeroDown,
    };
    let foot = 1 + at.element_sum() as usize % 2;
    picture.frame = if glide.still_for() < 0.05 { foot } else { 0 };
    sprite.flip_x = hero.facing == IVec2::NEG_X;
    match *phase {
        Phase::Dead { .. } => transform.rotation = Quat::from_rotation_z(90_f32.to_radians()),
        Phase::Cleared { ref pause, .. } => {
            transform.scale = Vec3::splat(pause.fraction_remaining())
        }
        Phase::Loading | Phase::Playing => {}
    }
}

fn idle(mut figures: Query<(&mut DungeonFigure, &DungeonSpawn)>, time: Res<Time>) {
    for (mut picture, spawn) in &mut figures {
        // Each keeps its own beat.
        picture.frame = (time.elapsed_secs() * 3.0 + spawn.pos.x as f32 * 0.37) as usize;
    }
}

fn add_health_bar(added: On<Add, Monster>, mut commands: Commands) {
    commands
        .entity(added.entity)
        .with_child((Sprite::default(), Transform::from_xyz(0.0, 10.0, 2.0)));
}

/// The bar also warns of a blow: it turns red, and the monster rears up.
fn show_health(
    mut monsters: Query<(&Monster, &Children, &mut Transform), Changed<Monster>>,
    mut bars: Query<&mut Sprite>,
) -> Result {
    for (monster, children, mut transform) in &mut monsters {
        let color = if monster.condition.poised { HURT } else { CALM };
        *bars.get_mut(children[0])? =
            Sprite::from_color(color, Vec2::new(4.0 * monster.condition.health as f32, 2.0));
        transform.scale = Vec3::splat(1.0 + f32::from(monster.condition.poised) / 3.0);
    }
    Ok(())
}

fn lunge(blow: On<Blow>, mut places: Query<&mut Transform>, mut commands: Commands) {
    // Monsters are children of the root, but that lies at the origin.
    if let Ok([mut from, to]) = places.get_many_mut([blow.attacker, blow.victim]) {
        from.translation = from
            .translation
            .lerp(to.translation.with_z(from.translation.z), 0.45);
    }
    commands.entity(blow.victim).try_insert(Hurt(HURT_SECONDS));
}

fn spawn_notice(
    notice: On<Notice>,
    hero: Single<(&Transform, &InDungeon), With<Hero>>,
    mut commands: Commands,
) {
    let (place, &dungeon) = *hero;
    commands.spawn((
        Floating(NOTICE_SECONDS),
        Text2d::new(&notice.0),
        TextFont::from_font_size(24.0),
        TextColor(GOLD),
        TextBackgroundColor(PANEL),
        Transform::from_translation(place.translation + Vec3::new(0.0, 12.0, 5.0))
            .with_scale(Vec3::splat(1.0 / 3.0)),
        dungeon,
    ));
}

fn float_notices(
    mut notices: Query<(Entity, &mut Floating, &mut Transform)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut floating, mut transform) in &mut notices {
        floating.0 -= time.delta_secs();
        transform.translation.y += 14.0 * time.delta_secs();
        if floating.0 <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
