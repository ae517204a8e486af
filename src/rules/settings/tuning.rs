//! The tuning in the game's own measures: whole units and ticks. It is converted once, when a level is built.

use glam::{IVec2, ivec2};

use super::core_settings::{CoreSettings, DEFAULT_RUN_UP};
use super::error::TuningError;
use super::given::Given;
use super::tuning_spec::TuningSpec;
use crate::rules::{Power, Problem, TILE, units};

/// The most of the player's own sideways speed that a jump keeps, in tiles a second, unless `run_speed` is more.
const MAX_TAKEOFF_SPEED: f64 = 16.0;
/// The most of a platform's speed that a jump keeps, in tiles a second.
const MAX_PLATFORM_BOOST: f64 = 12.0;
/// How long the player can't steer after being thrown sideways.
const THROW_SECONDS: f64 = 0.25;
/// A fitted jump must overshoot `jump_height` by less than this.
const JUMP_HEIGHT_TOLERANCE: i32 = TILE / 16;
/// A fitted jump must reach its top within this many ticks of `jump_time`.
const JUMP_TIME_TOLERANCE: f64 = 2.0;

/// How much the player's sideways speed can change in one tick, in [`Grip::SUBUNITS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grip {
    /// When speeding up in the held direction.
    pub start: i32,
    /// When braking with no direction held.
    pub stop: i32,
}

impl Grip {
    /// The number of subunits in a unit. They are needed because a slow run-up gains less than one unit in a tick.
    pub const SUBUNITS: i32 = 256;

    /// Makes the player's rates of speeding up (`start`) and of braking (`stop`), each multiplied by `factor`.
    ///
    /// The arguments are in units (1/256 pixel) a tick per tick. The result is in the finer `SUBUNITS`, rounded up.
    /// `factor` is 1 on the ground, and the `air_control` setting in the air.
    fn scaled(start: f64, stop: f64, factor: f64) -> Self {
        // The small subtraction stops a float's error from rounding an exact result up.
        let to_subunits = |acceleration: f64| (acceleration * factor * f64::from(Self::SUBUNITS) - 1e-6).ceil() as i32;
        Self { start: to_subunits(start), stop: to_subunits(stop) }
    }
}

/// How the player moves, in units and ticks. Speeds are units a tick, and a gravity is the speed gained in one tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tuning {
    /// The tick rate that this tuning was converted for.
    pub ticks_per_second: u32,
    /// The player's width and height.
    pub body: IVec2,
    /// The top speed of a run.
    pub run_speed: i32,
    /// Sideways acceleration and braking on the ground.
    pub ground_grip: Grip,
    /// Sideways acceleration and braking in the air.
    pub air_grip: Grip,
    /// Gravity on the way up.
    pub gravity: i32,
    /// Gravity on the way down.
    pub fall_gravity: i32,
    /// Gravity on the way up once jump is released, which makes a tap a short hop.
    pub cut_gravity: i32,
    /// The vertical speed below which a held jump counts as near its top.
    pub hang_speed: i32,
    /// The fraction of gravity that acts near the top of a held jump, in thousandths.
    pub hang_gravity_permille: i32,
    /// The upward speed at the start of a jump.
    pub jump_speed: i32,
    /// The top speed of a fall.
    pub max_fall: i32,
    /// The top speed of a fall while Down is held.
    pub fast_fall: i32,
    /// Ticks after leaving the ground in which a jump still works.
    pub coyote: u32,
    /// Ticks for which an early press of jump is remembered.
    pub jump_buffer: u32,
    /// The most of the player's own sideways speed that a jump keeps.
    pub max_takeoff_speed: i32,
    /// The most of a platform's speed that a jump keeps, along each axis.
    pub platform_boost: i32,
    /// How far the player may be slid aside, to get round a corner that their head clips or that would crush them.
    pub corner_correction: i32,
    /// Ticks for which the player can't steer after being thrown sideways.
    pub throw_ticks: u32,
    /// How many extra jumps the player has before landing.
    pub air_jumps: u32,
    /// Whether the player can slide down walls and jump off them.
    pub wall_jump: bool,
    /// Whether the player can dash.
    pub dash: bool,
    /// How many dashes the player has before landing, if they can dash.
    pub dashes: u32,
    /// Whether a dash can be aimed in eight directions. If so, the Up key never jumps.
    pub has_eight_way_dash: bool,
}

