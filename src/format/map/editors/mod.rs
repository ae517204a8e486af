//! Reads each editor's files as they were saved, to a neutral `Map`. Nothing here gives a piece a role.

pub mod cells;
pub mod content;
pub mod ldtk;

pub mod named;
pub mod node;
pub mod project;
pub mod tiled;
pub mod world;
