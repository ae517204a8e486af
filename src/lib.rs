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
//! | to | start at |
//! | --- | --- |
//! | add a kind of entity, and get the whole program with it | [`rules::Kind`], [`rules::Part`], [`run`] |
//! | ship a game of your own as one program | [`run_game`], [`embed!`] |
//! | give the guy a new move | [`rules::Ability`], [`rules::Moves`] |
//! | test either | [`start_with`], [`play`] |
//! | see how the guy moves | [`update_guy`] |
//! | prove that a level can be won, or hold a kind to the laws | [`check`] |
//! | read levels, maps and replays | [`format`](mod@format) |
//! | make another game on the same loop | [`engine::play`] |

// A page has no commands, and so no use for much that they alone call.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

pub mod check;
#[cfg(not(target_family = "wasm"))]
mod cli;
pub mod engine;
pub mod format;
#[cfg(not(target_family = "wasm"))]
pub mod frontend;
pub mod kinds;
mod messages;
// Public so that the tests can play a page with no browser; it may change in any release.
#[doc(hidden)]
pub mod page;
pub mod rules;
// Public so that the tests and the benchmarks can play the whole game; it may change in any release.
#[doc(hidden)]
pub mod screens;
pub mod show;
mod story;
#[cfg(test)]
mod testing;
pub mod timeline;

#[cfg(not(target_family = "wasm"))]
pub use cli::{run, run_game};
pub use glam;
#[doc(hidden)]
pub use include_dir;
pub use kinds::update_guy;
#[cfg(target_family = "wasm")]
pub use page::exports::{run, run_game};
pub use rules::{Buttons, Entity, GameState, Problem, Scene, Status, process_input, step, step_with};
pub use show::view;
pub use story::{Story, play};

/// The first state of a text level that uses the built-in kinds: the short way to set up a test.
pub fn start(level: &str) -> Result<GameState, Problem> {
    start_with(&kinds::built_in(), level)
}

/// [`start`], with kinds of your own.
pub fn start_with(kinds: &rules::Kinds, level: &str) -> Result<GameState, Problem> {
    Ok(GameState::new(rules::Level::build(format::parse_level(level, kinds)?, kinds)?))
}

#[cfg(doctest)]
#[doc = include_str!("../docs/guide/rust.md")]
#[doc = include_str!("../docs/reference/checking.md")]
#[doc = include_str!("../docs/reference/kinds.md")]
#[doc = include_str!("../docs/reference/playtest.md")]
#[doc = include_str!("../docs/reference/proofs.md")]
struct TheManualsExamples;
