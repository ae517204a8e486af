//! Goes on after the verdict, to map where the guy can get and which coins he can take.

use glam::IVec2;
use rustc_hash::FxHashSet;

use super::audit::{challenge, confirm_obstacle};
use super::budget::Budget;
use super::contradiction::Contradiction;
use super::doubts;
use super::options::{Deaths, Limit, Options};
use super::proof::{Claim, Claims, PRECISION_LEVELS, Prover, ReachableSet};
use super::report::Report;
use super::search::{self, Cells, SearchCost, Sightings, WaypointMap, run_search};
use super::target::Target;
use super::verdict::{allow_for_guessed_start, require_target, search_or_prove};
use crate::rules::{Area, GameState, Id, Problem};

/// Exploring ends after this many states that show nothing new, or half of all so far if that is more.
const DULL_STATES: u64 = 30_000;
/// The states given to each coin. They double with each round.
const STATES_PER_COIN: u64 = 20_000;

/// What is known of one coin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoinVerdict {
    /// The search took it.
    Reached,
    /// It is proved that he can't, with deaths or without.
    OutOfReach,
    /// Neither, so far.
    Unknown,
}

/// What [`survey`] found.
#[derive(Clone, Debug)]
pub struct Survey {
    /// As from [`check`](super::check()), or why that fails.
    pub report: Result<Report, Problem>,
    /// The cells that the guy's body was seen in, alive.
    pub seen: Cells,
    /// The cells that the proof allows. He can never be in any other.
    pub allowed: Cells,
    /// Every coin.
    pub coins: Vec<(Id, CoinVerdict)>,
}

/// Does what [`check`](super::check()) does, then explores with what is left of the same limits. It ends sooner once
/// every coin is settled and no new cells turn up. A level with no goal is explored too.
pub fn survey(start: &GameState, options: &Options) -> Survey {
    let budget = Budget::new(options);
    let level = start.level();
    let mut sightings = Sightings::new(start);
    let mut found = survey_within(start, budget, &mut sightings);
    if let Ok(Found { report: Report { contradiction: Some(contradiction), states, .. }, .. }) = found {
        let budget = Budget { proofs_disabled: true, ..budget.with_states_spent(states) };
        found = survey_within(start, budget, &mut sightings);
        found = found.map(|found| Found { report: found.report.with_contradiction(contradiction), ..found });
    }
    let Found { report, allowed, out_of_reach } = found.unwrap_or_else(|limit| Found {
        report: Report::stopped_before_search(limit, budget),
        allowed: Cells::new(level.terrain().size(), |_| true),
        out_of_reach: FxHashSet::default(),
    });
    let verdict = |coin: Id| {
        if sightings.coins.contains(&coin) {
            CoinVerdict::Reached
        } else if out_of_reach.contains(&coin) {
            CoinVerdict::OutOfReach
        } else {
            CoinVerdict::Unknown
        }
    };
    let coins = coins(start).map(|coin| (coin, verdict(coin))).collect();
    Survey { report: require_target(start, options.target).map(|()| report), seen: sightings.seen, allowed, coins }
}

/// The verdict, and what the proofs say besides. None of it can be trusted if the report has a contradiction.
struct Found {
    report: Report,
    allowed: Cells,
    out_of_reach: FxHashSet<Id>,
}

fn coins(start: &GameState) -> impl Iterator<Item = Id> {
    start.level().parts().iter().filter(|part| part.is_coin).map(|part| part.entity.id)
}

