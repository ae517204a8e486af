//! A level as a [`Puzzle`]: the real step function, the buttons worth trying, and a record of what was seen.

use std::hash::BuildHasher;

use glam::IVec2;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::crates::wait_for_rest;
use super::heuristic::Heuristic;
use super::sightings::Sightings;
use super::state_key::{StateKey, TICKS};
use crate::check::options::Deaths;
use crate::check::target::Target;
use crate::rules::{
    Aid, Area, Axis, Buttons, Entity, GameState, Part, Phase, RESPAWN_TICKS, Scene, Status, TILE, Tile,
};
use crate::rules::{cell_of, state_after, step_into};
use crate::timeline::{Estimate, GRAINS, MoveOutcome, Searchable};

const ACROSS: [Buttons; 3] = [Buttons::RIGHT, Buttons::LEFT, Buttons::NONE];
/// The ticks of a long wait.
const WAIT: u32 = 40;

type Judge<'a> = Box<dyn Fn(&GameState) -> Option<bool> + 'a>;

pub struct LevelSearchProblem<'a> {
    /// With none, it only explores.
    target: Option<Target>,
    pub(super) heuristic: Heuristic<'a>,
    state_key: StateKey,
    hold: u32,
    first_tick: u32,
    /// Whether some entity may care for buttons that do nothing to the built-in guy.
    has_listeners: bool,
    /// The other of the two states that a move is stepped between.
    spare: GameState,
    pub sightings: Option<&'a mut Sightings>,
    /// Says of a state that it is as good as the target, or that it is lost.
    pub early_outcome: Option<Judge<'a>>,
    deaths: Deaths,
    /// His nearest approach to the target so far, in the air or not: its distance, his progress by then, and its cell.
    nearest: Option<((u64, u64), u64, IVec2)>,
    /// Each cell that he has stood in, after his progress by then.
    footings: FxHashSet<(u64, IVec2)>,
}

impl<'a> LevelSearchProblem<'a> {
    pub(super) fn new(
        start: &GameState,
        target: Option<Target>,
        deaths: Deaths,
        heuristic: Heuristic<'a>,
        hold: u32,
    ) -> Self {
        let parts = start.level().parts();
        let listens = |part: &Part| part.phase == Phase::Others && !part.declared.is_bystander;
        Self {
            target,
            heuristic,
            state_key: StateKey::new(start.level(), hold),
            hold,
            first_tick: start.tick(),
            has_listeners: parts
                .iter()
                .any(|part| part.declared.aid == Aid::Unknown || listens(part) && part.declared.aid == Aid::Nothing),
            spare: start.clone(),
            sightings: None,
            early_outcome: None,
            deaths,
            nearest: None,
            footings: FxHashSet::default(),
        }
    }

    /// Each cell that the player has stood in.
    pub fn cells_stood_in(&self) -> Vec<IVec2> {
        self.footings.iter().map(|&(_, cell)| cell).collect()
    }

    /// The footing from which the next move fails: the one closest to his nearest approach.
    pub fn furthest(&self) -> Option<IVec2> {
        let (_, progress, nearest) = self.nearest?;
        let rank = |&&(its_progress, cell): &&(u64, IVec2)| {
            (its_progress != progress, (cell - nearest).as_i64vec2().length_squared(), cell.to_array())
        };
        self.footings.iter().min_by_key(rank).map(|&(_, cell)| cell)
    }

