//! A drawing at a place on the map, turned and flipped.

use glam::IVec2;

use super::behind_secrets;
use crate::{
    draft::Draft,
    drawing::Drawn,
    error::StepError,
    grid::{Bits, Tile, TileRect},
    level::Room,
};

#[derive(Clone, Copy, Default)]
pub(crate) struct Orientation {
    /// In quarters, anticlockwise.
    pub turn: usize,
    /// Left to right, before it is turned.
    pub flip: bool,
}

impl Orientation {
    pub fn all(rotate: bool, mirror: bool) -> Vec<Self> {
        let flips = &[false, true][..1 + usize::from(mirror)];
        let turns = 0..if rotate { 4 } else { 1 };
        turns
            .flat_map(|turn| flips.iter().map(move |&flip| Self { turn, flip }))
            .collect()
    }

    pub fn size_of(self, drawn: &Drawn) -> IVec2 {
        self.apply(drawn.layout.bounds().max).abs()
    }

    pub fn apply(self, offset: IVec2) -> IVec2 {
        (offset * self.mirror()).rotate(QUARTERS[self.turn])
    }

    fn undo(self, offset: IVec2) -> IVec2 {
        offset.rotate(QUARTERS[(4 - self.turn) % 4]) * self.mirror()
    }

    fn mirror(self) -> IVec2 {
        IVec2::new(if self.flip { -1 } else { 1 }, 1)
    }
}

const QUARTERS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

pub(crate) struct Stamp<'a> {
    pub drawn: &'a Drawn,
    pub orientation: Orientation,
    pub bounds: TileRect,
}

impl<'a> Stamp<'a> {
    pub fn new(drawn: &'a Drawn, orientation: Orientation, corner: IVec2) -> Self {
        let bounds = TileRect::new(corner, orientation.size_of(drawn));
        Self {
            drawn,
            orientation,
            bounds,
        }
    }

    /// Where a tile of the drawing lands.
    pub fn pos(&self, drawn: IVec2) -> IVec2 {
        // In half tiles from the middle, which stays put.
        let offset = 2 * drawn + 1 - self.drawn.layout.bounds().max;
        (self.orientation.apply(offset) + self.bounds.min + self.bounds.max - 1) / 2
    }

    /// The tile that lands at `pos`, unless that is outside.
    pub fn get(&self, pos: IVec2) -> Option<Tile> {
        let (layout, offset) = (
            &self.drawn.layout,
            2 * pos + 1 - self.bounds.min - self.bounds.max,
        );
        let cell = layout
            .numbering()
            .checked_cell((self.orientation.undo(offset) + layout.bounds().max - 1) / 2)?;
        (!self.drawn.outside.contains(cell)).then(|| layout[cell])
    }

    /// The tiles that are not outside.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        let Drawn {
            layout, outside, ..
        } = self.drawn;
        let tiles = layout
            .tiles()
            .filter(|&(drawn, _)| !outside.contains(layout.cell(drawn)));
        tiles.map(|(drawn, tile)| (self.pos(drawn), tile))
    }

    /// Makes its tiles solid, and keeps other steps off them.
    pub fn seal(&self, draft: &mut Draft) {
        for (pos, _) in self.tiles() {
            let cell = draft.cell(pos);
            draft.put(cell, Tile::Wall);
            draft.reserved.insert(cell);
            draft.sealed.insert(cell);
        }
    }

    /// Puts down its terrain and spawn points.
    pub fn put_things(&self, draft: &mut Draft) -> Result<(), StepError> {
        let layout = &self.drawn.layout;
        for drawn in layout
            .bounds()
            .positions()
            .filter(|&pos| layout.terrain_at(pos).is_some())
        {
            draft.copy_tile(draft.cell(self.pos(drawn)), layout, drawn)?;
        }
        layout
            .spawns
            .iter()
            .try_for_each(|spawn| draft.push_spawn(self.pos(spawn.pos), spawn.tag.clone()))
    }

    /// Puts all of it down, and gives its room as a vault called `name`.
    pub fn furnish(&self, name: &str, draft: &mut Draft) -> Result<Room, StepError> {
        for (pos, tile) in self.tiles() {
            draft.put(draft.cell(pos), tile);
            draft.layout.mark_terrain(draft.cell(pos), 0);
        }
        self.put_things(draft)?;
        for &(drawn, glyph) in &self.drawn.marks {
            draft.drawn_ends[usize::from(glyph == 'G')].push(self.pos(drawn));
        }
        // The outermost tiles are its wall and entrances, unless they are all that it has.
        let (layout, outline) = (&self.drawn.layout, self.drawn.outline());
        draft.nooks.extend(
            behind_secrets(layout)
                .iter()
                .map(|cell| self.pos(layout.pos(cell))),
        );
        let has_inside = !Bits::walkable(layout).without(&outline).is_empty();
        let mut room = Room::shaped(self.bounds, |_| false);
        for (drawn, tile) in layout.tiles() {
            let at = self.pos(drawn) - self.bounds.min;
            room.shape[(at.y * self.bounds.size().x + at.x) as usize] =
                tile != Tile::Wall && !(has_inside && outline.contains(layout.cell(drawn)));
        }
        room.vault = Some(name.to_owned());
        Ok(room)
    }
}
