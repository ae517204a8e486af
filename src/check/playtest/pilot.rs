//! Brings him down on one ledge after a press, as a player would: by what worked a tick before, by steering for it, or
//! at last by a search.

use std::cell::Cell;

use glam::IVec2;

use super::atlas::ReachabilityGraph;
use super::ledges::Ledge;
use super::purse::PlaytestBudget;
use crate::check::options::Deaths;
use crate::check::search::{self, LevelSearchProblem, WaypointMap};
use crate::rules::{Area, Buttons, GameState, Grip, Status, TILE, state_after, step_into, step_with};

/// The buttons whose presses are timed.
pub const PRESSES: [Buttons; 4] = [Buttons::JUMP, Buttons::DASH, Buttons::A, Buttons::B];
/// How much longer than the flight that is known another may last.
const OVERTIME: usize = 45;
/// He has landed if he can still be on his feet so many ticks later.
const STEADY: usize = 8;

/// How hard to look for what may follow a press.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    Glance,
    Thorough,
}

/// Where he should come down.
#[derive(Clone, Copy)]
struct Landing<'a> {
    atlas: &'a ReachabilityGraph<'a>,
    ledge: Ledge,
    /// His body where he is known to have landed, and his progress there.
    body: Area,
    progress: u64,
}

pub struct LandingController<'a> {
    landing: Landing<'a>,
    care: Care,
    /// The turns of getting no nearer that a search has.
    patience: u32,
    purse: &'a PlaytestBudget<'a>,
    /// Those near the hop.
    places: &'a WaypointMap<'a>,
    /// Kept from one search to the next, for its distance field.
    problem: Cell<Option<LevelSearchProblem<'a>>>,
}

impl<'a> LandingController<'a> {
    pub fn new(
        atlas: &'a ReachabilityGraph,
        places: &'a WaypointMap,
        ledge: Ledge,
        end: &GameState,
        care: Care,
        patience: u32,
        purse: &'a PlaytestBudget,
    ) -> Self {
        let landing = Landing { atlas, ledge, body: end.guy().body(), progress: atlas.reader.progress(end) };
        Self { landing, care, patience, purse, places, problem: Cell::new(None) }
    }

    /// Inputs that press `button` in `state` and land him, if any are found. It may search only if the try `is_likely`.
    pub fn fly(&self, state: &GameState, button: Buttons, hint: &[Buttons], is_likely: bool) -> Option<Vec<Buttons>> {
        let hint = &hint[hint.iter().position(|it| it.has(button)).filter(|&at| at <= 1).unwrap_or(0)..];
        let pressed = hint.first().copied().unwrap_or_default() | button;
        // A button that is down has to come up first.
        let mut inputs = Vec::from_iter(state.buttons().has(button).then(|| state.buttons() - button));
        let ready = state_after(state, inputs.iter().copied());
        let rise = state.tuning().held_jump(state.tuning().jump_speed).1 as usize;
        let holds = [usize::MAX, rise / 2, rise / 5 + 1, 2 * rise / 3, rise / 3 + 1].into_iter();
        let holds = holds.take(match self.care {
            _ if button != Buttons::JUMP => 1,
            Care::Glance => 3,
            Care::Thorough => 5,
        });
        let mut styles = holds.flat_map(|hold| [false, true].map(|waits| (hold, waits)));
        let steered = |(hold, waits)| {
            self.roll(&ready, hint.len(), |tick, state| {
                self.landing.steering(state, waits)
                    | if tick == 0 {
                        pressed - (Buttons::LEFT | Buttons::RIGHT)
                    } else if tick < hold {
                        pressed & Buttons::JUMP
                    } else {
                        Buttons::NONE
                    }
            })
        };
        let has_more_presses = hint.windows(2).any(|pair| PRESSES.iter().any(|&it| (pair[1] - pair[0]).has(it)));
        let searched = || {
            let is_worth_it = is_likely && (self.care == Care::Thorough || has_more_presses);
            is_worth_it.then(|| Some([vec![pressed], self.search(&step_with(&ready, pressed))?].concat())).flatten()
        };
        let as_before = self.roll(&ready, hint.len(), |tick, _| if tick == 0 { pressed } else { held_on(hint, tick) });
        inputs.extend(as_before.or_else(|| styles.find_map(steered)).or_else(searched)?);
        Some(inputs)
    }

