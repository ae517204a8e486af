//! Finds the ledge that a stalled search has only just failed to reach, and practises the jump to it.
//!
//! A jump that works only from the last pixel of a ledge, or only with one exact release, is lost among the millions of
//! states of the search. But it has just a few numbers to get right, which hill climbing soon finds.

use glam::{IVec2, ivec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

use super::LevelSearchProblem;
use crate::check::jobs;
use crate::rules::{Area, Buttons, GameState, Status, TILE, cell_of, step_into};
use crate::timeline::{Search, SearchStatus};

/// A ledge is nearly reached if the player has come within this distance of it.
const MAX_SHORTFALL: i32 = 2 * TILE;
/// The most ticks that are played in practising one jump.
const PRACTICE_TICKS: u64 = 600_000;
/// Hill climbing starts afresh after this many tries.
const TRIES_PER_CLIMB: u32 = 250;
/// The longest run-up and flight.
const MAX_TRY_TICKS: u32 = 300;

/// A ledge that no run has landed on, though one came close.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NearMiss {
    /// The cell that the player would stand in there.
    pub cell: IVec2,
    /// About how far short the best run fell, in 1/256 pixel.
    pub shortfall: i32,
}

/// For each cell, a box round all the positions that the player's feet have had in it.
#[derive(Default)]
pub struct Footprints(FxHashMap<IVec2, Area>);

impl Footprints {
    #[inline]
    pub fn record(&mut self, cell: IVec2, feet: IVec2) {
        let point = Area::new(feet, IVec2::ZERO);
        self.0.entry(cell).and_modify(|area| *area = area.union(point)).or_insert(point);
    }

    /// Returns each cell near those that the player has been in for which `is_new_ledge` is true, and how near they
    /// came to standing in it. `width` is that of their body.
    pub fn near_misses(&self, width: i32, is_new_ledge: impl Fn(IVec2) -> bool) -> Vec<NearMiss> {
        let mut misses = Vec::new();
        for (&visited, feet) in &self.0 {
            for cell in (-1..=1).flat_map(|row| [-3, -2, -1, 1, 2, 3].map(|column| visited + ivec2(column, row))) {
                let ledge = Area::of_cell(cell);
                let across = (ledge.min.x - feet.max.x).max(feet.min.x - ledge.max.x) - width / 2;
                let shortfall = across.max(feet.min.y - ledge.max.y).max(0);
                if shortfall < MAX_SHORTFALL && is_new_ledge(cell) {
                    misses.push(NearMiss { cell, shortfall });
                }
            }
        }
        misses
    }
}

/// One way to try a jump.
#[derive(Clone, Copy)]
struct Jump {
    /// For how many ticks the player backs away, lets go, runs forward and lets go again, before the run-up. These decide
    /// where within a tick's run they meet the edge.
    preparation: [u32; 4],
    /// They jump once they are within this distance of the ledge, or else at the last moment.
    take_off_distance: i32,
    /// The ticks after the take-off at which they let go of jump, hold it again, and dash.
    release: u32,
    hold_again: u32,
    dash: u32,
}

