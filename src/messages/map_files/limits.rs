//! Errors for a map that is too large.

use std::fmt::{self, Display, Formatter};

use crate::format::map::limits::MapLimit;

impl Display for MapLimit {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::ObjectsInFile => write!(
                out,
                "the file has too many objects; the limit is 200,000 in a file, and 10,000 entities in a level, coins \
                 included"
            ),
            Self::ObjectsInRooms => {
                write!(out, "the rooms have too many objects; the limit is 200,000 in all the rooms that may join")
            }
            Self::Memory => write!(
                out,
                "the map is too large once it is decompressed; the limit is 512 MiB, which is eight layers of 16 million \
                 cells"
            ),
            Self::LayerCells { width, height } => {
                write!(out, "a layer is {width} x {height} cells; the limit is 16 million cells")
            }
            Self::CoveredCells => {
                write!(out, "the map's shapes cover too large an area; the limit is 256 million cells in all")
            }
            Self::DrawnTiles => write!(out, "the map has too many tiles to draw; the limit is 4 million"),
            Self::ScannedCells => {
                write!(out, "the map's layers cover too large an area; the limit is 32 million cells in all")
            }
            Self::ExportSize { size } => {
                write!(out, "the map is {} x {} pixels; the limit for its art is 128 million pixels", size.x, size.y)
            }
            Self::PaintedPixels => write!(
                out,
                "the map's tiles and images cover too large an area; the limit is 1,000 million pixels in all"
            ),
        }
    }
}
