//! Why a file can't be changed, or a level can't be written as text.

use std::fmt::{self, Display, Formatter};

use crate::format::editing::EditError;
use crate::format::errors::WriteError;

impl Display for EditError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::InvalidToml(reason) => write!(out, "correct the file's TOML first: {reason}"),
            Self::UnusualForm { key } => {
                write!(out, "change `{key}` in the file's text: it is written in a form that the editor can't change")
            }
            Self::NoFreeGlyph => {
                out.write_str("make some things alike: the level has run out of characters for things that differ")
            }
            Self::LastLevelOfGame => out.write_str("add another level first: a game needs at least one"),
        }
    }
}

impl Display for WriteError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NotInOneCell { kind, cell } => {
                write!(out, "the {kind} at {cell} must fill exactly one cell of the level to be written as text")
            }
            Self::SharedCell { cell, first, second } => {
                write!(out, "the cell {cell} holds both `{first}` and `{second}`, but text has room for only one")
            }
            Self::WouldPlayDifferently => write!(
                out,
                "this level would play differently as text, which can't hold joined rooms or shapes other than slopes"
            ),
        }
    }
}
