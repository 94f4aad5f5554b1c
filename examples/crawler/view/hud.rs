//! The bars above and below the level, and the banner and the menu across it.

use bevy::prelude::*;

use super::{
    GOLD, PANEL,
    status::{Belongings, Label, Part},
};
use crate::game::controls::Action;

const PALE: Color = Color::srgb(0.78, 0.8, 0.88);
const PLAIN: Color = Color::srgb(0.14, 0.14, 0.23);
const DRASTIC: Color = Color::srgb(0.38, 0.12, 0.15);
/// The least that a finger can hit, each way.
const FINGER: f32 = 44.0;

pub fn spawn_hud(mut commands: Commands) {
    let top = children![
        (Belongings, Node::default()),
        (Label::Score, text("", 14.0, GOLD)),
        (Label::Place, text("", 14.0, PALE)),
        minimap(),
    ];
    let banner = children![
        (Label::Headline, text("", 40.0, GOLD)),
        (Label::Details, text("", 16.0, PALE)),
        (
            Part::Retry,
            button(Action::Continue, "Try again", "Enter", PLAIN)
        ),
    ];
    let menu = children![
        text("These discard this level:", 16.0, PALE),
        button(Action::NewLevel, "New level", "R", DRASTIC),
        button(Action::NextGenerator, "Next generator", "Tab", DRASTIC),
        (
            Part::Resume,
            button(Action::Resume, "Your saved run", "L", DRASTIC)
        ),
        button(Action::Back, "Stay here", "Esc", PLAIN),
    ];
    let bottom = children![
        button(Action::Wait, "Wait", "Space", PLAIN),
        button(Action::Stairs, "Stairs", "E", PLAIN),
        button(Action::ShowWay, "Way", "H", PLAIN),
        button(Action::Replay, "Replay", "V", PLAIN),
        button(Action::OtherWorld, "Endless", "O", PLAIN),
        button(Action::Menu, "Menu", "M", PLAIN),
    ];
    let gap = Node {
        flex_grow: 1.0,
        ..default()
    };
    let screen = Node {
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        ..default()
    };
    let news = (
        Part::News,
        Label::News,
        text("", 14.0, PALE),
        BackgroundColor(PANEL),
    );
    commands.spawn((
        screen,
        children![
            (bar(JustifyContent::SpaceBetween, FlexWrap::Wrap, 12.0), top),
            (Part::Banner, panel(), banner),
            (Part::Menu, panel(), menu),
            gap,
            news,
            (bar(JustifyContent::Center, FlexWrap::NoWrap, 4.0), bottom),
        ],
    ));
}

fn text(words: &str, size: f32, color: Color) -> impl Bundle + use<> {
    let (font, layout) = (TextFont::from_font_size(size), TextLayout::default());
    (
        Text::new(words),
        font,
        TextColor(color),
        layout.with_justify(Justify::Center),
    )
}

fn button(action: Action, what: &str, key: &str, color: Color) -> impl Bundle + use<> {
    let node = Node {
        min_width: px(FINGER),
        min_height: px(FINGER),
        padding: UiRect::horizontal(vw(2)),
        flex_direction: FlexDirection::Column,
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        border_radius: BorderRadius::all(px(6)),
        ..default()
    };
    let name = (Label::Button(action), text(what, 14.0, Color::WHITE));
    let words = children![name, text(key, 12.0, GOLD)];
    (action, node, BackgroundColor(color), words)
}

fn bar(justify_content: JustifyContent, flex_wrap: FlexWrap, gap: f32) -> impl Bundle {
    let node = Node {
        justify_content,
        flex_wrap,
        align_items: AlignItems::Center,
        column_gap: px(gap),
        padding: UiRect::axes(px(gap), px(4)),
        ..default()
    };
    (node, BackgroundColor(PANEL))
}

fn panel() -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        top: percent(12),
        align_self: AlignSelf::Center,
        max_width: percent(94),
        flex_direction: FlexDirection::Column,
        padding: px(16).into(),
        row_gap: px(10),
        ..default()
    };
    (
        node,
        BackgroundColor(PANEL),
        Outline::new(px(2), px(0), GOLD),
        ZIndex(1),
    )
}

/// It hangs below the right end of its parent.
fn minimap() -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        top: percent(100),
        right: px(0),
        margin: px(8).into(),
        ..default()
    };
    let outline = Outline::new(px(1), px(0), Color::srgb(0.35, 0.37, 0.5));
    (
        Part::Minimap,
        ImageNode::default(),
        node,
        BackgroundColor(PANEL),
        outline,
    )
}