    fn buttons(&self, state: &GameState, grain: usize, mut add: impl FnMut(Buttons)) {
        let (level, guy, own) = (state.level(), state.guy(), state.ability_buttons());
        let mut with_each_way = |buttons: Buttons| ACROSS.into_iter().for_each(|across| add(across | buttons));
        let actions = [Buttons::DASH, Buttons::A, Buttons::B].into_iter().filter(|&action| own.has(action));
        if grain == GRAINS - 1 {
            let heard = Buttons::JUMP | own | if self.has_listeners { Buttons::DASH } else { Buttons::NONE };
            let sets =
                (0..16).map(|bits| Buttons::from_bits_retain(bits << 4)).filter(|&set| set - heard == Buttons::NONE);
            for upright in [Buttons::NONE, Buttons::UP, Buttons::DOWN] {
                sets.clone().for_each(|set| with_each_way(upright | set));
            }
            return;
        }
        with_each_way(Buttons::NONE);
        with_each_way(Buttons::JUMP);
        let at_ladder = level.terrain().touches(guy.body().grown(IVec2::splat(TILE)), Tile::Ladder);
        if at_ladder {
            with_each_way(Buttons::UP);
        }
        for action in actions {
            with_each_way(action);
            if own.has(Buttons::UP) {
                [Buttons::UP, Buttons::DOWN].into_iter().for_each(|aim| with_each_way(action | aim));
            }
            if action != Buttons::DASH && grain > 0 {
                with_each_way(action | Buttons::JUMP);
            }
        }
        let listened_to = self.has_listeners && grain > 0;
        let sinks_faster = state.tuning().fast_fall != state.tuning().max_fall || !level.materials().is_empty();
        let is_on_a_slope = level.terrain().has_shaped_ground(guy.body());
        let underfoot =
            if is_on_a_slope { guy.body().moved(IVec2::Y) } else { Area::new(guy.body().feet(), IVec2::ONE) };
        let extras = [
            (Buttons::DOWN | Buttons::JUMP, guy.grounded && !level.terrain().touches(underfoot, Tile::Solid)),
            (Buttons::DOWN, at_ladder || listened_to || own.has(Buttons::DOWN) || sinks_faster && grain > 0),
            (Buttons::UP, !at_ladder && (listened_to || own.has(Buttons::UP) && grain > 0)),
            (Buttons::DASH, !own.has(Buttons::DASH) && listened_to),
        ];
        extras.into_iter().filter(|&(_, useful)| useful).for_each(|(buttons, _)| add(buttons));
    }
}

