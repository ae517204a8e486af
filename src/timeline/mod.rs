//! Recording, rewinding and searching the runs of any pure step function. Nothing here knows of platformers.

mod history;
mod search;
mod tape;

pub use history::History;
pub use search::{Estimate, GRAINS, MoveOutcome, Search, SearchStatus, Searchable};
pub use tape::Tape;
