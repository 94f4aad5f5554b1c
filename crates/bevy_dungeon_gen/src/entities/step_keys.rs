//! Turning keys and clicked paths into single steps.

use std::collections::VecDeque;

use bevy::{input::keyboard::KeyboardInput, prelude::*};

/// A key that is let go sooner makes exactly one step.
const HOLD_SECONDS: f32 = 0.16;
/// Any more, and the hero would run on after the player has stopped.
const MAX_TAPS: usize = 3;

/// Collects where the player wants to step, for games that move in steps. Put it on the hero and
/// ask for the [next step](Self::next_step) whenever it is their turn.
///
/// A quick press is never lost, and a held key repeats. A key pressed early, while another is held,
/// takes the next turning. Keys pressed with Ctrl, Alt or Super are left to others.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default)]
pub struct StepKeys {
    /// Each key with its step. The default is the arrows and WASD, and Space for a step of zero.
    pub bindings: Vec<(KeyCode, IVec2)>,
    #[reflect(ignore)]
    taps: VecDeque<IVec2>,
    /// The keys that are down, newest last.
    #[reflect(ignore)]
    held: Vec<(KeyCode, IVec2)>,
    #[reflect(ignore)]
    held_for: f32,
    /// Its first tile is where the walker should be.
    #[reflect(ignore)]
    path: VecDeque<IVec2>,
}

impl Default for StepKeys {
    fn default() -> Self {
        Self::new([
            (KeyCode::ArrowUp, IVec2::Y),
            (KeyCode::ArrowLeft, IVec2::NEG_X),
            (KeyCode::ArrowDown, IVec2::NEG_Y),
            (KeyCode::ArrowRight, IVec2::X),
            (KeyCode::KeyW, IVec2::Y),
            (KeyCode::KeyA, IVec2::NEG_X),
            (KeyCode::KeyS, IVec2::NEG_Y),
            (KeyCode::KeyD, IVec2::X),
            (KeyCode::Space, IVec2::ZERO),
        ])
    }
}

impl StepKeys {
    /// With keys of your own, which may have diagonal steps.
    pub fn new(bindings: impl Into<Vec<(KeyCode, IVec2)>>) -> Self {
        Self {
            bindings: bindings.into(),
            taps: default(),
            held: default(),
            held_for: 0.0,
            path: default(),
        }
    }

    /// Takes the step to try from `at`: the oldest press, or else the newest held key that leads to a
    /// tile that `is_open`, or else the next of the path.
    pub fn next_step(&mut self, at: IVec2, is_open: impl Fn(IVec2) -> bool) -> Option<IVec2> {
        let held = self.held.iter().rev().map(|&(_, step)| step);
        let mut held = held.filter(|_| self.held_for >= HOLD_SECONDS);
        let tap = self.taps.pop_front();
        let step = tap.or_else(|| held.find(|&step| is_open(at + step)));
        if step.is_some() || self.path.pop_front() != Some(at) {
            self.path.clear();
        }
        step.or_else(|| Some(self.path.front()? - at))
    }

    /// Steps along `path`, which begins on the walker's tile, until a key is pressed or a step is not
    /// taken. An empty one stops the walk.
    pub fn follow(&mut self, path: impl IntoIterator<Item = IVec2>) {
        self.path = path.into_iter().collect();
    }

    /// Drops the presses that wait, and the path.
    pub fn clear(&mut self) {
        self.taps.clear();
        self.path.clear();
    }

    /// Whether no press waits, no key is held and no path is left.
    pub fn is_idle(&self) -> bool {
        self.taps.is_empty() && self.held.is_empty() && self.path.len() < 2
    }

    /// Whether the keys of this frame came with Ctrl, Alt or Super, and so are somebody's shortcut.
    pub fn is_shortcut(keys: &ButtonInput<KeyCode>) -> bool {
        use KeyCode::*;
        let modifiers = [
            ControlLeft,
            ControlRight,
            AltLeft,
            AltRight,
            SuperLeft,
            SuperRight,
        ];
        // A slow frame holds the whole of a quick shortcut.
        keys.any_pressed(modifiers) || keys.any_just_released(modifiers)
    }
}

pub(super) fn read_keys(
    mut inputs: MessageReader<KeyboardInput>,
    (keys, time): (If<Res<ButtonInput<KeyCode>>>, If<Res<Time>>),
    mut players: Query<&mut StepKeys>,
) {
    let presses = inputs
        .read()
        .filter(|it| it.state.is_pressed() && !it.repeat);
    let presses = presses.filter(|_| !StepKeys::is_shortcut(&keys));
    let presses: Vec<_> = presses.map(|it| it.key_code).collect();
    for player in &mut players {
        let player = player.into_inner();
        player.held_for = if player.held.is_empty() {
            0.0
        } else {
            player.held_for + time.delta_secs()
        };
        for &key in &presses {
            if let Some(&(_, step)) = player.bindings.iter().find(|it| it.0 == key) {
                player.held.push((key, step));
                player.taps.push_back(step);
            }
        }
        player.taps.truncate(MAX_TAPS);
        player.held.retain(|&(key, _)| keys.pressed(key));
    }
}
