//! Makes one run of a row of hops. Each was found from a state of its own, so each is searched for again from where the
//! last one has left him.

use super::atlas::{Hop, ReachabilityGraph, Station};
use super::ledges::Ledge;
use super::pilot::is_steady;
use super::purse::PlaytestBudget;
use crate::check::options::Deaths;
use crate::check::search;
use crate::rules::{Buttons, GameState, Status, state_after};
use crate::timeline::Tape;

/// Turns of getting no nearer that a hop has at first.
const PATIENCE: u32 = 1_500;
/// A hop that fails may have been doomed by those before it. So many are taken back, and searched for along with it.
const MOST_TAKEN_BACK: usize = 3;
/// One that fails even so is searched for along with the next, up to so many in a row.
const MOST_PASSED_OVER: usize = 2;

/// The end of a stretch of the run.
struct Leg {
    hops_made: usize,
    state: GameState,
    /// Since the leg before.
    tape: Tape<Buttons>,
}

pub fn follow(atlas: &ReachabilityGraph, hops: &[(Hop, Station)], purse: &PlaytestBudget) -> Option<Tape<Buttons>> {
    let mut legs = vec![Leg { hops_made: 0, state: atlas.places.prover.start.clone(), tape: Tape::default() }];
    for last in 0..hops.len() {
        if last > legs.last()?.hops_made + MOST_PASSED_OVER {
            break;
        }
        let from = |back: usize| {
            let at = legs.len().saturating_sub(back + 1);
            let hops = &hops[legs[at].hops_made..=last];
            Some((at, search_for(hops, &legs[at].state, atlas, PATIENCE << back, purse)?))
        };
        let Some((at, tape)) = (0..=MOST_TAKEN_BACK).find_map(from) else { continue };
        legs.truncate(at + 1);
        legs.push(Leg { hops_made: last + 1, state: state_after(&legs[at].state, tape.inputs()), tape });
        if legs[at + 1].state.status() == Status::Won {
            return Some(legs.iter().flat_map(|leg| leg.tape.runs()).collect());
        }
    }
    None
}

/// From `state` to the end of `hops`, by no ledge but theirs.
fn search_for(
    hops: &[(Hop, Station)],
    state: &GameState,
    atlas: &ReachabilityGraph,
    patience: u32,
    purse: &PlaytestBudget,
) -> Option<Tape<Buttons>> {
    let (_, (ledge, _)) = *hops.last()?;
    let played = Vec::from_iter(hops.iter().flat_map(|&(hop, _)| atlas.played(hop).0));
    let end = played.last()?;
    let ledges = Vec::from_iter(played.iter().chain([state]).filter_map(|it| atlas.ledges.under(it)));
    let judge = |state: &GameState| match atlas.ledges.under(state) {
        _ if state.status() == Status::Won => Some(true),
        Some(here) if here == ledge && atlas.station(state) == atlas.station(end) => is_steady(state).then_some(true),
        Some(Ledge::Toehold(_)) | None => None,
        Some(here) => (!ledges.contains(&here)).then_some(false),
    };
    let places = atlas.places.cropped_around(played.iter().chain([state]).map(|it| it.guy().body()));
    let mut problem = search::problem_toward(&places, None, vec![end.guy().body()], Deaths::EndTheRun, purse.budget());
    problem.early_outcome = Some(Box::new(judge));
    purse.search(problem, state, patience).0
}
