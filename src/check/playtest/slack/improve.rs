//! Looks for the most forgiving way to make one hop, a step at a time, so that it can stop as soon as the hop is easy
//! enough not to matter.
//!
//! 1. Each known way of making the hop is stripped of needless presses, and measured.
//! 2. The best is tried with a straight run-up, and from a standstill.
//! 3. The plans with the fewest changes are searched for. That comes first if the known way is full of changes.
//! 4. The best few are improved by hill climbing: other changes are moved within their windows, a release is added, or
//!    the player waits for a better moment, whenever that widens the narrowest window.

use std::cmp::Reverse;

use super::WIDTH;
use super::attempt::{Attempt, Judge};
use super::plan::{Adaptation, HORIZONTAL, Plan};
use super::seeds::{Seed, from_a_standstill, with_straight_run_up};
use super::simplest::simplest_plans;
use super::windows::{MAX_WINDOW, Measured, depends_on_timing, measure, window_if_wider, working_shift};
use crate::check::jobs::{BoxedJob, in_parallel};
use crate::check::playtest::graph::{EdgeId, ReachabilityGraph, has_stopped};
use crate::rules::{Buttons, Horizon, states_along};

/// How many of the best plans are improved by hill climbing.
const PLANS_TO_CLIMB_FROM: usize = 3;
/// A known way with more timed changes than this is measured only if no simpler one is found.
const MAX_CHANGES_OF_PLAIN_PLAN: usize = 6;
/// The most steps of hill climbing for one hop.
const MAX_CLIMBING_STEPS: u32 = 8;
/// Only this many changes on each side of the hardest one are moved to widen its window.
const NEIGHBOURS_TO_MOVE: usize = 2;
/// How many of the most promising variations are measured in full in each step.
const VARIATIONS_TO_MEASURE: usize = 2;
/// The longest wait for a better moment to set off, and how many moments in it are tried.
const MAX_WAIT: u32 = 480;
const MOMENTS_TO_TRY: u32 = 40;

/// The next thing to try.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// Measure the known hop with this index.
    Seed(usize),
    /// Try other ways of coming to the take-off.
    Approaches,
    /// Search for the plans with the fewest changes.
    Simplest,
    Climb,
    Exhausted,
}

/// A plan from which hill climbing may go on.
struct Candidate {
    measured: Measured,
    /// Whether it has been tried at other moments of the level's cycle.
    has_tried_waiting: bool,
}

/// The search for the easiest way to make one hop.
pub struct Improver {
    next_step: Step,
    /// The plans that may still be improved, the easiest first.
    candidates: Vec<Candidate>,
    climbing_steps: u32,
    has_tried_simplest: bool,
    /// The easiest plan so far.
    pub best: Option<Measured>,
}

impl Default for Improver {
    fn default() -> Self {
        Self {
            next_step: Step::Seed(0),
            candidates: Vec::new(),
            climbing_steps: 0,
            has_tried_simplest: false,
            best: None,
        }
    }
}

impl Improver {
    /// Returns whether there is nothing left to try.
    pub fn is_exhausted(&self) -> bool {
        self.next_step == Step::Exhausted
    }

    /// Frees the memory that can be worked out again. A long level has thousands of improvers, of which few are at work.
    pub fn free_states(&mut self) {
        for measured in self.candidates.iter_mut().map(|candidate| &mut candidate.measured).chain(&mut self.best) {
            measured.attempt.free_states();
        }
    }

    /// Tries the next thing. `edges` are the known ways of making the hop.
    pub async fn step(&mut self, judge: Judge<'_>, graph: &ReachabilityGraph<'_>, edges: &[EdgeId]) {
        match self.next_step {
            Step::Seed(index) => {
                self.add_seed(judge, Seed::new(graph, &graph.edges[edges[index]])).await;
                self.next_step = if index + 1 < edges.len() { Step::Seed(index + 1) } else { Step::Approaches };
            }
            Step::Approaches => {
                if let Some(best) = self.best.clone() {
                    if let Some(seed) = with_straight_run_up(judge, &best.attempt) {
                        self.add_seed(judge, seed).await;
                    }
                    if let Some(seed) = from_a_standstill(judge, &best.attempt).await {
                        self.add_seed(judge, seed).await;
                    }
                }
                self.next_step = Step::Simplest;
            }
            Step::Simplest => {
                if let Some(best) = self.best.clone() {
                    self.add_simplest(judge, &best.attempt).await;
                }
                self.candidates.truncate(PLANS_TO_CLIMB_FROM);
                self.next_step = Step::Climb;
            }
            Step::Climb if !self.candidates.is_empty() => {
                let candidate = self.candidates.remove(0);
                self.climbing_steps += 1;
                if let Some(measured) = climb(judge, &candidate).await {
                    self.add(Candidate { measured, has_tried_waiting: true });
                }
            }
            Step::Climb | Step::Exhausted => {}
        }
        if self.next_step == Step::Climb && (self.candidates.is_empty() || self.climbing_steps == MAX_CLIMBING_STEPS) {
            self.next_step = Step::Exhausted;
            self.candidates.clear();
        }
    }

