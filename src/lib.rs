//! A platformer whose core is a pure function.

pub mod check;
pub mod cli;
pub mod engine;
pub mod format;
pub mod frontend;
pub mod kinds;
pub mod rules;
pub mod screens;
pub mod show;
#[cfg(test)]
mod testing;
pub mod timeline;

pub use cli::run;
pub use glam;
pub use kinds::update_guy;
pub use rules::{Buttons, Entity, GameState, Problem, Scene, Status, process_input, step, step_with};
pub use show::view;

/// The first state of a text level that uses the built-in kinds: the short way to set up a test.
pub fn start(level: &str) -> Result<GameState, Problem> {
    start_with(&kinds::built_in(), level)
}

/// [`start`], with kinds of your own.
pub fn start_with(kinds: &rules::Kinds, level: &str) -> Result<GameState, Problem> {
    Ok(GameState::new(rules::Level::build(format::parse_level(level, kinds)?, kinds)?))
}
