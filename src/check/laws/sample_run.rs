//! A run with all its states, for the laws to be tested against.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::violation::{LawViolation, ViolationDetail};
use crate::rules::{Buttons, GameState, Id, Mail, step_with, step_with_observer};
use crate::timeline::Tape;

/// Every sample run lasts at least this many ticks.
pub const RUN_TICKS: u32 = 600;
/// A random run holds each set of buttons for up to this many ticks.
const MAX_HOLD_TICKS: u32 = 32;

/// A run that the laws are tested against.
pub struct SampleRun {
    /// The state at each tick, from tick 0.
    pub states: Vec<GameState>,
    tape: Tape<Buttons>,
}

/// One tick of a run that is being played again from a changed or copied state.
pub struct ReplayedTick<'a> {
    pub tick: usize,
    /// The state that the run had at this tick the first time.
    pub original: &'a GameState,
    pub replayed: GameState,
}

/// A piece of mail that one entity sent to another.
#[derive(Clone, Copy)]
pub struct SentMail {
    pub sender: Id,
    pub receiver: Id,
    pub mail: Mail,
}

impl SampleRun {
    /// Returns a run that has only its first state.
    pub fn without_ticks(start: GameState) -> Self {
        Self { states: vec![start], tape: Tape::default() }
    }

    /// Plays `tape` from `start`. It takes every step twice, and fails if the two results ever differ.
    pub fn play(start: GameState, tape: Tape<Buttons>) -> Result<Self, Box<LawViolation>> {
        let mut run = Self { states: vec![start], tape: tape.clone() };
        for (tick, buttons) in tape.inputs().enumerate() {
            let next = step_with(&run.states[tick], buttons);
            let next_again = step_with(&run.states[tick], buttons);
            if next != next_again {
                let culprit = first_differing_entity(&next, &next_again);
                return Err(run.violation(tick + 1, culprit, ViolationDetail::StepsDiffer));
            }
            run.states.push(next);
        }
        Ok(run)
    }

    pub fn start(&self) -> &GameState {
        &self.states[0]
    }

    /// Builds the report that this run breaks a law at `tick`. `culprit` is the entity to blame, if that is known.
    pub fn violation(&self, tick: usize, culprit: Option<Id>, detail: ViolationDetail) -> Box<LawViolation> {
        let start = self.start().clone();
        let kind = culprit.map(|id| start.level().part(id).kind);
        let mut tape = self.tape.clone();
        tape.truncate(tick as u32);
        Box::new(LawViolation { law: detail.law(), kind, detail, start, tape })
    }

    /// Plays the part of this run that follows `tick` again, with `state` in place of the run's own state at that tick.
    /// It yields each new state beside the original, so that they can be compared.
    pub fn replay_from(&self, tick: usize, mut state: GameState) -> impl Iterator<Item = ReplayedTick<'_>> {
        self.states.iter().enumerate().skip(tick + 1).map(move |(tick, original)| {
            state = step_with(&state, original.buttons());
            ReplayedTick { tick, original, replayed: state.clone() }
        })
    }

    /// Returns all the mail, or messages such as "you are hurt", that entities send in the step that leads to `tick`.
    /// It plays that step again to watch them being sent.
    pub fn mail_sent(&self, tick: usize) -> Vec<SentMail> {
        let mut sent = Vec::new();
        step_with_observer(&self.states[tick - 1], self.states[tick].buttons(), |sender, outbox: &[(Id, Mail)]| {
            sent.extend(outbox.iter().map(|&(receiver, mail)| SentMail { sender, receiver, mail }));
        });
        sent
    }
}

/// Returns random buttons for one run. Left, right and jump are each held half of the time, and the others a quarter.
pub fn random_tape(random: &mut Pcg32) -> Tape<Buttons> {
    let mut tape = Tape::default();
    while tape.ticks() < RUN_TICKS {
        let [bits, more_bits, length, _] = random.next_u32().to_le_bytes();
        let common = Buttons::from_bits_retain(bits) & (Buttons::LEFT | Buttons::RIGHT | Buttons::JUMP);
        // A bit is set in both of two random bytes a quarter of the time.
        let rare = Buttons::from_bits_retain(bits & more_bits);
        tape.push(common | rare, 1 + u32::from(length) % MAX_HOLD_TICKS);
    }
    tape
}

/// Returns the first entity that differs between two states of the same level.
pub fn first_differing_entity(one: &GameState, other: &GameState) -> Option<Id> {
    let (entity, _) = one.entities().zip(other.entities()).find(|(in_one, in_other)| in_one != in_other)?;
    Some(entity.id)
}
