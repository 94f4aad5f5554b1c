//! Turns keys and clicks into steps and actions.

use std::collections::VecDeque;

use bevy::{input::keyboard::KeyboardInput, prelude::*};
use bevy_dungeon_gen::prelude::*;

use super::{At, Blow, hero::Hero, run::Phase};

/// The step of nothing is a wait.
pub const STEP_KEYS: [(KeyCode, IVec2); 9] = [
    (KeyCode::ArrowUp, IVec2::Y),
    (KeyCode::ArrowLeft, IVec2::NEG_X),
    (KeyCode::ArrowDown, IVec2::NEG_Y),
    (KeyCode::ArrowRight, IVec2::X),
    (KeyCode::KeyW, IVec2::Y),
    (KeyCode::KeyA, IVec2::NEG_X),
    (KeyCode::KeyS, IVec2::NEG_Y),
    (KeyCode::KeyD, IVec2::X),
    (KeyCode::Space, IVec2::ZERO),
];
const ACTION_KEYS: [(KeyCode, Action); 6] = [
    (KeyCode::KeyE, Action::Stairs),
    (KeyCode::KeyH, Action::ShowWay),
    (KeyCode::KeyR, Action::NewLevel),
    (KeyCode::Tab, Action::NextGenerator),
    (KeyCode::KeyV, Action::Replay),
    (KeyCode::Enter, Action::Continue),
];
/// A key that is let go sooner makes exactly one step.
const HOLD_SECONDS: f32 = 0.16;
/// Any more, and the hero would run on after the player has stopped.
const MAX_TAPS: usize = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .add_systems(PreUpdate, read_keys.after(DungeonSystems::Load))
        .add_observer(follow_click)
        .add_observer(|_: On<Blow>, mut controls: ResMut<Controls>| controls.path.clear())
        .add_observer(|_: On<DungeonReady>, mut controls: ResMut<Controls>| *controls = default());
}

#[derive(Event, Component, Clone, Copy, PartialEq)]
pub enum Action {
    /// Take the stairs that the hero stands on.
    Stairs,
    ShowWay,
    NewLevel,
    NextGenerator,
    Replay,
    /// Go on after the stairs, a death or a replay.
    Continue,
}

/// A click or tap on this point of the world.
#[derive(Event)]
pub struct Clicked(pub Vec2);

/// Where the player wants to go.
#[derive(Resource, Default)]
pub struct Controls {
    /// Presses wait for their turn, so that a quick one is never lost.
    pub taps: VecDeque<IVec2>,
    /// The steps whose keys are down, newest last.
    held: Vec<IVec2>,
    held_for: f32,
    /// The tiles on the way to a click, next one last.
    path: Vec<IVec2>,
}

impl Controls {
    pub fn next_step(&mut self, at: IVec2, is_open: impl Fn(IVec2) -> bool) -> Option<IVec2> {
        // The newest key that leads somewhere wins. Pressing one early, while holding another,
        // therefore takes the next turning.
        let mut held = self
            .held
            .iter()
            .rev()
            .filter(|_| self.held_for >= HOLD_SECONDS);
        let tap = self.taps.pop_front();
        if let Some(step) = tap.or_else(|| held.find(|&&step| is_open(at + step)).copied()) {
            self.path.clear();
            return Some(step);
        }
        Some(self.path.pop()? - at)
    }
}

fn read_keys(
    mut presses: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut controls: ResMut<Controls>,
    mut commands: Commands,
) {
    let is_down = |step: &IVec2| {
        STEP_KEYS
            .iter()
            .any(|(key, its)| its == step && keys.pressed(*key))
    };
    controls.held_for = if controls.held.is_empty() {
        0.0
    } else {
        controls.held_for + time.delta_secs()
    };

    for press in presses
        .read()
        .filter(|key| key.state.is_pressed() && !key.repeat)
    {
        if let Some(&(_, action)) = ACTION_KEYS.iter().find(|(key, _)| *key == press.key_code) {
            commands.trigger(action);
        }
        if let Some(&(_, step)) = STEP_KEYS.iter().find(|(key, _)| *key == press.key_code) {
            controls.held.push(step);
            controls.taps.push_back(step);
            controls.taps.truncate(MAX_TAPS);
        }
    }
    controls.held.retain(is_down);
}

fn follow_click(
    click: On<Clicked>,
    hero: Single<(&Hero, &At)>,
    root: Single<(&DungeonFog, Has<DungeonReplay>)>,
    dungeons: Dungeons,
    phase: Res<Phase>,
    mut controls: ResMut<Controls>,
    mut commands: Commands,
) {
    let ((hero, &At(at)), (fog, replaying)) = (*hero, *root);
    if replaying || !matches!(*phase, Phase::Playing) {
        return commands.trigger(Action::Continue);
    }
    let Some(level) = dungeons.single() else {
        return;
    };
    let Some(target) = level.world_to_tile(click.0) else {
        return;
    };
    if at.manhattan_distance(target) <= 1 {
        controls.path = vec![target];
        return;
    }

    // A click into a wall or the dark leads as near to it as the hero knows how to get.
    let is_known = |pos| !fog.enabled || fog.sight(pos) != Sight::Hidden;
    let mut field = DistanceField::default();
    if field
        .compute(&level, [at], |pos, _| {
            is_known(pos) && hero.can_enter(&level, pos)
        })
        .is_ok()
    {
        let nearest = field
            .reached()
            .min_by_key(|pos| pos.distance_squared(target));
        let way_back = std::iter::successors(nearest, |&pos| field.downhill(pos));
        controls.path = way_back.filter(|&pos| pos != at).collect();
    }
}
