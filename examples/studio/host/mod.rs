//! What differs between the desktop and a browser: files, storage, the address, the clipboard and
//! work in the background. Both sides have the same `Host` and `Trials`.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

#[cfg(target_family = "wasm")]
pub use browser::{Host, Trials, is_worker};
#[cfg(not(target_family = "wasm"))]
pub use desktop::{Host, Trials};
