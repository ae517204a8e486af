//! Finds a level's easiest route, and measures its slack.
//!
//! The *window* of a change of buttons is the number of consecutive ticks on which it works. The easiest route is the
//! chain of hops to the goal whose narrowest window is widest, and that window is the level's *slack*.
//!
//! # How it works
//!
//! Measuring is slow, so only what could change the answer is measured.
//!
//! 1. Choose the likeliest route among the crossings that may be as easy as the *target*, which at first is "easy".
//! 2. Measure the route's crossings that haven't been, or else take a step toward an easier way over its hardest ones.
//! 3. A crossing that is still too hard when nothing is left to try is ruled out. If that leaves no route, the target is
//!    lowered to the slack of the best such crossing.
//! 4. Repeat, until every crossing of the route meets the target.

mod attempt;
mod crossing;
mod improve;
mod plan;
mod route;
mod seeds;
mod simplest;
mod windows;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::graph::{EdgeId, GOAL, NodeId, ReachabilityGraph, START};
use super::ledges::{Footing, Place, Safety};
use super::memory::Memory;
use crate::check::jobs::{self, BoxedJob, in_parallel};
use crate::check::winning::allows_death;
use crate::rules::{Area, area_in_view};
pub use attempt::Landing;
use crossing::{Crossing, crossings_of};
pub use crossing::{HardestChange, Timing};
pub use route::join_into_run;
use windows::MAX_WINDOW;

/// How many crossings, or variations on a plan, are measured at once.
const WIDTH: usize = 16;
/// One in this many of a route's hard crossings is improved in each round, so that a long route doesn't take more rounds.
const CROSSINGS_PER_IMPROVEMENT: usize = 8;

/// One hop of a route.
pub struct RouteStep {
    pub edge: EdgeId,
    pub landing: Landing,
    pub timing: Arc<Timing>,
}

/// Returns the change of buttons with the narrowest window on `route`, unless every window is easy.
pub fn hardest_change(route: &[RouteStep]) -> Option<HardestChange> {
    route.iter().filter_map(|step| step.timing.hardest).min_by_key(|hardest| hardest.ticks)
}

/// The crossings of a graph, arranged for finding routes.
struct RoutePlanner<'a> {
    graph: &'a ReachabilityGraph<'a>,
    crossings: Vec<Crossing>,
    crossing_of_edge: Vec<usize>,
    /// For each node, the quickest edge to each node that it leads to.
    edges_from: Vec<Vec<EdgeId>>,
    /// For each visit, the part of the level that is on the screen.
    view_from: Vec<Area>,
    /// The slack that a route must have to be the easiest. No route has more.
    target: u32,
}

/// Returns the easiest route through `graph`, or `None` if it has no way to the goal.
///
/// Whenever a whole route has been measured, `on_lower_bound` is called with it. The easiest route is at least as easy.
pub async fn find_easiest_route(
    graph: &ReachabilityGraph<'_>,
    memory: &Memory,
    on_lower_bound: impl Fn(&[RouteStep]),
) -> Option<Vec<RouteStep>> {
    let mut planner = RoutePlanner::new(graph);
    loop {
        let route = planner.likeliest_route()?;
        jobs::work((graph.nodes.len() / 4) as u64).await;
        let steps = planner.measured_steps(&route);
        let to_improve = planner.crossings_to_improve(&route);
        if to_improve.is_empty() {
            return steps;
        }
        if let Some(steps) = steps {
            on_lower_bound(&steps);
        }
        let mut improvements: Vec<BoxedJob<()>> = Vec::new();
        for (index, crossing) in planner.crossings.iter_mut().enumerate() {
            if to_improve.contains(&index) {
                improvements.push(Box::pin(crossing.improve(graph, memory)));
            }
        }
        in_parallel(WIDTH, improvements).await;
    }
}

impl<'a> RoutePlanner<'a> {
    fn new(graph: &'a ReachabilityGraph) -> Self {
        let (crossings, crossing_of_edge) = crossings_of(graph);
        let mut edges_from: Vec<Vec<EdgeId>> = vec![Vec::new(); graph.nodes.len()];
        let may_die = allows_death(graph.analysis.start.level());
        for (id, edge) in graph.edges.iter().enumerate().filter(|(_, edge)| may_die || !edge.hop.has_death) {
            edges_from[graph.source(edge)].push(id);
        }
        for edges in &mut edges_from {
            edges.sort_by_key(|&edge| (graph.edges[edge].to, graph.edges[edge].hop.duration()));
            edges.dedup_by_key(|&mut edge| (graph.edges[edge].to, crossing_of_edge[edge]));
        }
        let view_from = graph.visits.iter().map(|visit| area_in_view(&visit.state)).collect();
        Self { graph, crossings, crossing_of_edge, edges_from, view_from, target: MAX_WINDOW }
    }

