//! A jump as a list of moves from spot to spot, for the distance field. It is only a sketch, and proves nothing.

use std::iter::{repeat_n, successors};

use crate::check::proof::flight::MovementLimits;
use crate::rules::{AirMove, TILE};

/// The most moves in the part of a fall that repeats.
const LONGEST_LOOP: i32 = 8;
/// The most leaps of one sort that are sketched.
const MOST_LEAPS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    /// He may rise a row.
    Up,
    /// He may go a column either way.
    Across,
    /// He must land or fall a row.
    Down,
}

/// The highest jump or bounce in a level, with every leap that adds to it. Lower ones join it part of the way up. A *stage* is an index in its moves.
#[derive(Default)]
pub struct Jump {
    pub moves: Vec<Move>,
    /// His downward speed at each move.
    speeds: Vec<i32>,
    /// For each number of rows, the first stage with no more than that left to rise.
    entries: Vec<usize>,
    /// The stage that follows the last.
    pub repeat: usize,
    /// How many leaps he has, and how far they rise in all.
    pub leaps: (u32, i32),
}

/// The leaps that he can count on.
fn leaps(envelope: &MovementLimits) -> impl Iterator<Item = &AirMove> {
    envelope
        .reach
        .air_moves
        .iter()
        .filter(|leap| !leap.is_knock_back)
        .flat_map(|leap| repeat_n(leap, leap.count.min(MOST_LEAPS) as usize))
}

/// The sideways distance that they add to a run.
pub fn burst(envelope: &MovementLimits) -> i32 {
    leaps(envelope)
        .fold(0_i32, |all, leap| all.saturating_add(leap.speed.x.saturating_mul(leap.ticks as i32)))
        .min(1000 * TILE)
}

impl Jump {
    pub fn new(envelope: &MovementLimits, launch_speed: i32) -> Self {
        let (tuning, last_speed, run) =
            (&envelope.tuning, envelope.slowest_fall(), envelope.tuning.run_speed.max(envelope.reach.run_speed));
        let row = |speed: i32| {
            successors(Some(-speed), move |&speed| {
                Some(tuning.fall_in_jump(speed, true)).filter(|&next| next < last_speed)
            })
        };
        let rising = leaps(envelope).filter(|leap| leap.speed.y + leap.exit_speed.y > 0);
        let mut speeds: Vec<i32> =
            rising.flat_map(|it| repeat_n(-it.speed.y, it.ticks as usize).chain(row(it.exit_speed.y))).collect();
        let leap_rise = speeds.iter().fold(0_i32, |rise, &speed| rise.saturating_sub(speed.min(0)));
        speeds.extend(row(launch_speed));
        speeds.sort_unstable();
        speeds.extend((speeds[speeds.len() - 1] < 0).then_some(0));

        let mut jump = Self { leaps: (leaps(envelope).count() as u32, leap_rise), ..Self::default() };
        // Rows are counted from the one that a plain jump peaks in, with every leap.
        let spare = (tuning.held_jump(tuning.jump_speed).0 + i64::from(leap_rise)) % i64::from(TILE);
        let mut height =
            (spare - tuning.held_jump(launch_speed).0 - i64::from(leap_rise)).rem_euclid(TILE.into()) as i32;
        let (mut across, mut rows_fallen, deepest) = (0, 0, 6 + leap_rise / TILE);
        for (index, &speed) in speeds.iter().enumerate() {
            (across, height) = (across + run, height - speed);
            if speed < 0 && speeds[index + 1] >= 0 {
                // What a late take-off, a toe on the far side and a dash add.
                across += TILE + burst(envelope);
            }
            jump.push(Move::Up, height.div_euclid(TILE), speed);
            jump.push(Move::Across, across / TILE, speed);
            jump.push(Move::Down, -height.div_euclid(TILE), speed);
            rows_fallen -= height.div_euclid(TILE).min(0);
            (across, height) = (across % TILE, height.rem_euclid(TILE));
            if rows_fallen >= deepest {
                break;
            }
        }
        jump.repeat = jump.moves.len();
        let ratio = |more: i32, less: i32| ((more + less / 2) / less).clamp(1, LONGEST_LOOP);
        jump.push(Move::Across, ratio(run, last_speed), last_speed);
        jump.push(Move::Down, ratio(last_speed, run), last_speed);

        let ups = (0..jump.moves.len()).rev().filter(|&stage| jump.moves[stage] == Move::Up);
        jump.entries = ups.map(|stage| stage + 1).chain([0]).collect();
        jump
    }

    fn push(&mut self, step: Move, count: i32, speed: i32) {
        for _ in 0..count {
            self.moves.push(step);
            self.speeds.push(speed);
        }
    }

    /// The first stage with at most `rows` left to rise.
    pub fn entry(&self, rows: usize) -> usize {
        self.entries.get(rows).copied().unwrap_or(0)
    }

    /// The stage of a guy with the downward `speed`, who can still rise `rows`.
    pub fn stage(&self, speed: i32, rows: usize) -> usize {
        let latest = if rows == 0 { self.repeat } else { self.entry(rows - 1).saturating_sub(1) };
        self.speeds.partition_point(|&passed| passed < speed).max(self.entry(rows)).min(latest)
    }
}
