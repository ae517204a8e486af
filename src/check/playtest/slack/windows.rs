//! Measures the *window* of each change of buttons in a plan: the number of consecutive ticks on which it can be made,
//! with the player still landing where they should.

use glam::IVec2;

use super::attempt::{Attempt, Judge};
use super::plan::{Adaptation, Plan};
use crate::check::playtest::findings::EASY_WINDOW_TICKS;
use crate::rules::{Buttons, GameState, Horizon, Phase, TILE};

/// A window isn't measured beyond this many ticks, which is just enough to count as easy.
pub const MAX_WINDOW: u32 = EASY_WINDOW_TICKS + 1;
/// The ends of a window are looked for in steps of this many ticks. No danger is passed in less.
const STRIDE: u32 = 6;
/// A person can't reliably press and let go of a button, or the reverse, in fewer ticks than this.
const MIN_FLICK_TICKS: u32 = 4;
/// An entity that moves within this distance of a hop may make it matter when the player sets off.
const INFLUENCE_DISTANCE: IVec2 = IVec2::splat(3 * TILE);

/// How much earlier and later than planned one change can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub early: u32,
    pub late: u32,
}

impl Window {
    const EASY: Self = Self { early: 0, late: MAX_WINDOW - 1 };

    pub fn ticks(self) -> u32 {
        self.early + 1 + self.late
    }

    /// Returns how many ticks after the planned one the middle of the window is.
    pub fn middle(self) -> i32 {
        (self.late as i32 - self.early as i32) / 2
    }
}

/// A plan that works, with the window of each of its changes.
#[derive(Clone)]
pub struct Measured {
    pub attempt: Attempt,
    /// One for each change. A change that isn't timed has an easy one.
    pub windows: Vec<Window>,
}

impl Measured {
    /// Returns the index of the change with the narrowest window, unless every window is easy.
    pub fn hardest_change(&self) -> Option<usize> {
        // A release just before the next press is no harder than that press, which says more.
        let is_release = |index: usize| self.attempt.plan.changes[index].held == Buttons::NONE;
        let index = (0..self.windows.len()).min_by_key(|&index| (self.windows[index].ticks(), is_release(index)))?;
        (self.windows[index].ticks() < MAX_WINDOW).then_some(index)
    }

    /// Returns the length of the narrowest window.
    pub fn slack(&self) -> u32 {
        self.hardest_change().map_or(MAX_WINDOW, |index| self.windows[index].ticks())
    }

    /// Returns a value that is greater for the easier of two plans: by the narrowest window, and then by the next.
    pub fn ease(&self) -> [u32; 2] {
        let mut lengths: Vec<u32> = self.windows.iter().map(|window| window.ticks()).chain([MAX_WINDOW; 2]).collect();
        lengths.sort_unstable();
        [lengths[0], lengths[1]]
    }
}

/// Measures every change of `attempt`. It gives up, and returns `None`, on finding a window narrower than `at_least`.
pub async fn measure(judge: Judge<'_>, attempt: Attempt, at_least: u32) -> Option<Measured> {
    let mut windows = Vec::new();
    let can_take_time = !depends_on_timing(&attempt);
    for index in 0..attempt.plan.changes.len() {
        let is_free = !attempt.plan.changes[index].is_timed || (index == 0 && can_take_time);
        let window = if is_free { Window::EASY } else { window_of(judge, &attempt, index).await };
        if window.ticks() < at_least {
            return None;
        }
        windows.push(window);
    }
    Some(Measured { attempt, windows })
}

/// Returns whether it may matter when the player sets off: they aren't at rest, or something near them is changing.
pub fn depends_on_timing(attempt: &Attempt) -> bool {
    let Some(first) = attempt.plan.changes.first() else { return false };
    let state = &attempt.states()[first.tick as usize];
    let is_at_rest = state.guy().velocity == IVec2::ZERO && state.guy().moved == IVec2::ZERO;
    !is_at_rest || has_changing_entity(attempt, state)
}

