//! The graph of every way in which a flight can go on from one tick to the next, by the tuning and the declared reach.
//!
//! A *stage* stands for the best that the player can still do. They may always do worse for free, by falling sooner or
//! faster. So only the rise of a plain jump is followed exactly, and no stage has to model an ability that only hinders.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::proof::flight::MovementLimits;

/// If the graph would have more stages than this, the fine flood fill isn't tried.
const MAX_STAGES: usize = 3_000;
/// The fine flood fill handles at most this many sorts of air move, and this many uses of each in one flight.
const MAX_AIR_MOVE_SORTS: usize = 8;
const MAX_AIR_MOVE_USES: u32 = 200;
/// Speed beyond a run that takes more ticks than this to wear off is assumed never to wear off.
const MAX_SLOWDOWN_TICKS: i32 = 40;

/// What the player can do in one tick of a flight.
#[derive(Default)]
pub struct FlightStage {
    /// The furthest that the player moves left or right.
    pub max_sideways: i32,
    /// The least that the player then moves down. It is negative for a rise.
    pub min_down: i32,
    /// The most that the player then moves down.
    pub max_down: i32,
    /// How far the player is lifted on to a ledge that they run into.
    pub step_up: i32,
    /// The index of the stage that follows in the next tick.
    pub next: usize,
    /// For a rise at an exact speed, the index of the stage that follows if a ceiling stops it. Any other stage covers
    /// that by its alternatives.
    pub after_bump: Option<usize>,
    /// The indexes of the stages that the player can switch to before this tick, as by jumping or dashing.
    pub alternatives: Vec<usize>,
}

/// All the stages of a flight, and the indexes of those that a flight can begin in.
pub struct StageGraph {
    /// The stages, in an order in which most lead only to later ones.
    pub all: Vec<FlightStage>,
    /// The first stages of a flight from plain ground.
    pub standing: Vec<usize>,
    /// The first stage of a drop through one-way ground.
    pub dropping: usize,
    /// The first stage of a player who is at rest in the air.
    pub at_rest: usize,
    /// The first stages where anything that the level can do may have just happened to the player.
    pub assisted: Vec<usize>,
}

/// How the player is moving vertically.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum VerticalMotion {
    /// Moving under gravity, at the downward `speed` or faster. `may_hang` is true in a jump, whose top has weaker
    /// gravity.
    Flying { speed: i32, may_hang: bool },
    /// Rising at exactly the downward `speed`, in a jump from plain ground. If the player lets go of the button for this
    /// tick, their speed is `if_released`. `Flying` would let them slow down at will, and enter the hang at the best of
    /// all speeds, which would give away several ticks under a low ceiling.
    ExactJump { speed: i32, if_released: Option<i32> },
    /// In the air move with this `index`, such as a dash. One that began on the ground can't rise.
    InAirMove { index: usize, ticks_left: u32, may_rise: bool },
}

/// Everything that tells one stage from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FlightState {
    motion: VerticalMotion,
    /// The most sideways speed that the player has.
    sideways_speed: i32,
    /// Whether something has helped the player since they stood on plain ground. If so, they may keep any speed that
    /// the level can give.
    is_assisted: bool,
    /// For how many more ticks the player can still jump.
    coyote_ticks: u32,
    /// How many times the player has made each air move.
    air_moves_used: [u8; MAX_AIR_MOVE_SORTS],
}

impl FlightState {
    /// Returns the state of a player with no vertical speed, who can't jump and has used no air move.
    fn starting_to_fall(sideways_speed: i32) -> Self {
        Self {
            motion: VerticalMotion::Flying { speed: 0, may_hang: false },
            sideways_speed,
            is_assisted: false,
            coyote_ticks: 0,
            air_moves_used: [0; MAX_AIR_MOVE_SORTS],
        }
    }
}

