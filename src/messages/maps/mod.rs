//! How a map was interpreted: its roles, its legend and the doubts about them.

mod assumptions;
mod companion;
mod legends;
mod notes;
mod reasons;
mod roles;
mod spec;
