//! How a map was interpreted: its roles, its legend and the doubts about them.

mod companion;
mod legends;
mod notes;
mod reasons;
mod roles;
mod spec;
