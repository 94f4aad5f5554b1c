//! A row for each parameter of a step. Names, help and choices come from reflection, so a new step
//! needs code here only for a new type of parameter.

use std::{collections::BTreeSet, sync::Arc};

use bevy::{
    prelude::*,
    reflect::{
        Typed,
        enums::{DynamicEnum, DynamicVariant, Enum, VariantType},
        structs::Struct,
    },
};
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{Pockets, Step, Symbol},
    steps::*,
    *,
};
use bevy_egui::egui::{self, Ui};

use crate::{
    art::Art,
    model::{
        choices,
        drawing::Ink,
        names::Names,
        words::{label, plain, when_unset, words},
    },
    widgets::{RED, icon, number, row},
};

/// Fields that have an editor of their own.
const ELSEWHERE: [&str; 7] = [
    "drawing",
    "markers",
    "legend",
    "vaults",
    "templates",
    "links",
    "steps",
];

/// What forms and editors need besides the thing that they edit.
#[derive(Clone)]
pub struct Kit<'a> {
    pub names: Names,
    pub rooms_on_show: Arc<BTreeSet<String>>,
    /// The map's.
    pub size: UVec2,
    pub art: &'a Art,
}

/// The parameters of `step`, if it has any.
pub fn parameters(step: &mut Step) -> Option<&mut dyn Struct> {
    step.field_at_mut(0)?.reflect_mut().as_struct().ok()
}

