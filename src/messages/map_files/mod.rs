//! Mistakes in the files of Tiled and LDtk, and in their images.

mod editors;
mod images;
mod limits;
mod rooms;
mod syntax;
