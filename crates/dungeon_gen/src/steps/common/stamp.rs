//! A drawing at a place on the map, turned and flipped.

use glam::IVec2;

use super::{Vault, behind_secrets};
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

    fn apply(self, offset: IVec2) -> IVec2 {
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
    pub vault: &'a Vault,
    pub drawn: &'a Drawn,
    pub orientation: Orientation,
    pub bounds: TileRect,
}

impl<'a> Stamp<'a> {
    pub fn new(
        vault: &'a Vault,
        drawn: &'a Drawn,
        orientation: Orientation,
        corner: IVec2,
    ) -> Self {
        let bounds = TileRect::new(corner, orientation.size_of(drawn));
        Self {
            vault,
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

    /// Puts down its tiles and markers, and gives its room.
    pub fn furnish(&self, draft: &mut Draft) -> Result<Room, StepError> {
        self.tiles()
            .for_each(|(pos, tile)| draft.put(draft.cell(pos), tile));
        for &(drawn, glyph) in &self.drawn.marks {
            match self.vault.markers.get(&glyph) {
                Some(tag) => draft.push_spawn(self.pos(drawn), tag.clone())?,
                None => draft.drawn_ends[usize::from(glyph == 'G')].push(self.pos(drawn)),
            }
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
        room.vault = Some(self.vault.name.clone());
        Ok(room)
    }
}
