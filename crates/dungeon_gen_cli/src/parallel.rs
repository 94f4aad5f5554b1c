//! Work on all cores, results in order.

use std::sync::mpsc;

/// Small maps are handed over in batches of about this many tiles, because waking a thread costs
/// more than making one.
const BATCH_TILES: u64 = 1 << 18;
/// Fewer threads work on huge maps, so that memory does not grow with the number of cores.
const TILES_AT_ONCE: u64 = 2 * dungeon_gen::MAX_TILES;

/// Hands `take` the batches of `make(0)` to `make(count - 1)` in order, and stops at the first
/// error of either. A thread is never more than two batches ahead, however slow `take` is.
pub fn in_order<T: Send, E: Send>(
    count: u64,
    tiles_each: u64,
    make: impl Fn(u64) -> Result<T, E> + Sync,
    mut take: impl FnMut(Vec<T>) -> Result<(), E>,
) -> Result<(), E> {
    let tiles_each = tiles_each.max(256);
    let cores = rayon::current_num_threads() as u64;
    let threads = cores.min(count).min(TILES_AT_ONCE / tiles_each).max(1);
    let batch = (BATCH_TILES / tiles_each).min(count / threads / 4).max(1);
    let batches = count.div_ceil(batch);

    let work = |thread: u64, results: mpsc::SyncSender<_>| {
        for place in (thread..batches).step_by(threads as usize) {
            let mut made = Vec::new();
            let mut jobs = place * batch..count.min((place + 1) * batch);
            let outcome = jobs.try_for_each(|job| make(job).map(|item| made.push(item)));
            let failed = outcome.is_err();
            if results.send((made, outcome)).is_err() || failed {
                return;
            }
        }
    };
    // Each task keeps its thread to the end, which is why there are no more tasks than threads.
    rayon::in_place_scope(|scope| {
        let start = |thread| {
            let (sender, receiver) = mpsc::sync_channel(1);
            scope.spawn(move |_| work(thread, sender));
            receiver
        };
        let receivers: Vec<_> = (0..threads).map(start).collect();
        for place in 0..batches {
            let results = receivers[(place % threads) as usize].recv();
            let (made, outcome) = results.expect("a thread only stops early after an error");
            take(made)?;
            outcome?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    #[test]
    fn all_that_comes_before_the_first_error_arrives_in_order() {
        for tiles in [1, 4000, 1 << 26] {
            let mut taken = Vec::new();
            let make = |job| if job % 1000 == 777 { Err(job) } else { Ok(job) };
            let result = in_order(5000, tiles, make, |batch| {
                taken.extend(batch);
                Ok(())
            });
            assert_eq!(result, Err(777));
            assert!(taken.into_iter().eq(0..777));
        }
    }

    #[test]
    fn threads_wait_for_the_taker() {
        let cores = rayon::current_num_threads() as u64;
        let made = AtomicU64::new(0);
        let make = |_| Ok(made.fetch_add(1, Ordering::Relaxed));
        let mut taken = 0;
        let result = in_order(u64::MAX, BATCH_TILES, make, |_| {
            std::thread::yield_now();
            taken += 1;
            assert!(made.load(Ordering::Relaxed) <= taken + 2 * cores);
            if taken == 200 { Err("enough") } else { Ok(()) }
        });
        assert_eq!(result, Err("enough"));
    }
}