impl Kit<'_> {
    /// The fields of `owner` but those that are `skipped`, with the `culprit` of an error in red.
    pub fn form(
        &self,
        ui: &mut Ui,
        owner: &mut dyn Struct,
        skipped: &[&str],
        culprit: Option<&str>,
    ) {
        let Some(fields) = owner.get_represented_struct_info() else {
            return;
        };
        for field in fields.iter() {
            let name = field.name();
            if ELSEWHERE.contains(&name) || skipped.contains(&name) || field.is::<Vec<PlanRoom>>() {
                continue;
            }
            let mut text = egui::RichText::new(label(name));
            if culprit == Some(name) {
                text = text.color(RED);
            }
            ui.push_id(name, |ui| {
                row(ui, text, &summary(field.docs()), |ui| {
                    self.field(ui, owner, name)
                });
            });
        }
    }

    fn field(&self, ui: &mut Ui, owner: &mut dyn Struct, name: &str) -> Option<()> {
        let (first_number, amounts) = (choices::first_number(owner, name), choices::amounts(owner));
        let is_lake = owner.as_partial_reflect().represents::<Lakes>();
        let is_river = owner.as_partial_reflect().represents::<Rivers>();
        let floods = name == "kind" && (is_lake || is_river);
        let middle = (self.size / 2).as_ivec2();
        let value = owner.field_mut(name)?;
        macro_rules! by_type {
            ($($it:ident: $type:ty => $editor:expr),* $(,)?) => {
                $(if let Some($it) = value.try_downcast_mut::<$type>() {
                    $editor;
                    return Some(());
                })*
            };
        }
        by_type! {
            it: bool => ui.checkbox(it, ""),
            it: u32 => whole(ui, it),
            it: u16 => ui.add(number(it, 0..=u16::MAX)),
            it: f32 => share(ui, it),
            it: (u32, u32) => range(ui, it),
            it: UVec2 => pair(ui, &mut it.x, "×", &mut it.y),
            it: String => match name {
                "kind" | "bridge" => self.terrain(ui, it),
                "from" | "to" => self.room(ui, it),
                _ => _ = ui.text_edit_singleline(it),
            },
            it: Vec<String> => self.labels(ui, it, name != "tags"),
            it: Vec<Odds> => self.table(ui, it),
            it: Amount => amount(ui, it, amounts),
            it: End => self.end(ui, it, middle),
            it: Way => self.way(ui, it),
            it: Option<u32> => optional(ui, it, name, first_number, whole),
            it: Option<f32> => optional(ui, it, name, choices::FIRST_SHARE, share),
            it: Option<(u32, u32)> => optional(ui, it, name, choices::FIRST_RANGE, range),
            it: Option<IVec2> => optional(ui, it, name, middle - ivec2(12, 8), position),
            it: Option<Seal> => optional(ui, it, name, Seal::Locked, |ui, it| variants(ui, it)),
            it: Option<Pockets> => optional(ui, it, name, Pockets::Connect, |ui, it| variants(ui, it)),
            it: Option<String> => match floods {
                true => optional(ui, it, name, "lava".into(), |ui, it| self.terrain(ui, it)),
                false => self.optional_room(ui, it, name),
            },
        }
        match value.reflect_mut().as_enum() {
            Ok(choice) if is_plain(choice) => variants(ui, choice),
            _ => _ = ui.weak("Set this in the recipe's file"),
        }
        Some(())
    }

    pub fn terrain(&self, ui: &mut Ui, name: &mut String) {
        let ink = Ink::Symbol(Symbol::Terrain(name.clone()));
        let button = self
            .art
            .button(ui, &ink, &format!("{name:.20} ⏷"), false, &self.names);
        egui::Popup::menu(&button).show(|ui| {
            if let Some(kind) = self.terrain_menu(ui, self.names.terrains.iter()) {
                *name = kind.name.clone();
            }
        });
    }

    /// The kind that was clicked.
    pub fn terrain_menu<'a>(
        &self,
        ui: &mut Ui,
        kinds: impl Iterator<Item = &'a Terrain>,
    ) -> Option<&'a Terrain> {
        let mut chosen = None;
        egui::ScrollArea::vertical()
            .max_height(420.0)
            .show(ui, |ui| {
                for kind in kinds {
                    let ink = Ink::Symbol(Symbol::Terrain(kind.name.clone()));
                    let entry = self.art.button(ui, &ink, &kind.name, false, &self.names);
                    if entry.on_hover_text(describe_terrain(kind)).clicked() {
                        chosen = Some(kind);
                    }
                }
            });
        chosen
    }

    /// Those that the recipe gives, and then any more that the level has.
    fn rooms(&self) -> impl Iterator<Item = &String> {
        let more = self
            .rooms_on_show
            .iter()
            .filter(|it| !self.names.has_room(it));
        self.names.rooms.iter().chain(more)
    }

    fn room(&self, ui: &mut Ui, name: &mut String) {
        combo(ui, "room", &name.clone(), |ui| {
            for room in self.rooms() {
                ui.selectable_value(name, room.clone(), room);
            }
        });
    }

    fn optional_room(&self, ui: &mut Ui, name: &mut Option<String>, field: &str) {
        let current = name.clone().unwrap_or(when_unset(field).into());
        combo(ui, "room", &current, |ui| {
            ui.selectable_value(name, None, when_unset(field));
            for room in self.rooms() {
                ui.selectable_value(name, Some(room.clone()), room);
            }
        });
    }

    /// A chip for each label, and a menu that adds one.
    pub fn labels(&self, ui: &mut Ui, labels: &mut Vec<String>, are_rooms: bool) {
        labels.retain(|label| {
            let chip = egui::Button::new(format!("{label:.20} 🗙")).corner_radius(9);
            !ui.add(chip.wrap_mode(egui::TextWrapMode::Extend))
                .on_hover_text("Remove")
                .clicked()
        });
        let add = ui.button("➕").on_hover_text(if are_rooms {
            "Add a room or tag"
        } else {
            "Add a tag"
        });
        let menu =
            egui::Popup::menu(&add).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        menu.show(|ui| {
            let mut new = typed_entry(ui, "type one, then Enter", add.clicked());
            egui::ScrollArea::vertical()
                .max_height(300.0)
                .show(ui, |ui| {
                    for room in self.rooms().filter(|it| are_rooms && !labels.contains(it)) {
                        if ui.button(room).clicked() {
                            new = Some(room.clone());
                        }
                    }
                });
            if let Some(new) = new {
                labels.extend(Some(new).filter(|new| !labels.contains(new)));
                ui.close();
            }
        });
    }

    fn table(&self, ui: &mut Ui, table: &mut Vec<Odds>) {
        ui.vertical(|ui| {
            let mut place = 0;
            table.retain_mut(|odds| {
                place += 1;
                let entry = ui.push_id(place, |ui| show_odds(ui, odds));
                !entry.inner
            });
            if ui
                .button("➕")
                .on_hover_text("Add a tag to draw from")
                .clicked()
            {
                table.push(Odds::default());
            }
        });
    }

    fn end(&self, ui: &mut Ui, end: &mut End, middle: IVec2) {
        kinds(ui, end, choices::ends(self.rooms().next(), middle));
        match end {
            End::At(pos) => position(ui, pos),
            End::Room(name) => self.room(ui, name),
            _ => {}
        }
    }

    fn way(&self, ui: &mut Ui, way: &mut Way) {
        // The first room is the start, where a key can always be reached.
        let key_in = self.names.rooms.first().cloned().unwrap_or_default();
        for other in [Way::Door, Way::Open, Way::Secret, Way::Locked { key_in }] {
            let is_chosen = other.variant_index() == way.variant_index();
            let choice = egui::Button::new(words(other.variant_name())).selected(is_chosen);
            if ui.add(choice).clicked() && !is_chosen {
                *way = other;
            }
        }
        if let Way::Locked { key_in } = way {
            ui.label("key in");
            self.room(ui, key_in);
        }
    }
}

