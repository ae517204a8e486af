//! The remarks that commands print on stderr, after the word `note:`.

use std::fmt::{self, Display, Formatter};

use crate::check::describe_retuning;
use crate::cli::batch::SkippedRooms;
use crate::cli::batch::level_list::{SkipReason, SkippedPath};
use crate::cli::check::NoRunToSave;
use crate::cli::inspect::LegendNote;
use crate::cli::level_notes::LevelNote;
use crate::cli::new::NewNote;
use crate::cli::play::NothingRecorded;
use crate::cli::saved_replays::SavedReplaysNote;

impl Display for LevelNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Quoted { level, note } => write!(out, "{level}: {note}"),
            Self::ManyReadingNotes { level, count } => {
                write!(
                    out,
                    "{level}: {count} notes on what was guessed, moved or left out; `boxhop inspect` lists them"
                )
            }
            Self::ManyArtNotes { level, count } => {
                write!(out, "{level}: {count} notes on its art in all; `boxhop inspect` lists them")
            }
            Self::BadNeed(problem) => out.write_str(&problem.headline()),
        }
    }
}

impl Display for SkippedPath {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "skipped {}, which is ", self.path.display())?;
        match &self.reason {
            SkipReason::Folder => write!(out, "a folder"),
            SkipReason::UnknownExtension => write!(out, "neither a `.txt` file nor an editor's map"),
            SkipReason::PartOfListedGame => write!(out, "checked with its game"),
            SkipReason::Companion(companion) => write!(out, "{companion}"),
        }
    }
}

impl Display for SkippedRooms {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "{}: skipped the rooms that have no start: `{}`. A room needs no start if it is joined to one that has: \
             the two must touch, with an opening on both sides",
            self.map.display(),
            self.rooms.join("`, `")
        )
    }
}

impl Display for NoRunToSave {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "no winning run was found, so no replay was written")
    }
}

impl Display for SavedReplaysNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoRouteRun(level) => write!(
                out,
                "{level}: no run was found along the easiest route; use `check --save-replay` to save another winning run"
            ),
            Self::CannotRemoveStale { path, cause } => {
                write!(out, "{} is out of date, but can't be removed: {cause}", path.display())
            }
        }
    }
}

impl Display for NothingRecorded {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NoButtonPressed => "no button was pressed, so the earlier recording is left as it is",
            Self::NoLevelPlayed => "no level was played, so nothing was recorded",
        })
    }
}

impl Display for NewNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::CreatedOnlyOneLevel => {
                write!(out, "created one level; to create a whole game, end the name with `/`")
            }
            Self::HowToPlay(path) => {
                write!(out, "now run `boxhop play {}`; it shows your changes each time you save", path.display())
            }
        }
    }
}

impl Display for LegendNote {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Fitted { has_goal, changes, doubt } => {
                let aim = if *has_goal { "win the level" } else { "get around the level" };
                match changes.as_deref() {
                    None => write!(
                        out,
                        "no tuning was found with which the player can {aim}; `boxhop inspect` shows how it was read"
                    ),
                    Some([]) => write!(out, "the player can {aim} with the tuning that it has"),
                    Some(changes) => write!(out, "the player can {aim} with {}", describe_retuning(changes)),
                }?;
                match doubt {
                    Some(doubt) => {
                        write!(out, ", unless {} is in the way. To settle this, {}", doubt.subject, doubt.advice)
                    }
                    None => Ok(()),
                }
            }
            Self::NothingToAdd(legend) => write!(out, "there is no guess to add to {}", legend.display()),
            Self::Written(legend) => {
                write!(out, "wrote the guesses to {}; a line that begins with `#` is switched off", legend.display())
            }
        }
    }
}

#[cfg(has_editor)]
impl Display for crate::cli::edit::UnsavedChanges {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let files = crate::messages::phrases::list(self.0.iter().map(|path| path.display()), "and");
        write!(out, "your changes to {files} are not saved; they come back when you next edit there")
    }
}
