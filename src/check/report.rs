//! What a check has to say.

use glam::IVec2;

use super::budget::Budget;
use super::contradiction::Contradiction;
use super::options::Limit;
use super::proof::Obstacle;
use crate::rules::{Buttons, GameState};
use crate::timeline::Tape;

/// The answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// These buttons get there, without a death unless the level `needs` one. They have been run again to make sure.
    Beatable(Tape<Buttons>),
    /// It is proved that no buttons do, with deaths or without.
    Unbeatable,
    /// The search ended for this reason, and there is no proof.
    Unknown(Limit),
}

/// What [`check`](super::check()) found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The answer.
    pub verdict: Verdict,
    /// How many states the search looked at.
    pub states: u64,
    /// What is in the way, or how far he got, in a designer's words. Empty if it is beatable.
    pub reason: String,
    /// The column and row that the reason is about.
    pub cell: Option<IVec2>,
    /// A run that gets there by dying, where the verdict is unknown since no other was found.
    pub dying: Option<Tape<Buttons>>,
    /// Real play that contradicted a proof. If there is any, the verdict rests on the search alone.
    pub contradiction: Option<Contradiction>,
}

impl Report {
    /// The run that gets there, if one was found.
    pub fn tape(&self) -> Option<&Tape<Buttons>> {
        if let Verdict::Beatable(tape) = &self.verdict { Some(tape) } else { None }
    }

    pub(super) fn naming_rooms(self, start: &GameState) -> Self {
        Self { reason: start.level().terrain().with_room_names(&self.reason), ..self }
    }

    /// This report, which was made with no proof because of a `contradiction`.
    pub(super) fn with_contradiction(mut self, contradiction: Contradiction) -> Self {
        if matches!(self.verdict, Verdict::Unknown(_)) {
            self.reason += &format!(
                "; nothing is proved, because {contradiction}. If the level has kinds or abilities written in Rust, test \
                 them with `check_laws`"
            );
        }
        Self { contradiction: Some(contradiction), ..self }
    }

    /// The report when a `limit` is met before any search has begun.
    pub(super) fn stopped_before_search(limit: Limit, budget: Budget) -> Self {
        let report = Self::unknown(limit, budget.for_proof(), 0, None);
        let exceeded = match (limit, budget.options.states) {
            (Limit::Memory, _) => format!("{} MiB of memory", budget.options.memory >> 20),
            (Limit::States, Some(states)) => format!("{states} states"),
            _ => return report,
        };
        Self { reason: format!("the level is too large to check within the limit of {exceeded}"), ..report }
    }

    pub(super) fn beatable(tape: Tape<Buttons>, states: u64) -> Self {
        Self {
            verdict: Verdict::Beatable(tape),
            states,
            reason: String::new(),
            cell: None,
            dying: None,
            contradiction: None,
        }
    }

    pub(super) fn unbeatable(Obstacle { reason, cell }: Obstacle) -> Self {
        Self { verdict: Verdict::Unbeatable, states: 0, reason, cell: Some(cell), dying: None, contradiction: None }
    }

    pub(super) fn unknown(limit: Limit, budget: Budget, states: u64, cell: Option<IVec2>) -> Self {
        let options = budget.options;
        let ended = match limit {
            Limit::Time => format!("in {} s", budget.time_limit().as_secs_f64()),
            Limit::States => format!("in {states} states"),
            Limit::Memory => format!("in {} MiB of memory", options.memory >> 20),
            Limit::Cancelled => "before the search was stopped".into(),
            Limit::Exhausted => "among all the moves that the search knows".into(),
        };
        let held = if options.hold > 1 { format!(" with buttons held for {} ticks", options.hold) } else { "".into() };
        let furthest = cell.map_or(String::new(), |cell| format!("; the furthest he got is {cell}"));
        let reason = format!("no way was found {ended}{held}{furthest}");
        Self { verdict: Verdict::Unknown(limit), states, reason, cell, dying: None, contradiction: None }
    }
}
