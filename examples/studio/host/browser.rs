//! The browser's side of the host. `web/page/studio.js` does the talking.

use bevy::prelude::*;
use bevy_dungeon_gen::prelude::{dungeon_gen::format::MAX_RECIPE_BYTES, *};
use bevy_egui::egui;
use clap::{Parser, builder::PossibleValuesParser};
use wasm_bindgen::prelude::*;

use crate::{
    launch,
    model::{
        trials::{Job, Trial},
        work::Work,
    },
};

#[wasm_bindgen(module = "/web/page/studio.js")]
extern "C" {
    fn listen(max_file_bytes: usize);
    #[wasm_bindgen(js_name = takeOpened)]
    fn take_opened() -> Option<Vec<String>>;
    #[wasm_bindgen(js_name = takePasted)]
    fn take_pasted() -> Option<String>;
    #[wasm_bindgen(js_name = chooseFile)]
    fn choose_file();
    fn download(name: &str, text: &str);
    fn recent() -> String;
    #[wasm_bindgen(js_name = setRecent)]
    fn set_recent(list: &str) -> bool;
    #[wasm_bindgen(js_name = showAddress)]
    fn show_address(address: &str);
    fn link(address: &str) -> String;
    fn copy(text: &str) -> bool;
    #[wasm_bindgen(js_name = askToPaste)]
    fn ask_to_paste();
    #[wasm_bindgen(js_name = startJob)]
    fn start_job(program: JsValue, job: &str) -> u32;
    #[wasm_bindgen(js_name = takeTrials)]
    fn take_trials(number: u32) -> Option<Vec<String>>;
    #[wasm_bindgen(js_name = stopJob)]
    fn stop_job(number: u32);
    #[wasm_bindgen(js_name = postTrial)]
    fn post_trial(trial: &str);
}

/// The parameters that can be wrong. The page offers to go on without such a one.
#[derive(Parser)]
struct Address {
    #[arg(long, value_parser = PossibleValuesParser::new(Recipe::PRESETS))]
    preset: Option<String>,
    /// A floor is a number, and the top one is 0
    #[arg(long)]
    floor: Option<u32>,
    #[arg(long)]
    theme: Option<Theme>,
}

#[derive(Resource)]
pub struct Host;

impl Host {
    pub const IS_BROWSER: bool = true;

    /// Also gives the work that the address asks for, if any.
    pub fn start() -> (Self, Result<Option<Work>, String>) {
        launch::options::<Address>();
        listen(MAX_RECIPE_BYTES);
        let address = web_sys::window().and_then(|window| window.location().href().ok());
        (Self, follow(&address.unwrap_or_default()))
    }

    /// The seed of new work, short enough to read out.
    pub fn first_seed() -> u64 {
        launch::random_seed()
    }

    pub fn choose_file(&mut self) {
        choose_file();
    }

    /// `work` with the file that has just been chosen or dropped, or the link that has been followed.
    pub fn opened(&mut self, _: &egui::Context, work: &Work) -> Option<Result<Work, String>> {
        let [kind, name, text] = take_opened()?.try_into().ok()?;
        let refusal = |cause| format!("Cannot open {name}: {cause}");
        match &*kind {
            "link" => follow(&text).transpose(),
            "file" => Some(work.with_file(&name, &text).map_err(refusal)),
            _ => Some(Err(text)),
        }
    }

    /// A download replaces nothing.
    pub fn is_foreign(&self, _: &str) -> bool {
        false
    }

    pub fn save(&mut self, name: &str, text: &str) -> Result<(), String> {
        download(name, text);
        Ok(())
    }

    pub fn recent(&self) -> String {
        recent()
    }

    pub fn set_recent(&self, list: &str) -> Result<(), String> {
        let refusal = || "the browser's storage is full or turned off".into();
        set_recent(list).then_some(()).ok_or_else(refusal)
    }

    pub fn show_address(&self, address: &str) {
        show_address(address);
    }

    pub fn link(&self, address: &str) -> String {
        link(address)
    }

    pub fn copy(&mut self, text: &str) -> Result<(), String> {
        let refusal = || "The browser lets only https pages copy".into();
        copy(text).then_some(()).ok_or_else(refusal)
    }

    /// What the clipboard holds then comes from [`Host::pasted`].
    pub fn ask_to_paste(&mut self) -> Result<(), String> {
        ask_to_paste();
        Ok(())
    }

    pub fn pasted(&mut self) -> Option<String> {
        take_pasted()
    }
}

fn follow(address: &str) -> Result<Option<Work>, String> {
    let usual = Work {
        seed: Host::first_seed(),
        ..default()
    };
    let work = usual.with_address(address);
    work.map_err(|cause| format!("Cannot open this link: {cause}"))
}

/// A job under way in a web worker, which runs a second copy of this program. Dropping it stops it.
pub struct Trials(u32);

impl Trials {
    pub fn start(job: Job) -> Result<Self, String> {
        let job = serde_json::to_string(&job).map_err(|error| error.to_string())?;
        Ok(Self(start_job(wasm_bindgen::module(), &job)))
    }

    /// Those that have finished since the last call.
    pub fn finished(&mut self) -> Result<Vec<Trial>, String> {
        let trials = take_trials(self.0).ok_or("the browser has stopped the work")?;
        let read = |trial: &String| serde_json::from_str(trial).map_err(|it| it.to_string());
        trials.iter().map(read).collect()
    }
}

impl Drop for Trials {
    fn drop(&mut self) {
        stop_job(self.0);
    }
}

/// Whether this copy of the program is a worker's, and so must open no window.
pub fn is_worker() -> bool {
    web_sys::window().is_none()
}

/// What the worker calls.
#[wasm_bindgen(js_name = runJob)]
pub fn run_job(job: &str) -> Result<(), JsError> {
    for trial in serde_json::from_str::<Job>(job)?.trials() {
        post_trial(&serde_json::to_string(&trial)?);
    }
    Ok(())
}
