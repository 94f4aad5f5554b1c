//! Hands keys and the clipboard to egui.
//!
//! bevy_egui gives all the keys of a frame the modifiers that are down at its end, so in a slow frame
//! a quick Ctrl+S would type an "s". Here each key has those that were down with it.

use bevy::{
    input::keyboard::{Key, KeyboardFocusLost, KeyboardInput},
    prelude::*,
};
use bevy_egui::{
    EguiContextSettings, EguiInput, EguiOutput, EguiPostUpdateSet, EguiPreUpdateSet,
    egui::{self, Event},
    helpers::{bevy_to_egui_key, bevy_to_egui_physical_key},
    input::ModifierKeysState,
};

use crate::{document::Document, host::Host, model::saving::Notice};

pub fn plugin(app: &mut App) {
    let pass_keys = pass_keys
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, pass_keys)
        .add_systems(PostUpdate, copy.after(EguiPostUpdateSet::ProcessOutput));
}

fn pass_keys(
    context: Single<(&mut EguiInput, &mut EguiContextSettings)>,
    mut keys: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
    mut held: Local<ModifierKeysState>,
    (mut host, mut document): (ResMut<Host>, ResMut<Document>),
) {
    let (mut input, mut settings) = context.into_inner();
    let systems = &mut settings.input_system_settings;
    systems.run_write_keyboard_input_messages_system = false;
    for press in keys.read() {
        let pressed = press.state.is_pressed();
        let types = pressed && held.text_input_is_allowed();
        match &press.logical_key {
            Key::Shift => held.shift = pressed,
            Key::Control => held.ctrl = pressed,
            Key::Alt => held.alt = pressed,
            Key::Super | Key::Meta => held.win = pressed,
            Key::Space if types => input.events.push(Event::Text(" ".into())),
            Key::Character(text) if types && !text.contains(char::is_control) => {
                input.events.push(Event::Text(text.to_string()));
            }
            _ => {}
        }
        let physical_key = bevy_to_egui_physical_key(&press.key_code);
        let Some(key) = bevy_to_egui_key(&press.logical_key).or(physical_key) else {
            continue;
        };
        let modifiers = held.to_egui_modifiers();
        match (pressed && modifiers.command && !modifiers.alt, key) {
            (true, egui::Key::C) => input.events.push(Event::Copy),
            (true, egui::Key::X) => input.events.push(Event::Cut),
            // A browser sends what is pasted without being asked.
            (true, egui::Key::V) if Host::IS_BROWSER => {}
            (true, egui::Key::V) => {
                if let Err(cause) = host.ask_to_paste() {
                    document.tell(Notice::Failure(cause));
                }
            }
            _ => input.events.push(Event::Key {
                key,
                physical_key,
                pressed,
                repeat: false,
                modifiers,
            }),
        }
    }
    if focus_lost.read().count() > 0 {
        *held = default();
    }
    input.events.extend(host.pasted().map(Event::Paste));
}

fn copy(output: Single<&EguiOutput>, mut host: ResMut<Host>, mut document: ResMut<Document>) {
    for command in &output.platform_output.commands {
        if let egui::OutputCommand::CopyText(text) = command
            && let Err(cause) = host.copy(text)
        {
            document.tell(Notice::Failure(cause));
        }
    }
}
