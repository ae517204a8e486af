//! Time as a tool, for any pure step function. Knows nothing of platformers.

mod history;
mod search;
mod tape;

pub use history::History;
pub use search::{Estimate, GRAINS, MoveOutcome, Search, SearchStatus, Searchable};
pub use tape::Tape;
