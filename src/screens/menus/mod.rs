//! The player's menus.

pub mod controls;
pub mod level_select;
pub mod settings;
pub mod title;
