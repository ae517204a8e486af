//! The wording of the notes, doubts and errors that arise in building a level from a map.

use std::fmt;

use crate::format::map::level::doubts::{DoubtAdvice, DoubtSubject};
use crate::format::map::level::notes::{GuessNote, LayerNote, PieceCount, RoleNote};
use crate::format::map::level::terrain::{LayerContents, LayerSummary, MapTerrainError};
use crate::format::toml_tree::quote_string;
use crate::messages::names::{listed, quoted};
use crate::messages::phrases;

impl fmt::Display for RoleNote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InLayer { layer, note } => write!(out, "layer {}: {note}", quoted(layer)),
            Self::LadderOpensFloor => out.write_str(
                "a ladder is painted right through a floor, so the player can climb through the floor there",
            ),
            Self::KindsReadAsWords { classes, error_as_kinds } => {
                write!(out, "pieces of class {} are guessed by their words, and not read as kinds. ", listed(classes))?;
                match error_as_kinds.detail() {
                    Some(MapTerrainError::NoGround { .. }) => {
                        out.write_str("As kinds, they leave the map with no ground")
                    }
                    Some(MapTerrainError::NoAir { .. }) => out.write_str("As kinds, they make every cell solid"),
                    None => write!(out, "As kinds, they cause this error: {error_as_kinds}"),
                }
            }
        }
    }
}

impl fmt::Display for LayerNote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ArtOnly(reason) => write!(out, "left out, because {reason}"),
            Self::Guess(guess) => guess.fmt(out),
            Self::PropertyRejected(cause) => write!(out, "a property is left out: {cause}"),
            Self::PropertiesIgnored(names) => write!(out, "unknown properties left out: {}", listed(names)),
            Self::RoundedToCells => out.write_str(
                "terrain that is off the grid is rounded to whole cells: those whose centres it covers, and at least one",
            ),
            Self::SlopesBecomeSteps => {
                out.write_str("slopes and curves become steps, because this terrain takes whole cells")
            }
            Self::TerrainOutsideMap => out.write_str("terrain that lies outside the map is left out"),
            Self::TileSizeIgnored => out.write_str(
                "a tile with no collision shapes fills just the cell that it is placed in, whatever its own size",
            ),
            Self::RampDirectionGuessed => {
                out.write_str("ramps with no heights rise towards the ground beside them, or else as their names say")
            }
            Self::RampDirectionUnknown => out.write_str(
                "a ramp has no ground beside it, so it rises to the right unless its tile is flipped. To choose, give \
                 its heights in a legend, as in { kind = \"slope\", left = 1, right = 0 }",
            ),
            Self::ThingOutsideMap { role } => write!(out, "a {role} lies outside the map, and is left out"),
            Self::StartInLaterRoom => out.write_str("a start is left out, because it isn't in the level's first room"),
            Self::ExtraStart => out.write_str("each start after the first is left out"),
            Self::PortalShrunk => out.write_str("a portal is shrunk to the size of the portal that it leads to"),
        }
    }
}

impl fmt::Display for GuessNote {
    /// Writes, for example: 2 objects of class `Gem` guessed to be `coin`, because of the class.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.pieces)?;
        if let Some(value) = self.int_grid_value {
            write!(out, " of value {value}")?;
        }
        if !self.class.is_empty() {
            write!(out, " of class {}", quoted(&self.class))?;
        }
        if !self.names.is_empty() {
            let some = if self.has_unnamed_pieces { "some " } else { "" };
            write!(out, " ({some}named {})", listed(&self.names))?;
        }
        match self.role {
            Some(role) if self.are_ramps => write!(out, " guessed to be `{role}` ramps")?,
            Some(role) => write!(out, " guessed to be `{role}`")?,
            None => out.write_str(" left out")?,
        }
        write!(out, ", {}", self.explanation)?;
        if let Some(kind) = self.overruled_kind {
            write!(out, "; to use the kind `{kind}` instead, write \"class:{kind}\" = \"{kind}\" in a legend")?;
        }
        if let Some(mismatch) = &self.mismatch {
            write!(out, "; {mismatch}")?;
        }
        Ok(())
    }
}

impl fmt::Display for PieceCount {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match *self {
            Self::Objects(count) => phrases::count(count, "object"),
            Self::Cells(count) => phrases::count(count, "cell"),
            Self::Tiles(count) => phrases::count(count, "tile"),
        })
    }
}

impl fmt::Display for DoubtSubject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NamedPiece { name, cell } => write!(out, "the {} at {}", quoted(name), phrases::cell(*cell)),
            Self::UnnamedPiece { is_object, layer, cell } => {
                let noun = if *is_object { "object" } else { "tile" };
                write!(out, "the {noun} of layer {} at {}", quoted(layer), phrases::cell(*cell))
            }
            Self::SeveralStarts => out.write_str("several starts are marked"),
        }
    }
}

impl fmt::Display for DoubtAdvice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::GiveRole { key } => {
                write!(
                    out,
                    "say what it is in a legend: {} = \"empty\" if it doesn't matter, or a role such as \"solid\", \"spikes\" or \"walker\"",
                    quote_string(key)
                )
            }
            Self::ConfirmBreakable { key } => write!(
                out,
                "write {} = \"brick\" in a legend if a bump or an `attack` breaks it, and otherwise \"solid\"",
                quote_string(key)
            ),
            Self::ChooseStart => out.write_str("add `start = [column, row]` to a legend"),
        }
    }
}

impl fmt::Display for MapTerrainError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let layers = match self {
            Self::NoGround { layers, likeliest_layer } => {
                let key = format!("layer:{}", likeliest_layer.as_deref().unwrap_or("NAME"));
                write!(
                    out,
                    "no ground was found. Draw it in a layer named `Ground`, or say what is solid in a legend, as in \
                     [legend] {} = \"solid\". `boxhop inspect --write-legend` writes a legend for you to edit",
                    quote_string(&key)
                )?;
                layers
            }
            Self::NoAir { layers } => {
                out.write_str(
                    "every cell is solid. Say in a legend which layer is only a picture, as in \
                     [legend] \"layer:NAME\" = \"decor\"",
                )?;
                layers
            }
        };
        if layers.is_empty() {
            out.write_str(". The map has no layers")
        } else {
            write!(out, ". The map's layers are {}", phrases::list(layers, "and"))
        }
    }
}

impl fmt::Display for LayerSummary {
    /// Writes, for example: `Things` (3 objects: coin, goal).
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let contents = match &self.contents {
            LayerContents::Empty => "empty".into(),
            LayerContents::ArtOnly => "a picture".into(),
            LayerContents::Pieces { count, roles } if roles.is_empty() => format!("{count}: no role"),
            LayerContents::Pieces { count, roles } => {
                let roles: Vec<&str> = roles.iter().copied().collect();
                format!("{count}: {}", roles.join(", "))
            }
        };
        write!(out, "{} ({contents})", quoted(&self.name))
    }
}
