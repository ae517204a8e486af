//! Reads game pads through SDL's controller API. A pad can be plugged in or pulled out at any time.

use std::collections::BTreeMap;

use sdl2::controller::{Axis, Button, GameController};
use sdl2::event::{Event, EventType};
use sdl2::{GameControllerSubsystem, Sdl};

use crate::engine::{Input, PadButton, PadState};

const BUTTONS: [(Button, PadButton); 12] = [
    (Button::DPadLeft, PadButton::Left),
    (Button::DPadRight, PadButton::Right),
    (Button::DPadUp, PadButton::Up),
    (Button::DPadDown, PadButton::Down),
    (Button::A, PadButton::South),
    (Button::B, PadButton::East),
    (Button::X, PadButton::West),
    (Button::Y, PadButton::North),
    (Button::LeftShoulder, PadButton::LeftShoulder),
    (Button::RightShoulder, PadButton::RightShoulder),
    (Button::Start, PadButton::Start),
    (Button::Back, PadButton::Back),
];

/// All the pads that are plugged in, read as if they were one.
pub struct Pads {
    subsystem: GameControllerSubsystem,
    /// The pads by SDL's instance id. Dropping one closes it.
    connected: BTreeMap<u32, GameController>,
    /// The buttons that were down at the last poll.
    state: PadState,
}

impl Pads {
    /// Starts SDL's controller system. The pads themselves are opened when [`Pads::poll`] sees their events.
    pub fn new(sdl: &Sdl) -> Result<Self, String> {
        let subsystem = sdl.game_controller()?;
        // The sdl2 crate panics on an event for a button that it doesn't know, so buttons are polled instead.
        let mut events = sdl.event_pump()?;
        events.disable_event(EventType::ControllerButtonDown);
        events.disable_event(EventType::ControllerButtonUp);
        Ok(Self { subsystem, connected: BTreeMap::new(), state: PadState::default() })
    }

    /// Opens and closes the pads that `events` say were plugged in or pulled out, and reads all their buttons.
    ///
    /// Returns the presses and releases since the last poll, followed by [`Input::Interrupted`] if a pad was pulled
    /// out.
    pub fn poll(&mut self, events: &[Event]) -> Vec<Input> {
        let mut was_unplugged = false;
        for event in events {
            match *event {
                Event::ControllerDeviceAdded { which, .. } => {
                    if let Ok(pad) = self.subsystem.open(which) {
                        self.connected.insert(pad.instance_id(), pad);
                    }
                }
                Event::ControllerDeviceRemoved { which, .. } => {
                    was_unplugged |= self.connected.remove(&which).is_some();
                }
                _ => {}
            }
        }
        let readings = self.connected.values().map(|pad| (held_buttons(pad), left_stick(pad)));
        let mut inputs = self.state.update(readings);
        if was_unplugged {
            inputs.push(Input::Interrupted);
        }
        inputs
    }
}

/// Returns the buttons that are down on `pad`.
fn held_buttons(pad: &GameController) -> impl Iterator<Item = PadButton> {
    BUTTONS.into_iter().filter(|&(sdl_button, _)| pad.button(sdl_button)).map(|(_, button)| button)
}

/// Returns the position of the left stick of `pad`, from -1 to 1 on each axis.
fn left_stick(pad: &GameController) -> glam::Vec2 {
    let read = |axis| f32::from(pad.axis(axis)) / f32::from(i16::MAX);
    glam::vec2(read(Axis::LeftX), read(Axis::LeftY))
}
