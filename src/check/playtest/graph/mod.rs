//! The reachability graph: a map of where the player can get in a level, made by playing the real game.
//!
//! Its nodes are *situations*, and its edges are *hops*. The first state that gets into a situation stands for all
//! that do, and `expansion` tries the usual moves from it. Runs that searches have found add the hops that take more
//! skill. Every state in the graph is real: following `parent` gives the buttons that lead to it from the start.

mod aims;
mod expansion;
mod flight;
mod hop;
mod run_up;
mod ways;

use std::sync::Arc;

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{Analysis, Situation};
use super::changes::{Changes, collected_coins, player_cell};
use super::ledges::{Place, Safety};
use super::memory::{Memory, fingerprint};
use crate::check::jobs::{self, BoxedJob, in_parallel};
use crate::rules::{Buttons, GameState, Id, state_after, step_with};
use crate::timeline::Tape;
pub use aims::{flight_range, gap_between};
pub use expansion::{Death, Effort, Expansion, expand};
pub use flight::{direction_of, stopping_point};
pub use hop::Hop;
pub use run_up::{Run, has_stopped, idle_until};
pub use ways::{Ways, strong_components};

/// The most situations that are explored in one place. Many keys or crates would otherwise multiply without end.
const MAX_SITUATIONS_PER_PLACE: usize = 32;
/// The situations in one place after this many are explored only briefly.
const FULLY_EXPLORED_SITUATIONS_PER_PLACE: usize = 3;
/// How many situations are expanded at once.
const EXPANSION_WIDTH: usize = 16;
/// The most situations that are expanded before their hops are added to the graph.
const BATCH_SIZE: usize = 64;
/// A generous estimate of the memory that one hop takes, with its inputs.
const BYTES_PER_HOP: usize = 500;

pub type NodeId = usize;
pub type VisitId = usize;
pub type EdgeId = usize;

/// The node of the goal, which is never expanded.
pub const GOAL: NodeId = 0;
/// The visit at the level's start.
pub const START: VisitId = 0;

/// A situation that the player can get into.
pub struct Node {
    pub situation: Situation,
    /// The states that are known in it. The first stands for all that aren't.
    pub visits: Vec<VisitId>,
    /// A run from the first visit that ends in the player's death, if one is known.
    pub death: Option<Death>,
    pub is_expanded: bool,
    effort: Effort,
}

/// A real state of the game, in some situation.
pub struct Visit {
    pub node: NodeId,
    pub state: GameState,
    pub changes: Changes,
    /// The edge that leads to exactly this state. The start has none.
    pub parent: Option<EdgeId>,
}

/// A hop from one visit to some state in the situation of the node `to`.
pub struct Edge {
    pub from: VisitId,
    pub to: NodeId,
    pub hop: Hop,
}

/// The situations that the player can get into, and the hops between them.
pub struct ReachabilityGraph<'a> {
    pub analysis: &'a Analysis<'a>,
    pub nodes: Vec<Node>,
    pub visits: Vec<Visit>,
    pub edges: Vec<Edge>,
    /// The coins that some run has collected.
    pub coins: FxHashSet<Id>,
    node_of_situation: FxHashMap<Situation, NodeId>,
    situations_in_place: FxHashMap<Place, usize>,
    /// Every node before this one has been expanded.
    next_to_expand: NodeId,
}

