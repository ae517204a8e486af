//! The player's size, speed and jump as another game's code has them, and their conversion to boxhop's tuning.

use crate::check::Retuning;
use crate::rules::{TuningSpec, Value};

/// The greatest speed that a tuning can have, in tiles a second.
const MAX_SPEED: f64 = 60.0;

/// The units in which the designer types.
#[derive(Clone, Copy, PartialEq)]
pub enum Units {
    PixelsAndSeconds,
    PixelsAndFrames,
    TilesAndSeconds,
}

/// A player who jumps at one speed under constant gravity, as in most games. The lengths are in tiles and the times in seconds.
#[derive(Clone)]
pub struct Hero {
    pub size: [f64; 2],
    pub run_speed: f64,
    /// The time from rest to full speed.
    pub run_up: f64,
    pub jump_speed: f64,
    pub gravity: f64,
    pub max_fall: f64,
    pub air_jumps: u32,
    pub wall_jump: bool,
    pub dash: bool,
    pub has_attack: bool,
}

impl Units {
    /// Returns how many of these units make a quantity of one tile divided by a second to the power `per_second`. That power is
    /// 0 for a length, 1 for a speed and 2 for an acceleration.
    pub fn scale(self, pixels_per_tile: f64, frame_rate: f64, per_second: i32) -> f64 {
        match self {
            Self::PixelsAndSeconds => pixels_per_tile,
            Self::PixelsAndFrames => pixels_per_tile / frame_rate.powi(per_second),
            Self::TilesAndSeconds => 1.0,
        }
    }
}

impl Default for Hero {
    /// Returns a hero whose size, speed and jump are boxhop's defaults, and whose fall has no top speed of its own.
    fn default() -> Self {
        let tuning = TuningSpec::default();
        let mut hero = Self {
            size: tuning.body,
            run_speed: tuning.run_speed,
            run_up: 0.0,
            jump_speed: 0.0,
            gravity: 0.0,
            max_fall: MAX_SPEED,
            air_jumps: 0,
            wall_jump: false,
            dash: false,
            has_attack: false,
        };
        hero.set_jump(tuning.jump_height, tuning.jump_time);
        hero
    }
}

impl Hero {
    pub fn jump_height(&self) -> f64 {
        self.jump_speed * self.jump_time() / 2.0
    }

    /// Returns the time from take-off to the top of a jump.
    pub fn jump_time(&self) -> f64 {
        self.jump_speed / self.gravity
    }

    /// Sets the speed and the gravity that give a jump of this `height` and this `time` to its top.
    pub fn set_jump(&mut self, height: f64, time: f64) {
        self.jump_speed = 2.0 * height / time;
        self.gravity = self.jump_speed / time;
    }

    /// Returns the settings under which boxhop's player moves like this hero. They switch off what boxhop adds to a plain jump:
    /// the hang at its top, and the late jump from beyond a ledge. Steering is as good in the air as on the ground.
    pub fn to_tuning(&self) -> Retuning {
        let rounded = |number: f64| (number * 1000.0).round() / 1000.0;
        let number = |number: f64| Value::Number(rounded(number));
        let mut tuning = vec![
            ("body", Value::from_pair(self.size.map(rounded))),
            ("run_speed", number(self.run_speed)),
            ("jump_height", number(self.jump_height())),
            ("jump_time", number(self.jump_time())),
            ("max_fall", number(self.max_fall.min(MAX_SPEED))),
            ("hang", number(1.0)),
            ("coyote", number(0.0)),
            ("run_up", number(self.run_up)),
            ("air_control", number(1.0)),
        ];
        let moves = [
            (self.air_jumps > 0, "air_jumps", number(self.air_jumps.into())),
            (self.wall_jump, "wall_jump", Value::Flag(true)),
            (self.dash, "dash", Value::Flag(true)),
            (self.has_attack, "attack", Value::Text("sword".into())),
        ];
        for (has_move, name, value) in moves {
            if has_move {
                tuning.push((name, value));
            }
        }
        tuning
    }
}
