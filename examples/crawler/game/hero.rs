//! The hero's turn.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use serde::{Deserialize, Serialize};

use super::{
    At, Blow, Notice,
    controls::Controls,
    loot,
    monsters::{self, Monster},
    run::{self, Phase, Run},
};

pub const MAX_HEALTH: u32 = 6;
pub const STEP_SECONDS: f32 = 0.125;
/// Slower than a step, so that there is time to see a blow coming.
const FIGHT_SECONDS: f32 = 0.3;

pub fn plugin(app: &mut App) {
    app.add_observer(spawn_hero)
        .add_systems(FixedUpdate, take_turn);
}

/// The hero of one floor. `InDungeon` clears it away with the level.
#[derive(Component, Clone, Default, Deserialize, Serialize)]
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
    pub fn can_enter(&self, map: &Map, pos: IVec2) -> bool {
        match map.get(pos) {
            Some(Tile::Locked) => map
                .lock_at(pos)
                .is_some_and(|lock| self.keys.contains(&lock)),
            _ => map.is_walkable(pos),
        }
    }

    /// The shortest path to the next key, or with all of them to the goal.
    pub fn way(&self, map: &Map, from: IVec2) -> Vec<IVec2> {
        let missing = map
            .locks()
            .iter()
            .find(|lock| !self.can_enter(map, lock.gate[0]));
        let target = missing.map_or(map.goal(), |lock| lock.key);
        let mut finder = Pathfinder::default();
        let path = finder.path(map, from, target, |pos, _| self.can_enter(map, pos));
        path.map_or(Vec::new(), |path| path[1..].to_vec())
    }
}

fn spawn_hero(ready: On<DungeonReady>, dungeons: Dungeons, run: Res<Run>, mut commands: Commands) {
    let Some(level) = dungeons.get(ready.entity) else {
        return;
    };
    let new = || {
        let shortest = level.route().map_or(0, |route| route.len() as u32 - 1);
        Hero {
            shortest,
            ..default()
        }
    };
    commands.spawn((
        run.left
            .get(&ready.floor)
            .map_or_else(new, |left| left.hero.clone()),
        At(level.arrival()),
        DungeonFigure::new(Figure::HeroDown),
        DungeonViewer { radius: 8 },
        Fogged::Remembered,
        Transform::from_translation(ready.arrival.extend(2.0)),
        InDungeon(ready.entity),
    ));
}

fn take_turn(
    hero: Single<(Entity, &mut Hero, &mut At, &InDungeon)>,
    mut monsters: Query<(Entity, &mut Monster, &At), Without<Hero>>,
    replays: Query<&DungeonReplay>,
    (time, phase): (Res<Time>, Res<Phase>),
    mut controls: ResMut<Controls>,
    mut dungeons: Dungeons,
    mut commands: Commands,
) {
    let (attacker, mut hero, mut at, &InDungeon(root)) = hero.into_inner();
    if !matches!(*phase, Phase::Playing) || replays.contains(root) {
        return controls.taps.clear();
    }
    hero.rest -= time.delta_secs();
    let Some(level) = dungeons.get(root).filter(|_| hero.rest <= 0.0) else {
        return;
    };
    let has_monster = |pos| monsters.iter().any(|(.., at)| at.0 == pos);
    let is_open = |pos| hero.can_enter(&level, pos) || has_monster(pos);
    let Some(step) = controls.next_step(at.0, is_open) else {
        return;
    };

    let (from, to) = (at.0, at.0 + step);
    hero.facing = step;
    if let Some((victim, mut monster, _)) = monsters.iter_mut().find(|(.., at)| at.0 == to) {
        hero.rest = FIGHT_SECONDS;
        commands.trigger(Blow { attacker, victim });
        monster.condition.health = monster.condition.health.saturating_sub(1);
        if monster.condition.health == 0 {
            hero.gold += monster.species.bounty;
            commands.trigger(Notice(format!("+{}", monster.species.bounty)));
            commands.entity(victim).despawn();
        }
    } else if hero.can_enter(&level, to) {
        hero.rest = STEP_SECONDS;
        hero.steps += u32::from(to != at.0 && !hero.has_cleared);
        at.0 = to;
        match level.lock_at(to) {
            Some(lock) => dungeons.unlock(root, lock),
            None => dungeons.open_door(root, to),
        };
    } else {
        if level.get(to) == Some(Tile::Locked) {
            commands.trigger(Notice("Find the key".into()));
        }
        // Bumping into things costs no turn.
        return;
    }
    commands.run_system_cached(loot::pick_up);
    commands.run_system_cached(monsters::take_turns);
    commands.run_system_cached_with(run::end_turn, at.0 != from);
}
