//! A careful player for `--autoplay`. It knows the map, but can only ask for steps.

use bevy::{prelude::*, window::ExitSystems};
use bevy_dungeon_gen::prelude::*;

use super::{
    STEPS,
    hero::{Hero, MAX_HEALTH},
    loot::Loot,
    monsters::Monster,
    run::{Phase, Run},
    touch,
};

pub struct AutoplayPlugin {
    pub floors: u32,
}

impl Plugin for AutoplayPlugin {
    fn build(&self, app: &mut App) {
        let floors = self.floors;
        let stop =
            move |map: Single<&DungeonMap>, phase: Res<Phase>, mut exit: MessageWriter<AppExit>| {
                match *phase {
                    Phase::Dead { .. } => _ = exit.write(AppExit::error()),
                    _ if map.floor() >= floors => _ = exit.write(AppExit::Success),
                    _ => {}
                }
            };
        app.add_systems(Last, (play, stop.before(ExitSystems)));
    }
}

fn play(
    hero: Single<(&Hero, &OnTile, &mut StepKeys)>,
    monsters: Query<(&Monster, &OnTile)>,
    loot: Query<(&Loot, &DungeonSpawn)>,
    (run, dungeons): (Res<Run>, Dungeons),
) {
    let (hero, &OnTile(at), mut keys) = hero.into_inner();
    let Some(level) = dungeons.single().filter(|_| keys.is_idle()) else {
        return;
    };
    let monsters: Vec<_> = monsters.iter().map(|(it, at)| (it, at.0)).collect();
    let is_coming =
        |it: &(&Monster, IVec2)| it.0.condition.chasing && it.1.manhattan_distance(at) <= 7;

    let to = if monsters.iter().any(|&(_, foe)| touch(foe, at)) {
        Some(fight(&level, at, &monsters))
    } else if monsters.iter().any(is_coming) {
        // Waiting wins the first blow. Walking on would risk being caught between two foes.
        None
    } else {
        let is_hurt = run.health <= MAX_HEALTH - 2;
        let potions = loot.iter().filter(|it| is_hurt && *it.0 == Loot::Potion);
        let (mut field, costs) = (CostField::default(), level.costs_with_keys(&hero.keys));
        _ = field.compute(&level, potions.map(|it| (it.1.pos, 0.0)), costs);
        field
            .downhill(at)
            .or_else(|| hero.way(&level, at).get(1).copied())
    };
    keys.follow([at, to.unwrap_or(at)]);
}

/// The tile to strike or to dodge to: whichever costs the least health, and a blow if that is even.
fn fight(map: &Map, at: IVec2, monsters: &[(&Monster, IVec2)]) -> IVec2 {
    let is_easy = |pos| map.get(pos).is_some_and(|tile| map.costs()(pos, tile) == 1);
    let is_free = |pos| is_easy(pos) && monsters.iter().all(|it| it.1 != pos);
    let beside = |pos| monsters.iter().filter(move |it| touch(it.1, pos));
    let threats = |pos| beside(pos).filter(|it| it.0.is_about_to_strike()).count();
    let blows = beside(at).map(|(foe, pos)| {
        let health = foe.condition.health as usize;
        let forestalled = usize::from(health == 1 && foe.is_about_to_strike());
        (threats(at) - forestalled, false, health, pos.to_array())
    });
    let dodges = STEPS.map(|step| at + step).into_iter();
    let dodges = dodges.filter(|&pos| is_free(pos)).map(|pos| {
        // Corners and crowds leave nowhere to go next.
        let around = TileRect::tile(pos).grow(1).positions();
        let blocked = around.filter(|&pos| !is_free(pos)).count();
        let crowd = monsters
            .iter()
            .filter(|it| it.1.manhattan_distance(pos) <= 2);
        (
            threats(pos),
            true,
            blocked + 3 * crowd.count(),
            pos.to_array(),
        )
    });
    blows.chain(dodges).min().map_or(at, |(.., pos)| pos.into())
}
