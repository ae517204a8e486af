//! Game pads, through SDL's controller API. Any pad that is plugged in works, at any time.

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

pub struct Pads {
    subsystem: GameControllerSubsystem,
    /// By instance id. Dropping one closes it.
    open: BTreeMap<u32, GameController>,
    down: PadState,
}

impl Pads {
    pub fn new(sdl: &Sdl) -> Result<Self, String> {
        let subsystem = sdl.game_controller()?;
        // The sdl2 crate panics on an event for a button newer than it is, so buttons are polled instead.
        let mut events = sdl.event_pump()?;
        events.disable_event(EventType::ControllerButtonDown);
        events.disable_event(EventType::ControllerButtonUp);
        Ok(Self { subsystem, open: BTreeMap::new(), down: PadState::default() })
    }

    pub fn poll(&mut self, events: &[Event]) -> Vec<Input> {
        let mut pulled = false;
        for event in events {
            match *event {
                Event::ControllerDeviceAdded { which, .. } => {
                    self.open.extend(self.subsystem.open(which).map(|pad| (pad.instance_id(), pad)));
                }
                Event::ControllerDeviceRemoved { which, .. } => pulled |= self.open.remove(&which).is_some(),
                _ => {}
            }
        }
        let held = self.open.values().map(|pad| {
            let stick = [Axis::LeftX, Axis::LeftY].map(|axis| f32::from(pad.axis(axis)) / f32::from(i16::MAX));
            (BUTTONS.into_iter().filter(|&(button, _)| pad.button(button)).map(|(_, ours)| ours), stick.into())
        });
        self.down.update(held).into_iter().chain(pulled.then_some(Input::Interrupted)).collect()
    }
}
