//! How one entity reaches another without either knowing the other's kind.

use glam::IVec2;

use super::Buttons;

/// What an entity is told. All that is posted to it in a tick is merged, so the order of posting can't matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mail {
    /// Something lethal touched it.
    pub hurt: bool,
    /// The level is won. This outranks a hurt.
    pub win: bool,
    /// It is thrown upward. The strongest bounce counts.
    pub bounce: Option<Bounce>,
    /// It obeys these buttons and not the player's. Several steers hold all their buttons.
    pub steer: Option<Buttons>,
    /// The guy's feet go here after a death. Of several, the highest counts, then the one he faces.
    pub respawn: Option<IVec2>,
}

/// A throw upward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounce {
    /// Units a tick, from [`Tuning::launch_speed`](super::Tuning::launch_speed).
    pub speed: i32,
    /// The y that the feet leave from, so that the bounce peaks at one height however deep he had sunk.
    pub from: i32,
}

impl Mail {
    /// Nothing.
    pub const NONE: Self = Self { hurt: false, win: false, bounce: None, steer: None, respawn: None };
    /// Just a hurt.
    pub const HURT: Self = Self { hurt: true, ..Self::NONE };
    /// Just a win.
    pub const WIN: Self = Self { win: true, ..Self::NONE };

    /// Just a bounce.
    pub fn bounce(speed: i32, from: i32) -> Self {
        Self { bounce: Some(Bounce { speed, from }), ..Self::NONE }
    }

    /// Just a steer.
    pub fn steer(buttons: Buttons) -> Self {
        Self { steer: Some(buttons), ..Self::NONE }
    }

    /// Just a place to respawn.
    pub fn respawn(feet: IVec2) -> Self {
        Self { respawn: Some(feet), ..Self::NONE }
    }

    /// Both as one, for a receiver who faces `forward`.
    pub(super) fn merge(self, other: Self, forward: i32) -> Self {
        Self {
            hurt: self.hurt || other.hurt,
            win: self.win || other.win,
            bounce: self.bounce.into_iter().chain(other.bounce).max_by_key(|bounce| (bounce.speed, -bounce.from)),
            steer: self.steer.into_iter().chain(other.steer).reduce(|one, other| one | other),
            respawn: self.respawn.into_iter().chain(other.respawn).max_by_key(|feet| (-feet.y, feet.x * forward)),
        }
    }
}
