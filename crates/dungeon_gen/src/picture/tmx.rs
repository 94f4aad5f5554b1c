//! Maps for the Tiled editor.

use std::io::{self, BufWriter, Write};

use glam::IVec2;
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesStart, Event},
};

use super::{
    PictureError, Style,
    scene::{figures, lock_name},
};
use crate::{
    art::{Figure, Sheet, decor_indices, terrain_classes, terrain_index},
    grid::TileRect,
    level::Layout,
};

const TILE: i32 = Sheet::TILE_SIZE as i32;

/// A start tag from its name and attributes. Values are escaped.
macro_rules! tag {
    ($name:literal $(, $key:literal = $value:expr)*) => {
        BytesStart::new($name).with_attributes([$(($key, &*$value.to_string())),*])
    };
}

/// Writes a map as a TMX file that uses the image `tileset`, a path relative to that file.
/// [`write_tileset`](super::write_tileset) makes the image. `style.detail` plays no part.
///
/// | Layer | Holds |
/// |---|---|
/// | `terrain` | The autotiled walls, floor, water and doors |
/// | `cover`, if the map has any | The pictures of its [`Terrain`](crate::Terrain) |
/// | `features`, hidden | Rectangles of type `room` (with its name and tags), `door`, `lock` and `optional lock` (named `a` to `f`) |
/// | `route`, if asked for | A line from start to goal |
/// | `markers` | Tile objects of type `spawn` and `solid` (named by tag), `key` (`a` to `f`), `secret`, `start` and `goal` |
///
/// # Errors
///
/// If `out` fails, or a tag, a name or `tileset` holds a character that XML cannot.
pub fn write_tmx(
    out: impl Write,
    layout: &Layout,
    seed: u64,
    style: Style,
    tileset: &str,
) -> Result<(), PictureError> {
    let layout = &*layout.at_zero();
    let tags = layout.spawns().iter().map(|spawn| &*spawn.tag);
    let vaults = layout
        .rooms()
        .iter()
        .flat_map(|room| room.vault.iter().chain(&room.name).chain(&room.tags));
    let vaults = vaults.map(String::as_str);
    if let Some(text) = tags
        .chain(vaults)
        .chain([tileset])
        .chain(layout.terrains().iter().map(|kind| &*kind.name))
        .find(|text| !text.chars().all(is_xml))
    {
        return Err(PictureError::ControlCharacter(text.to_owned()));
    }
    let route = style.route.then(|| layout.route()).flatten();
    let objects = features(layout).count() + figures(layout).count() + route.iter().len();

    let xml = Writer::new_with_indent(BufWriter::new(out), ' ', 1);
    let mut tmx = Tmx {
        xml,
        layout,
        ids: 0,
    };
    tmx.xml
        .write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let map = tag!(
        "map",
        "version" = "1.8",
        "orientation" = "orthogonal",
        "renderorder" = "right-down",
        "width" = layout.size().x,
        "height" = layout.size().y,
        "tilewidth" = TILE,
        "tileheight" = TILE,
        "infinite" = 0,
        "nextlayerid" = 6,
        "nextobjectid" = objects + 1
    );
    tmx.nest(map, |tmx| {
        tmx.terrain_kinds()?;
        tmx.tileset(style, tileset)?;
        tmx.layer(1, "terrain", |pos| gid(terrain_index(layout, pos, seed)))?;
        if !layout.terrains().is_empty() {
            tmx.layer(5, "cover", |pos| {
                decor_indices(layout, pos)[0].map_or(0, gid)
            })?;
        }
        tmx.features()?;
        route.map_or(Ok(()), |route| tmx.route(&route))?;
        tmx.markers()
    })?;
    let out = tmx.xml.get_mut();
    writeln!(out)?;
    Ok(out.flush()?)
}

fn is_xml(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Rooms and doors, each with its type, name and tags.
fn features(layout: &Layout) -> impl Iterator<Item = (TileRect, &str, &str, &[String])> {
    let rooms = layout.rooms().iter();
    let rooms = rooms.map(|room| {
        let name = room.name.as_deref().or(room.vault.as_deref());
        (room.bounds, "room", name.unwrap_or(""), &room.tags[..])
    });
    rooms.chain(layout.doors().map(|door| {
        let tile = TileRect::tile(door.pos);
        layout
            .lock_at(door.pos)
            .map_or((tile, "door", "", &[][..]), |lock| {
                (
                    tile,
                    if layout.locks()[lock].optional {
                        "optional lock"
                    } else {
                        "lock"
                    },
                    lock_name(lock),
                    &[],
                )
            })
    }))
}

/// The property without which Godot's importer makes a solid body of an object.
fn not_solid() -> BytesStart<'static> {
    tag!("property", "name" = "godot_node_type", "value" = "area")
}

/// Tiled's number for a tile of the first tileset.
fn gid(index: impl Into<usize>) -> usize {
    index.into() + 1
}

struct Tmx<'a, W> {
    xml: Writer<W>,
    layout: &'a Layout,
    /// The number of objects so far.
    ids: usize,
}

