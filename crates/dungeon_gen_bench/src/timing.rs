//! Timing jobs side by side.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// The sizes at which peers are compared.
pub const SIZES: [(u32, u32); 3] = [(80, 50), (256, 256), (1024, 1024)];

/// Something to time. It is given a new seed on each call.
pub type Job<'a> = Box<dyn FnMut(u64) + 'a>;

/// Wraps `run` so that its result is neither optimised away nor kept.
pub fn job<'a, T>(mut run: impl FnMut(u64) -> T + 'a) -> Job<'a> {
    Box::new(move |seed| drop(black_box(run(black_box(seed)))))
}

/// The median time of each job in milliseconds.
///
/// The jobs take turns, so that a busy machine slows them alike: five turns each of 40 ms or one
/// call, whichever is longer.
pub fn medians<const N: usize>(mut jobs: [Job; N]) -> [f64; N] {
    const TURN: Duration = Duration::from_millis(40);
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..5 {
        for (job, samples) in jobs.iter_mut().zip(&mut samples) {
            let turn = Instant::now();
            while turn.elapsed() < TURN {
                let call = Instant::now();
                job(samples.len() as u64 + 1);
                samples.push(call.elapsed());
            }
        }
    }
    samples.map(|mut samples| {
        samples.sort();
        samples[samples.len() / 2].as_secs_f64() * 1e3
    })
}

/// Prints the head of a Markdown table.
pub fn heading(columns: &[&str]) {
    println!(
        "\n| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

/// Three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}
