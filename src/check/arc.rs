//! A jump as a list of moves from spot to spot, for the distance field. It is only a sketch, and proves nothing.

use crate::rules::{TILE, Tuning};

/// The most moves in the part of a fall that repeats.
const LONGEST_LOOP: i32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Move {
    /// He may rise a row.
    Up,
    /// He may go a column either way.
    Across,
    /// He must land or fall a row.
    Down,
}

/// The highest jump or bounce in a level. Lower ones join it part of the way up. A *phase* is an index in its moves.
#[derive(Default)]
pub struct Arc {
    pub moves: Vec<Move>,
    /// His downward speed at each move.
    speeds: Vec<i32>,
    /// For each number of rows, the first phase with no more than that left to rise.
    entries: Vec<usize>,
    /// The phase that follows the last.
    pub repeat: usize,
}

impl Arc {
    pub fn new(tuning: &Tuning, launch_speed: i32) -> Self {
        let mut arc = Self::default();
        let mut speed = -launch_speed;
        // Rows are counted from the one that a jump peaks in.
        let spare = tuning.held_jump(tuning.jump_speed).0 % i64::from(TILE);
        let mut height = (spare - tuning.held_jump(launch_speed).0).rem_euclid(TILE.into()) as i32;
        let (mut across, mut rows_fallen) = (0, 0);
        while speed < tuning.max_fall && rows_fallen < 6 || speed <= 0 {
            let next = tuning.fall_in_jump(speed, true);
            (across, height) = (across + tuning.run_speed, height - speed);
            if speed < 0 && next >= 0 {
                // What a late take-off, a toe on the far side and a dash add.
                across += TILE + if tuning.dash { tuning.dash_speed * tuning.dash_ticks as i32 } else { 0 };
            }
            arc.push(Move::Up, height.div_euclid(TILE), speed);
            arc.push(Move::Across, across / TILE, speed);
            arc.push(Move::Down, -height.div_euclid(TILE), speed);
            rows_fallen -= height.div_euclid(TILE).min(0);
            (across, height, speed) = (across % TILE, height.rem_euclid(TILE), next);
        }
        arc.repeat = arc.moves.len();
        let ratio = |more: i32, less: i32| ((more + less / 2) / less).clamp(1, LONGEST_LOOP);
        arc.push(Move::Across, ratio(tuning.run_speed, tuning.max_fall), speed);
        arc.push(Move::Down, ratio(tuning.max_fall, tuning.run_speed), speed);

        let ups = (0..arc.moves.len()).rev().filter(|&phase| arc.moves[phase] == Move::Up);
        arc.entries = ups.map(|phase| phase + 1).chain([0]).collect();
        arc
    }

    fn push(&mut self, step: Move, count: i32, speed: i32) {
        for _ in 0..count {
            self.moves.push(step);
            self.speeds.push(speed);
        }
    }

    /// The first phase with at most `rows` left to rise.
    pub fn entry(&self, rows: usize) -> usize {
        self.entries.get(rows).copied().unwrap_or(0)
    }

    /// The phase of a guy with the downward `speed`, who can still rise `rows`.
    pub fn phase(&self, speed: i32, rows: usize) -> usize {
        let latest = if rows == 0 { self.repeat } else { self.entry(rows - 1).saturating_sub(1) };
        self.speeds.partition_point(|&passed| passed < speed).max(self.entry(rows)).min(latest)
    }
}