    /// `inputs` up to where they land him, if they do.
    pub fn finish(&self, state: &GameState, inputs: &[Buttons]) -> Option<Vec<Buttons>> {
        self.roll(state, inputs.len(), |tick, _| held_on(inputs, tick))
    }

    fn roll(
        &self,
        first: &GameState,
        ticks: usize,
        choose: impl Fn(usize, &GameState) -> Buttons,
    ) -> Option<Vec<Buttons>> {
        let (mut state, mut spare, mut inputs, mut has_flown) = (first.clone(), first.clone(), Vec::new(), false);
        self.purse.spend((ticks / 8) as u64 + 1);
        for tick in 0..ticks + OVERTIME {
            inputs.push(choose(tick, &state));
            step_into(&state, inputs[tick], &mut spare);
            std::mem::swap(&mut state, &mut spare);
            has_flown |= !state.guy().grounded;
            if let Some(has_landed) = self.landing.outcome(&state, has_flown) {
                return has_landed.then_some(inputs);
            }
        }
        None
    }

    fn search(&self, state: &GameState) -> Option<Vec<Buttons>> {
        let landing = self.landing;
        let problem = self.problem.take().unwrap_or_else(|| {
            let (places, budget) = (self.places, self.purse.budget());
            let mut problem =
                search::problem_toward(places, None, vec![landing.area(state)], Deaths::EndTheRun, budget);
            problem.early_outcome = Some(Box::new(move |state| landing.outcome(state, true)));
            problem
        });
        let (tape, problem) = self.purse.search(problem, state, self.patience);
        self.problem.set(Some(problem));
        Some(tape?.inputs().collect())
    }
}

impl Landing<'_> {
    /// Toward the ledge, and slowing down in time. If he `waits`, it is not before he is above it.
    fn steering(&self, state: &GameState, waits: bool) -> Buttons {
        let (guy, landing) = (state.guy(), self.atlas.ledges.landing(self.ledge, state));
        let known = self.body.centre().x;
        let aim = landing.map_or(known, |area| {
            if let Ledge::Solid(_) = self.ledge { guy.body().centre().x } else { known }.clamp(area.min.x, area.max.x)
        });
        let grip = (state.tuning().air_grip.stop / Grip::SUBUNITS).max(1);
        let apart = aim - guy.body().centre().x - guy.velocity.x * guy.velocity.x.abs() / (2 * grip);
        match apart {
            _ if waits && guy.velocity.y < 0 && guy.body().max.y > self.body.max.y => Buttons::NONE,
            _ if apart.abs() < TILE / 8 => Buttons::NONE,
            ..0 => Buttons::LEFT,
            _ => Buttons::RIGHT,
        }
    }

    /// Whether he has landed where he should, or has failed; nothing while he is on his way.
    fn outcome(&self, state: &GameState, has_flown: bool) -> Option<bool> {
        match state.status() {
            Status::Playing => match self.atlas.ledges.under(state)? {
                ledge if ledge == self.ledge && self.atlas.reader.progress(state) == self.progress => {
                    Some(is_steady(state))
                }
                _ => has_flown.then_some(false),
            },
            status => Some(status == Status::Won),
        }
    }

    /// What a search heads for.
    fn area(&self, state: &GameState) -> Area {
        let near = self.body.grown(IVec2::X * 2 * TILE);
        let area = self.atlas.ledges.landing(self.ledge, state).filter(|_| matches!(self.ledge, Ledge::Ground(_)));
        area.map_or(self.body, |area| Area { min: near.min.max(area.min - 1), max: near.max.min(area.max + 1) })
    }
}

/// The input of a tick, or the last if they have ended.
fn held_on(inputs: &[Buttons], tick: usize) -> Buttons {
    inputs.get(tick).or(inputs.last()).copied().unwrap_or_default()
}

/// Whether he can stop before he runs off what he has landed on.
pub fn is_steady(state: &GameState) -> bool {
    let back = if state.guy().velocity.x > 0 { Buttons::LEFT } else { Buttons::RIGHT };
    let brakes = |ticks: usize| {
        let end = state_after(state, (0..STEADY).map(|tick| if tick < ticks { back } else { Buttons::NONE }));
        end.status() == Status::Won || end.status() == Status::Playing && end.can_jump()
    };
    brakes(0) || brakes(STEADY / 2)
}
