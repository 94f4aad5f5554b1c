//! The progress bar.

use std::{thread, time::Duration};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// A run that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(500);

/// A bar for `maps` maps, which shows only on a terminal and is wiped when it is dropped.
pub fn bar(maps: u64) -> ProgressBar {
    let template = match maps {
        1 => "{spinner} making the map, {elapsed}",
        _ => "{wide_bar} {human_pos}/{human_len} maps, {eta} left",
    };
    let bar = ProgressBar::with_draw_target(Some(maps), ProgressDrawTarget::hidden())
        .with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    let later = bar.downgrade();
    thread::spawn(move || {
        thread::sleep(PATIENCE);
        if let Some(bar) = later.upgrade() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.enable_steady_tick(Duration::from_millis(100));
        }
    });
    bar
}