/// Practises the jump to the ledge that `search` has nearly reached, if there is one, and hands the search a run that lands.
pub async fn practise_near_miss(search: &mut Search<LevelSearchProblem<'_>>) -> SearchStatus<Buttons> {
    let Some(miss) = search.problem.near_miss() else { return SearchStatus::InProgress };
    let aim = Area::of_cell(miss.cell).feet();
    let distance = |state: &GameState| {
        let is_ready = state.guy().grounded && state.guy().velocity == IVec2::ZERO && state.status() == Status::Playing;
        is_ready.then(|| state.guy().body().feet().manhattan_distance(aim).into())
    };
    let Some((mut run, start)) = search.run_to_least(distance) else { return SearchStatus::InProgress };
    let span = (aim.x - start.guy().body().feet().x).abs();

    let mut random = Pcg32::seed_from_u64(0);
    let mut below = |limit: u32| random.next_u32() % limit;
    let mut best: Option<(u32, Jump)> = None;
    let mut ticks_played = 0;
    let mut tries = 0;
    while ticks_played < PRACTICE_TICKS {
        let mut jump = Jump {
            preparation: [10 + below(20), below(6), below(4), below(4)],
            take_off_distance: span + 2 * TILE - below(5 * TILE as u32) as i32,
            release: 1 + [below(8), below(24), MAX_TRY_TICKS][below(3) as usize],
            hold_again: 1 + [below(8), below(40)][below(2) as usize],
            dash: below(70),
        };
        // After a few tries at random, each one changes the best so far a little.
        if let Some((_, best)) = best.filter(|_| tries % TRIES_PER_CLIMB > TRIES_PER_CLIMB / 5) {
            let mut nudged = |ticks: u32| (ticks + below(3) * below(2)).saturating_sub(below(3) * below(2));
            (jump.release, jump.hold_again, jump.dash) =
                (nudged(best.release), nudged(best.hold_again), nudged(best.dash));
            jump.take_off_distance = best.take_off_distance + below(TILE as u32 / 4) as i32 - TILE / 8;
        }
        let (inputs, outcome) = try_jump(&start, jump, aim);
        ticks_played += inputs.len().max(10) as u64;
        jobs::work(inputs.len() as u64).await;
        match outcome {
            Ok(()) => {
                for buttons in inputs {
                    run.push(buttons, 1);
                }
                return search.add_run(&run);
            }
            Err(missed_by) if tries % TRIES_PER_CLIMB == 0 || best.is_none_or(|(least, _)| missed_by <= least) => {
                best = Some((missed_by, jump));
            }
            Err(_) => {}
        }
        tries += 1;
    }
    SearchStatus::InProgress
}

/// Plays `jump` from `start` toward the point `aim`, and returns the buttons. It fails, with the least distance from `aim`,
/// unless the player lands there or wins.
fn try_jump(start: &GameState, jump: Jump, aim: IVec2) -> (Vec<Buttons>, Result<(), u32>) {
    let is_rightward = aim.x > start.guy().body().feet().x;
    let (forward, backward) =
        if is_rightward { (Buttons::RIGHT, Buttons::LEFT) } else { (Buttons::LEFT, Buttons::RIGHT) };
    let (mut state, mut next) = (start.clone(), start.clone());
    let holds = [backward, Buttons::NONE, forward, Buttons::NONE].into_iter().zip(jump.preparation);
    let mut preparation = holds.flat_map(|(buttons, ticks)| std::iter::repeat_n(buttons, ticks as usize));
    let mut inputs = Vec::new();
    let mut take_off_tick = None;
    let mut least_distance = u32::MAX;
    for tick in 0..MAX_TRY_TICKS {
        let distance_left = (aim.x - state.guy().body().feet().x) * forward.across();
        let preparing = preparation.next();
        let mut buttons = preparing.unwrap_or(forward);
        if take_off_tick.is_none() && preparing.is_none() {
            step_into(&state, buttons, &mut next);
            take_off_tick = (distance_left <= jump.take_off_distance || !next.can_jump()).then_some(tick);
        }
        if let Some(ticks) = take_off_tick.map(|take_off| tick - take_off) {
            buttons.set(Buttons::JUMP, ticks < jump.release || ticks >= jump.release + jump.hold_again);
            buttons.set(Buttons::DASH, ticks == jump.dash && state.ability_buttons().has(Buttons::DASH));
        }
        step_into(&state, buttons, &mut next);
        std::mem::swap(&mut state, &mut next);
        inputs.push(buttons);

        let feet = state.guy().body().feet();
        let has_landed = state.guy().grounded && take_off_tick.is_some_and(|take_off| tick > take_off);
        let is_at_aim = cell_of(feet - IVec2::Y).chebyshev_distance(cell_of(aim - IVec2::Y)) <= 1 && feet.y <= aim.y;
        match state.status() {
            Status::Dead => break,
            Status::Won => return (inputs, Ok(())),
            Status::Playing if has_landed && (is_at_aim || distance_left < 0) => return (inputs, Ok(())),
            Status::Playing if has_landed || feet.y > aim.y.max(start.guy().body().max.y) + 2 * TILE => break,
            Status::Playing => {}
        }
        least_distance = least_distance.min(feet.x.abs_diff(aim.x) + 2 * (feet.y - aim.y).max(0) as u32);
    }
    (inputs, Err(least_distance))
}
