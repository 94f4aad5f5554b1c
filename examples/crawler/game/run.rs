//! Getting from floor to floor. The plugin remembers the floors; this keeps what stood on them.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    At, Notice, TurnEnded,
    controls::Action,
    floors::Plan,
    hero::{Hero, MAX_HEALTH},
    monsters::{Condition, Monster},
    options::Options,
};

const CELEBRATION_SECONDS: f32 = 2.5;

pub fn plugin(app: &mut App) {
    app.insert_resource(Phase::Loading)
        .add_systems(Update, celebrate)
        .add_observer(arrive)
        .add_observer(obey)
        .add_observer(|_: On<DungeonLeaving>, mut commands: Commands| {
            commands.run_system_cached(remember_floor);
        })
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

/// The hero and the monsters of one floor, as they were last seen.
#[derive(Clone, Deserialize, Serialize)]
pub struct Left {
    pub hero: Hero,
    pub monsters: Vec<(SpawnId, (IVec2, Condition))>,
}

#[derive(Resource)]
pub enum Phase {
    Loading,
    Playing,
    Cleared { bonus: u32, pause: Timer },
    Dead,
}

impl Run {
    pub fn new(options: &Options) -> Self {
        Self::following(Plan::new(options))
    }

    fn following(plan: Plan) -> Self {
        Self {
            score: 0,
            health: MAX_HEALTH,
            plan,
            left: default(),
        }
    }
}

pub fn remember_floor(
    hero: Single<&Hero>,
    monsters: Query<(&SpawnId, &Monster, &At)>,
    map: Single<&DungeonMap>,
    mut run: ResMut<Run>,
) {
    let monsters = monsters
        .iter()
        .map(|(id, monster, at)| (*id, (at.0, monster.condition)));
    let (hero, monsters) = (hero.clone(), monsters.collect());
    run.left.insert(map.floor(), Left { hero, monsters });
}

fn arrive(
    ready: On<DungeonReady>,
    root: Single<(&DungeonMap, &mut DungeonFloors, &mut DungeonFog)>,
    mut run: ResMut<Run>,
    mut phase: ResMut<Phase>,
) {
    let (map, mut floors, mut fog) = root.into_inner();
    *floors = run.plan.extend(std::mem::take(&mut floors), ready.floor);
    fog.enabled = ready.floor > 0;
    *phase = if run.health == 0 {
        Phase::Dead
    } else {
        Phase::Playing
    };
    info!(
        "floor {}: {}, seed {}, from {} to {}",
        ready.floor + 1,
        run.plan.generator(ready.floor).0,
        ready.seed,
        map.start(),
        map.goal()
    );
}

/// Runs after each turn. Stairs are taken only by a hero who `has_stepped` onto them.
pub fn end_turn(
    In(has_stepped): In<bool>,
    hero: Single<(&mut Hero, &At)>,
    map: Single<&DungeonMap>,
    mut run: ResMut<Run>,
    mut phase: ResMut<Phase>,
    mut commands: Commands,
) {
    let (mut hero, &At(at)) = hero.into_inner();
    let is_at_goal = has_stepped && at == map.goal();
    if is_at_goal && !hero.has_cleared {
        let bonus = 100 * (map.floor() + 1) * hero.shortest / hero.steps.max(hero.shortest);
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
        *phase = Phase::Dead;
        info!("died on floor {}", map.floor() + 1);
    } else if is_at_goal {
        commands.trigger(Action::Stairs);
    } else if has_stepped && at == map.start() && map.floor() > 0 {
        // The way to a key may lead across the stairs, so going up takes a press.
        commands.trigger(Notice("E: go up".into()));
    }
    commands.trigger(TurnEnded);
}

fn celebrate(time: Res<Time>, mut phase: ResMut<Phase>, mut commands: Commands) {
    if let Phase::Cleared { pause, .. } = &mut *phase
        && pause.tick(time.delta()).just_finished()
    {
        commands.trigger(Action::Continue);
    }
}

/// Changing the root's components is all it takes. The plugin answers with `DungeonReady`.
fn obey(
    action: On<Action>,
    root: Single<(
        Entity,
        &mut Dungeon,
        &mut DungeonFloors,
        &DungeonMap,
        Has<DungeonReplay>,
    )>,
    hero: Single<(&mut Hero, &At)>,
    mut phase: ResMut<Phase>,
    mut run: ResMut<Run>,
    mut commands: Commands,
) {
    let (root, mut dungeon, mut floors, map, replaying) = root.into_inner();
    let (mut hero, &At(at)) = hero.into_inner();
    match (*action, &*phase) {
        (Action::Replay | Action::Continue | Action::Stairs, _) if replaying => {
            commands.entity(root).remove::<DungeonReplay>();
            return;
        }
        (Action::Replay, Phase::Playing) => {
            commands.entity(root).insert(DungeonReplay::default());
            return;
        }
        (Action::Continue, Phase::Cleared { .. }) | (Action::Stairs, Phase::Playing) => {
            match at {
                _ if at == map.goal() => dungeon.descend(),
                _ if at != map.start() => return commands.trigger(Notice("No stairs here".into())),
                _ if map.floor() == 0 => return commands.trigger(Notice("No way back".into())),
                _ => dungeon.ascend(),
            }
            run.score += std::mem::take(&mut hero.gold);
        }
        (Action::Continue | Action::NewLevel, Phase::Dead) => {
            *run = Run::following(run.plan);
            (dungeon.seed, dungeon.floor) = (dungeon.seed.wrapping_add(1), 0);
        }
        (Action::NewLevel, Phase::Playing | Phase::Loading) => {
            commands.trigger(Regenerate { entity: root })
        }
        (Action::NextGenerator, Phase::Playing | Phase::Loading) => {
            run.plan = run.plan.turned();
            *floors = run.plan.extend(default(), dungeon.floor);
            commands.trigger(Restart { entity: root });
        }
        _ => return,
    }
    *phase = Phase::Loading;
}