    async fn add_seed(&mut self, judge: Judge<'_>, seed: Seed) {
        let Some(attempt) = seed.play(judge).await else { return };
        let attempt = without_needless_changes(judge, attempt).await;
        if attempt.plan.timed_count() <= MAX_CHANGES_OF_PLAIN_PLAN || !self.add_simplest(judge, &attempt).await {
            let measured = measure(judge, attempt, self.slack_worth_keeping()).await;
            if let Some(measured) = measured {
                self.add(Candidate { measured, has_tried_waiting: false });
            }
        }
    }

    /// Adds the simplest plans that make the hop of `known`, unless that has been done. Returns whether one is simpler.
    async fn add_simplest(&mut self, judge: Judge<'_>, known: &Attempt) -> bool {
        if std::mem::replace(&mut self.has_tried_simplest, true) {
            return false;
        }
        let at_least = self.slack_worth_keeping();
        let measure_seed = |seed: Seed| -> BoxedJob<Option<Measured>> {
            Box::pin(async move {
                measure(judge, without_needless_changes(judge, seed.play(judge).await?).await, at_least).await
            })
        };
        let seeds = simplest_plans(judge, known).await;
        let mut is_simpler = false;
        for measured in in_parallel(WIDTH, seeds.into_iter().map(measure_seed).collect()).await.into_iter().flatten() {
            is_simpler |= measured.attempt.plan.timed_count() < known.plan.timed_count();
            self.add(Candidate { measured, has_tried_waiting: false });
        }
        is_simpler
    }

    /// A plan that is far harder than the best so far isn't worth climbing from.
    fn slack_worth_keeping(&self) -> u32 {
        self.best.as_ref().map_or(0, |best| best.slack() / 2)
    }

    fn add(&mut self, candidate: Candidate) {
        if self.best.as_ref().is_none_or(|best| candidate.measured.ease() > best.ease()) {
            self.best = Some(candidate.measured.clone());
        }
        self.candidates.push(candidate);
        self.candidates.sort_by_key(|candidate| Reverse(candidate.measured.ease()));
    }
}

/// Removes each timed change, or pair of a press and its release, without which the player lands all the same.
async fn without_needless_changes(judge: Judge<'_>, mut attempt: Attempt) -> Attempt {
    let mut index = attempt.plan.changes.len();
    while index > 0 {
        index -= 1;
        if attempt.plan.changes.get(index).is_some_and(|change| change.is_timed) {
            let simpler = attempt.plan.without(index);
            if judge.works(&attempt, &simpler).await
                && let Some(played) = judge.play_variation(&attempt, &simpler).await
            {
                attempt = played;
            }
        }
    }
    attempt
}

/// Returns an easier plan than that of `candidate`, if a small variation gives one.
async fn climb(judge: Judge<'_>, candidate: &Candidate) -> Option<Measured> {
    let current = &candidate.measured;
    let hardest = current.hardest_change()?;
    let hardest_change = current.attempt.plan.changes[hardest];
    let rank_of_finger = current.attempt.plan.changes[..hardest]
        .iter()
        .filter(|change| change.control == hardest_change.control)
        .count();

    let mut variations = moved_changes(judge, current, hardest).await;
    variations.extend(added_releases(&current.attempt));
    variations.extend(pauses_before_turning(&current.attempt.plan, hardest));
    if !candidate.has_tried_waiting {
        variations.extend(other_moments(judge, &current.attempt).await);
    }
    // Measuring one window is enough to tell which variations are worth measuring in full.
    let try_variation = |plan: Plan| -> BoxedJob<Option<(u32, Attempt)>> {
        Box::pin(async move {
            let attempt = judge.play_variation(&current.attempt, &plan).await?;
            let of_finger = |&index: &usize| attempt.plan.changes[index].control == hardest_change.control;
            let ticks = match (0..attempt.plan.changes.len()).filter(of_finger).nth(rank_of_finger) {
                Some(index) => window_if_wider(judge, &attempt, index, current.slack()).await?.ticks(),
                None => MAX_WINDOW,
            };
            Some((ticks, attempt))
        })
    };
    let tried = in_parallel(WIDTH, variations.into_iter().map(try_variation).collect()).await;
    let mut promising: Vec<(u32, Attempt)> = tried.into_iter().flatten().collect();
    promising.sort_by_key(|&(ticks, _)| Reverse(ticks));
    promising.truncate(VARIATIONS_TO_MEASURE);

    let in_full = |(_, attempt)| -> BoxedJob<Option<Measured>> { Box::pin(measure(judge, attempt, current.slack())) };
    let measured = in_parallel(WIDTH, promising.into_iter().map(in_full).collect()).await;
    measured.into_iter().flatten().filter(|measured| measured.ease() > current.ease()).max_by_key(Measured::ease)
}

