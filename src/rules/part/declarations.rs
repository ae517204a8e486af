//! What a part promises about itself. `check` knows nothing else about a part, and `check_laws` tests each promise.

use glam::IVec2;

use super::{EntityQuery, Part};
use crate::rules::{Area, Entity, Power};

/// For how long the age of a mode or a stamp affects what an entity does. The search merges states that differ only in ages
/// that act alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// Every age may act differently.
    Forever,
    /// All ages from this many ticks on act alike.
    Until(u32),
    /// Ages that are a multiple of this many ticks apart act alike.
    Repeats(u32),
}

impl Horizon {
    /// Returns the least age that acts just as `age` does under this horizon.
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
    /// No promise is made.
    Anywhere,
    /// It stays inside this box.
    Within(Area),
    /// It falls to the ground and walks between walls and ledges, unless a solid or a conveyor moves it.
    Walks,
    /// It falls, and slides along the ground while the player pushes it, unless a solid or a conveyor moves it.
    Pushed,
}

/// How an entity can help the player, anywhere within its [`Range`]. A proof that a level can't be won relies on this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aid {
    /// No promise is made. It may help in any way, so no level that holds it is called unbeatable.
    Unknown,
    /// It takes the player nowhere that their own moves couldn't, even by killing them.
    Nothing,
    /// It is a solid: the player can stand on it, be moved by it, and jump off it.
    Footing,
    /// It bounces the player to at most this height above its top.
    Lift(i32),
    /// It pushes or carries the player at this velocity, or at one that is no faster along either axis.
    Push(IVec2),
    /// It gives back moves that the player has used in the air, either by a refill or by sending an ability a number.
    Refill,
    /// It teleports the player by this offset.
    Warp(IVec2),
    /// It gives the player at most this power.
    Grant(Power),
    /// Touching it wins the level.
    Wins,
    /// Once the player has touched it, they may respawn with their feet at its bottom. It never moves.
    Checkpoint,
}

/// How a pressure plate works: when a tagged entity that never moves is in [`Mode::TAKEN`](crate::rules::Mode::TAKEN).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plate {
    /// Only after the player or a crate has been on it.
    Latched,
    /// Only while the player or a crate is on it.
    Held,
}

/// All the promises of one [`Part`]. The methods of `Part` below set the fields, and explain each.
pub struct Declarations {
    pub range: Range,
    pub top_speed: IVec2,
    pub aid: Aid,
    pub mode_horizon: EntityQuery<Horizon>,
    pub stamp_horizon: Horizon,
    pub is_bystander: bool,
    pub is_harmless: bool,
    pub hurts_by_touch: bool,
    pub meets_only_the_guy: bool,
    /// The entity stays as it was placed until something with this tag is taken.
    pub needs_tag: Option<String>,
    /// The entity stays as it was placed until the player has this many coins.
    pub needs_coins: usize,
    pub shuts_again: bool,
    pub waits_for_feet: bool,
    /// In this copy of the level the entity kills the player wherever it would have helped them, so proofs ignore it.
    pub is_forbidden: bool,
    pub plate: Option<Plate>,
    pub errand: EntityQuery<Area>,
}

impl Default for Declarations {
    /// Returns the declarations of a part that promises nothing, so that `check` must assume the most of it.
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
    /// Returns the power that this part declares that it can give the player, if it declares one.
    pub(crate) fn granted_power(&self) -> Option<Power> {
        if let Aid::Grant(power) = self.declared.aid { Some(power) } else { None }
    }

    /// Declares where the entity's body can ever be.
    pub fn range(mut self, range: Range) -> Self {
        self.declared.range = range;
        self
    }

    /// Declares how far this solid can move in one tick, along each axis. Without this, a proof assumes that it can cross
    /// its whole range at once, and carry the player that far past a portal or a spring.
    pub fn top_speed(mut self, speed: IVec2) -> Self {
        self.declared.top_speed = speed.abs();
        self
    }

    /// Declares how the entity can help the player. Without this, no level that holds it is called unbeatable.
    pub fn aid(mut self, aid: Aid) -> Self {
        self.declared.aid = aid;
        self
    }

    /// Declares for how long the age of the entity's current mode affects what it does, so that the search can merge states.
    pub fn mode_horizon(mut self, horizon: impl Fn(&Entity) -> Horizon + Send + Sync + 'static) -> Self {
        self.declared.mode_horizon = Box::new(horizon);
        self
    }

    /// Declares for how long the ages of the entity's `stamps` affect what it does, so that the search can merge states.
    pub fn stamp_horizon(mut self, horizon: Horizon) -> Self {
        self.declared.stamp_horizon = horizon;
        self
    }

    /// Declares that, until the player dies, the entity's state affects nothing else. The search can then ignore it.
    pub fn bystander(mut self) -> Self {
        self.declared.is_bystander = true;
        self
    }

    /// Declares that the entity never hurts or crushes the player. Where nothing can kill them, a proof needn't consider
    /// respawns.
    pub fn harmless(mut self) -> Self {
        self.declared.is_harmless = true;
        self
    }

    /// Declares that the entity hurts the player only by touching them. If they can survive that, a proof then knows where
    /// they can be knocked back from.
    pub fn hurts_by_touch(mut self) -> Self {
        self.declared.hurts_by_touch = true;
        self
    }

    /// Declares that the entity sends mail only to the player and, if it is [asleep](Self::asleep), that only the player's
    /// touch changes it. Without this, a proof assumes that it may wake other sleeping entities, or be woken by their mail.
    pub fn meets_only_the_guy(mut self) -> Self {
        self.declared.meets_only_the_guy = true;
        self
    }

    /// Declares that this solid stays as it was placed until some entity with `tag` is in
    /// [`Mode::TAKEN`](crate::rules::Mode::TAKEN), as a door waits for its key.
    pub fn opened_by(mut self, tag: impl Into<String>) -> Self {
        self.declared.needs_tag = Some(tag.into());
        self
    }

    /// Declares that this solid stays as it was placed until the player has collected this many `coins`.
    pub fn opened_for(mut self, coins: usize) -> Self {
        self.declared.needs_coins = coins;
        self
    }

    /// Declares that this door stays open only while its switch is held, or while the player or a crate is in the doorway.
    pub fn shuts_again(mut self) -> Self {
        self.declared.shuts_again = true;
        self
    }

    /// Declares that this solid, while it is in the mode that it was placed in, doesn't change until the player stands on it.
    pub fn waits_for_feet(mut self) -> Self {
        self.declared.waits_for_feet = true;
        self
    }

    /// Declares that this tagged entity is a pressure plate, and whether it stays pressed.
    pub fn plate(mut self, plate: Plate) -> Self {
        self.declared.plate = Some(plate);
        self
    }

    /// Tells the search where the player should go next in order to trigger this tagged entity. By default, that is simply
    /// the entity's body.
    pub fn errand(mut self, next_target: impl Fn(&Entity) -> Area + Send + Sync + 'static) -> Self {
        self.declared.errand = Box::new(next_target);
        self
    }
}
