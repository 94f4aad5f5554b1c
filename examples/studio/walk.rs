//! Walking the level with a hero.

use std::collections::VecDeque;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_dungeon_gen::prelude::*;
use bevy_egui::egui::{self, Key, Modifiers, Ui};

use crate::{
    document::Document,
    model::{
        saving::Notice,
        walker::{Stride, Walker},
        words::counted,
        work::Work,
    },
    view::View,
    widgets::{button, is_typing},
};

const STEP_SECONDS: f32 = 0.11;
/// Terrain slows the hero by its cost, but only so far that it can be sat through.
const MAX_SLOWING: u8 = 8;
/// A key that is down for less is a tap, and takes one step.
const TAP_SECONDS: f64 = 0.17;
const SIGHT: u16 = 9;
const DIRECTIONS: [([Key; 2], IVec2); 4] = [
    ([Key::ArrowUp, Key::W], IVec2::Y),
    ([Key::ArrowDown, Key::S], IVec2::NEG_Y),
    ([Key::ArrowLeft, Key::A], IVec2::NEG_X),
    ([Key::ArrowRight, Key::D], IVec2::X),
];

/// It goes with its level, and the next one gets a new hero.
#[derive(Component)]
pub struct Hero {
    walker: Walker,
    /// The tiles still to be walked to, the next one last.
    way: Vec<IVec2>,
    /// Presses that have not had their step yet.
    taps: VecDeque<IVec2>,
    /// The time of the last.
    tapped_at: f64,
    /// Seconds until the next step.
    rest: f32,
}

type Figured = (
    Entity,
    &'static mut Hero,
    &'static mut Transform,
    &'static mut DungeonFigure,
    &'static mut Sprite,
);

#[derive(SystemParam)]
pub struct Walk<'w, 's> {
    heroes: Query<'w, 's, Figured>,
    keys: Query<'w, 's, (Entity, &'static DungeonKey)>,
    root: Single<'w, 's, Entity, With<Dungeon>>,
    fogs: Query<'w, 's, &'static mut DungeonFog>,
    has_fog: Local<'s, bool>,
    time: Res<'w, Time>,
    commands: Commands<'w, 's>,
}

impl Walk<'_, '_> {
    /// Makes the level afresh, with its doors shut and its keys in place.
    pub fn stop(&mut self) {
        for (hero, ..) in &self.heroes {
            self.commands.entity(hero).try_despawn();
        }
        self.commands.entity(*self.root).remove::<DungeonFog>();
        self.commands.trigger(Restart { entity: *self.root });
    }

