//! Walking the level with a hero.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_dungeon_gen::prelude::*;
use bevy_egui::egui::{self, Key, Ui};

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
const SIGHT: u16 = 9;

/// It goes with its level, and the next one gets a new hero.
#[derive(Component)]
pub struct Hero {
    walker: Walker,
    /// Seconds until the next step.
    rest: f32,
}

type Figured = (
    Entity,
    &'static mut Hero,
    (&'static mut OnTile, &'static mut Glide, &'static Transform),
    &'static mut StepKeys,
    (&'static mut DungeonFigure, &'static mut Sprite),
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
        let Ok((_, mut hero, (mut tile, mut glide, transform), mut keys, looks)) =
            self.heroes.single_mut()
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
        view.centre_on(transform.translation.truncate(), canvas.rect);
        if let Some(at) = canvas.interact_pointer_pos().filter(|_| canvas.clicked()) {
            let costs = level.costs_with_keys(&hero.walker.keys);
            keys.follow(level.way_towards(tile.0, view.to_world(at), costs));
        }
        hero.rest -= self.time.delta_secs();
        if is_typing(ui) {
            return keys.clear();
        }
        let step = (hero.rest <= 0.0).then(|| keys.next_step(tile.0, |pos| level.is_walkable(pos)));
        let Some(direction) = step.flatten().filter(|&step| step != IVec2::ZERO) else {
            return;
        };
        let (mut figure, mut sprite) = looks;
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
                (tile.0, glide.seconds) = (ahead, hero.rest);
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
            Stride::Blocked => {}
        }
    }
}

fn new_hero(level: Level) -> impl Bundle {
    (
        Hero {
            walker: Walker::new(&level),
            rest: 0.0,
        },
        DungeonFigure::new(Figure::HeroDown),
        DungeonViewer { radius: SIGHT },
        OnTile(level.start()),
        StepKeys::default(),
        Transform::from_xyz(0.0, 0.0, 1.0),
        InDungeon(level.root()),
    )
}

fn letter(lock: usize) -> char {
    char::from(b'a' + lock as u8)
}
