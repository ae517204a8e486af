//! What the player presses.

pub(super) mod buttons;
pub(super) mod controls;
