//! The most that an ability can add to where the player gets. A proof that a level can't be won is built from these
//! declarations, and from the tuning.
//!
//! A *footing* is any place where the player gets back their dashes and air jumps: the ground, a ladder, water and so on.

use glam::IVec2;

/// A move that the player can make in mid-air, a limited number of times between one footing and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AirMove {
    /// How many times it can be made.
    pub count: u32,
    /// The most speed during the move, sideways and up or down. There is no gravity for that time.
    pub speed: IVec2,
    /// How long the move lasts. It is 0 for one that only sets the velocity, such as an air jump.
    pub ticks: u32,
    /// The most speed with which the player flies on afterwards, sideways and upward.
    pub exit_speed: IVec2,
    /// Whether it is a knock-back, which happens only where something hurts the player.
    pub is_knock_back: bool,
    /// The highest ledge that the player is lifted on to during the move.
    pub step_up_height: i32,
}

/// What an ability declares for proofs: the most that it can add to where the player gets.
///
/// Speeds are units a tick. Declaring too much only means that less is proved. Declaring too little can make a proof false,
/// which `check_laws` looks for.
///
/// ```
/// use boxhop::rules::{Reach, TILE};
///
/// let glide = Reach::nothing().falls_at(TILE / 20);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// Whether there is no known limit, so that nothing can be proved.
    pub(crate) is_anywhere: bool,
    /// The greatest sideways speed that the player can keep up.
    pub(crate) run_speed: i32,
    pub(crate) slowest_fall: Option<i32>,
    pub(crate) fastest_fall: i32,
    pub(crate) least_gravity: Option<i32>,
    pub(crate) air_moves: Vec<AirMove>,
    /// The highest ledge that the player can be lifted on to, whether or not they are in a dash.
    pub(crate) max_step_up: i32,
    /// The highest ledge that they can be lifted on to when they aren't in a dash.
    pub(crate) step_up_outside_dashes: i32,
    /// The speed on ladders, if the player can climb them.
    pub(crate) climb_speed: Option<i32>,
    /// If the player can jump off walls: how far away a wall may be, and their sideways speed as they leave it.
    pub(crate) wall_jump: Option<(i32, i32)>,
    pub(crate) survives_harm: bool,
    pub(crate) hurts: bool,
    pub(crate) swims: bool,
    pub(crate) spares_jumps: bool,
}

impl Reach {
    /// Declares that the ability takes the player nowhere that running and jumping don't. The other methods add to this.
    pub fn nothing() -> Self {
        Self::default()
    }

    /// Declares that the ability may take the player anywhere, so that nothing can be proved while they have it.
    pub fn anywhere() -> Self {
        Self { is_anywhere: true, ..Self::default() }
    }

    /// Declares that, away from ladders, the ability never changes how a jump rises. If every ability that the player
    /// has declares this, a proof can tell more precisely which gaps are too wide to jump.
    pub fn spares_jumps(self) -> Self {
        Self { spares_jumps: true, ..self }
    }

    /// Declares that the ability lets the player keep up this sideways `speed`, in 1/256 pixel a tick.
    pub fn runs_at(self, speed: i32) -> Self {
        Self { run_speed: self.run_speed.max(speed), ..self }
    }

    /// Declares that the player can fall at this `speed`, which may be slower or faster than usual. A speed of 0 or less is
    /// flight, and so has no limit to its reach.
    pub fn falls_at(mut self, speed: i32) -> Self {
        self.slowest_fall = Some(self.slowest_fall.map_or(speed, |slowest| slowest.min(speed)));
        self.fastest_fall = self.fastest_fall.max(speed);
        self.is_anywhere |= speed <= 0;
        self
    }

    /// Declares that gravity can be as weak as `gravity`, whether the player is rising or falling. A gravity of 0 or less is
    /// flight, and so has no limit to its reach.
    pub fn floats(mut self, gravity: i32) -> Self {
        self.least_gravity = Some(self.least_gravity.map_or(gravity, |least| least.min(gravity)));
        self.is_anywhere |= gravity <= 0;
        self
    }

    /// Declares that the player can jump in the air `count` times before landing, with the upward `speed`.
    pub fn jumps(self, count: u32, speed: i32) -> Self {
        // An air jump is a dash that takes no time, and only leaves the player rising.
        self.dashes(count, IVec2::ZERO, 0, IVec2::new(0, speed))
    }

