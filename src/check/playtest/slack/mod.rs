//! Finds a level's easiest route, and measures its slack.
//!
//! The *window* of a press is the number of consecutive ticks on which it works, and the window of a hop is that of its
//! hardest press. The easiest route is the chain of hops to the goal whose narrowest window is widest.
//!
//! # How it works
//!
//! This is the widest-path variant of Dijkstra's algorithm. Measuring a hop is slow, so it is put off as long as possible:
//!
//! 1. Each edge that leaves a reached node joins a priority queue, on the assumption that it is easy.
//! 2. When an unmeasured edge comes first in the queue, its simplest hop is measured quickly, and it is queued again.
//! 3. If it comes first again, but would narrow the route, all its hops are measured, the best of them thoroughly, and it
//!    is queued once more.
//! 4. Otherwise the edge is accepted, and the node that it leads to is reached.
//! 5. Once the goal is reached, the area around the hardest press is explored in detail, in case there is an easier way
//!    past it, and the search is repeated.

mod approach;
mod landing;
mod route;
mod windows;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::budget::PlaytestBudget;
use super::findings::EASY_WINDOW_TICKS;
use super::graph::{Hop, LedgeEdge, LedgeNode, MoveId, ReachabilityGraph};
use super::ledges::Ledge;
use crate::check::budget::Budget;
use landing::Effort;
pub use route::join_into_run;
use windows::{PressWindow, narrowest_window};

/// The chain of hops from the start to the goal whose hardest press is easiest.
pub struct EasiestRoute {
    /// The window of the route's hardest press.
    pub narrowest: PressWindow,
    pub steps: Vec<RouteStep>,
}

/// One hop of a route, with the edge that it follows.
#[derive(Clone, Copy)]
pub struct RouteStep {
    edge: LedgeEdge,
    hop: Hop,
}

/// Finds the route to the goal whose hardest button press needs the least exact timing. Returns `None` if time runs out
/// before even quick measurements are done.
///
/// If the route isn't easy, it explores around the hardest press for another way, which extends `graph`, and tries
/// again. After half of the time that is left, it makes no more thorough measurements and explores no further.
pub fn find_easiest_route(graph: &mut ReachabilityGraph, budget: &PlaytestBudget) -> Option<EasiestRoute> {
    let mut meter = HopMeter { budget, thorough_share: budget.half_of_remaining_time(), cache: BTreeMap::new() };
    loop {
        let route = find_widest_path(graph, &mut meter)?;
        let is_easy = route.narrowest.ticks > EASY_WINDOW_TICKS;
        if is_easy || !meter.has_time_to_be_thorough() || !graph.explore_in_detail(route.narrowest.cell) {
            return Some(route);
        }
    }
}

/// An edge in the priority queue. The fields are compared in order, and the greatest candidate is taken first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedEdge {
    /// The edge's window, or the route's narrowest window when the edge was queued if that is less. All edges that are
    /// wide enough then tie, and the fields below choose among them.
    window_ticks: u32,
    is_measured: bool,
    hops_to_goal: Reverse<u32>,
    edge: LedgeEdge,
    /// How carefully the edge has been measured.
    effort: Option<Effort>,
}

/// The hop with the widest window that has been found along one edge.
#[derive(Clone, Copy)]
struct BestHop {
    hop: Hop,
    window: PressWindow,
}

