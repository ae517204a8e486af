//! The ways in which a player can come to the moment of a press: as it was played, with a run-up, or by waiting.

use crate::check::playtest::findings::EASY_WINDOW_TICKS;
use crate::check::playtest::graph::PlayedRun;
use crate::check::playtest::ledges::Ledge;
use crate::rules::{Area, Buttons, GameState, Scene, Status, TILE, states_along, step_with};

/// A window isn't measured beyond this many ticks, which is just enough to count as easy.
pub const MAX_WINDOW_TICKS: usize = EASY_WINDOW_TICKS as usize + 1;
/// If a jump works from a standstill and for this many ticks of running from there, the player can take their time.
const UNHURRIED_TICKS: usize = 8;
/// The longest that the player waits for a moving platform.
const MAX_WAIT_TICKS: usize = 600;
/// While the player waits for a moving platform, a jump is tried this often.
const WAIT_SAMPLE_TICKS: usize = 12;
const MAX_RUN_UP_TICKS: usize = 3 * MAX_WINDOW_TICKS;
/// The most ticks of a run-up that are tried in order to find one on which the jump works.
const MAX_RUN_UP_TRIES: usize = 10;

/// The consecutive states in which the player could make a press.
pub struct Approach {
    /// One state for each tick.
    pub states: Vec<GameState>,
    /// The indices in `states` at which the press is most likely to work, likeliest first.
    pub indices_to_try: Vec<usize>,
    /// For how many ticks before the first state the press could also be made, if it works in the first state. It is
    /// the length of the jump buffer if the player has just landed, and [`MAX_WINDOW_TICKS`] if they can stand there.
    earlier_ticks: usize,
}

impl Approach {
    /// Lists the states in which the player could have pressed `button` a little earlier or later than they did in
    /// `run`. Trying the press in each shows how exactly it must be timed.
    ///
    /// The real press is at the tick `press_index` of the run. The earlier states are the run's own, normally back to
    /// `first_index` at most. The later ones come from holding the same buttons and putting the press off.
    pub fn as_played(run: &PlayedRun, press_index: usize, button: Buttons, first_index: usize) -> Self {
        let press_state = &run.states[press_index];
        // A press from the ground could have been made at any time since the player landed.
        let is_from_ground = press_state.can_jump() && run.states[0].guy().grounded && first_index > 1;
        let earliest = if is_from_ground { 0 } else { first_index };
        let earliest = earliest.max(press_index.saturating_sub(MAX_WINDOW_TICKS));

        let held_before = run.inputs[press_index.saturating_sub(1)] - button;
        let delayed = states_along(press_state, std::iter::repeat_n(held_before, MAX_WINDOW_TICKS));
        let mut states = run.states[earliest..press_index].to_vec();
        states.extend(delayed.take_while(|state| state.status() == Status::Playing));

        // The run begins with a landing, and the game remembers a jump that is pressed a few ticks before one.
        let can_be_buffered = earliest == 0 && button == Buttons::JUMP;
        let earlier_ticks = if can_be_buffered { run.states[0].tuning().jump_buffer as usize } else { 0 };
        Self { states, indices_to_try: vec![press_index - earliest], earlier_ticks }
    }

