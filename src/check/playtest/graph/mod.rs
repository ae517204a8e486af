//! A rough map of where the player can get in a level, made by playing the real game.
//!
//! The graph's nodes are ledges, and its edges are *hops*: runs that go from one ledge to another. It also keeps a
//! sample state, called a *visit*, for each place where the player has stood. `exploration` fills it in.

mod exploration;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::budget::PlaytestBudget;
use super::changes::ProgressHasher;
use super::ledges::{Ledge, LedgeMap};
use crate::check::search::WaypointMap;
use crate::rules::{Buttons, GameState, TILE, states_along};
use crate::timeline::Tape;
use exploration::Frontier;

/// The index of the level's start in [`ReachabilityGraph::visits`].
pub const START_VISIT: usize = 0;
/// The path of a moving platform is divided into stretches of this length, and each is a node of its own.
const PLATFORM_STRETCH: i32 = 8 * TILE;

/// A node of the graph: a ledge, together with the state of the level around it. The same ledge before and after a key
/// is taken makes two nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LedgeNode {
    pub ledge: Ledge,
    /// A hash of the player's progress and of the crates nearby.
    world_hash: u64,
}

impl LedgeNode {
    /// The node at which every winning run ends.
    pub const GOAL: Self = Self { ledge: Ledge::Goal, world_hash: 0 };
    /// The node that sorts before all others, for starting a range of edges.
    const MIN: Self = Self { ledge: Ledge::Ground(0), world_hash: 0 };

    /// Returns the graph's node for a player who stands on `ledge` in `state`. `world_hash` sums up their progress, so
    /// that the same ledge before and after taking a key makes two nodes.
    fn new(ledge: Ledge, world_hash: u64, state: &GameState) -> Self {
        let Ledge::Solid(id) = ledge else { return Self { ledge, world_hash } };
        // To get past an obstacle on a long ride, the player may have to jump off the platform and back on. That shows
        // as a hop only if the two parts of the ride are different nodes.
        let stretch = state.entity(id).position / PLATFORM_STRETCH;
        Self { ledge, world_hash: FxBuildHasher.hash_one((world_hash, stretch)) }
    }
}

/// A pair of nodes that at least one hop joins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LedgeEdge {
    pub from: LedgeNode,
    pub to: LedgeNode,
}

/// Identifies a move that exploration has made, and so the whole run from the level's start to the end of that move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveId(u32);

impl MoveId {
    /// The empty move at the level's start, from which all others follow.
    const START: Self = Self(0);
}

/// One move that exploration has made: some buttons, held for some ticks after an earlier move.
#[derive(Clone, Copy)]
struct RecordedMove {
    previous: MoveId,
    buttons: Buttons,
    ticks: u32,
}

/// A state that exploration has reached.
#[derive(Clone)]
pub struct Visit {
    /// The move that led to this state.
    last_move: MoveId,
    pub state: GameState,
    /// Where the player last stood. It is `None` from a death until they next stand somewhere.
    last_footing: Option<LastFooting>,
}

/// The moment at which a run first stands on a node.
pub struct Arrival {
    pub node: LedgeNode,
    pub visit: Visit,
}

/// When and where a run last stood on a ledge.
#[derive(Clone, Copy, Default)]
pub struct LastFooting {
    /// The index, in [`ReachabilityGraph::arrivals`], of the run's arrival on that ledge.
    pub arrival: usize,
    pub tick: u32,
    column: i32,
}

/// One way to get from a node to another.
#[derive(Clone, Copy)]
pub struct Hop {
    pub take_off: LastFooting,
    /// The move with which the hop ends.
    pub last_move: MoveId,
    input_cost: InputCost,
}

/// How complicated a hop is to play. Of two hops between the same nodes, the one with the lower cost is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct InputCost {
    /// How many different sets of buttons are held, one after another, between take-off and landing.
    button_sets: usize,
    ticks: u32,
}

/// A run with all its states. `inputs[i]` leads from `states[i]` to `states[i + 1]`.
pub struct PlayedRun {
    pub states: Vec<GameState>,
    pub inputs: Vec<Buttons>,
}

impl PlayedRun {
    /// Plays `inputs`, one for each tick, from the state `first`.
    pub fn new(first: &GameState, inputs: Vec<Buttons>) -> Self {
        Self { states: states_along(first, inputs.iter().copied()).collect(), inputs }
    }

    pub fn last_state(&self) -> &GameState {
        &self.states[self.inputs.len()]
    }
}

