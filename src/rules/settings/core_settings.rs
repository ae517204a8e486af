//! The tuning settings that the rules read themselves, as opposed to those that belong to an ability.

use super::given::Given;
use super::table::Unit;
use super::tuning_spec::TuningSpec;
use crate::rules::Problem;

/// The most air jumps that a tuning or a power can give, and also the most dashes.
pub const MAX_AIR_MOVES: u32 = 100;
/// The default `run_up` in seconds, which is Celeste's.
pub(super) const DEFAULT_RUN_UP: f64 = 0.089;

/// The name, the group and the line of help of one of the [`CoreSettings`].
pub(in crate::rules) struct SettingHelp {
    pub name: &'static str,
    pub group: &'static str,
    pub help: &'static str,
}

/// The name, group and help of every core setting. [`CoreSettings::read`] gives their types, defaults and ranges.
pub(in crate::rules) const CORE_SETTINGS: [SettingHelp; 19] = [
    SettingHelp { name: "run_speed", group: "running", help: "The top speed of a run." },
    SettingHelp { name: "run_up", group: "running", help: "The time from rest to `run_speed` on the ground." },
    SettingHelp {
        name: "stop_time",
        group: "running",
        help: "The time from `run_speed` to rest. The default is the value of `run_up`.",
    },
    SettingHelp {
        name: "air_control",
        group: "running",
        help: "Acceleration and braking in the air, as a fraction of those on the ground. The default is \
               exactly 2/3.",
    },
    SettingHelp { name: "body", group: "running", help: "The width and height of the player." },
    SettingHelp { name: "jump_height", group: "jumping", help: "How far the player's feet rise while jump is held." },
    SettingHelp { name: "jump_time", group: "jumping", help: "The time from take-off to the top of a held jump." },
    SettingHelp {
        name: "hang",
        group: "jumping",
        help: "Multiplies gravity near the top of a held jump. Less keeps the player up there longer.",
    },
    SettingHelp {
        name: "jump_cut",
        group: "jumping",
        help: "Multiplies gravity once jump is released on the way up. At 1, every jump is a full jump.",
    },
    SettingHelp { name: "fall_gravity", group: "jumping", help: "Multiplies gravity on the way down." },
    SettingHelp { name: "max_fall", group: "jumping", help: "The top speed of a fall." },
    SettingHelp {
        name: "fast_fall",
        group: "jumping",
        help: "The top speed of a fall while Down is held. The default is the value of `max_fall`.",
    },
    SettingHelp {
        name: "coyote",
        group: "jumping",
        help: "How long a jump still works after the player has run off a ledge.",
    },
    SettingHelp {
        name: "jump_buffer",
        group: "jumping",
        help: "How long a press of jump or dash is remembered if it comes too early.",
    },
    SettingHelp {
        name: "air_jumps",
        group: "jumping",
        help: "How many extra jumps the player has before landing. Each is as high as the first.",
    },
    SettingHelp { name: "dash", group: "dashing", help: "Whether the player starts with the dash." },
    SettingHelp { name: "dashes", group: "dashing", help: "How many dashes the player has before landing." },
    SettingHelp {
        name: "dash_directions",
        group: "dashing",
        help: "With 2, a dash goes left or right. With 8, the held directions aim it, and the Up key never \
               jumps.",
    },
    SettingHelp {
        name: "wall_jump",
        group: "walls",
        help: "Whether the player starts with the wall slide and the wall jump.",
    },
];

/// Returns whether `name` is one of the tuning settings that the rules read themselves.
pub(in crate::rules) fn is_core_setting(name: &str) -> bool {
    CORE_SETTINGS.iter().any(|setting| setting.name == name)
}

/// The checked value of each core setting, still in tiles and seconds. [`CORE_SETTINGS`] says what each one means.
pub(in crate::rules) struct CoreSettings {
    pub run_speed: f64,
    pub run_up: f64,
    pub stop_time: f64,
    pub air_control: f64,
    pub body: [f64; 2],
    pub jump_height: f64,
    pub jump_time: f64,
    pub hang: f64,
    pub jump_cut: f64,
    pub fall_gravity: f64,
    pub max_fall: f64,
    pub fast_fall: f64,
    pub coyote: f64,
    pub jump_buffer: f64,
    pub air_jumps: u32,
    pub dash: bool,
    pub dashes: u32,
    pub dash_directions: u32,
    pub wall_jump: bool,
}

impl CoreSettings {
    /// Reads each core setting from what a level gives, or uses its default. Fails at the first value that is of the wrong
    /// type or out of range.
    pub fn read(given: &Given) -> Result<Self, Problem> {
        use Unit::{Seconds, Tiles, TilesPerSecond};
        let defaults = TuningSpec::default();
        // These two are the defaults of `stop_time` and `fast_fall`.
        let run_up = given.measure("run_up", Seconds, DEFAULT_RUN_UP, 0.0..=2.0)?;
        let max_fall = given.measure("max_fall", TilesPerSecond, defaults.max_fall, 1.0..=60.0)?;
        Ok(Self {
            run_speed: given.measure("run_speed", TilesPerSecond, defaults.run_speed, 1.0..=60.0)?,
            run_up,
            stop_time: given.measure("stop_time", Seconds, run_up, 0.0..=2.0)?,
            air_control: given.number("air_control", 2.0 / 3.0, 0.0..=1.0)?,
            body: given.read_size("body", defaults.body, 0.125..=32.0)?.unwrap_or(defaults.body),
            jump_height: given.measure("jump_height", Tiles, defaults.jump_height, 0.25..=64.0)?,
            jump_time: given.measure("jump_time", Seconds, defaults.jump_time, 0.05..=3.0)?,
            hang: given.number("hang", 0.5, 0.0..=1.0)?,
            jump_cut: given.number("jump_cut", 4.0, 1.0..=20.0)?,
            fall_gravity: given.number("fall_gravity", 1.0, 0.1..=10.0)?,
            max_fall,
            fast_fall: given.measure("fast_fall", TilesPerSecond, max_fall, 1.0..=60.0)?,
            coyote: given.measure("coyote", Seconds, defaults.coyote, 0.0..=0.5)?,
            jump_buffer: given.measure("jump_buffer", Seconds, defaults.jump_buffer, 0.0..=0.5)?,
            air_jumps: given.count("air_jumps", 0, 0..=MAX_AIR_MOVES)?,
            dash: given.flag("dash", defaults.dash)?,
            dashes: given.count("dashes", 1, 1..=MAX_AIR_MOVES)?,
            dash_directions: given.count_among("dash_directions", 2, &[2, 8])?,
            wall_jump: given.flag("wall_jump", defaults.wall_jump)?,
        })
    }
}
