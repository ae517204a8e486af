//! Finds the mistakes that don't keep a player from winning, but that they would mind: a coin that can't be had, a death
//! on arrival, a leap into the unseen, a long wait, and a key or a door that is joined to nothing.

mod blind_jumps;
mod coins;
mod respawns;
mod tags;
mod waits;

use super::findings::Finding;
use super::graph::{ReachabilityGraph, Ways};
use super::progress::Progress;
use super::report::Stage;
use super::slack::RouteStep;
use crate::rules::{Buttons, GameState};
use crate::timeline::Tape;

/// Returns the findings that need no search: tags that join nothing, and a deadly start. `win` is a winning run, if there
/// is one, from which the run to each entity is taken.
pub fn read_level(start: &GameState, win: Option<&Tape<Buttons>>) -> Vec<Finding> {
    let mut findings = tags::unused_tags(start, win);
    findings.extend(respawns::deadly_start(start));
    findings
}

/// Publishes in `progress` the checkpoints that are deadly, and the coins that are out of reach.
pub async fn check_pick_ups(graph: &ReachabilityGraph<'_>, progress: &Progress) {
    progress.set_findings_of_job(Stage::CheckingPickUps, 0, respawns::deadly_checkpoints(graph).await);
    match coins::coins_out_of_reach(graph).await {
        Ok(findings) => progress.set_findings_of_job(Stage::CheckingPickUps, 1, findings),
        Err(contradiction) => progress.disable_proofs(contradiction),
    }
}

/// Returns the blind jumps along the easiest `route`, and the long waits that it or a mistake can force.
pub async fn check_route(graph: &ReachabilityGraph<'_>, ways: &Ways, route: &[RouteStep]) -> Vec<Finding> {
    let mut findings = blind_jumps::blind_jumps(graph, route).await;
    findings.extend(waits::long_waits(graph, ways, route).await);
    findings
}
