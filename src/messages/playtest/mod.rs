//! The playtester's findings, and the laws that a kind has broken.

mod findings;
mod laws;
