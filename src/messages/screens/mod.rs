//! Notices and status lines in the game's window.
