//! The changing half of a thing in a level. The unchanging half is its [`Part`](crate::rules::Part).

use std::fmt;

use glam::IVec2;

use crate::rules::{Area, Buttons, tiles};

/// Identifies an entity, and its [`Part`](crate::rules::Part), within one level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(in crate::rules) u16);

impl Id {
    /// Returns the index of the entity's part in its level's list of parts.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// What an entity is doing. It is a name of up to eight letters, packed into one number so that it compares quickly.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode(pub(in crate::rules) u64);

impl Mode {
    /// The mode that every entity starts in, unless its kind says otherwise.
    pub const IDLE: Self = Self::new("idle");
    /// The entity has been killed. A dead player respawns after [`RESPAWN_TICKS`](crate::rules::RESPAWN_TICKS).
    pub const DEAD: Self = Self::new("dead");
    /// The player has won the level.
    pub const WON: Self = Self::new("won");
    /// The entity has been collected, as a coin or a key is.
    pub const TAKEN: Self = Self::new("taken");
    /// The entity isn't there: it has been destroyed, or is in a pool and hasn't been spawned yet.
    pub const GONE: Self = Self::new("gone");

    /// The player is at rest on the ground.
    pub const STAND: Self = Self::new("stand");
    /// The player is moving along the ground.
    pub const RUN: Self = Self::new("run");
    /// The player has just landed hard. This plays exactly as standing or running does.
    pub const LAND: Self = Self::new("land");
    /// The player has jumped, and not yet landed. It includes the way down.
    pub const JUMP: Self = Self::new("jump");
    /// The player has been thrown upward, to a height that no button changes.
    pub const BOUNCE: Self = Self::new("bounce");
    /// The player has been thrown sideways.
    pub const THROWN: Self = Self::new("thrown");
    /// The player is in the air without having jumped or been thrown.
    pub const FALL: Self = Self::new("fall");

    /// Makes the mode called `name`. A mode says what an entity is doing, such as "idle" or "jump". Traces and sprite
    /// sheets refer to it by that name.
    ///
    /// # Panics
    /// If the name is longer than eight bytes. In a `const`, that is a compile error.
    pub const fn new(name: &str) -> Self {
        assert!(name.len() <= 8, "a mode's name has at most eight letters");
        let mut bytes = [0; 8];
        let (used_bytes, _) = bytes.split_at_mut(name.len());
        used_bytes.copy_from_slice(name.as_bytes());
        Self(u64::from_le_bytes(bytes))
    }

    /// Makes the mode that is called by as much of `name` as fits in eight bytes.
    pub(crate) fn shortened(name: &str) -> Self {
        Self::new(&name[..name.floor_char_boundary(8)])
    }
}

/// Prints the mode's name.
impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let padded_name = self.0.to_le_bytes();
        out.pad(String::from_utf8_lossy(&padded_name).trim_end_matches('\0'))
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The tick at which something happened. Entities keep stamps instead of timers, and ask
/// [`Scene::age`](crate::rules::Scene::age) how long ago that was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(pub(in crate::rules) u32);

impl Stamp {
    /// The stamp of something that has never happened. Its age is greater than that of any other stamp.
    pub const NEVER: Self = Self(u32::MAX);

    /// Returns how many ticks before `tick` this stamp was made. A stamp is the tick at which something happened. For
    /// [`Stamp::NEVER`], or any stamp later than `tick`, it returns `u32::MAX`.
    #[inline]
    pub(in crate::rules) fn age_at(self, tick: u32) -> u32 {
        tick.checked_sub(self.0).unwrap_or(u32::MAX)
    }

    /// Returns the stamp of the following tick. [`Stamp::NEVER`] stays as it is.
    pub(in crate::rules) fn one_tick_later(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

impl fmt::Debug for Stamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::NEVER { write!(out, "never") } else { write!(out, "tick {}", self.0) }
    }
}

/// How an entity in [`Phase::Solids`](crate::rules::Phase::Solids) blocks others at the moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solidity {
    /// It blocks nothing.
    None,
    /// It blocks only what lands on its top.
    OneWay,
    /// It blocks on every side.
    Solid,
}

/// Records when a unit test last updated an entity by itself, so that the next such update can be one tick later.
/// A real step never sets it, and it is ignored when entities are compared.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct LastUpdate {
    /// The tick of that update, or 0 for never. It is stored as bytes so that it fits in an entity's padding.
    pub(in crate::rules) tick: [u8; 4],
    pub(in crate::rules) buttons: Buttons,
    /// Whether that update changed the numbers of the player's abilities. Only its scene holds the new ones.
    pub(in crate::rules) changed_ability_numbers: bool,
}

