//! Folds presses and releases, which come at any time, into one set of buttons for each tick.

use crate::rules::Buttons;

/// What a key is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Plain buttons.
    Buttons(Buttons),
    /// The Up key: it climbs at a ladder and jumps elsewhere, unless it aims a dash.
    JumpOrClimb,
}

/// A change in what the player holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlEvent {
    /// A control went down.
    Press(Control),
    /// A control came up.
    Release(Control),
    /// Everything came up, as when the window loses focus.
    ReleaseAll,
}

/// What the player holds now, and has pressed since the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    held: Buttons,
    fresh: Buttons,
    up_held: bool,
    up_fresh: bool,
    /// A press of Up that has climbed never turns into a jump, or he would leap off every ladder's top.
    up_has_climbed: bool,
}

impl Controls {
    /// These, with `event` noted.
    pub(in crate::rules) fn after(self, event: ControlEvent) -> Self {
        match event {
            ControlEvent::Press(Control::Buttons(buttons)) => {
                Self { held: self.held | buttons, fresh: self.fresh | buttons, ..self }
            }
            ControlEvent::Release(Control::Buttons(buttons)) => Self { held: self.held - buttons, ..self },
            ControlEvent::Press(Control::JumpOrClimb) => {
                Self { up_held: true, up_fresh: true, up_has_climbed: false, ..self }
            }
            ControlEvent::Release(Control::JumpOrClimb) => Self { up_held: false, ..self },
            ControlEvent::ReleaseAll => Self::default(),
        }
    }

    /// The buttons for the tick after one that had `last`, and what is left for the tick after that.
    pub(in crate::rules) fn resolve(self, last: Buttons, up_is_up: bool) -> (Buttons, Self) {
        let up_has_climbed = (self.up_held || self.up_fresh) && (self.up_has_climbed || up_is_up);
        let up = |down: bool| match (down, up_has_climbed) {
            (false, _) => Buttons::NONE,
            (true, true) => Buttons::UP,
            (true, false) => Buttons::JUMP,
        };
        let fresh = self.fresh | up(self.up_fresh);
        // A release and a new press within one tick would look like one long press, so the press waits a tick.
        let postponed = fresh & last & (Buttons::JUMP | Buttons::DASH | Buttons::A | Buttons::B);
        let buttons = (self.held | up(self.up_held) | fresh) - postponed;
        (buttons, Self { fresh: postponed, up_fresh: false, up_has_climbed, ..self })
    }

    /// Only what is still held: presses that came and went are forgotten.
    pub fn held_only(self) -> Self {
        Self { fresh: Buttons::NONE, up_fresh: false, ..self }
    }
}