fn survey_within(start: &GameState, budget: Budget, sightings: &mut Sightings) -> Result<Found, Limit> {
    let (level, target) = (start.level(), budget.options.target);
    let proof = Prover::new(start, budget.for_proof())?;
    let wall = proof.find_enclosing_wall(target, budget.for_proof())?;
    let bound = proof.reachable_set(Deaths::Respawn, budget)?;
    let obstacle = wall.or_else(|| proof.find_obstacle(target, &bound, budget.for_proof()));
    let places = WaypointMap::new(&proof, &bound, budget.for_proof())?;
    let no_verdict = Report::unknown(Limit::Exhausted, budget, 0, None);
    let report = match obstacle {
        Some(obstacle) => confirm_obstacle(obstacle, &proof, Some(&bound), &[], budget)
            .unwrap_or_else(|found| no_verdict.with_contradiction(found)),
        None if require_target(start, target).is_ok() => search_or_prove(&places, &bound, budget, Some(sightings)),
        None => no_verdict,
    };

    let tight = Prover::tight_proof(start, PRECISION_LEVELS[2], budget.for_proof().time_share(2)).ok();
    let mut proofs: Vec<(&Prover, &ReachableSet)> = vec![(&proof, &bound)];
    proofs.extend(tight.iter().map(|(proof, bound)| (proof, bound)));
    let is_start_in_doubt = level.spec().doubts.iter().any(|doubt| doubt.area.is_none());
    let size = level.terrain().size();
    let mut found = Found { report, allowed: Cells::new(size, |_| true), out_of_reach: FxHashSet::default() };
    for &(proof, bound) in &proofs {
        if is_start_in_doubt || doubts::way_on(proof, bound).is_some() {
            continue;
        }
        for coin in coins(start) {
            budget.for_proof().poll()?;
            if proof.rules_out(Target::Entity(coin), bound) {
                found.out_of_reach.insert(coin);
            }
        }
        let is_allowed = |cell| found.allowed.contains(cell) && bound.touches(&proof.grid, Area::of_cell(cell));
        found.allowed = Cells::new(size, is_allowed);
    }
    if found.report.contradiction.is_some() && !budget.proofs_disabled {
        return Ok(found);
    }

    found.report = allow_for_guessed_start(found.report, start, budget);
    let open_coins = coins(start).filter(|coin| !found.out_of_reach.contains(coin)).collect();
    explore(&places, budget, found.report.states, open_coins, sightings);
    let mut claims: Vec<Claims> = proofs.iter().filter_map(|(proof, bound)| Claims::new(proof, bound)).collect();
    if !claims.is_empty() {
        let seen: Vec<IVec2> = sightings.seen.iter().collect();
        found.report.contradiction = challenge(start, &mut claims, None, None, &seen, budget).err();
    }
    if let Some(coin) = coins(start).find(|coin| sightings.coins.contains(coin) && found.out_of_reach.contains(coin)) {
        let cell = start.entity(coin).body().standing_cell();
        found.report.contradiction = Some(Contradiction { claim: Claim::Target, cell, inputs: None });
    }
    Ok(found)
}

/// Hunts each of `coins` that is still missing, for ever longer. After the first round it wanders, with no target.
fn explore(places: &WaypointMap, budget: Budget, mut spent: u64, mut coins: Vec<Id>, found: &mut Sightings) {
    let mut hunt = |coin: Option<Id>, patience: u64, found: &mut Sightings| {
        let mut search = search::new_search(places, coin.map(Target::Entity), Deaths::EndTheRun, budget, Some(found));
        let mut last_news = (0, 0);
        let ended = run_search(&mut search, budget, SearchCost { states: spent, bytes: 0 }, |search| {
            let count = search.problem.sightings.as_ref().map_or(0, |sightings| sightings.count);
            if count != last_news.0 {
                last_news = (count, search.states_explored());
            }
            search.states_explored() - last_news.1 > patience.max(last_news.1)
        });
        spent += search.states_explored();
        matches!(ended, Ok(_) | Err(Limit::Exhausted)).then(|| search.states_explored() > patience)
    };
    let (mut goes_on, mut patience) = (true, STATES_PER_COIN);
    while goes_on && (!coins.is_empty() || patience == STATES_PER_COIN) {
        coins.retain(|&coin| {
            if goes_on && !found.coins.contains(&coin) {
                let has_more = hunt(Some(coin), patience, found);
                goes_on = has_more.is_some();
                return has_more == Some(true);
            }
            false
        });
        goes_on = goes_on && (patience > STATES_PER_COIN || hunt(None, DULL_STATES, found).is_some());
        patience *= 2;
    }
}
