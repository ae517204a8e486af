//! One random run, and a law that it shows to be broken.

use std::fmt;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::rules::{Buttons, GameState, Id, cell_of, step_with};
use crate::timeline::Tape;

pub const RUN_TICKS: u32 = 600;
/// The name of the level in which abilities are tried by themselves.
pub const ARENA: &str = "an empty room";

/// What every kind and every ability must keep to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Law {
    /// The same state and input give the same next state.
    Repeatable,
    /// A state that is copied and stepped again later gives the same future.
    Rewindable,
    /// The order of the entities doesn't change the outcome.
    Orderless,
    /// States that the search takes for the same have the same future: horizons and bystanders are truly declared.
    Horizons,
    /// An entity keeps within its [`Range`](crate::rules::Range).
    Range,
    /// An entity gives the guy no more than its [`Aid`](crate::rules::Aid), and posts no more than it declares.
    Aid,
    /// An ability takes him no further than its [`Reach`](crate::rules::Reach).
    Reach,
    /// An ability reads only the [buttons](crate::rules::Moves::buttons) that it names.
    Buttons,
}

/// A law that was broken, and a run that breaks it.
#[derive(Clone, Debug)]
pub struct LawViolation {
    /// Which law.
    pub law: Law,
    /// The kind or the ability that shows it, if one can be singled out.
    pub kind: Option<&'static str>,
    /// What was seen.
    pub detail: String,
    /// The run's first state.
    pub start: GameState,
    /// Its buttons, up to the tick where it shows.
    pub tape: Tape<Buttons>,
}

impl fmt::Display for LawViolation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let who = self.kind.map_or("a kind".into(), |kind| format!("the {kind}"));
        let (tick, cell) = (self.tape.ticks(), cell_of(self.start.guy().body().centre()));
        let is_alone = self.start.level().spec().name == ARENA;
        let place = if is_alone { "in a test room".into() } else { format!("from {cell}") };
        write!(out, "{who} breaks the law {:?} at tick {tick} of a run {place}: {}", self.law, self.detail)
    }
}

impl std::error::Error for LawViolation {}

/// One random run: a state for each tick from 0, and the buttons that follow each.
pub struct Sample {
    pub states: Vec<GameState>,
    pub tape: Tape<Buttons>,
}

impl Sample {
    pub fn breach(&self, law: Law, tick: usize, culprit: Option<Id>, detail: impl Into<String>) -> Box<LawViolation> {
        let (start, mut tape) = (self.states[0].clone(), self.tape.clone());
        tape.truncate(tick as u32);
        let kind = culprit.map(|id| start.level().part(id).kind);
        Box::new(LawViolation { law, kind, detail: detail.into(), start, tape })
    }

    /// What follows from `state` under the buttons that followed `tick`, each beside what followed in the run.
    pub fn replay(&self, tick: usize, state: GameState) -> impl Iterator<Item = (usize, &GameState, GameState)> {
        self.states.iter().enumerate().skip(tick + 1).scan(state, |state, (tick, original)| {
            *state = step_with(state, original.buttons());
            Some((tick, original, state.clone()))
        })
    }
}

pub fn random_tape(random: &mut Pcg32) -> Tape<Buttons> {
    let mut tape = Tape::default();
    while tape.ticks() < RUN_TICKS {
        let [often, seldom, ticks, _] = random.next_u32().to_le_bytes();
        let common = Buttons::from_bits_retain(often) & (Buttons::LEFT | Buttons::RIGHT | Buttons::JUMP);
        tape.push(common | Buttons::from_bits_retain(often & seldom), 1 + u32::from(ticks) % 32);
    }
    tape
}

pub fn play(first: GameState, tape: Tape<Buttons>) -> Result<Sample, Box<LawViolation>> {
    let mut run = Sample { states: vec![first], tape: tape.clone() };
    for (tick, buttons) in tape.inputs().enumerate() {
        let [once, again] = [(); 2].map(|()| step_with(&run.states[tick], buttons));
        if once != again {
            let detail = "one state was stepped twice with the same buttons, and the results differ";
            return Err(run.breach(Law::Repeatable, tick + 1, first_difference(&once, &again), detail));
        }
        run.states.push(once);
    }
    Ok(run)
}

pub fn first_difference(one: &GameState, other: &GameState) -> Option<Id> {
    one.entities().zip(other.entities()).find(|(one, other)| one != other).map(|(entity, _)| entity.id)
}