    fn crossing(&self, edge: EdgeId) -> &Crossing {
        &self.crossings[self.crossing_of_edge[edge]]
    }

    /// Returns the route that is likeliest to meet the target, and first lowers the target if none can.
    fn likeliest_route(&mut self) -> Option<Vec<EdgeId>> {
        loop {
            if let Some(route) = self.cheapest_route() {
                return Some(route);
            }
            let ruled_out =
                self.crossings.iter().map(Crossing::best_possible_slack).filter(|&slack| slack < self.target);
            self.target = ruled_out.max()?;
        }
    }

    /// Runs Dijkstra's algorithm from the start to the goal, over the crossings that may meet the target.
    fn cheapest_route(&self) -> Option<Vec<EdgeId>> {
        let start = self.graph.visits[START].node;
        let mut costs = vec![u64::MAX; self.graph.nodes.len()];
        let mut edge_into: Vec<Option<EdgeId>> = vec![None; self.graph.nodes.len()];
        let mut queue: BinaryHeap<Reverse<(u64, NodeId)>> = BinaryHeap::from([Reverse((0, start))]);
        costs[start] = 0;
        while let Some(Reverse((cost, node))) = queue.pop()
            && node != GOAL
        {
            for &edge in
                self.edges_from[node].iter().filter(|&&edge| self.crossing(edge).best_possible_slack() >= self.target)
            {
                let to = self.graph.edges[edge].to;
                let total = cost + self.cost_of(edge);
                if total < costs[to] {
                    costs[to] = total;
                    edge_into[to] = Some(edge);
                    queue.push(Reverse((total, to)));
                }
            }
        }
        let earlier_edge = |&edge: &EdgeId| edge_into[self.graph.source(&self.graph.edges[edge])];
        let mut route: Vec<EdgeId> = std::iter::successors(Some(edge_into[GOAL]?), earlier_edge).collect();
        route.reverse();
        Some(route)
    }

    /// Estimates how much an edge adds to the length and the difficulty of a route, in ticks.
    fn cost_of(&self, edge: EdgeId) -> u64 {
        let hop = &self.graph.edges[edge].hop;
        let crossing = self.crossing(edge);
        let presses = hop.complexity().saturating_sub(1) as u64;
        let difficulty = match crossing.slack() {
            Some(slack) if slack >= self.target => 0,
            Some(slack) => 30 + 8 * u64::from(self.target - slack),
            None => 10 + 60 * presses / crossing.hop_count.min(4) as u64,
        };
        // Of equally easy routes, a person takes one that they can see, and that doesn't depend on where an enemy is.
        let is_chancy = matches!(hop.to.place, Place { footing: Footing::Bounce(_), safety: Safety::Passing, .. });
        let reluctance = if is_chancy || !self.is_landing_in_view(edge) { 600 } else { 0 };
        u64::from(hop.duration()) + 10 * presses + difficulty + reluctance
    }

    fn is_landing_in_view(&self, edge: EdgeId) -> bool {
        let edge = &self.graph.edges[edge];
        let Footing::Ledge(ledge) = edge.hop.to.place.footing else { return true };
        ledge.overlaps(self.view_from[edge.from])
    }

    /// Returns the steps of `route`, if all of them have been measured.
    fn measured_steps(&self, route: &[EdgeId]) -> Option<Vec<RouteStep>> {
        let step_along = |&edge: &EdgeId| {
            let crossing = self.crossing(edge);
            Some(RouteStep { edge, landing: crossing.landing, timing: crossing.timing.clone()? })
        };
        route.iter().map(step_along).collect()
    }

    /// Returns the crossings of `route` that haven't been measured, or else the hardest of those that miss the target.
    fn crossings_to_improve(&self, route: &[EdgeId]) -> FxHashSet<usize> {
        let mut too_hard: Vec<usize> = route.iter().map(|&edge| self.crossing_of_edge[edge]).collect();
        too_hard.retain(|&index| self.crossings[index].slack().is_none_or(|slack| slack < self.target));
        too_hard.sort_by_key(|&index| self.crossings[index].slack());
        let unmeasured = too_hard.iter().filter(|&&index| self.crossings[index].slack().is_none()).count();
        let count = if unmeasured > 0 { unmeasured } else { too_hard.len().div_ceil(CROSSINGS_PER_IMPROVEMENT) };
        too_hard.into_iter().take(count).collect()
    }
}
