//! Costs and free movement, against plain and slow ways to the same answers.

#![cfg(not(target_family = "wasm"))]

mod costs;
mod motion;

use dungeon_gen::{IVec2, Map, Recipe, Rng, Tile, steps::Patches};

/// Small maps with terrain of every kind, and some with floor on their rim.
fn maps() -> impl Iterator<Item = (Map, Rng)> {
    (0..24).map(|seed| {
        let preset = Recipe::preset(Recipe::PRESETS[seed as usize % 8])
            .unwrap()
            .with_size(37, 23);
        let kinds = ["mud", "spikes", "thicket"].map(Patches::new);
        let mut map = kinds
            .into_iter()
            .fold(preset, Recipe::with_step)
            .generate(seed)
            .unwrap();
        let mut rng = Rng::new(seed);
        for tile in [Tile::Floor, Tile::Floor, Tile::Water, Tile::Wall].repeat(seed as usize * 2) {
            map.set_tile(rng.position(map.bounds()), tile).unwrap();
        }
        (map, rng)
    })
}

fn is_blocked(map: &Map, pos: IVec2) -> bool {
    map.get(pos).is_none_or(Tile::blocks_movement)
}

fn spot(map: &Map, rng: &mut Rng) -> IVec2 {
    std::iter::repeat_with(|| rng.position(map.bounds()))
        .find(|&pos| !is_blocked(map, pos))
        .unwrap()
}