/// Any two are equal, so that this bookkeeping never makes two entities differ.
impl PartialEq for LastUpdate {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Everything that changes about one thing in a level, as a small `Copy` value. Lengths are in units of 1/256 pixel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entity {
    /// Which entity this is. The level sets it.
    pub id: Id,
    /// The top left corner of its hitbox.
    pub position: IVec2,
    /// The width and height of its hitbox.
    pub size: IVec2,
    /// Its speed along each axis, in units a tick.
    pub velocity: IVec2,
    /// How far it went in its last update, by any cause. `step` sets it.
    pub moved: IVec2,
    /// -1 for left, 1 for right.
    pub facing: i8,
    /// Whether it stands on something.
    pub grounded: bool,
    /// How it blocks others.
    pub solidity: Solidity,
    /// What it is doing.
    pub mode: Mode,
    /// When its mode began.
    pub since: Stamp,
    /// Other moments that its kind wants to remember.
    pub stamps: [Stamp; 3],
    /// Other numbers that its kind wants to remember.
    pub memo: [i32; 3],
    #[doc(hidden)]
    pub last_update: LastUpdate,
}

/// Prints lengths in tiles and speeds in tiles a tick, without rounding.
impl fmt::Debug for Entity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let in_tiles = |vector: IVec2| [tiles(vector.x), tiles(vector.y)];
        out.debug_struct("Entity")
            .field("id", &self.id.index())
            .field("position", &format_args!("{:?} tiles", in_tiles(self.position)))
            .field("size", &format_args!("{:?} tiles", in_tiles(self.size)))
            .field("velocity", &format_args!("{:?} tiles a tick", in_tiles(self.velocity)))
            .field("moved", &format_args!("{:?} tiles", in_tiles(self.moved)))
            .field("facing", &self.facing)
            .field("grounded", &self.grounded)
            .field("solidity", &self.solidity)
            .field("mode", &self.mode)
            .field("since", &self.since)
            .field("stamps", &self.stamps)
            .field("memo", &self.memo)
            .finish()
    }
}

impl Entity {
    /// Makes an idle entity that fills `body`, at rest and facing right.
    pub fn new(body: Area) -> Self {
        Self {
            id: Id::default(),
            position: body.min,
            size: body.size(),
            velocity: IVec2::ZERO,
            moved: IVec2::ZERO,
            facing: 1,
            grounded: false,
            solidity: Solidity::None,
            mode: Mode::IDLE,
            since: Stamp(0),
            stamps: [Stamp::NEVER; 3],
            memo: [0; 3],
            last_update: LastUpdate::default(),
        }
    }

    /// Returns the entity's hitbox.
    #[inline]
    pub fn body(&self) -> Area {
        Area::new(self.position, self.size)
    }

    /// Returns where the entity's hitbox was before its last update.
    #[inline]
    pub(crate) fn previous_body(&self) -> Area {
        self.body().moved(-self.moved)
    }

    /// Returns a box around the entity's hitbox both before and after its last update.
    #[inline]
    pub(crate) fn swept_area(&self) -> Area {
        self.body().union(self.previous_body())
    }

    /// Returns [`facing`](Self::facing) as an `i32`, ready to multiply a length: -1 for left, 1 for right.
    #[inline]
    pub fn forward(&self) -> i32 {
        self.facing.into()
    }

    /// Returns this entity switched to `mode`, an activity such as "jump", with `now` as the tick at which that began.
    /// The time restarts even if the entity was in that mode already.
    #[inline]
    pub fn begin(self, mode: Mode, now: Stamp) -> Self {
        Self { mode, since: now, ..self }
    }

    /// Returns this entity in `mode`, an activity such as "run". If it is in that mode already, nothing changes, so the
    /// time spent in the mode goes on counting. Otherwise the mode begins at the tick `now`.
    #[inline]
    pub fn keep(self, mode: Mode, now: Stamp) -> Self {
        if self.mode == mode { self } else { self.begin(mode, now) }
    }

    /// Returns whether the entity has neither died nor won.
    #[inline]
    pub fn is_playing(&self) -> bool {
        self.mode != Mode::DEAD && self.mode != Mode::WON
    }
}
