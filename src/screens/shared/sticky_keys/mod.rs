//! Play without key releases, as in most terminals. A direction stays on until the opposite key or Down, a jump is a
//! full jump, a climb goes on to the ladder's end, A and B stay down until he lands, Up or Down aims the dash that
//! follows it, and rewind is switched on and off.

#[cfg(test)]
mod tests;

use crate::format::saves::Action;
use crate::rules::{Buttons, Control, ControlEvent, GameState, Status};
use crate::screens::shared::play_input::PlayInput;

/// Long enough to press jump after Down, to drop through one-way ground.
const DOWN_TICKS: u32 = 24;
/// Long enough to press a direction and dash after Up or Down.
const AIM_TICKS: u32 = 30;
/// A key that comes again sooner than this is being held, and the terminal is repeating it.
const REPEAT_TICKS: u32 = 6;

/// What is being held on the player's behalf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sticky {
    held: Buttons,
    /// The ticks left before jump and Down can be let go.
    jump_for: u32,
    down_for: u32,
    /// The same for A and B, and for the aim of a dash that has been pressed.
    spare_for: [u32; 2],
    dash_for: u32,
    /// Up or Down, and the ticks left in which to dash that way. It isn't held until then, or a stop would be a dive.
    aim: Buttons,
    aim_for: u32,
    rewinding: bool,
}

impl Sticky {
    pub fn press(&mut self, action: Action, state: &GameState) -> Vec<PlayInput> {
        if action == Action::Rewind || self.rewinding {
            let rewinding = !self.rewinding;
            let mut inputs = self.hold(Buttons::NONE, Buttons::NONE);
            self.rewinding = rewinding;
            inputs.push(PlayInput::Rewind(rewinding));
            return if action == Action::Rewind { inputs } else { [inputs, self.press(action, state)].concat() };
        }
        let (across, climbing) = (Buttons::LEFT | Buttons::RIGHT, Buttons::UP | Buttons::DOWN);
        let (spares, aims) = (Buttons::A | Buttons::B, state.tuning().has_eight_way_dash);
        if aims && matches!(action, Action::Up | Action::Down) {
            (self.aim, self.aim_for) = (action.button(), AIM_TICKS);
        }
        match action {
            Action::Left => self.hold(self.held - across - climbing, Buttons::LEFT),
            Action::Right => self.hold(self.held - across - climbing, Buttons::RIGHT),
            Action::Up if at_ladder(state) => self.hold(Buttons::NONE, Buttons::UP),
            Action::Up if aims => self.hold(self.held - Buttons::DOWN, Buttons::NONE),
            Action::Up | Action::Jump => {
                self.jump_for = state.tuning().jump_buffer + 1;
                self.hold(self.held - Buttons::UP, Buttons::JUMP)
            }
            Action::Down if self.held.has(across | Buttons::UP) => {
                self.hold(self.held & (Buttons::JUMP | spares), Buttons::NONE)
            }
            Action::Down => {
                self.down_for = DOWN_TICKS;
                self.hold(self.held - spares, Buttons::DOWN)
            }
            Action::A | Action::B => {
                let left = std::mem::replace(&mut self.spare_for[usize::from(action == Action::B)], REPEAT_TICKS);
                let is_repeat = left > 0 && self.held.has(action.button());
                self.hold(self.held, if is_repeat { Buttons::NONE } else { action.button() })
            }
            Action::Dash if self.aim_for > 0 => {
                // A dash that is pressed early takes its aim when it begins.
                (self.aim_for, self.dash_for) = (0, state.tuning().jump_buffer + 1);
                self.hold(self.held - climbing, self.aim | Buttons::DASH)
            }
            Action::Dash => self.hold(self.held, Buttons::DASH),
            Action::Rewind | Action::Restart => Vec::new(),
        }
    }

    /// After a pause he stands still, but a jump, a climb or a glide goes on.
    pub fn resume(&mut self) -> Vec<PlayInput> {
        self.rewinding = false;
        let kept = Buttons::JUMP | Buttons::UP | Buttons::A | Buttons::B;
        [self.hold(self.held & kept, Buttons::NONE), vec![PlayInput::Rewind(false)]].concat()
    }

    /// After each tick: lets go of what has done its work.
    pub fn tick(&mut self, state: &GameState) -> Vec<PlayInput> {
        let (guy, tuning) = (state.guy(), state.tuning());
        let timers = [&mut self.jump_for, &mut self.down_for, &mut self.dash_for, &mut self.aim_for];
        timers.into_iter().chain(&mut self.spare_for).for_each(|left| *left = left.saturating_sub(1));
        let still_wanted = [
            (Buttons::LEFT | Buttons::RIGHT, true),
            (Buttons::JUMP, self.jump_for > 0 || (!guy.grounded && guy.velocity.y < tuning.hang_speed)),
            (Buttons::UP, at_ladder(state)),
            (Buttons::DOWN, self.down_for > 0 || (at_ladder(state) && guy.velocity.y > 0)),
            (self.aim, self.dash_for > 0),
            (Buttons::A, self.spare_for[0] > 0 || !guy.grounded),
            (Buttons::B, self.spare_for[1] > 0 || !guy.grounded),
        ];
        let alive = state.status() == Status::Playing;
        let kept =
            still_wanted.iter().filter(|(_, wanted)| *wanted && alive).fold(Buttons::NONE, |all, one| all | one.0);
        self.hold(self.held & kept, Buttons::NONE)
    }

    /// Keeps only `kept`, and presses `pressed` afresh.
    fn hold(&mut self, kept: Buttons, pressed: Buttons) -> Vec<PlayInput> {
        let released = self.held - kept;
        self.held = kept | pressed;
        let events =
            [ControlEvent::Release(Control::Buttons(released)), ControlEvent::Press(Control::Buttons(pressed))];
        events.map(PlayInput::Control).into()
    }
}

fn at_ladder(state: &GameState) -> bool {
    state.level().terrain().ladder_at(state.guy().body(), state.guy().forward()).is_some()
}