/// The ledges that the player can get to in a level, the hops between them, and a state for each place on them.
pub struct ReachabilityGraph<'a> {
    pub waypoints: &'a WaypointMap<'a>,
    pub ledges: LedgeMap<'a>,
    pub progress: ProgressHasher,
    /// A state for each distinct place where the player can stay, in the order in which they were found.
    pub visits: Vec<Visit>,
    /// Each time that a run came to a node. The first is the level's start.
    pub arrivals: Vec<Arrival>,
    /// The simplest few hops along each edge, simplest first. Each takes off from a different column.
    pub hops: BTreeMap<LedgeEdge, Vec<Hop>>,
    /// Every move that has been made, indexed by [`MoveId`]. They form a tree whose root is the level's start.
    moves: Vec<RecordedMove>,
    frontier: Frontier,
    budget: &'a PlaytestBudget<'a>,
}

impl<'a> ReachabilityGraph<'a> {
    /// Creates a graph that holds only the level's start.
    pub fn new(waypoints: &'a WaypointMap, budget: &'a PlaytestBudget<'a>) -> Self {
        let start = waypoints.prover.start;
        let progress = ProgressHasher::new(waypoints.prover);
        let ledges = LedgeMap::new(waypoints);
        // The player may start in mid-air, so the starting cell counts as a ledge if there is no real one.
        let first_ledge = ledges.ledge_under_player(start).unwrap_or(Ledge::Toehold(start.level().start().into()));
        let first_node = LedgeNode::new(first_ledge, progress.nearby_world_hash(start), start);
        let visit =
            Visit { last_move: MoveId::START, state: start.clone(), last_footing: Some(LastFooting::default()) };
        Self {
            waypoints,
            ledges,
            progress,
            visits: vec![visit.clone()],
            arrivals: vec![Arrival { node: first_node, visit: visit.clone() }],
            hops: BTreeMap::new(),
            moves: vec![RecordedMove { previous: MoveId::START, buttons: Buttons::NONE, ticks: 0 }],
            frontier: Frontier::new(visit),
            budget,
        }
    }

    /// Returns the state in which the level starts.
    pub fn start(&self) -> &'a GameState {
        self.waypoints.prover.start
    }

    /// Returns the node that the player stands on in `state`, or `None` if they aren't standing.
    pub fn node_under_player(&self, state: &GameState) -> Option<LedgeNode> {
        let ledge = self.ledges.ledge_under_player(state)?;
        Some(LedgeNode::new(ledge, self.progress.nearby_world_hash(state), state))
    }

    /// Returns the edges that leave the node `from`.
    pub fn edges_from(&self, from: LedgeNode) -> impl Iterator<Item = LedgeEdge> {
        let later_edges = self.hops.range(LedgeEdge { from, to: LedgeNode::MIN }..).map(|(&edge, _)| edge);
        later_edges.take_while(move |edge| edge.from == from)
    }

    /// Returns the fewest hops, or moves from one ledge to another, that lead from each node to the goal. A node with
    /// no known way to the goal is left out.
    pub fn hops_to_goal(&self) -> BTreeMap<LedgeNode, u32> {
        let mut predecessors: BTreeMap<LedgeNode, BTreeSet<LedgeNode>> = BTreeMap::new();
        for edge in self.hops.keys() {
            predecessors.entry(edge.to).or_default().insert(edge.from);
        }
        // This is a breadth-first search backward from the goal.
        let mut distances = BTreeMap::from([(LedgeNode::GOAL, 0)]);
        let mut queue = VecDeque::from([LedgeNode::GOAL]);
        while let Some(node) = queue.pop_front() {
            let distance = distances[&node];
            for predecessor in predecessors.remove(&node).unwrap_or_default() {
                distances.entry(predecessor).or_insert_with(|| {
                    queue.push_back(predecessor);
                    distance + 1
                });
            }
        }
        distances
    }

    /// Returns the buttons that lead from the level's start to `visit`.
    pub fn run_to(&self, visit: &Visit) -> Tape<Buttons> {
        self.buttons_between(MoveId::START, visit.last_move)
    }

    /// Plays `hop`, a recorded move from one ledge to another, again and returns all its states. It begins when the
    /// player arrived on the first ledge, so it includes the walk to the take-off.
    pub fn replay_hop(&self, hop: Hop) -> PlayedRun {
        let arrival = &self.arrivals[hop.take_off.arrival].visit;
        PlayedRun::new(&arrival.state, self.buttons_between(arrival.last_move, hop.last_move).inputs().collect())
    }

    /// Returns the buttons held from the end of the move `earlier` to the end of the move `later`.
    ///
    /// Each move links to the one before it, and this follows those links back. So `earlier` must be on the run that
    /// led to `later`, or the loop never ends.
    fn buttons_between(&self, earlier: MoveId, later: MoveId) -> Tape<Buttons> {
        let mut moves_backward = Vec::new();
        let mut current = later;
        while current != earlier {
            let recorded = self.moves[current.0 as usize];
            moves_backward.push((recorded.buttons, recorded.ticks));
            current = recorded.previous;
        }
        moves_backward.into_iter().rev().collect()
    }
}
