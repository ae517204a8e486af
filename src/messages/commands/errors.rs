//! Why a command refuses its arguments, or can't write its output.

use std::fmt::{self, Display, Formatter};

use crate::cli::batch::level_list::LevelListError;
use crate::cli::batch::{InvalidSeconds, TooManyLevels};
use crate::cli::console::PrintError;
use crate::cli::edit::EditCommandError;
use crate::cli::flock::FlockNumberError;
use crate::cli::inspect::BuiltInLevelHasNoLegend;
use crate::cli::level_arguments::LevelArgumentError;
use crate::cli::new::NewError;
use crate::cli::output_file::{OutputError, Protection};
use crate::cli::playtest::SlackOutOfRange;
use crate::cli::render::RenderError;
use crate::cli::replay::ReplayLevelError;
use crate::cli::saved_replays::ReplayFolderIsFile;

impl Display for PrintError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "can't print: {}", self.0)
    }
}

impl Display for LevelArgumentError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::OptionsNeedOneLevel => {
                write!(out, "`--legend`, `--room` and `--from` need a LEVEL, not a whole game")
            }
            Self::Pattern { command } => {
                write!(out, "`{command}` takes one level, not a pattern; run it once for each file")
            }
            Self::SeveralFiles { command, count } => {
                write!(out, "`{command}` takes one level, not {count}; run it once for each file")
            }
        }
    }
}

impl Display for LevelListError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::PatternMatchesNothing => "no file matches this pattern",
            Self::FolderHasNoLevels => "this folder has no game.toml and no level in it",
            Self::NoneIsALevel => "none of these files is a level",
        })
    }
}

impl Display for TooManyLevels {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "`{}` takes one level, not {}", self.option, self.count)?;
        if self.are_rooms_of_one_map {
            write!(out, "; choose one with `--room`")?;
        }
        Ok(())
    }
}

impl Display for InvalidSeconds {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "give a number of seconds, 0 or more")
    }
}

impl Display for SlackOutOfRange {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(
            out,
            "give a number from 0 to {}; windows of more than {} frames aren't measured",
            self.max,
            self.max - 1
        )
    }
}

impl Display for FlockNumberError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::TooManyBoids => "the limit is 1,000,000 boids",
            Self::NotABoidCount => "give a number from 1 to 1000000, using only digits",
            Self::NotPositive => "give a whole number, 1 or more",
        })
    }
}

impl Display for OutputError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::IsInput => {
                write!(out, "this file is one of the inputs, so it won't be replaced; choose another name")
            }
            Self::IsNamedByInput => {
                write!(out, "the map names this file, so it is one of the inputs and won't be replaced")
            }
            Self::IsFolder => write!(out, "give the name of a file to write; this is a folder"),
            Self::FolderIsMissing => write!(out, "there is no such folder; create it first, or choose another path"),
            Self::MapIsNotPng => write!(out, "the file for `--map` must end in `.png`"),
            Self::ReplayAndMapShareFile => write!(out, "`--save-replay` and `--map` need a file each"),
            Self::Protected(protection) => {
                write!(out, "{protection}, so it won't be replaced; choose another name, or add `--force`")
            }
            Self::CannotWrite(cause) => write!(out, "can't write it: {cause}"),
            Self::CannotCreateFolder(cause) => write!(out, "can't create the folder: {cause}"),
        }
    }
}

impl Display for Protection {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::ReadOnly => write!(out, "this file is read-only"),
            Self::UsedBy(user) => write!(out, "{} uses this file", user.display()),
            Self::NotAnExportedPage => write!(out, "this file isn't a page that boxhop exported"),
            Self::MayBeEdited => write!(out, "this file exists, and may hold your own changes"),
            Self::NotARecording => write!(out, "this file isn't a replay that boxhop recorded"),
            Self::GhostOf(level) => write!(out, "this file is the ghost of {level}"),
        }
    }
}

impl Display for ReplayFolderIsFile {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "`--save-replays` takes a folder, but this is a file")
    }
}

impl Display for NewError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::HasWildcard => "choose a name without `*` or `?`, which make it a pattern for several files",
            Self::HasMapExtension => "end the name with `.txt`; the starter level is text, not an editor's map",
            Self::IsFolder => "this is a folder; to create a game in it, end the name with `/`",
            Self::AlreadyExists => "choose another name; this file already exists, and `new` never replaces one",
        })
    }
}

impl Display for BuiltInLevelHasNoLegend {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "name the file to write with `--legend`; a built-in level has no legend file of its own")
    }
}

impl Display for RenderError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::ReplayHasNoArt => {
                write!(out, "give `--art` a Tiled map or an LDtk project; a replay has no art of its own")
            }
            Self::ArtNeedsPng => write!(out, "with `--art`, the output must end in `.png`"),
            Self::ReplayNeedsGif => write!(out, "this is a replay, so the output must end in `.gif`"),
            Self::LevelNeedsPng => {
                write!(out, "this is a level, so the output must end in `.png`; a GIF needs a replay")
            }
            Self::UnknownOutputFormat => write!(out, "the output must end in `.png` or `.gif`"),
            Self::ReplayTooLong { max_minutes } => {
                write!(out, "this replay is too long for a GIF; the limit is {max_minutes} minutes")
            }
        }
    }
}

impl Display for ReplayLevelError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::NoLevelNamed => write!(out, "this replay names no level; give one with `--level`"),
            Self::FromAnotherGame { game, level } => {
                write!(
                    out,
                    "this is a run of `{level}` in `{game}`; give that game's folder or that level with `--level`"
                )
            }
            Self::LevelIsMissing(cause) => {
                write!(out, "{cause}; if the replay's level has moved, give it with `--level`")
            }
        }
    }
}

impl Display for EditCommandError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            #[cfg(not(has_editor))]
            Self::NotBuiltIn => "this boxhop was built without its editor; install it again without `--no-default-features`",
            Self::BuiltInMap => "this built-in level is a Tiled world of several files; copy its folder from boxhop's `assets/levels`, and edit the copy",
        })
    }
}
