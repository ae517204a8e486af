//! The parts that several screens use: input, menus, sound, and a run of a level. Nothing here is a screen.

pub mod colors;
pub mod context;
pub mod ghost;
pub mod input_mapper;
pub mod key_help;
pub mod menu;
pub mod page_layout;
pub mod play_input;
pub mod run;
mod sound_player;
pub mod sticky_keys;
pub mod stopwatch;
