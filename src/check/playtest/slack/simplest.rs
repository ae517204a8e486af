//! Searches for the plans with the fewest changes of buttons that make the same hop as a known attempt.
//!
//! A run that the search for a win has found is full of needless presses, each of which makes the others harder to time.
//! This is an A* search in which a step is one change of buttons, made at any of a few moments of a flight.

use std::collections::BTreeMap;

use glam::{IVec2, ivec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attempt::{Attempt, Judge};
use super::plan::{HORIZONTAL, Plan};
use super::seeds::{Seed, starting_points};
use crate::check::jobs;
use crate::check::playtest::graph::Run;
use crate::rules::{Buttons, GameState, Scene, Status, TILE, step_into};

/// Buttons may change this many ticks apart.
const TICKS_BETWEEN_CHANGES: u32 = 4;
/// The search gives up after playing this many ticks for each tick of the known attempt.
const TICKS_PER_KNOWN_TICK: u32 = 200;
const MAX_KNOWN_TICKS: u32 = 300;
/// The player stays within two blocks of this size of the known attempt's path.
const BLOCK_SIZE: i32 = 2 * TILE;
/// A plan may take this many ticks more than the known attempt, for its run-up.
const EXTRA_TICKS: u32 = 90;

/// What a press costs. It is about the ticks of flight that one buys, so that it can be added to the ticks left.
const PRESS_COST: u32 = 30;
/// What a change of direction or an early release costs. Few hops need one.
const STEERING_COST: u32 = 2 * PRESS_COST;
/// What it costs to be one block off the known path.
const COST_PER_BLOCK: u32 = 8;

/// A run that is to go on with the buttons `held`.
struct Branch {
    /// The index of the starting point.
    origin: usize,
    run: Run,
    held: Buttons,
    /// The cost of its changes so far.
    cost: u32,
}

/// States that agree in this are too alike to both be worth going on from.
type Outline = (IVec2, IVec2, Buttons, u32);

struct Searcher<'a> {
    judge: Judge<'a>,
    known: &'a Attempt,
    /// The blocks that the player may be in, each with an estimate of the cost from there to the landing.
    corridor: FxHashMap<IVec2, u32>,
    /// The branches that are still to be followed, by their estimated total cost and then by age.
    open: BTreeMap<(u32, usize), Branch>,
    branch_count: usize,
    seen: FxHashSet<Outline>,
    ticks_left: u32,
}

/// Returns a few plans that land where `known` does, with about the fewest changes of buttons.
pub async fn simplest_plans(judge: Judge<'_>, known: &Attempt) -> Vec<Seed> {
    let origins = starting_points(judge, known);
    let mut searcher = Searcher {
        judge,
        known,
        corridor: corridor_along(known, origins.iter().map(|origin| &origin.run.state)),
        open: BTreeMap::new(),
        branch_count: 0,
        seen: FxHashSet::default(),
        ticks_left: TICKS_PER_KNOWN_TICK * known.ticks().min(MAX_KNOWN_TICKS),
    };
    for (origin, point) in origins.iter().enumerate() {
        searcher.add(0, Branch { origin, run: point.run.clone(), held: point.held, cost: 0 });
    }
    let mut landed: Vec<Branch> = Vec::new();
    while let Some(((estimate, _), branch)) = searcher.open.pop_first()
        && searcher.ticks_left > 0
        && landed.first().is_none_or(|first| estimate <= first.cost + 2 * PRESS_COST)
    {
        let ticks_before = searcher.ticks_left;
        landed.extend(searcher.follow(branch));
        jobs::work((ticks_before - searcher.ticks_left).into()).await;
    }
    // Of the runs with one cost, the first and the last to land do so only just.
    landed.sort_by_key(|branch| branch.cost);
    let mut chosen: Vec<&Branch> = Vec::new();
    for (same_cost, count) in landed.chunk_by(|earlier, later| earlier.cost == later.cost).zip([3, 1]) {
        let mut picks = vec![same_cost.len() / 2, same_cost.len() / 5, 4 * same_cost.len() / 5];
        picks.truncate(count.min(same_cost.len()));
        chosen.extend(picks.into_iter().map(|index| &same_cost[index]));
    }
    let to_seed = |branch: &Branch| {
        let origin = &origins[branch.origin];
        let plan = Plan::new(origin.start.buttons(), branch.run.inputs.inputs(), origin.run.inputs.ticks());
        Seed { start: origin.start.clone(), plan, ticks: branch.run.inputs.ticks() }
    };
    chosen.into_iter().map(to_seed).collect()
}

