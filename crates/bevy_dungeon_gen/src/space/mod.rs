//! Where tiles lie in the world, and who is interested in which. It knows no map.

mod grid;
mod interest;
mod owner;
mod repaint;
mod sectors;

pub use grid::{DungeonTileSize, WallRect};
pub(crate) use grid::{Grid, depth};
pub(crate) use interest::{Attention, CameraViews, Locator};
pub use interest::{DungeonStreaming, StreamAround};
pub(crate) use owner::clear_contents;
pub use owner::{DungeonContents, InDungeon};
pub(crate) use repaint::Repaint;
pub(crate) use sectors::{SECTOR, SectorSet, sector_area, sector_of, sectors_in, tile_count};
