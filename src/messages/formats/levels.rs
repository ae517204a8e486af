//! Mistakes in text levels, and in the settings of any level.

use std::fmt::{Display, Formatter, Result};

use crate::format::errors::{GlyphComment, SettingsError, SettingsSection, TextLevelError};

const MOVE_THE_COMMENT: &str = "move it to the top of the file, between two `+++` lines, and begin it with `#`";

impl Display for TextLevelError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::UnclosedSettings => write!(out, "the settings that begin here need a closing `+++` line"),
            Self::NoGrid => write!(out, "there is no grid; the smallest level is an `@` above a `#`"),
            Self::SecondStart { first_line, first_column } => {
                write!(out, "remove this second start; the first is at line {first_line}, column {first_column}")
            }
            Self::UnknownGlyph { glyph, known } => {
                write!(out, "unknown glyph `{glyph}`")?;
                if !glyph.is_ascii_graphic() {
                    write!(out, " (U+{:04X})", u32::from(*glyph))?;
                }
                let known: Vec<String> = known.iter().map(char::to_string).collect();
                write!(out, "; give it a kind under `[legend]`, or use one of {}", known.join(" "))
            }
            Self::UnknownGlyphInWords { glyph } => write!(
                out,
                "unknown glyph `{glyph}`; give it a kind under `[legend]`. If this line is a title or a comment, \
                 {MOVE_THE_COMMENT}"
            ),
            Self::TabInGrid => write!(out, "replace this tab with a dot for each empty cell; a tab has no fixed width"),
            Self::SettingInGrid => write!(out, "settings must come first in the file, between two `+++` lines"),
            Self::WrongFence { line } if line.starts_with("```") => {
                write!(out, "remove this line, which is Markdown; settings go between two lines of just `+++`")
            }
            Self::WrongFence { line } => {
                write!(out, "`{line:.20}` doesn't begin or end the settings; put them between two lines of just `+++`")
            }
            Self::CommentInGrid => write!(out, "the grid can't hold a comment; {MOVE_THE_COMMENT}"),
            Self::RowLooksLikeComment => write!(
                out,
                "this looks like a comment, which the grid can't hold; {MOVE_THE_COMMENT}. If it is a row, write its \
                 spaces as dots"
            ),
        }
    }
}

impl Display for GlyphComment {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Default => write!(out, "as usual"),
            Self::Unknown { terrain_kinds } => {
                write!(out, "unknown: choose its kind, such as solid")?;
                for kind in terrain_kinds {
                    write!(out, ", {kind}")?;
                }
                Ok(())
            }
        }
    }
}

impl Display for SettingsError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Misplaced { key, belongs_in } => match belongs_in {
                SettingsSection::Top => write!(out, "`{key}` belongs at the top, above every `[section]` line"),
                SettingsSection::Tuning => write!(out, "`{key}` belongs under a `[tuning]` line"),
                SettingsSection::Legend => write!(out, "`{key}` belongs under a `[legend]` line"),
            },
            Self::FenceInLegendFile => write!(out, "a legend file holds only the settings, without the `+++` lines"),
            Self::TooManyNames { key } => write!(out, "too many names in `{key}`; the limit is 100"),
            Self::TooManyPalettes => write!(out, "too many palettes; the limit is 256"),
            Self::CellOutside { setting, has_rooms, last_cell } => {
                let area = if *has_rooms { "its room" } else { "the level" };
                write!(out, "`{setting}` must be in {area}: [0, 0] to {last_cell}")
            }
            Self::NoRooms { room } => {
                write!(out, "there is no room `{room}`: only an LDtk project or a Tiled world has rooms")
            }
            Self::OneWayCeiling => {
                write!(out, "a slope that is a `ceiling` can't be `oneway`, because `oneway` only stops a fall")
            }
            Self::SlopeWithNoHeight => {
                write!(out, "a slope's `left` and `right` can't both be 0; for no ground, use \"empty\"")
            }
            Self::SlopeWithOneHeight => write!(out, "a slope needs both heights, as in `left = 0, right = 0.5`"),
        }
    }
}
