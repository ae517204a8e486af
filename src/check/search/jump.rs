//! A rough model of a jump as a list of steps from spot to spot, for the navigation graph. No proof depends on this.

use std::iter::{repeat_n, successors};

use crate::check::proof::flight::{MovementLimits, rises};
use crate::rules::{AirMove, TILE};

/// The most steps of one sort in the part of a fall that repeats.
const MAX_LOOP_STEPS: i32 = 8;
/// The most uses of one air move that are modelled.
const MAX_USES_PER_AIR_MOVE: u32 = 8;
/// A fall is modelled exactly for this many rows, plus those that air moves rise. After that its steps repeat.
const EXACT_FALL_ROWS: i32 = 6;
/// The total distance of the player's dashes is capped at this, so that it can't overflow.
const MAX_DASH_DISTANCE: i32 = 1000 * TILE;

/// One step of a jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JumpStep {
    /// The player may rise a row.
    Up,
    /// The player may move a column left or right.
    Across,
    /// The player must land, or fall a row.
    Down,
}

/// The highest jump or bounce in a level, with every air move added to it. A lower jump joins it part of the way up. A
/// *stage* is an index into its steps.
#[derive(Default)]
pub struct JumpModel {
    pub steps: Vec<JumpStep>,
    /// The player's downward speed at each step.
    speeds: Vec<i32>,
    /// For each number of rows, the first stage that has no more than that many rows left to rise.
    stage_by_rows_left: Vec<usize>,
    /// The stage that follows the last one. The steps from here on repeat for as long as the player falls.
    pub loop_stage: usize,
    /// How many air moves the player has.
    pub air_move_count: u32,
    /// How far all the air moves together rise.
    pub air_move_rise: i32,
}

/// Returns each use of an air move that the player can make at will in one flight. Knock-backs are left out.
fn usable_air_moves(limits: &MovementLimits) -> impl Iterator<Item = &AirMove> {
    let at_will = limits.reach.air_moves.iter().filter(|air_move| !air_move.is_knock_back);
    at_will.flat_map(|air_move| repeat_n(air_move, air_move.count.min(MAX_USES_PER_AIR_MOVE) as usize))
}

/// Returns the sideways distance that all the player's dashes cover in one flight.
pub fn total_dash_distance(limits: &MovementLimits) -> i32 {
    let mut distance: i32 = 0;
    for air_move in usable_air_moves(limits) {
        distance = distance.saturating_add(air_move.speed.x.saturating_mul(air_move.ticks as i32));
    }
    distance.min(MAX_DASH_DISTANCE)
}

/// Returns the player's downward speed in each tick of a held jump that begins at `upward_speed`, until just before it
/// reaches terminal speed.
fn held_jump_speeds(limits: &MovementLimits, upward_speed: i32) -> impl Iterator<Item = i32> {
    let terminal_speed = limits.slowest_fall();
    successors(Some(-upward_speed), move |&speed| {
        let next = limits.tuning.fall_in_jump(speed, true);
        (next < terminal_speed).then_some(next)
    })
}