impl Tuning {
    /// Converts `spec` for a game that runs at `ticks_per_second`. Fails if a setting is wrong, or the jump is impossible.
    pub fn new(spec: &TuningSpec, ticks_per_second: u32) -> Result<Self, Problem> {
        Self::read(&Given::new(&spec.given_values(), None, ticks_per_second))
    }

    /// Reads the core settings from what a level gives, converts them to units and ticks, and finds the gravity that makes
    /// the jump as high and as long as they say.
    pub(in crate::rules) fn read(given: &Given) -> Result<Self, Problem> {
        let settings = CoreSettings::read(given)?;
        let start = run_acceleration(settings.run_speed, settings.run_up, given);
        let stop = run_acceleration(settings.run_speed, settings.stop_time, given);
        let without_jump = Self {
            ticks_per_second: given.ticks_per_second,
            // An even width has an exact middle, so a mirrored level plays as an exact mirror image.
            body: ivec2(2 * units(settings.body[0] / 2.0), units(settings.body[1])),
            run_speed: given.per_tick(settings.run_speed),
            ground_grip: Grip::scaled(start, stop, 1.0),
            air_grip: Grip::scaled(start, stop, settings.air_control),
            // `fit_jump` fills in these five.
            gravity: 0,
            fall_gravity: 0,
            cut_gravity: 0,
            hang_speed: 0,
            jump_speed: 0,
            hang_gravity_permille: (settings.hang * 1000.0).round() as i32,
            max_fall: given.per_tick(settings.max_fall),
            fast_fall: given.per_tick(settings.fast_fall),
            coyote: given.ticks(settings.coyote),
            jump_buffer: given.ticks(settings.jump_buffer),
            max_takeoff_speed: given.per_tick(MAX_TAKEOFF_SPEED.max(settings.run_speed)),
            platform_boost: given.per_tick(MAX_PLATFORM_BOOST),
            corner_correction: TILE / 2,
            throw_ticks: given.ticks(THROW_SECONDS),
            air_jumps: settings.air_jumps,
            wall_jump: settings.wall_jump,
            dash: settings.dash,
            dashes: settings.dashes,
            has_eight_way_dash: settings.dash_directions == 8,
        };
        without_jump.fit_jump(&settings).ok_or_else(|| {
            let error = TuningError::ImpossibleJump { height: settings.jump_height, seconds: settings.jump_time };
            Problem::new(error).at(given.position_of("jump_time").or(given.position_of("jump_height")))
        })
    }

    /// Returns this tuning as it is for a player whose pick-ups have given them `power`, such as a dash or a higher
    /// jump. Gravity doesn't change, so a higher jump takes longer.
    pub(in crate::rules) fn with_power(&self, power: Power) -> Self {
        Self {
            jump_speed: self.jump_speed.max(self.held_jump_speed(power.jump_height)),
            air_jumps: self.air_jumps.max(power.air_jumps),
            wall_jump: self.wall_jump || power.wall_jump,
            dash: self.dash || power.dashes > 0,
            dashes: self.dashes.max(power.dashes),
            ..*self
        }
    }

    /// Returns the downward speed one tick after `speed`, under normal gravity and limited to `max_fall`.
    #[inline]
    pub fn fall(&self, speed: i32) -> i32 {
        self.apply_normal_gravity(speed).min(self.max_fall)
    }

    /// Returns the downward speed one tick after `speed` during a jump, limited to `max_fall`. The jump lingers at its top
    /// while the button `is_held`, and ends early if it isn't.
    #[inline]
    pub fn fall_in_jump(&self, speed: i32, is_held: bool) -> i32 {
        self.apply_jump_gravity(speed, is_held).min(self.max_fall)
    }

