//! The whole game as a pure value: its menus, play, and the function keys for a level that is being edited.
//!
//! [`App`] is a [`Model`](crate::engine::Model): it takes input and ticks, and returns pictures. It touches no file,
//! device or thread. When it needs one, it makes a [`Request`], and the program that hosts it answers with an
//! [`AppEvent`]. A test can therefore play the game with no window, and a browser's page can host it.
//!
//! ```
//! use boxhop::engine::{Input, Key, Model};
//! use boxhop::format::{LevelName, saves::Preferences};
//! use boxhop::screens::App;
//!
//! let level = boxhop::start("@...G\n#####")?.level().clone();
//! let mut app = App::for_level(Preferences::default(), LevelName::new("level.txt"), level, None);
//! app = app.handle(Input::Press(Key::Right));
//! for _ in 0..60 {
//!     app = app.step(1.0 / 60.0);
//! }
//! assert_eq!(app.screen_name(), "won");
//! # Ok::<(), boxhop::Problem>(())
//! ```
//!
//! There are two smaller models: [`ReplayViewer`] for `boxhop replay`, and [`FlockToy`] for `boxhop flock`.

// No screen imports another. A screen returns a `Transition` to say where to go next, and `router.rs` makes that
// screen.

mod app;
mod campaign;
mod designer;
mod event;
mod flock_toy;
mod menus;
mod notices;
mod play;
mod request;
mod router;
mod shared;
mod transition;

pub use app::App;
pub use campaign::{Campaign, CampaignLevel};
pub use event::{AppEvent, SearchUpdate};
pub use flock_toy::FlockToy;
pub use play::replay_viewer::ReplayViewer;
pub use play::trial::TrialPlayer;
pub use request::{Recording, Request};
pub use shared::context::EditorOffer;
pub use shared::page_layout::PageLayout;
pub use shared::run::rewind_history;

/// The status lines that screens compose. `messages/screens.rs` puts them into words.
pub(crate) mod status {
    pub(crate) use super::designer::markers::MarkerLabel;
    pub(crate) use super::designer::overlay::{CheckStatus, OverlayLine};
    pub(crate) use super::menus::ending::CoinsFound;
    pub(crate) use super::menus::level_select::LevelNote;
    pub(crate) use super::notices::MoreNotices;
    pub(crate) use super::play::game_over::LastLifeLost;
    pub(crate) use super::play::paused::PauseHint;
    pub(crate) use super::play::replay_viewer::ReplayHelp;
    pub(crate) use super::play::won::WinLine;
    pub(crate) use super::shared::key_help::KeyHelp;
    pub(crate) use super::shared::stopwatch::RunTime;
}
