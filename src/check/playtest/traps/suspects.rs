//! Chooses the states that are worth testing for a trap.

use rustc_hash::FxHashSet;

use crate::check::playtest::changes::Resource;
use crate::check::playtest::graph::{EdgeId, GOAL, NodeId, ReachabilityGraph, VisitId, Ways, strong_components};
use crate::check::playtest::ledges::{Footing, Safety};

/// The footing that a hop leads to, the player's progress, and the state of each resource that they lack there.
type Arrival = (Footing, u64, Vec<(Resource, u64)>);

/// Remembers which states have been tested, so that none is tested twice.
#[derive(Default)]
pub struct SuspectList {
    tested_nodes: FxHashSet<NodeId>,
    tested_arrivals: FxHashSet<Arrival>,
}

impl SuspectList {
    /// Returns up to `limit` visits to test next. `stuck` holds those that are known to be in a trap.
    pub fn next_suspects(
        &mut self,
        graph: &mut ReachabilityGraph,
        ways: &Ways,
        stuck: &FxHashSet<VisitId>,
        limit: usize,
    ) -> Vec<VisitId> {
        let mut nodes = self.dead_ends(graph, ways, stuck);
        nodes.truncate(limit);
        if !nodes.is_empty() {
            self.tested_nodes.extend(&nodes);
            return nodes.into_iter().map(|node| graph.nodes[node].visits[0]).collect();
        }
        let mut edges: Vec<EdgeId> = Vec::new();
        for edge in 0..graph.edges.len() {
            if edges.len() < limit && self.is_new_doubtful_arrival(graph, ways, edge) {
                edges.push(edge);
            }
        }
        edges.into_iter().map(|edge| graph.visit_end_of(edge)).collect()
    }

    /// Returns one node from each *dead end*: a group of nodes with no way to the goal, which lead to each other and to no
    /// other node that is still to be decided.
    fn dead_ends(&self, graph: &ReachabilityGraph, ways: &Ways, stuck: &FxHashSet<VisitId>) -> Vec<NodeId> {
        let first_visit = |node: NodeId| graph.nodes[node].visits[0];
        let is_stuck = |node: NodeId| stuck.contains(&first_visit(node));
        // A node whose test showed nothing, as when the player dies there at once, must not hide those before it.
        let is_open = |node: NodeId| {
            node != GOAL
                && ways.way_from_visit(first_visit(node)).is_none()
                && (!self.tested_nodes.contains(&node) || is_stuck(node))
        };
        let ends = graph.edges.iter().filter(|edge| !edge.hop.has_death).map(|edge| (graph.source(edge), edge.to));
        let links: Vec<(NodeId, NodeId)> = ends.filter(|&(from, to)| is_open(from) && is_open(to)).collect();
        let component_of = strong_components(graph.nodes.len(), links.iter().copied());

        let mut is_ruled_out = vec![false; graph.nodes.len()];
        for (from, to) in links {
            is_ruled_out[component_of[from]] |= component_of[from] != component_of[to];
        }
        let mut open_nodes: Vec<NodeId> = (0..graph.nodes.len()).filter(|&node| is_open(node)).collect();
        for &node in &open_nodes {
            is_ruled_out[component_of[node]] |= !graph.nodes[node].is_expanded || is_stuck(node);
        }
        // A node where the player can stand tells most, and one with a known death is the quickest to clear.
        open_nodes.sort_by_key(|&node| {
            (graph.nodes[node].situation.place.safety != Safety::Safe, graph.nodes[node].death.is_none())
        });
        open_nodes.retain(|&node| !std::mem::replace(&mut is_ruled_out[component_of[node]], true));
        open_nodes
    }

    /// Returns whether the edge `id` commits the player to a situation whose way to the goal needs something that they
    /// lack, such as a coin that they have dropped past, and no such arrival has been tested yet.
    fn is_new_doubtful_arrival(&mut self, graph: &ReachabilityGraph, ways: &Ways, id: EdgeId) -> bool {
        let edge = &graph.edges[id];
        let hop = &edge.hop;
        if edge.to == GOAL
            || hop.to.place.safety != Safety::Safe
            || (ways.is_reversible(id) && !hop.moves_respawn)
            || ways.way_from_node(graph, edge.to, &hop.changes).is_some()
        {
            return false;
        }
        let Some(&visit) = graph.nodes[edge.to].visits.iter().find(|&&visit| ways.way_from_visit(visit).is_some())
        else {
            return false;
        };
        let needed = ways.way_from_visit(visit).into_iter().flatten().copied();
        let lacking = needed.filter(|&resource| !hop.changes.matches(&graph.visits[visit].changes, resource));
        let values = lacking.map(|resource| (resource, hop.changes.value_of(resource))).collect();
        self.tested_arrivals.insert((hop.to.place.footing, hop.to.progress, values))
    }
}
