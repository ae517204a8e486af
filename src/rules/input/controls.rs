//! Folds presses and releases, which come at any time, into one set of buttons for each tick.

use super::Buttons;

/// The buttons that act when they go down, rather than while they are held.
const ACTION_BUTTONS: Buttons = Buttons::JUMP.union(Buttons::DASH).union(Buttons::A).union(Buttons::B);

/// What a key is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Ordinary buttons.
    Buttons(Buttons),
    /// The Up key. It means up at a ladder, and wherever a dash can be aimed. Otherwise it means jump.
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

/// What the player holds now, and what they have pressed since the last tick. A tap that is shorter than a tick still
/// counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    held: Buttons,
    /// The buttons that have gone down since the last tick, even if they have come up again.
    newly_pressed: Buttons,
    is_up_key_held: bool,
    is_up_key_newly_pressed: bool,
    /// Whether the present press of the Up key has meant up. If so it never turns into a jump, or the player would leap
    /// off the top of every ladder.
    up_key_has_meant_up: bool,
}

impl Controls {
    /// Returns these controls with `event` applied.
    pub(in crate::rules) fn after(mut self, event: ControlEvent) -> Self {
        match event {
            ControlEvent::Press(Control::Buttons(buttons)) => {
                self.held |= buttons;
                self.newly_pressed |= buttons;
            }
            ControlEvent::Release(Control::Buttons(buttons)) => self.held -= buttons,
            ControlEvent::Press(Control::JumpOrClimb) => {
                self.is_up_key_held = true;
                self.is_up_key_newly_pressed = true;
                self.up_key_has_meant_up = false;
            }
            ControlEvent::Release(Control::JumpOrClimb) => self.is_up_key_held = false,
            ControlEvent::ReleaseAll => self = Self::default(),
        }
        self
    }

    /// Decides the buttons for the coming tick, and returns them with the controls to keep for the tick after.
    ///
    /// `last_buttons` are the previous tick's. `up_key_means_up` says whether the Up key should climb or aim rather than
    /// jump.
    pub(in crate::rules) fn resolve(self, last_buttons: Buttons, up_key_means_up: bool) -> (Buttons, Self) {
        let is_up_key_in_use = self.is_up_key_held || self.is_up_key_newly_pressed;
        let up_key_has_meant_up = is_up_key_in_use && (self.up_key_has_meant_up || up_key_means_up);
        let up_key_button = if up_key_has_meant_up { Buttons::UP } else { Buttons::JUMP };

        let mut held = self.held;
        if self.is_up_key_held {
            held |= up_key_button;
        }
        let mut newly_pressed = self.newly_pressed;
        if self.is_up_key_newly_pressed {
            newly_pressed |= up_key_button;
        }

        // A release and a new press between two ticks would look like one long press, so the new press waits a tick.
        let postponed = newly_pressed & last_buttons & ACTION_BUTTONS;
        let buttons = (held | newly_pressed) - postponed;
        (buttons, Self { newly_pressed: postponed, is_up_key_newly_pressed: false, up_key_has_meant_up, ..self })
    }

    /// Returns these controls with only what is still held. Presses that have come and gone are forgotten.
    pub fn held_only(self) -> Self {
        Self { newly_pressed: Buttons::NONE, is_up_key_newly_pressed: false, ..self }
    }
}
