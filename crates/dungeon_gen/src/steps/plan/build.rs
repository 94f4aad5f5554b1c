//! Turning an arrangement into tiles.

use glam::IVec2;

use super::{
    RoomShape, Way,
    arrange::Spot,
    links::links_between,
    search::{Chosen, Design},
    template::Look,
};
use crate::{
    draft::{Draft, Planned},
    error::StepError,
    grid::{Bits, SIDES, Tile, TileRect},
    level::{Layout, Room},
    rng::Rng,
    search::{Nearby, body_reach},
    steps::common::{KEY_DISTANCE, Shape, Stamp},
};

struct Builder<'a> {
    design: &'a Design<'a>,
    draft: &'a mut Draft,
    /// The first tile of the first square.
    origin: IVec2,
    width: i32,
}

/// Where a link meets a room.
#[derive(Clone, Copy)]
struct Doorway {
    room: usize,
    door: TileRect,
    inwards: IVec2,
    /// What leads from the door to the side of the room's squares.
    passage: [TileRect; 2],
}

pub(super) fn build(design: &Design, draft: &mut Draft, rng: &mut Rng) -> Result<(), StepError> {
    let (width, extent) = (draft.brief.width, design.arrangement.extent());
    let spare = draft.bounds().max - extent.size() * (width + 1) - 1;
    let origin = 1 + spare / 2 - extent.min * (width + 1);
    draft.tunnel_width = width;
    let mut builder = Builder {
        design,
        draft,
        origin,
        width,
    };
    let doorways: Vec<_> = (0..design.graph.ways.len())
        .map(|link| builder.doorways(link))
        .collect();
    for (room, around) in design.graph.net.around.iter().enumerate() {
        let own = around
            .iter()
            .flat_map(|it| doorways[it.1])
            .filter(|it| it.room == room);
        builder.room(room, own, rng)?;
    }
    for (link, &ends) in doorways.iter().enumerate() {
        builder.link(link, ends);
    }
    for &(link, room) in &design.walkthrough.keys {
        builder.lock(link, doorways[link], room)?;
    }
    builder.vouch(&doorways);
    Ok(())
}

