//! What a part promises about itself. `check` knows nothing else about a part, and `check_laws` tests each promise.

use glam::IVec2;

use super::{EntityQuery, Part, StateFacts};
use crate::rules::{Area, Entity, Mode, Power};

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
    /// Maps `age`, the ticks since something began, to the least age at which an entity acts the same. The search for a
    /// win compares these, so that it can treat more states as one.
    ///
    /// For example, `Until(10)` maps 25 to 10, and `Repeats(10)` maps 25 to 5.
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
    pub(crate) states: Option<Box<StateFacts>>,
    pub is_controlled: bool,
    pub steps_to_trigger: Vec<(Mode, u32)>,
}

impl Default for Declarations {
    /// Returns the declarations of an entity that promises nothing, so the level checker must assume it can do
    /// anything.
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
            states: None,
            is_controlled: false,
            steps_to_trigger: Vec::new(),
        }
    }
}

impl Part {
    /// Returns the moves that this entity declares that it can give the player as a pick-up, such as a dash, if any.
    pub(crate) fn granted_power(&self) -> Option<Power> {
        if let Aid::Grant(power) = self.declared.aid { Some(power) } else { None }
    }

    /// Declares where the entity's body can ever be. A proof that a level can't be won relies on this, and so does the
    /// choice of which entities are too far from the player to update.
    pub fn range(mut self, range: Range) -> Self {
        self.declared.range = range;
        self
    }

    /// Declares how far this solid can move in one tick along each axis, in 1/256 pixel.
    ///
    /// Without this, a proof that a level can't be won must assume that the solid can cross its whole range in one
    /// tick, and carry the player that far past a portal or a spring.
    pub fn top_speed(mut self, speed: IVec2) -> Self {
        self.declared.top_speed = speed.abs();
        self
    }

    /// Declares how the entity can help the player to get about: for example as ground to stand on, as a spring, or not
    /// at all. Without this, the level checker never calls a level that holds the entity unbeatable.
    pub fn aid(mut self, aid: Aid) -> Self {
        self.declared.aid = aid;
        self
    }

    /// Tells the search for a win when the entity's timer stops mattering, so that it has fewer states to explore.
    ///
    /// An entity is always in some mode, such as "idle" or "taken", and its timer is the number of ticks since that
    /// mode began. Given the entity, `horizon` returns which values of the timer act alike. For example, a pick-up that
    /// grows back after 90 ticks returns `Horizon::Until(90)` while it is taken: 90 ticks and more are all the same. An
    /// entity that never reads the timer returns `Horizon::Until(0)`. By default, every value counts as different.
    pub fn mode_horizon(mut self, horizon: impl Fn(&Entity) -> Horizon + Send + Sync + 'static) -> Self {
        self.declared.mode_horizon = Box::new(horizon);
        self
    }

    /// Tells the search for a win when the entity's `stamps`, the ticks at which it noted that something happened, stop
    /// mattering. The search then has fewer states to explore.
    ///
    /// For example, `Horizon::Until(2)` says that the entity acts the same whether a stamp is 2 ticks old or any older.
    pub fn stamp_horizon(mut self, horizon: Horizon) -> Self {
        self.declared.stamp_horizon = horizon;
        self
    }

    /// Declares that, until the player dies, the entity's state affects nothing else, as is usual for a coin. The
    /// search for a win can then ignore the entity.
    pub fn bystander(mut self) -> Self {
        self.declared.is_bystander = true;
        self
    }

    /// Declares that the entity never hurts or crushes the player. Where nothing can kill the player, a proof that the
    /// level can't be won needn't consider where a respawn would take them.
    pub fn harmless(mut self) -> Self {
        self.declared.is_harmless = true;
        self
    }

    /// Declares that the entity hurts the player only by touching them. Some abilities turn a hurt into a knock-back,
    /// which may help. With this, a proof that a level can't be won knows where such a knock-back can happen.
    pub fn hurts_by_touch(mut self) -> Self {
        self.declared.hurts_by_touch = true;
        self
    }

    /// Declares that the entity sends mail (messages such as "you are hurt") to nobody but the player. If the entity is
    /// [asleep](Self::asleep), this also declares that only the player's touch changes it.
    ///
    /// Without this, a proof that a level can't be won must assume that the entity may set off other sleeping entities,
    /// or be set off by their mail.
    pub fn meets_only_the_guy(mut self) -> Self {
        self.declared.meets_only_the_guy = true;
        self
    }

    /// Declares that this solid stays as it was placed, or that this goal can't be won, until some entity with `tag` is in
    /// [`Mode::TAKEN`](crate::rules::Mode::TAKEN), as a door waits for its key.
    pub fn opened_by(mut self, tag: impl Into<String>) -> Self {
        self.declared.needs_tag = Some(tag.into());
        self
    }

    /// Declares that this solid stays as it was placed, or that this goal can't be won, until the player has collected this many `coins`.
    pub fn opened_for(mut self, coins: usize) -> Self {
        self.declared.needs_coins = coins;
        self
    }

    /// Declares that this door stays open only while its switch is held, or while the player or a crate is in the doorway.
    pub fn shuts_again(mut self) -> Self {
        self.declared.shuts_again = true;
        self
    }

    /// Declares that this solid, while it is in its starting mode, doesn't change until the player stands on it. A
    /// crumbling block is an example.
    pub fn waits_for_feet(mut self) -> Self {
        self.declared.waits_for_feet = true;
        self
    }

    /// Declares that this tagged entity is a pressure plate, and whether it stays pressed.
    pub fn plate(mut self, plate: Plate) -> Self {
        self.declared.plate = Some(plate);
        self
    }

    /// Tells the search for a win where the player should go next in order to trigger this entity, which acts as a key.
    /// `next_target` gives that place for the entity's current state. By default, it is simply the entity's body.
    pub fn errand(mut self, next_target: impl Fn(&Entity) -> Area + Send + Sync + 'static) -> Self {
        self.declared.errand = Box::new(next_target);
        self
    }
}