/// Returns the blocks near the path of `known` and its `starts`, each with an estimate of the cost from there on.
fn corridor_along<'s>(known: &'s Attempt, starts: impl Iterator<Item = &'s GameState>) -> FxHashMap<IVec2, u32> {
    let path = starts.map(|start| (start, known.ticks())).chain(known.states().iter().zip((0..=known.ticks()).rev()));
    let ticks_left_in: FxHashMap<IVec2, u32> = path.map(|(state, ticks_left)| (block_of(state), ticks_left)).collect();
    let mut corridor = FxHashMap::default();
    for (block, ticks_left) in ticks_left_in {
        for offset in (-2..=2).flat_map(|x| (-2..=2).map(move |y| ivec2(x, y))) {
            let cost = ticks_left + COST_PER_BLOCK * offset.manhattan_distance(IVec2::ZERO);
            corridor.entry(block + offset).and_modify(|least: &mut u32| *least = cost.min(*least)).or_insert(cost);
        }
    }
    corridor
}

fn outline_of(state: &GameState) -> Outline {
    let guy = state.guy();
    let speed = guy.velocity * ivec2(2, 1) / state.tuning().run_speed.max(1);
    let held = state.buttons() & if guy.velocity.y < 0 { HORIZONTAL | Buttons::JUMP } else { HORIZONTAL };
    (guy.position / ivec2(TILE, TILE / 2), speed, held, state.memory.spent_air_moves())
}

fn block_of(state: &GameState) -> IVec2 {
    state.guy().position.div_euclid(IVec2::splat(BLOCK_SIZE))
}

impl Searcher<'_> {
    fn add(&mut self, estimate: u32, branch: Branch) {
        self.branch_count += 1;
        self.open.insert((estimate, self.branch_count), branch);
    }

    /// Plays `branch` on, and adds a branch for each change that could be made on the way. Returns it if it lands.
    fn follow(&mut self, mut branch: Branch) -> Option<Branch> {
        let Branch { origin, run, held, cost } = &mut branch;
        let analysis = self.judge.analysis;
        let mut scratch = run.state.clone();
        let mut last_outline = None;
        while self.ticks_left > 0 && run.inputs.ticks() < self.known.ticks() + EXTRA_TICKS {
            for _ in 0..TICKS_BETWEEN_CHANGES {
                step_into(&run.state, *held, &mut scratch);
                std::mem::swap(&mut run.state, &mut scratch);
                run.inputs.push(*held, 1);
                self.ticks_left = self.ticks_left.saturating_sub(1);
                let place = analysis.ledges.place_of(&run.state);
                if place.is_some_and(|place| self.judge.landing.is_reached(analysis, place, &run.state)) {
                    return Some(branch);
                }
                if run.state.status() != Status::Playing
                    || place.is_some_and(|place| self.known.is_off_course(place, 0))
                {
                    return None;
                }
            }
            let outline = outline_of(&run.state);
            if last_outline.replace(outline) == Some(outline) {
                continue;
            }
            let cost_from_here = *self.corridor.get(&block_of(&run.state))?;
            if !self.seen.insert(outline) {
                return None;
            }
            for (pressed, held) in possible_changes(&run.state) {
                let mut run = run.clone();
                if run.state.buttons() & pressed != Buttons::NONE {
                    run.step(run.state.buttons() - pressed);
                }
                let cost = *cost + if pressed == Buttons::NONE { STEERING_COST } else { PRESS_COST };
                self.add(cost + cost_from_here, Branch { origin: *origin, run, held, cost });
            }
        }
        None
    }
}

/// Lists what the player could do next in `state`: the button that is pressed, if any, and all that are then held.
fn possible_changes(state: &GameState) -> Vec<(Buttons, Buttons)> {
    let held = state.buttons();
    let (guy, tuning) = (state.guy(), state.tuning());
    let facing = |direction: Buttons| (held - HORIZONTAL) | direction;
    let has_air_move = state.has_air_move_left();
    let mut changes = Vec::new();
    if state.can_jump() || (tuning.air_jumps > 0 && has_air_move) {
        changes.push((Buttons::JUMP, held | Buttons::JUMP));
    }
    for (toward_wall, away) in [(Buttons::LEFT, Buttons::RIGHT), (Buttons::RIGHT, Buttons::LEFT)] {
        if tuning.wall_jump
            && !guy.grounded
            && Scene::new(state, held).has_wall_within(guy.body(), toward_wall.across())
        {
            changes.extend([away, toward_wall].map(|direction| (Buttons::JUMP, facing(direction) | Buttons::JUMP)));
        }
    }
    for button in [Buttons::DASH, Buttons::A, Buttons::B] {
        let is_spent = button == Buttons::DASH && tuning.dash && !has_air_move;
        if state.ability_buttons().has(button) && !is_spent {
            changes.push((button, (held - Buttons::UP) | button));
            if state.ability_buttons().has(Buttons::UP) {
                changes.push((button, held | Buttons::UP | button));
                changes.push((button, facing(Buttons::NONE) | Buttons::UP | button));
            }
        }
    }
    if held.has(Buttons::JUMP) && guy.velocity.y < 0 {
        changes.push((Buttons::NONE, held - Buttons::JUMP));
    }
    if !guy.grounded {
        let others =
            [Buttons::LEFT, Buttons::RIGHT, Buttons::NONE].map(facing).into_iter().filter(|&other| other != held);
        changes.extend(others.map(|other| (Buttons::NONE, other)));
    }
    changes
}
