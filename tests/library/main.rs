//! The tests that need nothing but the library.

#[path = "../common/mod.rs"]
mod common;

// Users' kinds and abilities are tested as the examples define them.
#[path = "../../examples/glide.rs"]
#[allow(dead_code, reason = "an example has a `main`")]
mod glide;
#[path = "../../examples/hit_points.rs"]
#[allow(dead_code, reason = "an example has a `main`")]
mod hit_points;
#[path = "../../examples/shooting.rs"]
#[allow(dead_code, reason = "an example has a `main`")]
mod shooting;

mod abilities;
mod camera;
mod campaign;
mod check;
mod ecs;
mod formats;
mod fuzz_targets;
mod kinds;
mod laws;
mod layers;
mod moves;
mod music;
mod physics;
mod playtest;
mod properties;
mod screens;
mod search;
mod slopes;
mod soundness;
mod tables;
mod timing;
