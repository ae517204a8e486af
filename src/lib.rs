//! A platformer whose core is a pure function: [`step`] takes a [`GameState`] to the next one.
//!
//! ```
//! use boxhop::rules::{Control, ControlEvent};
//! use boxhop::{Buttons, Status, process_input, step};
//!
//! let start = boxhop::start("@...G\n#####")?;
//! let mut state = process_input(start.clone(), ControlEvent::Press(Control::Buttons(Buttons::RIGHT)));
//! while state.status() == Status::Playing {
//!     state = step(&state);
//! }
//! assert_eq!(state.status(), Status::Won);
//! assert_eq!(start.tick(), 0); // An old state is still there to go back to.
//! # Ok::<(), boxhop::Problem>(())
//! ```
//!
//! The [guide for Rust programmers](manual::guide) shows how to add a kind and a move, and how to test them. The
//! [`prelude`] has the names that such code needs.
//!
//! | to | start at |
//! | --- | --- |
//! | add a kind of entity, and get every command with it | [`rules::Kind`], [`rules::Part`], [`run`] |
//! | give the player a new move | [`rules::Ability`], [`rules::Moves`] |
//! | test a kind or a move | [`start_with`], [`play`] |
//! | ship a game of your own as one program | [`run_game`], [`embed!`] |
//! | see how the player's character, the *guy*, moves | [`update_guy`] |
//! | prove that a level can be won, or test what a kind declares | [`check`] |
//! | read levels, maps and replays | [`format`](mod@format) |
//! | play the whole game with no window | [`screens`] |
//! | make another game on the same loop | [`engine::play`] |

// A page has no commands, so the code that only the commands call is unused there.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

pub mod check;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(has_editor)]
pub mod editor;
pub mod engine;
pub mod format;
#[cfg(not(target_family = "wasm"))]
pub mod frontend;
pub mod kinds;
#[cfg(any(doc, doctest))]
pub mod manual;
mod messages;
pub mod page;
pub mod prelude;
pub mod rules;
pub mod screens;
pub mod show;
mod story;
#[cfg(test)]
mod testing;
pub mod timeline;

#[cfg(not(target_family = "wasm"))]
pub use cli::{run, run_game};
pub use glam;
// The `embed!` macro expands to a use of this crate.
#[doc(hidden)]
pub use include_dir;
pub use kinds::update_guy;
#[cfg(target_family = "wasm")]
pub use page::exports::{run, run_game};
pub use rules::{Buttons, Entity, GameState, Problem, Scene, Status, process_input, step, step_with};
pub use show::view;
pub use story::{Story, play};

/// Reads the text of a `level` that uses the built-in kinds, and returns its first state. Tests usually begin with this.
pub fn start(level: &str) -> Result<GameState, Problem> {
    start_with(&kinds::built_in(), level)
}

/// Reads the text of a `level` that may use any of `kinds`, and returns its first state.
pub fn start_with(kinds: &rules::Kinds, level: &str) -> Result<GameState, Problem> {
    let spec = format::parse_level(level, kinds)?;
    Ok(GameState::new(rules::Level::build(spec, kinds)?))
}
