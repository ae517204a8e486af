//! Turns the art that a map describes into pictures that can be shown.
//!
//! 1. `draw_map` opens the map's images and cuts out its tiles. The result is a [`MapDrawing`], in the editor's pixels.
//! 2. For `render --art`, `export` paints that drawing on one image.
//! 3. For play, `convert` scales the drawing to the level's pixels, and `fit` matches it to the level: it gives
//!    entities their tiles, decides which layers are in front of the player, and finds the terrain that the art doesn't
//!    show.

mod convert;
mod coverage;
mod draw_map;
mod drawing;
mod entity_tile;
mod export;
mod fit;
mod image_cache;
mod unpainted;

use std::path::PathBuf;

use super::level::provenance::Provenance;
use super::model::{EditorMap, JoinedRoom};
use crate::format::Files;
use crate::format::image::ImageError;
use crate::rules::{Art, Detail, LevelSpec, Message, Problem};
use draw_map::{LdtkEntities, draw_map};
pub use drawing::MapDrawing;
use image_cache::ImageCache;

/// A note about a part of a map's art that isn't drawn.
pub enum ArtNote {
    /// An image can't be read.
    ImageLeftOut { path: PathBuf, cause: ImageError },
    /// A Tiled layer uses tiles that lie outside their tileset's image, or whose tileset has no image.
    TilesNotInImage { layer: String },
    /// An LDtk layer's tileset has no image file.
    TilesetHasNoImage { layer: String },
    /// Any other fault, after which none of the art is drawn.
    AllLeftOut { cause: Message },
}

impl Detail for ArtNote {}

/// Opens the images of `map`, and returns what its editor would export as a picture. That leaves out LDtk's entities.
pub fn drawing_for_export(map: &EditorMap, files: &mut Files) -> Result<MapDrawing, Problem> {
    draw_map(map, LdtkEntities::Omit, &mut ImageCache::default(), files)
}

/// Opens the images of `map`, and returns all its art as the editor shows it, with every tile in its own layer.
pub fn art_as_drawn(map: &EditorMap, files: &mut Files) -> Art {
    art_of_each_room(map, files, |drawing, room| {
        Ok(convert::convert_drawing(drawing, room.map_or(map, |room| &room.map)))
    })
}

/// Opens the images of the map that the level `spec` was made from, and returns the art to show while it is played.
///
/// `provenance` holds that map, and says which of its pieces became terrain and entities.
pub fn art_for_level(spec: &LevelSpec, provenance: &Provenance, files: &mut Files) -> Art {
    art_of_each_room(provenance.map, files, |drawing, room| fit::fit_to_level(drawing, spec, provenance, room))
}

/// Draws each room of `map`, calls `make_art` on each drawing, and combines the results.
///
/// A map that wasn't joined from rooms is drawn whole, and `make_art` is given `None` for the room. If a room's art has
/// a fault, that room gets no art, and the result has a note.
fn art_of_each_room(
    map: &EditorMap,
    files: &mut Files,
    make_art: impl Fn(&MapDrawing, Option<&JoinedRoom>) -> Result<Art, Problem>,
) -> Art {
    let mut images = ImageCache::default();
    let mut art_of = |room_map: &EditorMap, room: Option<&JoinedRoom>| {
        let drawing = draw_map(room_map, LdtkEntities::Draw, &mut images, files);
        drawing.and_then(|drawing| make_art(&drawing, room)).unwrap_or_else(|problem| Art {
            notes: vec![ArtNote::AllLeftOut { cause: problem.cause }.into()],
            ..Art::default()
        })
    };
    if map.rooms.is_empty() {
        return art_of(map, None);
    }
    let rooms = map.rooms.iter().map(|room| (room.area(), art_of(&room.map, Some(room))));
    Art::from_rooms(rooms, map.terrain.size())
}
