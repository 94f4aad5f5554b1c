//! What each floor is like, and getting from one to the next.

use std::hash::{BuildHasher, RandomState};

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{steps::*, *};

use super::{
    At,
    controls::Action,
    hero::{Hero, MAX_HEALTH},
    monsters::SPECIES,
    options::{MAX_SIDE, Options},
};

/// The floors take these in turn.
const GENERATORS: [(&str, Theme); Recipe::PRESETS.len()] = [
    ("labyrinth", Theme::Castle),
    ("cave", Theme::Cavern),
    ("rooms", Theme::Glacier),
    ("maze", Theme::Garden),
    ("accretion", Theme::Forge),
    ("bsp", Theme::Castle),
    ("drunkard", Theme::Cavern),
    ("catacombs", Theme::Glacier),
];
const GROWTH: UVec2 = UVec2::new(5, 4);
const CELEBRATION_SECONDS: f32 = 2.5;

pub fn plugin(app: &mut App) {
    app.insert_resource(Phase::Loading)
        .add_systems(Startup, spawn_dungeon)
        .add_systems(Update, descend)
        .add_observer(arrive)
        .add_observer(obey)
        // Now and then a small map has no room for its locks.
        .add_observer(|failed: On<DungeonFailed>, mut commands: Commands| {
            commands.trigger(Regenerate {
                entity: failed.entity,
            });
        });
}

/// What lasts from floor to floor.
#[derive(Resource)]
pub struct Run {
    pub seed: u64,
    /// Counted from 1.
    pub floor: u32,
    pub score: u32,
    pub health: u32,
    first_generator: usize,
    first_size: UVec2,
}

#[derive(Resource)]
pub enum Phase {
    Loading,
    Playing,
    Cleared { bonus: u32, pause: Timer },
    Dead,
}

impl Run {
    pub fn new(options: &Options) -> Self {
        let random = || RandomState::new().hash_one(0) % 1_000_000;
        let first_generator = GENERATORS
            .iter()
            .position(|(name, _)| *name == options.preset);
        Self {
            seed: options
                .seed
                .as_deref()
                .map_or_else(random, dungeon_gen::seed_from_text),
            floor: 1,
            score: 0,
            health: MAX_HEALTH,
            first_generator: first_generator.unwrap_or(0),
            first_size: options.size,
        }
    }

    pub fn generator(&self) -> (&'static str, Theme) {
        GENERATORS[(self.first_generator + self.floor as usize - 1) % GENERATORS.len()]
    }

    /// A preset, with more added the deeper it lies.
    fn dungeon(&self) -> Dungeon {
        let depth = self.floor - 1;
        let size = (self.first_size + depth * GROWTH).min(UVec2::splat(MAX_SIDE));
        let preset = Recipe::preset(self.generator().0).expect("GENERATORS names presets");
        let mut recipe = preset.with_size(size.x, size.y);

        let scatter = |tag, density| Spawns {
            min_distance: 10,
            spacing: 5,
            ..Spawns::new(tag, Amount::Density(density))
        };
        if depth > 0 {
            recipe = recipe
                .with_step(Locks {
                    count: depth.div_ceil(3).min(4),
                })
                .with_step(Spawns {
                    place: Place::DeadEnds,
                    ..scatter("chest", 0.01)
                })
                .with_step(scatter("coin", 0.012))
                .with_step(scatter("potion", 0.003));
        }
        for species in SPECIES
            .iter()
            .filter(|species| self.floor >= species.first_floor)
        {
            recipe = recipe.with_step(scatter(species.tag, species.density));
        }
        // Far apart, so that R does not lead to the maps of the next floor.
        Dungeon::new(recipe).with_seed(self.seed.wrapping_add(u64::from(depth) << 32))
    }
}

fn spawn_dungeon(run: Res<Run>, mut commands: Commands) {
    let (torchlight, memory) = (Color::srgb(1.0, 0.96, 0.86), Color::srgb(0.42, 0.44, 0.62));
    commands.spawn((
        run.dungeon(),
        DungeonFog::new(torchlight, memory, Color::BLACK),
    ));
}

/// Changing the `Dungeon` is all it takes. The plugin answers with `DungeonReady`.
fn request_floor(run: Res<Run>, mut phase: ResMut<Phase>, mut dungeon: Single<&mut Dungeon>) {
    **dungeon = run.dungeon();
    *phase = Phase::Loading;
}

fn arrive(
    _: On<DungeonReady>,
    root: Single<(&DungeonMap, &mut DungeonTheme, &mut DungeonFog)>,
    run: Res<Run>,
    mut phase: ResMut<Phase>,
) {
    let (map, mut theme, mut fog) = root.into_inner();
    let (generator, look) = run.generator();
    theme.0 = look;
    fog.enabled = run.floor > 1;
    *phase = Phase::Playing;
    info!(
        "floor {}: {generator}, seed {}, from {} to {}",
        run.floor,
        run.seed,
        map.start(),
        map.goal()
    );
}

/// Runs after each turn.
pub fn check_end(
    hero: Single<(&Hero, &At)>,
    map: Single<&DungeonMap>,
    mut run: ResMut<Run>,
    mut phase: ResMut<Phase>,
) {
    let (hero, at) = *hero;
    if at.0 == map.goal() {
        let bonus = 100 * run.floor * hero.shortest / hero.steps.max(hero.shortest);
        run.score += bonus;
        // The stairs save the hero even from a last blow.
        run.health = (run.health + 1).min(MAX_HEALTH);
        let pause = Timer::from_seconds(CELEBRATION_SECONDS, TimerMode::Once);
        *phase = Phase::Cleared { bonus, pause };
        info!(
            "made it in {} steps; the shortest way has {}",
            hero.steps, hero.shortest
        );
    } else if run.health == 0 {
        *phase = Phase::Dead;
        info!("died on floor {}", run.floor);
    }
}

fn descend(time: Res<Time>, mut phase: ResMut<Phase>, mut commands: Commands) {
    if let Phase::Cleared { pause, .. } = &mut *phase
        && pause.tick(time.delta()).just_finished()
    {
        commands.trigger(Action::Continue);
    }
}

fn obey(
    action: On<Action>,
    root: Single<(Entity, Has<DungeonReplay>), With<Dungeon>>,
    mut hero: Single<&mut Hero>,
    phase: Res<Phase>,
    mut run: ResMut<Run>,
    mut commands: Commands,
) {
    let (root, replaying) = *root;
    match (*action, &*phase) {
        (Action::Replay | Action::Continue, _) if replaying => {
            commands.entity(root).remove::<DungeonReplay>();
            return;
        }
        (Action::Replay, Phase::Playing) => {
            commands.entity(root).insert(DungeonReplay::default());
            return;
        }
        (Action::Continue, Phase::Cleared { .. }) => {
            run.score += std::mem::take(&mut hero.gold);
            run.floor += 1;
        }
        (Action::Continue | Action::NewLevel, Phase::Dead) => {
            let seed = run.seed.wrapping_add(1);
            *run = Run {
                seed,
                floor: 1,
                score: 0,
                health: MAX_HEALTH,
                ..*run
            };
        }
        (Action::NewLevel, Phase::Playing | Phase::Loading) => run.seed = run.seed.wrapping_add(1),
        (Action::NextGenerator, Phase::Playing | Phase::Loading) => run.first_generator += 1,
        _ => return,
    }
    commands.run_system_cached(request_floor);
}
