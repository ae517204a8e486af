//! Helpers that the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::GameState;

/// Returns settings for a property test that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Plays replay lines such as `"30,R 12,R,J"` in a text level, and returns every state, beginning with the first. Panics if
/// the level or the inputs are wrong.
pub fn play(level: &str, inputs: &str) -> Vec<GameState> {
    let story = crate::start(level).and_then(|start| crate::play(&start, inputs));
    story.unwrap_or_else(|problem| panic!("{problem}")).states
}

/// Plays replay lines such as `"30,R 12,R,J"` in a text level, and returns the last state.
pub fn end(level: &str, inputs: &str) -> GameState {
    play(level, inputs).pop().unwrap()
}
