//! Game pads, through SDL's controller API. Any pad that is plugged in works, at any time.

use std::collections::{BTreeMap, BTreeSet};

use sdl2::controller::{Axis, Button, GameController};
use sdl2::event::{Event, EventType};
use sdl2::{GameControllerSubsystem, Sdl};

use crate::engine::{Input, Key, PadButton};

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
    down: BTreeSet<PadButton>,
}

impl Pads {
    pub fn new(sdl: &Sdl) -> Result<Self, String> {
        let subsystem = sdl.game_controller()?;
        // The sdl2 crate panics on an event for a button newer than it is, so buttons are polled instead.
        let mut events = sdl.event_pump()?;
        events.disable_event(EventType::ControllerButtonDown);
        events.disable_event(EventType::ControllerButtonUp);
        Ok(Self { subsystem, open: BTreeMap::new(), down: BTreeSet::new() })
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
        let down: BTreeSet<PadButton> = self.open.values().flat_map(|pad| self.held_on(pad)).collect();
        let released = self.down.difference(&down).map(|&button| Input::Release(Key::Pad(button)));
        let pressed = down.difference(&self.down).map(|&button| Input::Press(Key::Pad(button)));
        let inputs = released.chain(pressed).chain(pulled.then_some(Input::Interrupted)).collect();
        self.down = down;
        inputs
    }

    fn held_on(&self, pad: &GameController) -> impl Iterator<Item = PadButton> {
        let stick = [Axis::LeftX, Axis::LeftY].map(|axis| f32::from(pad.axis(axis)) / f32::from(i16::MAX));
        let buttons = BUTTONS.into_iter().filter(|&(button, _)| pad.button(button));
        buttons.map(|(_, ours)| ours).chain(PadButton::of_stick(stick.into(), &self.down))
    }
}
