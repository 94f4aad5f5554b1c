//! What the parts of a game cost the main thread, without a renderer, on small maps and large.
//!
//! ```sh
//! cargo bench --profile dev --bench play
//! ```

use std::time::Instant;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_dungeon_gen::prelude::*;
use steps::{Amount, Spawns};

const SIZES: [(u32, u32); 3] = [(80, 50), (1031, 1019), (4096, 4096)];
const ROUNDS: usize = 40;
const CROWD: usize = 1000;

/// Gives milliseconds.
type Measure = fn(&mut Game) -> f64;

/// A furnished level, whose hero walks towards the goal.
struct Game {
    app: App,
    root: Entity,
    hero: Entity,
    map: Map,
    way: Vec<IVec2>,
}

fn main() {
    // `cargo test --all-targets` runs this too.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let rows: [(_, Measure); _] = [
        ("A frame with a step, fog and room events", Game::walk),
        ("The same, with a minimap", |it| it.with_minimap(64)),
        ("With a minimap of up to 1024x1024", |it| {
            it.with_minimap(1024)
        }),
        ("With 1,000 gliding figures", |it| it.with_crowd(OnTile)),
        ("With 1,000 moving bodies", |it| {
            it.with_crowd(|_| DungeonBody {
                velocity: Vec2::splat(50.0),
                ..default()
            })
        }),
        ("With a save at each step", Game::with_saves),
        ("`way_towards` a tile 20 steps on", |it| {
            it.click(|way, _| way[20])
        }),
        ("`way_towards` a wall near it", |it| {
            it.click(|way, map| {
                let mut row = (0..).map(|x| way[20] + IVec2::X * x);
                row.find(|&pos| !map.is_walkable(pos)).unwrap()
            })
        }),
        ("`way_onward`", |it| {
            it.ask(|level| level.way_onward(level.start(), level.costs()))
        }),
    ];
    let heads = SIZES.map(|(width, height)| format!("{width}x{height}"));
    println!("| Mean, ms | {} |\n|---|---|---|---|", heads.join(" | "));
    let maps = SIZES.map(furnished);
    for (name, measure) in rows {
        let times = maps
            .each_ref()
            .map(|map| format!("{:.2}", measure(&mut Game::new(map))));
        println!("| {name} | {} |", times.join(" | "));
    }
}

fn furnished((width, height): (u32, u32)) -> Map {
    let shelves = steps::Furniture::new("xx", steps::Fit::Wall).with_solid('x', "bookshelf");
    let recipe = Recipe::rooms()
        .with_size(width, height)
        .with_step(steps::Patches::new("mud"))
        .with_step(shelves)
        .with_step(Spawns::new("bat", Amount::Density(0.01)));
    recipe.generate(1).unwrap()
}

impl Game {
    fn new(map: &Map) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), DungeonGenPlugin))
            .init_asset::<Image>();
        let unseen = DungeonStreaming {
            all_tiles_up_to: 0,
            ..default()
        };
        let root = app
            .world_mut()
            .spawn((DungeonMap::new(map.clone()), unseen))
            .id();
        app.update();
        let hero = (
            OnTile(map.start()),
            Glide::new(0.0),
            MinimapMark(Color::WHITE),
        );
        let senses = (DungeonViewer::default(), RoomVisitor::default());
        let hero = app.world_mut().spawn((hero, senses, InDungeon(root))).id();
        let way = map.route().unwrap();
        Self {
            app,
            root,
            hero,
            map: map.clone(),
            way,
        }
    }

    fn walk(&mut self) -> f64 {
        (0..3).for_each(|_| self.app.update());
        let mut way = self.way.iter();
        mean(|| {
            self.app.world_mut().get_mut::<OnTile>(self.hero).unwrap().0 = *way.next().unwrap();
            self.app.update();
        })
    }

    fn with_minimap(&mut self, side: u32) -> f64 {
        let world = self.app.world_mut();
        let mut minimap = DungeonMinimap::new(&mut world.resource_mut());
        minimap.max_tiles = UVec2::splat(side);
        world.entity_mut(self.root).insert(minimap);
        self.walk()
    }

    fn with_crowd<B: Bundle>(&mut self, kind: fn(IVec2) -> B) -> f64 {
        for &pos in self.way[..ROUNDS].iter().cycle().take(CROWD) {
            let place = Transform::from_translation(
                (16 * (pos - self.map.bounds().center()) + 8)
                    .as_vec2()
                    .extend(0.0),
            );
            self.app
                .world_mut()
                .spawn((kind(pos), place, InDungeon(self.root)));
        }
        self.walk()
    }

    fn with_saves(&mut self) -> f64 {
        let (folder, root) = (tempfile::tempdir().unwrap(), self.root);
        self.app
            .insert_resource(SaveSlot::file(folder.path().join("run.json")))
            .add_systems(
                Update,
                move |dungeons: Dungeons, mut slot: ResMut<SaveSlot>| {
                    let run = dungeons.save(root).unwrap();
                    slot.write(move || serde_json::to_vec(&run));
                },
            );
        let time = self.walk();
        self.app.world_mut().remove_resource::<SaveSlot>();
        time
    }

    fn click(&mut self, target: fn(&[IVec2], &Map) -> IVec2) -> f64 {
        let target = target(&self.way, &self.map);
        self.ask(move |level| {
            level.way_towards(level.start(), level.tile_to_world(target), level.costs())
        })
    }

    fn ask(&mut self, query: impl Fn(Level) -> Vec<IVec2> + Send + Sync + 'static) -> f64 {
        let ask = move |dungeons: Dungeons| {
            mean(|| assert!(!query(dungeons.single().unwrap()).is_empty()))
        };
        self.app.world_mut().run_system_once(ask).unwrap()
    }
}

fn mean(mut work: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..ROUNDS).for_each(|_| work());
    start.elapsed().as_secs_f64() * 1000.0 / ROUNDS as f64
}
