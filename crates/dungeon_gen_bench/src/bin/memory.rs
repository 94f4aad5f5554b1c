//! Prints the heap that each preset takes at 4096x4096. It is a program of its own because counting
//! allocations would slow the peers in the timed tables.

use dungeon_gen::{Recipe, steps::Locks};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SIDE: u32 = 4096;

fn main() -> Result<(), dungeon_gen::Error> {
    let per_tile = |bytes: usize| bytes as f64 / f64::from(SIDE * SIDE);
    println!("| Preset, bytes per tile | Peak | Peak with 6 locks | Stored |\n|---|---|---|---|");
    for name in Recipe::PRESETS {
        let plain = Recipe::preset(name)?.with_size(SIDE, SIDE);
        let locked = plain.clone().with_step(Locks { count: 6 });
        let measure = |recipe: &Recipe| {
            HEAP.reset_peak_usage();
            let _map = recipe.generate(1)?;
            Ok::<_, dungeon_gen::Error>([HEAP.peak_usage(), HEAP.current_usage()].map(per_tile))
        };
        let ([peak, stored], [locked_peak, _]) = (measure(&plain)?, measure(&locked)?);
        println!("| `{name}` | {peak:.1} | {locked_peak:.1} | {stored:.2} |");
    }
    Ok(())
}
