//! The unchanging half of an entity. This file is how it plays; `appearance` is how it is shown, and `declarations`
//! what it promises `check`. Neither of those can change a run.

mod appearance;
mod declarations;

use glam::IVec2;

use super::{Area, Entity, Id, Mode, Pen, Scene, Solidity};
use appearance::Appearance;
pub use appearance::FlockLook;
use declarations::Declarations;
pub use declarations::{Aid, Horizon, Plate, Range};

/// When in a tick an entity is updated. Each phase sees the earlier ones as they are now, and the rest as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Platforms and doors. Nothing pushes them.
    Solids,
    /// Crates: solids that others push. They go one by one from the lowest, and each sees those before it.
    Loose,
    /// Enemies, traps, directors.
    Others,
    /// The guy, last, so that mail reaches him in the tick it is posted.
    Guy,
    /// With [`Others`](Self::Others), but only in a tick when the guy overlaps it or it has mail. It never moves.
    Asleep,
}

type Update = Box<dyn Fn(&mut Entity, &mut Scene) + Send + Sync>;
type Question<T> = Box<dyn Fn(&Entity) -> T + Send + Sync>;

/// When an entity that is awake needs no update.
#[derive(Clone, Copy)]
pub(super) struct DozeCondition {
    modes: [Mode; 2],
    area: Area,
}

impl DozeCondition {
    pub const NEVER: Self = Self { modes: [Mode::new(""); 2], area: Area { min: IVec2::MIN, max: IVec2::MAX } };

    #[inline(always)]
    pub fn is_met(&self, entity: &Entity, guys_sweep: Area) -> bool {
        self.modes.contains(&entity.mode) && !self.area.overlaps(guys_sweep) && entity.moved == IVec2::ZERO
    }
}

/// One entity's first value, its update closure and its picture. The other methods each add one more fact.
pub struct Part {
    pub(crate) entity: Entity,
    pub(super) update: Update,
    pub(crate) phase: Phase,
    /// Where others look for a solid first.
    pub(super) bounds: Area,
    pub(super) doze: DozeCondition,
    outlasts_death: Option<Question<bool>>,
    pub(crate) is_script: bool,
    pub(super) catches: bool,
    pub(crate) is_coin: bool,
    pub(super) points: Option<(Mode, u32)>,
    pub(crate) tag: Option<String>,
    pub(super) reserved_parts: Vec<Part>,
    pub(crate) appearance: Appearance,
    pub(crate) declared: Declarations,
    // The level fills in the rest.
    pub(crate) kind: &'static str,
    pub(super) owner: Id,
    /// The index of the thing that it was made of.
    pub(crate) thing_index: Option<usize>,
}

impl Part {
    /// An entity that `update` steps once a tick and `draw` shows.
    pub fn new(
        entity: Entity,
        update: impl Fn(Entity, &mut Scene) -> Entity + Send + Sync + 'static,
        draw: impl Fn(&Entity, &mut Pen) + Send + Sync + 'static,
    ) -> Self {
        Self {
            entity,
            // In place, the compiler writes only the fields that `update` changes, and copies nothing.
            update: Box::new(move |entity, scene| {
                let updated = update(*entity, scene);
                *entity = Entity { id: entity.id, moved: updated.position - entity.position, ..updated };
            }),
            phase: Phase::Others,
            bounds: entity.body(),
            doze: DozeCondition::NEVER,
            outlasts_death: None,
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
            thing_index: None,
        }
    }

    /// Makes it a solid that starts as `solidity`. It declares that it keeps within `range`, and so can't move along an
    /// axis on which it starts out filling it.
    pub fn solid(self, solidity: Solidity, range: Area) -> Self {
        let entity = Entity { solidity, ..self.entity };
        Self { entity, phase: Phase::Solids, bounds: range, ..self }.range(Range::Within(range))
    }

    /// Makes it a solid that other solids carry and push, as a crate is.
    pub fn loose(self) -> Self {
        let entity = Entity { solidity: Solidity::Solid, ..self.entity };
        Self { entity, phase: Phase::Loose, ..self }
    }

    /// Makes it sleep until the guy touches it. Sleepers cost a tick, and a copy of the state, next to nothing.
    pub fn asleep(self) -> Self {
        let body = self.entity.body();
        Self { phase: Phase::Asleep, bounds: body, ..self }.range(Range::Within(body))
    }

    /// Makes this sleeper end the guy's move for the tick where his own speed would take him through it, so that it acts
    /// before he meets what lies behind it.
    pub fn catches(self) -> Self {
        Self { catches: true, ..self }
    }

    /// Leaves it as it is, with no update, while it is still, in one of two `modes`, with no mail, and the guy is away from `area`.
    pub fn dozes(self, modes: [Mode; 2], area: Area) -> Self {
        Self { doze: DozeCondition { modes, area }, ..self }
    }

    /// Says when it stays as it is while a respawn resets the rest.
    pub fn outlasts_death(self, when: impl Fn(&Entity) -> bool + Send + Sync + 'static) -> Self {
        Self { outlasts_death: Some(Box::new(when)), ..self }
    }

    /// Makes it a script that steers the guy. A respawn leaves it as it is, where beginning again would kill him.
    pub fn script(self) -> Self {
        Self { is_script: true, ..self }
    }

    /// Counts it among the level's coins, as collected while its mode is [`Mode::TAKEN`].
    pub fn coin(self) -> Self {
        Self { is_coin: true, ..self }
    }

    /// Adds `points` to the score while it is in `mode`.
    pub fn points(self, mode: Mode, points: u32) -> Self {
        Self { points: Some((mode, points)), ..self }
    }

    /// Lets others find it with [`Scene::tagged`], in any letter case. While its mode is [`Mode::TAKEN`] it acts as a key
    /// to the doors, platforms and saws with that tag.
    pub fn tag(self, tag: impl Into<String>) -> Self {
        Self { tag: Some(tag.into().to_lowercase()), ..self }
    }

    /// Reserves another entity, such as a shot, since nothing spawns in play. It finds this one by [`Scene::owner`].
    pub fn with(mut self, extra: Part) -> Self {
        self.reserved_parts.push(extra);
        self
    }

    /// Whether a respawn leaves `entity`, which is this part's, as it is.
    pub(super) fn is_kept_on_respawn(&self, entity: &Entity) -> bool {
        self.outlasts_death.as_ref().is_some_and(|outlasts| outlasts(entity))
    }

    /// Whether a respawn can ever leave it other than as it was placed.
    pub(crate) fn may_outlast_death(&self) -> bool {
        self.outlasts_death.is_some() || self.is_script
    }
}
