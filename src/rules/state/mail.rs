//! How one entity reaches another without either knowing the other's kind.

use glam::IVec2;

use crate::rules::{Buttons, MailNumbers, Number, Power};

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
    /// The guy is thrown at this velocity, as by [`Guy::push`](crate::rules::Guy::push). On each axis the strongest counts.
    pub push: IVec2,
    /// He is moved this far in this tick, as by a wind, and walls stop him. On each axis the strongest counts.
    pub carry: IVec2,
    /// His feet are put here or on a slope that is here, if he fits, and he keeps his speed. Of several, one is chosen as for a respawn.
    pub warp: Option<IVec2>,
    /// He has back all that he has spent in the air.
    pub refill: bool,
    /// He has this for good, from the next tick.
    pub grant: Option<Power>,
    /// Numbers that mean what the sender and the receiver agree.
    pub numbers: MailNumbers,
}

/// A throw upward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounce {
    /// Units a tick, from [`Tuning::launch_speed`](crate::rules::Tuning::launch_speed).
    pub speed: i32,
    /// The y that the feet leave from, so that the bounce peaks at one height however deep he had sunk.
    pub from: i32,
}

impl Mail {
    /// Nothing.
    pub const NONE: Self = Self {
        hurt: false,
        win: false,
        bounce: None,
        steer: None,
        respawn: None,
        push: IVec2::ZERO,
        carry: IVec2::ZERO,
        warp: None,
        refill: false,
        grant: None,
        numbers: MailNumbers::NONE,
    };
    /// Just a hurt.
    pub const HURT: Self = Self { hurt: true, ..Self::NONE };
    /// Just a win.
    pub const WIN: Self = Self { win: true, ..Self::NONE };
    /// Just a refill.
    pub const REFILL: Self = Self { refill: true, ..Self::NONE };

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

    /// Just a push.
    pub fn push(velocity: IVec2) -> Self {
        Self { push: velocity, ..Self::NONE }
    }

    /// Just a carry.
    pub fn carry(offset: IVec2) -> Self {
        Self { carry: offset, ..Self::NONE }
    }

    /// Just a warp.
    pub fn warp(feet: IVec2) -> Self {
        Self { warp: Some(feet), ..Self::NONE }
    }

    /// Just a power.
    pub fn grant(power: Power) -> Self {
        Self { grant: Some(power), ..Self::NONE }
    }

    /// Just a number.
    pub fn number(number: Number, value: i32) -> Self {
        Self { numbers: MailNumbers::NONE.plus((number.key, value)), ..Self::NONE }
    }

    /// Both as one, for a receiver who faces `forward`.
    pub(in crate::rules) fn merge(self, other: Self, forward: i32) -> Self {
        let along = |one: i32, other: i32, favoured: i32| {
            std::cmp::max_by_key(one, other, |it| (it.unsigned_abs(), it.signum() == favoured))
        };
        let strongest =
            |one: IVec2, other: IVec2| IVec2::new(along(one.x, other.x, forward), along(one.y, other.y, -1));
        let place =
            |one: Option<IVec2>, other| one.into_iter().chain(other).max_by_key(|feet| (-feet.y, feet.x * forward));
        Self {
            hurt: self.hurt || other.hurt,
            win: self.win || other.win,
            bounce: self.bounce.into_iter().chain(other.bounce).max_by_key(|bounce| (bounce.speed, -bounce.from)),
            steer: self.steer.into_iter().chain(other.steer).reduce(|one, other| one | other),
            respawn: place(self.respawn, other.respawn),
            push: strongest(self.push, other.push),
            carry: strongest(self.carry, other.carry),
            warp: place(self.warp, other.warp),
            refill: self.refill || other.refill,
            grant: self.grant.into_iter().chain(other.grant).reduce(Power::union),
            numbers: other.numbers.0.iter().take_while(|it| it.0 != 0).copied().fold(self.numbers, MailNumbers::plus),
        }
    }
}
