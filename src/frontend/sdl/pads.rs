//! Game pads, through SDL's controller API. Any pad that is plugged in works, at any time.

use std::collections::{BTreeMap, BTreeSet};

use sdl2::controller::{Axis, Button, GameController};
use sdl2::event::{Event, EventType};
use sdl2::{GameControllerSubsystem, Sdl};

use crate::engine::{Input, Key, PadButton};

/// A stick counts from the first of these, out of 32,767, until it is back within the second, so it can't chatter.
const DEAD_ZONE: (i32, i32) = (14_000, 10_000);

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
        let (x, y) = (i32::from(pad.axis(Axis::LeftX)), i32::from(pad.axis(Axis::LeftY)));
        // Up and down need more of a push in a run, or a stick held a little low would drop him through platforms.
        let y = if y.abs() * 3 < x.abs() * 2 { 0 } else { y };
        let stick = [(-x, PadButton::Left), (x, PadButton::Right), (-y, PadButton::Up), (y, PadButton::Down)];
        let is_pushed =
            |&(push, way): &(i32, PadButton)| push > if self.down.contains(&way) { DEAD_ZONE.1 } else { DEAD_ZONE.0 };
        let buttons = BUTTONS.into_iter().filter(|&(button, _)| pad.button(button));
        buttons.map(|(_, ours)| ours).chain(stick.into_iter().filter(is_pushed).map(|(_, way)| way))
    }
}
