//! Turns keys and clicks into actions and walks. The plugin's `StepKeys` reads the steps.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use super::{Blow, hero::Hero, run::Phase, touch};

const ACTION_KEYS: [(KeyCode, Action); 10] = [
    (KeyCode::KeyE, Action::Stairs),
    (KeyCode::KeyH, Action::ShowWay),
    (KeyCode::KeyV, Action::Replay),
    (KeyCode::KeyO, Action::OtherWorld),
    (KeyCode::KeyM, Action::Menu),
    (KeyCode::KeyR, Action::NewLevel),
    (KeyCode::Tab, Action::NextGenerator),
    (KeyCode::KeyL, Action::Resume),
    (KeyCode::Enter, Action::Continue),
    (KeyCode::Escape, Action::Back),
];

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, read_keys.after(DungeonSystems::Load))
        .add_observer(follow_click)
        .add_observer(wait)
        .add_observer(|_: On<Blow>, mut keys: Single<&mut StepKeys>| keys.follow([]));
}

#[derive(Event, Component, Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Wait,
    /// Take the stairs that the hero stands on.
    Stairs,
    ShowWay,
    Replay,
    /// Go from the dungeon to the endless world, or back.
    OtherWorld,
    Menu,
    NewLevel,
    NextGenerator,
    /// Leave a run that options started for the saved one.
    Resume,
    /// Go on after the stairs, a death or a replay.
    Continue,
    /// Leave a replay or the menu.
    Back,
}

/// A click or tap on this point of the world.
#[derive(Event)]
pub struct Clicked(pub Vec2);

fn read_keys(keys: Res<ButtonInput<KeyCode>>, mut commands: Commands) {
    for (key, action) in ACTION_KEYS {
        if keys.just_pressed(key) && !StepKeys::is_shortcut(&keys) {
            commands.trigger(action);
        }
    }
}

fn wait(action: On<Action>, hero: Single<(&mut StepKeys, &OnTile)>) {
    if let (Action::Wait, (mut keys, at)) = (*action, hero.into_inner()) {
        keys.follow([at.0, at.0]);
    }
}

fn follow_click(
    click: On<Clicked>,
    hero: Single<(&Hero, &OnTile, &mut StepKeys)>,
    root: Single<(&DungeonFog, Has<DungeonReplay>)>,
    (phase, dungeons): (Res<Phase>, Dungeons),
    mut commands: Commands,
) {
    let ((hero, &OnTile(at), mut keys), (fog, replaying)) = (hero.into_inner(), *root);
    // Not after a death, which the clicks of the last fight would sweep away unread.
    if replaying || matches!(*phase, Phase::Cleared { .. }) {
        return commands.trigger(Action::Continue);
    }
    let Some(level) = dungeons.single() else {
        return;
    };
    // A click into a wall or the dark leads as near to it as the hero knows how to get.
    let is_known = |pos| !fog.enabled || fog.sight(pos) != Sight::Hidden;
    let costs = level.costs_with_keys(&hero.keys);
    // Nobody wants to fall down the stairs on the way to something else.
    let toll = |pos| 20 * u8::from(pos == level.goal());
    let cost = |pos, tile| u8::from(is_known(pos)) * costs(pos, tile).max(toll(pos));
    let mut way = level.way_towards(at, click.0, cost);
    // It ends with a push at what was clicked: a barrel, a secret door, or the hero, who waits.
    let is_next = |&pos: &IVec2| pos == at || way.last().is_some_and(|&end| touch(end, pos));
    let push = level.world_to_tile(click.0).filter(is_next);
    way.extend(push);
    keys.follow(way);
}