impl Searchable for LevelSearchProblem<'_> {
    type State = GameState;
    type Input = Buttons;

    fn moves(&self, state: &GameState, grain: usize, moves: &mut Vec<(Buttons, u32)>) {
        if state.status() == Status::Dead {
            return moves.push((Buttons::NONE, ticks_to_respawn(state).max(self.hold)));
        }
        let goes_on = |buttons| buttons == state.buttons() && state.tick() > self.first_tick;
        let ticks = |buttons| if goes_on(buttons) { TICKS[grain] } else { TICKS[grain].max(self.hold) };
        self.buttons(state, grain, |buttons| moves.push((buttons, ticks(buttons))));
        if grain == 0 && state.guy().grounded && self.state_key.is_lively(state) {
            moves.push((Buttons::NONE, WAIT.max(self.hold)));
        }
        if grain > 0 {
            let worth = || self.heuristic.places.timetable.wait_for_a_meeting(state).or_else(|| wait_for_rest(state));
            let wait = (grain == 1 && state.guy().velocity == IVec2::ZERO).then(worth).flatten();
            let long = wait.map(|ticks| (Buttons::NONE, ticks)).into_iter().chain(long_jump_moves(state));
            moves.extend(long.filter(|&(buttons, long)| goes_on(buttons) || long >= self.hold));
        }
        // Of two moves that end alike the first is kept, so let that be the one that changes nothing.
        moves.sort_by_key(|&(buttons, _)| !goes_on(buttons));
    }

    fn play(&mut self, before: &GameState, buttons: Buttons, ticks: u32) -> MoveOutcome<GameState> {
        // The two take turns, in such a way that the last tick falls to the one that is given back.
        let mut last = before.clone();
        let (mut state, mut spare) =
            if ticks % 2 == 1 { (&mut last, &mut self.spare) } else { (&mut self.spare, &mut last) };
        step_into(before, buttons, state);
        for tick in 1..=ticks {
            if tick > 1 {
                step_into(state, buttons, spare);
                std::mem::swap(&mut state, &mut spare);
            }
            if let Some(sightings) = &mut self.sightings {
                sightings.note(state);
            }
            if self.heuristic.places.avoided.iter().any(|&area| state.guy_touches(area)) {
                return MoveOutcome::Lost;
            }
            let is_reached = self.target.is_some_and(|target| target.is_reached(state));
            if let Some(has_won) = is_reached.then_some(true).or_else(|| self.early_outcome.as_ref()?(state)) {
                return if has_won { MoveOutcome::Solved(tick) } else { MoveOutcome::Lost };
            }
            if state.status() == Status::Won || state.status() == Status::Dead && self.deaths == Deaths::EndTheRun {
                return MoveOutcome::Lost;
            }
        }
        MoveOutcome::Open(last)
    }

    fn key(&self, state: &GameState, grain: usize) -> u64 {
        if state.status() == Status::Dead {
            // Deaths differ only in what outlasts them.
            let lasts = |it: &&Entity| {
                state.level().part(it.id).may_outlast_death() && !state.level().part(it.id).declared.is_bystander
            };
            let lasting =
                state.active().iter().chain(state.changed()).filter(lasts).map(|it| (it.id, it.mode, it.memo));
            return FxBuildHasher.hash_one((state.respawn(), lasting.collect::<Vec<_>>()));
        }
        let key = self.state_key.key(state, grain, &self.heuristic.places.timetable);
        if self.deaths == Deaths::Respawn { FxBuildHasher.hash_one((key, state.respawn())) } else { key }
    }

    fn estimate(&mut self, state: &GameState) -> Estimate {
        if state.status() == Status::Dead {
            let back = state_after(state, (0..ticks_to_respawn(state)).map(|_| Buttons::NONE));
            return self.estimate(&back);
        }
        let (distance, progress) = self.heuristic.distance(state);
        let (guy, cell) = (state.guy(), cell_of(state.guy().body().feet() - IVec2::Y));
        if self.nearest.is_none_or(|(least, ..)| distance <= least.0) {
            // Where no way leads on, all are as far as each other but as the crow flies.
            let here = ((distance, self.heuristic.straight_distance(guy.body())), progress, cell);
            self.nearest = self.nearest.filter(|nearest| nearest.0 <= here.0).or(Some(here));
        }
        if guy.grounded {
            self.footings.insert((progress, cell));
        }
        let progress =
            if self.deaths == Deaths::Respawn { FxBuildHasher.hash_one((progress, state.respawn())) } else { progress };
        let stance = (state.can_jump(), self.heuristic.places.timetable.is_meeting(state));
        Estimate { distance, region: FxBuildHasher.hash_one((progress, cell / 2, stance)) }
    }

    fn bytes(&self, state: &GameState) -> usize {
        state.bytes_per_copy() + state.unshared_bytes()
    }
}

/// The two that the longest jump is made of: a run to the last tick in which he can jump, and the whole of a held jump.
/// Among short moves alone, the few that begin it well are lost in the many that don't.
pub fn long_jump_moves(state: &GameState) -> impl Iterator<Item = (Buttons, u32)> {
    let (guy, tuning) = (state.guy(), state.tuning());
    let way = [Buttons::LEFT, Buttons::NONE, Buttons::RIGHT][(guy.velocity.x.signum() + 1) as usize];
    let is_ready = way != Buttons::NONE && state.can_jump() && !state.buttons().has(Buttons::JUMP);
    let scene = Scene::new(state, Buttons::NONE);
    let is_past_the_edge = |&ticks: &i32| !scene.is_supported(guy.body().along(Axis::X, ticks * guy.velocity.x));
    let run = (is_ready && guy.grounded).then(|| (1..=2 * TICKS[0] as i32).find(is_past_the_edge)).flatten();
    let run = run.map(|ticks| (way, ticks as u32 + tuning.coyote - 1)).filter(|&(_, ticks)| ticks > 0);
    run.into_iter().chain(is_ready.then(|| (way | Buttons::JUMP, 7 * tuning.held_jump(tuning.jump_speed).1 / 4)))
}

fn ticks_to_respawn(dead: &GameState) -> u32 {
    RESPAWN_TICKS.saturating_sub(dead.age(dead.guy().since)).max(1)
}