/// Says whether the row is to be removed.
fn show_odds(ui: &mut Ui, odds: &mut Odds) -> bool {
    let first = ui.horizontal(|ui| {
        ui.add(egui::TextEdit::singleline(&mut odds.tag).desired_width(72.0));
        ui.add(
            number(&mut odds.weight, 1..=1_000_000)
                .speed(0.1)
                .prefix("weight "),
        );
        icon(ui, "🗑", "Remove")
    });
    ui.horizontal(|ui| {
        ui.add(
            number(&mut odds.min_floor, 0..=u32::MAX)
                .speed(0.05)
                .prefix("floor "),
        );
        ui.label("to");
        let last = choices::first_number(odds, "max_floor");
        optional(ui, &mut odds.max_floor, "max_floor", last, whole);
    });
    first.inner
}

/// A text field in a menu, which gives its text on Enter.
pub fn typed_entry(ui: &mut Ui, hint: &str, takes_focus: bool) -> Option<String> {
    let id = ui.id().with("typed entry");
    let mut text = ui
        .data_mut(|data| data.remove_temp::<String>(id))
        .unwrap_or_default();
    let field = ui.add(
        egui::TextEdit::singleline(&mut text)
            .hint_text(hint)
            .char_limit(48),
    );
    // A menu's first frame only measures it.
    if takes_focus || ui.memory(|memory| memory.focused().is_none()) && !field.lost_focus() {
        field.request_focus();
    }
    if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        return Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    None
}

fn combo(ui: &mut Ui, id: &str, current: &str, entries: impl FnOnce(&mut Ui)) {
    // A combo box does not wrap by itself.
    if ui.available_size_before_wrap().x < 110.0 && ui.layout().main_wrap {
        ui.end_row();
    }
    let menu = egui::ComboBox::from_id_salt(id).width(84.0);
    menu.selected_text(format!("{current:.20}"))
        .show_ui(ui, entries);
}

fn optional<T>(
    ui: &mut Ui,
    value: &mut Option<T>,
    field: &str,
    first: T,
    editor: impl FnOnce(&mut Ui, &mut T),
) {
    if let Some(set) = value {
        editor(ui, set);
        if icon(ui, "🗙", when_unset(field)) {
            *value = None;
        }
    } else if ui
        .button(when_unset(field))
        .on_hover_text("Click to set it")
        .clicked()
    {
        *value = Some(first);
    }
}

fn whole(ui: &mut Ui, value: &mut u32) {
    ui.add(number(value, 0..=u32::MAX).speed(0.1));
}

