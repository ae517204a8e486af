//! Goes from the name of a level to the level itself, whether it is text or a map.

mod find;
mod load;
mod name;

pub use find::{FoundLevels, PendingLevel};
pub(super) use load::LevelReader;
pub use load::LoadError;
pub use name::{GameLink, LevelName, RoomExtent, is_map_file, lowercase_extension, may_have_rooms};
