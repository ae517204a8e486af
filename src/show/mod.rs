//! What is derived from states to be seen and heard, and is never read back.

pub mod flock;
