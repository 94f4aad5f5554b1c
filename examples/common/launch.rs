//! What the crawler and the studio need to run both on the desktop and in a browser.

use bevy::prelude::*;
use clap::Parser;

/// The command line, or in a browser the page's address: `?seed=7` stands for `--seed=7`.
pub fn options<T: Parser>() -> T {
    #[cfg(not(target_family = "wasm"))]
    return T::parse();

    #[cfg(target_family = "wasm")]
    {
        let search = web_sys::window().and_then(|window| window.location().search().ok());
        let query = web_sys::UrlSearchParams::new_with_str(&search.unwrap_or_default()).ok();
        let command = T::command();
        // Links pick up foreign parameters on their travels, so only our own are read.
        let flags = command.get_arguments().filter_map(|argument| {
            let name = argument.get_long()?;
            let value = query.as_ref()?.get(name)?;
            Some(match argument.get_action().takes_values() {
                true => format!("--{name}={value}"),
                false => format!("--{name}"),
            })
        });
        T::try_parse_from(std::iter::once(command.get_name().to_owned()).chain(flags))
            .unwrap_or_else(|error| refuse_address(&command, &error))
    }
}

/// Throws what `web/page/loader.js` shows: advice for people, with the parameter as its cause.
#[cfg(target_family = "wasm")]
fn refuse_address(command: &clap::Command, error: &clap::Error) -> ! {
    use clap::error::{ContextKind, ErrorKind};

    let context = |kind| error.get(kind).map(ToString::to_string);
    let flag = context(ContextKind::InvalidArg).unwrap_or_default();
    let name = flag.trim_start_matches('-').split([' ', '=']).next();
    let argument = command.get_arguments().find(|it| it.get_long() == name);
    // What a parser of numbers says is for programmers.
    let reason = std::error::Error::source(error)
        .filter(|cause| !cause.is::<std::num::ParseIntError>())
        .map(ToString::to_string)
        .filter(|reason| !reason.contains(".."));
    let advice = match context(ContextKind::ValidValue).filter(|it| !it.is_empty()) {
        Some(values) => format!("choose one of {values}"),
        None if error.kind() == ErrorKind::ArgumentConflict => {
            "it does not go with the rest of the address".into()
        }
        None => reason
            .or_else(|| Some(argument?.get_help()?.to_string()))
            .unwrap_or_default(),
    };
    let refusal = web_sys::js_sys::Error::new(&advice);
    refusal.set_name("BadAddress");
    refusal.set_cause(&name.unwrap_or_default().into());
    web_sys::wasm_bindgen::throw_val(refusal.into())
}

/// A seed that is short enough to read out.
pub fn random_seed() -> u64 {
    const SEEDS: u64 = 1_000_000;
    #[cfg(not(target_family = "wasm"))]
    return std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % SEEDS;

    #[cfg(target_family = "wasm")]
    return (web_sys::js_sys::Math::random() * SEEDS as f64) as u64;
}

/// A window with this title, which in a browser fills the page's canvas.
pub fn window(title: &str) -> WindowPlugin {
    WindowPlugin {
        primary_window: Some(Window {
            title: title.to_owned(),
            canvas: Some("#app".to_owned()),
            fit_canvas_to_parent: true,
            ..default()
        }),
        ..default()
    }
}

/// Puts an option in the page's address, so that the link leads back to what is on screen. An
/// empty value takes it out. Does nothing on the desktop.
#[cfg_attr(not(target_family = "wasm"), expect(unused_variables))]
pub fn show_in_address(name: &str, value: impl ToString) {
    #[cfg(target_family = "wasm")]
    let _ = web_sys::window().and_then(|window| {
        let query =
            web_sys::UrlSearchParams::new_with_str(&window.location().search().ok()?).ok()?;
        match &*value.to_string() {
            "" => query.delete(name),
            value => query.set(name, value),
        }
        let (path, hash) = (window.location().pathname(), window.location().hash());
        let query = String::from(query.to_string());
        let mark = if query.is_empty() { "" } else { "?" };
        let address = format!("{}{mark}{query}{}", path.ok()?, hash.ok()?);
        let state = web_sys::wasm_bindgen::JsValue::NULL;
        let history = window.history().ok()?;
        history
            .replace_state_with_url(&state, "", Some(&address))
            .ok()
    });
}
