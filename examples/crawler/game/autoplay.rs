//! A careful player for `--autoplay`. It knows the map, but can only press keys.

use bevy::{
    input::{
        ButtonState,
        keyboard::{Key, KeyboardInput, NativeKey},
    },
    prelude::*,
};
use bevy_dungeon_gen::prelude::*;

use super::{
    At, STEPS,
    controls::{Controls, STEP_KEYS},
    floors::{Phase, Run},
    hero::{Hero, MAX_HEALTH},
    loot::Loot,
    monsters::Monster,
};

pub struct AutoplayPlugin {
    pub floors: u32,
}

impl Plugin for AutoplayPlugin {
    fn build(&self, app: &mut App) {
        let floors = self.floors;
        let stop = move |run: Res<Run>, phase: Res<Phase>, mut exit: MessageWriter<AppExit>| {
            match *phase {
                Phase::Dead => _ = exit.write(AppExit::error()),
                _ if run.floor > floors => _ = exit.write(AppExit::Success),
                _ => {}
            }
        };
        let is_waiting = |controls: Res<Controls>, phase: Res<Phase>| {
            controls.taps.is_empty() && matches!(*phase, Phase::Playing)
        };
        app.add_systems(Last, (play.run_if(is_waiting), stop));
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
    let beside = |pos| monsters.iter().filter(move |(_, at)| at.touches(pos));
    let is_safe = |&pos: &IVec2| {
        !map.get(pos).is_none_or(Tile::blocks_movement)
            && monsters
                .iter()
                .all(|(_, at)| at.manhattan_distance(pos) > 1)
    };

    let urgency = |(monster, at): &(&Monster, &At)| {
        (!monster.is_about_to_strike(), monster.health, at.to_array())
    };
    let to = if let Some((foe, foe_at)) = beside(at).min_by_key(urgency) {
        let threats = beside(at)
            .filter(|(monster, _)| monster.is_about_to_strike())
            .count();
        let would_be_hit = threats > usize::from(foe.health == 1);
        let refuge = STEPS.map(|step| at + step).into_iter().find(is_safe);
        refuge.filter(|_| would_be_hit).unwrap_or(foe_at.0)
    } else {
        let potions = loot
            .iter()
            .filter(|(loot, _)| **loot == Loot::Potion && run.health <= MAX_HEALTH - 2);
        let mut field = DistanceField::default();
        let found = field.compute(&map, potions.map(|(_, spawn)| spawn.pos), |pos, _| {
            hero.can_enter(&map, pos)
        });
        let to_potion = found.ok().and_then(|()| field.downhill(at));
        let next = to_potion
            .or_else(|| hero.way(&map, at).first().copied())
            .unwrap_or(at);
        // Whoever steps up gives away the first blow, so let the monster come.
        let is_open = matches!(map.get(next), Some(Tile::Floor | Tile::OpenDoor));
        if is_open && beside(next).next().is_some() {
            at
        } else {
            next
        }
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
