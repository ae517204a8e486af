//! What the player sees and steers, each a model or a part of one.

mod flock_toy;

pub use flock_toy::FlockToy;
