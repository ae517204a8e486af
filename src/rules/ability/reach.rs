//! The most that an ability can add to where the guy gets. The proof is built from these, and from the tuning.

use glam::IVec2;

/// A move that he can make in mid-air, some number of times between one footing and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AirMove {
    pub count: u32,
    /// For `ticks` he goes at most this fast, across and up or down, with no gravity.
    pub speed: IVec2,
    pub ticks: u32,
    /// Then he flies on at most this fast, across and upward.
    pub exit_speed: IVec2,
    /// Whether it takes something that hurts.
    pub is_knock_back: bool,
    /// How far he is lifted on to a ledge that he runs into, during its ticks.
    pub step_up_height: i32,
}

/// What an ability declares for the proof. Speeds are units a tick, and each is a most: too much only proves less, while
/// too little can make a proof false, which `check_laws` looks for.
///
/// ```
/// use boxhop::rules::{Reach, TILE};
///
/// let glide = Reach::nothing().falls_at(TILE / 20);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    pub(crate) is_anywhere: bool,
    pub(crate) run_speed: i32,
    pub(crate) slowest_fall: Option<i32>,
    pub(crate) fastest_fall: i32,
    pub(crate) least_gravity: Option<i32>,
    pub(crate) air_moves: Vec<AirMove>,
    /// In a leap or out of one, and out of one.
    pub(crate) max_step_up: i32,
    pub(crate) step_up_outside_dashes: i32,
    /// The speed of climbing.
    pub(crate) climb_speed: Option<i32>,
    /// How far off a wall may be, and his speed away from it.
    pub(crate) wall_jump: Option<(i32, i32)>,
    pub(crate) survives_harm: bool,
    pub(crate) hurts: bool,
    pub(crate) swims: bool,
    pub(crate) spares_jumps: bool,
}

impl Reach {
    /// It takes him nowhere that running and jumping don't. The other methods add to this.
    pub fn nothing() -> Self {
        Self::default()
    }

    /// It may take him anywhere, so nothing can be proved.
    pub fn anywhere() -> Self {
        Self { is_anywhere: true, ..Self::default() }
    }

    /// Away from ladders, it never changes how a jump rises. If that holds of all that he has, gaps are proved more finely.
    pub fn spares_jumps(self) -> Self {
        Self { spares_jumps: true, ..self }
    }

    /// He can keep up this sideways `speed`.
    pub fn runs_at(self, speed: i32) -> Self {
        Self { run_speed: self.run_speed.max(speed), ..self }
    }

    /// He can fall as slowly as this, or as fast.
    pub fn falls_at(self, speed: i32) -> Self {
        let slowest_fall = Some(self.slowest_fall.map_or(speed, |slowest| slowest.min(speed)));
        Self {
            slowest_fall,
            fastest_fall: self.fastest_fall.max(speed),
            is_anywhere: self.is_anywhere || speed <= 0,
            ..self
        }
    }

    /// He can feel as little `gravity` as this, rising or falling.
    pub fn floats(self, gravity: i32) -> Self {
        let least_gravity = Some(self.least_gravity.map_or(gravity, |least| least.min(gravity)));
        Self { least_gravity, is_anywhere: self.is_anywhere || gravity <= 0, ..self }
    }

    /// He can jump in the air `count` times between footings, with the upward `speed`.
    pub fn jumps(self, count: u32, speed: i32) -> Self {
        self.dashes(count, IVec2::ZERO, 0, IVec2::new(0, speed))
    }

    /// He can dash `count` times between footings: at `speed`, across and up or down, for `ticks` with no gravity. He
    /// `then` flies on at that speed, across and upward, under plain gravity.
    pub fn dashes(mut self, count: u32, speed: IVec2, ticks: u32, then: IVec2) -> Self {
        self.air_moves.extend((count > 0).then_some(AirMove {
            count,
            speed: speed.abs(),
            ticks,
            exit_speed: then.abs(),
            is_knock_back: false,
            step_up_height: 0,
        }));
        self
    }

    /// He can survive hurts and spikes. Between footings, `count` of them may each [push](super::Guy::push) him at
    /// `speed`, across and upward.
    pub fn survives_harm(mut self, count: u32, speed: IVec2) -> Self {
        let knock = AirMove {
            count,
            speed: IVec2::ZERO,
            ticks: 0,
            exit_speed: speed.abs(),
            is_knock_back: true,
            step_up_height: 0,
        };
        self.air_moves.extend((count > 0 && speed != IVec2::ZERO).then_some(knock));
        Self { survives_harm: true, ..self }
    }

    /// It can [hurt](super::Guy::hurt) him, or shift him when he has long been at rest, and so send him to a checkpoint.
    pub fn hurts(self) -> Self {
        Self { hurts: true, ..self }
    }

    /// He can be lifted on to a ledge that is `height` above his feet.
    pub fn steps_up(self, height: i32) -> Self {
        Self {
            max_step_up: self.max_step_up.max(height),
            step_up_outside_dashes: self.step_up_outside_dashes.max(height),
            ..self
        }
    }

    /// The same, but only during the dashes declared so far.
    pub(crate) fn steps_up_in_dashes(mut self, height: i32) -> Self {
        self.air_moves.iter_mut().for_each(|leap| leap.step_up_height = height);
        Self { max_step_up: self.max_step_up.max(height), ..self }
    }

    /// A ladder is a footing, and he climbs it at `speed`.
    pub fn climbs_ladders(self, speed: i32) -> Self {
        Self { climb_speed: self.climb_speed.max(Some(speed)), ..self }
    }

    /// A wall `within` that distance is a footing, and he leaves it at the sideways `speed`.
    pub fn jumps_off_walls(self, within: i32, speed: i32) -> Self {
        let (known_within, known_speed) = self.wall_jump.unwrap_or_default();
        Self { wall_jump: Some((within.max(known_within), speed.max(known_speed))), ..self }
    }

    /// For a [`Material`](crate::rules::Material): all of it is a footing.
    pub fn swims(self) -> Self {
        Self { swims: true, ..self }
    }

    /// Both together.
    pub(crate) fn union(self, other: &Self) -> Self {
        let mut both = self.runs_at(other.run_speed).steps_up(other.step_up_outside_dashes);
        both.max_step_up = both.max_step_up.max(other.max_step_up);
        both =
            other.slowest_fall.into_iter().fold(both, |both, speed| both.falls_at(speed).falls_at(other.fastest_fall));
        both = other.least_gravity.into_iter().fold(both, Self::floats);
        both = other.climb_speed.into_iter().fold(both, Self::climbs_ladders);
        both = other.wall_jump.into_iter().fold(both, |both, (within, speed)| both.jumps_off_walls(within, speed));
        both.air_moves.extend(&other.air_moves);
        both.is_anywhere |= other.is_anywhere;
        both.survives_harm |= other.survives_harm;
        both.hurts |= other.hurts;
        both
    }
}
