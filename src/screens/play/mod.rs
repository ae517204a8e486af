//! A level in play: the session that lasts while the level does, and the screens that show it.

pub mod game_over;
mod hud;
pub mod mode;
pub mod paused;
pub mod playing;
pub mod replay_viewer;
pub mod session;
pub mod trial;
pub mod won;

/// The number of ticks between the end of a run and its menu. Without this delay, a late press of jump would choose a
/// row.
const MENU_DELAY_TICKS: u32 = 40;