impl<W: Write> Tmx<'_, W> {
    fn nest(
        &mut self,
        tag: BytesStart,
        inside: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.xml.write_event(Event::Start(tag.borrow()))?;
        inside(self)?;
        self.xml.write_event(Event::End(tag.to_end()))
    }

    fn leaf(&mut self, tag: BytesStart) -> io::Result<()> {
        self.xml.write_event(Event::Empty(tag))
    }

    /// The tag of a new object whose origin is the bottom left corner of the tile `corner`.
    fn object(&mut self, kind: &str, name: &str, corner: IVec2) -> BytesStart<'static> {
        self.ids += 1;
        let (x, y) = (
            corner.x * TILE,
            (self.layout.size().y as i32 - corner.y) * TILE,
        );
        tag!(
            "object",
            "id" = self.ids,
            "name" = name,
            "type" = kind,
            "x" = x,
            "y" = y
        )
    }

    /// Kinds that look alike are told apart by a property of the map for each, which lists its tiles.
    fn terrain_kinds(&mut self) -> io::Result<()> {
        let (layout, mut lists) = (
            self.layout,
            vec![String::new(); self.layout.terrains().len()],
        );
        if lists.is_empty() {
            return Ok(());
        }
        for pos in layout.bounds().positions() {
            if let Some(number) = layout.terrain_number_at(pos) {
                lists[number] += &format!("{},{} ", pos.x, layout.size().y as i32 - 1 - pos.y);
            }
        }
        self.nest(BytesStart::new("properties"), |tmx| {
            layout
                .terrains()
                .iter()
                .zip(lists)
                .try_for_each(|(kind, list)| {
                    tmx.leaf(tag!(
                        "property",
                        "name" = format!("terrain {}", kind.name),
                        "value" = list.trim_end()
                    ))
                })
        })
    }

    fn tileset(&mut self, style: Style, image: &str) -> io::Result<()> {
        let tileset = tag!(
            "tileset",
            "firstgid" = gid(0u8),
            "name" = style.theme,
            "tilewidth" = TILE,
            "tileheight" = TILE,
            "tilecount" = Sheet::PICTURES,
            "columns" = Sheet::COLUMNS
        );
        let image = tag!(
            "image",
            "source" = image,
            "width" = Sheet::SIZE,
            "height" = super::still::TILESET_SIZE.y
        );
        self.nest(tileset, |tmx| {
            tmx.leaf(image)?;
            // With these classes, a map that is edited in Tiled can be read as a room.
            terrain_classes()
                .try_for_each(|(index, class)| tmx.leaf(tag!("tile", "id" = index, "type" = class)))
        })
    }

    /// `gid_at` gives 0 for no tile.
    fn layer(&mut self, id: u32, name: &str, gid_at: impl Fn(IVec2) -> usize) -> io::Result<()> {
        let size = self.layout.size().as_ivec2();
        let cells: Vec<String> = (0..=Sheet::PICTURES).map(|gid| format!("{gid},")).collect();
        let rows = |tmx: &mut Self| {
            for y in (0..size.y).rev() {
                let row: String = (0..size.x)
                    .map(|x| &*cells[gid_at(IVec2::new(x, y))])
                    .collect();
                let row = if y == 0 {
                    row.trim_end_matches(',')
                } else {
                    &row
                };
                write!(tmx.xml.get_mut(), "\n{row}")?;
            }
            Ok(())
        };
        let layer = tag!(
            "layer",
            "id" = id,
            "name" = name,
            "width" = size.x,
            "height" = size.y
        );
        self.nest(layer, |tmx| {
            tmx.nest(tag!("data", "encoding" = "csv"), rows)
        })
    }

    fn features(&mut self) -> io::Result<()> {
        self.nest(
            tag!("objectgroup", "id" = 2, "name" = "features", "visible" = 0),
            |tmx| {
                features(tmx.layout).try_for_each(|(rect, kind, name, tags)| {
                    // A rectangle hangs from its top left corner.
                    let object = tmx.object(kind, name, rect.min.with_y(rect.max.y));
                    tmx.area(with_size(object, rect.size()), tags)
                })
            },
        )
    }

    fn area(&mut self, object: BytesStart, tags: &[String]) -> io::Result<()> {
        self.nest(object, |tmx| {
            tmx.nest(BytesStart::new("properties"), |tmx| {
                tmx.leaf(not_solid())?;
                if tags.is_empty() {
                    return Ok(());
                }
                tmx.leaf(tag!("property", "name" = "tags", "value" = tags.join(",")))
            })
        })
    }

    fn route(&mut self, route: &[IVec2]) -> io::Result<()> {
        let point =
            |pos: &IVec2| format!("{},{}", pos.x * TILE + TILE / 2, -pos.y * TILE - TILE / 2);
        let points = route.iter().map(point).collect::<Vec<_>>().join(" ");
        self.nest(
            tag!(
                "objectgroup",
                "id" = 3,
                "name" = "route",
                "color" = "#e2413f"
            ),
            |tmx| {
                let object = tmx.object("route", "", IVec2::ZERO);
                tmx.nest(object, |tmx| {
                    tmx.nest(BytesStart::new("properties"), |tmx| tmx.leaf(not_solid()))?;
                    tmx.leaf(tag!("polyline", "points" = points))
                })
            },
        )
    }

    fn markers(&mut self) -> io::Result<()> {
        self.nest(tag!("objectgroup", "id" = 4, "name" = "markers"), |tmx| {
            figures(tmx.layout).try_for_each(|(pos, figure, name)| {
                let kind = match figure {
                    Figure::Start | Figure::Goal | Figure::Secret => name,
                    Figure::Key(_) => "key",
                    _ if tmx.layout.solid_at(pos).is_some() => "solid",
                    _ => "spawn",
                };
                let mut object = tmx.object(kind, name, pos);
                let picture = decor_indices(tmx.layout, pos)[1].unwrap_or(figure.index().into());
                object.push_attribute(("gid", &*gid(picture).to_string()));
                tmx.leaf(with_size(object, IVec2::ONE))
            })
        })
    }
}

fn with_size(object: BytesStart, tiles: IVec2) -> BytesStart {
    let [width, height] = (tiles * TILE).to_array().map(|side| side.to_string());
    object.with_attributes([("width", &*width), ("height", &*height)])
}
