//! Mistakes that are found while a level is built.

mod start;
mod terrain;
