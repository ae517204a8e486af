//! Mistakes in `game.toml`, in tunes and in ghosts.

use std::fmt::{Display, Formatter, Result};

use crate::format::errors::{DamagedGhost, GameError, TuneError};

impl Display for GameError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoName => write!(out, "a game needs a `name = \"...\"`, above every `[section]` line"),
            Self::NoWorlds => write!(out, "a game needs a `[[world]]`, with a `name` and its `levels`"),
            Self::TooManyWorlds => write!(out, "too many worlds; the limit is 100"),
            Self::TooManyLevels => write!(out, "too many levels; the limit is 1,000"),
            Self::KeyBelongsInWorld { key } => write!(out, "`{key}` belongs under a `[[world]]` line"),
            Self::WorldLacksKey { key } => write!(out, "this world has no `{key}`"),
            Self::DuplicateWorldName => write!(out, "rename this world; another world has the same name"),
            Self::TooFewCoins { available } => write!(
                out,
                "lower `coins`, or this world can never be opened: in the worlds before it, the player can get at most \
                 {available}"
            ),
            Self::BothRoomAndFrom => write!(out, "a level can have a `room` or a `from`, but not both"),
            Self::NoLevelFile { path, similar: None } => write!(out, "there is no file {}", path.display()),
            Self::NoLevelFile { path, similar: Some(similar) } => {
                write!(out, "there is no file {}; did you mean {}?", path.display(), similar.display())
            }
            Self::EscapeInLevelPath { path } => {
                write!(out, "there is no file {}; separate the folders in a path with `/`, not `\\`", path.display())
            }
            Self::ReplayNamesNoLevel => {
                write!(out, "this replay doesn't say which level of the game it is of; give that level's file")
            }
            Self::ReplayIsAmbiguous { keys } => {
                write!(
                    out,
                    "this replay may be of any of `{}`; give that level's file with `--level`",
                    keys.join("`, `")
                )
            }
        }
    }
}

impl Display for DamagedGhost {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "a damaged ghost is left out: {}", self.0.headline())
    }
}

impl Display for TuneError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoVoices => write!(out, "a tune needs a `[[voice]]`, with its `notes`"),
            Self::TooManyVoices => write!(out, "too many voices; the limit is 8"),
            Self::NoNotes => write!(out, "this voice has no `notes`"),
            Self::TooManySteps => write!(out, "too many steps; the limit is 4,096"),
            Self::UnevenBar { steps, steps_in_first_bar } => {
                write!(out, "this bar has {steps} steps, but the voice's first bar has {steps_in_first_bar}")
            }
            Self::UnknownStep { word } => write!(
                out,
                "`{word:.20}` isn't a note; write a note such as `C4`, `F#3` or `Bb5`, a chord of up to 4 such as \
                 `C4+E4`, `-` to hold a note, or `.` for a rest"
            ),
        }
    }
}
