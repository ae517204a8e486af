//! Play in a terminal that reports key presses but not releases. The game holds buttons down on the player's behalf:
//!
//! - A direction stays on until the opposite direction or Down is pressed.
//! - A jump is held until its peak, so every jump is a full jump.
//! - A climb goes on to the end of the ladder.
//! - The A and B buttons stay down until the player lands.
//! - Up or Down aims a dash that follows soon after it.
//! - The rewind key switches rewinding on and off.

#[cfg(test)]
mod tests;

use super::play_input::PlayInput;
use crate::format::saves::Action;
use crate::rules::{Buttons, Control, ControlEvent, GameState, Status};

/// How long Down stays held. It leaves time to press jump afterwards, which drops through one-way ground.
const DOWN_TICKS: u32 = 24;
/// How long Up or Down is remembered as the aim of a dash. It leaves time to press a direction and then dash.
const AIM_TICKS: u32 = 30;
/// A key that arrives again within this many ticks is being held down, and the terminal is repeating it.
const KEY_REPEAT_TICKS: u32 = 6;

/// The buttons that are being held on the player's behalf. Each `_ticks` field counts down to 0, and until then the
/// button is not released.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StickyKeys {
    held: Buttons,
    jump_ticks: u32,
    down_ticks: u32,
    a_ticks: u32,
    b_ticks: u32,
    /// Keeps `aim` held after dash has been pressed.
    dash_ticks: u32,
    /// Up or Down, whichever was pressed last. It is held only once dash is pressed, because Down also means "stop".
    aim: Buttons,
    /// The ticks left in which a dash will use `aim`.
    aim_ticks_left: u32,
    is_rewinding: bool,
}

impl StickyKeys {
    /// Handles a press of the key for `action`, and returns the button presses and releases that it stands for. While
    /// the game is rewinding, any key stops the rewind before it does its own action.
    ///
    /// The game holds buttons down on the player's behalf, because the terminal reports no key releases.
    pub fn press(&mut self, action: Action, state: &GameState) -> Vec<PlayInput> {
        let mut inputs = Vec::new();
        if action == Action::Rewind || self.is_rewinding {
            self.is_rewinding = !self.is_rewinding;
            inputs = self.keep_only(Buttons::NONE);
            inputs.push(PlayInput::Rewind(self.is_rewinding));
        }
        inputs.extend(self.press_move(action, state));
        inputs
    }

    /// Decides which buttons a press of `action` holds down and which it releases, and starts the timers that keep them
    /// held.
    ///
    /// The game holds buttons down on the player's behalf, because the terminal reports no key releases.
    fn press_move(&mut self, action: Action, state: &GameState) -> Vec<PlayInput> {
        let horizontal = Buttons::LEFT | Buttons::RIGHT;
        let vertical = Buttons::UP | Buttons::DOWN;
        let abilities = Buttons::A | Buttons::B;
        let tuning = state.tuning();
        if tuning.has_eight_way_dash && matches!(action, Action::Up | Action::Down) {
            self.aim = action.button();
            self.aim_ticks_left = AIM_TICKS;
        }
        match action {
            Action::Left | Action::Right => self.keep_and_press(self.held - horizontal - vertical, action.button()),
            Action::Up if is_at_ladder(state) => self.keep_and_press(Buttons::NONE, Buttons::UP),
            // Where the dash can be aimed, Up only aims it and does not jump.
            Action::Up if tuning.has_eight_way_dash => self.keep_only(self.held - Buttons::DOWN),
            Action::Up | Action::Jump => {
                // A jump that is pressed just before landing is remembered for `jump_buffer` ticks, so it is held that
                // long.
                self.jump_ticks = tuning.jump_buffer + 1;
                self.keep_and_press(self.held - Buttons::UP, Buttons::JUMP)
            }
            // During a run or a climb, Down only stops it.
            Action::Down if self.held.has(horizontal | Buttons::UP) => {
                self.keep_only(self.held & (Buttons::JUMP | abilities))
            }
            Action::Down => {
                self.down_ticks = DOWN_TICKS;
                self.keep_and_press(self.held - abilities, Buttons::DOWN)
            }
            Action::A | Action::B => {
                let timer = if action == Action::A { &mut self.a_ticks } else { &mut self.b_ticks };
                let is_key_repeat = *timer > 0 && self.held.has(action.button());
                *timer = KEY_REPEAT_TICKS;
                self.keep_and_press(self.held, if is_key_repeat { Buttons::NONE } else { action.button() })
            }
            Action::Dash if self.aim_ticks_left > 0 => {
                // A buffered dash reads its aim when it starts, so the aim is held for as long as the buffer lasts.
                self.aim_ticks_left = 0;
                self.dash_ticks = tuning.jump_buffer + 1;
                self.keep_and_press(self.held - vertical, self.aim | Buttons::DASH)
            }
            Action::Dash => self.keep_and_press(self.held, Buttons::DASH),
            Action::Rewind | Action::Restart => Vec::new(),
        }
    }

