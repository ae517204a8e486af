//! How a map was interpreted: its roles, its legend and the doubts about them.

mod companion;
mod spec;
