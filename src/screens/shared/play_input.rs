//! What keys can mean while a level is in play.

use crate::engine::{Input, Key};
use crate::rules::ControlEvent;

/// An input to a level in play, after the player's key bindings have been applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayInput {
    /// One of the game's controls was pressed or released.
    Control(ControlEvent),
    /// Rewinding was switched on or off.
    Rewind(bool),
}

/// One of the level designer's tools. Each has a function key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// Shows or hides a ghost of a winning route.
    Route,
    /// Shows or hides the map of where the player can get to.
    Reach,
    /// Shows or hides hitboxes, speeds and the arc of the last jump.
    Hitboxes,
    /// Opens the level in the editor.
    Editor,
    /// Writes the suggested changes to the player's moves into the map's legend file.
    ApplySuggestedTuning,
    /// Shows the playtester's next finding.
    Tour,
    /// Moves the player to the next checkpoint on the winning route.
    SkipAhead,
    /// Hides or shows the line of status and the marks of findings.
    Status,
}

impl Tool {
    /// Returns the tool whose function key `input` presses, if there is one.
    pub fn from_input(input: Input) -> Option<Self> {
        let Input::Press(Key::Function(number)) = input else { return None };
        match number {
            1 => Some(Self::Route),
            2 => Some(Self::Reach),
            3 => Some(Self::Hitboxes),
            4 => Some(Self::Editor),
            5 => Some(Self::ApplySuggestedTuning),
            6 => Some(Self::Tour),
            7 => Some(Self::SkipAhead),
            8 => Some(Self::Status),
            _ => None,
        }
    }
}