    /// Returns the downward speed one tick after `speed`, with no top speed. During a jump, `is_jump_held` says whether the
    /// button is still down. At any other time it is `None`, and gravity is normal.
    #[inline]
    pub fn apply_gravity(&self, speed: i32, is_jump_held: Option<bool>) -> i32 {
        match is_jump_held {
            Some(is_held) => self.apply_jump_gravity(speed, is_held),
            None => self.apply_normal_gravity(speed),
        }
    }

    /// Returns the downward speed one tick after `speed`, under normal gravity and with no top speed.
    #[inline]
    fn apply_normal_gravity(&self, speed: i32) -> i32 {
        speed + self.gravity_at(speed)
    }

    /// Returns the downward speed one tick after `speed` during a jump, with no top speed.
    ///
    /// While the button `is_held`, gravity is weaker near the top of the jump. Once it is released, gravity is stronger
    /// until the rise has ended.
    #[inline]
    fn apply_jump_gravity(&self, speed: i32, is_held: bool) -> i32 {
        // With a `jump_cut` of 1, releasing the button makes no difference at all.
        let acts_as_held = is_held || self.cut_gravity == self.gravity;
        if acts_as_held && speed.abs() < self.hang_speed {
            // This is rounded up, and is at least 1, so that the player never floats for ever.
            let hang_gravity = (i64::from(self.gravity_at(speed)) * i64::from(self.hang_gravity_permille) + 999) / 1000;
            speed + hang_gravity.max(1) as i32
        } else if !acts_as_held && speed < 0 {
            (speed + self.cut_gravity).min(0)
        } else {
            self.apply_normal_gravity(speed)
        }
    }

    /// Returns the normal gravity for something with the downward `speed`: one value while it rises, another while it falls.
    #[inline]
    fn gravity_at(&self, speed: i32) -> i32 {
        if speed < 0 { self.gravity } else { self.fall_gravity }
    }

    /// Returns the least upward speed that rises `height` under normal gravity. It simulates the rise several times, so call
    /// it when a kind is placed, and not in every tick.
    pub fn launch_speed(&self, height: i32) -> i32 {
        least_launch_speed(height, |speed| self.fall(speed))
    }

    /// Returns the least take-off speed with which a jump rises `height`, if the button is held all the way.
    fn held_jump_speed(&self, height: i32) -> i32 {
        least_launch_speed(height, |speed| self.fall_in_jump(speed, true))
    }

    /// Returns how far the player may be moved up or down to put their feet on top of something that bounces them, such
    /// as a spring. Starting from its top makes every bounce equally high.
    ///
    /// `last_fall` is how far they fell in the last tick, since a faster fall sinks in deeper. The result is at least
    /// half a tile, so that walking into a spring works too.
    pub fn bounce_snap_distance(&self, last_fall: i32) -> i32 {
        (last_fall.min(self.max_fall) + TILE / 4).max(TILE / 2)
    }

    /// Returns how high something rises under normal gravity if it starts with the upward `speed`.
    pub fn launch_height(&self, speed: i32) -> i32 {
        let (height, _) = simulate_rise(speed, |speed| self.fall(speed));
        // The limit leaves room to add positions to the result.
        height.min(i64::from(i32::MAX / 4)) as i32
    }

    /// Simulates a jump that starts with the upward `speed`, with the button held all the way. Returns its height in
    /// 1/256 pixel, and the ticks that it takes to reach its top.
    pub fn held_jump(&self, speed: i32) -> (i64, u32) {
        simulate_rise(speed, |speed| self.fall_in_jump(speed, true))
    }

