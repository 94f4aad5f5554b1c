//! Replays as animated GIFs.

use std::{borrow::Cow, io::Write, ops::Range};

use glam::UVec2;

use super::{
    PictureError, Style,
    canvas::Canvas,
    scale::{Budget, Scale},
    scene::Scene,
};
use crate::{art::source::CLEAR, draft::Replay};

const BUDGET: Budget = Budget {
    handy_area: 1280 * 1024,
    max_area: 2048 * 1024,
    max_side: 4096,
};
const MAX_FRAMES: usize = 200;

// Times are in hundredths of a second.
/// How long a stage lasts, as far as the limits on one frame allow.
const STAGE_TIME: usize = 800;
const FRAME_TIME: Range<usize> = 5..35;
const PAUSE_AFTER_STAGE: u16 = 80;
const PAUSE_AT_END: u16 = 300;

/// Writes a replay as a looping GIF, with the name of the running step underneath.
///
/// Every step is shown, in at most 200 frames of about two million pixels; frames are skipped, and
/// on huge maps tiles too, to stay within that. [`Detail::Auto`](super::Detail::Auto) uses the
/// tileset for up to 80x64 tiles.
///
/// # Errors
///
/// If `out` fails, or the tileset is asked for on more than 128x64 tiles.
pub fn write_gif(
    out: impl Write,
    replay: &Replay,
    seed: u64,
    style: Style,
) -> Result<(), PictureError> {
    let mut playback = replay.play();
    let scale = Scale::choose(playback.size(), style.detail, BUDGET)?;
    let picture = scale.apply(playback.size());
    let size = picture + UVec2::Y * Canvas::CAPTION_HEIGHT;

    let palette = style.theme.sheet().palette.as_flattened();
    let mut encoder = gif::Encoder::new(out, size.x as u16, size.y as u16, palette)?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut shown = vec![CLEAR; size.element_product() as usize];
    for (frame, delay) in schedule(replay) {
        playback.seek(frame, |_| {});
        let route = style.route && frame + 1 == replay.frame_count();
        let scene = Scene::new(&playback, seed, Style { route, ..style }, scale);
        let mut canvas = Canvas::new(size);
        canvas.draw(UVec2::ZERO, &scene.with_highlights(playback.highlights()));
        canvas.caption(UVec2::Y * picture.y, size.x, &playback.stage().name);
        encoder.write_frame(&gif::Frame {
            delay,
            ..difference(&shown, &canvas)
        })?;
        shown = canvas.inks;
    }
    Ok(encoder.into_inner()?.flush()?)
}

/// The frames to show, each with its time on screen.
fn schedule(replay: &Replay) -> Vec<(usize, u16)> {
    let stages = replay.stages();
    let total = |share: usize| {
        stages
            .iter()
            .map(|stage| stage.frames.len().min(share))
            .sum::<usize>()
    };
    // Short stages are shown whole, and long ones share what is left.
    let share = (1..=STAGE_TIME / FRAME_TIME.start)
        .rfind(|&share| total(share) <= MAX_FRAMES)
        .unwrap_or(1);

    let mut schedule = Vec::new();
    for Range { start, end } in stages.iter().map(|stage| stage.frames.clone()) {
        let count = share.min(end - start);
        let time = (STAGE_TIME / count).clamp(FRAME_TIME.start, FRAME_TIME.end) as u16;
        let nth = |n: usize| start + (n as u64 * (end - start) as u64 / count as u64) as usize;
        schedule.extend((0..count - 1).map(|n| (nth(n), time)));
        let is_last = end == replay.frame_count();
        schedule.push((
            end - 1,
            if is_last {
                PAUSE_AT_END
            } else {
                PAUSE_AFTER_STAGE
            },
        ));
    }
    schedule
}

/// The frame that turns `old` into `new`: the rows that differ, transparent where they agree.
fn difference(old: &[u8], new: &Canvas) -> gif::Frame<'static> {
    let width = new.size.x as usize;
    let rows = || old.chunks(width).zip(new.inks.chunks(width));
    let top = rows().position(|(old, new)| old != new).unwrap_or(0);
    let bottom = rows().rposition(|(old, new)| old != new).unwrap_or(0);
    let span = top * width..(bottom + 1) * width;
    let pixels = old[span.clone()].iter().zip(&new.inks[span]);
    gif::Frame {
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        transparent: Some(CLEAR),
        buffer: Cow::Owned(
            pixels
                .map(|(&old, &new)| if old == new { CLEAR } else { new })
                .collect(),
        ),
        ..gif::Frame::default()
    }
}
