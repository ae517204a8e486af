//! Time as a tool, for any pure step function. Knows nothing of platformers.

mod history;
mod tape;

pub use history::History;
pub use tape::Tape;
