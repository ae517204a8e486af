//! The wording of what the editor says about a map's pieces.

use std::fmt;

use crate::format::map::role_map::{KeyLabel, KeyScope, NotAnEditorMap, PieceDescription, PieceName, RoleChange};
use crate::messages::names::quoted;

impl fmt::Display for NotAnEditorMap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(
            "only Tiled and LDtk maps have roles to choose; in a text level, the glyphs already show the roles",
        )
    }
}

impl fmt::Display for PieceDescription<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let role = if self.role == "empty" { "left out" } else { self.role };
        write!(out, "{} in {} is {role}, {}", self.name, quoted(self.layer), self.explanation)
    }
}

impl fmt::Display for PieceName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => out.write_str(&quoted(word)),
            Self::IntGridValue(value) => write!(out, "value {value}"),
            Self::Tile(id) => write!(out, "tile {id}"),
            Self::UnnamedObject => out.write_str("an object"),
        }
    }
}

impl fmt::Display for KeyLabel {
    /// Writes what a key selects, followed by the number of pieces if there are several.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.scope {
            KeyScope::OneObject => out.write_str("just this object")?,
            KeyScope::Shapes { .. } => out.write_str("shapes like this")?,
            KeyScope::Class(class) => write!(out, "class {}", quoted(class))?,
            KeyScope::Name(name) => write!(out, "name {}", quoted(name))?,
            KeyScope::IntGridValue(value) => write!(out, "value {value}")?,
            KeyScope::Tile(id) => write!(out, "tile {id}")?,
            KeyScope::Layer(layer) => write!(out, "layer {}", quoted(layer))?,
        }
        if self.count > 1 {
            write!(out, " ({})", self.count)?;
        }
        Ok(())
    }
}

impl fmt::Display for RoleChange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let also = if self.is_side_effect { "also " } else { "" };
        write!(out, "{also}{} in {}: {} to {}", self.pieces, quoted(&self.layer), self.old_role, self.new_role)
    }
}
