//! How a screen says where to go next, without knowing anything about the screen that is there.

use super::play::mode::PlayMode;
use crate::engine::Key;

/// A request from the current screen to go to another. The router carries it out.
#[derive(Clone, Copy)]
pub enum Transition {
    /// Opens the title screen.
    Title,
    /// Opens the list of levels, with the cursor on the campaign's level at this index.
    LevelSelect { level_index: usize },
    /// Opens the settings on top of the current screen.
    Settings,
    /// Opens the key bindings on top of the current screen.
    Controls,
    /// Closes the settings or the key bindings, and returns to the screen underneath.
    Back,
    /// Opens the screen that ends the game.
    Ending,

    /// Starts the campaign level that this mode names.
    StartLevel(PlayMode),
    /// Pauses the level in play.
    Pause(PauseReason),
    /// Goes back to the level in play.
    Resume,
    /// Goes back to the level in play, and passes on a key press that should also act in the game.
    ResumeWithKey(Key),
    /// Goes back to the level in play, or restarts it if it has already been won.
    ResumeOrRestart,
    /// Plays the current level again from its start.
    Restart,
    /// Leaves the current level for the list of levels, or quits if the level was opened by itself.
    LeaveLevel,
    /// Opens the screen that follows a win.
    Won,
    /// Opens the screen that follows the loss of the last life.
    GameOver,

    /// Quits the game, so that the editor can open the level in play or else a new one.
    Editor,
    /// Shows the playtester's finding at this index. After the last finding, play goes on.
    Tour { finding_index: usize },
}

/// Why play was paused, which decides what the pause screen shows.
#[derive(Clone, Copy, PartialEq)]
pub enum PauseReason {
    /// The player asked for the pause menu.
    Menu,
    /// The player is stepping through the level one tick at a time.
    Stepping,
    /// The level's designer has switched to another program, probably to edit the level.
    Editing,
    /// The window lost the focus, or a gamepad was unplugged.
    Interrupted,
}
