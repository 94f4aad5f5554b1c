//! The pictures that lie on one tile, from the bottom up.

use bevy::prelude::*;
use dungeon_gen::{
    Layout, Passage, Tile,
    art::{LOCK_COLORS, Sheet, decor_indices, has_decor, terrain_index},
};

use super::{
    Art,
    autotile::{Autotile, Picture},
    cutting::MAX_SPAN,
    pages::Slice,
};
use crate::render::tileset::{Neighbours, Subject};

#[derive(Clone, Copy)]
pub(in crate::render) struct Layer {
    pub slice: Slice,
    /// The tile that it belongs to, and whose light it has.
    pub owner: IVec2,
    /// Whether figures pass behind it.
    pub is_raised: bool,
    pub dye: Option<[u8; 3]>,
}

impl Art {
    /// A picture that covers the same pixels as any stack at `pos`. A user's art has none, since it may have gaps.
    #[inline]
    pub fn stand_in(&self, pos: IVec2) -> Option<Layer> {
        self.own.is_empty().then(|| Layer {
            slice: self.borrowed(0),
            owner: pos,
            is_raised: false,
            dye: None,
        })
    }

    /// Fills `layers` for `pos`, which may be off the map.
    #[inline]
    pub fn stack(&self, layout: &Layout, pos: IVec2, seed: u64, layers: &mut Vec<Layer>) {
        layers.clear();
        let mut stack = Stack {
            art: self,
            layout,
            seed,
            pos,
            layers,
        };
        match layout.get(pos) {
            Some(_) if self.own.is_empty() => stack.add_theme(),
            Some(_) => stack.add_own(),
            None => {}
        }
        for &offset in &self.overhangs {
            stack.add_overhang(pos - offset);
        }
    }
}

struct Stack<'a> {
    art: &'a Art,
    layout: &'a Layout,
    seed: u64,
    pos: IVec2,
    layers: &'a mut Vec<Layer>,
}

impl<'a> Stack<'a> {
    fn push(&mut self, slice: Slice) {
        if slice.hides {
            self.layers.clear();
        }
        self.layers.push(Layer {
            slice,
            owner: self.pos,
            is_raised: false,
            dye: None,
        });
    }

    fn push_built_in(&mut self, index: Option<u16>) {
        index
            .into_iter()
            .for_each(|index| self.push(self.art.borrowed(index)));
    }

    fn add_theme(&mut self) {
        self.push_built_in(Some(terrain_index(self.layout, self.pos, self.seed).into()));
        decor_indices(self.layout, self.pos)
            .into_iter()
            .for_each(|index| self.push_built_in(index));
    }

    fn add_own(&mut self) {
        let (art, layout, pos) = (self.art, self.layout, self.pos);
        let (tile, [terrain, own, solid]) = (self.seen(pos), self.standing(pos));
        let (built_in, [spread, furniture]) = (
            || Sheet::without_floor(terrain_index(layout, pos, self.seed)),
            decor_indices(layout, pos),
        );
        // The theme's first picture is plain floor.
        let floor = art.of_tile(Tile::Floor).is_none().then(|| {
            if layout.is_walkable(pos) && tile == Tile::Floor {
                built_in()
            } else {
                0
            }
        });
        let borrowed = (tile != Tile::Floor && own.is_none()).then(built_in);

        self.push_built_in(floor);
        self.add(art.of_tile(Tile::Floor), pos);
        self.add_corners(|subject| *subject == Subject::Tile(Tile::Floor));
        self.add_corners(|subject| matches!(subject, Subject::Terrain(_)));
        self.add(terrain, pos);
        self.push_built_in(spread.filter(|_| terrain.is_none()));
        self.add_corners(|subject| *subject == Subject::Tile(Tile::Water));
        self.add_corners(|subject| *subject == Subject::Tile(Tile::Wall));
        self.add(own, pos);
        self.push_built_in(borrowed);
        self.add(solid, pos);
        self.push_built_in(furniture.filter(|_| solid.is_none()));
    }

    fn add_overhang(&mut self, owner: IVec2) {
        if self.layout.get(owner).is_some() {
            self.standing(owner)
                .into_iter()
                .for_each(|own| self.add(own, owner));
        }
    }

    fn add_corners(&mut self, is_due: impl Fn(&Subject) -> bool) {
        for own in self
            .art
            .own
            .iter()
            .filter(|own| own.neighbours == Neighbours::Corners && is_due(&own.subject))
        {
            // Floor lies under everything.
            let is_floor = own.subject == Subject::Tile(Tile::Floor);
            let quarters = own.quarters(self.pos, self.seed, |pos| is_floor || self.has(own, pos));
            quarters
                .into_iter()
                .flatten()
                .for_each(|slice| self.push(slice));
        }
    }