impl JumpModel {
    /// Models the player's best jump as a list of steps, each one cell up, across or down, for estimating distances.
    /// The jump begins at the upward `launch_speed` and uses every air move, such as an air jump or a dash.
    ///
    /// 1. Sort the vertical speeds of the launch and of the air moves into one long rise and fall.
    /// 2. Follow that tick by tick at running speed, and add a step each time that it crosses a row or a column.
    /// 3. End with a loop of steps for a long fall, in the ratio of running speed to the fall's top speed.
    pub fn new(limits: &MovementLimits, launch_speed: i32) -> Self {
        let tuning = &limits.tuning;
        let run_speed = tuning.run_speed.max(limits.reach.run_speed);
        let mut speeds: Vec<i32> = Vec::new();
        for air_move in usable_air_moves(limits).filter(|air_move| rises(air_move)) {
            speeds.extend(repeat_n(-air_move.speed.y, air_move.ticks as usize));
            speeds.extend(held_jump_speeds(limits, air_move.exit_speed.y));
        }
        let air_move_rise = speeds.iter().fold(0_i32, |rise, &speed| rise.saturating_sub(speed.min(0)));
        speeds.extend(held_jump_speeds(limits, launch_speed));
        speeds.sort_unstable();
        if speeds[speeds.len() - 1] < 0 {
            // Make sure that the flight has a top.
            speeds.push(0);
        }

        let mut model =
            Self { air_move_count: usable_air_moves(limits).count() as u32, air_move_rise, ..Self::default() };
        // Choose the starting height within its row so that the peak is as far into its row as that of a plain jump.
        let plain_peak = tuning.held_jump(tuning.jump_speed).0 + i64::from(air_move_rise);
        let launch_peak = tuning.held_jump(launch_speed).0 + i64::from(air_move_rise);
        let mut height_in_row = (plain_peak % i64::from(TILE) - launch_peak).rem_euclid(TILE.into()) as i32;
        let mut distance_in_column = 0;
        let mut rows_fallen = 0;
        for (index, &speed) in speeds.iter().enumerate() {
            distance_in_column += run_speed;
            height_in_row -= speed;
            let is_at_peak = speed < 0 && speeds[index + 1] >= 0;
            if is_at_peak {
                // A late take-off and a toe on the far side add about a tile, and dashes add their own length.
                distance_in_column += TILE + total_dash_distance(limits);
            }
            let rows_risen = height_in_row.div_euclid(TILE);
            model.add_steps(JumpStep::Up, rows_risen, speed);
            model.add_steps(JumpStep::Across, distance_in_column / TILE, speed);
            model.add_steps(JumpStep::Down, -rows_risen, speed);
            rows_fallen += (-rows_risen).max(0);
            distance_in_column %= TILE;
            height_in_row = height_in_row.rem_euclid(TILE);
            if rows_fallen >= EXACT_FALL_ROWS + air_move_rise / TILE {
                break;
            }
        }

        model.loop_stage = model.steps.len();
        let terminal_speed = limits.slowest_fall();
        let rounded_ratio = |speed: i32, other: i32| ((speed + other / 2) / other).clamp(1, MAX_LOOP_STEPS);
        model.add_steps(JumpStep::Across, rounded_ratio(run_speed, terminal_speed), terminal_speed);
        model.add_steps(JumpStep::Down, rounded_ratio(terminal_speed, run_speed), terminal_speed);

        for (stage, &step) in model.steps.iter().enumerate().rev() {
            if step == JumpStep::Up {
                model.stage_by_rows_left.push(stage + 1);
            }
        }
        model.stage_by_rows_left.push(0);
        model
    }

    /// Appends `count` copies of `step`, made at the downward `speed`. A count below 1 adds nothing.
    fn add_steps(&mut self, step: JumpStep, count: i32, speed: i32) {
        for _ in 0..count {
            self.steps.push(step);
            self.speeds.push(speed);
        }
    }

    /// Returns the index of the first step of the jump from which it rises at most `rows` more. A lower jump is
    /// modelled by joining this one there.
    #[inline]
    pub fn first_stage_rising_at_most(&self, rows: usize) -> usize {
        self.stage_by_rows_left.get(rows).copied().unwrap_or(0)
    }

    /// Returns the index of the first step of the modelled jump from which the player rises no further.
    #[inline]
    pub fn apex_stage(&self) -> usize {
        self.first_stage_rising_at_most(0)
    }

    /// Returns the index of the step of this jump that best matches a real player, who has the downward `speed` and can
    /// still rise `rows`. Of the steps with that much rise left, it takes the one that is nearest in speed.
    pub fn stage_of_player(&self, speed: i32, rows: usize) -> usize {
        let earliest = self.first_stage_rising_at_most(rows);
        let latest =
            if rows == 0 { self.loop_stage } else { self.first_stage_rising_at_most(rows - 1).saturating_sub(1) };
        self.speeds.partition_point(|&stage_speed| stage_speed < speed).max(earliest).min(latest)
    }
}
