//! The path of a jump from any ledge, found by playing the real game.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use crate::rules::{
    Area, Buttons, Entity, GameState, Level, Status, TICKS_PER_SECOND, TILE, TrialStart, pixels, step_with,
};

const MAX_TICKS: u32 = 5 * TICKS_PER_SECOND;
/// How long jump is held for the shortest jump that a hand makes.
const TAP_TICKS: u32 = 4;

/// Where a jump begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TakeOff {
    /// A point above the ledge, in the rules' units. The jump starts from the ground below it.
    pub point: IVec2,
    /// -1 for a jump to the left, and 1 for one to the right.
    pub direction: i32,
}

/// How jump is pressed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JumpStyle {
    Held,
    Tapped,
    /// Jump is held, and every air jump and dash is used, each at the top of the flight so far.
    WithAirMoves,
}

/// The path of one running jump.
pub struct JumpArc {
    pub style: JumpStyle,
    /// Where the player's feet are at each tick, in level pixels.
    pub feet: Vec<Vec2>,
    /// The player's body at the end.
    pub landing: Area,
    pub is_fatal: bool,
}

/// Returns the jumps that a player who has taken the pick-ups in `taken` can make at full speed from `take_off`. There
/// are none if there is no ground below it.
pub fn jump_arcs(level: &Arc<Level>, taken: &[IVec2], take_off: TakeOff) -> Vec<JumpArc> {
    let Some(start) = running_start(level, taken, take_off) else { return Vec::new() };
    let tuning = start.tuning();
    let mut styles = vec![JumpStyle::Held, JumpStyle::Tapped];
    if tuning.air_jumps > 0 || tuning.dash {
        styles.push(JumpStyle::WithAirMoves);
    }
    styles.into_iter().map(|style| fly(&start, take_off.direction, style)).collect()
}

/// Returns a state in which the player is running on the ground below `take_off`.
fn running_start(level: &Arc<Level>, taken: &[IVec2], take_off: TakeOff) -> Option<GameState> {
    let mut state = TrialStart { feet: Some(take_off.point), taken: taken.into() }.state_in(level);
    for _ in 0..MAX_TICKS {
        if state.guy().grounded || state.status() != Status::Playing {
            break;
        }
        state = step_with(&state, Buttons::NONE);
    }
    let guy = *state.guy();
    let velocity = IVec2::X * take_off.direction * state.tuning().run_speed;
    let is_below_point = (guy.body().feet().x - take_off.point.x).abs() <= 2 * TILE;
    (guy.grounded && guy.is_playing() && is_below_point).then(|| state.with(Entity { velocity, ..guy }))
}

fn fly(start: &GameState, direction: i32, style: JumpStyle) -> JumpArc {
    let forward = if direction < 0 { Buttons::LEFT } else { Buttons::RIGHT };
    let tuning = start.tuning();
    let mut air_moves: Vec<Buttons> = Vec::new();
    if style == JumpStyle::WithAirMoves {
        air_moves.extend(std::iter::repeat_n(Buttons::DASH, if tuning.dash { tuning.dashes as usize } else { 0 }));
        air_moves.extend(std::iter::repeat_n(Buttons::JUMP, tuning.air_jumps as usize));
    }

    let mut state = start.clone();
    let mut feet = vec![pixels(state.guy().body().feet())];
    for tick in 0..MAX_TICKS {
        let mut buttons =
            if style == JumpStyle::Tapped && tick >= TAP_TICKS { forward } else { forward | Buttons::JUMP };
        if let Some(&button) = air_moves.last().filter(|_| state.guy().velocity.y > 0) {
            // A button must come up before it can be pressed again.
            buttons = if state.buttons().has(button) { forward } else { forward | button };
            air_moves.pop_if(|_| buttons.has(button));
        }
        state = step_with(&state, buttons);
        feet.push(pixels(state.guy().body().feet()));
        if state.guy().grounded || state.status() != Status::Playing || state.has_warped() {
            break;
        }
    }
    JumpArc { style, feet, landing: state.guy().body(), is_fatal: state.status() == Status::Dead }
}