fn has_changing_entity(attempt: &Attempt, state: &GameState) -> bool {
    let nearby = attempt.extent().grown(INFLUENCE_DISTANCE);
    let landed = &attempt.states()[attempt.states().len() - 1];
    state.awake().any(|entity| {
        let part = state.level().part(entity.id);
        let has_timer = match (part.declared.mode_horizon)(entity) {
            Horizon::Until(ticks) => state.age(entity.since) < ticks,
            Horizon::Repeats(_) => true,
            Horizon::Forever => false,
        };
        part.phase != Phase::Guy
            && (entity.moved != IVec2::ZERO || has_timer || entity.position != landed.entity(entity.id).position)
            && entity.body().union(landed.entity(entity.id).body()).overlaps(nearby)
    })
}

/// Measures the window of the change `index` of `attempt`, up to [`MAX_WINDOW`].
async fn window_of(judge: Judge<'_>, attempt: &Attempt, index: usize) -> Window {
    if let Some(window) = window_of_a_flick(judge, attempt, index).await {
        return window;
    }
    let early = leeway(judge, attempt, index, -1, MAX_WINDOW - 1).await;
    let late = leeway(judge, attempt, index, 1, MAX_WINDOW - 1 - early).await;
    Window { early, late }
}

/// If the change `index` of `attempt` ends a flick of one finger that works only if it is very brief, returns a window as
/// short as the flick. Moving either end of it pushes the other along, so it would otherwise seem easy.
async fn window_of_a_flick(judge: Judge<'_>, attempt: &Attempt, index: usize) -> Option<Window> {
    let changes = &attempt.plan.changes;
    let first = changes[..index].iter().rposition(|earlier| earlier.control == changes[index].control)?;
    let length = changes[index].tick - changes[first].tick;
    let extra = MIN_FLICK_TICKS.checked_sub(length).filter(|&extra| extra > 0 && changes[first].is_timed)? as i32;
    for (end, ticks) in [(first, -extra), (index, extra)] {
        if working_shift(judge, attempt, end, ticks, &mut Adaptation::ALL.clone()).await.is_some() {
            return None;
        }
    }
    Some(Window { early: length - 1, late: leeway(judge, attempt, index, 1, extra as u32).await })
}

/// Measures the window of the change `index` of `attempt` if it is longer than `ticks`, and otherwise soon gives up.
pub async fn window_if_wider(judge: Judge<'_>, attempt: &Attempt, index: usize, ticks: u32) -> Option<Window> {
    let late = leeway(judge, attempt, index, 1, MAX_WINDOW - 1).await;
    if late < ticks {
        working_shift(judge, attempt, index, late as i32 - ticks as i32, &mut Adaptation::ALL.clone()).await?;
    }
    let window = Window { early: leeway(judge, attempt, index, -1, MAX_WINDOW - 1 - late).await, late };
    (window.ticks() > ticks).then_some(window)
}

/// Returns by how many ticks, up to `limit`, the change `index` can be moved: later if `direction` is 1, and earlier if
/// it is -1.
async fn leeway(judge: Judge<'_>, attempt: &Attempt, index: usize, direction: i32, limit: u32) -> u32 {
    let mut adaptations = Adaptation::ALL;
    let mut works_until = 0;
    let mut fails_at = limit + 1;
    while works_until + 1 < fails_at {
        let has_failed = fails_at <= limit;
        let ticks = if has_failed { (works_until + fails_at) / 2 } else { limit.min(works_until + STRIDE) };
        match working_shift(judge, attempt, index, direction * ticks as i32, &mut adaptations).await {
            Some(_) => works_until = ticks,
            None => fails_at = ticks,
        }
    }
    works_until
}

/// Returns a plan that works with the change `index` of `attempt` moved by `ticks`, if any of `adaptations` gives one.
/// The adaptation that does is moved to the front, to be tried first next time.
pub async fn working_shift(
    judge: Judge<'_>,
    attempt: &Attempt,
    index: usize,
    ticks: i32,
    adaptations: &mut [Adaptation; 3],
) -> Option<Plan> {
    let mut tried: Vec<Plan> = Vec::new();
    for position in 0..adaptations.len() {
        let Some(plan) = attempt.plan.shifted(index, ticks, adaptations[position]) else { continue };
        if tried.contains(&plan) {
            continue;
        }
        if judge.works(attempt, &plan).await {
            adaptations.swap(0, position);
            return Some(plan);
        }
        tried.push(plan);
    }
    None
}
