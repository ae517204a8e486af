//! From an editor's file to a level. `reader` takes it through these steps, and none imports from a later one.
//!
//! 1. `editors` reads Tiled's or LDtk's files to one neutral map, the `model`.
//! 2. `roles` decides what each piece of that is.
//! 3. `infinite` gives it edges if it has none, and `joining` makes one map of the rooms that touch, less their `padding`.
//! 4. `level` lays the terrain, places the things, and notes what was guessed.
//! 5. `art` reads the map's pictures, and fits them to the level.
//!
//! For a designer to correct the roles, `guesses` makes a legend of them and `chart` a view.

mod art;
mod chart;
mod editors;
mod grid;
mod guesses;
mod infinite;
mod joining;
mod level;
mod limits;
mod model;
mod padding;
mod reader;
mod roles;
mod wording;
mod words;

pub use art::MapDrawing;
pub use chart::{KeyChoice, MapDefect, PieceId, PieceRole, PieceShape, RoleAssignment, RoleMap};
pub use editors::content::{EditorFileType, editor_file_type};
pub use editors::{named::named_files, project::Project};
pub use limits::Quota;
pub use reader::MapReader;
