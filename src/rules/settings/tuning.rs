//! The feel: typed in tiles and seconds, and turned once into whole units and ticks.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{IVec2, ivec2};
use serde::{Deserialize, Serialize};

use crate::rules::settings::given::pair;
use crate::rules::{Given, Parameter, Parameters, Power, Problem, TICKS_PER_SECOND, TILE, Value, units};

// Celeste's numbers, in tiles and seconds.
const RUN_UP: f64 = 0.089;
const LEAP_SPEED: f64 = 16.0;
const PLATFORM_BOOST: f64 = 12.0;
const THROW_SECONDS: f64 = 0.25;
/// The most air jumps, and the most dashes.
pub const MAX_AIR_MOVES: u32 = 100;

/// A level's `[tuning]`, as it is typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuningSpec {
    /// Tiles a second.
    pub run_speed: f64,
    /// Tiles that the feet rise with jump held.
    pub jump_height: f64,
    /// Seconds to the top of that jump.
    pub jump_time: f64,
    /// Tiles a second.
    pub max_fall: f64,
    /// Width and height in tiles.
    pub body: [f64; 2],
    /// Seconds after leaving a ledge in which a jump still works.
    pub coyote: f64,
    /// Seconds before landing in which a press still counts.
    pub jump_buffer: f64,
    /// Whether he slides down walls and jumps off them.
    pub wall_jump: bool,
    /// Whether he can dash.
    pub dash: bool,
    /// Every setting that was typed, and where. A value that a program adds or changes here overrides its field.
    pub typed: Parameters,
    /// The values in `typed` as the fields were last set from them, which tells which of the two a program has changed.
    #[doc(hidden)]
    pub copied: BTreeMap<String, Value>,
}

impl Default for TuningSpec {
    fn default() -> Self {
        Self {
            run_speed: 11.25,
            jump_height: 3.25,
            jump_time: 0.35,
            max_fall: 20.0,
            body: [0.75, 0.875],
            coyote: 0.1,
            jump_buffer: 0.1,
            wall_jump: false,
            dash: false,
            typed: Parameters::new(),
            copied: BTreeMap::new(),
        }
    }
}

impl TuningSpec {
    /// The name and the value, as TOML, of each setting that has a field. Their order is part of a digest.
    pub fn listing(&self) -> [(&'static str, String); 9] {
        [
            ("run_speed", self.run_speed.to_string()),
            ("jump_height", self.jump_height.to_string()),
            ("jump_time", self.jump_time.to_string()),
            ("max_fall", self.max_fall.to_string()),
            ("body", format!("[{},{}]", self.body[0], self.body[1])),
            ("coyote", self.coyote.to_string()),
            ("jump_buffer", self.jump_buffer.to_string()),
            ("wall_jump", self.wall_jump.to_string()),
            ("dash", self.dash.to_string()),
        ]
    }

    /// Gives any setting a value, as if it had been typed. An unknown name or a wrong value is an error once the level is
    /// built.
    pub fn set(&mut self, name: &str, value: Value) {
        self.insert(name, Parameter { value, place: None });
    }

    /// The same, for a value that was typed somewhere.
    pub(crate) fn insert(&mut self, name: &str, typed: Parameter) {
        if self.set_field(name, &typed.value).is_ok() {
            self.copied.insert(name.into(), typed.value.clone());
        }
        self.typed.insert(name.into(), typed);
    }

    /// Sets the field called `name`, if there is one. The error says what the value must be.
    fn set_field(&mut self, name: &str, value: &Value) -> Result<(), &'static str> {
        let number = || if let Value::Number(number) = *value { Ok(number) } else { Err("must be a number") };
        let flag = || if let Value::Flag(flag) = *value { Ok(flag) } else { Err("must be true or false") };
        match name {
            "run_speed" => self.run_speed = number()?,
            "jump_height" => self.jump_height = number()?,
            "jump_time" => self.jump_time = number()?,
            "max_fall" => self.max_fall = number()?,
            "body" => self.body = pair(value).ok_or("must be [width, height] in tiles")?,
            "coyote" => self.coyote = number()?,
            "jump_buffer" => self.jump_buffer = number()?,
            "wall_jump" => self.wall_jump = flag()?,
            "dash" => self.dash = flag()?,
            _ => {}
        }
        Ok(())
    }

