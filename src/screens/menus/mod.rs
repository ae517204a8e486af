//! The player's screens that have no level in play, and the settings, which can also be opened from a pause.

pub mod controls;
pub mod ending;
pub mod level_select;
pub mod loading;
pub mod settings;
pub mod title;