/// Returns plans in which one of the changes near the `hardest` is made elsewhere in its window.
async fn moved_changes(judge: Judge<'_>, current: &Measured, hardest: usize) -> Vec<Plan> {
    let attempt = &current.attempt;
    let mut plans = Vec::new();
    for index in
        hardest.saturating_sub(NEIGHBOURS_TO_MOVE)..attempt.plan.changes.len().min(hardest + NEIGHBOURS_TO_MOVE + 1)
    {
        let window = current.windows[index];
        let (early, late) = (window.early as i32, window.late as i32);
        let mut shifts = if index == hardest {
            vec![-early, late]
        } else if window.ticks() < MAX_WINDOW {
            vec![-early, -early / 2, late / 2, late]
        } else {
            // An easy window wasn't measured to its ends.
            vec![-12, -4, 4, 12]
        };
        shifts.dedup();
        for ticks in shifts {
            // Moving the first change along with all the rest only changes the moment of setting off.
            let mut adaptations = if index == 0 { [Adaptation::BySight; 3] } else { Adaptation::ALL };
            if ticks != 0
                && let Some(plan) = working_shift(judge, attempt, index, ticks, &mut adaptations).await
            {
                plans.push(plan);
            }
        }
    }
    plans
}

/// Returns plans that let go for a moment before the change `index`, if that turns from one direction to the other.
fn pauses_before_turning(plan: &Plan, index: usize) -> Vec<Plan> {
    let turn = plan.changes[index];
    let earlier = plan.changes[..index].iter().rfind(|change| change.control == HORIZONTAL);
    let was_held = earlier.map_or(plan.held_at_first & HORIZONTAL, |change| change.held);
    if turn.control != HORIZONTAL || turn.held == Buttons::NONE || was_held == Buttons::NONE {
        return Vec::new();
    }
    let with_pause = |ticks: i32| {
        Some(plan.shifted(index, ticks, Adaptation::BySight)?.with_change(turn.tick, HORIZONTAL, Buttons::NONE))
    };
    [6, 12, 20].into_iter().filter_map(with_pause).collect()
}

/// Returns plans that let go of a direction or of jump before the landing, or that go on holding jump.
fn added_releases(attempt: &Attempt) -> Vec<Plan> {
    let plan = &attempt.plan;
    let mut plans = Vec::new();
    for control in [HORIZONTAL, Buttons::JUMP] {
        let Some(last) = plan.changes.iter().rfind(|change| change.control == control) else { continue };
        if last.held != Buttons::NONE {
            let from = if control == HORIZONTAL { plan.last_tick() } else { last.tick };
            let eighths: &[u32] = if control == HORIZONTAL { &[4, 6, 7] } else { &[1, 2, 3] };
            let ticks = eighths.iter().map(|eighths| from + 1 + (attempt.ticks() - from) * eighths / 8);
            plans.extend(ticks.map(|tick| plan.with_change(tick, control, Buttons::NONE)));
        }
    }
    plans
}

/// Returns the plan of `attempt` at other moments of the level's cycle: one from the middle of each of the longest
/// stretches of time in which it works.
async fn other_moments(judge: Judge<'_>, attempt: &Attempt) -> Vec<Plan> {
    let start = &attempt.start;
    if !has_stopped(start) || !depends_on_timing(attempt) {
        return Vec::new();
    }
    let periods = start.active().iter().filter_map(|entity| {
        match (start.level().part(entity.id).declared.mode_horizon)(entity) {
            Horizon::Repeats(period) => Some(period + MAX_WINDOW),
            _ => None,
        }
    });
    let longest_wait = periods.max().unwrap_or(MAX_WAIT / 2).min(MAX_WAIT);
    let interval = (longest_wait / MOMENTS_TO_TRY).max(2);

    // Waiting is played once, and each moment then costs only the hop.
    let waiting = states_along(start, std::iter::repeat(Buttons::NONE));
    let moments: Vec<_> = waiting.step_by(interval as usize).take(MOMENTS_TO_TRY as usize + 1).collect();
    let mut works = Vec::new();
    for moment in &moments {
        works.push(judge.play(moment, &attempt.plan, attempt.ticks()).await.is_some());
    }
    let mut stretches: Vec<(usize, usize)> = Vec::new();
    let mut first = 0;
    for stretch in works.chunk_by(|earlier, later| earlier == later) {
        if stretch[0] {
            stretches.push((stretch.len(), first));
        }
        first += stretch.len();
    }
    stretches.sort_by_key(|&(length, _)| Reverse(length));
    let moments_in =
        |&(length, first): &(usize, usize)| [first + length / 2, first + length / 4, first + 3 * length / 4];
    let mut waits: Vec<usize> = stretches.iter().take(2).flat_map(moments_in).filter(|&moment| moment > 0).collect();
    waits.dedup();
    waits.into_iter().map(|moment| attempt.plan.delayed(moment as u32 * interval)).collect()
}
