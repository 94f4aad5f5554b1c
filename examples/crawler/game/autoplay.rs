//! A careful player for `--autoplay`. It knows the map, but can only press keys.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKey},
    },
    prelude::*,
    window::ExitSystems,
};
use bevy_dungeon_gen::prelude::*;

use super::{
    At, STEPS,
    controls::{Controls, STEP_KEYS},
    hero::{Hero, MAX_HEALTH},
    loot::Loot,
    monsters::Monster,
    run::{Phase, Run},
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
                    Phase::Dead => _ = exit.write(AppExit::error()),
                    _ if map.floor() >= floors => _ = exit.write(AppExit::Success),
                    _ => {}
                }
            };
        let is_waiting = |controls: Res<Controls>, phase: Res<Phase>| {
            controls.taps.is_empty() && matches!(*phase, Phase::Playing)
        };
        app.add_systems(Last, (play.run_if(is_waiting), stop.before(ExitSystems)));
    }
}

fn play(
    hero: Single<(&Hero, &At)>,
    monsters: Query<(&Monster, &At)>,
    loot: Query<(&Loot, &DungeonSpawn)>,
    map: Single<&DungeonMap>,
    run: Res<Run>,
    mut keyboard: MessageWriter<KeyboardInput>,
) {
    let (hero, &At(at)) = *hero;
    let monsters: Vec<_> = monsters
        .iter()
        .map(|(monster, &at)| (monster, at))
        .collect();

    let to = if monsters.iter().any(|(_, foe)| foe.touches(at)) {
        fight(&map, at, &monsters)
    } else if monsters
        .iter()
        .any(|(monster, foe)| monster.condition.chasing && foe.manhattan_distance(at) <= 7)
    {
        // Waiting wins the first blow. Walking on would risk being caught between two foes.
        at
    } else {
        let is_hurt = run.health <= MAX_HEALTH - 2;
        let potions = loot
            .iter()
            .filter(|(loot, _)| is_hurt && **loot == Loot::Potion);
        let mut field = DistanceField::default();
        let found = field.compute(&map, potions.map(|(_, spawn)| spawn.pos), |pos, _| {
            hero.can_enter(&map, pos)
        });
        let to_potion = found.ok().and_then(|()| field.downhill(at));
        to_potion
            .or_else(|| hero.way(&map, at).first().copied())
            .unwrap_or(at)
    };

    let (key_code, _) = STEP_KEYS
        .into_iter()
        .find(|&(_, step)| at + step == to)
        .expect("`to` is within a step");
    keyboard.write_batch([ButtonState::Pressed, ButtonState::Released].map(|state| {
        KeyboardInput {
            key_code,
            logical_key: Key::Unidentified(NativeKey::Unidentified),
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        }
    }));
}

/// The tile to strike or to dodge to: whichever costs the least health, and a blow if that is even.
fn fight(map: &Map, at: IVec2, monsters: &[(&Monster, At)]) -> IVec2 {
    let is_free = |pos| {
        !map.get(pos).is_none_or(Tile::blocks_movement)
            && monsters.iter().all(|(_, at)| at.0 != pos)
    };
    let threats = |pos| {
        let beside = monsters.iter().filter(|(_, at)| at.touches(pos));
        beside
            .filter(|(monster, _)| monster.is_about_to_strike())
            .count()
    };
    let blows = monsters
        .iter()
        .filter(|(_, foe)| foe.touches(at))
        .map(|(foe, foe_at)| {
            let forestalled = foe.condition.health == 1 && foe.is_about_to_strike();
            (
                threats(at) - usize::from(forestalled),
                false,
                foe.condition.health,
                foe_at.to_array(),
            )
        });
    let dodges = STEPS
        .map(|step| at + step)
        .into_iter()
        .filter(|&pos| is_free(pos));
    let dodges = dodges.map(|pos| {
        // Corners and crowds leave nowhere to go next.
        let around = TileRect::tile(pos).grow(1).positions();
        let blocked = around.filter(|&pos| !is_free(pos)).count() as u32;
        let crowd = monsters
            .iter()
            .filter(|(_, at)| at.manhattan_distance(pos) <= 2)
            .count() as u32;
        (threats(pos), true, blocked + 3 * crowd, pos.to_array())
    });
    blows.chain(dodges).min().map_or(at, |(.., pos)| pos.into())
}
