//! The wording of the errors and notes about legends, and of the comments in a suggested legend.

use std::fmt;

use crate::format::legend::{LegendError, LegendNote};
use crate::format::map::suggested_legend::SuggestionComment;
use crate::messages::names::quoted;

impl fmt::Display for LegendError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InvalidKey { key } => write!(
                out,
                "`{key}` can't be a legend key. For a text level, put one character before the `=`, as in \
                 `S = \"spring\"`. For a map, use one of name:NAME, layer:NAME, class:NAME, prop:NAME, \
                 prop:NAME=VALUE, object:ID, intgrid:NUMBER, intgrid:LAYER/NUMBER, tile:NUMBER or tile:TILESET/NUMBER"
            ),
            Self::DuplicateKeys { first, second } => {
                write!(out, "the legend keys `{first}` and `{second}` select the same things; remove one of them")
            }
            Self::FromOnGlyph => out
                .write_str("`from` works only in a map, because a glyph has no fields to read; give the value itself"),
            Self::UnexpectedParameters { role } => write!(out, "`{role}` takes no parameters"),
            Self::NotEditable { toml_error } => write!(out, "can't add to this legend: {toml_error}"),
        }
    }
}

impl fmt::Display for LegendNote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnusedKey { key } => write!(out, "the legend key `{key}` selects nothing here"),
            Self::FieldNotFound { key, field } => {
                write!(out, "nothing that the legend key {} selects has a field {}", quoted(key), quoted(field))
            }
        }
    }
}

impl fmt::Display for SuggestionComment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Guess { is_left_out, explanation, alternative } => {
                write!(out, "{} {explanation}", if *is_left_out { "left out" } else { "guessed" })?;
                match alternative {
                    Some(kind) => write!(out, "; you may mean \"{kind}\""),
                    None => Ok(()),
                }
            }
            Self::WouldChangeOtherPieces { layer } => {
                write!(out, "switched off, because it would also change part of layer {}", quoted(layer))
            }
        }
    }
}
