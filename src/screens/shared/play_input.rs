//! What keys mean in play, with or without their releases.

use crate::engine::{Input, Key};
use crate::rules::ControlEvent;

/// The playing screen's input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayInput {
    Control(ControlEvent),
    Rewind(bool),
    Pause,
    Tool(Tool),
}

/// The designer's keys, from F1 on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Route,
    Reach,
    Hitboxes,
    Roles,
    TakeOffer,
    Tour,
    SkipAhead,
}

impl Tool {
    pub fn of(input: Input) -> Option<Self> {
        let Input::Press(Key::Function(number @ 1..)) = input else { return None };
        let all = [Self::Route, Self::Reach, Self::Hitboxes, Self::Roles, Self::TakeOffer, Self::Tour, Self::SkipAhead];
        all.get(usize::from(number) - 1).copied()
    }
}
