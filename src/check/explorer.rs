//! Plays a level at random, to put its proof to the test.
//!
//! The explorer keeps one state for each *situation* that it has come across: roughly, each place and state of the
//! level. It goes back to one of them, holds a few random buttons, and keeps any new situations that follow. It knows
//! nothing of the proof, so it can't share the proof's mistakes.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};

use glam::{IVec2, ivec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::rules::{Buttons, GameState, Phase, RESPAWN_TICKS, Status, TILE, step_with};
use crate::timeline::Tape;

/// How long buttons are held, in ticks. Short holds find exact timings, and long ones the ends of flights and pushes.
const HOLDS: [u32; 10] = [1, 1, 2, 3, 6, 10, 16, 30, 60, 120];
/// A hold of more ticks than this ends as soon as nothing is moving.
const LONGEST_STANDSTILL: u32 = 30;
/// The most changes of buttons after going back to a saved state.
const MOST_MOVES: usize = 4;
/// How many saved states are compared when one is chosen.
const CANDIDATES: usize = 6;
/// To judge how far out a state is, the player's velocity is extrapolated for this many ticks.
const LOOK_AHEAD: i64 = 30;
/// In the air, the situation is looked at once in this many ticks.
const AIR_INTERVAL: u32 = 4;
/// One in this many returns to a known situation replaces its saved state, so that speeds and timings vary.
const REPLACEMENT_ODDS: usize = 24;

/// A stretch of play. Following `previous` leads back to the start.
#[derive(Clone)]
struct PlaySegment {
    previous: Option<usize>,
    inputs: Tape<Buttons>,
}

/// A state that the explorer can go back to.
struct SavedState {
    state: GameState,
    /// The index of the segment that ends in `state`. The start has none.
    segment: Option<usize>,
    times_chosen: u32,
}

/// A random player that spreads out over a level by going back to states that it has saved.
pub struct Explorer {
    random: Pcg32,
    saved: Vec<SavedState>,
    /// For each situation, its index in `saved`.
    situations: FxHashMap<u64, usize>,
    /// The indexes in `saved` of the states in which the player stands.
    standing: Vec<usize>,
    /// A hash of what outlasted each death that has been played through. A respawn is slow, and the same each time.
    deaths_played: FxHashSet<u64>,
    segments: Vec<PlaySegment>,
    /// The play since the last saved state.
    current: PlaySegment,
    /// A point that it tries to get near, besides spreading in all directions.
    focus: Option<IVec2>,
    ticks_played: u64,
    last_discovery: u64,
}

impl Explorer {
    /// Makes an explorer that plays from `start`, and sometimes heads for the point `focus`. The same `seed` gives the
    /// same play.
    pub fn new(start: &GameState, focus: Option<IVec2>, seed: u64) -> Self {
        Self {
            random: Pcg32::seed_from_u64(seed),
            saved: vec![SavedState { state: start.clone(), segment: None, times_chosen: 0 }],
            situations: FxHashMap::default(),
            standing: vec![0],
            deaths_played: FxHashSet::default(),
            segments: Vec::new(),
            current: PlaySegment { previous: None, inputs: Tape::default() },
            focus,
            ticks_played: 0,
            last_discovery: 0,
        }
    }

    pub fn ticks_played(&self) -> u64 {
        self.ticks_played
    }

    /// Returns how many ticks have been played since the last new situation.
    pub fn ticks_since_discovery(&self) -> u64 {
        self.ticks_played - self.last_discovery
    }

    /// Returns the states that the explorer has saved. The player is alive in each.
    pub fn into_states(self) -> Vec<GameState> {
        self.saved.into_iter().map(|saved| saved.state).collect()
    }

    /// Returns the inputs that lead from the start to the last state that was inspected.
    pub fn inputs(&self) -> Tape<Buttons> {
        let mut segments = vec![&self.current];
        while let Some(previous) = segments[segments.len() - 1].previous {
            segments.push(&self.segments[previous]);
        }
        segments.iter().rev().flat_map(|segment| segment.inputs.runs()).collect()
    }

    /// Goes back to a saved state and plays a few random moves from it, saving any new situations. `inspect` is given
    /// the states before and after each tick, and its error ends the play.
    pub fn play<E>(&mut self, mut inspect: impl FnMut(&GameState, &GameState) -> Result<(), E>) -> Result<(), E> {
        let chosen = self.choose_state();
        self.saved[chosen].times_chosen += 1;
        let mut state = self.saved[chosen].state.clone();
        self.current = PlaySegment { previous: self.saved[chosen].segment, inputs: Tape::default() };
        for (buttons, ticks) in self.choose_moves(&state) {
            for _ in 0..ticks {
                let next = step_with(&state, buttons);
                if is_sudden(&state, &next) {
                    self.try_a_jump(&state, buttons, &mut inspect)?;
                }
                self.record(buttons);
                inspect(&state, &next)?;
                state = next;
                if state.status() != Status::Playing {
                    return self.respawn(state, inspect);
                }
                if state.guy().grounded || state.tick().is_multiple_of(AIR_INTERVAL) {
                    self.save(&state);
                }
                if ticks > LONGEST_STANDSTILL && state.active().iter().all(|entity| entity.moved == IVec2::ZERO) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Tries a jump in a tick in which something sudden happens, since that is where a rule is likeliest to give way.
    /// Afterwards the play goes on from `state` as if nothing had been tried.
    fn try_a_jump<E>(
        &mut self,
        state: &GameState,
        buttons: Buttons,
        inspect: &mut impl FnMut(&GameState, &GameState) -> Result<(), E>,
    ) -> Result<(), E> {
        if !state.can_jump() || (state.buttons() | buttons).has(Buttons::JUMP) {
            return Ok(());
        }
        let without_the_jump = self.current.clone();
        let jumped = step_with(state, buttons | Buttons::JUMP);
        self.record(buttons | Buttons::JUMP);
        inspect(state, &jumped)?;
        if jumped.status() == Status::Playing {
            self.save(&jumped);
        }
        self.current = without_the_jump;
        Ok(())
    }

    /// Appends one tick of `buttons` to the play since the last saved state.
    fn record(&mut self, buttons: Buttons) {
        self.current.inputs.push(buttons, 1);
        self.ticks_played += 1;
    }

    /// Plays from a dead `state` through to the respawn, unless a death with the same lasting effects has been played
    /// already.
    fn respawn<E>(
        &mut self,
        mut state: GameState,
        mut inspect: impl FnMut(&GameState, &GameState) -> Result<(), E>,
    ) -> Result<(), E> {
        if state.status() != Status::Dead || !self.deaths_played.insert(hash_of_what_outlasts_death(&state)) {
            return Ok(());
        }
        for _ in 0..=RESPAWN_TICKS {
            let next = step_with(&state, Buttons::NONE);
            self.record(Buttons::NONE);
            inspect(&state, &next)?;
            state = next;
            if state.status() == Status::Playing {
                self.save(&state);
                break;
            }
        }
        Ok(())
    }

    /// Saves `state` as a place to play on from, if its *situation* is new: roughly, where the player is, how they are
    /// moving and what the other entities are doing. Now and then it also replaces the saved state of a known
    /// situation, so that speeds and timings vary.
    fn save(&mut self, state: &GameState) {
        let replaces = self.below(REPLACEMENT_ODDS) == 0;
        let segment = Some(self.segments.len());
        match self.situations.entry(hash_of_situation(state)) {
            Entry::Occupied(_) if !replaces => return,
            Entry::Occupied(known) => {
                let saved = &mut self.saved[*known.get()];
                saved.state = state.clone();
                saved.segment = segment;
            }
            Entry::Vacant(unknown) => {
                unknown.insert(self.saved.len());
                if state.guy().grounded {
                    self.standing.push(self.saved.len());
                }
                self.saved.push(SavedState { state: state.clone(), segment, times_chosen: 0 });
                self.last_discovery = self.ticks_played;
            }
        }
        let next = PlaySegment { previous: segment, inputs: Tape::default() };
        self.segments.push(std::mem::replace(&mut self.current, next));
    }

    /// Returns the index of the saved state to play on from. Of a few random candidates it takes the least used, the
    /// nearest to the focus, or the furthest out in a random direction.
    fn choose_state(&mut self) -> usize {
        let must_stand = self.below(2) == 0;
        let candidates: [usize; CANDIDATES] = std::array::from_fn(|_| {
            if must_stand {
                let index = self.below(self.standing.len());
                self.standing[index]
            } else {
                self.below(self.saved.len())
            }
        });
        let direction = ivec2(self.pick(&[-1, 0, 1]), self.pick(&[-2, -1, 0])).as_i64vec2();
        let criterion = self.below(4);
        // The lowest rank wins. Criterion 0 favours the nearest to the focus, and 1 the furthest out.
        let rank = |&index: &usize| {
            let saved = &self.saved[index];
            let position = saved.state.guy().position.as_i64vec2();
            let ahead = position + LOOK_AHEAD * saved.state.guy().velocity.as_i64vec2();
            match (criterion, self.focus) {
                (0, Some(focus)) => (position - focus.as_i64vec2()).abs().element_sum(),
                (1, _) => -ahead.dot(direction),
                _ => i64::from(saved.times_chosen),
            }
        };
        candidates.into_iter().min_by_key(rank).unwrap_or(0)
    }

    /// Chooses what to play next from `state`, as buttons with the ticks to hold each. It is a run-up and a long jump,
    /// a wait on something that carries the player, or a few random moves.
    fn choose_moves(&mut self, state: &GameState) -> Vec<(Buttons, u32)> {
        let ahead = if state.guy().forward() > 0 { Buttons::RIGHT } else { Buttons::LEFT };
        let longest = HOLDS[HOLDS.len() - 1];
        match self.below(6) {
            0 | 1 if state.guy().grounded => {
                let way = self.pick(&[ahead, Buttons::LEFT, Buttons::RIGHT]);
                vec![(way, 1 + self.below(16) as u32), (way | Buttons::JUMP, longest)]
            }
            0 | 1 => vec![(ahead | (state.buttons() & Buttons::JUMP), longest)],
            2 if is_carried(state) => vec![(Buttons::NONE, longest)],
            _ => (0..=self.below(MOST_MOVES)).map(|_| (self.choose_buttons(ahead), self.pick(&HOLDS))).collect(),
        }
    }

    /// Chooses a random set of buttons, in which the direction `ahead` is the likeliest.
    fn choose_buttons(&mut self, ahead: Buttons) -> Buttons {
        let mut buttons = self.pick(&[ahead, ahead, ahead, Buttons::LEFT, Buttons::RIGHT, Buttons::NONE]);
        if self.below(2) == 0 {
            buttons |= Buttons::JUMP;
        }
        buttons |= self.pick(&[Buttons::UP, Buttons::DOWN, Buttons::NONE, Buttons::NONE, Buttons::NONE]);
        for action in [Buttons::DASH, Buttons::A, Buttons::B] {
            if self.below(4) == 0 {
                buttons |= action;
            }
        }
        buttons
    }

    /// Returns a random number from 0 up to, but not including, `limit`.
    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    /// Returns one of `choices` at random.
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Returns whether the ground is moving the player sideways, as a platform or a belt does.
fn is_carried(state: &GameState) -> bool {
    state.guy().grounded && state.guy().moved.x != state.guy().velocity.x
}

/// Returns whether something sudden happened in the tick from `before` to `after`: the player died, or the movement
/// that they get from other things than their own velocity changed by more than a pixel.
fn is_sudden(before: &GameState, after: &GameState) -> bool {
    let carried = |state: &GameState| state.guy().moved - state.guy().velocity;
    after.status() == Status::Dead || (carried(after) - carried(before)).abs().max_element() > TILE / 16
}

/// Returns a hash by which random play tells whether it has found something new. It is equal for states in which the
/// player is in about the same place and moving in the same way, and the other entities are in the same modes (such as
/// open or taken).
fn hash_of_situation(state: &GameState) -> u64 {
    let mut hasher = FxHasher::default();
    let guy = state.guy();
    let grain = if guy.grounded { TILE / 2 } else { TILE };
    let is_faster_than_a_run = guy.velocity.x.abs() > state.tuning().run_speed;
    (guy.position / grain, guy.grounded, guy.velocity.y < 0, is_faster_than_a_run).hash(&mut hasher);
    (is_carried(state), state.respawn(), state.moveset().power).hash(&mut hasher);
    for entity in state.active().iter().chain(state.changed()) {
        let part = state.level().part(entity.id);
        if part.phase == Phase::Loose {
            (entity.position / TILE).hash(&mut hasher);
        }
        if part.phase != Phase::Guy && !part.declared.is_bystander {
            entity.mode.hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// Returns a hash of all in `state` that a death doesn't reset: the respawn point, the powers, and entities such as
/// keys.
fn hash_of_what_outlasts_death(state: &GameState) -> u64 {
    let mut hasher = FxHasher::default();
    (state.respawn(), state.moveset().power).hash(&mut hasher);
    for entity in state.active().iter().chain(state.changed()) {
        let part = state.level().part(entity.id);
        if part.may_outlast_death() && !part.declared.is_bystander {
            (entity.id, entity.mode).hash(&mut hasher);
        }
    }
    hasher.finish()
}