    /// The same spec, with each field set to the value that a program has put in `typed` for it.
    pub(in crate::rules) fn reconciled(&self) -> Result<Self, Problem> {
        let mut spec = self.clone();
        for (name, typed) in &self.typed {
            if self.copied.get(name) != Some(&typed.value) {
                let given = Given::new(&self.typed, None, TICKS_PER_SECOND);
                spec.set_field(name, &typed.value).map_err(|complaint| given.problem(name, complaint))?;
                spec.copied.insert(name.clone(), typed.value.clone());
            }
        }
        Ok(spec)
    }

    fn check_ranges(&self, given: &Given) -> Result<(), Problem> {
        let within = |name, value: f64, range: RangeInclusive<f64>, unit| match range.contains(&value) {
            true => Ok(()),
            false => {
                Err(given.problem(name, &format!("must be {} to {} {unit}, not {value}", range.start(), range.end())))
            }
        };
        within("run_speed", self.run_speed, 1.0..=60.0, "tiles a second")?;
        within("jump_height", self.jump_height, 0.25..=64.0, "tiles")?;
        within("jump_time", self.jump_time, 0.05..=3.0, "seconds")?;
        within("max_fall", self.max_fall, 1.0..=60.0, "tiles a second")?;
        self.body.iter().try_for_each(|&side| within("body", side, 0.125..=32.0, "tiles each way"))?;
        within("coyote", self.coyote, 0.0..=0.5, "seconds")?;
        within("jump_buffer", self.jump_buffer, 0.0..=0.5, "seconds")
    }
}

/// The sideways speed that he gains and loses in a tick, in parts of a unit: [`Grip::FINE`] make one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grip {
    /// Toward the way that he runs.
    pub start: i32,
    /// With no way held.
    pub stop: i32,
}

impl Grip {
    /// Parts in a unit. A slow run-up gains less than one unit a tick.
    pub const SUBUNITS: i32 = 256;
}

/// The same in units and ticks: speeds are units a tick, and gravities the speed gained in one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the plain ones are the manual's settings")]
pub struct Tuning {
    pub ticks_per_second: u32,
    pub body: IVec2,
    pub run_speed: i32,
    pub ground_grip: Grip,
    pub air_grip: Grip,
    /// On the way up.
    pub gravity: i32,
    pub fall_gravity: i32,
    /// Once jump is let go, which makes a tap a short hop.
    pub cut_gravity: i32,
    /// Below this speed while jump is held, he feels only `hang` of gravity, in thousandths.
    pub hang_speed: i32,
    pub hang_gravity_permille: i32,
    pub jump_speed: i32,
    pub max_fall: i32,
    pub fast_fall: i32,
    pub coyote: u32,
    pub jump_buffer: u32,
    /// The most of his own sideways speed that a jump keeps.
    pub max_takeoff_speed: i32,
    /// The most of a platform's speed that a jump keeps, each way.
    pub platform_boost: i32,
    /// How far he is slid round a corner that his head clips, or that would crush him.
    pub corner_correction: i32,
    /// How long he can't steer after a sideways push.
    pub throw_ticks: u32,
    pub air_jumps: u32,
    pub wall_jump: bool,
    pub dash: bool,
    pub dashes: u32,
    /// Whether a dash goes eight ways, so that the Up key never jumps.
    pub has_eight_way_dash: bool,
}

impl Tuning {
    /// What `[tuning]` can set, besides what abilities add.
    #[rustfmt::skip]
    pub(in crate::rules) const SETTINGS: [&str; 19] = [
        "run_speed", "jump_height", "jump_time", "max_fall", "body", "coyote", "jump_buffer", "wall_jump", "dash",
        "run_up", "stop_time", "air_control", "fall_gravity", "jump_cut", "fast_fall", "hang", "air_jumps", "dashes",
        "dash_directions",
    ];

    /// The tuning at a tick rate, or the setting that can't be made true.
    pub fn new(spec: &TuningSpec, ticks_per_second: u32) -> Result<Self, Problem> {
        Self::read(&spec.reconciled()?, &Given::new(&spec.typed, None, ticks_per_second))
    }

