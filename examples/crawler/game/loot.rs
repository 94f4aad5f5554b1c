//! Treasure, potions and keys.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use super::{
    Notice,
    hero::{Hero, MAX_HEALTH},
    run::Run,
};

const HEALING: u32 = 2;

pub fn plugin(app: &mut App) {
    app.add_observer(place_loot);
}

#[derive(Component, PartialEq)]
pub enum Loot {
    Gold(u32),
    Potion,
}

fn place_loot(
    added: On<Add, DungeonSpawn>,
    spawns: Query<&DungeonSpawn>,
    mut commands: Commands,
) -> Result {
    let (loot, figure) = match &*spawns.get(added.entity)?.tag {
        "coin" => (Loot::Gold(10), Figure::Coin),
        "chest" => (Loot::Gold(75), Figure::Chest),
        "gem" => (Loot::Gold(150), Figure::Gem),
        "potion" => (Loot::Potion, Figure::Potion),
        _ => return Ok(()),
    };
    commands
        .entity(added.entity)
        .insert((loot, DungeonFigure::new(figure), Fogged::Remembered));
    Ok(())
}

/// Runs after each turn.
pub fn pick_up(
    hero: Single<(&mut Hero, &OnTile)>,
    keys: Query<(Entity, &DungeonKey)>,
    loot: Query<(Entity, &Loot, &DungeonSpawn)>,
    mut run: ResMut<Run>,
    mut commands: Commands,
) {
    let (mut hero, &OnTile(at)) = hero.into_inner();
    for (entity, key) in keys.iter().filter(|(_, key)| key.pos == at) {
        hero.keys.push(key.lock);
        commands.trigger(Notice("A key!".into()));
        commands.entity(entity).despawn();
    }
    for (entity, loot, _) in loot.iter().filter(|(.., spawn)| spawn.pos == at) {
        match *loot {
            Loot::Gold(gold) => collect(&mut commands, entity, &mut hero, gold),
            // It keeps until it is needed.
            Loot::Potion if run.health >= MAX_HEALTH => {}
            Loot::Potion => {
                run.health = (run.health + HEALING).min(MAX_HEALTH);
                commands.trigger(Notice("Healed".into()));
                commands.entity(entity).despawn();
            }
        }
    }
}

/// Turns a treasure, a barrel or a monster into gold.
pub fn collect(commands: &mut Commands, thing: Entity, hero: &mut Hero, gold: u32) {
    hero.gold += gold;
    commands.trigger(Notice(format!("+{gold}")));
    commands.entity(thing).despawn();
}
