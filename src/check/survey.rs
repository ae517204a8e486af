//! Goes on after the verdict, to map where the player can get and which coins they can take.

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::audit::{audit_briefly, confirm_obstacle};
use super::budget::Budget;
use super::contradiction::Contradiction;
use super::doubts;
use super::jobs::run_to_end;
use super::known_runs::verdict_from_known_runs;
use super::options::{Deaths, Limit, Options};
use super::proof::{Claim, ClaimChecker, PRECISION_LEVELS, Prover, ReachableSet};
use super::report::Report;
use super::search::{self, Cells, SearchCost, Sightings, WaypointMap, run_search};
use super::target::Target;
use super::verdict::{allow_for_guesses, require_target, search_or_prove};
use crate::rules::{Area, GameState, Id, Problem};

/// Exploring with no target stops after this many states that discover no new cell or coin.
const FRUITLESS_STATES_WHEN_WANDERING: u64 = 30_000;
/// The first search for a coin stops after this many states that discover nothing new. The number doubles each round.
const FRUITLESS_STATES_PER_COIN: u64 = 20_000;
/// The precision of the second proof, which narrows down the cells and coins that the first one allows.
const SURVEY_PRECISION: Option<i32> = PRECISION_LEVELS[2];

/// Whether the player can take one coin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoinVerdict {
    /// The search found a run that takes the coin.
    Reached,
    /// It is proved that the player can't take the coin, with or without deaths.
    OutOfReach,
    /// There is neither a run nor a proof.
    Unknown,
}

/// What [`survey`] found.
#[derive(Clone, Debug)]
pub struct Survey {
    /// What [`check`](super::check()) returns for the same level.
    pub report: Result<Report, Problem>,
    /// The cells that the search took the player to, alive.
    pub seen: Cells,
    /// The cells that the proof doesn't rule out. The player can never be in any other cell.
    pub allowed: Cells,
    /// The verdict on each coin in the level.
    pub coins: Vec<(Id, CoinVerdict)>,
}

/// Does what [`check`](super::check()) does, and then explores the level with what is left of the same limits. It ends
/// early once every coin has a verdict and no new cells turn up. A level with no goal is explored too.
pub fn survey(start: &GameState, options: &Options) -> Survey {
    run_to_end(survey_as_job(start, options))
}

/// Does what [`survey`] does, a slice at a time.
pub async fn survey_as_job(start: &GameState, options: &Options) -> Survey {
    let budget = Budget::new(options);
    let mut sightings = Sightings::new(start);
    let mut attempt = survey_once(start, budget, &mut sightings).await;
    if let Ok(first) = &attempt
        && let Some(contradiction) = first.report.contradiction.clone()
    {
        // A proof was false, so start again without proofs.
        let budget = Budget { proofs_disabled: true, ..budget.with_states_spent(first.report.states) };
        attempt = survey_once(start, budget, &mut sightings).await.map(|second| SurveyAttempt {
            report: second.report.with_contradiction(contradiction).with_room_names(start),
            ..second
        });
    }
    let attempt = attempt
        .unwrap_or_else(|limit| SurveyAttempt::ruling_out_nothing(Report::stopped_before_search(limit, budget), start));

    let mut coins = Vec::new();
    for coin in coin_ids(start) {
        let verdict = if sightings.coins.contains(&coin) {
            CoinVerdict::Reached
        } else if attempt.unreachable_coins.contains(&coin) {
            CoinVerdict::OutOfReach
        } else {
            CoinVerdict::Unknown
        };
        coins.push((coin, verdict));
    }
    let report = require_target(start, options.target).map(|()| attempt.report);
    Survey { report, seen: sightings.seen, allowed: attempt.allowed, coins }
}

/// A verdict, with the cells and coins that the proofs rule out. If the report has a contradiction, a proof was false
/// and none of this can be trusted.
struct SurveyAttempt {
    report: Report,
    allowed: Cells,
    unreachable_coins: FxHashSet<Id>,
}

impl SurveyAttempt {
    /// Makes a result with the verdict in `report`, in which no cell and no coin is proved out of reach yet.
    fn ruling_out_nothing(report: Report, start: &GameState) -> Self {
        let allowed = Cells::new(start.level().terrain().size(), |_| true);
        Self { report, allowed, unreachable_coins: FxHashSet::default() }
    }

    /// Rules out the cells and coins that lie outside the `reachable` set, unless a guess about the map could make that
    /// proof false.
    fn apply_proof(&mut self, prover: &Prover, reachable: &ReachableSet, budget: Budget) -> Result<(), Limit> {
        let start = prover.start;
        if doubts::doubt_about_start(start).is_some() || doubts::possible_way_out(prover, reachable).is_some() {
            return Ok(());
        }
        for coin in coin_ids(start) {
            budget.for_proof().poll()?;
            if prover.rules_out(Target::Entity(coin), reachable) {
                self.unreachable_coins.insert(coin);
            }
        }
        let is_allowed = |cell| self.allowed.contains(cell) && reachable.touches(&prover.grid, Area::of_cell(cell));
        self.allowed = Cells::new(start.level().terrain().size(), is_allowed);
        Ok(())
    }
}

fn coin_ids(start: &GameState) -> impl Iterator<Item = Id> {
    start.level().parts().iter().filter(|part| part.is_coin).map(|part| part.entity.id)
}

