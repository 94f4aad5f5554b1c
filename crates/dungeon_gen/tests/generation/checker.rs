//! Plain, slow judges of a map.

use std::collections::{HashSet, VecDeque};

use dungeon_gen::{IVec2, Layout, Map, Recipe, Tile, steps::Imitate};

pub const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

pub fn presets() -> impl Iterator<Item = (&'static str, Recipe)> {
    let names = Recipe::PRESETS.into_iter();
    names.map(|name| (name, Recipe::preset(name).unwrap()))
}

/// Those that fill their map, and leave it bare.
pub fn scattered_presets() -> impl Iterator<Item = (&'static str, Recipe)> {
    let imitation = Recipe::new(80, 50).with_step(Imitate::default());
    presets()
        .filter(|(name, _)| !["keep", "arena", "ruins"].contains(name))
        .chain([("imitate", imitation)])
}

pub fn is_open(layout: &Layout, pos: IVec2) -> bool {
    !matches!(
        layout.get(pos),
        None | Some(Tile::Wall | Tile::Water | Tile::Solid)
    )
}

pub fn open_tiles(layout: &Layout) -> impl Iterator<Item = IVec2> + Clone {
    layout
        .bounds()
        .positions()
        .filter(|&pos| is_open(layout, pos))
}

pub fn exits(layout: &Layout, pos: IVec2) -> usize {
    SIDES
        .iter()
        .filter(|&&side| is_open(layout, pos + side))
        .count()
}

/// How many independent loops a connected map has.
pub fn cycles(layout: &Layout) -> usize {
    let links: usize = open_tiles(layout).map(|pos| exits(layout, pos)).sum();
    links / 2 + 1 - open_tiles(layout).count()
}

/// Every position that `open` lets a walk from `from` reach, with its distance, nearest first.
pub fn walk(layout: &Layout, from: IVec2, open: impl Fn(IVec2) -> bool) -> Vec<(IVec2, u32)> {
    let mut seen = vec![vec![false; layout.size().x as usize]; layout.size().y as usize];
    let mut visit =
        |pos: IVec2| !std::mem::replace(&mut seen[pos.y as usize][pos.x as usize], true);
    visit(from);
    let (mut found, mut next) = (vec![(from, 0)], 0);
    while let Some(&(pos, steps)) = found.get(next) {
        next += 1;
        for near in SIDES.map(|side| pos + side) {
            if is_open(layout, near) && open(near) && visit(near) {
                found.push((near, steps + 1));
            }
        }
    }
    found
}

pub fn distance(layout: &Layout, from: IVec2, to: IVec2) -> u32 {
    let found = walk(layout, from, |_| true);
    found.iter().find(|(pos, _)| *pos == to).unwrap().1
}

/// The longest walk from `from`.
pub fn reach(layout: &Layout, from: IVec2) -> u32 {
    walk(layout, from, |_| true).last().unwrap().1
}

/// Plays the level over all states of place and keys held, never picking up the key `shunned`.
pub fn can_finish(map: &Map, shunned: Option<usize>, finds_secrets: bool) -> bool {
    let mut queue = VecDeque::from([(map.start(), 0u8)]);
    let mut seen = HashSet::new();
    while let Some((pos, mut keys)) = queue.pop_front() {
        if pos == map.goal() {
            return true;
        }
        let key = map.locks().iter().position(|lock| lock.key == pos);
        if key != shunned {
            keys |= key.map_or(0, |key| 1 << key);
        }
        for next in SIDES.map(|side| pos + side) {
            let opens = |(n, lock): (usize, &dungeon_gen::Lock)| {
                keys >> n & 1 == 1 && lock.gate.contains(&next)
            };
            let barred =
                map.get(next) == Some(Tile::Locked) && !map.locks().iter().enumerate().any(opens);
            let is_hidden = !finds_secrets && map.get(next) == Some(Tile::Secret);
            if is_open(map, next) && !barred && !is_hidden && seen.insert((next, keys)) {
                queue.push_back((next, keys));
            }
        }
    }
    false
}

/// Panics unless `map` is all that generation promises.
pub fn assert_valid(map: &Map, recipe: &Recipe) {
    let context = || format!("seed {}, floor {} of {recipe:?}", map.seed(), map.floor());
    assert_eq!(map.size(), recipe.size, "{}", context());
    let keys = map.locks().iter().map(|lock| lock.key);
    let spawns = map.spawns().iter().map(|spawn| spawn.pos);
    let (solids, spawns): (Vec<_>, Vec<_>) =
        spawns.partition(|&pos| map.get(pos) == Some(Tile::Solid));
    let blocked = map.tiles().filter(|it| it.1 == Tile::Solid);
    assert_eq!(blocked.count(), solids.len(), "{}", context());
    for pos in solids {
        assert_eq!(map.spawns()[map.solid_at(pos).unwrap()].pos, pos);
    }
    let mut taken = HashSet::new();
    for pos in [map.start(), map.goal()]
        .into_iter()
        .chain(keys)
        .chain(spawns)
    {
        assert_eq!(map.get(pos), Some(Tile::Floor), "{pos} in {}", context());
        assert!(taken.insert(pos), "{pos} is used twice in {}", context());
    }
    let reached = walk(map, map.start(), |_| true).len();
    assert_eq!(reached, open_tiles(map).count(), "cut off in {}", context());
    assert!(
        map.locks().is_empty() || can_finish(map, None, true),
        "unsolvable: {}",
        context()
    );
    for key in 0..map.locks().len() {
        assert_eq!(
            can_finish(map, Some(key), true),
            map.locks()[key].optional,
            "key {key} in {}",
            context()
        );
    }
    for room in map.rooms() {
        assert!(
            room.positions().all(|pos| map.get(pos).is_some()),
            "{}",
            context()
        );
        assert!(
            room.positions().any(|pos| is_open(map, pos)),
            "buried room in {}",
            context()
        );
    }
}

/// Generates and checks.
pub fn valid(recipe: &Recipe, seed: u64) -> Map {
    let map = recipe.generate(seed);
    let map = map.unwrap_or_else(|error| panic!("{error}: seed {seed} of {recipe:?}"));
    assert_valid(&map, recipe);
    map
}