    /// Declares that the player can dash `count` times before landing.
    ///
    /// A dash lasts for `ticks` with no gravity, at up to `speed` sideways and up or down. The player then flies on
    /// under normal gravity, at up to `exit_speed` sideways and upward. Speeds are in 1/256 pixel a tick.
    pub fn dashes(mut self, count: u32, speed: IVec2, ticks: u32, exit_speed: IVec2) -> Self {
        if count > 0 {
            self.air_moves.push(AirMove {
                count,
                speed: speed.abs(),
                ticks,
                exit_speed: exit_speed.abs(),
                is_knock_back: false,
                step_up_height: 0,
            });
        }
        self
    }

    /// Declares that the player can survive enemies and spikes. Before they land, up to `count` of those may each
    /// [push](crate::rules::Guy::push) them at `speed`, sideways and upward.
    pub fn survives_harm(mut self, count: u32, speed: IVec2) -> Self {
        if count > 0 && speed != IVec2::ZERO {
            self.air_moves.push(AirMove {
                count,
                speed: IVec2::ZERO,
                ticks: 0,
                exit_speed: speed.abs(),
                is_knock_back: true,
                step_up_height: 0,
            });
        }
        Self { survives_harm: true, ..self }
    }

    /// Declares that the ability can [hurt](crate::rules::Guy::hurt) the player, or move one who has long been at rest.
    /// Either may kill them, and so send them to a checkpoint.
    pub fn hurts(self) -> Self {
        Self { hurts: true, ..self }
    }

    /// Declares that the player can be lifted on to a ledge whose top is `height` above their feet.
    pub fn steps_up(mut self, height: i32) -> Self {
        self.max_step_up = self.max_step_up.max(height);
        self.step_up_outside_dashes = self.step_up_outside_dashes.max(height);
        self
    }

    /// Declares that, during the dashes declared so far, the player can be lifted on to a ledge whose top is `height` above
    /// their feet.
    pub(crate) fn steps_up_in_dashes(mut self, height: i32) -> Self {
        for dash in &mut self.air_moves {
            dash.step_up_height = height;
        }
        self.max_step_up = self.max_step_up.max(height);
        self
    }

    /// Declares that the player can climb ladders at `speed`, and can jump from them as from the ground.
    pub fn climbs_ladders(self, speed: i32) -> Self {
        Self { climb_speed: self.climb_speed.max(Some(speed)), ..self }
    }

    /// Declares that the player can jump off any wall that is no further away than `within`, leaving it at the sideways
    /// `speed`. Lengths are in 1/256 pixel, and speeds are per tick.
    pub fn jumps_off_walls(self, within: i32, speed: i32) -> Self {
        let (known_within, known_speed) = self.wall_jump.unwrap_or_default();
        Self { wall_jump: Some((within.max(known_within), speed.max(known_speed))), ..self }
    }

    /// Declares that the player can rise freely anywhere inside a [`Material`](crate::rules::Material), as in water.
    pub fn swims(self) -> Self {
        Self { swims: true, ..self }
    }

    /// Combines the limits that two abilities declare on how they can move the player. The result covers a player who
    /// has both.
    ///
    /// `swims` and `spares_jumps` describe a single material or ability, so they aren't taken from `other`.
    pub(crate) fn union(self, other: &Self) -> Self {
        let mut both = self.runs_at(other.run_speed).steps_up(other.step_up_outside_dashes);
        both.max_step_up = both.max_step_up.max(other.max_step_up);
        if let Some(slowest_fall) = other.slowest_fall {
            both = both.falls_at(slowest_fall).falls_at(other.fastest_fall);
        }
        if let Some(gravity) = other.least_gravity {
            both = both.floats(gravity);
        }
        if let Some(speed) = other.climb_speed {
            both = both.climbs_ladders(speed);
        }
        if let Some((within, speed)) = other.wall_jump {
            both = both.jumps_off_walls(within, speed);
        }
        both.air_moves.extend(&other.air_moves);
        both.is_anywhere |= other.is_anywhere;
        both.survives_harm |= other.survives_harm;
        both.hurts |= other.hurts;
        both
    }
}
