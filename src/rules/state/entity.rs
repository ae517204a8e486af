//! The changing half of a thing in a level. The unchanging half is its [`Part`](crate::rules::Part).

use std::fmt;

use glam::IVec2;

use crate::rules::{Area, Buttons, tiles};

/// Names an entity, and its update closure, within one level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(in crate::rules) u16);

impl Id {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// What an entity is doing: a name of up to eight letters that compares as one number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode(pub(in crate::rules) u64);

impl Mode {
    /// How every entity starts, unless its kind says otherwise.
    pub const IDLE: Self = Self::new("idle");
    /// Killed. A dead guy is put back after [`RESPAWN_TICKS`](crate::rules::RESPAWN_TICKS).
    pub const DEAD: Self = Self::new("dead");
    /// The guy has won the level.
    pub const WON: Self = Self::new("won");
    /// Collected, as a coin or a key is.
    pub const TAKEN: Self = Self::new("taken");

    /// The guy, at rest on the ground.
    pub const STAND: Self = Self::new("stand");
    /// The guy, going along it.
    pub const RUN: Self = Self::new("run");
    /// The first moment after a hard landing. It plays as standing or running does.
    pub const LAND: Self = Self::new("land");
    /// From take-off to landing, so a jump that is coming down is still one.
    pub const JUMP: Self = Self::new("jump");
    /// Thrown upward, to a height that no button changes.
    pub const BOUNCE: Self = Self::new("bounce");
    /// Thrown sideways.
    pub const THROWN: Self = Self::new("thrown");
    /// In the air in any other way.
    pub const FALL: Self = Self::new("fall");

    /// A mode by its name, which traces and sprite sheets use.
    ///
    /// # Panics
    /// If the name is longer than eight bytes; in a `const`, that is a compile error.
    pub const fn new(name: &str) -> Self {
        assert!(name.len() <= 8, "a mode's name has at most eight letters");
        let mut bytes = [0; 8];
        bytes.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
        Self(u64::from_le_bytes(bytes))
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(String::from_utf8_lossy(&self.0.to_le_bytes()).trim_end_matches('\0'))
    }
}

impl fmt::Debug for Mode {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// The tick at which something happened. It takes the place of a timer: [`Scene::age`](crate::rules::Scene::age) reads it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(pub(in crate::rules) u32);

impl fmt::Debug for Stamp {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::NEVER { write!(out, "never") } else { write!(out, "tick {}", self.0) }
    }
}

impl Stamp {
    /// It hasn't happened. Older than any other stamp.
    pub const NEVER: Self = Self(u32::MAX);

    #[inline]
    pub(in crate::rules) fn age_at(self, tick: u32) -> u32 {
        tick.checked_sub(self.0).unwrap_or(u32::MAX)
    }
}

/// How an entity in [`Phase::Solids`](crate::rules::Phase::Solids) blocks others at the moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solidity {
    /// Not at all.
    None,
    /// Only its top, and only from above.
    OneWay,
    /// On every side.
    Solid,
}

/// When a test last updated an entity by itself, so that the next such update is a tick later. A step never sets it, and
/// it counts for nothing when entities are compared.
#[doc(hidden)]
#[derive(Clone, Copy, Default, Eq)]
pub struct LastUpdate {
    /// 0 for never. As bytes, it fits in what would be an entity's padding.
    pub(in crate::rules) tick: [u8; 4],
    pub(in crate::rules) buttons: Buttons,
    /// Whether the guy's abilities had numbers that only that update's scene holds.
    pub(in crate::rules) has_numbers: bool,
}

impl PartialEq for LastUpdate {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// All that changes about one thing, as a small value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entity {
    /// Which one this is. Set by the level.
    pub id: Id,
    /// Its top left corner, in units.
    pub position: IVec2,
    /// Its hitbox's width and height.
    pub size: IVec2,
    /// Units a tick.
    pub velocity: IVec2,
    /// How far it went in its last update, by any cause. Set by `step`.
    pub moved: IVec2,
    /// -1 for left, 1 for right.
    pub facing: i8,
    /// Whether it stands on something.
    pub grounded: bool,
    /// How it blocks others.
    pub solidity: Solidity,
    /// What it is doing.
    pub mode: Mode,
    /// When the mode began.
    pub since: Stamp,
    /// Other moments that its kind wants to remember.
    pub stamps: [Stamp; 3],
    /// Other numbers that its kind wants to remember.
    pub memo: [i32; 3],
    #[doc(hidden)]
    pub last_update: LastUpdate,
}

/// Lengths are in tiles, exactly, and speeds in tiles a tick.
impl fmt::Debug for Entity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let in_tiles = |vector: IVec2| vector.to_array().map(tiles);
        out.debug_struct("Entity")
            .field("id", &self.id.0)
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
    /// An idle entity that fills `body`, at rest and facing right.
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

    /// Its hitbox.
    #[inline]
    pub fn body(&self) -> Area {
        Area::new(self.position, self.size)
    }

    /// [`facing`](Self::facing), ready to multiply a length.
    #[inline]
    pub fn forward(&self) -> i32 {
        self.facing.into()
    }

    /// This entity with `mode` beginning `now`, even if it was in that mode already.
    #[inline]
    pub fn begin(self, mode: Mode, now: Stamp) -> Self {
        Self { mode, since: now, ..self }
    }

    /// This entity in `mode`, which begins `now` unless it is going on already.
    #[inline]
    pub fn keep(self, mode: Mode, now: Stamp) -> Self {
        if self.mode == mode { self } else { self.begin(mode, now) }
    }

    /// Neither dead nor finished with the level.
    #[inline]
    pub fn is_playing(&self) -> bool {
        self.mode != Mode::DEAD && self.mode != Mode::WON
    }
}
