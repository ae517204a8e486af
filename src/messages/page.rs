//! The errors and notes of an export, and those of the editor's page.

use std::fmt::{self, Display, Formatter};

use super::phrases::list;
use crate::format::errors::TiledExportError;
#[cfg(has_editor)]
use crate::page::editor::{
    ImportError, LinkError, MAX_IMPORT_BYTES, MAX_IMPORT_FILES, MAX_LINK_LENGTH, MAX_LINKED_BYTES,
};
use crate::page::export::{ExportError, ExportNote};

impl Display for ExportError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::UnknownExtension => write!(out, "a page must end in `.html`, and a Tiled map in `.tmx`"),
            Self::EditorIsNotHtml => write!(out, "the editor's page must end in `.html`"),
            Self::MapOfGame => write!(out, "name one text level: a Tiled map can't hold a whole game"),
            Self::MissingArt(note) => write!(out, "the page would lack some of its art: {note}"),
        }
    }
}

impl Display for ExportNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::GameHasNoId { game_file, id } => write!(
                out,
                "add `id = \"{id}\"` to {}; it has no `id`, so changing its `name` would hide players' progress",
                game_file.display()
            ),
            Self::OutsideFile(path) => write!(
                out,
                "{} is outside the game's folder, and the parts of it that the game uses go into the page",
                path.display()
            ),
            Self::Unwinnable { level_key, reason } => write!(out, "`{level_key}` can't be won: {reason}"),
            Self::MapWritten(paths) => {
                write!(
                    out,
                    "wrote {}; keep them together",
                    list(paths.iter().map(|path| path.display().to_string()), "and")
                )
            }
            Self::Written { page, bytes } => {
                write!(out, "{} is {:.1} MB; send that one file", page.display(), *bytes as f64 / 1e6)
            }
        }
    }
}

impl Display for TiledExportError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::IsMapAlready => "this level is a map already, and only a text level can be written as one",
            Self::WouldPlayDifferently => {
                "this level would play differently as a Tiled map, so none was written. The usual cause is a slope whose \
                 `left` or `right` is within 1/16 of 0 or 1, which a map rounds"
            }
        })
    }
}

#[cfg(has_editor)]
impl Display for ImportError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => {
                write!(
                    out,
                    "open fewer files: the limit is {MAX_IMPORT_FILES} files and {} MiB at once",
                    MAX_IMPORT_BYTES >> 20
                )
            }
            Self::DamagedArchive(cause) => write!(out, "this zip file can't be read: {cause}"),
            Self::NoFiles => out.write_str("there are no files in that"),
        }
    }
}

#[cfg(has_editor)]
impl Display for LinkError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Damaged => out.write_str("this link is cut short or damaged; ask the sender for it again"),
            Self::TooLarge => write!(
                out,
                "this level is too large for a link, which holds {} KiB of text in {MAX_LINK_LENGTH} characters; \
                 send its file instead",
                MAX_LINKED_BYTES >> 10
            ),
        }
    }
}
