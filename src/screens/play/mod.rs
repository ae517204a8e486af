//! A level in play.

pub mod hud;
pub mod mode;
pub mod paused;
pub mod playing;
pub mod replay_viewer;
pub mod won;
