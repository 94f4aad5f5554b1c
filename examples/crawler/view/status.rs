//! Keeps the HUD in step with the game.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use crate::game::{
    News,
    controls::Action,
    hero::{Hero, MAX_HEALTH},
    run::{Phase, Run},
    save::Shelved,
};

/// The HUD grows with a window that is larger than this.
const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

pub fn plugin(app: &mut App) {
    app.init_resource::<MenuIsOpen>()
        .add_systems(Update, (scale, show_parts, write_labels))
        .add_systems(Update, (show_belongings, show_minimap))
        .add_observer(|action: On<Action>, mut menu: ResMut<MenuIsOpen>| {
            menu.0 = !menu.0 && *action == Action::Menu;
        });
}

#[derive(Resource, Default)]
pub struct MenuIsOpen(pub bool);

/// What comes and goes.
#[derive(Component)]
pub enum Part {
    Banner,
    Retry,
    Menu,
    Resume,
    News,
    Minimap,
}

#[derive(Component)]
pub enum Label {
    Place,
    Score,
    Headline,
    Details,
    News,
    Button(Action),
}

/// The row of hearts and keys.
#[derive(Component)]
pub struct Belongings;

fn scale(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let ratio = (window.size() / DESIGN_SIZE).min_element();
    // In steps, because each size of the font is drawn anew.
    let mut scale = scale.reborrow().map_unchanged(|scale| &mut scale.0);
    scale.set_if_neq((ratio * 4.0).round().max(4.0) / 4.0);
}

fn show_parts(
    mut parts: Query<(&Part, &mut Node)>,
    root: Single<(&DungeonFog, Has<DungeonPlayback>)>,
    (phase, news): (Res<Phase>, Res<News>),
    (menu, shelved): (Res<MenuIsOpen>, Res<Shelved>),
) {
    let (fog, replaying) = *root;
    for (part, node) in &mut parts {
        let is_shown = match part {
            Part::Banner => !menu.0 && matches!(*phase, Phase::Cleared { .. } | Phase::Dead { .. }),
            Part::Retry => matches!(&*phase, Phase::Dead { pause } if pause.is_finished()),
            Part::Menu => menu.0,
            Part::Resume => shelved.0.is_some(),
            Part::News => replaying || !news.0.is_empty(),
            Part::Minimap => fog.enabled && !replaying,
        };
        let mut display = node.map_unchanged(|node| &mut node.display);
        display.set_if_neq([Display::None, Display::Flex][usize::from(is_shown)]);
    }
}

fn write_labels(
    mut labels: Query<(&Label, &mut Text)>,
    hero: Single<(&Hero, &OnTile)>,
    root: Single<(&DungeonMap, Option<&DungeonPlayback>)>,
    (run, phase, news): (Res<Run>, Res<Phase>, Res<News>),
) {
    let ((hero, at), (map, playback)) = (*hero, *root);
    let (
        &Hero {
            steps, shortest, ..
        },
        score,
    ) = (hero, run.score + hero.gold);
    let (place, progress) = if map.is_window() {
        let distance = at.manhattan_distance(map.start());
        ("Endless".into(), format!("Distance {distance}"))
    } else {
        (
            format!("Floor {}", map.floor() + 1),
            format!("Steps {steps}/{shortest}"),
        )
    };
    let generator = run.plan.generator(map.floor()).0;
    for (label, mut text) in &mut labels {
        text.set_if_neq(Text(match (label, &*phase, playback) {
            (Label::Place, _, Some(playback)) => format!("Replay: {}", playback.stage().name),
            (Label::Place, ..) => format!("{place}  {generator}  seed {}", map.seed()),
            (Label::Score, ..) => format!("{progress}  Score {score}"),
            (Label::Headline, Phase::Cleared { .. }, _) => "You made it!".into(),
            (Label::Headline, ..) => "You died".into(),
            (Label::Details, Phase::Cleared { bonus, .. }, _) => {
                format!("{steps} steps, and the shortest way has {shortest}: +{bonus}")
            }
            (Label::Details, ..) => format!("{place}, score {score}"),
            (Label::News, _, Some(_)) => "Esc, a click or a tap leaves the replay".into(),
            (Label::News, ..) => news.0.into(),
            (Label::Button(Action::OtherWorld), ..) if map.is_window() => "Dungeon".into(),
            (Label::Button(Action::OtherWorld), ..) => "Endless".into(),
            (Label::Button(_), ..) => continue,
        }));
    }
}

fn show_belongings(
    row: Single<Entity, With<Belongings>>,
    (hero, run): (Single<&Hero>, Res<Run>),
    mut images: FigureImages,
    mut shown: Local<Vec<Figure>>,
    mut commands: Commands,
) {
    let heart = |n| [Figure::EmptyHeart, Figure::Heart][usize::from(n < run.health)];
    let keys = hero.keys.iter().copied().map(Figure::Key);
    let figures: Vec<_> = (0..MAX_HEALTH).map(heart).chain(keys).collect();
    if figures != *shown {
        let mut row = commands.entity(*row);
        row.despawn_children();
        for &figure in &figures {
            let node = Node {
                width: px(24),
                ..default()
            };
            row.with_child((ImageNode::new(images.get(default(), figure, 0)), node));
        }
        *shown = figures;
    }
}

fn show_minimap(
    node: Single<(&mut ImageNode, &mut Node), With<Part>>,
    root: Single<(&DungeonMinimap, &DungeonMap)>,
    window: Single<&Window>,
) {
    let ((picture, node), (minimap, map)) = (node.into_inner(), *root);
    let zoom = if window.size().min_element() < 500.0 {
        2
    } else {
        3
    };
    let width = px(zoom * map.size().min(minimap.max_tiles).x);
    node.map_unchanged(|it| &mut it.width).set_if_neq(width);
    picture
        .map_unchanged(|it| &mut it.image)
        .set_if_neq(minimap.image.clone());
}
