//! Turns the hops of the graph into first plans, which are then measured and improved.

use glam::IVec2;

use super::attempt::{Attempt, Judge};
use super::plan::{HORIZONTAL, Plan};
use super::windows::MAX_WINDOW;
use crate::check::playtest::graph::{Edge, ReachabilityGraph, Run, has_stopped, idle_until};
use crate::check::playtest::ledges::Safety;
use crate::rules::{Area, Buttons, GameState, Scene, TILE, state_after, states_along};

/// Earlier hops are timed along with a hop until they add up to this many ticks.
const MAX_LEAD_IN_TICKS: u32 = 200;
/// A player can take up a position at leisure to within this distance.
const PLACING_TOLERANCE: i32 = TILE / 4;
/// The longest run-up that is put before a jump.
const MAX_RUN_UP: i32 = 8 * TILE;

/// A way to make a hop, before it has been played.
pub struct Seed {
    pub start: GameState,
    pub plan: Plan,
    /// How long the plan takes.
    pub ticks: u32,
}

impl Seed {
    /// Makes the plan for the hop of `edge`. If the player doesn't stop before it, the plan begins with the hops that
    /// lead up to it, so that its changes can be made earlier too.
    ///
    /// Those hops are timed as well for as long as the player is only passing through, as under a saw.
    pub fn new(graph: &ReachabilityGraph, edge: &Edge) -> Self {
        let mut first = edge;
        let mut inputs: Vec<Buttons> = Vec::new();
        let mut timed_ticks = 0;
        let mut is_timed = true;
        loop {
            inputs.splice(..0, first.hop.inputs.inputs().skip(first.hop.rest_tick.unwrap_or(0) as usize));
            if is_timed {
                timed_ticks = inputs.len() as u32;
            }
            is_timed &= graph.place_at(first.from).safety == Safety::Passing && timed_ticks < MAX_LEAD_IN_TICKS;
            let has_enough =
                first.hop.rest_tick.is_some() || (!is_timed && inputs.len() as u32 >= timed_ticks + MAX_WINDOW);
            match graph.edges_back_from(first.from).next() {
                Some(earlier) if !has_enough && !earlier.hop.has_death => first = earlier,
                _ => break,
            }
        }
        let stroll = first.hop.inputs.inputs().take(first.hop.rest_tick.unwrap_or(0) as usize);
        let start = state_after(&graph.visits[first.from].state, stroll);
        let ticks = inputs.len() as u32;
        Self { plan: Plan::new(start.buttons(), inputs.into_iter(), ticks - timed_ticks), start, ticks }
    }

    /// Plays the plan. A player who is at rest first waits a moment if they can, so that every change can be made early.
    pub async fn play(&self, judge: Judge<'_>) -> Option<Attempt> {
        if has_stopped(&self.start)
            && let Some(attempt) =
                judge.play(&self.start, &self.plan.delayed(MAX_WINDOW), self.ticks + MAX_WINDOW).await
        {
            return Some(attempt);
        }
        judge.play(&self.start, &self.plan, self.ticks).await
    }
}

/// The moment in an attempt at which the player leaves the ground, by a press or over an edge.
struct TakeOff<'a> {
    attempt: &'a Attempt,
    /// The last tick at which the player is on the ground and hasn't yet pressed anything but a direction.
    tick: usize,
}

impl<'a> TakeOff<'a> {
    fn of(judge: Judge, attempt: &'a Attempt) -> Option<Self> {
        let timed = || attempt.plan.changes.iter().filter(|change| change.is_timed);
        let first_press = timed().find(|change| change.control != HORIZONTAL && change.held != Buttons::NONE);
        let limit = first_press.or(timed().next_back()).map_or(attempt.ticks(), |change| change.tick) as usize;
        let tick = attempt.states()[..=limit].iter().rposition(|state| state.guy().grounded)?;
        let place = judge.analysis.ledges.place_of(&attempt.states()[tick])?;
        // Moving the player by hand must not take them past anything that needs timing.
        let passes_danger = |state: &GameState| {
            judge.analysis.ledges.place_of(state).is_some_and(|place| place.safety == Safety::Passing)
        };
        (place.safety != Safety::Passing && !attempt.states()[..tick].iter().any(passes_danger))
            .then_some(Self { attempt, tick })
    }

    fn state(&self) -> &'a GameState {
        &self.attempt.states()[self.tick]
    }

    /// Returns the state, `ticks_before` the take-off if the attempt is that long, with the player at rest in `body`.
    fn with_player_in(&self, body: Area, ticks_before: usize) -> GameState {
        let mut state = self.attempt.states()[self.tick.saturating_sub(ticks_before)].clone();
        state.force_guy_to(body);
        let mut run = Run::new(&state);
        run.step(Buttons::NONE);
        idle_until(run, MAX_WINDOW, has_stopped).state
    }

    /// Returns the plan from `start` that holds `lead_in`, and then does what the attempt does from the take-off on.
    fn seed(&self, start: GameState, lead_in: impl Iterator<Item = Buttons>) -> Seed {
        let mut inputs: Vec<Buttons> = lead_in.collect();
        inputs.extend(self.attempt.plan.inputs().take(self.attempt.ticks() as usize).skip(self.tick));
        Seed { ticks: inputs.len() as u32, plan: Plan::new(start.buttons(), inputs.into_iter(), 0), start }
    }
}

