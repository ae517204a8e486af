//! Files that can't be found or read, and names that boxhop doesn't know.

use std::fmt::{Display, Formatter, Result};

use crate::format::errors::{FileError, LoadError, WrongFormat};
use crate::rules::UnknownName;

impl Display for UnknownName {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self { what, name, suggestion, known } = self;
        write!(out, "unknown {what} `{name}`")?;
        match suggestion {
            Some(suggestion) => write!(out, ": did you mean `{suggestion}`? Known: {}", known.join(", ")),
            None if known.is_empty() => write!(out, "; there are none"),
            None => write!(out, ". Known: {}", known.join(", ")),
        }
    }
}

impl Display for FileError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NotFound => write!(out, "no such file"),
            Self::IsFolder => write!(out, "this is a folder, not a file; name a file in it"),
            Self::IsPipeOrDevice => write!(out, "this is a pipe or a device, not a file"),
            Self::TooLarge => write!(out, "the file is too large; the limit is 64 MiB"),
            Self::NotUnicode => {
                write!(out, "save the file as UTF-8; it isn't UTF-8 text, or UTF-16 with a byte-order mark")
            }
            Self::MergeConflict => {
                write!(out, "this is an unresolved merge conflict; keep one version, and delete the lines that mark it")
            }
            Self::System(error) => write!(out, "{error}"),
            Self::BrokenReference { what, path, cause } => {
                write!(out, "can't read the {what} {}: {cause}", path.display())
            }
            Self::Redacted { referrer } => write!(
                out,
                "{} refers to this file, but boxhop can't use it. It may be private, so none of it is shown",
                referrer.display()
            ),
        }
    }
}

impl Display for WrongFormat {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::GitLfsPointer => "this is a Git LFS pointer, not the file itself; fetch the file with `git lfs pull`",
            Self::WebPage => "this is a web page, not the file itself; download the raw file",
            Self::MacMetadata => "this holds macOS's notes about another file; use the file without `._` in its name",
            Self::RichText => {
                "this is rich text (RTF), not plain text; in TextEdit, choose Format > Make Plain Text and save again"
            }
            Self::Pdf => "this is a PDF document, not plain text; save it as plain text",
            Self::DocumentOrArchive => {
                "this is a word processor's document or an archive, not plain text; save it as plain text"
            }
        })
    }
}

impl Display for LoadError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NotFileOrBuiltIn { built_in } => {
                write!(out, "no such file, nor a built-in level. The built-in levels are: {}", built_in.join(", "))
            }
            Self::MissingExtension { file } => write!(out, "no such file; did you mean {}?", file.display()),
            Self::IsGame => write!(out, "this is a game, not a level; name one of its levels"),
            Self::IsFolder => write!(out, "this is a folder with no game.toml in it; name a level"),
            Self::IsCompanionFile { file } => {
                write!(out, "this is {file}, not a level; name the level, map or project itself")
            }
            Self::LegendForBuiltInMap => write!(out, "this built-in map has a legend of its own, and takes no other"),
            Self::TextLevelHasNoArt => {
                write!(out, "a text level has no art of its own; `--art` draws a Tiled map or an LDtk project")
            }
            Self::RoomOfGame => write!(out, "a game has no rooms of its own; name the level's file"),
            Self::NotListedInGame { cause, game } => {
                write!(out, "{cause}. To use the settings of {}, add this file to its `levels`", game.display())
            }
        }
    }
}