impl Builder<'_> {
    fn tiles(&self, squares: TileRect) -> TileRect {
        let pitch = self.width + 1;
        TileRect::new(
            self.origin + squares.min * pitch,
            squares.size() * pitch - 1,
        )
    }

    fn spot(&self, room: usize) -> &Spot {
        &self.design.arrangement.spots[room]
    }

    fn look(&self, room: usize) -> Option<&Look> {
        Some(&self.design.rooms[room].template?.looks[self.spot(room).body.look])
    }

    /// The box of a room that is not drawn.
    fn ground(&self, room: usize) -> TileRect {
        let all = self.tiles(self.spot(room).rect);
        TileRect::new(
            all.min,
            all.size()
                .min(IVec2::splat(self.design.rooms[room].longest)),
        )
    }

    /// The end that the player comes to first, and the other.
    fn doorways(&self, link: usize) -> [Doorway; 2] {
        let (route, [a, b]) = (
            &self.design.arrangement.routes[link],
            self.design.graph.net.links[link],
        );
        let last = route.len() - 1;
        let mut ends = [
            self.doorway(a, route[0], route[1]),
            self.doorway(b, route[last], route[last - 1]),
        ];
        ends.sort_by_cached_key(|end| self.design.walkthrough.order[end.room]);
        ends
    }

    fn doorway(&self, room: usize, inside: IVec2, outside: IVec2) -> Doorway {
        let (out, rect) = (outside - inside, self.spot(room).rect);
        let square = (inside - rect.min).dot(IVec2::ONE - out.abs());
        let mut lanes = self.look(room).into_iter().flat_map(|look| &look.lanes);
        let (door, passage) = match lanes
            .find(|lane| (SIDES[lane.side], lane.square) == (out, square))
        {
            Some(lane) => {
                let corner = self.tiles(rect).min;
                (
                    lane.door.moved(corner),
                    lane.passage.map(|part| part.moved(corner)),
                )
            }
            None => {
                let both = self.tiles(TileRect::tile(inside).union(TileRect::tile(outside)));
                let (ground, lane) = (self.ground(room), both.union(both.moved(-out * self.width)));
                let beyond = ground.moved(out * ground.size());
                (
                    lane.intersect(beyond).intersect(ground.moved(out)),
                    [lane.intersect(beyond).intersect(self.tiles(rect)); 2],
                )
            }
        };
        Doorway {
            room,
            door,
            inwards: -out,
            passage,
        }
    }

    fn room(
        &mut self,
        index: usize,
        doorways: impl Iterator<Item = Doorway>,
        rng: &mut Rng,
    ) -> Result<(), StepError> {
        let Chosen {
            wording, template, ..
        } = self.design.rooms[index];
        let mut room = if let Some((template, look)) = template.zip(self.look(index)) {
            let corner = self.tiles(self.spot(index).rect).min + look.corner;
            let stamp = Stamp::new(&template.drawn, look.orientation, corner);
            stamp.seal(self.draft);
            stamp.furnish(&template.vault.name, self.draft)?
        } else {
            let room = outline(wording.shape, self.ground(index), doorways, self.width, rng);
            if room.shape.is_empty() {
                self.draft.fill(room.bounds, Tile::Floor);
            } else {
                room.positions()
                    .for_each(|pos| self.draft.put(self.draft.cell(pos), Tile::Floor));
            }
            room
        };
        (room.name, room.tags) = (Some(wording.name.clone()), wording.tags.clone());
        self.draft.layout.rooms.push(room);
        self.draft.end_frame();
        Ok(())
    }

    fn link(&mut self, link: usize, [near, far]: [Doorway; 2]) {
        let route = &self.design.arrangement.routes[link];
        for (place, pair) in route.windows(2).enumerate() {
            let both = self.tiles(TileRect::tile(pair[0]).union(TileRect::tile(pair[1])));
            let onward = both.intersect(both.moved((pair[1] - pair[0]) * self.width));
            let line = onward.intersect(both.moved((pair[0] - pair[1]) * self.width));
            self.draft.fill(
                if place + 2 == route.len() {
                    line
                } else {
                    onward
                },
                Tile::Floor,
            );
        }
        for part in [near, far]
            .iter()
            .flat_map(|end| [end.door, end.passage[0], end.passage[1]])
        {
            self.draft.fill(part, Tile::Floor);
        }
        let net = &self.design.graph.net;
        let (first, second) = match self.design.graph.ways[link].0 {
            Way::Open => (Tile::Floor, Tile::Floor),
            // A way round leads to the other end, too.
            Way::Secret if net.has_way_round(link) => (Tile::Secret, Tile::Secret),
            Way::Secret => (Tile::Secret, Tile::Floor),
            Way::Door | Way::Locked { .. } => (Tile::Door, Tile::Door),
        };
        if near.door.grow(1).intersect(far.door).is_empty() {
            self.draft.fill(far.door, second);
        }
        self.draft.fill(near.door, first);
        self.draft.end_frame();
    }

    /// The gate goes where the player meets it, unless only the other end is far enough from the key.
    fn lock(&mut self, link: usize, ends: [Doorway; 2], key_room: usize) -> Result<(), StepError> {
        let draft = &mut *self.draft;
        let (room, vacant, mut nearby) = (
            &draft.rooms[key_room],
            draft.vacant_floor(),
            Nearby::new(draft),
        );
        let mut best = |gate: TileRect| {
            let mut near = Vec::new();
            for door in gate.positions() {
                near.extend(nearby.within(draft, draft.cell(door), KEY_DISTANCE - 1, None));
            }
            let tiles = room
                .positions()
                .filter(|&pos| vacant.contains(draft.cell(pos)));
            let worth = |&pos: &IVec2| match near.contains(&(draft.cell(pos) as u32)) {
                true => (false, pos.distance_squared(gate.center())),
                false => (true, -pos.distance_squared(room.bounds.center())),
            };
            tiles
                .max_by_key(worth)
                .map(|key| (worth(&key).0, key, gate))
        };
        let doors = ends
            .iter()
            .rev()
            .filter(|end| draft.get(end.door.min) == Some(Tile::Door));
        let Some((_, key, gate)) = doors.filter_map(|end| best(end.door)).max_by_key(|it| it.0)
        else {
            let title = self.design.graph.ways[link].1.title();
            let advice = format!(
                "there is no floor left for the key of the lock {title}; make its room larger"
            );
            return Err(draft.bad_luck(StepError::new("rooms", advice)));
        };
        draft.push_lock(key, gate.positions().collect(), true);
        Ok(())
    }

    /// Keeps later steps from spoiling the plan, and holds the finished map to it.
    fn vouch(self, doorways: &[[Doorway; 2]]) {
        let draft = self.draft;
        let frames = doorways
            .iter()
            .flatten()
            .map(|Doorway { door, inwards, .. }| {
                door.moved(inwards.perp())
                    .union(door.moved(-inwards.perp()))
            });
        let mut fixed: Vec<_> = frames
            .flat_map(|frame| draft.spans(frame))
            .flatten()
            .map(|cell| (cell, draft[cell]))
            .collect();
        fixed.retain(|(_, tile)| tile.blocks_movement());
        fixed
            .iter()
            .for_each(|&(cell, _)| _ = draft.reserved.insert(cell));
        draft.planned = Some(Planned {
            tiles: Bits::walkable(draft).dilated(),
            entrance: self.design.graph.start,
        });
        let (rooms, mut links) = (draft.rooms.clone(), self.design.graph.net.links.clone());
        links.iter_mut().for_each(|link| link.sort_unstable());
        links.sort_unstable();
        let what = "exactly the links of its plan";
        draft.promises.kept(what, move |draft| {
            fixed.iter().all(|&(cell, tile)| draft[cell] == tile)
                && links_between(draft, &rooms).as_ref() == Some(&links)
        });
    }
}

