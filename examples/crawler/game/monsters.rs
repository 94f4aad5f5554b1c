//! The monsters' turns.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_dungeon_gen::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Blow, STEPS, hero::Hero, run::Run, touch};

/// From how many steps away a monster notices the hero.
const HEARING: u32 = 8;

pub struct Species {
    /// Names its spawn points, and its picture.
    pub tag: &'static str,
    /// Counted from 0. A preset may bring it sooner.
    pub first_floor: u32,
    /// How many there are for each tile of floor.
    pub density: f32,
    pub bounty: u32,
    health: u32,
    knack: Knack,
}

#[derive(Clone, Copy, PartialEq)]
enum Knack {
    /// Rests after each step.
    Slow,
    /// Strikes without winding up first.
    Quick,
    Plain,
    /// Drifts through walls.
    Ghostly,
}

#[rustfmt::skip]
pub static SPECIES: [Species; 5] = [
    Species { tag: "slime",    first_floor: 1, density: 0.012, bounty: 15, health: 2, knack: Knack::Slow },
    Species { tag: "bat",      first_floor: 2, density: 0.007, bounty: 15, health: 1, knack: Knack::Quick },
    Species { tag: "skeleton", first_floor: 2, density: 0.006, bounty: 40, health: 3, knack: Knack::Plain },
    Species { tag: "ghost",    first_floor: 4, density: 0.003, bounty: 50, health: 2, knack: Knack::Ghostly },
    Species { tag: "boss",     first_floor: u32::MAX, density: 0.0, bounty: 300, health: 6, knack: Knack::Plain },
];

pub fn plugin(app: &mut App) {
    app.add_observer(place_monster);
}

#[derive(Component)]
pub struct Monster {
    pub species: &'static Species,
    pub condition: Condition,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Condition {
    pub health: u32,
    /// It has wound up, and strikes on its next turn unless the hero steps away.
    pub poised: bool,
    pub chasing: bool,
    resting: bool,
}

impl Species {
    pub fn unhurt(&self) -> Condition {
        Condition {
            health: self.health,
            ..default()
        }
    }
}

impl Monster {
    pub fn is_about_to_strike(&self) -> bool {
        self.condition.poised || self.species.knack == Knack::Quick
    }
}

fn place_monster(
    added: On<Add, DungeonSpawn>,
    mut spawns: Query<(&DungeonSpawn, &SpawnId, &mut Transform)>,
    (run, map): (Res<Run>, Single<&DungeonMap>),
    mut commands: Commands,
) -> Result {
    let (spawn, id, mut transform) = spawns.get_mut(added.entity)?;
    // An endless recipe cannot keep its spawn points away from the start.
    let is_ambush = map.is_window() && spawn.pos.manhattan_distance(map.start()) <= HEARING + 2;
    if let Some(species) = SPECIES.iter().find(|it| it.tag == spawn.tag && !is_ambush) {
        let floor = run.left.get(&id.floor);
        let left = floor.and_then(|left| left.monsters.iter().find(|it| it.0 == *id));
        let (at, condition) = left.map_or((spawn.pos, species.unhurt()), |it| it.1);
        transform.translation.z = 1.0;
        commands.entity(added.entity).insert((
            Monster { species, condition },
            OnTile(at),
            DungeonFigure::new(Figure::for_tag(species.tag)),
            Fogged::InSight,
        ));
    }
    Ok(())
}

/// Runs after each turn of the hero.
pub fn take_turns(
    hero: Single<(Entity, &OnTile), With<Hero>>,
    mut monsters: Query<(Entity, &mut Monster, &mut OnTile), Without<Hero>>,
    map: Single<&DungeonMap>,
    mut run: ResMut<Run>,
    mut field: Local<Option<DistanceField>>,
    mut commands: Commands,
) -> Result {
    let (victim, &OnTile(hero)) = *hero;
    // One field serves every monster: each walks down it. They cannot open doors.
    let field = field.get_or_insert_with(|| DistanceField::default().with_limit(HEARING));
    field.compute(&map, [hero], |_, tile| {
        matches!(tile, Tile::Floor | Tile::OpenDoor)
    })?;

    // The nearest go first and make room for those behind them.
    let mut near: Vec<_> = monsters
        .iter_mut()
        .filter(|(.., at)| at.manhattan_distance(hero) <= HEARING + 1)
        .collect();
    near.sort_by_key(|(.., at)| (at.manhattan_distance(hero), at.to_array()));
    let mut taken: HashSet<IVec2> = near.iter().map(|(.., at)| at.0).collect();

    for (attacker, mut monster, mut at) in near {
        let strikes = touch(at.0, hero) && monster.is_about_to_strike();
        monster.condition.poised = touch(at.0, hero) && !strikes;
        if strikes {
            run.health = run.health.saturating_sub(1);
            commands.trigger(Blow { attacker, victim });
        }
        if touch(at.0, hero) || std::mem::take(&mut monster.condition.resting) {
            continue;
        }
        let distance = |pos: IVec2| match monster.species.knack {
            Knack::Ghostly => Some(pos.manhattan_distance(hero)),
            _ => field.get(pos),
        };
        let here = distance(at.0);
        let is_nearer = |pos: &IVec2| distance(*pos).is_some_and(|there| Some(there) < here);
        let mut ways = STEPS.iter().map(|step| at.0 + step).filter(is_nearer);
        let next = ways.find(|pos| !taken.contains(pos));
        monster.condition.chasing = next.is_some();
        if let Some(to) = next {
            taken.remove(&at.0);
            taken.insert(to);
            at.0 = to;
            monster.condition.resting = monster.species.knack == Knack::Slow;
        }
    }
    Ok(())
}
