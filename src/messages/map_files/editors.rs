//! Errors and notes about Tiled's maps and worlds, and LDtk's projects.

use std::fmt::{self, Display, Formatter};

use crate::format::map::editors::file_type::EditorFileType;
use crate::format::map::editors::ldtk::{LdtkError, LevelFieldsIgnored};
use crate::format::map::editors::tiled::{TiledError, TiledNote};
use crate::format::map::editors::world::{WorldError, WorldNote};
use crate::format::map::infinite::InfiniteMapNote;
use crate::format::map::model::ArtOnlyReason;
use crate::format::map::reader::NotAMap;
use crate::messages::names::{listed, quoted};

impl Display for NotAMap {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.0 {
            EditorFileType::SimplifiedExport => write!(
                out,
                "open the project's `.ldtk` file instead: this is LDtk's simplified export, which holds no terrain"
            ),
            _ => write!(out, "this is neither a Tiled map nor an LDtk project"),
        }
    }
}

impl Display for ArtOnlyReason {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::ImageLayer => "it is an image",
            Self::AutoLayer => "it is an auto-layer, which is only art",
            Self::UnknownLayerType => "it holds neither tiles nor objects",
        })
    }
}

impl Display for TiledError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NotOrthogonal { orientation, layers } => write!(
                out,
                "set Orientation to Orthogonal under Map > Map Properties: the map is {orientation}, and no legend can \
                 make that playable. Its layers are {}",
                listed(layers.iter().map(String::as_str))
            ),
            Self::GroupsTooDeep { limit } => write!(out, "groups are nested too deeply; the limit is {limit}"),
            Self::NotATileset => write!(out, "the map names this file as a tileset, but it isn't one"),
            Self::TooManyShapeLabels { limit } => {
                write!(out, "a tile has too many differently named collision shapes; the limit is {limit}")
            }
            Self::TooManyClassMembers => write!(out, "a class has too many members; the limit is 1,000"),
            Self::BadPoints => write!(out, "`points` must be pairs of numbers, such as \"0,0 16,8\""),
        }
    }
}

impl Display for TiledNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::MapPropertiesIgnored(names) => write!(
                out,
                "the map's own properties are ignored: {}. Put a level's settings in its legend",
                listed(names.iter().map(String::as_str))
            ),
            Self::ProjectUnreadable { file_name, cause } => {
                write!(out, "{file_name} can't be read, so the default values of its classes are ignored: {cause}")
            }
        }
    }
}

impl Display for InfiniteMapNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        // Adding zero turns a negative zero, which would print as `-0`, into a positive one.
        let origin = self.origin + 0.0;
        let rows = self.sky_rows;
        write!(out, "the map is infinite, and its tile {origin} is the level's [0, {rows}]")?;
        if rows > 0 {
            write!(out, ". Rows of sky were added above that, so a legend's `start` and `goal` count from row {rows}")?;
        }
        Ok(())
    }
}

impl Display for WorldError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoMaps => write!(out, "the world has no maps; add some under World > Add the current map"),
            Self::NoMapMatchesPattern => write!(out, "no map in the world's folder matches a pattern"),
            Self::TooManyMaps => write!(out, "the world has too many maps; the limit is 2,000"),
            Self::TooManyPatterns => write!(out, "the world has too many patterns; the limit is 32"),
            Self::BadRegex { cause } => write!(out, "bad `regexp`: {cause}"),
            Self::WrongGroupCount => {
                write!(out, "a `regexp` must have exactly two groups, for a map's column and its row")
            }
            Self::NotAMap { path } => write!(out, "can't read the map {}: it isn't a Tiled map", path.display()),
        }
    }
}

impl Display for WorldNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::AmbiguousTileNumber { number, map, full_name } => write!(
                out,
                "the maps number their tiles differently, so `tile:{number}` is taken to mean the tile that has that \
                 number in {}. The key `tile:{}` names that tile in every map",
                quoted(map),
                full_name.as_deref().unwrap_or("TILESET/ID")
            ),
            Self::LegendIgnored { map } => {
                write!(
                    out,
                    "the legend beside {} is ignored, because a world has one legend for all its maps",
                    quoted(map)
                )
            }
        }
    }
}

impl Display for LdtkError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NoLevels => "the project has no levels",
            Self::TooManyLevels => "the project has too many levels; the limit is 10,000",
            Self::NoLayers => "the project has no layers",
            Self::TooOld => "open this project in LDtk and save it again: its format is older than LDtk 0.8",
        })
    }
}

impl Display for LevelFieldsIgnored {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let names = listed(self.0.iter().map(String::as_str));
        write!(out, "the room's own fields are ignored: {names}. Put a level's settings in its legend")
    }
}