impl StageGraph {
    /// Builds the graph of all that a player with these `limits` can do in the air. Each node, or *stage*, is one
    /// moment in a flight, such as the third tick of a jump with the dash unused. It follows every transition from the
    /// states in which a flight can begin. Returns `None` if the graph would be too large.
    ///
    /// With `follows_releases`, a jump is followed exactly even after the button is let go. That is far slower.
    pub fn new(limits: &MovementLimits, follows_releases: bool) -> Option<Self> {
        let air_moves = &limits.reach.air_moves;
        if air_moves.len() > MAX_AIR_MOVE_SORTS || air_moves.iter().any(|air_move| air_move.count > MAX_AIR_MOVE_USES) {
            return None;
        }
        let transitions = FlightTransitions { limits, follows_releases };
        let coyote_ticks = limits.tuning.coyote + 1;

        let standing = transitions.with_dashes_under_way(FlightState {
            motion: VerticalMotion::Flying { speed: limits.least_next_speed(0, false), may_hang: false },
            coyote_ticks,
            ..FlightState::starting_to_fall(limits.take_off_run_speed.max(limits.run_speed))
        });
        let at_rest = FlightState::starting_to_fall(limits.run_speed);
        // A drop ends a dash, and keeps all of its speed.
        let dash_speed = air_moves.iter().map(|air_move| air_move.speed.x).fold(limits.run_speed, i32::max);
        let dropping = FlightState::starting_to_fall(dash_speed);

        // With help, the player may be about to jump, may have been thrown upward, or may be dropping at a dash's
        // speed.
        let with_help = FlightState { is_assisted: true, ..FlightState::starting_to_fall(limits.max_assisted_speed()) };
        let flying_at = |speed: i32| VerticalMotion::Flying { speed, may_hang: true };
        let able_to_jump = FlightState { motion: flying_at(0), coyote_ticks, ..with_help };
        let thrown_upward = FlightState { motion: flying_at(-limits.max_rise_speed), ..with_help };
        let mut assisted = transitions.with_dashes_under_way(able_to_jump);
        assisted.extend(transitions.with_dashes_under_way(thrown_upward));
        let sideways_speed = with_help.sideways_speed.max(dash_speed + limits.max_inherited_speed());
        assisted.push(FlightState { sideways_speed, ..with_help });

        let first_states = standing.iter().chain([&dropping, &at_rest]).chain(&assisted).copied();
        let states = transitions.reachable_states_in_order(first_states)?;
        let index_of: FxHashMap<FlightState, usize> = states.iter().copied().zip(0..).collect();
        let indexes_of =
            |states: &[FlightState]| -> Vec<usize> { states.iter().map(|state| index_of[state]).collect() };
        let stage_of = |&state: &FlightState| FlightStage {
            next: index_of[&transitions.after_one_tick(state)],
            after_bump: transitions.after_bump(state).map(|state| index_of[&state]),
            alternatives: indexes_of(&transitions.alternatives(state)),
            ..transitions.movement(state)
        };
        Some(Self {
            all: states.iter().map(stage_of).collect(),
            standing: indexes_of(&standing),
            dropping: index_of[&dropping],
            at_rest: index_of[&at_rest],
            assisted: indexes_of(&assisted),
        })
    }
}

/// The rules by which one state of a flight leads to others.
struct FlightTransitions<'a> {
    limits: &'a MovementLimits,
    follows_releases: bool,
}