    pub(in crate::rules) fn read(spec: &TuningSpec, given: &Given) -> Result<Self, Problem> {
        spec.check_ranges(given)?;
        let (on_ground, in_air) = grips(spec, given)?;
        let directions = given.count("dash_directions", 2, 2..=8).ok().filter(|ways| [2, 8].contains(ways));
        let hang = given.number("hang", 0.5, 0.0..=1.0)?;
        let tuning = Self {
            ticks_per_second: given.ticks_per_second,
            // An even width has a middle, so left mirrors right exactly.
            body: ivec2(2 * units(spec.body[0] / 2.0), units(spec.body[1])),
            run_speed: given.per_tick(spec.run_speed),
            ground_grip: on_ground,
            air_grip: in_air,
            gravity: 0,
            fall_gravity: 0,
            cut_gravity: 0,
            hang_speed: 0,
            hang_gravity_permille: (hang * 1000.0).round() as i32,
            jump_speed: 0,
            max_fall: given.per_tick(spec.max_fall),
            fast_fall: given.speed_within("fast_fall", spec.max_fall, 1.0..=60.0)?,
            coyote: given.ticks(spec.coyote),
            jump_buffer: given.ticks(spec.jump_buffer),
            max_takeoff_speed: given.per_tick(LEAP_SPEED.max(spec.run_speed)),
            platform_boost: given.per_tick(PLATFORM_BOOST),
            corner_correction: TILE / 2,
            throw_ticks: given.ticks(THROW_SECONDS),
            air_jumps: given.count("air_jumps", 0, 0..=MAX_AIR_MOVES)?,
            wall_jump: spec.wall_jump,
            dash: spec.dash,
            dashes: given.count("dashes", 1, 1..=MAX_AIR_MOVES)?,
            has_eight_way_dash: directions.ok_or_else(|| given.problem("dash_directions", "must be 2 or 8"))? == 8,
        };
        let shares = [given.number("fall_gravity", 1.0, 0.1..=10.0)?, given.number("jump_cut", 4.0, 1.0..=20.0)?];
        tuning.fit_jump(units(spec.jump_height), spec.jump_time * f64::from(given.ticks_per_second), shares).ok_or_else(
            || {
                let (height, time) = (spec.jump_height, spec.jump_time);
                let range =
                    "a `jump_height` of 1 to 8 with a `jump_time` of 0.2 to 0.6 always works at the usual `hang`";
                let place = |name| given.problem(name, "").place;
                let cause = format!("no jump is {height} tiles high and takes {time} seconds; {range}");
                Problem::new(cause).at(place("jump_time")).at(place("jump_height"))
            },
        )
    }

    /// This tuning for a guy who has been given `power`. Gravity stays, so a higher jump takes longer.
    pub(in crate::rules) fn with_power(&self, power: Power) -> Self {
        let jump_speed = slowest_launch(power.jump_height, |speed| self.fall_in_jump(speed, true));
        Self {
            jump_speed: self.jump_speed.max(jump_speed),
            air_jumps: self.air_jumps.max(power.air_jumps),
            wall_jump: self.wall_jump || power.wall_jump,
            dash: self.dash || power.dashes > 0,
            dashes: self.dashes.max(power.dashes),
            ..*self
        }
    }

    /// The downward speed a tick after `speed`, under plain gravity.
    #[inline]
    pub fn fall(&self, speed: i32) -> i32 {
        self.apply_gravity(speed, None).min(self.max_fall)
    }

    /// The same during a jump, which hangs at the top while the key is `held` and ends early if not.
    #[inline]
    pub fn fall_in_jump(&self, speed: i32, held: bool) -> i32 {
        self.apply_gravity(speed, Some(held)).min(self.max_fall)
    }

    /// The same with no top speed. In a jump, `held` says whether its key is.
    #[inline]
    pub fn apply_gravity(&self, speed: i32, held: Option<bool>) -> i32 {
        let gravity = if speed < 0 { self.gravity } else { self.fall_gravity };
        match held.map(|held| held || self.cut_gravity == self.gravity) {
            Some(true) if speed.abs() < self.hang_speed => {
                speed + ((i64::from(gravity) * i64::from(self.hang_gravity_permille) + 999) / 1000).max(1) as i32
            }
            Some(false) if speed < 0 => (speed + self.cut_gravity).min(0),
            _ => speed + gravity,
        }
    }

