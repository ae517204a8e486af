//! Parts: the half of an entity that never changes during a run.
//!
//! This file holds what decides how the entity plays. `appearance` holds how it is shown, and `declarations` holds what it
//! promises to `check`. Neither of those can change a run.

mod appearance;
mod block;
mod declarations;
mod state_facts;

use std::fmt;

use glam::IVec2;

use crate::rules::{Area, Entity, Id, Mode, Pen, Scene, Solidity};
use appearance::Appearance;
pub use appearance::FlockLook;
use block::Block;
use declarations::Declarations;
pub use declarations::{Aid, Horizon, Plate, Range};
pub(crate) use state_facts::{StateFacts, Wake};

/// When in a tick an entity is updated. An update sees the entities of earlier phases as they are now, and all others as they
/// were after the last tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Solids that nothing pushes, such as platforms and doors.
    Solids,
    /// Solids that others push, such as crates. They are updated one by one from the lowest, and each sees those before it.
    Loose,
    /// Everything else that is updated in every tick, such as enemies, traps and directors.
    Others,
    /// The player, who comes last so that mail reaches them in the tick in which it is sent.
    Guy,
    /// Entities that never move, such as coins. They are updated along with [`Others`](Self::Others), but only in a tick when
    /// the player overlaps them or they have mail.
    Asleep,
    /// Solids that never move and mostly wait, such as bricks. They are updated along with [`Solids`](Self::Solids), but only
    /// in a tick in which they may change. Only a kind that is written as a table can be one.
    Blocks,
}

type Update = Box<dyn Fn(&mut Entity, &mut Scene) + Send + Sync>;
/// A closure that works out some fact from an entity's current value.
type EntityQuery<T> = Box<dyn Fn(&Entity) -> T + Send + Sync>;

/// When a tick may skip the update of an entity that isn't asleep. See [`Part::dozes`].
#[derive(Clone, Copy)]
pub(in crate::rules) struct DozeCondition {
    /// The entity must be in one of these modes.
    modes: [Mode; 2],
    /// The player must be outside this area.
    wake_area: Area,
}

impl DozeCondition {
    /// The condition of an entity that is updated in every tick.
    pub const NEVER: Self = Self { modes: [Mode::new(""); 2], wake_area: Area { min: IVec2::MIN, max: IVec2::MAX } };

    /// Returns whether this tick can save time by skipping the update of `entity`. It can if the entity is in one of
    /// its idle modes, and didn't move in its last update, and the player is away from the area that wakes it.
    /// `guy_swept_area` is a box around the player and any fast move that they made in the last tick.
    #[inline]
    pub fn is_met(&self, entity: &Entity, guy_swept_area: Area) -> bool {
        self.modes.contains(&entity.mode) && !self.wake_area.overlaps(guy_swept_area) && entity.moved == IVec2::ZERO
    }
}

/// The half of an entity that never changes: its first value, the closures that update and draw it, and its promises to
/// `check`. A [`Kind`](crate::rules::Kind) makes one with [`Part::new`], and each of the other methods adds one more fact.
pub struct Part {
    /// The entity's value as the level begins.
    pub(crate) entity: Entity,
    pub(in crate::rules) update: Update,
    pub(crate) phase: Phase,
    /// The area under which the level's spatial indexes file a solid or a sleeping entity.
    pub(in crate::rules) bounds: Area,
    pub(in crate::rules) doze: DozeCondition,
    block: Option<Box<Block>>,
    outlasts_death: Option<EntityQuery<bool>>,
    pub(in crate::rules) is_target: Option<EntityQuery<bool>>,
    pub(crate) is_script: bool,
    pub(in crate::rules) catches: bool,
    pub(crate) is_coin: bool,
    /// A mode, and the points that the entity is worth while it is in that mode.
    pub(in crate::rules) points: Option<(Mode, u32)>,
    /// In lower case.
    pub(crate) tag: Option<String>,
    pub(in crate::rules) reserved_parts: Vec<Part>,
    pub(crate) appearance: Appearance,
    pub(crate) declared: Declarations,

    // Building the level fills in the remaining fields.
    /// The name of the kind or the ability that made it.
    pub(crate) kind: &'static str,
    /// The entity that reserved this one, or else its own id.
    pub(crate) owner: Id,
    /// The entities that this one has reserved, in the order in which it did so.
    pub(in crate::rules) reserved_ids: Vec<Id>,
    /// The index, in the level's spec, of the thing that it was made for. The player and their abilities' parts have none.
    pub(crate) thing_index: Option<usize>,
}

impl Part {
    /// Defines an entity that starts a run as `entity`. In each tick, `update` takes its value and returns the next
    /// one. In each frame, `draw` shows it.
    pub fn new(
        entity: Entity,
        update: impl Fn(Entity, &mut Scene) -> Entity + Send + Sync + 'static,
        draw: impl Fn(&Entity, &mut Pen) + Send + Sync + 'static,
    ) -> Self {
        // The stored closure works in place, so the compiler writes only the fields that `update` changes.
        let update_in_place = move |entity: &mut Entity, scene: &mut Scene| {
            let updated = update(*entity, scene);
            *entity = Entity { id: entity.id, moved: updated.position - entity.position, ..updated };
        };
        Self {
            entity,
            update: Box::new(update_in_place),
            phase: Phase::Others,
            bounds: entity.body(),
            doze: DozeCondition::NEVER,
            block: None,
            outlasts_death: None,
            is_target: None,
            is_script: false,
            catches: false,
            is_coin: false,
            points: None,
            tag: None,
            reserved_parts: Vec::new(),
            appearance: Appearance::new(Box::new(draw)),
            declared: Declarations::default(),
            kind: "",
            owner: Id::default(),
            reserved_ids: Vec::new(),
            thing_index: None,
        }
    }

