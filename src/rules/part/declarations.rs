//! What a part promises about itself. `check` knows nothing else of it, and `check_laws` tests each promise.

use glam::IVec2;

use super::{Part, Question};
use crate::rules::{Area, Entity, Power};

/// How long an age goes on mattering. The search takes states that differ only beyond this for the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// Every age is different.
    Forever,
    /// All ages from this one on act alike.
    Until(u32),
    /// Ages this far apart act alike.
    Repeats(u32),
}

impl Horizon {
    /// The least age that acts as `age` does.
    pub fn reduce(self, age: u32) -> u32 {
        match self {
            Self::Forever => age,
            Self::Until(limit) => age.min(limit),
            Self::Repeats(period) => age % period.max(1),
        }
    }
}

/// Where an entity's body can ever be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Range {
    /// It doesn't say.
    Anywhere,
    /// Inside this box.
    Within(Area),
    /// It falls to the ground and walks between walls and ledges, unless a solid or the ground moves it.
    Walks,
    /// It falls, and slides while it stands on something and the guy pushes it, unless a solid or the ground moves it.
    Pushed,
}

/// What an entity can do for the guy within its [`Range`]. A proof that a level can't be won relies on this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aid {
    /// It doesn't say, so it may help anywhere and no level that holds it is called unbeatable.
    Unknown,
    /// It takes him nowhere that his own buttons couldn't, even by a death.
    Nothing,
    /// It is a solid: he can stand on it, be moved by it and jump off it.
    Footing,
    /// It bounces him from its top by at most this height.
    Lift(i32),
    /// It pushes or carries him at this velocity, or at one that is no faster along either axis.
    Push(IVec2),
    /// It gives back what he has spent in the air, by a refill or by a number that an ability heeds.
    Refill,
    /// It moves him by this offset.
    Warp(IVec2),
    /// It grants at most this.
    Grant(Power),
    /// Touching it wins the level.
    Wins,
    /// Once he has touched it, he may come back from a death with his feet at its own. It never moves.
    Checkpoint,
}

/// When a tagged entity that never moves is [`Mode::TAKEN`](crate::rules::Mode::TAKEN).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plate {
    /// Only once the guy or a loose solid has been on it.
    Latched,
    /// Only while one is.
    Held,
}

pub struct Declarations {
    pub range: Range,
    pub top_speed: IVec2,
    pub aid: Aid,
    pub mode_horizon: Question<Horizon>,
    pub stamp_horizon: Horizon,
    pub is_bystander: bool,
    pub is_harmless: bool,
    pub hurts_by_touch: bool,
    pub meets_only_the_guy: bool,
    /// It stays as it was placed until something with this tag is taken, and he has this many coins.
    pub needs_tag: Option<String>,
    pub needs_coins: usize,
    pub shuts_again: bool,
    pub waits_for_feet: bool,
    /// It kills him where it would help, so it counts for nothing.
    pub is_forbidden: bool,
    pub plate: Option<Plate>,
    pub errand: Question<Area>,
}

impl Default for Declarations {
    fn default() -> Self {
        Self {
            range: Range::Anywhere,
            top_speed: IVec2::MAX,
            aid: Aid::Unknown,
            mode_horizon: Box::new(|_| Horizon::Forever),
            stamp_horizon: Horizon::Forever,
            is_bystander: false,
            is_harmless: false,
            hurts_by_touch: false,
            meets_only_the_guy: false,
            needs_tag: None,
            needs_coins: 0,
            shuts_again: false,
            waits_for_feet: false,
            is_forbidden: false,
            plate: None,
            errand: Box::new(Entity::body),
        }
    }
}

impl Part {
    /// The most that it grants, if it does.
    pub(crate) fn granted_power(&self) -> Option<Power> {
        if let Aid::Grant(power) = self.declared.aid { Some(power) } else { None }
    }

    /// Says where it can be.
    pub fn range(mut self, range: Range) -> Self {
        self.declared.range = range;
        self
    }

    /// Says how far this solid can move in one tick, along each axis. Without this, a proof assumes that it can cross
    /// its whole range at once, and carry the player that far past a portal or a spring.
    pub fn top_speed(mut self, speed: IVec2) -> Self {
        self.declared.top_speed = speed.abs();
        self
    }

    /// Says what it can do for the guy.
    pub fn aid(mut self, aid: Aid) -> Self {
        self.declared.aid = aid;
        self
    }

    /// Says how long the age of its mode matters.
    pub fn mode_horizon(mut self, horizon: impl Fn(&Entity) -> Horizon + Send + Sync + 'static) -> Self {
        self.declared.mode_horizon = Box::new(horizon);
        self
    }

    /// Says how long the ages of its other stamps matter.
    pub fn stamp_horizon(mut self, horizon: Horizon) -> Self {
        self.declared.stamp_horizon = horizon;
        self
    }

    /// Says that its state changes nothing else in a run without a death, so that the search can ignore it.
    pub fn bystander(mut self) -> Self {
        self.declared.is_bystander = true;
        self
    }

    /// Says that it never hurts or crushes the guy. Where nothing can kill him, a proof need not count respawns.
    pub fn harmless(mut self) -> Self {
        self.declared.is_harmless = true;
        self
    }

    /// Says that it hurts the guy only where it is. If he can survive that, a proof knows where he is knocked back.
    pub fn hurts_by_touch(mut self) -> Self {
        self.declared.hurts_by_touch = true;
        self
    }

    /// Says that it posts only to the guy and, if it sleeps, that only his touch changes it. A proof takes any other
    /// sleeper to be woken by mail from any other part.
    pub fn meets_only_the_guy(mut self) -> Self {
        self.declared.meets_only_the_guy = true;
        self
    }

    /// Says that this solid stays as it was placed until some entity with `tag` is
    /// [`Mode::TAKEN`](crate::rules::Mode::TAKEN).
    pub fn opened_by(mut self, tag: impl Into<String>) -> Self {
        self.declared.needs_tag = Some(tag.into());
        self
    }

    /// Says that this solid stays as it was placed until he has so many `coins`.
    pub fn opened_for(mut self, coins: usize) -> Self {
        self.declared.needs_coins = coins;
        self
    }

    /// Says that this solid is open only while what opens it is taken, or the guy or a loose solid is in the way.
    pub fn shuts_again(mut self) -> Self {
        self.declared.shuts_again = true;
        self
    }

    /// Says that this solid, while it is in the mode that it was placed in, stays as it is until the guy stands on it.
    pub fn waits_for_feet(mut self) -> Self {
        self.declared.waits_for_feet = true;
        self
    }

    /// Says what it takes for this tagged entity to be taken.
    pub fn plate(mut self, plate: Plate) -> Self {
        self.declared.plate = Some(plate);
        self
    }

    /// Tells the search where the guy should go next to get it taken, if that is not just to its body.
    pub fn errand(mut self, errand: impl Fn(&Entity) -> Area + Send + Sync + 'static) -> Self {
        self.declared.errand = Box::new(errand);
        self
    }
}