/// Every fraction that a step takes is a share.
fn share(ui: &mut Ui, value: &mut f32) {
    ui.spacing_mut().slider_width = 90.0;
    ui.add(egui::Slider::new(value, 0.0..=1.0).clamping(egui::SliderClamping::Edits));
}

fn pair(ui: &mut Ui, first: &mut u32, between: &str, second: &mut u32) {
    whole(ui, first);
    ui.label(between);
    whole(ui, second);
}

/// Each bound pushes the other along.
fn range(ui: &mut Ui, (least, most): &mut (u32, u32)) {
    let bound = |ui: &mut Ui, value: &mut u32| {
        let bound = number(value, 0..=u32::MAX).speed(0.1);
        ui.add(bound.update_while_editing(false)).changed()
    };
    if bound(ui, least) {
        *most = (*most).max(*least);
    }
    ui.label("to");
    if bound(ui, most) {
        *least = (*least).min(*most);
    }
}

fn position(ui: &mut Ui, pos: &mut IVec2) {
    ui.add(number(&mut pos.x, 0..=i32::MAX).speed(0.2).prefix("x "));
    ui.add(number(&mut pos.y, 0..=i32::MAX).speed(0.2).prefix("y "));
}

fn amount(ui: &mut Ui, amount: &mut Amount, choices: [(&str, Amount); 3]) {
    kinds(ui, amount, choices.into());
    match amount {
        Amount::Count(count) => whole(ui, count),
        Amount::Density(density) => {
            let density = ui.add(number(density, 0.0..=1.0).speed(0.0002));
            density.on_hover_text("For each walkable tile");
        }
        Amount::Between(least, most) => {
            let mut bounds = (*least, *most);
            range(ui, &mut bounds);
            (*least, *most) = bounds;
        }
    }
}

/// A menu of the variants of an enum with fields, each with the value that it starts at.
fn kinds<T: Enum>(ui: &mut Ui, value: &mut T, choices: Vec<(&str, T)>) {
    let index = value.variant_index();
    let current = choices.iter().find(|it| it.1.variant_index() == index);
    let current = current.map_or(words(value.variant_name()), |it| it.0.into());
    combo(ui, "kinds", &current, |ui| {
        for (label, choice) in choices {
            let is_chosen = choice.variant_index() == index;
            if ui.selectable_label(is_chosen, label).clicked() && !is_chosen {
                *value = choice;
            }
        }
    });
}

fn is_plain(value: &dyn Enum) -> bool {
    let info = value.get_represented_enum_info();
    info.is_some_and(|info| info.iter().all(|it| it.variant_type() == VariantType::Unit))
}

/// A menu of the variants of an enum without fields.
fn variants(ui: &mut Ui, value: &mut dyn Enum) {
    let Some(info) = value.get_represented_enum_info() else {
        return;
    };
    combo(ui, "variants", &words(value.variant_name()), |ui| {
        for variant in info.iter() {
            let entry = ui.selectable_label(
                variant.name() == value.variant_name(),
                words(variant.name()),
            );
            if entry.on_hover_text(summary(variant.docs())).clicked() {
                value.apply(&DynamicEnum::new(variant.name(), DynamicVariant::Unit));
            }
        }
    });
}

/// What the step does.
pub fn describe(step: &Step) -> String {
    summary(match step.field_at(0) {
        Some(parameters) => parameters
            .get_represented_type_info()
            .and_then(|it| it.docs()),
        None => (Step::type_info().as_enum().ok())
            .and_then(|steps| steps.variant(step.variant_name())?.docs()),
    })
}

fn describe_terrain(kind: &Terrain) -> String {
    let walking = match kind.blocks_walking {
        true => "Blocks walking".into(),
        false => format!("A step costs {}", kind.cost),
    };
    walking
        + if kind.blocks_sight {
            "; blocks sight"
        } else {
            ""
        }
}

/// The first paragraph of a doc comment, as plain text.
fn summary(docs: Option<&str>) -> String {
    let lines = docs.unwrap_or_default().lines().map(str::trim);
    let paragraph: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    plain(&paragraph.join(" "))
}
