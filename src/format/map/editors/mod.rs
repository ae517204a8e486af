//! Reads the files of Tiled and LDtk, as the editors saved them, into an [`EditorMap`](super::model::EditorMap).
//!
//! Each map is parsed once, for both its contents and its art. Nothing here gives a piece a role, or opens an image.

mod art_collector;
pub mod document;
pub mod file_type;
pub mod layer_data;
pub mod ldtk;
pub mod named_files;
pub mod node;
pub mod project;
pub mod tiled;
pub mod world;