    /// Makes the entity a solid, which blocks, carries and crushes others, and starts with the given `solidity`.
    ///
    /// This also declares that it stays within `range`. So if it fills the range along an axis, it can't move along that axis.
    pub fn solid(self, solidity: Solidity, range: Area) -> Self {
        let entity = Entity { solidity, ..self.entity };
        Self { entity, phase: Phase::Solids, bounds: range, ..self }.range(Range::Within(range))
    }

    /// Makes the entity a solid that other solids carry and push, as a crate is.
    pub fn loose(self) -> Self {
        let entity = Entity { solidity: Solidity::Solid, ..self.entity };
        Self { entity, phase: Phase::Loose, ..self }
    }

    /// Makes the entity one that only waits, as a coin does. It must never move, and is updated only while the player
    /// touches it or another entity has sent it a message. It then adds almost nothing to the cost of a tick, or of
    /// copying a state.
    pub fn asleep(self) -> Self {
        let body = self.entity.body();
        Self { phase: Phase::Asleep, bounds: body, ..self }.range(Range::Within(body))
    }

    /// Makes this entity stop a player who would otherwise pass right through it in one tick. It then gets to act
    /// before they meet whatever lies behind it, as a portal in front of spikes must. It works only along with
    /// `asleep`.
    pub fn catches(self) -> Self {
        Self { catches: true, ..self }
    }

    /// Lets a tick skip the entity's update, to save time. It is skipped while the player is outside `area`, and the
    /// entity is still, has no messages to read, and is in one of the two `modes` (states such as "idle" or "dead").
    /// For a single mode, give it twice.
    pub fn dozes(self, modes: [Mode; 2], area: Area) -> Self {
        Self { doze: DozeCondition { modes, wake_area: area }, ..self }
    }

    /// Makes the entity keep its value when the player respawns, if `is_kept` returns true for that value. Otherwise a
    /// respawn resets it.
    pub fn outlasts_death(self, is_kept: impl Fn(&Entity) -> bool + Send + Sync + 'static) -> Self {
        Self { outlasts_death: Some(Box::new(is_kept)), ..self }
    }

    /// Makes the entity stop the player's shots for as long as `is_target` returns true for its value. Any entity that an
    /// [attack](Scene::attack) overlaps is told that it is hurt, with or without this.
    pub fn target(self, is_target: impl Fn(&Entity) -> bool + Send + Sync + 'static) -> Self {
        Self { is_target: Some(Box::new(is_target)), ..self }
    }

    /// Marks the entity as a script that steers the player. A respawn doesn't reset it if starting it again would kill them.
    pub fn script(self) -> Self {
        Self { is_script: true, ..self }
    }

    /// Counts the entity among the level's coins. It counts as collected while its mode is [`Mode::TAKEN`].
    pub fn coin(self) -> Self {
        Self { is_coin: true, ..self }
    }

    /// Makes the entity worth `points` in the score for as long as it is in `mode`, a state such as "taken".
    pub fn points(self, mode: Mode, points: u32) -> Self {
        Self { points: Some((mode, points)), ..self }
    }

    /// Lets other entities find this one with [`Scene::tagged`], in any letter case. While its mode is [`Mode::TAKEN`], it
    /// acts as a key to the doors, platforms and saws that have that tag.
    pub fn tag(self, tag: impl Into<String>) -> Self {
        Self { tag: Some(tag.into().to_lowercase()), ..self }
    }

    /// Reserves another entity, such as a shot, since none can be created during play. The reserved entity finds this one
    /// with [`Scene::owner`], and this one finds it with [`Scene::reserved`].
    pub fn with(mut self, reserved: Part) -> Self {
        self.reserved_parts.push(reserved);
        self
    }

    /// Reserves `count` entities for this one to [spawn](Scene::spawn), each made by `make`. They begin in [`Mode::GONE`], and
    /// each can be spawned again once it has gone back to that mode.
    pub fn with_pool(mut self, count: usize, make: impl Fn() -> Part) -> Self {
        for _ in 0..count {
            let mut member = make();
            member.entity.mode = Mode::GONE;
            self.reserved_parts.push(member);
        }
        self
    }

    /// Returns whether `entity`, which this part defines, stays as it is when the player respawns, as a collected key
    /// does. Otherwise it is reset.
    pub(in crate::rules) fn is_kept_on_respawn(&self, entity: &Entity) -> bool {
        self.outlasts_death.as_ref().is_some_and(|is_kept| is_kept(entity))
    }

    /// Returns whether the entity that this part defines might keep its state when the player respawns, as a collected
    /// key does. If not, a respawn always resets it.
    pub(crate) fn may_outlast_death(&self) -> bool {
        self.outlasts_death.is_some() || self.is_script
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Part").field("phase", &self.phase).field("entity", &self.entity).finish_non_exhaustive()
    }
}
