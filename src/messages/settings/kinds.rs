//! The words of errors and notes from the built-in kinds.
//!
//! Most of these errors are the complaint of a `ParameterError`, so they are the end of a sentence that begins with the name
//! of a parameter.

use std::fmt::{Display, Formatter, Result};

use crate::kinds::{
    CheckpointNote, CrateNote, ExitFlaw, PortalError, PortalNote, PowerError, ScriptError, ScriptMistake, TrackError,
};
use crate::rules::Detail;

const SCRIPT_COMMANDS: &str = "`say TEXT`, `say`, `steer BUTTONS`, `steer`, `release`, `camera COLUMN ROW`, `camera`, \
                               `wait SECONDS`, `wait for BUTTONS`, `wait here`, `wait at COLUMN` and `wait at COLUMN ROW`";

impl Detail for CheckpointNote {}

impl Display for CheckpointNote {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoRoom { cell } => write!(
                out,
                "the checkpoint at {cell} has no room for the player, so they respawn at the nearest free place"
            ),
            Self::OnSpikes { cell } => {
                write!(out, "the checkpoint at {cell} is on spikes, so the player respawns at the one before it")
            }
        }
    }
}

impl Detail for CrateNote {}

impl Display for CrateNote {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let Self::InsideWall { cell } = self;
        write!(out, "the crate at {cell} is in a wall, so it is left out")
    }
}

impl Detail for PortalNote {}

impl Display for PortalNote {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let flaw = match self.flaw {
            ExitFlaw::OnSpikes => "which is on spikes, so it kills the player",
            ExitFlaw::NoRoom => "where the player has no room to stand",
            ExitFlaw::BelowLevel => "which is below the level, so it kills the player",
            ExitFlaw::OutsideLevel => "which is outside the level",
        };
        write!(out, "the portal at {} leads to {}, {flaw}", self.entrance, self.exit)
    }
}

impl Detail for PortalError {}

impl Display for PortalError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::NoDestination => write!(out, "must say where it leads, as in `to = [12, 0]`"),
        }
    }
}

impl Detail for PowerError {}

impl Display for PowerError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::GivesNothing { parameters } => {
                write!(out, "a power must give something, so set one of these: {}", parameters.join(", "))
            }
            Self::AbilityHasOwnParameter { ability } => {
                write!(out, "can't be `{ability}`: set the power's own `{ability}` parameter instead")
            }
            Self::UnknownAbility => write!(out, "must name one of this program's abilities"),
        }
    }
}

impl Detail for TrackError {}

impl Display for TrackError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::WaitTooLong => write!(out, "must be less than half its `period`"),
        }
    }
}

impl Detail for ScriptError {}

impl Display for ScriptError {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "has `{}` as its line {}, ", self.line, self.line_number)?;
        match self.mistake {
            ScriptMistake::UnknownCommand => write!(out, "which isn't a command. The commands are {SCRIPT_COMMANDS}"),
            ScriptMistake::UnknownButton => {
                write!(out, "but the buttons are left, right, up, down, jump, dash, a and b")
            }
            ScriptMistake::OutsideLevel => write!(out, "but that place is outside the level"),
        }
    }
}
