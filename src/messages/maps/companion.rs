//! What the files that lie beside levels are called.

use std::fmt;

use crate::format::CompanionFile;

impl fmt::Display for CompanionFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Legend => "a legend",
            Self::Tileset => "a tileset",
            Self::Template => "a template",
            Self::LdtkRoom => "a level file of an LDtk project",
            Self::TiledProject => "a project or session file of Tiled's",
            Self::Image => "an image",
            Self::Replay => "a replay",
        })
    }
}