/// Returns the plan of `attempt` with a long, straight run-up in place of however the player came to the take-off.
pub fn with_straight_run_up(judge: Judge, attempt: &Attempt) -> Option<Seed> {
    let take_off = TakeOff::of(judge, attempt)?;
    let state = take_off.state();
    let heading = attempt.states()[attempt.states().len() - 1].guy().position.x - state.guy().position.x;
    let sign = if state.guy().velocity.x != 0 { state.guy().velocity.x.signum() } else { heading.signum() };
    let direction = if sign < 0 { Buttons::LEFT } else { Buttons::RIGHT };
    let start = start_of_run_up(judge, &take_off, direction);
    let is_short_of_take_off =
        |later: &GameState| (state.guy().position.x - later.guy().position.x) * direction.across() > 0;
    let run_up = states_along(&start, std::iter::repeat_n(direction, 4 * MAX_WINDOW as usize));
    let ticks = run_up.skip(1).take_while(is_short_of_take_off).count();
    Some(take_off.seed(start, std::iter::repeat_n(direction, ticks)))
}

/// Where a search for a simple plan may begin.
pub struct StartingPoint {
    pub start: GameState,
    /// The run from `start` that every plan begins with. It isn't timed.
    pub run: Run,
    /// The buttons that are held next.
    pub held: Buttons,
}

/// Returns where to begin a search for another way to make the hop of `attempt`: a run-up from each side and a standstill,
/// or, if the player doesn't take off from safe ground, the moment before the first timed change.
pub fn starting_points(judge: Judge, attempt: &Attempt) -> Vec<StartingPoint> {
    if let Some(take_off) = TakeOff::of(judge, attempt) {
        let point_for = |held: Buttons| {
            let start = start_of_run_up(judge, &take_off, held);
            StartingPoint { run: Run::new(&start), start, held }
        };
        return [Buttons::LEFT, Buttons::RIGHT, Buttons::NONE].map(point_for).into();
    }
    let first_timed = attempt.plan.changes.iter().find(|change| change.is_timed).map_or(0, |change| change.tick);
    let inputs = attempt.plan.inputs().take(first_timed as usize).map(|buttons| (buttons, 1)).collect();
    let run = Run { state: attempt.states()[first_timed as usize].clone(), inputs, rest_tick: None };
    let point_for = |direction: Buttons| {
        let held = (run.state.buttons() - HORIZONTAL) | direction;
        StartingPoint { start: attempt.start.clone(), run: run.clone(), held }
    };
    [Buttons::LEFT, Buttons::RIGHT, Buttons::NONE].map(point_for).into()
}

/// Returns a state with the player at rest as far back from `take_off` as is safe and useful for a run in `direction`.
fn start_of_run_up(judge: Judge, take_off: &TakeOff, direction: Buttons) -> GameState {
    let state = take_off.state();
    let scene = Scene::new(state, Buttons::NONE);
    let mut body = state.guy().body();
    for _ in 0..MAX_RUN_UP / PLACING_TOLERANCE {
        let further_back = body.moved(scene.walk(body, -direction.across() * PLACING_TOLERANCE));
        let is_swept = judge.analysis.ledges.ledge_at(further_back.standing_cell()).is_some_and(|ledge| ledge.is_swept);
        if further_back == body || is_swept || !scene.is_supported(further_back) || scene.terrain().kills(further_back)
        {
            break;
        }
        body = further_back;
    }
    let distance = (state.guy().position.x - body.min.x).abs();
    take_off.with_player_in(body, (distance / state.tuning().run_speed) as usize)
}

/// Returns the plan of `attempt` from a standstill at the take-off, where the player can place themselves at leisure.
/// Returns `None` unless it works from a little to either side as well.
pub async fn from_a_standstill(judge: Judge<'_>, attempt: &Attempt) -> Option<Seed> {
    let take_off = TakeOff::of(judge, attempt)?;
    let state = take_off.state();
    let scene_walk =
        |distance: i32| state.guy().body().moved(Scene::new(state, Buttons::NONE).walk(state.guy().body(), distance));
    let seed_at = |distance: i32| take_off.seed(take_off.with_player_in(scene_walk(distance), 0), std::iter::empty());
    let mut works_at = Vec::new();
    for steps in -2..=2 {
        let seed = seed_at(steps * PLACING_TOLERANCE);
        let stands = seed.start.guy().grounded && seed.start.guy().velocity == IVec2::ZERO;
        works_at.push(stands && judge.play(&seed.start, &seed.plan, seed.ticks).await.is_some());
    }
    let first = works_at.windows(3).position(|three| three == [true; 3])?;
    Some(seed_at((first as i32 - 1) * PLACING_TOLERANCE))
}