impl FlightTransitions<'_> {
    /// Returns every flight state that `first_states` lead to, or `None` if there are more than [`MAX_STAGES`]. They
    /// are in reverse postorder of a depth-first search, so that most transitions lead from an earlier state to a later
    /// one.
    fn reachable_states_in_order(&self, first_states: impl Iterator<Item = FlightState>) -> Option<Vec<FlightState>> {
        enum DepthFirstTask {
            Enter(FlightState),
            Finish(FlightState),
        }
        let mut entered = FxHashSet::default();
        let mut postorder = Vec::new();
        let mut stack: Vec<DepthFirstTask> = first_states.map(DepthFirstTask::Enter).collect();
        while let Some(task) = stack.pop() {
            match task {
                DepthFirstTask::Finish(state) => postorder.push(state),
                DepthFirstTask::Enter(state) => {
                    if entered.insert(state) {
                        stack.push(DepthFirstTask::Finish(state));
                        stack.extend(self.alternatives(state).into_iter().map(DepthFirstTask::Enter));
                        stack.extend(self.after_bump(state).map(DepthFirstTask::Enter));
                        stack.push(DepthFirstTask::Enter(self.after_one_tick(state)));
                    }
                }
            }
            if entered.len() > MAX_STAGES {
                return None;
            }
        }
        postorder.reverse();
        Some(postorder)
    }

    /// Returns the ways in which a flight can begin from `state`: as it is, or in the middle of each sort of dash. Such
    /// a dash isn't counted as used, because touching the ground gives back even the move that is under way.
    fn with_dashes_under_way(&self, state: FlightState) -> Vec<FlightState> {
        let mut states = Vec::new();
        for (index, air_move) in self.limits.reach.air_moves.iter().enumerate() {
            if air_move.ticks > 0 {
                states.push(self.begin_air_move(state, index, state.is_assisted));
            }
        }
        states.push(state);
        states
    }

    /// Returns how far the player can move sideways, up and down in one tick of the flight state `state`. The result's
    /// links to other stages, such as `next`, are left for the caller to fill in.
    fn movement(&self, state: FlightState) -> FlightStage {
        let limits = self.limits;
        let mut stage = FlightStage {
            max_sideways: state.sideways_speed,
            step_up: limits.reach.step_up_outside_dashes,
            ..FlightStage::default()
        };
        match state.motion {
            VerticalMotion::Flying { speed, may_hang } => {
                stage.min_down = speed;
                // The fastest fall gets one unit more, because a drop through one-way ground begins a unit lower.
                stage.max_down = self.next_faster_fall(state, speed, may_hang).unwrap_or(limits.max_velocity.y + 1);
            }
            VerticalMotion::ExactJump { speed, .. } => {
                stage.min_down = speed;
                stage.max_down = speed;
            }
            VerticalMotion::InAirMove { index, may_rise, .. } => {
                let air_move = limits.reach.air_moves[index];
                let inherited_speed = if state.is_assisted { limits.max_inherited_speed() } else { 0 };
                stage.max_sideways = stage.max_sideways.max(air_move.speed.x + inherited_speed);
                stage.min_down = if may_rise { -air_move.speed.y } else { 0 };
                stage.max_down = air_move.speed.y;
                stage.step_up = stage.step_up.max(air_move.step_up_height);
            }
        }
        stage
    }

    /// Returns the next greater downward speed that has a stage (a node of the flight graph) of its own.
    ///
    /// A player may always fall faster than `speed`, the least downward speed of `state`. Usually that is modelled by a
    /// switch to the faster stage, so this one need cover only the speeds between the two. `may_hang` says whether the
    /// weaker gravity at the top of a jump can apply.
    ///
    /// Returns `None` if this stage must cover every faster speed itself. That is so at terminal speed, and while
    /// coyote time or extra sideways speed is running out. A switch then would need a stage for every pair of a speed
    /// and a time left.
    fn next_faster_fall(&self, state: FlightState, speed: i32, may_hang: bool) -> Option<i32> {
        let is_steady = state.coyote_ticks == 0 && self.slowed_sideways_speed(state) == state.sideways_speed;
        let faster = self.limits.least_next_speed(speed, may_hang);
        (is_steady && faster > speed).then_some(faster)
    }

    /// Returns the most sideways speed that the player has one tick after `state`. Speed beyond a run normally wears
    /// off.
    ///
    /// It is kept if the player had help from something that isn't modelled, such as a spring. It is also kept if it
    /// would take very long to wear off, since each speed on the way would add states to the graph.
    fn slowed_sideways_speed(&self, state: FlightState) -> i32 {
        let slowdown = self.limits.slowdown_per_tick();
        let excess = state.sideways_speed - self.limits.run_speed;
        if state.is_assisted || excess > slowdown.saturating_mul(MAX_SLOWDOWN_TICKS) {
            state.sideways_speed
        } else {
            (state.sideways_speed - slowdown).max(self.limits.run_speed)
        }
    }

    /// Returns `state` with the player moving freely under gravity, at a downward speed of `speed` or more.
    ///
    /// A long fall levels off at a top speed, which an ability such as a glide may lower. `speed` is capped at the
    /// lowest such speed, since that keeps the player up longest. `may_hang` says whether the weaker gravity at the top
    /// of a jump can still apply. It is cleared once the fall is too fast for that.
    fn flying(&self, state: FlightState, speed: i32, may_hang: bool) -> FlightState {
        let speed = speed.min(self.limits.slowest_fall());
        let may_hang = may_hang && speed < self.limits.tuning.hang_speed;
        FlightState { motion: VerticalMotion::Flying { speed, may_hang }, ..state }
    }

    /// Returns the flight state that follows `state` one tick later, if the player begins no new move.
    fn after_one_tick(&self, state: FlightState) -> FlightState {
        let later = FlightState { coyote_ticks: state.coyote_ticks.saturating_sub(1), ..state };
        let slowed = FlightState { sideways_speed: self.slowed_sideways_speed(state), ..later };
        match state.motion {
            VerticalMotion::Flying { speed, may_hang } => {
                self.flying(slowed, self.limits.least_next_speed(speed, may_hang), may_hang)
            }
            VerticalMotion::ExactJump { speed, .. } => {
                let held = self.limits.tuning.apply_gravity(speed, Some(true));
                let released = self.limits.tuning.apply_gravity(speed, Some(false));
                let is_still_rising = held < 0;
                if is_still_rising {
                    FlightState {
                        motion: VerticalMotion::ExactJump { speed: held, if_released: Some(released) },
                        ..slowed
                    }
                } else {
                    self.flying(slowed, held.min(released), true)
                }
            }
            VerticalMotion::InAirMove { index, ticks_left: 1, .. } => self.end_air_move(later, index),
            VerticalMotion::InAirMove { index, ticks_left, may_rise } => FlightState {
                motion: VerticalMotion::InAirMove { index, ticks_left: ticks_left - 1, may_rise },
                ..later
            },
        }
    }

    /// Returns the flight state one tick after `state`, if that is an exact jump and a ceiling stops it in that tick.
    fn after_bump(&self, state: FlightState) -> Option<FlightState> {
        let speed = self.limits.least_next_speed(0, true);
        matches!(state.motion, VerticalMotion::ExactJump { .. })
            .then(|| self.flying(self.after_one_tick(state), speed, true))
    }

    /// Returns `state` at the first tick of a move such as a dash. `index` is its place among the declared air moves,
    /// and `may_rise` says whether it can be aimed upward.
    ///
    /// A move that is at least as fast as the player replaces their speed, so any speed beyond a run is lost. That
    /// isn't assumed of a player who has had help from the level, such as a throw.
    fn begin_air_move(&self, state: FlightState, index: usize, may_rise: bool) -> FlightState {
        let air_move = self.limits.reach.air_moves[index];
        let replaces_speed = air_move.speed.x >= state.sideways_speed && !state.is_assisted;
        FlightState {
            motion: VerticalMotion::InAirMove { index, ticks_left: air_move.ticks, may_rise },
            sideways_speed: if replaces_speed { self.limits.run_speed } else { state.sideways_speed },
            ..state
        }
    }

    /// Returns `state` just after a dash or an air jump, when the player flies on with the speed that it leaves them.
    /// `index` is the move's place among the declared air moves. An air jump lasts no ticks, so it ends as soon as it
    /// begins.
    fn end_air_move(&self, state: FlightState, index: usize) -> FlightState {
        let air_move = self.limits.reach.air_moves[index];
        let sideways_speed = state.sideways_speed.max(air_move.exit_speed.x);
        let is_air_jump = air_move.ticks == 0;
        self.flying(FlightState { sideways_speed, ..state }, -air_move.exit_speed.y, is_air_jump)
    }

    /// Returns the flight states that the player can switch to from `state` without a tick passing. They can give up
    /// the present motion, by falling faster, letting go of jump or ending a dash. They can jump, if they left the
    /// ground a moment ago (coyote time). And they can begin an air jump or a dash that they have left.
    fn alternatives(&self, state: FlightState) -> Vec<FlightState> {
        let limits = self.limits;
        let mut alternatives = Vec::new();
        let mut interrupted = state;
        match state.motion {
            VerticalMotion::Flying { speed, may_hang } => {
                if let Some(faster) = self.next_faster_fall(state, speed, may_hang) {
                    alternatives.push(self.flying(state, faster, may_hang));
                }
            }
            VerticalMotion::ExactJump { if_released, .. } => {
                match if_released {
                    Some(speed) if self.follows_releases && speed < 0 => {
                        let motion = VerticalMotion::ExactJump { speed, if_released: None };
                        alternatives.push(FlightState { motion, ..state });
                    }
                    Some(speed) => alternatives.push(self.flying(state, speed, true)),
                    None => {}
                }
                // The rise may end at any moment, as when the player is lifted on to a ledge.
                alternatives.push(self.flying(state, 0, true));
            }
            VerticalMotion::InAirMove { index, .. } => {
                alternatives.push(self.end_air_move(state, index));
                // A move that interrupts a dash keeps some of its speed.
                let kept_speed = limits.reach.air_moves[index].speed.x.min(limits.tuning.max_takeoff_speed);
                interrupted.sideways_speed = state.sideways_speed.max(kept_speed);
            }
        }

        if state.coyote_ticks > 0 {
            alternatives.push(self.jump(interrupted));
        }
        for (index, air_move) in limits.reach.air_moves.iter().enumerate() {
            if u32::from(state.air_moves_used[index]) >= air_move.count {
                continue;
            }
            let mut used = interrupted;
            used.air_moves_used[index] += 1;
            let is_air_jump = air_move.ticks == 0;
            alternatives.push(if is_air_jump {
                self.end_air_move(used, index)
            } else {
                self.begin_air_move(used, index, true)
            });
        }
        alternatives
    }

    /// Returns `state` at the moment when the player jumps. The rise is followed exactly if no ability or power can
    /// change it (`spares_jumps`), and is otherwise only bounded. A player who has had help from the level, such as a
    /// moving platform, gets the fastest rise that the level can give.
    fn jump(&self, state: FlightState) -> FlightState {
        let jumped = FlightState { coyote_ticks: 0, ..state };
        if state.is_assisted {
            return self.flying(jumped, -self.limits.max_rise_speed, true);
        }
        let speed = -self.limits.tuning.jump_speed;
        if self.limits.reach.spares_jumps {
            FlightState { motion: VerticalMotion::ExactJump { speed, if_released: None }, ..jumped }
        } else {
            self.flying(jumped, speed, true)
        }
    }
}