    /// Adds the part that `own`, standing at `owner`, has on this tile.
    fn add(&mut self, own: Option<&'a Autotile>, owner: IVec2) {
        let offset = self.pos - owner;
        let Some((slice, picture)) = own
            .and_then(|own| self.picture(own, owner))
            .and_then(|it| Some((it.part(offset)?, it)))
        else {
            return;
        };
        let is_gate = own.is_some_and(|own| {
            matches!(
                own.subject,
                Subject::Tile(Tile::Locked) | Subject::Door(Tile::Locked, ..)
            )
        });
        let dye = is_gate
            .then(|| self.layout.lock_at(owner))
            .flatten()
            .map(|lock| LOCK_COLORS[lock]);
        let is_raised = offset.y >= picture.height;
        if slice.hides && offset == IVec2::ZERO {
            self.layers.clear();
        }
        self.layers.push(Layer {
            slice,
            owner,
            is_raised,
            dye,
        });
    }

    /// `None` for all but the first tile of a wide door.
    fn picture(&self, own: &'a Autotile, pos: IVec2) -> Option<&'a Picture> {
        if let Subject::Door(_, passage, 2..) = own.subject
            && self.doors_beside(pos, -across(passage)) > 0
        {
            return None;
        }
        let joins_doors = own.subject == Subject::Tile(Tile::Wall);
        own.picture(self.layout, pos, self.seed, |pos| {
            self.has(own, pos) || joins_doors && self.seen(pos).is_door()
        })
    }

    /// The tile at `pos`; or floor, if what is there has art of its own.
    fn seen(&self, pos: IVec2) -> Tile {
        let is_covered = self
            .layout
            .terrain_at(pos)
            .is_some_and(|kind| self.art.of_terrain(kind).is_some() || has_decor(kind));
        match self.layout.get(pos).unwrap_or_default().as_seen() {
            tile if tile == Tile::Solid || is_covered => Tile::Floor,
            tile => tile,
        }
    }

    fn has(&self, own: &Autotile, pos: IVec2) -> bool {
        let is_own = |other: Option<&Autotile>| other.is_some_and(|other| std::ptr::eq(own, other));
        let terrain = self.layout.terrain_at(pos);
        match own.subject {
            Subject::Tile(Tile::Water) if terrain.is_some_and(|kind| kind.matches("bridge")) => {
                true
            }
            Subject::Tile(tile) | Subject::Door(tile, ..) => self.seen(pos) == tile,
            _ => {
                is_own(terrain.and_then(|kind| self.art.of_terrain(kind)))
                    || is_own(self.solid(pos))
            }
        }
    }

    /// The user's art for the terrain at `pos`, for its tile unless that is floor, and for its furniture.
    fn standing(&self, pos: IVec2) -> [Option<&'a Autotile>; 3] {
        let (art, tile) = (self.art, self.seen(pos));
        let door = self.layout.door(pos).and_then(|door| {
            let of_width =
                |width| art.of(|subject| *subject == Subject::Door(tile, door.passage, width));
            let side = across(door.passage);
            of_width(1 + self.doors_beside(pos, side) + self.doors_beside(pos, -side))
                .or_else(|| of_width(1))
        });
        let own = door
            .or_else(|| art.of_tile(tile))
            .filter(|_| tile != Tile::Floor);
        [
            self.layout
                .terrain_at(pos)
                .and_then(|kind| art.of_terrain(kind)),
            own,
            self.solid(pos),
        ]
    }

    fn solid(&self, pos: IVec2) -> Option<&'a Autotile> {
        let tag = &self.layout.spawns()[self.layout.solid_at(pos)?].tag;
        let own = self
            .art
            .of(|subject| matches!(subject, Subject::Solid(other) if other == tag));
        own.or_else(|| self.art.of_tile(Tile::Solid))
    }

    fn doors_beside(&self, pos: IVec2, side: IVec2) -> u32 {
        let is_alike = |&n: &i32| self.layout.get(pos + side * n) == self.layout.get(pos);
        (1..=MAX_SPAN as i32).take_while(is_alike).count() as u32
    }
}

/// Along the wall that holds a door.
fn across(passage: Passage) -> IVec2 {
    match passage {
        Passage::NorthSouth => IVec2::X,
        Passage::EastWest => IVec2::Y,
    }
}