    /// The upward speed that rises `height` under plain gravity. It simulates, so call it while placing a kind.
    pub fn launch_speed(&self, height: i32) -> i32 {
        slowest_launch(height, |speed| self.fall(speed))
    }

    /// How far the guy is put up on to a thing that bounces him, when he has walked into it or `sunk` into it.
    pub fn bounce_snap_distance(&self, sunk: i32) -> i32 {
        (sunk.min(self.max_fall) + TILE / 4).max(TILE / 2)
    }

    /// The height that the upward `speed` rises under plain gravity.
    pub fn launch_height(&self, speed: i32) -> i32 {
        rise(speed, |speed| self.fall(speed)).0.min(i64::from(i32::MAX / 4)) as i32
    }

    /// The height and the ticks to the top of a held jump that leaves the ground at `speed`.
    pub fn held_jump(&self, speed: i32) -> (i64, u32) {
        rise(speed, |speed| self.fall_in_jump(speed, true))
    }

    /// The textbook formula misses by up to a quarter tile, so try each gravity near it on the real steps.
    fn fit_jump(self, height: i32, ticks: f64, shares: [f64; 2]) -> Option<Self> {
        let textbook = (2.0 * f64::from(height) / (ticks * ticks)) as i32;
        let gravities = ((textbook / 2).max(1)..=textbook * 2 + 2).step_by(textbook as usize / 40 + 1);
        let tries = gravities.filter_map(|gravity| {
            let [fall_gravity, cut_gravity] = shares.map(|share| ((f64::from(gravity) * share).round() as i32).max(1));
            // The less gravity he hangs in, the nearer the top it begins, so that it never lasts over a quarter of the rise.
            let hang_speed =
                (f64::from(gravity) * ticks / 8.0 * f64::from(self.hang_gravity_permille.min(500)) / 500.0) as i32;
            let tuning = Self { gravity, fall_gravity, cut_gravity, hang_speed, ..self };
            let jump_speed = slowest_launch(height, |speed| tuning.fall_in_jump(speed, true));
            let (reached, took) = tuning.held_jump(jump_speed);
            let (too_high, late) = (reached - i64::from(height), (f64::from(took) - ticks).abs());
            (too_high < i64::from(TILE / 16) && late <= 2.0).then_some((late, too_high, Self { jump_speed, ..tuning }))
        });
        tries.min_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))).map(|(.., tuning)| tuning)
    }
}

/// On the ground, and in the air.
fn grips(spec: &TuningSpec, given: &Given) -> Result<(Grip, Grip), Problem> {
    let rate = f64::from(given.ticks_per_second);
    let grip = |seconds: f64| match seconds == RUN_UP {
        // The usual grips are multiples of one step, which keeps the possible speeds few for the search.
        true => f64::from(3 * given.per_tick(spec.run_speed / (3.0 * RUN_UP * rate)).max(1)),
        false => f64::from(given.per_tick(spec.run_speed)) / (seconds * rate).max(1.0),
    };
    let run_up = given.number("run_up", RUN_UP, 0.0..=2.0)?;
    let grips = [run_up, given.number("stop_time", run_up, 0.0..=2.0)?].map(grip);
    let share_of = |share: f64| {
        let [start, stop] = grips.map(|grip| (grip * share * f64::from(Grip::SUBUNITS) - 1e-6).ceil() as i32);
        Grip { start, stop }
    };
    Ok((share_of(1.0), share_of(given.number("air_control", 2.0 / 3.0, 0.0..=1.0)?)))
}

fn rise(launch: i32, next: impl Fn(i32) -> i32) -> (i64, u32) {
    let speeds = std::iter::successors(Some(-launch), |&speed| Some(next(speed))).take_while(|&speed| speed < 0);
    speeds.fold((0, 0), |(height, ticks), speed| (height - i64::from(speed), ticks + 1))
}

fn slowest_launch(height: i32, next: impl Fn(i32) -> i32) -> i32 {
    let reaches = |speed| rise(speed, &next).0 >= i64::from(height);
    let mut enough = 1;
    while !reaches(enough) {
        enough *= 2;
    }
    let mut short = enough / 2;
    while enough - short > 1 {
        let middle = short.midpoint(enough);
        if reaches(middle) { enough = middle } else { short = middle }
    }
    enough
}