impl<'a> ReachabilityGraph<'a> {
    /// Creates a graph that holds only the level's start and its goal.
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let goal = Node {
            situation: Situation::GOAL,
            visits: Vec::new(),
            death: None,
            is_expanded: true,
            effort: Effort::Full,
        };
        let mut graph = Self {
            analysis,
            nodes: vec![goal],
            visits: Vec::new(),
            edges: Vec::new(),
            coins: FxHashSet::default(),
            node_of_situation: FxHashMap::from_iter([(Situation::GOAL, GOAL)]),
            situations_in_place: FxHashMap::default(),
            next_to_expand: GOAL + 1,
        };
        let start = analysis.start;
        let place = analysis.ledges.place_of(start).filter(|&place| place != Place::GOAL);
        let node = graph.add_node(analysis.situation_in(place.unwrap_or(Place::in_the_air(player_cell(start))), start));
        graph.add_visit(node, start.clone(), None);
        graph
    }

    pub fn node_of(&self, situation: Situation) -> Option<NodeId> {
        self.node_of_situation.get(&situation).copied()
    }

    /// Returns the node that `edge` leaves.
    pub fn source(&self, edge: &Edge) -> NodeId {
        self.visits[edge.from].node
    }

    /// Returns the place that the player is in at `visit`.
    pub fn place_at(&self, visit: VisitId) -> Place {
        self.nodes[self.visits[visit].node].situation.place
    }

    /// Returns how many situations have been expanded.
    pub fn expanded_count(&self) -> usize {
        self.next_to_expand
    }

    pub fn is_fully_explored(&self) -> bool {
        self.next_to_expand == self.nodes.len()
    }

    /// Estimates the memory that the graph holds.
    pub fn bytes(&self) -> usize {
        let start = self.analysis.start;
        self.visits.len() * (size_of::<Visit>() + 2 * start.bytes_per_copy()) + self.edges.len() * 2 * BYTES_PER_HOP
    }

    fn add_node(&mut self, situation: Situation) -> NodeId {
        let count = self.situations_in_place.entry(situation.place).or_default();
        *count += 1;
        let effort = if *count <= FULLY_EXPLORED_SITUATIONS_PER_PLACE { Effort::Full } else { Effort::Brief };
        self.node_of_situation.insert(situation, self.nodes.len());
        self.nodes.push(Node { situation, visits: Vec::new(), death: None, is_expanded: false, effort });
        self.nodes.len() - 1
    }

    fn add_visit(&mut self, node: NodeId, state: GameState, parent: Option<EdgeId>) -> VisitId {
        self.nodes[node].visits.push(self.visits.len());
        self.visits.push(Visit { node, changes: self.analysis.tracker.changes(&state), state, parent });
        self.visits.len() - 1
    }

    /// Plays the hop of `edge`, and adds the state in which it ends as a visit.
    pub fn visit_end_of(&mut self, edge: EdgeId) -> VisitId {
        self.add_visit(self.edges[edge].to, self.state_after(&self.edges[edge]), Some(edge))
    }

    /// Returns the state in which the hop of `edge` ends.
    pub fn state_after(&self, edge: &Edge) -> GameState {
        state_after(&self.visits[edge.from].state, edge.hop.inputs.inputs())
    }

    /// Plays `run` from the visit `from`, and adds a hop and a visit for each new situation on the way. Places that the
    /// player only passes through are left within the hops.
    pub async fn add_run(&mut self, mut from: VisitId, run: &Tape<Buttons>) {
        let mut state = self.visits[from].state.clone();
        let mut inputs = Tape::default();
        let holds: Vec<(Buttons, u32)> = run.runs().collect();
        for (buttons, ticks) in holds {
            for _ in 0..ticks {
                state = step_with(&state, buttons);
                inputs.push(buttons, 1);
                let Some(situation) = self.analysis.situation_of(&state) else { continue };
                let origin = &self.visits[from];
                let has_moved_on =
                    situation != self.nodes[origin.node].situation || state.deaths() > origin.state.deaths();
                if has_moved_on && situation.place.safety != Safety::Passing {
                    let inputs = std::mem::take(&mut inputs);
                    let hop = Hop::new(self.analysis, self.place_at(from), &origin.state, inputs, situation, &state);
                    let to = self.node_of(situation).unwrap_or_else(|| self.add_node(situation));
                    self.edges.push(Edge { from, to, hop });
                    from = self.add_visit(to, state.clone(), Some(self.edges.len() - 1));
                }
            }
            jobs::work(ticks.into()).await;
        }
        self.coins.extend(collected_coins(&state));
    }

    /// Expands the oldest few situations that haven't been, and adds their hops and the new situations that those lead to.
    /// An expansion that `memory` holds from before an edit isn't made again.
    pub async fn explore_a_batch(&mut self, memory: &Memory) {
        let batch = self.next_to_expand..self.nodes.len().min(self.next_to_expand + BATCH_SIZE);
        self.next_to_expand = batch.end;
        let expansions =
            batch.clone().map(|node| -> BoxedJob<Arc<Expansion>> { Box::pin(self.expansion_of(node, memory)) });
        let expansions = in_parallel(EXPANSION_WIDTH, expansions.collect()).await;

        // Only the simplest hop to each new situation is played again, to get a state for it.
        let mut first_edges: Vec<Edge> = Vec::new();
        let mut other_edges = Vec::new();
        for (node, expansion) in batch.zip(expansions) {
            self.nodes[node].is_expanded = true;
            self.nodes[node].death.clone_from(&expansion.death);
            self.coins.extend(&expansion.coins);
            let from = self.nodes[node].visits[0];
            other_edges.extend(expansion.hops.iter().map(|hop| Edge { from, to: GOAL, hop: hop.clone() }));
        }
        other_edges.sort_by_key(|edge| edge.hop.complexity());
        let mut claimed = FxHashSet::default();
        first_edges.extend(
            other_edges.extract_if(.., |edge| self.node_of(edge.hop.to).is_none() && claimed.insert(edge.hop.to)),
        );
        let graph = &*self;
        let replays = first_edges.iter().map(|edge| -> BoxedJob<GameState> {
            Box::pin(async move {
                jobs::work(edge.hop.inputs.ticks().into()).await;
                graph.state_after(edge)
            })
        });
        let end_states = in_parallel(EXPANSION_WIDTH, replays.collect()).await;

        for (edge, state) in first_edges.into_iter().zip(end_states) {
            let situation = edge.hop.to;
            let has_room =
                self.situations_in_place.get(&situation.place).is_none_or(|&count| count < MAX_SITUATIONS_PER_PLACE);
            // A hop from before an edit may no longer lead where it did.
            if has_room && self.analysis.situation_of(&state) == Some(situation) {
                let to = self.add_node(situation);
                self.edges.push(Edge { to, ..edge });
                self.add_visit(to, state, Some(self.edges.len() - 1));
            }
        }
        for edge in other_edges {
            if let Some(to) = self.node_of(edge.hop.to) {
                self.edges.push(Edge { to, ..edge });
            }
        }
    }

    async fn expansion_of(&self, node: NodeId, memory: &Memory) -> Arc<Expansion> {
        let Node { situation, visits, effort, .. } = &self.nodes[node];
        let state = &self.visits[visits[0]].state;
        let key = fingerprint(state, (situation, effort));
        if let Some(expansion) = memory.expansions.recall(key) {
            return expansion;
        }
        let expansion = expand(self.analysis, state, *situation, *effort).await;
        memory.expansions.remember(key, expansion.footprint, expansion)
    }

    /// Returns the edges that lead from the level's start to `visit`, from the last to the first.
    pub fn edges_back_from(&self, visit: VisitId) -> impl Iterator<Item = &Edge> {
        let parent_of = |visit: VisitId| Some(&self.edges[self.visits[visit].parent?]);
        std::iter::successors(parent_of(visit), move |edge| parent_of(edge.from))
    }

    /// Returns the buttons that lead from the level's start to `visit`, followed by `more`.
    pub fn run_to(&self, visit: VisitId, more: &Tape<Buttons>) -> Tape<Buttons> {
        let edges: Vec<&Edge> = self.edges_back_from(visit).collect();
        edges.iter().rev().flat_map(|edge| edge.hop.inputs.runs()).chain(more.runs()).collect()
    }

    /// Returns the visit in a safe place that is nearest to `cell`.
    pub fn nearest_visit(&self, cell: IVec2) -> VisitId {
        let is_safe = |&visit: &VisitId| self.visits[visit].node != GOAL && self.place_at(visit).safety == Safety::Safe;
        let distance = |&visit: &VisitId| player_cell(&self.visits[visit].state).manhattan_distance(cell);
        (0..self.visits.len()).filter(is_safe).min_by_key(distance).unwrap_or(START)
    }
}
