//! Turns a Tiled or LDtk file into a level. `reader` runs these steps in order:
//!
//! 1. `editors` parses the editor's files into one common form, the `model`. That includes a description of the art.
//! 2. `roles` decides what each tile and object is: ground, a coin, the start and so on.
//! 3. `infinite` gives an infinite map its edges, and `joining` merges rooms that touch into one map.
//! 4. `level` lays the terrain, with the help of `grid`, places the entities, and notes what was guessed.
//! 5. `art` opens the map's images, and fits the art to the level.
//!
//! So that a designer can correct the roles, `suggested_legend` writes them as a legend, and `role_map` describes them
//! for the screen.

pub(crate) mod art;
pub(crate) mod editors;
pub(crate) mod export;
mod grid;
pub(crate) mod infinite;
pub(crate) mod joining;
pub(crate) mod level;
pub(crate) mod limits;
pub(crate) mod model;
pub(crate) mod reader;
pub(crate) mod role_map;
pub(crate) mod roles;
pub(crate) mod suggested_legend;
pub(super) mod words;

pub use art::MapDrawing;
pub use editors::file_type::{EditorFileType, editor_file_type};
pub use editors::named_files::named_files;
pub use editors::project::Project;
pub use editors::tiled::shared_legends::tileset_legend_paths;
pub use limits::Quota;
pub use reader::MapReader;
pub use role_map::{KeyChoice, MapDefect, PieceId, PieceRole, PieceShape, RoleAssignment, RoleChange, RoleMap};
