//! The hero's turn.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Blow, Notice, loot,
    monsters::{self, Monster},
    run::{self, Phase, Run},
};

pub const MAX_HEALTH: u32 = 6;
const STEP_SECONDS: f32 = 0.125;
/// Slower than a step, so that there is time to see a blow coming.
const FIGHT_SECONDS: f32 = 0.3;

pub fn plugin(app: &mut App) {
    app.add_observer(spawn_hero)
        .add_systems(FixedUpdate, take_turn);
}

/// The hero of one floor. `InDungeon` clears it away with the level.
#[derive(Component, Clone, Default, Deserialize, Serialize)]
#[require(StepKeys, DungeonViewer, Fogged::Remembered, Glide::new(STEP_SECONDS))]
pub struct Hero {
    pub facing: IVec2,
    /// The locks that the hero has the keys to.
    pub keys: Vec<usize>,
    /// Joins the score at the stairs.
    pub gold: u32,
    pub steps: u32,
    /// The fewest steps that finish this floor.
    pub shortest: u32,
    /// Whether the goal has been reached. Steps count until then.
    pub has_cleared: bool,
    /// Seconds until the next turn.
    #[serde(skip)]
    rest: f32,
}

impl Hero {
    /// The way to the next key, then to the goal; or in the endless world, back to where it began.
    pub fn way(&self, level: &Level, from: IVec2) -> Vec<IVec2> {
        let costs = level.costs_with_keys(&self.keys);
        if level.is_window() {
            return level.way_towards(from, level.tile_to_world(level.start()), costs);
        }
        level.way_onward(from, costs)
    }
}

fn spawn_hero(ready: On<DungeonReady>, dungeons: Dungeons, run: Res<Run>, mut commands: Commands) {
    let Some(level) = dungeons.get(ready.entity) else {
        return;
    };
    let route = || level.route().filter(|_| !level.is_window());
    let new = || Hero {
        shortest: route().map_or(0, |route| route.len() as u32 - 1),
        ..default()
    };
    let left = run.left.get(&ready.floor);
    commands.spawn((
        left.map_or_else(new, |left| left.hero.clone()),
        OnTile(level.arrival()),
        DungeonFigure::new(Figure::HeroDown),
        MinimapMark(Color::srgb(1.0, 0.15, 0.5)),
        Transform::from_xyz(0.0, 0.0, 2.0),
        InDungeon(ready.entity),
    ));
}

fn take_turn(
    hero: Single<(Entity, &mut Hero, &mut OnTile, &mut StepKeys)>,
    mut monsters: Query<(Entity, &mut Monster, &OnTile), Without<Hero>>,
    (spawns, replays): (Query<(Entity, &DungeonSpawn)>, Query<&DungeonReplay>),
    (time, phase, mut run): (Res<Time>, Res<Phase>, ResMut<Run>),
    mut dungeons: Dungeons,
    mut commands: Commands,
) {
    let (attacker, mut hero, mut at, mut keys) = hero.into_inner();
    if !matches!(*phase, Phase::Playing) || !replays.is_empty() {
        return keys.clear();
    }
    hero.rest -= time.delta_secs();
    let Some(level) = dungeons.single().filter(|_| hero.rest <= 0.0) else {
        return;
    };
    let costs = level.costs_with_keys(&hero.keys);
    let can_enter = |pos| level.get(pos).is_some_and(|tile| costs(pos, tile) > 0);
    let is_open = |pos| can_enter(pos) || monsters.iter().any(|(.., at)| at.0 == pos);
    let Some(step) = keys.next_step(at.0, is_open) else {
        return;
    };

    let (root, from, to) = (level.root(), at.0, at.0 + step);
    let is_ground = |name| from != to && level.terrain_at(to).is_some_and(|it| it.matches(name));
    let is_breakable = |it: &DungeonSpawn| it.pos == to && ["barrel", "crate"].contains(&&*it.tag);
    let (is_free, mut turns) = (can_enter(to), 1);
    (hero.facing, hero.rest) = (step, FIGHT_SECONDS);
    if let Some((victim, mut monster, _)) = monsters.iter_mut().find(|(.., at)| at.0 == to) {
        commands.trigger(Blow { attacker, victim });
        monster.condition.health = monster.condition.health.saturating_sub(1);
        if monster.condition.health == 0 {
            loot::collect(&mut commands, victim, &mut hero, monster.species.bounty);
        }
    } else if let Some((thing, _)) = spawns.iter().find(|it| is_breakable(it.1)) {
        loot::collect(&mut commands, thing, &mut hero, 5);
    } else if is_free {
        turns += u8::from(is_ground("mud"));
        hero.rest = STEP_SECONDS * f32::from(turns);
        hero.steps += u32::from(from != to && !hero.has_cleared);
        at.0 = to;
        if is_ground("spikes") {
            run.health = run.health.saturating_sub(1);
            let victim = attacker;
            commands.trigger(Blow { attacker, victim });
        }
        match level.lock_at(to) {
            Some(lock) => dungeons.unlock(root, lock),
            None => dungeons.open_door(root, to),
        };
    } else if level.get(to) == Some(Tile::Secret) {
        dungeons.reveal(root, to);
        commands.trigger(Notice("A secret door!".into()));
    } else {
        if level.get(to) == Some(Tile::Locked) {
            commands.trigger(Notice("Find the key".into()));
        }
        // Bumping into things costs no turn.
        hero.rest = 0.0;
        return;
    }
    commands.run_system_cached(loot::pick_up);
    (0..turns).for_each(|_| commands.run_system_cached(monsters::take_turns));
    commands.run_system_cached_with(run::end_turn, at.0 != from);
}
