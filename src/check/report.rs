//! The result of a check.

use glam::IVec2;

use super::budget::Budget;
use super::contradiction::Contradiction;
use super::explanation::{Explanation, LimitReached, TentativeVerdict};
use super::obstacle::Obstacle;
use super::options::Limit;
use super::search::NearMiss;
use crate::rules::{Assumption, Buttons, Doubt, GameState};
use crate::timeline::Tape;

/// Whether the player can reach the target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// These buttons reach the target, and have been replayed to make sure. The run has no death in it, unless the
    /// level's `needs` allows one.
    Beatable(Tape<Buttons>),
    /// It is proved that no buttons reach the target, with or without deaths.
    Unbeatable,
    /// The search ended at this limit, and there is no proof.
    Unknown(Limit),
}

/// What [`check`](super::check()) found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Whether the player can reach the target.
    pub verdict: Verdict,
    /// How many states the search looked at.
    pub states: u64,
    /// What is in the way or how far the player got, in words. It is empty if the verdict is beatable.
    pub reason: String,
    /// The reason as data, for a program to act on. It is `None` if the verdict is beatable.
    pub explanation: Option<Explanation>,
    /// The column and row that the reason is about.
    pub cell: Option<IVec2>,
    /// A run that reaches the target by dying, when the verdict is unknown because no other run was found.
    pub dying: Option<Tape<Buttons>>,
    /// The guesses about a map that the verdict rests on. The verdict is true of the level as it was read.
    pub assumed: Vec<Assumption>,
    /// Real play that contradicted a proof. If there is any, the verdict rests on the search alone.
    pub contradiction: Option<Contradiction>,
}

impl Report {
    /// Returns the run that reaches the target, if the verdict is beatable.
    pub fn tape(&self) -> Option<&Tape<Buttons>> {
        match &self.verdict {
            Verdict::Beatable(tape) => Some(tape),
            _ => None,
        }
    }

    /// Returns what stops the player, if the verdict is unbeatable.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        match &self.explanation {
            Some(Explanation::Blocked(obstacle)) => Some(obstacle),
            _ => None,
        }
    }

    /// Returns the guess about a map that makes the verdict unknown, if that is the reason.
    pub fn doubt(&self) -> Option<&Doubt> {
        match &self.explanation {
            Some(Explanation::InDoubt { doubt, .. }) => Some(doubt),
            _ => None,
        }
    }

    /// Returns whether the level, as it was read, is proved unbeatable, even if a doubt about its map withholds that verdict.
    pub(crate) fn is_blocked_as_read(&self) -> bool {
        matches!(
            self.explanation,
            Some(Explanation::Blocked(_) | Explanation::InDoubt { tentative: TentativeVerdict::Blocked(_), .. })
        )
    }

    /// Makes the report of a run that reaches the target, which took `states` to find.
    pub(super) fn beatable(tape: Tape<Buttons>, states: u64) -> Self {
        Self { states, ..Self::unexplained(Verdict::Beatable(tape)) }
    }

    /// Makes the report of a proof that `obstacle` stops the player.
    pub(super) fn unbeatable(obstacle: Obstacle) -> Self {
        let report = Self { cell: Some(obstacle.cell), ..Self::unexplained(Verdict::Unbeatable) };
        report.explained_by(Explanation::Blocked(obstacle))
    }

    /// Makes the report of a search that met `limit` after `states`, having got the player as far as the cell
    /// `furthest`. `unbounded_helper` names a kind or an ability that prevented every proof.
    pub(super) fn no_run_found(
        limit: Limit,
        budget: Budget,
        states: u64,
        furthest: Option<IVec2>,
        near_miss: Option<NearMiss>,
        unbounded_helper: Option<&'static str>,
    ) -> Self {
        let report = Self { states, cell: furthest, ..Self::unexplained(Verdict::Unknown(limit)) };
        let limit = match limit {
            Limit::Time => LimitReached::Time(budget.time_limit()),
            Limit::States => LimitReached::States(states),
            Limit::Memory => LimitReached::Memory(budget.options.memory),
            Limit::Cancelled => LimitReached::Cancelled,
            Limit::Exhausted => LimitReached::Exhausted,
        };
        report.explained_by(Explanation::NoRunFound {
            limit,
            hold: budget.options.hold,
            furthest,
            near_miss,
            unbounded_helper,
        })
    }

    /// Makes the report of a check that met `limit` while it was preparing, before any search began.
    pub(super) fn stopped_before_search(limit: Limit, budget: Budget) -> Self {
        let report = Self::no_run_found(limit, budget.for_proof(), 0, None, None, None);
        let exceeded = match (limit, budget.options.states) {
            (Limit::Memory, _) => LimitReached::Memory(budget.options.memory),
            (Limit::States, Some(states)) => LimitReached::States(states),
            _ => return report,
        };
        report.explained_by(Explanation::LevelTooLarge(exceeded))
    }

    fn unexplained(verdict: Verdict) -> Self {
        Self {
            verdict,
            states: 0,
            reason: String::new(),
            explanation: None,
            cell: None,
            dying: None,
            assumed: Vec::new(),
            contradiction: None,
        }
    }

    /// Sets the report's explanation, and words its reason to match.
    pub(super) fn explained_by(self, explanation: Explanation) -> Self {
        Self { reason: explanation.to_string(), explanation: Some(explanation), ..self }
    }

    /// Words the reason again, so that each cell in a level of joined rooms is followed by the name of its room.
    pub(super) fn with_room_names(self, start: &GameState) -> Self {
        let Some(explanation) = &self.explanation else { return self };
        let reason = start.level().terrain().with_room_names(&explanation.to_string());
        Self { reason, ..self }
    }

    /// Records that this report was made without proofs because of `contradiction`. An unknown verdict says so in its
    /// reason.
    pub(super) fn with_contradiction(mut self, contradiction: Contradiction) -> Self {
        if matches!(self.verdict, Verdict::Unknown(_))
            && let Some(search) = self.explanation.take()
        {
            let search = Box::new(search);
            self = self.explained_by(Explanation::ProofContradicted { search, contradiction: contradiction.clone() });
        }
        Self { contradiction: Some(contradiction), ..self }
    }
}