    /// Lists the states of a straight run-up along `ledge`, to find out how early or late a jump can be made. The jump
    /// is the one at the tick `press_index` of `run`, and `landed` is the state in which it ends.
    ///
    /// The run-up starts from a standstill well before the place of that jump, and goes on until the player can no
    /// longer jump.
    pub fn run_up(run: &PlayedRun, press_index: usize, landed: &GameState, ledge: Ledge) -> Self {
        let jumper = run.states[press_index].guy();
        // The run-up goes the way that the player was moving or, from a standstill, toward the landing.
        let heading =
            if jumper.velocity.x != 0 { jumper.velocity.x } else { landed.guy().position.x - jumper.position.x };
        let (direction, run_button) = if heading < 0 { (-1, Buttons::LEFT) } else { (1, Buttons::RIGHT) };

        let mut standstill = last_grounded_state(run, press_index).unwrap_or(&run.states[0]).clone();
        standstill.force_guy_to(start_of_run_up(&standstill, direction));
        let standstill = step_with(&standstill, Buttons::NONE);
        let running = states_along(&standstill, std::iter::repeat(run_button));
        let states: Vec<GameState> = running.take_while(is_ready_to_jump).take(MAX_RUN_UP_TICKS).collect();

        // Try the three ticks nearest to the place of the known jump, and then every fourth nearest.
        let mut nearest_first: Vec<usize> = (0..states.len()).collect();
        nearest_first.sort_by_key(|&index| (states[index].guy().position.x - jumper.position.x).abs());
        let sampled = nearest_first.into_iter().enumerate().filter(|&(rank, _)| rank < 3 || rank % 4 == 0);
        let indices_to_try = sampled.map(|(_, index)| index).take(MAX_RUN_UP_TRIES).collect();

        // A solid entity may crumble or move on, so the player can't count on standing there for long.
        let earlier_ticks = match ledge {
            Ledge::Solid(_) => standstill.tuning().jump_buffer as usize,
            _ => MAX_WINDOW_TICKS,
        };
        Self { states, indices_to_try, earlier_ticks }
    }

    /// Lists the states of a player who stands still and waits for a moving platform, to find out at which moments a
    /// jump works. They stand where `run` last touched the ground before its jump at the tick `press_index`.
    ///
    /// Returns `None` if the player hadn't stood anywhere before that jump.
    pub fn waiting(run: &PlayedRun, press_index: usize) -> Option<Self> {
        let mut standstill = last_grounded_state(run, press_index)?.clone();
        // This leaves the player where they are, but stops them.
        standstill.force_guy_to(standstill.guy().body());
        let idling = states_along(&standstill, std::iter::repeat_n(Buttons::NONE, MAX_WAIT_TICKS));
        let states: Vec<GameState> = idling.skip(1).take_while(is_ready_to_jump).collect();
        let indices_to_try = (0..states.len()).step_by(WAIT_SAMPLE_TICKS).collect();
        Some(Self { states, indices_to_try, earlier_ticks: 0 })
    }

    /// Returns for how many ticks in a row a button press works, given that it works in `count` of this approach's
    /// states from the index `first`. The result is capped at a width that counts as easy.
    ///
    /// If the press works in the very first state, it would have worked earlier too, so `earlier_ticks` is added. There
    /// is one exception. A player at a standstill has unlimited time only if the press goes on working for a while
    /// after they start to run.
    pub fn window_ticks(&self, first: usize, count: usize) -> u32 {
        let starts_from_standstill = self.earlier_ticks >= MAX_WINDOW_TICKS;
        let earlier_ticks_count = first == 0 && (!starts_from_standstill || count >= UNHURRIED_TICKS);
        let ticks = if earlier_ticks_count { count + self.earlier_ticks } else { count };
        ticks.min(MAX_WINDOW_TICKS) as u32
    }
}

fn is_ready_to_jump(state: &GameState) -> bool {
    state.can_jump() && state.status() == Status::Playing
}

/// Returns the last state of `run`, up to and including `index`, in which the player is on the ground.
fn last_grounded_state(run: &PlayedRun, index: usize) -> Option<&GameState> {
    run.states[..=index].iter().rfind(|state| state.guy().grounded)
}

/// Returns where the player's body should start for a run-up in `direction` (1 for right, -1 for left) to where it is in
/// `state`. That is far enough back for the widest window, unless a wall, an edge or spikes come first.
fn start_of_run_up(state: &GameState, direction: i32) -> Area {
    let scene = Scene::new(state, Buttons::NONE);
    let run_speed = state.tuning().run_speed;
    // Short strides can't step over a narrow gap.
    let stride = run_speed.min(TILE / 4);
    let strides_per_tick = (run_speed / stride) as usize;
    let mut body = state.guy().body();
    for _ in 1..(MAX_WINDOW_TICKS + UNHURRIED_TICKS) * strides_per_tick {
        let further_back = body.moved(scene.walk(body, -direction * stride));
        if further_back == body || !scene.is_supported(further_back) || scene.terrain().kills(further_back) {
            break;
        }
        body = further_back;
    }
    body
}
