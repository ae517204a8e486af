//! Trouble with the player's files on the disk.

use std::fmt::{Display, Formatter, Result};

use crate::frontend::StoreReport;

impl Display for StoreReport {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoHomeFolder => write!(out, "there is no home folder, so nothing is being saved"),
            Self::Mistake { path, warning } => write!(out, "{}:{}: {}", path.display(), warning.line, warning.cause),
            Self::CannotRead { path, error } => {
                write!(out, "{} can't be read ({error}), so it is left as it is", path.display())
            }
            Self::FromNewerVersion { path } => {
                write!(out, "{} is from a newer boxhop, so it is neither used nor changed", path.display())
            }
            Self::LinkToDamagedFile { path, cause } => {
                write!(out, "{} leads to a file that can't be used ({cause})", path.display())
            }
            Self::SetAside { path, cause, new_path } => {
                write!(out, "{} is damaged ({cause}); it has been set aside as {}", path.display(), new_path.display())
            }
            Self::CannotSetAside { path, cause, error } => {
                write!(out, "{} is damaged ({cause}), and can't be set aside ({error})", path.display())
            }
            Self::BackedUp { path, backup } => {
                write!(out, "not all of {} could be read; a copy is kept as {}", path.display(), backup.display())
            }
            Self::StaleBestRunKept { backup } => {
                write!(out, "your old best run no longer replays; it is kept as {}", backup.display())
            }
            Self::CannotSave { folder, error } => {
                write!(out, "can't save in {} ({error}); play goes on", folder.display())
            }
        }
    }
}
