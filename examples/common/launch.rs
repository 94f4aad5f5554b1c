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
            Some(format!("--{name}={}", query.as_ref()?.get(name)?))
        });
        T::try_parse_from(std::iter::once(command.get_name().to_owned()).chain(flags))
            // The page catches this and shows the message.
            .unwrap_or_else(|error| web_sys::wasm_bindgen::throw_str(&error.to_string()))
    }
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

/// Puts an option in the page's address, so that the link leads back to what is on screen. Does
/// nothing on the desktop.
#[cfg_attr(not(target_family = "wasm"), expect(unused_variables))]
pub fn show_in_address(name: &str, value: impl ToString) {
    #[cfg(target_family = "wasm")]
    let _ = web_sys::window().and_then(|window| {
        let query =
            web_sys::UrlSearchParams::new_with_str(&window.location().search().ok()?).ok()?;
        query.set(name, &value.to_string());
        let address = format!("?{}", String::from(query.to_string()));
        let state = web_sys::wasm_bindgen::JsValue::NULL;
        let history = window.history().ok()?;
        history
            .replace_state_with_url(&state, "", Some(&address))
            .ok()
    });
}
