//! What the player sees and steers. Every screen is pure: it takes input, and returns a picture and the next screen.

mod app;
mod campaign;
mod context;
mod controls;
mod corrector;
mod flock_toy;
mod ghost;
mod hands;
mod help;
mod hud;
mod live;
mod menu;
mod origin;
mod outcome;
mod paused;
mod play_input;
mod playing;
mod roles;
mod run;
mod screen;
mod select;
mod settings;
mod sticky;
mod title;
mod tour;
mod viewer;

pub use app::{App, News};
pub use campaign::{Campaign, Stop};
pub use context::{Recording, Request};
pub use corrector::Rewrite;
pub use flock_toy::FlockToy;
pub use live::Discovery;
pub use run::history;
use screen::Screen;
pub use viewer::Viewer;
