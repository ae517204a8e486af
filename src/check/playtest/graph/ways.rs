//! Works out from which states of the graph the goal can be reached.
//!
//! A situation leaves out crates and enemies that are far away, and where the player would respawn. So a chain of hops
//! to the goal may suit one player in a situation and not another. Each way to the goal therefore lists the
//! [`Resource`]s that it depends on, and applies only to a player for whom those are the same.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edge, EdgeId, GOAL, NodeId, ReachabilityGraph, VisitId};
use crate::check::playtest::changes::{Changes, Resource, Resources};
use crate::check::playtest::findings::LONG_WAIT_TICKS;
use crate::check::playtest::ledges::Safety;
use crate::rules::{GameState, Id, Power};

/// A way lists at most this many resources: those that it uses first.
const MAX_RESOURCES: usize = 8;

/// The known ways to the goal in one graph.
pub struct Ways {
    /// For each visit, what its way to the goal depends on, if it has one.
    depends_on: Vec<Option<Resources>>,
    /// For each edge, whether the player can get back to the place that it leaves.
    is_reversible: Vec<bool>,
}

impl Ways {
    /// Searches `graph` backward from the goal, and prefers the ways that depend on least.
    pub fn new(graph: &ReachabilityGraph) -> Self {
        let mut ways = Self { depends_on: vec![None; graph.visits.len()], is_reversible: reversible_edges(graph) };
        let scarce = scarce_entities(graph);
        let heirs = nodes_with_the_same_ways(graph);
        let mut edges_into: Vec<Vec<EdgeId>> = vec![Vec::new(); graph.nodes.len()];
        let mut queue = BinaryHeap::new();
        for (id, edge) in graph.edges.iter().enumerate() {
            edges_into[edge.to].push(id);
            if edge.to == GOAL {
                let resources = resources_before(edge, &[], &scarce);
                queue.push(Reverse((resources.len(), edge.from, resources)));
            }
        }
        while let Some(Reverse((_, id, resources))) = queue.pop() {
            if ways.depends_on[id].is_some() {
                continue;
            }
            let visit = &graph.visits[id];
            let suits = |changes: &Changes, coins_are_at_hand: bool| {
                let has = |&resource: &Resource| {
                    changes.matches(&visit.changes, resource) || (resource == Resource::Coins && coins_are_at_hand)
                };
                resources.iter().all(has)
            };
            for &other in heirs[visit.node].iter().flat_map(|&node| &graph.nodes[node].visits) {
                if other != id && ways.depends_on[other].is_none() && suits(&graph.visits[other].changes, false) {
                    queue.push(Reverse((resources.len(), other, resources.clone())));
                }
            }
            for &edge_id in &edges_into[visit.node] {
                let edge = &graph.edges[edge_id];
                // A player who is short of coins can go back for them, if there is a way back.
                if ways.depends_on[edge.from].is_none() && suits(&edge.hop.changes, ways.is_reversible[edge_id]) {
                    let before = resources_before(edge, &resources, &scarce);
                    queue.push(Reverse((before.len(), edge.from, before)));
                }
            }
            ways.depends_on[id] = Some(resources);
        }
        ways
    }

    /// Returns what the way to the goal from `visit` depends on, or `None` if no way is known.
    pub fn way_from_visit(&self, visit: VisitId) -> Option<&Resources> {
        self.depends_on.get(visit)?.as_ref()
    }

    /// Returns what a way to the goal depends on, for a player who has made `changes` and is in the situation `node`.
    pub fn way_from_node(&self, graph: &ReachabilityGraph, node: NodeId, changes: &Changes) -> Option<&Resources> {
        graph.nodes[node].visits.iter().find_map(|&visit| {
            let suits = |&resource: &Resource| changes.matches(&graph.visits[visit].changes, resource);
            self.way_from_visit(visit).filter(|resources| resources.iter().all(suits))
        })
    }

    /// Returns what a way to the goal from `state` depends on. The player must be somewhere safe to have one.
    pub fn way_from_state(&self, graph: &ReachabilityGraph, state: &GameState) -> Option<&Resources> {
        let place = graph.analysis.ledges.place_of(state).filter(|place| place.safety == Safety::Safe)?;
        let node = graph.node_of(graph.analysis.situation_in(place, state))?;
        self.way_from_node(graph, node, &graph.analysis.tracker.changes(state))
    }