    /// Returns the releases to make when play resumes after a pause. The player stops running and rewinding, but a
    /// jump, an upward climb or an ability goes on.
    ///
    /// The game holds buttons down on the player's behalf, because the terminal reports no key releases.
    pub fn resume(&mut self) -> Vec<PlayInput> {
        self.is_rewinding = false;
        let mut inputs = self.keep_only(self.held & (Buttons::JUMP | Buttons::UP | Buttons::A | Buttons::B));
        inputs.push(PlayInput::Rewind(false));
        inputs
    }

    /// Counts the timers down, and releases the buttons that are no longer needed in `state`. Call it after every tick.
    ///
    /// The game holds buttons down on the player's behalf, because the terminal reports no key releases.
    pub fn tick(&mut self, state: &GameState) -> Vec<PlayInput> {
        for timer in [
            &mut self.jump_ticks,
            &mut self.down_ticks,
            &mut self.a_ticks,
            &mut self.b_ticks,
            &mut self.dash_ticks,
            &mut self.aim_ticks_left,
        ] {
            *timer = timer.saturating_sub(1);
        }
        self.keep_only(self.held & self.buttons_still_needed(state))
    }

    /// Returns the buttons that may stay held in `state`, because the move that they started is not over yet.
    ///
    /// The game holds buttons down on the player's behalf, because the terminal reports no key releases.
    fn buttons_still_needed(&self, state: &GameState) -> Buttons {
        if state.status() != Status::Playing {
            return Buttons::NONE;
        }
        let guy = state.guy();
        // Negative velocities are upward. Below `hang_speed`, a falling player is still near the top of the jump.
        let is_rising_or_at_peak = !guy.grounded && guy.velocity.y < state.tuning().hang_speed;
        let is_climbing_down = is_at_ladder(state) && guy.velocity.y > 0;
        let conditions = [
            (Buttons::JUMP, self.jump_ticks > 0 || is_rising_or_at_peak),
            (Buttons::UP, is_at_ladder(state)),
            (Buttons::DOWN, self.down_ticks > 0 || is_climbing_down),
            (self.aim, self.dash_ticks > 0),
            (Buttons::A, self.a_ticks > 0 || !guy.grounded),
            (Buttons::B, self.b_ticks > 0 || !guy.grounded),
        ];
        let mut needed = Buttons::LEFT | Buttons::RIGHT;
        for (buttons, is_needed) in conditions {
            if is_needed {
                needed |= buttons;
            }
        }
        needed
    }

    /// Releases every held button that is not in `kept`, and returns the inputs that tell the game so.
    fn keep_only(&mut self, kept: Buttons) -> Vec<PlayInput> {
        self.keep_and_press(kept, Buttons::NONE)
    }

    /// Releases every held button that is not in `kept`, and then presses `pressed`, even if it was already held.
    /// Returns the inputs that tell the game so.
    fn keep_and_press(&mut self, kept: Buttons, pressed: Buttons) -> Vec<PlayInput> {
        let released = self.held - kept;
        self.held = kept | pressed;
        vec![
            PlayInput::Control(ControlEvent::Release(Control::Buttons(released))),
            PlayInput::Control(ControlEvent::Press(Control::Buttons(pressed))),
        ]
    }
}

/// Returns whether the player is close enough to a ladder to climb it.
fn is_at_ladder(state: &GameState) -> bool {
    state.level().terrain().ladder_at(state.guy().body(), state.guy().forward()).is_some()
}
