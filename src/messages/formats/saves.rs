//! Mistakes in a player's settings and progress, and trouble with saving them in a browser.

use std::fmt::{Display, Formatter, Result};

use crate::format::errors::PackError;
use crate::format::saves::{KeyNameError, SaveFault};
use crate::page::{PageNotice, SavedItem};

impl Display for SaveFault {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoLineIsToml => write!(out, "no line of it is TOML"),
            Self::NotAFile => write!(out, "it isn't a file"),
            Self::ReplayCutShort => write!(out, "it is cut short"),
            Self::BadToml { is_header, cause } => {
                let part = if *is_header { "table" } else { "line" };
                write!(out, "this {part} is bad TOML, and isn't used ({cause})")
            }
            Self::BadVersion { assumed } => write!(out, "`version` is taken to be {assumed}"),
            Self::Corrected { typed, meant } => write!(out, "`{typed}` is taken to be `{meant}`"),
            Self::Ignored { typed, cause } => {
                write!(out, "`{typed}` isn't used: {}", cause.replace("expected u32", "expected a whole number"))
            }
        }
    }
}

impl Display for KeyNameError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::WrongForm => {
                r#"write a key as "space", { char = "k" }, { keypad = "5" }, { function = 4 } or { pad = "north" }"#
            }
            Self::Reserved => "it has a fixed meaning, and can't be bound",
        })
    }
}

impl Display for PackError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::CannotPack(error) => write!(out, "the game can't be packed into a page: {error}"),
            Self::Damaged(error) => write!(out, "the game in this page is damaged: {error}"),
        }
    }
}

impl Display for PageNotice {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::SavingRefused => write!(out, "This browser won't save your progress. Play goes on."),
            Self::SavingWorksAgain => write!(out, "Saving works again."),
            Self::SavedByNewerVersion(item) => {
                write!(out, "A newer boxhop saved your {item} here, so this page won't use or change that.")
            }
            Self::Damaged(item) => write!(out, "Your saved {item} can't be read. A copy is kept in the browser."),
            #[cfg(target_family = "wasm")]
            Self::RunNotCalled => write!(out, "this program's `main` doesn't call `boxhop::run`"),
        }
    }
}

impl Display for SavedItem {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::Settings => "settings",
            Self::Progress => "progress",
        })
    }
}
