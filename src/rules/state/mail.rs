//! How one entity affects another without either knowing the other's kind.

use std::cmp::max_by_key;

use glam::IVec2;

use super::{Entity, Id};
use crate::rules::{Buttons, MailNumbers, Number, Power};

/// What other entities tell an entity in one tick.
///
/// All mail to one receiver is merged into a single value, by rules that don't depend on the order of posting.
///
/// ```
/// use boxhop::rules::{Mail, TILE};
///
/// // A trap that hurts the player and knocks them to the left would post this.
/// let knock = Mail { hurt: true, ..Mail::push([-TILE / 4, 0].into()) };
/// assert!(knock.hurt && !knock.win);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mail {
    /// Something lethal has touched the receiver.
    pub hurt: bool,
    /// The level is won. This outranks a hurt.
    pub win: bool,
    /// The receiver is thrown upward. Of several bounces, the strongest counts.
    pub bounce: Option<Bounce>,
    /// The receiver obeys these buttons instead of the player's. Several steers hold all their buttons together.
    pub steer: Option<Buttons>,
    /// The player's feet are put here after a death. Of several points the highest counts, and then the one that is
    /// furthest in the direction that the player faces.
    pub respawn: Option<IVec2>,
    /// The player is thrown at this velocity, as by [`Guy::push`](crate::rules::Guy::push). On each axis, the strongest
    /// push counts.
    pub push: IVec2,
    /// The player is moved this far in this tick, as by a wind, unless a wall is in the way. On each axis, the strongest
    /// carry counts.
    pub carry: IVec2,
    /// The player's feet are put here, or on top of a slope that is here, if the player fits. Their speed is kept. Of
    /// several points, one is chosen as for `respawn`.
    pub warp: Option<IVec2>,
    /// The player gets back every move that they have spent in the air.
    pub refill: bool,
    /// The player has this power from the next tick on.
    pub grant: Option<Power>,
    /// Named numbers, which mean whatever the sender and the receiver agree on.
    pub numbers: MailNumbers,
}

/// A throw upward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounce {
    /// The upward speed in units a tick, from [`Tuning::launch_speed`](crate::rules::Tuning::launch_speed).
    pub speed: i32,
    /// The y that the feet leave from. It makes the bounce peak at the same height however deep the player had sunk.
    pub from: i32,
}

impl Mail {
    /// Mail that says nothing.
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
    /// Mail that hurts the receiver.
    pub const HURT: Self = Self { hurt: true, ..Self::NONE };
    /// Mail that wins the level.
    pub const WIN: Self = Self { win: true, ..Self::NONE };
    /// Mail that gives the player back the moves that they have spent in the air.
    pub const REFILL: Self = Self { refill: true, ..Self::NONE };

    /// Makes a message that throws the receiver upward at `speed`, in 1/256 pixel a tick. The bounce is measured as if
    /// the feet left from the y coordinate `from`, such as the top of a spring.
    pub fn bounce(speed: i32, from: i32) -> Self {
        Self { bounce: Some(Bounce { speed, from }), ..Self::NONE }
    }

    /// Makes mail that has the receiver obey `buttons` instead of the player's.
    pub fn steer(buttons: Buttons) -> Self {
        Self { steer: Some(buttons), ..Self::NONE }
    }

    /// Makes mail that moves the player's respawn point to `feet`.
    pub fn respawn(feet: IVec2) -> Self {
        Self { respawn: Some(feet), ..Self::NONE }
    }

    /// Makes mail that throws the player at `velocity`.
    pub fn push(velocity: IVec2) -> Self {
        Self { push: velocity, ..Self::NONE }
    }

    /// Makes mail that moves the player by `offset` in this tick, as a wind would.
    pub fn carry(offset: IVec2) -> Self {
        Self { carry: offset, ..Self::NONE }
    }

    /// Makes mail that teleports the player's feet to the point `feet`.
    pub fn warp(feet: IVec2) -> Self {
        Self { warp: Some(feet), ..Self::NONE }
    }

    /// Makes mail that gives the player `power`.
    pub fn grant(power: Power) -> Self {
        Self { grant: Some(power), ..Self::NONE }
    }

    /// Makes a message that carries the integer `value` under the name `number`. It means whatever the sender and the
    /// receiver agree on.
    pub fn number(number: Number, value: i32) -> Self {
        Self { numbers: MailNumbers::NONE.plus((number.key, value)), ..Self::NONE }
    }

    /// Makes this equal to [`Mail::NONE`]. It runs before every update, and writing only the fields is quicker than copying
    /// the whole of that large value.
    #[inline]
    pub(in crate::rules) fn clear(&mut self) {
        let Self { hurt, win, bounce, steer, respawn, push, carry, warp, refill, grant, numbers } = self;
        *hurt = false;
        *win = false;
        *bounce = None;
        *steer = None;
        *respawn = None;
        *push = IVec2::ZERO;
        *carry = IVec2::ZERO;
        *warp = None;
        *refill = false;
        *grant = None;
        *numbers = MailNumbers::NONE;
    }

    /// Merges into one value all the messages in `posted` that are addressed to `receiver`. Each item of `posted` is
    /// the id of an addressee and a message, such as "you are hurt".
    pub(in crate::rules) fn merged_for(receiver: &Entity, posted: &[(Id, Self)]) -> Self {
        let own_mail = posted.iter().filter(|(to, _)| *to == receiver.id).map(|(_, mail)| *mail);
        own_mail.reduce(|merged, mail| merged.merge(mail, receiver.forward())).unwrap_or(Self::NONE)
    }

    /// Merges two pieces of mail, giving the same result in either order. Ties are broken toward `forward`, the way that
    /// the receiver faces, so that a mirrored level plays out mirrored.
    fn merge(self, other: Self, forward: i32) -> Self {
        let better_bounce = |one, other| max_by_key(one, other, |bounce: &Bounce| (bounce.speed, -bounce.from));
        let better_point = |one, other| max_by_key(one, other, |feet: &IVec2| (-feet.y, feet.x * forward));
        Self {
            hurt: self.hurt || other.hurt,
            win: self.win || other.win,
            bounce: merge_options(self.bounce, other.bounce, better_bounce),
            steer: merge_options(self.steer, other.steer, Buttons::union),
            respawn: merge_options(self.respawn, other.respawn, better_point),
            push: strongest_on_each_axis(self.push, other.push, forward),
            carry: strongest_on_each_axis(self.carry, other.carry, forward),
            warp: merge_options(self.warp, other.warp, better_point),
            refill: self.refill || other.refill,
            grant: merge_options(self.grant, other.grant, Power::union),
            numbers: other.numbers.entries().fold(self.numbers, MailNumbers::plus),
        }
    }
}

/// Returns whichever of two optional values is present, or the result of `merge` if both are.
fn merge_options<T>(one: Option<T>, other: Option<T>, merge: impl FnOnce(T, T) -> T) -> Option<T> {
    match (one, other) {
        (Some(one), Some(other)) => Some(merge(one, other)),
        (one, other) => one.or(other),
    }
}

/// Takes the component of greater magnitude on each axis. Of two opposite ones that are equally strong, it takes the one
/// that points `forward` or upward.
fn strongest_on_each_axis(one: IVec2, other: IVec2, forward: i32) -> IVec2 {
    let x = max_by_key(one.x, other.x, |x| (x.unsigned_abs(), x.signum() == forward));
    let y = max_by_key(one.y, other.y, |y| (y.unsigned_abs(), *y < 0));
    IVec2::new(x, y)
}
