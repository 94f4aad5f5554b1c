//! The desktop's side of the host.

use std::{
    collections::HashMap,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, mpsc},
};

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{
    dungeon_gen::{format::MAX_RECIPE_BYTES, seed_from_text},
    *,
};
use bevy_egui::egui;
use clap::{Parser, builder::PossibleValuesParser};
use egui_file_dialog::FileDialog;

use crate::model::{
    saving::file_name,
    trials::{Job, Trial},
    work::Work,
};

/// Design a dungeon recipe and save it for the plugin or the command line.
///
/// With no file, preset or seed, it continues where you left off.
#[derive(Parser)]
#[command(name = "studio")]
struct Options {
    /// A recipe file to open
    #[arg(conflicts_with = "preset")]
    file: Option<String>,
    /// The recipe to start from [default: accretion]
    #[arg(long, value_parser = PossibleValuesParser::new(Recipe::PRESETS))]
    preset: Option<String>,
    /// A number or some words [default: 1]
    #[arg(long)]
    seed: Option<String>,
    /// Where recent work is kept [default: in the user's data folder]
    #[arg(long, value_name = "FILE")]
    recent: Option<PathBuf>,
}

#[derive(Resource)]
pub struct Host {
    recent: Option<PathBuf>,
    /// What each file held when this run last opened or wrote it.
    known: HashMap<String, String>,
    dialog: FileDialog,
    /// Kept, because under X11 what was copied lives only as long as this.
    clipboard: Option<arboard::Clipboard>,
    pasted: Option<String>,
}

impl Host {
    pub const IS_BROWSER: bool = false;

    /// Also gives the work that the command line asks for, if any.
    pub fn start() -> (Self, Result<Option<Work>, String>) {
        let options = Options::parse();
        let usual = || {
            let folders = directories::ProjectDirs::from("", "", "dungeon_gen")?;
            Some(folders.data_dir().join("studio-recent.txt"))
        };
        let dialog = FileDialog::new()
            .title("Open a recipe")
            .add_file_filter_extensions("Recipes", vec!["ron"])
            .default_file_filter("Recipes")
            .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]);
        let mut host = Self {
            recent: options.recent.or_else(usual),
            known: HashMap::new(),
            dialog,
            clipboard: arboard::Clipboard::new().ok(),
            pasted: None,
        };
        let mut work = Work::default();
        if let Some(preset) = &options.preset {
            work.recipe = Recipe::preset(preset).expect("clap has checked the name");
        }
        work.seed = options.seed.as_deref().map_or(work.seed, seed_from_text);
        let asked = match options.file {
            None => Ok(options.preset.or(options.seed).map(|_| work)),
            Some(name) => match [name.clone(), file_name(&name, "ron")]
                .iter()
                .find(|it| Path::new(it).exists())
            {
                Some(name) => host.open(&work, name).map(Some),
                // A file that is yet to be saved.
                None => Ok(Some(Work { name, ..work })),
            },
        };
        (host, asked)
    }

    /// The seed of new work.
    pub fn first_seed() -> u64 {
        Work::default().seed
    }

    pub fn choose_file(&mut self) {
        self.dialog.pick_file();
    }

    /// `work` with the file that has just been chosen or dropped.
    pub fn opened(&mut self, context: &egui::Context, work: &Work) -> Option<Result<Work, String>> {
        self.dialog.update(context);
        let dropped = || context.input(|input| input.raw.dropped_files.first()?.path.clone());
        let path = self.dialog.take_picked().or_else(dropped)?;
        let here = std::env::current_dir().unwrap_or_default();
        let short = path.strip_prefix(&here).ok().filter(|_| path != here);
        Some(self.open(work, &short.unwrap_or(&path).to_string_lossy()))
    }

    fn open(&mut self, work: &Work, name: &str) -> Result<Work, String> {
        let refusal = |cause| format!("Cannot open {name}: {cause}");
        let text = read(name).map_err(|error| refusal(error.to_string()))?;
        let work = work.with_file(name, &text).map_err(refusal)?;
        self.known.insert(name.into(), text);
        Ok(work)
    }

    /// Whether saving as `name` would destroy something that this run has not seen.
    pub fn is_foreign(&self, name: &str) -> bool {
        let is_as_known = |known: &String| fs::read(name).is_ok_and(|it| it == known.as_bytes());
        Path::new(name).exists() && !self.known.get(name).is_some_and(is_as_known)
    }

    pub fn save(&mut self, name: &str, text: &str) -> Result<(), String> {
        let written = FileStorage.write(Path::new(name), text.as_bytes());
        written.map_err(|error| error.to_string())?;
        self.known.insert(name.into(), text.into());
        Ok(())
    }

    pub fn recent(&self) -> String {
        let list = self.recent.as_ref().and_then(|path| fs::read(path).ok());
        String::from_utf8_lossy(&list.unwrap_or_default()).into()
    }

    pub fn set_recent(&self, list: &str) -> Result<(), String> {
        let path = self.recent.as_ref().ok_or("there is no home folder")?;
        let written = FileStorage.write(path, list.as_bytes());
        written.map_err(|error| format!("{}: {error}", path.display()))
    }

    /// A window has no address bar.
    pub fn show_address(&self, _: &str) {}

    /// With no site to lead to, this is the address alone, which can still be pasted.
    pub fn link(&self, address: &str) -> String {
        address.into()
    }

    pub fn copy(&mut self, text: &str) -> Result<(), String> {
        let copied = self.clipboard()?.set_text(text);
        copied.map_err(|error| format!("Cannot copy: {error}"))
    }

    /// What the clipboard holds then comes from [`Host::pasted`].
    pub fn ask_to_paste(&mut self) -> Result<(), String> {
        let text = self.clipboard()?.get_text();
        self.pasted = Some(text.map_err(|_| "The clipboard holds no text")?);
        Ok(())
    }

    pub fn pasted(&mut self) -> Option<String> {
        self.pasted.take()
    }

    fn clipboard(&mut self) -> Result<&mut arboard::Clipboard, String> {
        Ok(self
            .clipboard
            .as_mut()
            .ok_or("This desktop has no clipboard")?)
    }
}

fn read(name: &str) -> io::Result<String> {
    // A pipe or a device might never end.
    if !fs::metadata(name)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(name)?
        .take(MAX_RECIPE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > MAX_RECIPE_BYTES {
        return Err(io::Error::other("it is too large for a recipe"));
    }
    String::from_utf8(bytes).map_err(|_| io::Error::other("it is not text"))
}

/// A job under way on a thread of its own, so that it never holds up the level. Dropping it stops it.
pub struct Trials(Arc<Mutex<mpsc::Receiver<Trial>>>);

impl Trials {
    pub fn start(job: Job) -> Result<Self, String> {
        // A huge map cannot be interrupted, so jobs take turns instead of piling up.
        static TURN: Mutex<()> = Mutex::new(());
        let (sender, receiver) = mpsc::channel();
        let receiver = Arc::new(Mutex::new(receiver));
        let wanted = Arc::downgrade(&receiver);
        let run = move || {
            let _turn = TURN.lock();
            let mut trials = job.trials();
            while wanted.strong_count() > 0
                && let Some(trial) = trials.next()
            {
                _ = sender.send(trial);
            }
        };
        std::thread::Builder::new()
            .spawn(run)
            .map_err(|error| error.to_string())?;
        Ok(Self(receiver))
    }

    /// Those that have finished since the last call.
    pub fn finished(&mut self) -> Result<Vec<Trial>, String> {
        let receiver = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(receiver.try_iter().collect())
    }
}