    pub fn is_reversible(&self, edge: EdgeId) -> bool {
        self.is_reversible[edge]
    }
}

/// Returns, for each node, itself and the nodes that differ only in that the player has more powers. A power only adds to
/// what the player can do, so any way from the one is a way from the others.
fn nodes_with_the_same_ways(graph: &ReachabilityGraph) -> Vec<Vec<NodeId>> {
    let state_of = |node: NodeId| &graph.visits[graph.nodes[node].visits[0]].state;
    let mut alike: FxHashMap<_, Vec<NodeId>> = FxHashMap::default();
    for node in GOAL + 1..graph.nodes.len() {
        let mut situation = graph.nodes[node].situation;
        situation.progress = graph.analysis.tracker.progress_with(Power::default(), state_of(node));
        alike.entry(situation).or_default().push(node);
    }
    let mut heirs = vec![Vec::new(); graph.nodes.len()];
    for nodes in alike.values() {
        for &node in nodes {
            let power = state_of(node).moveset().power;
            let has_as_much =
                |&other: &NodeId| state_of(other).moveset().power.union(power) == state_of(other).moveset().power;
            heirs[node] = nodes.iter().copied().filter(has_as_much).collect();
        }
    }
    heirs[GOAL].push(GOAL);
    heirs
}

/// Returns the entities that some hop moves, uses up, or leaves unusable for a long time.
fn scarce_entities(graph: &ReachabilityGraph) -> FxHashSet<Id> {
    let mut scarce = FxHashSet::default();
    for edge in &graph.edges {
        scarce.extend(edge.hop.changes.entities());
        if let Some((id, _)) = edge.hop.recovery.filter(|&(_, ticks)| ticks > LONG_WAIT_TICKS) {
            scarce.extend([id, graph.analysis.ledges.row_of(id, graph.analysis.start).0]);
        }
    }
    scarce
}

/// Returns what a way depends on, if it takes `edge` and then depends on `afterwards`. Of the entities, only the `scarce`
/// ones count, since the rest are always there.
fn resources_before(edge: &Edge, afterwards: &[Resource], scarce: &FxHashSet<Id>) -> Resources {
    let mut resources = edge.hop.uses.clone();
    resources.retain(|resource| !matches!(resource, Resource::Entity(id) if !scarce.contains(id)));
    if edge.hop.has_death {
        resources.insert(0, Resource::RespawnPoint);
    }
    for &resource in afterwards {
        let is_reset = match resource {
            Resource::Entity(_) => edge.hop.has_death,
            Resource::RespawnPoint => edge.hop.moves_respawn,
            Resource::Coins => false,
        };
        if !is_reset && !resources.contains(&resource) {
            resources.push(resource);
        }
    }
    resources.truncate(MAX_RESOURCES);
    resources
}

/// Returns, for each edge, whether hops without a death lead back to the place that it leaves.
fn reversible_edges(graph: &ReachabilityGraph) -> Vec<bool> {
    // What has been moved or used up is left out, so that one vertex stands for several nodes.
    let mut vertices = FxHashMap::default();
    let mut vertex_of_node = Vec::new();
    for node in &graph.nodes {
        let next_vertex = vertices.len();
        vertex_of_node.push(*vertices.entry((node.situation.place, node.situation.progress)).or_insert(next_vertex));
    }
    let ends = |edge: &Edge| (vertex_of_node[graph.source(edge)], vertex_of_node[edge.to]);
    let deathless = graph.edges.iter().filter(|edge| !edge.hop.has_death);
    let component = strong_components(vertices.len(), deathless.map(ends));
    graph.edges.iter().map(ends).map(|(from, to)| component[from] == component[to]).collect()
}

/// Returns, for each of `count` vertices, the number of its strongly connected component under `edges`. Vertices with the
/// same number can all be reached from each other.
pub fn strong_components(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut graph: DiGraph<(), ()> = DiGraph::default();
    for _ in 0..count {
        graph.add_node(());
    }
    graph.extend_with_edges(edges.map(|(from, to)| (NodeIndex::new(from), NodeIndex::new(to))));
    let mut component_of = vec![0; count];
    for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        for member in members {
            component_of[member.index()] = number;
        }
    }
    component_of
}
