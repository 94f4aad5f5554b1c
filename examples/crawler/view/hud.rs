//! The bars above and below the level, and the banner across it.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::*;

use super::{GOLD, PANEL, minimap::minimap};
use crate::game::{
    controls::Action,
    hero::{Hero, MAX_HEALTH},
    run::{Phase, Run},
};

const PALE: Color = Color::srgb(0.78, 0.8, 0.88);
/// The HUD is laid out for a window of this size, and scaled with it.
const DESIGN_SIZE: Vec2 = Vec2::new(1280.0, 720.0);

/// Those with an action are also buttons, for players with no keyboard.
const HINTS: [(&str, &str, Option<Action>); 7] = [
    ("Arrows/WASD/click", "walk, fight", None),
    ("Space", "wait", None),
    ("E", "stairs", Some(Action::Stairs)),
    ("H", "show the way", Some(Action::ShowWay)),
    ("R", "new level", Some(Action::NewLevel)),
    ("Tab", "generator", Some(Action::NextGenerator)),
    ("V", "replay", Some(Action::Replay)),
];

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn_hud).add_systems(
        Update,
        (scale, write_labels, show_belongings, press_buttons),
    );
}

#[derive(Component)]
enum Label {
    Place,
    Score,
    Headline,
    Details,
}

#[derive(Component)]
struct Banner;

/// The row of hearts and keys.
#[derive(Component)]
struct Belongings;

fn text(words: &str, size: f32, color: Color) -> impl Bundle + use<> {
    (
        Text::new(words),
        TextFont::from_font_size(size),
        TextColor(color),
    )
}

fn bar(justify_content: JustifyContent) -> impl Bundle {
    let node = Node {
        justify_content,
        align_items: AlignItems::Center,
        flex_wrap: FlexWrap::Wrap,
        column_gap: px(24),
        padding: UiRect::axes(px(12), px(4)),
        ..default()
    };
    (node, BackgroundColor(PANEL))
}

fn spawn_hud(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let column = Node {
        flex_direction: FlexDirection::Column,
        ..default()
    };
    let top = (
        bar(JustifyContent::SpaceBetween),
        children![
            (Belongings, Node::default()),
            (Label::Place, text("", 18.0, PALE)),
            (Label::Score, text("", 18.0, GOLD)),
            minimap(&mut images),
        ],
    );
    let centered = TextLayout::default().with_justify(Justify::Center);
    let banner = (
        Banner,
        Node {
            margin: UiRect::top(percent(4)).with_bottom(Val::Auto),
            align_self: AlignSelf::Center,
            padding: UiRect::axes(px(32), px(16)),
            row_gap: px(8),
            ..column.clone()
        },
        BackgroundColor(PANEL),
        Outline::new(px(2), px(0), GOLD),
        children![
            (Label::Headline, text("", 44.0, GOLD), centered),
            (Label::Details, text("", 18.0, PALE), centered)
        ],
    );
    let hints = HINTS.map(|(key, what, _)| {
        let node = Node {
            column_gap: px(8),
            padding: UiRect::vertical(px(4)),
            ..default()
        };
        (
            node,
            children![text(key, 16.0, GOLD), text(what, 16.0, PALE)],
        )
    });
    let hints = hints.map(|hint| commands.spawn(hint).id());
    for (hint, (.., action)) in hints.into_iter().zip(HINTS) {
        if let Some(action) = action {
            commands.entity(hint).insert((Button, action));
        }
    }
    let bottom = commands
        .spawn(bar(JustifyContent::Center))
        .add_children(&hints)
        .id();
    let screen = Node {
        width: percent(100),
        height: percent(100),
        ..column
    };
    commands
        .spawn((screen, children![top, banner]))
        .add_child(bottom);
}

fn scale(window: Single<&Window, Changed<Window>>, mut scale: ResMut<UiScale>) {
    let ratio = (window.size() / DESIGN_SIZE).element_product().sqrt();
    // In steps, because each size of the font is drawn anew.
    scale
        .reborrow()
        .map_unchanged(|scale| &mut scale.0)
        .set_if_neq((ratio * 4.0).round().max(3.0) / 4.0);
}

fn write_labels(
    mut labels: Query<(&Label, &mut Text)>,
    mut banner: Single<&mut Visibility, With<Banner>>,
    hero: Single<&Hero>,
    root: Single<(&DungeonMap, Option<&DungeonPlayback>)>,
    run: Res<Run>,
    phase: Res<Phase>,
) {
    let ((map, playback), score) = (*root, run.score + hero.gold);
    let (headline, details) = match *phase {
        Phase::Cleared { bonus, .. } => (
            "You made it!",
            format!(
                "{} steps, and the shortest way has {}: +{bonus}",
                hero.steps, hero.shortest
            ),
        ),
        Phase::Dead => (
            "You died",
            format!(
                "Floor {}, score {score}. Press Enter or click to try again.",
                map.floor() + 1
            ),
        ),
        Phase::Loading | Phase::Playing => default(),
    };
    banner.set_if_neq(if headline.is_empty() {
        Visibility::Hidden
    } else {
        Visibility::Inherited
    });

    for (label, mut text) in &mut labels {
        let words = match (label, &playback) {
            (Label::Place, Some(playback)) => format!("Replay: {}", playback.stage().name),
            (Label::Place, None) => format!(
                "Floor {}   {}   seed {}",
                map.floor() + 1,
                run.plan.generator(map.floor()).0,
                map.seed()
            ),
            (Label::Score, _) => format!("Steps {}/{}   Score {score}", hero.steps, hero.shortest),
            (Label::Headline, _) => headline.to_owned(),
            (Label::Details, _) => details.clone(),
        };
        text.set_if_neq(Text(words));
    }
}

fn show_belongings(
    row: Single<Entity, With<Belongings>>,
    hero: Single<&Hero>,
    run: Res<Run>,
    mut images: FigureImages,
    mut shown: Local<Vec<Figure>>,
    mut commands: Commands,
) {
    let hearts = (0..MAX_HEALTH).map(|n| {
        if n < run.health {
            Figure::Heart
        } else {
            Figure::EmptyHeart
        }
    });
    let figures: Vec<_> = hearts
        .chain(hero.keys.iter().copied().map(Figure::Key))
        .collect();
    if figures != *shown {
        let mut row = commands.entity(*row);
        row.despawn_children();
        for &figure in &figures {
            let image = ImageNode::new(images.get(default(), figure, 0));
            row.with_child((
                image,
                Node {
                    width: px(32),
                    height: px(32),
                    ..default()
                },
            ));
        }
        *shown = figures;
    }
}

fn press_buttons(
    buttons: Query<(&Interaction, &Action), Changed<Interaction>>,
    mut commands: Commands,
) {
    for (_, &action) in buttons
        .iter()
        .filter(|(state, _)| **state == Interaction::Pressed)
    {
        commands.trigger(action);
    }
}
