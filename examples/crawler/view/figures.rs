//! Brings the hero and the monsters to life.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use super::{GOLD, PANEL};
use crate::game::{
    At, Blow, Notice,
    hero::{Hero, STEP_SECONDS},
    monsters::Monster,
    run::Phase,
};

const CALM: Color = Color::srgb(0.2, 0.65, 0.3);
const HURT: Color = Color::srgb(1.0, 0.25, 0.25);
const HURT_SECONDS: f32 = 0.2;
const NOTICE_SECONDS: f32 = 0.9;

pub fn plugin(app: &mut App) {
    app.register_required_components::<At, Motion>()
        .add_systems(
            Update,
            (glide, pose_hero, idle, show_health, float_notices).chain(),
        )
        .add_observer(add_health_bar)
        .add_observer(lunge)
        .add_observer(spawn_notice);
}

#[derive(Component, Default)]
pub struct Motion {
    /// Seconds since the sprite last moved.
    still: f32,
    /// Seconds for which it stays red.
    hurt: f32,
}

/// The seconds that a notice has left.
#[derive(Component)]
struct Floating(f32);

pub fn glide(
    mut figures: Query<(&At, &mut Transform, &mut Motion, &mut Sprite)>,
    dungeons: Dungeons,
    time: Res<Time>,
) {
    let Some(level) = dungeons.single() else {
        return;
    };
    for (at, mut transform, mut motion, mut sprite) in &mut figures {
        let (here, target) = (transform.translation.xy(), level.tile_to_world(at.0));
        // One tile for each turn, and faster if it has fallen behind.
        let speed = here.distance(target).max(level.tile_size().x) / STEP_SECONDS;
        let place = here.move_towards(target, speed * time.delta_secs());
        transform.translation = place.extend(transform.translation.z.max(1.0));

        motion.still = if here == target {
            motion.still + time.delta_secs()
        } else {
            0.0
        };
        sprite.color = if motion.hurt > 0.0 {
            HURT
        } else {
            Color::WHITE
        };
        motion.hurt -= time.delta_secs();
    }
}

fn pose_hero(
    hero: Single<(
        &Hero,
        &At,
        &Motion,
        &mut DungeonFigure,
        &mut Sprite,
        &mut Transform,
    )>,
    phase: Res<Phase>,
) {
    let (hero, at, motion, mut picture, mut sprite, mut transform) = hero.into_inner();
    picture.figure = match hero.facing {
        IVec2::Y => Figure::HeroUp,
        IVec2::X | IVec2::NEG_X => Figure::HeroSide,
        _ => Figure::HeroDown,
    };
    picture.frame = if motion.still < 0.05 {
        1 + at.element_sum() as usize % 2
    } else {
        0
    };
    sprite.flip_x = hero.facing == IVec2::NEG_X;
    match *phase {
        Phase::Dead => transform.rotation = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2),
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
        transform.scale = Vec3::splat(if monster.condition.poised {
            4.0 / 3.0
        } else {
            1.0
        });
    }
    Ok(())
}

fn lunge(
    blow: On<Blow>,
    mut figures: Query<(&At, &mut Transform, &mut Motion)>,
    dungeons: Dungeons,
) -> Result {
    let [(from, mut attacker, _), (to, _, mut victim)] =
        figures.get_many_mut([blow.attacker, blow.victim])?;
    if let Some(level) = dungeons.single() {
        let reach = level
            .tile_to_world(from.0)
            .lerp(level.tile_to_world(to.0), 0.45);
        attacker.translation = reach.extend(attacker.translation.z);
    }
    victim.hurt = HURT_SECONDS;
    Ok(())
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
