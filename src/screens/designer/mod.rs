//! The level designer's tools.

pub mod legend_editor;
pub mod markers;
pub mod overlay;
pub mod roles;
pub mod tour;