    /// Returns this tuning with the gravity and jump speed that best give the `jump_height` and `jump_time` of `settings`,
    /// or `None` if none comes close enough.
    ///
    /// The textbook formula misses by up to a quarter of a tile, because the game moves in whole ticks. So this simulates a
    /// jump for a range of gravities from half to twice the textbook one. It keeps the one whose time is closest, and of
    /// those the one that overshoots least.
    fn fit_jump(&self, settings: &CoreSettings) -> Option<Self> {
        let height = units(settings.jump_height);
        let ticks = settings.jump_time * f64::from(self.ticks_per_second);
        let textbook_gravity = (2.0 * f64::from(height) / (ticks * ticks)) as i32;
        let gravities = (textbook_gravity / 2).max(1)..=textbook_gravity * 2 + 2;
        let step = textbook_gravity as usize / 40 + 1;

        let mut best = None;
        let mut best_errors = (f64::INFINITY, i64::MAX);
        for gravity in gravities.step_by(step) {
            let mut candidate = self.with_gravity(gravity, ticks, settings);
            candidate.jump_speed = candidate.held_jump_speed(height);
            let (height_reached, ticks_taken) = candidate.held_jump(candidate.jump_speed);
            let time_error = (f64::from(ticks_taken) - ticks).abs();
            let overshoot = height_reached - i64::from(height);
            let is_close = time_error <= JUMP_TIME_TOLERANCE && overshoot < i64::from(JUMP_HEIGHT_TOLERANCE);
            if is_close && (time_error, overshoot) < best_errors {
                best = Some(candidate);
                best_errors = (time_error, overshoot);
            }
        }
        best
    }

    /// Returns this tuning with `gravity` as the gravity on the way up, and with the values that follow from it.
    ///
    /// Those are the gravity on the way down, the gravity once jump is released, and the speed below which the hang
    /// begins. The hang is the spell of low gravity at the top of a held jump. `rise_ticks` is how long such a jump
    /// should take to reach its top.
    fn with_gravity(&self, gravity: i32, rise_ticks: f64, settings: &CoreSettings) -> Self {
        let multiplied = |factor: f64| ((f64::from(gravity) * factor).round() as i32).max(1);
        // The weaker the hang's gravity, the nearer the top it begins, so that it never lasts over a quarter of the rise.
        let hang_permille = f64::from(self.hang_gravity_permille.min(500));
        Self {
            gravity,
            fall_gravity: multiplied(settings.fall_gravity),
            cut_gravity: multiplied(settings.jump_cut),
            hang_speed: (f64::from(gravity) * rise_ticks / 8.0 * hang_permille / 500.0) as i32,
            ..*self
        }
    }
}

/// Returns the acceleration, in units a tick per tick, that goes from rest to `run_speed` tiles a second in `seconds`.
fn run_acceleration(run_speed: f64, seconds: f64, given: &Given) -> f64 {
    let ticks_per_second = f64::from(given.ticks_per_second);
    if seconds == DEFAULT_RUN_UP {
        // A multiple of 3 makes the default air grip, two thirds of this, whole as well. The player then has only a few
        // possible speeds, which gives the search fewer states.
        let third = given.per_tick(run_speed / (3.0 * DEFAULT_RUN_UP * ticks_per_second)).max(1);
        return f64::from(3 * third);
    }
    f64::from(given.per_tick(run_speed)) / (seconds * ticks_per_second).max(1.0)
}

/// Simulates a rise that starts with the upward `launch_speed`, and returns its height and its length in ticks.
/// `next_speed` takes the downward speed of one tick to that of the next.
fn simulate_rise(launch_speed: i32, next_speed: impl Fn(i32) -> i32) -> (i64, u32) {
    let mut speed = -launch_speed;
    let mut height = 0;
    let mut ticks = 0;
    while speed < 0 {
        height -= i64::from(speed);
        ticks += 1;
        speed = next_speed(speed);
    }
    (height, ticks)
}

/// Finds the least upward speed that rises at least `height`, by doubling a guess until it is enough and then bisecting.
/// `next_speed` takes the downward speed of one tick to that of the next.
fn least_launch_speed(height: i32, next_speed: impl Fn(i32) -> i32) -> i32 {
    let is_enough = |speed| {
        let (reached, _) = simulate_rise(speed, &next_speed);
        reached >= i64::from(height)
    };
    let mut enough = 1;
    while !is_enough(enough) {
        enough *= 2;
    }
    let mut too_slow = enough / 2;
    while enough - too_slow > 1 {
        let middle = too_slow.midpoint(enough);
        if is_enough(middle) {
            enough = middle;
        } else {
            too_slow = middle;
        }
    }
    enough
}
