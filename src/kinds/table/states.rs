//! The states of a table, as data. Numbers are as they were typed: in tiles, seconds, and tiles a second.

use crate::rules::{Cue, FilePosition, Mode, Solidity};

pub const GONE: Mode = Mode::GONE;

#[derive(Clone)]
pub struct State {
    pub name: String,
    /// The entity's mode while it is in this state.
    pub mode: Mode,
    pub motion: Option<Motion>,
    pub solidity: Solidity,
    pub hurts: bool,
    /// How high a stomp bounces the player.
    pub bounce: Option<f64>,
    /// What happens when an exit leads here.
    pub actions: Vec<Action>,
    /// The first of these that holds is taken.
    pub exits: Vec<Exit>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Fall,
    Walk { speed: f64 },
    Chase { speed: f64 },
    Hop { height: f64, speed: f64 },
    Fly { forward: f64, down: f64 },
    Home,
}

#[derive(Clone)]
pub enum Action {
    Switch(Switching, String),
    /// Holds the name of the kind, and where that was typed.
    Emit(String, Option<FilePosition>),
    Coin,
    Sound(Cue),
}

/// What an action does to a tag.
#[derive(Clone, Copy, PartialEq)]
pub enum Switching {
    Set,
    Clear,
    Flip,
}

#[derive(Clone)]
pub struct Exit {
    pub event: Event,
    /// The index of the state that it leads to, or `None` for `gone`.
    pub to: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub enum Event {
    After(f64),
    Near(f64),
    Far(f64),
    Touched,
    Stomped,
    Stood,
    Bumped,
    Hit,
    Jumped,
    Landed,
    Blocked,
    If(String),
    Unless(String),
}

impl Event {
    /// Returns whether the player must do something to the thing itself for this event to hold.
    pub fn needs_the_player(&self) -> bool {
        matches!(self, Self::Touched | Self::Stomped | Self::Stood | Self::Bumped | Self::Hit)
    }

    /// Returns whether this event comes about whatever the player does.
    pub fn is_automatic(&self) -> bool {
        matches!(self, Self::After(_) | Self::Landed | Self::Blocked)
    }
}

impl State {
    /// Returns whether a thing in this state can change its place, other than by going home.
    pub fn travels(&self) -> bool {
        self.motion.is_some_and(|motion| motion != Motion::Home)
    }

    /// Returns whether a thing in this state must know of any touch by the player, other than a bump that a fixed solid stops.
    pub fn feels_touch(&self) -> bool {
        let is_fixed_solid = self.solidity == Solidity::Solid && !self.travels();
        let is_contact = |exit: &Exit| match exit.event {
            Event::Touched | Event::Stomped | Event::Stood => true,
            Event::Bumped => !is_fixed_solid,
            _ => false,
        };
        self.hurts || self.bounce.is_some() || self.exits.iter().any(is_contact)
    }

    /// Returns whether a thing that is still stays in this state until the player comes close, hits it or changes a tag.
    pub fn only_waits(&self) -> bool {
        !self.exits.iter().any(|exit| matches!(exit.event, Event::After(_) | Event::Far(_) | Event::Jumped))
    }

    /// Returns the seconds after which this state is left at the latest, and the index of the next, if it has a timer.
    pub fn timer(&self) -> Option<(f64, Option<usize>)> {
        let timers = self.exits.iter().filter_map(|exit| match exit.event {
            Event::After(seconds) => Some((seconds, exit.to)),
            _ => None,
        });
        timers.min_by(|one, other| one.0.total_cmp(&other.0))
    }

    /// Returns each tag that this state's actions or exits name.
    pub fn tags_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let switched = self.actions.iter_mut().filter_map(|action| match action {
            Action::Switch(_, tag) => Some(tag),
            _ => None,
        });
        let read = self.exits.iter_mut().filter_map(|exit| match &mut exit.event {
            Event::If(tag) | Event::Unless(tag) => Some(tag),
            _ => None,
        });
        switched.chain(read)
    }
}
