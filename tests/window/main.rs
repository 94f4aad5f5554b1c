//! Tests under the real renderer. They need a display and a Vulkan driver, so they are ignored
//! unless asked for:
//!
//! ```sh
//! xvfb-run -s "-noreset -screen 0 1280x720x24" cargo test -- --ignored --test-threads=1
//! ```

mod crawler;
mod examples;
mod expected;
mod harness;
mod offscreen;
mod rendering;
mod roguelite;
#[cfg(feature = "studio")]
mod studio;
