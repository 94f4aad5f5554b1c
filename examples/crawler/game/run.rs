//! Getting from floor to floor. The plugin remembers the floors; this keeps what stood on them.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    News, Notice, TurnEnded,
    controls::Action,
    floors::Plan,
    hero::{Hero, MAX_HEALTH},
    monsters::{Condition, Monster},
};

const CELEBRATION_SECONDS: f32 = 2.5;
/// Until then there is no button, which a click meant for the last monster might hit.
const MOURNING_SECONDS: f32 = 1.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, pause)
        .add_observer(arrive)
        .add_observer(obey)
        .add_observer(|_: On<TurnEnded>, mut news: ResMut<News>| news.0 = "")
        .add_observer(|_: On<DungeonLeaving>, mut commands: Commands| {
            commands.run_system_cached(remember_floor);
        })
        .add_observer(
            |_: On<SpawnSleeping>, phase: Res<Phase>, mut commands: Commands| {
                if matches!(*phase, Phase::Playing) {
                    commands.run_system_cached(remember_floor);
                }
            },
        )
        .add_observer(|forgotten: On<DungeonForgotten>, mut run: ResMut<Run>| {
            run.left.remove(&forgotten.floor);
        });
}

/// What lasts from floor to floor.
#[derive(Resource, Clone, Deserialize, Serialize)]
pub struct Run {
    pub score: u32,
    pub health: u32,
    pub plan: Plan,
    pub left: BTreeMap<u32, Left>,
}

/// The hero and the monsters that have stirred on one floor, as they were last seen.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Left {
    pub hero: Hero,
    pub monsters: Vec<(SpawnId, (IVec2, Condition))>,
}

#[derive(Resource)]
pub enum Phase {
    Loading,
    Playing,
    Cleared { bonus: u32, pause: Timer },
    Dead { pause: Timer },
}

impl Phase {
    fn dead() -> Self {
        let pause = Timer::from_seconds(MOURNING_SECONDS, TimerMode::Once);
        Self::Dead { pause }
    }
}

impl Run {
    pub fn new(plan: Plan) -> Self {
        Self {
            score: 0,
            health: MAX_HEALTH,
            plan,
            left: default(),
        }
    }

    fn has_been_above(&self, map: &Map) -> bool {
        self.left.range(..map.floor()).next().is_some()
    }
}

pub fn remember_floor(
    hero: Single<&Hero>,
    monsters: Query<(&SpawnId, &Monster, &OnTile)>,
    map: Single<&DungeonMap>,
    mut run: ResMut<Run>,
) {
    let left = run.left.entry(map.floor()).or_default();
    left.hero = hero.clone();
    // Those that sleep far away keep their entries.
    for (&id, monster, at) in &monsters {
        left.monsters.retain(|it| it.0 != id);
        if (at.0, monster.condition) != (id.pos, monster.species.unhurt()) {
            left.monsters.push((id, (at.0, monster.condition)));
        }
    }
}

fn arrive(
    ready: On<DungeonReady>,
    root: Single<(&DungeonMap, &mut DungeonFloors, &mut DungeonFog)>,
    mut run: ResMut<Run>,
    mut phase: ResMut<Phase>,
) {
    let (map, mut floors, mut fog) = root.into_inner();
    *floors = run.plan.extend(std::mem::take(&mut floors), ready.floor);
    fog.enabled = ready.floor > 0 || map.is_window();
    *phase = match run.health {
        0 => Phase::dead(),
        _ => Phase::Playing,
    };
    let (floor, name) = (ready.floor + 1, run.plan.generator(ready.floor).0);
    let (seed, start, goal) = (ready.seed, map.start(), map.goal());
    info!("floor {floor}: {name}, seed {seed}, from {start} to {goal}");
}

/// Runs after each turn. Stairs are taken only by a hero who `has_stepped` onto them.
pub fn end_turn(
    In(has_stepped): In<bool>,
    hero: Single<(&mut Hero, &OnTile)>,
    map: Single<&DungeonMap>,
    mut run: ResMut<Run>,
    mut phase: ResMut<Phase>,
    mut commands: Commands,
) {
    let (mut hero, &OnTile(at)) = hero.into_inner();
    let is_at_goal = has_stepped && at == map.goal() && !map.is_window();
    if is_at_goal && !hero.has_cleared {
        let share = f64::from(hero.shortest) / f64::from(hero.steps.max(hero.shortest));
        let bonus = (100.0 * (f64::from(map.floor()) + 1.0) * share) as u32;
        hero.has_cleared = true;
        run.score += bonus;
        // The stairs save the hero even from a last blow.
        run.health = (run.health + 1).min(MAX_HEALTH);
        let pause = Timer::from_seconds(CELEBRATION_SECONDS, TimerMode::Once);
        *phase = Phase::Cleared { bonus, pause };
        info!(
            "made it in {} steps; the shortest way has {}",
            hero.steps, hero.shortest
        );
    } else if run.health == 0 {
        *phase = Phase::dead();
        info!("died on floor {}", map.floor() + 1);
    } else if is_at_goal {
        commands.trigger(Action::Stairs);
    } else if has_stepped && at == map.start() && (run.has_been_above(&map) || map.is_window()) {
        // The way to a key may lead across the stairs, so going up takes a press.
        commands.trigger(Notice("E: go up".into()));
    }
    commands.trigger(TurnEnded);
}

fn pause(time: Res<Time>, mut phase: ResMut<Phase>, mut commands: Commands) {
    if let Phase::Cleared { pause, .. } | Phase::Dead { pause } = &mut *phase
        && pause.tick(time.delta()).just_finished()
        && matches!(*phase, Phase::Cleared { .. })
    {
        commands.trigger(Action::Continue);
    }
}

fn obey(
    action: On<Action>,
    root: Single<(Entity, &mut Dungeon, &DungeonMap, Has<DungeonReplay>)>,
    hero: Single<(&mut Hero, &OnTile)>,
    (mut phase, mut run): (ResMut<Phase>, ResMut<Run>),
    mut commands: Commands,
) {
    let (root, mut dungeon, map, replaying) = root.into_inner();
    let (mut hero, &OnTile(at)) = hero.into_inner();
    match (*action, &*phase) {
        (Action::Replay | Action::Continue | Action::Stairs | Action::Back, _) if replaying => {
            commands.entity(root).remove::<DungeonReplay>();
        }
        (Action::Replay, _) if map.is_window() => commands.trigger(Notice("No replay here".into())),
        (Action::Replay, Phase::Playing) => {
            _ = commands.entity(root).insert(DungeonReplay::default())
        }
        (Action::Continue, Phase::Cleared { .. }) | (Action::Stairs, Phase::Playing) => {
            match at {
                _ if at == map.start() && map.is_window() => {
                    return commands.trigger(Action::OtherWorld);
                }
                _ if at == map.goal() => dungeon.descend(),
                _ if at != map.start() => return commands.trigger(Notice("No stairs here".into())),
                // A floor that is made from below would not be the one that its address opens.
                _ if !run.has_been_above(map) => {
                    return commands.trigger(Notice("No way back".into()));
                }
                _ => dungeon.ascend(),
            }
            run.score += std::mem::take(&mut hero.gold);
            *phase = Phase::Loading;
        }
        _ => {}
    }
}
