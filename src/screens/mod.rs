//! What the player sees and steers. Every screen is pure: it takes input, and returns a picture and the next screen.

mod app;
mod campaign;
mod designer;
mod flock_toy;
mod menus;
mod play;
mod request;
mod router;
mod shared;

pub use app::{App, AppEvent};
pub use campaign::{Campaign, CampaignLevel};
pub use designer::overlay::SearchUpdate;
pub use flock_toy::FlockToy;
pub use play::replay_viewer::ReplayViewer;
pub use request::{LegendRewrite, Recording, Request};
use router::Screen;
pub use shared::page_layout::PageLayout;
pub use shared::run::rewind_history;
