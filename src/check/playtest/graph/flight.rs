//! Chooses the buttons of one flight as a person would: hold a direction, or steer for something and stop above it.

use crate::rules::{Area, Buttons, GameState, Grip, Id, TILE};

/// The player aims to come down this far inside the near end of a ledge, if it is long enough.
const LANDING_MARGIN: i32 = 3 * TILE / 2;
/// The player stops steering when they would come to rest within this distance of their aim.
const STEERING_TOLERANCE: i32 = TILE / 4;

/// Something to land on or to touch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Aim {
    /// The box that the player's feet should get to.
    pub area: Area,
    /// The entity to follow, if the aim moves.
    pub moving_entity: Option<Id>,
    /// Whether the aim is a ladder, which is caught by holding up.
    pub is_ladder: bool,
}

/// Which way the player goes in a flight.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Steering {
    /// Hold this direction, or none.
    Hold(Buttons),
    /// Hold this direction for so many more ticks, and then the opposite one, to get round the end of a ledge.
    Hook(Buttons, u32),
    /// Go to the aim, and stop above it.
    Toward(Aim),
    /// Rise past the aim before going to it, so as not to hit its underside.
    UpAndToward(Aim),
}

/// A simple way of holding the buttons until the next landing.
#[derive(Clone, Copy)]
pub struct Pilot {
    pub steering: Steering,
    /// The buttons that are held besides left and right.
    pub held: Buttons,
    /// For how many more ticks jump stays among them.
    pub jump_ticks: u32,
}

impl Pilot {
    pub fn new(steering: Steering, held: Buttons) -> Self {
        let catches_ladder = matches!(steering, Steering::Toward(aim) | Steering::UpAndToward(aim) if aim.is_ladder);
        let held = if catches_ladder && !held.has(Buttons::DOWN) { held | Buttons::UP } else { held };
        Self { steering, held, jump_ticks: u32::MAX }
    }

    /// Returns the buttons for the tick that follows `state`.
    pub fn next_buttons(&mut self, state: &GameState) -> Buttons {
        if self.jump_ticks == 0 {
            self.held -= Buttons::JUMP;
        }
        self.jump_ticks = self.jump_ticks.saturating_sub(1);
        let guy = state.guy();
        let direction = match &mut self.steering {
            Steering::Hold(direction) => *direction,
            Steering::Hook(direction, 0) => opposite(*direction),
            Steering::Hook(direction, ticks) => {
                *ticks -= 1;
                *direction
            }
            Steering::UpAndToward(aim) if (guy.grounded || guy.velocity.y < 0) && guy.body().max.y > aim.area.max.y => {
                Buttons::NONE
            }
            Steering::Toward(aim) | Steering::UpAndToward(aim) => direction_toward(*aim, state),
        };
        self.held | direction
    }
}

/// Returns right for left, and left for right.
pub fn opposite(direction: Buttons) -> Buttons {
    if direction == Buttons::LEFT { Buttons::RIGHT } else { Buttons::LEFT }
}

/// Returns left, right or no button: whichever brings the player to a stop over `aim`.
fn direction_toward(aim: Aim, state: &GameState) -> Buttons {
    let area = aim.moving_entity.map_or(aim.area, |id| state.entity(id).body());
    let margin = (area.size().x / 2).min(LANDING_MARGIN);
    let stop = stopping_point(state);
    direction_of(stop.clamp(area.min.x + margin, area.max.x - margin) - stop, STEERING_TOLERANCE)
}

/// Returns the x at which the middle of the player would come to rest, if they let go of the buttons now.
pub fn stopping_point(state: &GameState) -> i32 {
    let guy = state.guy();
    let grip = if guy.grounded { state.tuning().ground_grip } else { state.tuning().air_grip };
    let deceleration = i64::from((grip.stop / Grip::SUBUNITS).max(1));
    let speed = i64::from(guy.velocity.x);
    let distance = (speed * speed.abs() / (2 * deceleration)).clamp(-i64::from(64 * TILE), i64::from(64 * TILE));
    guy.body().centre().x + distance as i32
}

/// Returns the direction that covers the sideways `distance`, or no button if it is less than `tolerance`.
pub fn direction_of(distance: i32, tolerance: i32) -> Buttons {
    if distance.abs() < tolerance {
        Buttons::NONE
    } else if distance < 0 {
        Buttons::LEFT
    } else {
        Buttons::RIGHT
    }
}
