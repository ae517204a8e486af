//! Finds the coins that are proved to be out of reach.

use glam::IVec2;

use crate::check::audit::confirm_obstacle;
use crate::check::budget::Budget;
use crate::check::contradiction::Contradiction;
use crate::check::jobs::{BoxedJob, in_parallel};
use crate::check::options::Options;
use crate::check::playtest::findings::{Finding, FindingKind};
use crate::check::playtest::graph::ReachabilityGraph;
use crate::check::proof::{PRECISION_LEVELS, Prover};
use crate::check::report::Verdict;
use crate::check::target::Target;
use crate::rules::{GameState, Id, Mode, cell_of};

/// The stall limit of a search for a coin that exploring didn't collect. One that is found needs no proof.
const STALL_LIMIT: u32 = 200;
/// Coins that are within this many cells of each other make one finding.
const GROUP_DISTANCE: i32 = 2;

/// Returns a finding for each group of coins that the player can't get to. It fails if play contradicts a proof.
pub async fn coins_out_of_reach(graph: &ReachabilityGraph<'_>) -> Result<Vec<Finding>, Contradiction> {
    let analysis = graph.analysis;
    let start = analysis.start;
    let coins = start.level().parts().iter().filter(|part| part.is_coin).map(|part| part.entity.id);
    let uncollected: Vec<Id> = coins.filter(|coin| !graph.coins.contains(coin)).collect();
    let searches = uncollected.iter().map(|&coin| -> BoxedJob<bool> { Box::pin(can_collect(graph, coin)) });
    let results = in_parallel(analysis.search_width, searches.collect()).await;
    let mut undecided: Vec<Id> =
        uncollected.into_iter().zip(results).filter(|&(_, is_found)| !is_found).map(|(coin, _)| coin).collect();

    let mut findings = Vec::new();
    for precision in [PRECISION_LEVELS[0], PRECISION_LEVELS[1]] {
        if undecided.is_empty() {
            break;
        }
        let Ok((prover, reachable)) = Prover::tight_proof(start, precision, analysis.budget).await else { break };
        let ruled_out: Vec<Id> =
            undecided.extract_if(.., |&mut coin| prover.rules_out(Target::Entity(coin), &reachable)).collect();
        for group in groups_of(ruled_out, start) {
            let target = Target::Entity(group[0]);
            let options = Options { target, ..analysis.budget.options.clone() };
            // One test of the proof against real play serves for all its coins.
            let budget = Budget { options: &options, audits_proofs: findings.is_empty(), ..analysis.budget };
            let wall = prover.find_enclosing_wall(target, budget).ok().flatten();
            let Some(obstacle) = wall.or_else(|| prover.find_obstacle(target, &reachable, budget)) else { continue };
            let report = confirm_obstacle(obstacle, &prover, Some(&reachable), &[], budget).await?;
            // Any other verdict means that the proof rests on a guess about the map.
            if let (Verdict::Unbeatable, Some(explanation)) = (report.verdict, report.explanation) {
                let cell = cell_of_coin(group[0], start);
                let kind = FindingKind::Coin { others: group.len() - 1, explanation: Box::new(explanation) };
                findings.push(Finding::new(
                    kind,
                    cell,
                    start.clone(),
                    graph.run_to(graph.nearest_visit(cell), &Default::default()),
                ));
            }
        }
    }
    Ok(findings)
}

/// Returns whether a short search from the nearest place collects `coin`.
async fn can_collect(graph: &ReachabilityGraph<'_>, coin: Id) -> bool {
    let analysis = graph.analysis;
    if analysis.waypoints.prover.rules_out(Target::Entity(coin), analysis.reachable) {
        return false;
    }
    let from = &graph.visits[graph.nearest_visit(cell_of_coin(coin, analysis.start))].state;
    let is_collected = |state: &GameState| (state.entity(coin).mode == Mode::TAKEN).then_some(true);
    analysis.search_nearby(from, from.entity(coin).body(), STALL_LIMIT, is_collected).await.run.is_ok()
}

fn cell_of_coin(coin: Id, start: &GameState) -> IVec2 {
    cell_of(start.entity(coin).body().centre())
}

/// Splits `coins` into groups in which each coin is beside another.
fn groups_of(mut coins: Vec<Id>, start: &GameState) -> Vec<Vec<Id>> {
    let mut groups = Vec::new();
    while !coins.is_empty() {
        let mut group = vec![coins.remove(0)];
        let mut next = 0;
        while let Some(&member) = group.get(next) {
            let is_beside = |other: &mut Id| {
                cell_of_coin(*other, start).chebyshev_distance(cell_of_coin(member, start)) <= GROUP_DISTANCE as u32
            };
            group.extend(coins.extract_if(.., is_beside).collect::<Vec<Id>>());
            next += 1;
        }
        groups.push(group);
    }
    groups
}