/// Searches `graph` for the easiest chain of hops, or moves between ledges, from the start to the goal. A hop's window
/// is the number of ticks on which its hardest press works, and the easiest chain is the one whose narrowest window is
/// widest. Returns `None` if time runs out.
///
/// This is the widest-path variant of Dijkstra's algorithm. Measuring is slow, so an edge is assumed to be easy until
/// it is first in the queue. It is then measured and queued again: quickly the first time, and thoroughly the second,
/// if it would be the route's hardest.
fn find_widest_path(graph: &ReachabilityGraph, meter: &mut HopMeter) -> Option<EasiestRoute> {
    let hops_to_goal = graph.hops_to_goal();
    let queued = |edge: LedgeEdge, window_ticks: u32, effort: Option<Effort>| QueuedEdge {
        window_ticks,
        is_measured: effort.is_some(),
        hops_to_goal: Reverse(hops_to_goal[&edge.to]),
        edge,
        effort,
    };
    let useful_edges_from = |node| graph.edges_from(node).filter(|edge| hops_to_goal.contains_key(&edge.to));

    let start = graph.arrivals[0].node;
    let mut narrowest = PressWindow::EASY;
    let mut reached = BTreeSet::from([start]);
    let mut step_into_node: BTreeMap<LedgeNode, RouteStep> = BTreeMap::new();
    let mut best_hops: BTreeMap<LedgeEdge, BestHop> = BTreeMap::new();
    let mut queue: BinaryHeap<_> = useful_edges_from(start).map(|edge| queued(edge, narrowest.ticks, None)).collect();

    while let Some(QueuedEdge { window_ticks, edge, effort, .. }) = queue.pop() {
        let next_effort = match effort {
            None => Some(Effort::Quick),
            Some(Effort::Quick) if window_ticks < narrowest.ticks && meter.has_time_to_be_thorough() => {
                Some(Effort::Thorough)
            }
            Some(_) => None,
        };
        if reached.contains(&edge.to) {
            continue;
        }
        if let Some(effort) = next_effort {
            meter.budget.remaining().for_proof().poll().ok()?;
            let best = meter.measure_edge(graph, edge, effort, narrowest.ticks);
            best_hops.insert(edge, best);
            queue.push(queued(edge, best.window.ticks.min(narrowest.ticks), Some(effort)));
            continue;
        }

        // The edge needs no more measuring, and none in the queue can be wider, so it is accepted.
        let BestHop { hop, window } = best_hops[&edge];
        if window_ticks < narrowest.ticks {
            narrowest = window;
        }
        step_into_node.insert(edge.to, RouteStep { edge, hop });
        if edge.to == LedgeNode::GOAL {
            break;
        }
        reached.insert(edge.to);
        queue.extend(useful_edges_from(edge.to).map(|next| queued(next, narrowest.ticks, None)));
    }
    Some(EasiestRoute { narrowest, steps: steps_to_goal(&step_into_node) })
}

/// Returns the steps from the start to the goal, given the step by which each node was reached.
fn steps_to_goal(step_into_node: &BTreeMap<LedgeNode, RouteStep>) -> Vec<RouteStep> {
    let mut steps = Vec::new();
    let mut node = LedgeNode::GOAL;
    while let Some(&step) = step_into_node.get(&node) {
        steps.push(step);
        node = step.edge.from;
    }
    steps.reverse();
    steps
}

/// Measures the windows of hops, and remembers the results from one search for a route to the next.
struct HopMeter<'a> {
    budget: &'a PlaytestBudget<'a>,
    /// The part of the budget within which thorough measurements may begin.
    thorough_share: Budget<'a>,
    /// The window of each hop that has been measured, by the hop's last move.
    cache: BTreeMap<(MoveId, Effort), PressWindow>,
}

impl HopMeter<'_> {
    /// Returns whether there is budget left for thorough work. If not, this marks the stage as unfinished.
    fn has_time_to_be_thorough(&self) -> bool {
        self.budget.may_continue(self.thorough_share, 0)
    }

    /// Returns the easiest of the known hops between the two ledges of `edge`. That is the one with the widest window,
    /// the number of ticks on which its hardest press works.
    ///
    /// A quick `effort` measures only the simplest hop. A thorough one measures each hop quickly and then the best of
    /// them thoroughly. It stops as soon as a window is `enough_ticks` wide, since the route already has a press that
    /// hard.
    fn measure_edge(
        &mut self,
        graph: &ReachabilityGraph,
        edge: LedgeEdge,
        effort: Effort,
        enough_ticks: u32,
    ) -> BestHop {
        let hops = &graph.hops[&edge];
        let target = edge.to.ledge;
        let mut best = BestHop { hop: hops[0], window: self.measure_hop(graph, hops[0], target, Effort::Quick) };
        if effort == Effort::Quick {
            return best;
        }
        for &hop in &hops[1..] {
            if best.window.ticks >= enough_ticks {
                break;
            }
            let window = self.measure_hop(graph, hop, target, Effort::Quick);
            if window.ticks > best.window.ticks {
                best = BestHop { hop, window };
            }
        }
        if best.window.ticks < enough_ticks {
            let window = self.measure_hop(graph, best.hop, target, Effort::Thorough);
            if window.ticks > best.window.ticks {
                best.window = window;
            }
        }
        best
    }

    /// Returns for how many ticks the hardest press of `hop`, a move on to the ledge `target`, works. Measuring is
    /// slow, so the result is cached for each `effort`.
    fn measure_hop(&mut self, graph: &ReachabilityGraph, hop: Hop, target: Ledge, effort: Effort) -> PressWindow {
        let cached = self.cache.entry((hop.last_move, effort));
        *cached.or_insert_with(|| narrowest_window(graph, hop, target, effort, self.budget))
    }
}
