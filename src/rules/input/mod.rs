//! What the player presses: the [`Buttons`] of one tick, and the [`Controls`] that turn key events into them.

mod buttons;
mod controls;

pub use buttons::Buttons;
pub use controls::{Control, ControlEvent, Controls};