    pub fn show_bar(&mut self, ui: &mut Ui, levels: &Dungeons, work: &mut Work) {
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            if ui.button("Start over").clicked() {
                self.stop();
            }
            ui.checkbox(&mut self.has_fog, "Fog")
                .on_hover_text("Show only what the hero has seen");
            let (Ok((_, hero, ..)), Some(level)) = (self.heroes.single(), levels.single()) else {
                return;
            };
            ui.label(counted(hero.walker.steps as usize, "step"));
            for &lock in &hero.walker.keys {
                let [red, green, blue] = dungeon_gen::art::LOCK_COLORS[lock];
                ui.colored_label(
                    egui::Color32::from_rgb(red, green, blue),
                    format!("key {}", letter(lock)),
                );
            }
            if hero.walker.pos != level.goal() {
                ui.weak("Arrows, WASD or a click. Push on a secret door to open it.");
            } else if button(ui, "Next floor", Key::Enter, "Take the stairs") {
                work.floor = work.floor.saturating_add(1);
            }
        });
        ui.add_space(2.0);
    }

    pub fn play(
        &mut self,
        ui: &Ui,
        canvas: &egui::Response,
        view: &mut View,
        levels: &mut Dungeons,
        document: &mut Document,
    ) {
        let root = *self.root;
        let Some(level) = levels.get(root) else {
            return;
        };
        let Ok((_, mut hero, mut transform, mut figure, mut sprite)) = self.heroes.single_mut()
        else {
            self.commands.spawn(new_hero(level));
            return;
        };
        for mut fog in self
            .fogs
            .iter_mut()
            .filter(|fog| fog.enabled != *self.has_fog)
        {
            fog.enabled = *self.has_fog;
        }
        let seconds = self.time.delta_secs();
        let (from, to) = (
            transform.translation.truncate(),
            level.tile_to_world(hero.walker.pos),
        );
        let at = from.lerp(to, (seconds / hero.rest.max(f32::EPSILON)).min(1.0));
        transform.translation = at.extend(1.0);
        view.centre_on(at, canvas.rect);

        let clicked = canvas.interact_pointer_pos().filter(|_| canvas.clicked());
        if let Some(target) = clicked.and_then(|at| level.world_to_tile(view.to_world(at))) {
            hero.way = hero.walker.way_to(&level, target).unwrap_or_default();
        }
        hero.rest = (hero.rest - seconds).max(0.0);
        let Some(direction) = hero.next_direction(ui) else {
            return;
        };
        let ahead = hero.walker.pos + direction;
        let stride = hero.walker.step(&level, direction);
        sprite.flip_x = direction.x < 0;
        figure.frame = 1 + hero.walker.steps as usize % 2;
        figure.figure = match direction.y {
            1 => Figure::HeroUp,
            -1 => Figure::HeroDown,
            _ => Figure::HeroSide,
        };
        hero.rest = STEP_SECONDS;
        match stride {
            Stride::Taken(cost) => {
                hero.rest *= f32::from(cost.min(MAX_SLOWING));
                if ahead == level.goal() {
                    let steps = counted(hero.walker.steps as usize, "step");
                    document.tell(Notice::Done(format!("Reached the goal in {steps}")));
                }
                match level.lock_at(ahead) {
                    Some(lock) => levels.unlock(root, lock),
                    None => levels.open_door(root, ahead),
                };
                for (key, _) in self.keys.iter().filter(|it| it.1.pos == ahead) {
                    self.commands.entity(key).try_despawn();
                }
            }
            Stride::FoundSecret => _ = levels.reveal(root, ahead),
            Stride::NeedsKey(lock) => document.tell(Notice::Done(format!(
                "This gate needs key {}",
                letter(lock)
            ))),
            Stride::Blocked => hero.way.clear(),
        }
    }
}

impl Hero {
    /// `None` while it rests. A tap is never lost, however short it is.
    fn next_direction(&mut self, ui: &Ui) -> Option<IVec2> {
        let direction = |key| {
            DIRECTIONS
                .iter()
                .find(|it| it.0.contains(&key))
                .map(|it| it.1)
        };
        let mut held = None;
        if !is_typing(ui) {
            ui.input(|input| {
                for event in &input.events {
                    if let &egui::Event::Key {
                        key,
                        pressed: true,
                        repeat: false,
                        modifiers: Modifiers::NONE,
                        ..
                    } = event
                    {
                        self.taps.extend(direction(key));
                        self.tapped_at = input.time;
                    }
                }
                let is_held =
                    input.modifiers.is_none() && input.time - self.tapped_at > TAP_SECONDS;
                let down = input.keys_down.iter().filter(|_| is_held);
                held = down
                    .filter_map(|&key| direction(key))
                    .max_by_key(|it| it.to_array());
            });
        }
        if self.rest > 0.0 {
            return None;
        }
        if let Some(direction) = self.taps.pop_front().or(held) {
            self.way.clear();
            return Some(direction);
        }
        self.way.pop().map(|next| next - self.walker.pos)
    }
}

fn new_hero(level: Level) -> impl Bundle {
    (
        Hero {
            walker: Walker::new(&level),
            way: Vec::new(),
            taps: default(),
            tapped_at: 0.0,
            rest: 0.0,
        },
        DungeonFigure::new(Figure::HeroDown),
        DungeonViewer { radius: SIGHT },
        Transform::from_translation(level.tile_to_world(level.start()).extend(1.0)),
        InDungeon(level.root()),
    )
}

fn letter(lock: usize) -> char {
    char::from(b'a' + lock as u8)
}
