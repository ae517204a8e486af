//! Goes on after the verdict, to map where the guy can get and which coins he can take.

use super::budget::Budget;
use super::doubts;
use super::options::{Deaths, Limit, Options};
use super::proof::{FINENESS, Proof};
use super::report::Report;
use super::search::{self, Cells, Places, Sightings, Spent, pursue};
use super::target::Target;
use super::verdict::{require_target, settle, whatever_the_start};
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
    let (budget, level) = (Budget::new(options), start.level());
    let size = level.terrain().size();
    let mut sightings = Sightings::new(start);
    let coins = level.parts().iter().filter(|part| part.is_coin).map(|part| part.entity.id);
    let mut coins: Vec<(Id, CoinVerdict)> = coins.map(|coin| (coin, CoinVerdict::Unknown)).collect();
    let has_target = require_target(start, options.target);

    let mut surveyed = || {
        let proof = Proof::new(start, budget.for_proof())?;
        let wall = proof.walled_off(options.target, budget.for_proof())?;
        let bound = proof.bound(Deaths::Count, budget)?;
        let obstacle = wall.or_else(|| proof.obstacle(options.target, &bound, budget.for_proof()));
        let places = Places::new(&proof, &bound, budget.for_proof())?;
        let report = match obstacle {
            Some(obstacle) => doubts::weigh_proof(Report::unbeatable(obstacle), &proof, &bound),
            None if has_target.is_ok() => settle(&places, &bound, budget, Some(&mut sightings)),
            None => Report::unknown(Limit::Exhausted, budget, 0, None),
        };
        let mut allowed = Cells::new(size, |_| true);
        let tight = Proof::tight(start, FINENESS[2], budget.for_proof().share(2)).ok();
        for (proof, bound) in [(&proof, &bound)].into_iter().chain(tight.iter().map(|(proof, bound)| (proof, bound))) {
            if doubts::way_on(proof, bound).is_some() || level.spec().doubts.iter().any(|it| it.area.is_none()) {
                continue;
            }
            for (coin, verdict) in &mut coins {
                budget.for_proof().poll()?;
                if proof.rules_out(Target::Entity(*coin), bound) {
                    *verdict = CoinVerdict::OutOfReach;
                }
            }
            allowed =
                Cells::new(size, |cell| allowed.contains(cell) && bound.touches(&proof.grid, Area::of_cell(cell)));
        }
        let report = whatever_the_start(report, start, budget);
        let open = coins.iter().filter(|(_, verdict)| *verdict == CoinVerdict::Unknown).map(|&(coin, _)| coin);
        explore(&places, budget, report.states, open.collect(), &mut sightings);
        Ok((report, allowed))
    };
    let stopped = |limit| (Report::unknown(limit, budget.for_proof(), 0, None), Cells::new(size, |_| true));
    let (report, allowed) = surveyed().unwrap_or_else(stopped);
    coins.iter_mut().filter(|(coin, _)| sightings.coins.contains(coin)).for_each(|coin| coin.1 = CoinVerdict::Reached);
    Survey { report: has_target.map(|()| report), seen: sightings.seen, allowed, coins }
}

/// Hunts each of `coins` that is still missing, for ever longer. After the first round it wanders, with no target.
fn explore(places: &Places, budget: Budget, mut spent: u64, mut coins: Vec<Id>, found: &mut Sightings) {
    let mut hunt = |coin: Option<Id>, patience: u64, found: &mut Sightings| {
        let mut search = search::begin(places, coin.map(Target::Entity), Deaths::EndTheRun, budget, Some(found));
        let mut last_news = (0, 0);
        let ended = pursue(&mut search, budget, Spent { states: spent, bytes: 0 }, |search| {
            let count = search.puzzle.sightings.as_ref().map_or(0, |sightings| sightings.count);
            if count != last_news.0 {
                last_news = (count, search.states());
            }
            search.states() - last_news.1 > patience.max(last_news.1)
        });
        spent += search.states();
        matches!(ended, Ok(_) | Err(Limit::Exhausted)).then(|| search.states() > patience)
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