/// A room of `shape` in `bounds`, in which a body of `width` gets from every doorway to every tile.
fn outline(
    shape: RoomShape,
    bounds: TileRect,
    doorways: impl Iterator<Item = Doorway>,
    width: i32,
    rng: &mut Rng,
) -> Room {
    let size = bounds.size();
    let shape = match shape {
        RoomShape::Any => [RoomShape::Cross, RoomShape::Oval]
            .get(rng.below(4))
            .copied()
            .unwrap_or_default(),
        shape => shape,
    };
    let rows = match shape {
        _ if size.min_element() < 4 + width => return Room::new(bounds),
        RoomShape::Rectangle | RoomShape::Any => return Room::new(bounds),
        RoomShape::Cross => Shape::plus(size, rng),
        RoomShape::Oval => Shape::oval(size, || 0),
        RoomShape::Cavern => Shape::blob(size, rng),
    };
    let mut room = Layout::solid(size.as_uvec2());
    let dig = |room: &mut Layout, rect: TileRect| {
        room.spans(rect.intersect(room.bounds()))
            .for_each(|row| room.grid[row].fill(Tile::Floor))
    };
    let heart = TileRect::new((size - width + 1) / 2, IVec2::splat(width));
    // The arms keep the room as large as its box.
    let arms = IVec2::AXES.map(|axis| heart.moved(-size * axis).union(heart.moved(size * axis)));
    rows.rows(IVec2::ZERO)
        .chain(arms)
        .for_each(|row| dig(&mut room, row));
    let mut ground = Bits::walkable(&room);
    if width > 1 {
        ground = body_reach(&room, &ground, width, heart.min);
        ground.unpack(&mut room.grid);
    }
    for Doorway { door, inwards, .. } in doorways {
        let first = door.moved(inwards - bounds.min);
        let squares = (0..size.max_element()).map(|n| {
            first
                .moved(inwards * n)
                .union(first.moved(inwards * (n + width - 1)))
        });
        let is_new = |square: &TileRect| {
            !square
                .positions()
                .all(|pos| room.bounds().contains(pos) && ground.contains(room.cell(pos)))
        };
        let lane = squares.take_while(is_new).reduce(TileRect::union);
        dig(&mut room, lane.unwrap_or_default());
    }
    for _ in 0..if shape == RoomShape::Cavern {
        size.element_product() / 14
    } else {
        0
    } {
        let boulder = TileRect::new(
            rng.position(room.bounds()),
            IVec2::new(rng.between(1, 2), rng.between(1, 2)),
        );
        if !boulder.contains(size / 2)
            && boulder
                .grow(width)
                .positions()
                .all(|pos| room.is_walkable(pos))
        {
            room.spans(boulder)
                .for_each(|row| room.grid[row].fill(Tile::Wall));
        }
    }
    Room::shaped(bounds, |pos| room.is_walkable(pos - bounds.min))
}
