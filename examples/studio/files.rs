//! Opening, saving, copying and pasting.

use bevy_egui::egui::{self, Key, Modifiers};

use crate::{
    document::Document,
    host::Host,
    model::{
        recent,
        saving::{Notice, file_name},
        words::counted,
        work::Work,
    },
    widgets,
};

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Open,
    SaveRecipe,
    SaveMap,
    CopyRecipe,
    CopyLink,
    Paste,
}

/// A file to be written.
struct Save {
    name: String,
    text: String,
    is_recipe: bool,
}

#[derive(Default)]
pub struct Files {
    /// Given in this frame, and carried out in the next, once what is being typed has taken effect.
    given: Vec<Command>,
    due: Vec<Command>,
    /// A save that would replace someone else's file.
    asking: Option<Save>,
    /// The file of a recipe that may yet turn out to give no level.
    unjudged: Option<String>,
    is_map_wanted: bool,
    /// Read while their menu is open.
    recent: Option<Vec<Work>>,
}

impl Files {
    pub fn begin_frame(&mut self, ui: &egui::Ui) {
        self.due = std::mem::take(&mut self.given);
        if !self.due.is_empty() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        let keys = [
            (Key::O, Command::Open),
            (Key::S, Command::SaveRecipe),
            (Key::E, Command::SaveMap),
        ];
        for (key, command) in keys {
            if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key)) {
                self.given.push(command);
            }
        }
    }

    pub fn show_buttons(&mut self, ui: &mut egui::Ui, document: &mut Document, host: &Host) {
        let name = egui::TextEdit::singleline(&mut document.work.name);
        ui.add(name.hint_text("file name").desired_width(130.0))
            .on_hover_text("The name to save under");
        let mut button = |ui: &mut egui::Ui, label, tip, command| {
            if ui.button(label).on_hover_text(tip).clicked() {
                self.given.push(command);
            }
        };
        button(
            ui,
            "Save recipe",
            "As RON, for a game or the command (Ctrl+S)",
            Command::SaveRecipe,
        );
        button(
            ui,
            "Save map",
            "This one level, as JSON (Ctrl+E)",
            Command::SaveMap,
        );
        button(
            ui,
            "Open…",
            "Choose a recipe file, or drop one here (Ctrl+O)",
            Command::Open,
        );
        let menu = ui.menu_button("Recent", |ui| {
            show_recent(ui, &mut self.recent, document, host)
        });
        if menu.inner.is_none() {
            self.recent = None;
        }
        ui.menu_button("Share", |ui| {
            if Host::IS_BROWSER {
                button(
                    ui,
                    "Copy a link",
                    "With the recipe, seed and floor",
                    Command::CopyLink,
                );
            }
            button(
                ui,
                "Copy the recipe",
                "As text (Ctrl+C)",
                Command::CopyRecipe,
            );
            button(
                ui,
                "Paste a recipe or link",
                "In place of this one (Ctrl+V)",
                Command::Paste,
            );
        });
    }

    pub fn end_frame(&mut self, ui: &egui::Ui, document: &mut Document, host: &mut Host) {
        for command in std::mem::take(&mut self.due) {
            if let Err(cause) = self.carry_out(command, document, host) {
                document.tell(Notice::Failure(cause));
            }
        }
        if self.is_map_wanted
            && let Some(file) = document.outcome.map_file()
        {
            self.is_map_wanted = false;
            let name = file_name(&document.work.name, "json");
            match file {
                Ok(text) => self.save(
                    Save {
                        name,
                        text,
                        is_recipe: false,
                    },
                    document,
                    host,
                ),
                Err(cause) => document.tell(Notice::Failure(format!("No map was saved: {cause}"))),
            }
        }
        let verdict = |name: &String| document.outcome.on_saved_recipe(name);
        if let Some(notice) = self.unjudged.as_ref().and_then(verdict) {
            self.unjudged = None;
            document.tell(notice);
        }
        self.ask(ui, document, host);
        if let Some(opened) = host.opened(ui, &document.work) {
            open(opened, "Opened", document);
        }
        self.follow_clipboard(ui, document);
    }

    fn carry_out(
        &mut self,
        command: Command,
        document: &mut Document,
        host: &mut Host,
    ) -> Result<(), String> {
        let work = &document.work;
        let recipe = || work.recipe.to_ron().map_err(|error| error.to_string());
        match command {
            Command::Open => host.choose_file(),
            Command::SaveRecipe => {
                let (name, text) = (file_name(&work.name, "ron"), recipe()?);
                self.save(
                    Save {
                        name,
                        text,
                        is_recipe: true,
                    },
                    document,
                    host,
                );
            }
            Command::SaveMap => self.is_map_wanted = true,
            Command::CopyRecipe => {
                host.copy(&recipe()?)?;
                document.tell(Notice::Done("Copied the recipe".into()));
            }
            Command::CopyLink => {
                host.copy(&host.link(&work.to_address()))?;
                document.tell(Notice::Done("Copied a link to this level".into()));
            }
            Command::Paste => host.ask_to_paste()?,
        }
        Ok(())
    }

    /// Outside a text field, copy and paste are of the whole recipe.
    fn follow_clipboard(&mut self, ui: &egui::Ui, document: &mut Document) {
        if widgets::is_typing(ui) {
            return;
        }
        for event in ui.input(|input| input.events.clone()) {
            match event {
                egui::Event::Copy => self.given.push(Command::CopyRecipe),
                egui::Event::Paste(text) => {
                    let work = document.work.with_pasted(&text);
                    let work = work.map_err(|cause| format!("Cannot paste this: {cause}"));
                    open(work, "Pasted", document);
                }
                _ => {}
            }
        }
    }

    fn save(&mut self, save: Save, document: &mut Document, host: &mut Host) {
        if host.is_foreign(&save.name) {
            self.asking = Some(save);
        } else {
            self.write(save, document, host);
        }
    }

    fn write(
        &mut self,
        Save {
            name,
            text,
            is_recipe,
        }: Save,
        document: &mut Document,
        host: &mut Host,
    ) {
        match host.save(&name, &text) {
            Ok(()) if is_recipe => self.unjudged = Some(name),
            Ok(()) => document.tell(Notice::Done(format!("Saved {name}"))),
            Err(cause) => document.tell(Notice::Failure(format!("Cannot save {name}: {cause}"))),
        }
    }

    fn ask(&mut self, ui: &egui::Ui, document: &mut Document, host: &mut Host) {
        let Some(save) = self.asking.take() else {
            return;
        };
        let dialog = egui::Modal::new("replace".into()).show(ui, |ui| {
            ui.set_max_width(360.0);
            ui.heading(format!("Replace {}?", save.name));
            ui.label("The studio has not opened this file, or it has changed since.");
            ui.horizontal(|ui| {
                [ui.button("Replace it"), ui.button("Cancel")].map(|it| it.clicked())
            })
            .inner
        });
        match dialog.inner {
            [true, _] => self.write(save, document, host),
            [_, false] if !dialog.should_close() => self.asking = Some(save),
            _ => {}
        }
    }
}

fn open(work: Result<Work, String>, verb: &str, document: &mut Document) {
    match work {
        Ok(work) => {
            let text = format!("{verb} {}. Undo brings back what was here.", work.name);
            document.replace(work);
            document.tell(Notice::Done(text));
        }
        Err(cause) => document.tell(Notice::Failure(cause)),
    }
}

fn show_recent(
    ui: &mut egui::Ui,
    list: &mut Option<Vec<Work>>,
    document: &mut Document,
    host: &Host,
) {
    let read = || recent::entries(&host.recent()).map(|it| it.1).collect();
    let list = list.get_or_insert_with(read);
    if list.is_empty() {
        ui.weak("Whatever you change is kept here.");
    }
    for work in list {
        let (steps, size) = (&work.recipe.steps, work.recipe.size);
        let first = steps.first().map_or("empty", |step| step.name());
        let about = format!(
            "{first}, {}, {} × {}",
            counted(steps.len(), "step"),
            size.x,
            size.y
        );
        let entry = egui::Button::new(format!("{:.60}", work.name)).shortcut_text(about);
        if ui.add(entry).clicked() {
            open(Ok(work.clone()), "Opened", document);
        }
    }
}
