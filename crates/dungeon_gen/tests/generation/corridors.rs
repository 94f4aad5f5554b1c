//! Reading a map's corridors back from its tiles.

use std::collections::{BTreeSet, HashMap, HashSet};

use dungeon_gen::{IVec2, Map, Tile};

use crate::checker::{SIDES, is_open, open_tiles};

#[derive(Debug)]
pub struct Corridor {
    /// The places of the rooms that it touches.
    pub rooms: Vec<usize>,
    pub tiles: Vec<Tile>,
}

/// The pieces of ground outside the named rooms. Panics if a room is in pieces or touches another.
pub fn corridors(map: &Map) -> Vec<Corridor> {
    let mut owners = HashMap::new();
    for (place, room) in map
        .rooms()
        .iter()
        .enumerate()
        .filter(|it| it.1.name.is_some())
    {
        for pos in room.positions().filter(|&pos| is_open(map, pos)) {
            assert_eq!(
                owners.insert(pos, place),
                None,
                "rooms overlap at {pos}\n{map}"
            );
        }
    }
    let (mut seen, mut whole, mut found) = (HashSet::<IVec2>::new(), HashSet::new(), Vec::new());
    for first in open_tiles(map) {
        let owner = owners.get(&first);
        let (mut waiting, mut rooms, mut tiles) = (vec![first], BTreeSet::new(), Vec::new());
        if !seen.insert(first) {
            continue;
        }
        while let Some(pos) = waiting.pop() {
            tiles.extend(map.get(pos));
            for side in SIDES
                .map(|side| pos + side)
                .into_iter()
                .filter(|&it| is_open(map, it))
            {
                match owners.get(&side) {
                    other if other == owner => waiting.extend(seen.insert(side).then_some(side)),
                    other => rooms.extend(other),
                }
            }
        }
        match owner {
            Some(room) => assert!(
                rooms.is_empty() && whole.insert(room),
                "the room at {first}\n{map}"
            ),
            None => found.push(Corridor {
                rooms: rooms.into_iter().collect(),
                tiles,
            }),
        }
    }
    found
}

/// The names of the rooms that each corridor touches, sorted.
pub fn links(map: &Map) -> Vec<Vec<String>> {
    let name = |&room: &usize| map.rooms()[room].name.clone().unwrap();
    sorted(
        corridors(map)
            .iter()
            .map(|it| sorted(it.rooms.iter().map(name))),
    )
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}