/// Surveys the level once, and records the cells and coins that its searches reach in `sightings`.
///
/// 1. Find the verdict.
/// 2. Rule out cells and coins with a coarse proof and a precise one.
/// 3. Search for the remaining coins, and for new cells.
/// 4. Test both proofs against all that the searches saw.
async fn survey_once(start: &GameState, budget: Budget<'_>, sightings: &mut Sightings) -> Result<SurveyAttempt, Limit> {
    let target = budget.options.target;
    let prover = Prover::new(start, budget.for_proof())?;
    let wall = prover.find_enclosing_wall(target, budget.for_proof())?;
    let reachable = prover.reachable_set(Deaths::Respawn, budget).await?;
    let obstacle = wall.or_else(|| prover.find_obstacle(target, &reachable, budget.for_proof()));
    let waypoints = WaypointMap::new(&prover, &reachable, budget.for_proof())?;
    let no_verdict = Report::no_run_found(Limit::Exhausted, budget, 0, None, None, None);
    let report = match obstacle {
        _ if let Some(report) = verdict_from_known_runs(start, budget.options) => report,
        Some(obstacle) => confirm_obstacle(obstacle, &prover, Some(&reachable), &[], budget)
            .await
            .unwrap_or_else(|contradiction| no_verdict.with_contradiction(contradiction)),
        None if require_target(start, target).is_ok() => {
            search_or_prove(&waypoints, &reachable, budget, Some(sightings)).await
        }
        None => no_verdict,
    };

    let precise_proof = Prover::tight_proof(start, SURVEY_PRECISION, budget.for_proof().time_share(2)).await;
    let mut proofs: Vec<(&Prover, &ReachableSet)> = vec![(&prover, &reachable)];
    if let Ok((prover, reachable)) = &precise_proof {
        proofs.push((prover, reachable));
    }
    let mut attempt = SurveyAttempt::ruling_out_nothing(report, start);
    for &(prover, reachable) in &proofs {
        attempt.apply_proof(prover, reachable, budget)?;
    }
    if attempt.report.contradiction.is_some() && !budget.proofs_disabled {
        return Ok(attempt);
    }

    attempt.report = allow_for_guesses(attempt.report, start, budget).await;
    let undecided_coins = coin_ids(start).filter(|coin| !attempt.unreachable_coins.contains(coin)).collect();
    let mut exploration = CoinHunt { waypoints: &waypoints, budget, states_spent: attempt.report.states, sightings };
    // A limit only ends the exploring. What was seen until then still counts.
    _ = exploration.run(undecided_coins).await;

    let mut checkers: Vec<ClaimChecker> =
        proofs.iter().filter_map(|(prover, reachable)| ClaimChecker::new(prover, reachable)).collect();
    if !checkers.is_empty() {
        let seen: Vec<IVec2> = sightings.seen.iter().collect();
        attempt.report.contradiction = audit_briefly(start, &mut checkers, None, None, &seen, budget).await.err();
    }
    let was_wrongly_ruled_out = |coin: &Id| sightings.coins.contains(coin) && attempt.unreachable_coins.contains(coin);
    if let Some(coin) = coin_ids(start).find(was_wrongly_ruled_out) {
        let cell = start.entity(coin).body().standing_cell();
        attempt.report.contradiction = Some(Contradiction { claim: Claim::Target, cell, inputs: None });
    }
    Ok(attempt)
}

/// The searches for coins and new cells that follow the verdict.
struct CoinHunt<'a> {
    waypoints: &'a WaypointMap<'a>,
    budget: Budget<'a>,
    states_spent: u64,
    sightings: &'a mut Sightings,
}

impl CoinHunt<'_> {
    /// Searches for each of `coins` that hasn't been taken yet, in rounds that each allow twice as many states. After
    /// the first round it also explores once with no target. It fails when the budget runs out.
    async fn run(&mut self, mut coins: Vec<Id>) -> Result<(), Limit> {
        let mut max_fruitless_states = FRUITLESS_STATES_PER_COIN;
        loop {
            let mut worth_another_try = Vec::new();
            for coin in coins {
                if self.sightings.coins.contains(&coin) {
                    continue;
                }
                let states = self.search(Some(Target::Entity(coin)), max_fruitless_states).await?;
                // A search that ended sooner either took the coin or ran out of moves to try.
                if states > max_fruitless_states {
                    worth_another_try.push(coin);
                }
            }
            let is_first_round = max_fruitless_states == FRUITLESS_STATES_PER_COIN;
            if is_first_round {
                self.search(None, FRUITLESS_STATES_WHEN_WANDERING).await?;
            }
            if worth_another_try.is_empty() {
                return Ok(());
            }
            coins = worth_another_try;
            max_fruitless_states *= 2;
        }
    }

    /// Searches toward `target`, or explores if there is none, and returns how many game states that took.
    ///
    /// It gives up when it has gone more than `max_fruitless_states` without finding a new cell or coin. A search that
    /// took longer than that to make its last find is given as long again.
    async fn search(&mut self, target: Option<Target>, max_fruitless_states: u64) -> Result<u64, Limit> {
        let mut search =
            search::new_search(self.waypoints, target, Deaths::EndTheRun, self.budget, Some(self.sightings));
        let mut discoveries = 0;
        let mut states_at_last_discovery = 0;
        let spent = SearchCost { states: self.states_spent, bytes: 0 };
        let result = run_search(&mut search, self.budget, spent, |search| {
            let count = search.problem.sightings.as_ref().map_or(0, |sightings| sightings.count);
            if count != discoveries {
                discoveries = count;
                states_at_last_discovery = search.states_explored();
            }
            let fruitless_states = search.states_explored() - states_at_last_discovery;
            fruitless_states > max_fruitless_states.max(states_at_last_discovery)
        })
        .await;
        self.states_spent += search.states_explored();
        match result {
            Ok(_) | Err(Limit::Exhausted) => Ok(search.states_explored()),
            Err(limit) => Err(limit),
        }
    }
}
